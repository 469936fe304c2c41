"""C-means in which each cluster measures distance by its own covariance."""

from typing import Any

import numpy as np

from .._core import cmeans
from .._data.rows import AffineTransform, Data
from .._data.statistics import column_statistics
from .._utils.blas import serial_blas
from .._utils.messages import InputError
from ..exceptions import FitWarning
from ._arguments import Plan
from ._base import PowerCMeans
from ._covariance_search import covariance_starts, search_covariances
from ._diagnosis import diagnose, diagnose_covariances
from ._engine import Descent, Model, Shape
from ._fitted import Fitted
from ._problem import Problem
from ._screening import pose, screened, whitening

# Each pass solves an eigenproblem per cluster, and each thread sums every covariance.
_MOST_COLUMNS = 500
_MOST_ENTRIES = 10_000_000


class ShapedCMeans(PowerCMeans):
    _whitened = True
    _takes_sparse = False

    def _shape(self, problem: Problem) -> Shape:
        """That of a Gaussian mixture, in which a variant replaces a part."""
        # Sums of products are good to about the rounding times the greatest variance.
        condition = 1e6 if problem.rows.dtype == np.float32 else 1e10
        variance = column_statistics(problem.inliers, problem.n_jobs).variance.sum() or 1.0
        return Shape(condition, float(variance) / condition**2)

    def _plan(self) -> Plan:
        plan = super()._plan()
        if plan.partial:
            raise InputError(
                "unsupported",
                "{argument} cannot take missing='partial': a covariance needs whole rows.",
                "Impute the missing values, or use {@FuzzyCMeans}.",
                argument=type(self).__name__,
            )
        return plan._replace(missing_advice="")

    @serial_blas()
    def _pose(self, rows: Data, plan: Plan) -> Problem:
        columns = rows.shape[1]
        if columns > _MOST_COLUMNS or plan.iteration.n_clusters * columns**2 > _MOST_ENTRIES:
            raise InputError(
                "too_many_columns",
                "{argument} takes at most {most} {@columns}, and {entries:,} covariance entries "
                "over all clusters; {@X} has {value:,} {@columns}.",
                "Reduce it by PCA, or use {@FuzzyCMeans}.",
                argument=type(self).__name__,
                value=columns,
                most=_MOST_COLUMNS,
                entries=_MOST_ENTRIES,
            )
        problem = pose(rows, plan)
        if not self._whitened:
            return problem
        return screened(Problem(problem.rows.within(whitening(problem)), plan, problem))

    @serial_blas()
    def _solve(self, problem: Problem) -> tuple[Descent, FitWarning | None]:
        shape = self._shape(problem)
        starts = covariance_starts(problem, shape)
        descent = search_covariances(problem, shape, starts)
        if (warning := diagnose(problem, descent)) or problem.given or not problem.iteration.tol:
            return descent, warning
        return self._reconsider(problem, starts, descent)

    def _reconsider(
        self, problem: Problem, starts: list[Model], descent: Descent
    ) -> tuple[Descent, FitWarning | None]:
        """A second look at a fit that converged from starts of our own."""
        warning = diagnose_covariances(problem, descent)
        if warning and problem.plan.n_init is None:
            # With few rows per column, the best of many starts is one that fits chance.
            first = search_covariances(problem, self._shape(problem), starts[:1])
            if not (diagnose(problem, first) or diagnose_covariances(problem, first)):
                return first, None
        return descent, warning

    def _describe(self, fitted: Fitted, sums: cmeans.Sums, rows: Data) -> None:
        spans = spans_of(fitted.transform)
        with np.errstate(over="ignore", invalid="ignore"):
            self.covariances_ = spans @ fitted.model(rows.dtype).covariances() @ spans.T


def spans_of(transform: AffineTransform) -> Any:
    """The matrix that takes a step in the transformed coordinates to one in X's."""
    inverse = np.eye(len(transform.scale)) if transform.inverse is None else transform.inverse
    return inverse / transform.scale[:, None]
