"""`fuzzycore cluster`."""

from ....exceptions import InputError
from ...commands.clustering import Cluster
from ...files.writer import check_table_output
from ...report import Report
from .. import _tables
from ..outputs import save_plot
from ._fit import fit
from ._input import check_options, read_input
from ._output import draw, write_rows
from ._report import tell
from ._save import save_model


def run(options: Cluster, report: Report) -> None:
    table = _tables.read(options.table, options, report)
    if options.output:
        check_table_output(options.output, len(table))
    data = read_input(table, options, report)
    check_options(data, options)
    try:
        result = fit(data, options)
    except InputError as error:
        if error.kind != "too_far" or data.items:
            raise
        raise data.too_far(error.column) from None
    tell(data, result, options, report)
    save_plot(options.plot, lambda plot: draw(plot, data, result, options))
    if options.output:
        write_rows(options.output, data, result)
    if options.save:
        save_model(options.save, data, result, options)
