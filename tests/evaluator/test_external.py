from itertools import combinations
from statistics import mean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn import metrics

from relmap.errors import InputError, TooLargeError
from relmap_evaluator.core import evaluate
from relmap_evaluator.core.binary import confusion

labelled = st.lists(st.tuples(st.integers(-1, 5), st.integers(0, 4)), min_size=1, max_size=30)
ABCD = [["a", "b"], ["c", "d"]]
ANIMALS = [["koala", "porpoise"], ["ostrich"], ["salmon", "tuna"]]


def sides(rows):
    return [row[0] for row in rows], [row[1] for row in rows]


def exactly(value):
    return approx(value, abs=1e-9)


def assert_agrees_with_scikit_learn(guess, truth):
    scores = evaluate(guess, truth)
    pairs = scores.pairwise
    assert (metrics.pair_confusion_matrix(truth, guess) // 2).tolist() == [
        [pairs.tn, pairs.fp],
        [pairs.fn, pairs.tp],
    ]
    assert scores.ari == exactly(metrics.adjusted_rand_score(truth, guess))
    assert scores.mi == exactly(metrics.mutual_info_score(truth, guess))
    assert scores.nmi == exactly(metrics.normalized_mutual_info_score(truth, guess))
    assert scores.homogeneity == exactly(metrics.homogeneity_score(truth, guess))
    assert scores.completeness == exactly(metrics.completeness_score(truth, guess))


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(labelled)
def test_agrees_with_scikit_learn(rows):
    assert_agrees_with_scikit_learn(*sides(rows))


@pytest.mark.parametrize("scale", [1, -(10**15)])
def test_agrees_with_scikit_learn_on_large_arrays(scale):
    random = np.random.default_rng(0)
    truth = random.zipf(1.5, 100_000) % 3000
    guess = np.where(random.random(len(truth)) < 0.7, truth, random.integers(2000, size=len(truth)))
    assert_agrees_with_scikit_learn(guess * scale, truth.astype(np.int16))


@given(labelled, st.sampled_from([0.5, 2]))
def test_agrees_with_the_definitions(rows, beta):
    guess, truth = sides(rows)
    items = range(len(rows))
    mates = [{j for j in items if guess[j] == guess[i]} for i in items]
    true_mates = [{j for j in items if truth[j] == truth[i]} for i in items]
    together = {pair for pair in combinations(items, 2) if pair[1] in mates[pair[0]]}
    true = {pair for pair in combinations(items, 2) if pair[1] in true_mates[pair[0]]}
    scores = evaluate(guess, truth, beta=beta)

    def f_beta(precision, recall):
        return (1 + beta**2) * precision * recall / (beta**2 * precision + recall)

    assert scores.pairwise.precision == (len(together & true) / len(together) if together else None)
    assert scores.pairwise.recall == (len(together & true) / len(true) if true else None)
    if together & true:
        assert scores.pairwise.f_beta == exactly(f_beta(scores.pairwise.precision, scores.pairwise.recall))
        assert scores.pairwise.jaccard == len(together & true) / len(together | true)
    precision = mean(len(mates[i] & true_mates[i]) / len(mates[i]) for i in items)
    recall = mean(len(mates[i] & true_mates[i]) / len(true_mates[i]) for i in items)
    assert (scores.bcubed.precision, scores.bcubed.recall) == exactly((precision, recall))
    assert scores.bcubed.f_beta == exactly(f_beta(precision, recall))
    assert scores.purity * len(rows) == exactly(
        sum(max(rows.count((g, t)) for t in truth) for g in set(guess))
    )
    assert scores.inverse_purity == evaluate(truth, guess).purity
    assert scores.grouped == sum(len(others) > 1 for others in mates)
    recalls = [
        mean(p in together for p in true if truth[p[0]] == label) for label in {truth[i] for i, _ in true}
    ]
    assert scores.macro_recall == (exactly(mean(recalls)) if recalls else None)


