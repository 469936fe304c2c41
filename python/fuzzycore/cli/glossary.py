"""The command's words for the library's arguments and classes, and its own remedies."""

from .._utils.messages import Message, Note

# Each --method's estimator, and its name in a sentence.
METHODS = {
    "fcm": ("FuzzyCMeans", "fuzzy c-means"),
    "gk": ("GustafsonKessel", "Gustafson-Kessel"),
    "gg": ("GathGeva", "Gath-Geva"),
    "fcv": ("FuzzyCVarieties", "fuzzy c-varieties"),
    "pcm": ("PossibilisticCMeans", "possibilistic c-means"),
    "fpcm": ("FuzzyPossibilisticCMeans", "fuzzy possibilistic c-means"),
    "pfcm": ("PossibilisticFuzzyCMeans", "possibilistic fuzzy c-means"),
    "entropy": ("EntropyFuzzyCMeans", "entropy-regularised c-means"),
    "polynomial": ("PolynomialFuzzyCMeans", "c-means with a polynomial fuzzifier"),
    "prototypes": ("FuzzyKPrototypes", "fuzzy k-prototypes"),
    "relational": ("RelationalFuzzyCMeans", "relational fuzzy c-means"),
    "medoids": ("FuzzyCMedoids", "fuzzy c-medoids"),
    "density": ("FuzzyDensityClustering", "density"),
}
TERMS = {
    "X": "the input",
    "X[]": "A cell",
    **{estimator: f"--method {method}" for method, (estimator, _) in METHODS.items()},
    "n_clusters": "--clusters",
    "candidates": "--max-clusters",
    "m": "--fuzzifier",
    "m='auto'": "no --fuzzifier",
    "max_iter": "--max-passes",
    "noise": "--noise",
    "noise='auto'": "--noise",
    "random_state": "--seed",
    "mask": "--mask",
    "labels": "--labels",
    "FuzzyKPrototypes": "--method fcm",
    "nodata": "--nodata",
    "bias_field": "--bias-field",
    "spatial": "--spatial",
    "channel_axis": "--channel-axis",
    "channel_axis=None": "--channel-axis none",
    "weights": "--weights",
    "expert_weights": "--expert-weights",
    "scale": "--scale",
    "weight_scale": "--weight-scale",
    "bounds": "--bounds",
    "spread": "--spread",
    "normalization": "--normalization",
    "expert": "in",
    "critic_weights": "--weights critic",
    "system.check()": "--check",
    "lambda_": "--lambda",
    "best_to_others": "--best-to-others",
    "others_to_worst": "--others-to-worst",
    **{name: f"--{name}" for name in ("preset", "ideal", "distance", "preference", *"vqps")},
}
# By a message's kind, where the library's remedy needs Python.
REMEDIES = {
    "not_converged": "Raise --max-passes.",
    "distance_matrix": "To cluster them as distances, give --input distances.",
    "largest_won": "Raise --max-clusters.",
    "fuzzifier_too_high": "Leave out --fuzzifier, or lower --clusters.",
    "coincident_clusters": "Try --method pfcm, or fewer --clusters.",
    "system_encoding": "Save it as UTF-8.",
    "too_many_columns": "Use --method fcm.",
    "too_far": "If it stands for no data, empty the cell.",
    "unknown_term": "Use a number, a triangle such as (3, 5, 7), or one of: {terms}. "
    "If the column is not a criterion, give --ignore.",
    "blank_rating": "If another expert gives it, see --skip-blanks.",
    "verdict_as_cost": "Say how much, from 'very low' to 'very high', or drop its --cost.",
    "infinite_pixel": "To leave such pixels out, give a --mask.",
    "nodata_shape": "For several values, give a --mask.",
    "radius_too_small": "Give a radius of at least that, in the image's units, or 0 for none.",
}


def for_command(message: object) -> str:
    """An error, warning or note, in terms of options if it has fields."""
    if isinstance(message, Note):
        message = message.message
    return message.worded(TERMS, REMEDIES) if isinstance(message, Message) else str(message)
