"""Users' files, in and out. Import from the modules: each loads only the libraries it needs.

reader        `read_table`, `read_sheets`
table         `Table`: columns by name, as numbers or as text
features      `features`, `features_like`, `identifier`: the columns to learn from
labelled      `matrix`: a square table whose first column names the rows
ratings       `ratings` and `comparisons`: the sheets of a decision study
writer        `write_table`, `write_workbook`, `check_table_output`
images        `Scene`, whole or in windows, and `open_overlay`
image_writer  `write_image`, `check_image_output`
paths         `check_outputs`, and `replacing` for any other output

Whatever a file can cause is a `FileError` or `OSError` of one printable line. Messages name the
options listed in docs/guide/files.md, so a command offers them under those names.
`tests/cli/forms.py` saves a table in each form that a command must take.
"""