@given(labelled, st.randoms())
def test_neither_order_nor_form_changes_the_scores(rows, random):
    guess, truth = sides(rows)
    order = random.sample(range(len(rows)), len(rows))
    clusters = [{float(i) for i in order if guess[i] == label} for label in set(guess)]
    options = {"intervals": True, "resamples": 20}
    assert evaluate(clusters, {str(i): f"c{truth[i]}" for i in order}, **options) == evaluate(
        guess, truth, **options
    )


@given(labelled, st.sets(st.integers(1, 29)))
def test_missing_items_are_clusters_of_one(rows, missing):
    guess, truth = map(dict, map(enumerate, sides(rows)))
    partial = evaluate({item: label for item, label in guess.items() if item not in missing}, truth)
    filled = evaluate(
        {item: f"own {item}" if item in missing else label for item, label in guess.items()}, truth
    )
    assert partial.missing == len(missing & truth.keys())
    assert partial.model_copy(update={"missing": 0, "coverage": 1.0}) == filled


@given(labelled)
def test_a_group_scores_like_its_items_alone(rows):
    guess, truth = map(dict, map(enumerate, sides(rows)))
    scores = evaluate(guess, truth, groups={item: item % 3 for item in truth})
    assert sum(group.items for group in scores.groups.values()) == len(rows)
    for name, group in scores.groups.items():
        alone = evaluate(guess, {item: label for item, label in truth.items() if item % 3 == int(name)})
        assert group == alone.model_copy(update={"extra": 0})


@pytest.mark.parametrize(
    ("predicted", "pairwise", "bcubed"),
    [
        ([["koala", "ostrich"], ["porpoise", "salmon", "tuna"]], (0.25, 0.5, 1 / 3), (8 / 15, 0.8, 0.64)),
        ([["koala"], ["ostrich"], ["porpoise"], ["salmon"], ["tuna"]], (None, 0, 0), (1, 0.6, 0.75)),
        ([["koala", "ostrich", "porpoise", "salmon", "tuna"]], (0.2, 1, 1 / 3), (0.36, 1, 9 / 17)),
    ],
)
def test_the_course_notes_animals(predicted, pairwise, bcubed):
    scores = evaluate(predicted, ANIMALS)
    assert (scores.pairwise.precision, scores.pairwise.recall, scores.pairwise.f1) == approx(pairwise)
    assert (scores.bcubed.precision, scores.bcubed.recall, scores.bcubed.f1) == approx(bcubed)


BEFORE_FILTERING = [
    (5029, 120, 15416, 0.977, 0.246, 0.393),
    (6264, 100, 13982, 0.984, 0.309, 0.471),
    (1430, 141, 9519, 0.910, 0.131, 0.228),
    (39525, 18981, 57009, 0.676, 0.409, 0.510),
    (5363, 6149, 19006, 0.466, 0.220, 0.299),
    (5616, 581, 45951, 0.906, 0.109, 0.194),
]
AFTER_FILTERING = [
    (9332, 430, 11113, 0.956, 0.456, 0.618),
    (7002, 189, 13244, 0.974, 0.346, 0.510),
    (1668, 122, 9281, 0.932, 0.152, 0.262),
    (39197, 10753, 57337, 0.785, 0.406, 0.535),
    (6667, 10192, 17702, 0.395, 0.274, 0.323),
    (6181, 883, 45386, 0.875, 0.120, 0.211),
]
POOLED = (*np.sum([row[:3] for row in AFTER_FILTERING], axis=0).tolist(), 0.756, 0.313, 0.442)


@pytest.mark.parametrize("row", [*BEFORE_FILTERING, *AFTER_FILTERING, POOLED])
def test_the_papers_table_4(row):
    ratios = confusion(*row[:3], tn=0)
    assert (ratios.precision, ratios.recall, ratios.f1) == approx(row[3:], abs=0.0006)


def test_half_of_the_reference_predicted():
    scores = evaluate([["a", "b"]], ABCD)
    assert (scores.bcubed.precision, scores.bcubed.recall, scores.coverage) == (1, 0.75, 0.5)


def test_all_in_one_cluster():
    scores = evaluate([list("abcd")], ABCD)
    assert (scores.bcubed.precision, scores.bcubed.recall, scores.pairwise.precision) == (0.5, 1, 1 / 3)


