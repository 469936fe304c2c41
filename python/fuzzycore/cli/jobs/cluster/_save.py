"""The fitted model, made ready for rows that it has not seen."""

from copy import copy

from ...commands.clustering import Cluster
from ...files.features import columns_of
from .. import _tables, outputs
from ._fit import Result
from ._input import NEED_WHOLE_ROWS, Input


def save_model(path: str, data: Input, result: Result, options: Cluster) -> None:
    model = copy(result.model)
    if hasattr(model, "missing") and result.method not in NEED_WHOLE_ROWS:
        # New rows may have empty cells, even if these had none.
        model.missing, model._transform = "partial", model._transform._replace(partial=True)
    columns = columns_of(data.X) if data.categories else dict.fromkeys(data.items or data.columns)
    notes = _tables.notes_for_apply(data.table, columns, options)
    outputs.save_model(path, model, notes | {"order": result.order})
