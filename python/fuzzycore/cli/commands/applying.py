"""`apply` and `infer`, which run a model from a file."""

from dataclasses import dataclass

from .images import Imaging
from .shared import Ignoring, Reading, argument, flag, output_file, plot_file


@dataclass(kw_only=True)
class Apply(Imaging, Ignoring):
    """Label new rows or a new image with a saved model.

    The model comes from --save, or from fuzzycore.save in Python. Columns are matched by name, and
    are read and scaled as before. Clusters and classes keep their numbers.

    \b
    Examples:
      fuzzycore cluster customers.xlsx --save groups.fuzzy
      fuzzycore apply groups.fuzzy new.xlsx --output groups.xlsx
      fuzzycore apply tissues.fuzzy t1.nii.gz --mask brain.nii.gz --output tissues.nii.gz
    """

    model: str = argument("MODEL", "A saved model.")
    files: list[str] = argument("FILE...", "A table, an image, or an image's bands.")
    output: str | None = output_file("Write the table with the results, or each pixel's class.")


@dataclass(kw_only=True)
class Infer(Reading):
    """Run a fuzzy rule system on each row of a table.

    The table needs a column named after each input of the system. An output is empty where an
    input is missing or no rule fires.

    \b
    Example:
      fuzzycore infer tipper.fis meals.csv --output tips.csv
    """

    system: str = argument("SYSTEM", "MATLAB's .fis file, or fuzzylite's .fll file.")
    table: str = argument("TABLE", "A CSV, TSV, workbook, Parquet or ARFF file.")
    check: bool = flag("List gaps, unused terms and contradictions in the rules.")
    output: str | None = output_file("Write the table with the outputs, as .csv or .xlsx.")
    plot: str | None = plot_file("the control surface of the first output")
