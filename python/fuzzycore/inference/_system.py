"""A fuzzy inference system: its variables, rules and operators."""

import math
import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np

from .._core.inference import Program
from .._utils.checks import check_choice, check_integer
from .._utils.messages import DataWarning, InputError
from .._utils.require import require, require_distinct, require_shape
from ..operators import OperatorLike
from ..sets import DEFUZZIFIERS
from ._check import Findings, find_problems
from ._compile import as_norm, compile_strengths, compile_system
from ._explain import Explanation, describe
from ._inputs import as_columns, as_row, run
from ._names import check_count, check_name, unknown
from ._rules import Rule, parse_rule
from ._variable import MOST_RULES, SUGENO, Variable

MOST_VARIABLES, _MOST_TEXT = 1_000, 20_000_000
MOST_SAMPLES = 10_000
_WEIGHTED = ("weighted_average", "weighted_sum")


@dataclass(frozen=True, repr=False)
class RuleSystem:
    """A Mamdani or Takagi-Sugeno fuzzy inference system.

    Each output is of the kind that its terms say: fuzzy sets make it a Mamdani output, and
    numbers or linear functions a Takagi-Sugeno one.

    Parameters
    ----------
    inputs, outputs : list of Variable
    rules : list of str, or one str with a rule per line
        Such as "if service is very good and not (food is bad) then tip is high with 0.8".
    conjunction, disjunction : str or Operator, default="minimum" and "maximum"
        The t-norm for "and" and the conorm for "or": "minimum", "product", "lukasiewicz",
        "drastic", "einstein", `Hamacher(gamma)`, or their conorms.
    implication : str or Operator, default="minimum"
        The t-norm by which a rule's firing strength cuts or scales a Mamdani output's set.
    aggregation : str or Operator, or a dict of them by output, optional
        A conorm, or "sum". The default is "maximum" for Mamdani and "sum" for Takagi-Sugeno.
    defuzzifier : str, or a dict of them by output, optional
        For Mamdani, a method of `sets.defuzzify`, by default "centroid". For Takagi-Sugeno,
        "weighted_average", the default, or "weighted_sum".
    resolution : int, default=1000
        The least number of samples of a Mamdani output that cannot be defuzzified exactly.
        From 10 to 10,000. Fewer are faster.
    name : str

    Examples
    --------
    >>> heat = Variable.uniform("heat", 10, 30, ["cold", "hot"])
    >>> fan = Variable("fan", (0, 100), {"off": 0, "on": 100})
    >>> rules = ["if heat is cold then fan is off", "if heat is hot then fan is on"]
    >>> RuleSystem([heat], [fan], rules).evaluate({"heat": [15, 25]})
    {'fan': array([25., 75.])}
    """

    inputs: Sequence[Variable]
    outputs: Sequence[Variable]
    rules: Sequence[str]
    _: KW_ONLY
    conjunction: OperatorLike = "minimum"
    disjunction: OperatorLike = "maximum"
    implication: OperatorLike = "minimum"
    aggregation: OperatorLike | Mapping[str, OperatorLike] | None = None
    defuzzifier: str | Mapping[str, str] | None = None
    resolution: int = 1000
    name: str = "system"

    def __post_init__(self) -> None:
        # The fields are frozen, so their checked forms are set directly.
        state = vars(self)
        for side in ("inputs", "outputs"):
            state[side] = _as_variables(state[side], side)
        for argument in ("conjunction", "disjunction", "implication"):
            state[argument] = as_norm(state[argument], argument)
        state["rules"] = _as_rules(self.rules)
        state["resolution"] = check_integer(self.resolution, "resolution", 10, MOST_SAMPLES)
        check_name(self.name, "system")
        for setting in (self.aggregation, self.defuzzifier):
            for name in setting if isinstance(setting, Mapping) else ():
                if name not in self._output_names:
                    raise unknown(name, "an output", self._output_names)
        self._check_terms()
        self._program  # noqa: B018 (compiling finds the remaining errors)

    def evaluate(self, X: Any, *, n_jobs: int | None = None) -> dict[str, Any]:
        """The value of each output, for one row or for many.

        Parameters
        ----------
        X : dict, data frame or array
            A dict or a frame has each input under its name, and may hold other things too. The
            values of a dict broadcast. An array has the inputs, in order, in its last axis.
        n_jobs : int, optional
            The number of threads; by default, all cores.

        Returns
        -------
        dict
            By each output's name, an array with one value per row, or a float for one row.
            A row with a missing input gives NaN. A row that fires no rule gives the output's
            `default`, and a `DataWarning` counts such rows.
        """
        results: Any
        if (row := as_row(X, self._input_names)) is not None:
            results, (unfired, infinite) = self._program.evaluate_row(row)
        if row is None or infinite:
            out, unfired = run(self._program, X, self._input_names, len(self.outputs), n_jobs)
            results = out.tolist() if out.ndim == 1 else out
        if unfired:
            warning = DataWarning(
                "no_rule_fired",
                "No rule fired for an output in {count:,} of {total:,} rows. Such an output "
                "takes its default value, which is NaN unless one was set.",
                "{@system.check()} lists the regions that the rules do not cover.",
                count=unfired,
                total=np.size(results[0]),
            )
            warnings.warn(warning, stacklevel=2)
        return dict(zip(self._output_names, results, strict=False))

    def explain(self, row: Any) -> Explanation:
        """Which rules fire for one row, and how strongly. `row` is given as to `evaluate`."""
        columns, shape = as_columns(row, self._input_names)
        require_shape(math.prod(shape) == 1, "row", "be one row", shape)
        values = [float(column[0]) for column, _ in columns]
        inputs = dict(zip(self._input_names, values, strict=True))
        outputs = self.evaluate(inputs)
        return Explanation(self, inputs, np.array(self._strengths.evaluate_row(values)[0]), outputs)

    def check(self, threshold: float = 0.0) -> Findings:
        """Find uncovered regions of the inputs, unused terms and contradictory rules.

        A point is uncovered if no rule for some output fires there more strongly than
        `threshold`. Gaussian terms never reach 0, so try 0.1 for them.
        """
        return find_problems(self, threshold)

    @staticmethod
    def read(path: str | os.PathLike[str], *, encoding: str = "utf-8-sig") -> "RuleSystem":
        """Read a .fis file of MATLAB or Octave, or a .fll file of fuzzylite."""
        from ._files import read

        return read(path, encoding)

    def write(self, path: str | os.PathLike[str]) -> None:
        """Write a .fis or a .fll file. What the format cannot hold is an error."""
        from ._files import write

        write(self, path)

    def methods(self, output: Variable) -> tuple[Any, str]:
        """The aggregation and the defuzzifier that apply to an output."""
        aggregation, defuzzifier = (
            setting.get(output.name) if isinstance(setting, Mapping) else setting
            for setting in (self.aggregation, self.defuzzifier)
        )
        usual, choices = ("sum", _WEIGHTED) if output.is_sugeno else ("maximum", DEFUZZIFIERS)
        return (
            as_norm(aggregation or usual, "aggregation"),
            check_choice(defuzzifier or choices[0], f"The defuzzifier of {output.name!r}", choices),
        )

    @cached_property
    def parsed_rules(self) -> tuple[Rule, ...]:
        """The rules as tuples of a `condition`, `conclusions` and a `weight`."""
        sides = [{each.name: each for each in side} for side in (self.inputs, self.outputs)]
        return tuple(
            parse_rule(text, sides[0], sides[1], at) for at, text in enumerate(self.rules, 1)
        )

    @cached_property
    def _program(self) -> Program:
        return compile_system(self)

    @cached_property
    def _strengths(self) -> Program:
        return compile_strengths(self, [[rule] for rule in self.parsed_rules])

    @cached_property
    def _input_names(self) -> list[str]:
        return [variable.name for variable in self.inputs]

    @cached_property
    def _output_names(self) -> list[str]:
        return [variable.name for variable in self.outputs]

    def _check_terms(self) -> None:
        for at, variable in enumerate([*self.inputs, *self.outputs]):
            is_sugeno = at >= len(self.inputs) and variable.is_sugeno
            for name, (kind, *values) in variable.terms.items():
                if (kind in SUGENO) != is_sugeno:
                    problem = (
                        "Term {term!r} of {variable!r} is {shape}. An input has only fuzzy sets, "
                        "and an output either only fuzzy sets or only constant and linear terms."
                    )
                elif kind == "linear" and len(values) != len(self.inputs) + 1:
                    problem = (
                        "Term {term!r} of {variable!r} needs one slope per input and a constant."
                    )
                else:
                    continue
                raise InputError("bad_term", problem, term=name, variable=variable.name, shape=kind)

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __repr__(self) -> str:
        return describe(self)


def _as_variables(given: Any, side: str) -> tuple[Variable, ...]:
    variables = tuple(given) if np.iterable(given) else (given,)
    require(
        all(isinstance(each, Variable) for each in variables), side, "be a list of Variable", given
    )
    check_count(len(variables), MOST_VARIABLES, side)
    require_distinct([variable.name for variable in variables], f"Among the {side},")
    return variables


def _as_rules(given: Any) -> tuple[str, ...]:
    if isinstance(given, str):
        given = filter(None, map(str.strip, given.splitlines()))
    rules = tuple(given) if np.iterable(given) else (given,)
    check_count(len(rules), MOST_RULES, "rules")
    length = sum(len(rule) for rule in rules if isinstance(rule, str))
    check_count(length, _MOST_TEXT, "characters in the rules", least=0)
    return rules