def test_all_apart():
    scores = evaluate([[item] for item in "abcd"], ABCD)
    assert (scores.pairwise.precision, scores.purity, scores.bcubed.recall) == (None, 1, 0.5)
    assert scores.nmi == approx(2 / 3)
    assert list(scores.undefined) == ["pairwise.precision"]


def test_every_null_has_its_reason():
    scores = evaluate({"a": 1}, {"a": 1})
    nulls = {f"pairwise.{name}" for name, value in scores.pairwise if value is None}
    assert set(scores.undefined) == nulls | {"macro_recall"}
    assert len(nulls) == 5


def test_other_items_are_counted_and_left_out():
    scores = evaluate([["a", "b", "x"], ["c", "y"], ["d"], ["z"]], ABCD)
    assert (scores.extra, scores.items, scores.pairwise.fp, scores.predicted_clusters) == (3, 4, 0, 3)
    assert scores.grouped == 3  # c is with y


def test_pair_counts_past_32_bits():
    scores = evaluate([0] * 100_000, ["same"] * 100_000)
    assert (scores.pairwise.tp, scores.nmi, scores.ari) == (4_999_950_000, 1, 1)


def test_ids_and_labels_may_be_text_or_numbers():
    assert evaluate({1: 7, "2": "7", 3.0: 8}, [["1", 2], [3]]).pairwise.f1 == 1


def test_ids_with_one_hash_stay_apart():
    assert hash(-1) == hash(-2)
    assert evaluate({-2: "x", 5: "y", -1: "y"}, {-1: 0, 5: 0, -2: 1}).pairwise.f1 == 1
    assert evaluate({-2: "x", 5: "y"}, {-1: 0, 5: 0}).missing == 1


def test_items_without_a_group_have_their_own():
    groups = evaluate(ABCD, ABCD, groups=[["a", "b", "elsewhere"]]).groups
    assert {name: scores.items for name, scores in groups.items()} == {"(no group)": 2, "0": 2}


@pytest.mark.parametrize(
    ("predicted", "reference", "cause"),
    [
        ([["x", "y"]], ABCD, "no item in common"),
        ({}, ABCD, "`predicted` is empty"),
        (ABCD, [[]], "`reference` is empty"),
        ([["a", "b"], ["b"]], ABCD, "'b' is in `predicted` more than once"),
        ({1: "x", "1": "y"}, [[1]], "'1' is in `predicted` more than once"),
        ({"a": None}, ABCD, "no label"),
        (np.array([1, np.nan]), [1, 2], "no label"),
        ({"a": ["x"]}, ABCD, "neither text nor a number"),
        ([["a"], "bc"], ABCD, "mixes clusters and labels"),
        ([["a", None]], ABCD, "neither text nor a number"),
        ([[["a", "b"], "c"]], ABCD, "neither text nor a number"),
        ({"x", "y"}, ["x", "y"], "no order"),
        (type("Series", (list,), {"to_dict": None})([1, 2]), [1, 2], "by their index"),
        ([1, 1], [1, 1, 2], "differ in length"),
        ("clusters.tsv", "the-rest.tsv", "read_partition"),
    ],
)
def test_refusals_name_the_cause(predicted, reference, cause):
    with pytest.raises(InputError, match=cause):
        evaluate(predicted, reference)


def test_a_list_of_groups_covers_every_label():
    with pytest.raises(InputError, match="differ in length"):
        evaluate([0, 0, 1], [0, 0, 1], groups=[0, 1])


def test_too_many_groups_are_refused():
    with pytest.raises(TooLargeError, match="1,001 groups"):
        evaluate(range(1001), range(1001), groups=range(1001))


@pytest.mark.parametrize("kind", [int, str, float, np.int64, np.float32])
@pytest.mark.parametrize("other", [int, str])
def test_an_id_is_the_same_in_any_type(kind, other):
    predicted = {kind(item): item // 2 for item in reversed(range(6))}
    assert evaluate(predicted, {other(item): item // 2 for item in range(6)}).ari == 1
