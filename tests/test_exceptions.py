import pickle

import numpy as np
import pandas as pd
import pytest

from fuzzycore import FuzzyCMeans, GraphSchemeForest
from fuzzycore.exceptions import DataWarning, FitWarning, InputError, InputTypeError


@pytest.mark.parametrize("kind", [DataWarning, FitWarning, InputError, InputTypeError])
def test_fields_survive_a_pickle(kind):
    sent = kind("far", "Row {row} is {value}.", "Use {@noise:'auto'}.", row=3, value=1e9)
    got = pickle.loads(pickle.dumps(sent))
    assert type(got) is kind
    assert (got.kind, got.row, got.value, got.remedy) == ("far", 3, 1e9, "Use noise='auto'.")
    assert str(got) == "Row 3 is 1000000000.0. Use noise='auto'."


def test_a_glossary_rewords_terms_and_never_the_users_text():
    error = InputError("text", "A cell holds {value}.", "Use {@GathGeva}.", value="{@GathGeva}\x1b")
    worded = error.worded({"GathGeva": "--method gg"})
    assert worded == r"A cell holds {@GathGeva}\x1b. Use --method gg."


def test_a_setting_becomes_an_option_and_a_remedy_is_replaced_by_kind():
    error = InputError("many", "{argument:{value}} is too many.", argument="n_clusters", value=9)
    assert str(error) == "n_clusters=9 is too many."
    worded = error.worded({"n_clusters": "--clusters"}, {"many": "Lower {argument}."})
    assert worded == "--clusters 9 is too many. Lower --clusters."


def test_a_float32_prints_its_own_digits():
    assert str(InputError("far", "{value}", value=np.float32(0.1))) == "0.1"


def test_errors_of_scikit_learn_about_columns_have_fields():
    model = FuzzyCMeans(1).fit(pd.DataFrame({"{a}": [0.0, 1.0]}))
    with pytest.raises(InputError, match=r"yet now missing:\n- \{a\}") as caught:
        model.predict(pd.DataFrame({"b": [0.0]}))
    assert (caught.value.kind, caught.value.argument) == ("wrong_columns", "X")


def test_a_kernels_refusal_has_fields():
    with pytest.raises(InputError, match="max_nodes=2") as caught:
        GraphSchemeForest(max_nodes=2).fit([[0], [1], [2], [3]] * 5, [0, 1, 0, 1] * 5)
    assert caught.value.kind == "too_large"
