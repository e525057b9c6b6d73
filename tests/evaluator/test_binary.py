import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, precision_recall_fscore_support

from relmap.errors import InputError
from relmap_evaluator.core import evaluate_binary


def test_the_course_notes_exercise():
    scores = evaluate_binary([mark == "T" for mark in "TTFTFFTTFT"], [mark == "T" for mark in "FTFTTFTFFT"])
    assert (scores.tp, scores.fp, scores.fn, scores.tn) == (4, 2, 1, 3)
    assert (scores.precision, scores.recall, scores.f1) == (4 / 6, 4 / 5, 8 / 11)


@given(st.lists(st.tuples(st.booleans(), st.booleans()), min_size=1, max_size=20))
def test_agrees_with_scikit_learn(rows):
    guess, truth = np.array(rows).T
    scores = evaluate_binary(guess, truth, beta=2)
    expected = precision_recall_fscore_support(truth, guess, beta=2, average="binary", zero_division=np.nan)[
        :3
    ]
    assert np.array([scores.precision, scores.recall, scores.f_beta], float) == pytest.approx(
        expected, nan_ok=True
    )
    assert scores.accuracy == accuracy_score(truth, guess)
    assert set(scores.undefined) == {name for name, value in scores if value is None}


def test_decisions_are_matched_by_item():
    assert evaluate_binary({1: True, 2: False}, {"2": 0, "1": 1}).accuracy == 1


@pytest.mark.parametrize(
    ("predicted", "reference", "cause"),
    [
        ([], [], "0 predicted decisions"),
        ([True], [True, False], "1 predicted decisions and 2"),
        ({True, False}, [True, False], "no order"),
        (["false"], [False], "holds 'false'"),
        ({"a": True}, [True], "one form"),
        ({"a": True}, {"a": True, "b": False}, "'b' has a decision on one side only"),
    ],
)
def test_refusals_name_the_cause(predicted, reference, cause):
    with pytest.raises(InputError, match=cause):
        evaluate_binary(predicted, reference)
