"""`fuzzycore infer`."""

import numpy as np

from ...inference import RuleSystem
from ..commands.applying import Infer
from ..files.writer import write_table
from ..report import Report, counted, listed
from . import _tables
from .outputs import save_plot


def run(options: Infer, report: Report) -> None:
    system = RuleSystem.read(options.system)
    table = _tables.read(options.table, options, report)
    columns = {}
    for variable in system.inputs:
        name = table.find(variable.name, by_number=False)
        columns[variable.name] = values = table.numbers(name).to_numpy()
        low, high = variable.range
        for count, what in (
            (np.isnan(values).sum(), "is missing"),
            (
                ((values < low) | (values > high)).sum(),
                f"is outside its range, {low:g} to {high:g},",
            ),
        ):
            if count:
                report.notes.append(f"{table.source}: {name} {what} in {counted(count, 'row')}.")
    results = system.evaluate(columns)

    report.say(
        f"{table.source}: {counted(len(table), 'row')}, by {counted(len(system.rules), 'rule')} "
        f"from {listed(list(columns))}."
    )
    rows = (
        [f"{row}", *("" if np.isnan(value) else f"{value:.6g}" for value in values)]
        for row, *values in zip(table.rows, *results.values(), strict=True)
    )
    report.table(["row", *results], rows, len(table), ">")
    report.data |= {"rows": table.rows.to_numpy(), "outputs": results}
    if options.check:
        report.data["findings"] = str(system.check()).splitlines()
        report.say(*report.data["findings"])
    save_plot(options.plot, lambda plot: plot.control_surface(system))
    if options.output:
        write_table(options.output, results, table)
