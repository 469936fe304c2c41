"""The algebra of degrees: t-norms, conorms, negations, implicators, averages and their laws."""

from fuzzycore.operators._averages import OWA, WeightedAverage
from fuzzycore.operators._base import Operator
from fuzzycore.operators._checker import Counterexample, OperatorProperties, check_operator
from fuzzycore.operators._custom import Custom
from fuzzycore.operators._duality import DeMorganTriple, as_triple, del_amo, dual
from fuzzycore.operators._families import Frank, Hamacher, Yager
from fuzzycore.operators._implicators import (
    Implicator,
    as_implicator,
    godel,
    goguen,
    kleene_dienes,
    lukasiewicz_implicator,
    reichenbach,
)
from fuzzycore.operators._names import as_operator
from fuzzycore.operators._negations import Negation, SugenoYager, as_negation, standard_negation
from fuzzycore.operators._norms import (
    TConorm,
    TNorm,
    bounded_sum,
    drastic,
    drastic_sum,
    einstein,
    einstein_sum,
    lukasiewicz,
    maximum,
    minimum,
    probabilistic_sum,
    product,
)

__all__ = [
    "OWA",
    "Counterexample",
    "Custom",
    "DeMorganTriple",
    "Frank",
    "Hamacher",
    "Implicator",
    "Negation",
    "Operator",
    "OperatorProperties",
    "SugenoYager",
    "TConorm",
    "TNorm",
    "WeightedAverage",
    "Yager",
    "as_implicator",
    "as_negation",
    "as_operator",
    "as_triple",
    "bounded_sum",
    "check_operator",
    "del_amo",
    "drastic",
    "drastic_sum",
    "dual",
    "einstein",
    "einstein_sum",
    "godel",
    "goguen",
    "kleene_dienes",
    "lukasiewicz",
    "lukasiewicz_implicator",
    "maximum",
    "minimum",
    "probabilistic_sum",
    "product",
    "reichenbach",
    "standard_negation",
]
