from hypothesis import given
from hypothesis import strategies as st

from relmap_evaluator.core import evaluate

REFERENCE = dict.fromkeys("abcde", "buy") | dict.fromkeys("fg", "sue") | {"h": "meet"}
PREDICTED = {
    "a": "bought",
    "b": "bought",
    "c": "acquired",
    "f": "bought",
    "g": "sued",
    "h": "met",
    "x": "met",
}


def test_splits_and_merges_come_worst_first_with_examples():
    report = evaluate(PREDICTED, REFERENCE, errors=5).errors
    assert [(split.cluster, split.pairs, split.parts) for split in report.splits] == [
        ("buy", 9, 4),
        ("sue", 1, 2),
    ]
    assert [(piece.cluster, piece.examples) for piece in report.splits[0].pieces] == [
        ("bought", ["a", "b"]),
        ("acquired", ["c"]),
        (None, ["d", "e"]),
    ]
    [merge] = report.merges
    assert (merge.cluster, merge.pairs, [piece.cluster for piece in merge.pieces]) == (
        "bought",
        2,
        ["buy", "sue"],
    )
    assert len(evaluate(PREDICTED, REFERENCE, errors=1).errors.splits) == 1


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 4)), min_size=1, max_size=40))
def test_the_report_accounts_for_every_wrong_pair_in_any_order(rows):
    guess = {item: row[0] for item, row in enumerate(rows) if row[0] or not item}
    truth = {item: row[1] for item, row in enumerate(rows)}
    scores = evaluate(guess, truth, errors=100)
    assert sum(split.pairs for split in scores.errors.splits) == scores.pairwise.fn
    assert sum(merge.pairs for merge in scores.errors.merges) == scores.pairwise.fp
    for split in scores.errors.splits:
        assert sum(piece.size for piece in split.pieces) == split.size
        for piece in split.pieces:
            assert {str(guess.get(int(item))) for item in piece.examples} == {str(piece.cluster)}
    assert evaluate(dict(reversed(guess.items())), dict(reversed(truth.items())), errors=100) == scores
