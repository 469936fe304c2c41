"""A variable's terms, the rules that fire for one row, and the control surface."""

import textwrap
import warnings
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes

from .._utils.checks import check_choice
from .._utils.messages import DataWarning
from .._utils.require import require
from .._utils.text import printable
from ..inference import Explanation, RuleSystem, Variable
from ._canvas import Panels, one_axes, panels, require_result
from ._labels import LITERAL, MOST_LISTED, note, short, side_legend
from ._style import DEGREES, GREY, color, line_style, open_frame

_MOST_RULES, _MOST_OUTPUTS, _SURFACE_POINTS = 12, 6, 201


def terms(variable: Variable, *, ax: Axes | None = None) -> Axes:
    """The membership functions of a variable's terms. The legend lists up to 16.

    Parameters
    ----------
    variable : Variable
        An input or a Mamdani output of a `RuleSystem`.
    ax : Axes, optional
    """
    has_sets = isinstance(variable, Variable) and variable.terms and not variable.is_sugeno
    require(has_sets, "variable", "be a Variable whose terms are fuzzy sets", variable)
    ax, x = one_axes(ax, (6.4, 2.8)), variable.grid(1001)
    entries = []
    for at, term in enumerate(variable.terms):
        degrees = variable.membership(term, x)
        [line] = ax.plot(x, degrees, markevery=[degrees.argmax()], clip_on=False, **line_style(at))
        entries.append((line, short(term)))
    side_legend(ax, entries[:MOST_LISTED])
    _degree_axes(ax, variable)
    return ax


def rule_firing(explanation: Explanation, *, ax: Axes | Sequence[Axes] | None = None) -> Panels:
    """The firing strengths of the rules for one row, and the outputs that follow from them.

    Parameters
    ----------
    explanation : Explanation
        From `RuleSystem.explain`. The 12 strongest rules and the first 6 outputs are drawn.
    ax : Axes for the rules and for each Mamdani output, or one subplot to divide, optional

    Returns
    -------
    array of Axes
    """
    require_result(explanation, Explanation, "explanation", "system.explain(row)")
    system, fired = explanation.system, explanation.fired[:_MOST_RULES]
    outputs = [each for each in system.outputs[:_MOST_OUTPUTS] if not each.is_sugeno]
    heights = [0.5 * len(fired) + 0.9, *[1.9] * len(outputs)]
    axes = panels(ax, len(heights), 1, (7, sum(heights) + 0.4), heights)
    bars = axes[0]
    bars.barh(range(len(fired)), explanation.strengths[fired], 0.3, color=color(0))
    for place, rule in enumerate(fired):
        text = textwrap.shorten(printable(f"{rule + 1}. {system.rules[rule]}"), 105)
        label = bars.text(0.005, place - 0.2, text, fontsize="small", va="bottom", **LITERAL)
        label.set_in_layout(False)
    bars.set(xlim=(0, 1), ylim=(max(len(fired), 1) - 0.6, -0.7), yticks=[])
    bars.set_xlabel(f"firing strength ({len(explanation.fired)} of {len(system.rules)} rules fire)")
    title = f"{_values(explanation.inputs)}  →  {_values(explanation.outputs)}"
    bars.set_title(title, loc="left", fontsize="medium", **LITERAL)
    open_frame(bars)
    for panel, output in zip(axes[1:], outputs, strict=True):
        x, degrees = explanation.output_set(output.name)
        for term in output.terms:
            panel.plot(x, output.membership(term, x), color=GREY, linewidth=0.7, linestyle=":")
        area = panel.fill_between(x, degrees, color=color(3), alpha=0.6)
        line = panel.axvline(explanation.outputs[output.name], color="black")
        side_legend(panel, [(area, "aggregated set"), (line, system.methods(output)[1])])
        _degree_axes(panel, output)
    return axes


def control_surface(
    system: RuleSystem,
    output: str | None = None,
    *,
    fixed: Mapping[str, float] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """An output against two inputs as filled contours, or against one as a curve.

    Places where the output is NaN, because no rule fires, are hatched or left blank.

    Parameters
    ----------
    system : RuleSystem
    output : str, default=the first
    fixed : dict, optional
        The values of inputs that stay constant. Two of the other inputs vary, those with terms
        first, and the rest stay at the middle of their range.
    ax : Axes, optional
    """
    require(isinstance(system, RuleSystem), "system", "be a RuleSystem", system)
    held = {each.name: sum(each.range) / 2 for each in system.inputs}
    output, fixed = output or system.outputs[0].name, fixed or {}
    free = sorted(
        (each for each in system.inputs if each.name not in fixed), key=lambda each: not each.terms
    )[:2]
    check_choice(output, "output", [each.name for each in system.outputs])
    require(
        free and fixed.keys() <= held.keys(), "fixed", "name some but not all of the inputs", fixed
    )
    axes = {each.name: np.linspace(*each.range, _SURFACE_POINTS) for each in free}
    held = {name: fixed.get(name, value) for name, value in held.items() if name not in axes}
    mesh = dict(zip(axes, np.meshgrid(*axes.values()), strict=True))
    with warnings.catch_warnings(action="ignore", category=DataWarning):
        values = system.evaluate(held | mesh)[output]
    ax = one_axes(ax, (6, 4.4))
    if len(free) == 1:
        ax.plot(*axes.values(), values, color=color(0))
        open_frame(ax)
    else:
        ax.patch.set(hatch="//", edgecolor="0.8")
        filled = ax.contourf(*axes.values(), np.ma.masked_invalid(values), 12, cmap=DEGREES)
        ax.figure.colorbar(filled, ax=ax).set_label(short(output), **LITERAL)
    ax.set_xlabel(short(free[0].name), **LITERAL)
    ax.set_ylabel(short([*axes, output][1]), **LITERAL)
    note(ax, _values(held).replace("$", r"\$"))
    return ax


def _values(values: Mapping[str, float]) -> str:
    shown = [f"{short(name, 20)} = {value:.4g}" for name, value in list(values.items())[:3]]
    return ", ".join(shown + ["…"] * (len(values) > 3))


def _degree_axes(ax: Axes, variable: Variable) -> None:
    ax.set(xlim=variable.range, ylim=(0, None), ylabel="membership")
    ax.set_xlabel(short(variable.name), **LITERAL)
    open_frame(ax)
