from operator import attrgetter

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from benchmarks.coverage import World, coverage, false_alarms, naive_coverage
from relmap_evaluator.core import compare, evaluate

WORLD = World(items=300, types=20, splits=3, noise=0.2)


def test_intervals_hold_the_truth_where_naive_resampling_does_not():
    found = coverage(WORLD, trials=150, resamples=50)
    assert all(share >= 0.88 for share in found.values()), found
    assert naive_coverage(WORLD, trials=30, resamples=50)["bcubed.f1"] < 0.5


def test_an_interval_is_as_wide_as_the_score_varies():
    random = np.random.default_rng(0)
    spread = np.std([evaluate(*WORLD.sample(random, 2000)).pairwise.f1 for _ in range(200)])
    interval = evaluate(*WORLD.sample(random, 2000), intervals=True).intervals["pairwise.f1"]
    assert interval.high - interval.low == approx(2 * 1.96 * spread, rel=0.25)


def test_equal_systems_are_seldom_called_different():
    assert false_alarms(WORLD, trials=100, resamples=40) <= 0.1


def test_pairing_finds_a_gain_that_separate_intervals_hide():
    guess, truth = World(600, 10, 1, 0.3).sample(np.random.default_rng(0), 600)
    mended = np.where(np.arange(600) < 60, truth, guess)
    comparison = compare(guess, mended, truth)
    change = comparison.differences["pairwise.f1"]
    assert comparison.first.intervals["pairwise.f1"].high > comparison.second.intervals["pairwise.f1"].low
    assert (change.better, change.p_value < 0.05, change.interval.low > 0) == ("second", True, True)
    reverse = compare(mended, guess, truth).differences["pairwise.f1"]
    assert (reverse.better, reverse.interval.high) == ("first", approx(-change.interval.low))


def test_a_clustering_does_not_differ_from_itself():
    guess, truth = WORLD.sample(np.random.default_rng(0), 200)
    for change in compare(guess, 1000 - guess, truth).differences.values():
        assert (change.difference, change.p_value, change.better) == (0, 1, None)


def test_seed_and_confidence_count():
    sample = WORLD.sample(np.random.default_rng(0), 200)

    def interval(**options):
        return evaluate(*sample, intervals=True, **options).intervals["ari"]

    assert interval(seed=1) == interval(seed=1) != interval(seed=2)
    assert interval(confidence=0.99).low < interval().low < interval(confidence=0.8).low


def test_a_perfect_score_on_few_items_leaves_doubt():
    few, many = (evaluate([0, 1] * n, [0, 1] * n, intervals=True).intervals["pairwise.f1"] for n in (5, 500))
    assert few.low < 0.8 < 0.99 < many.low < many.high == few.high == 1


@settings(max_examples=60)
@given(st.lists(st.tuples(*[st.integers(0, 3)] * 3), min_size=1, max_size=12))
def test_intervals_hold_their_score_and_agree_with_the_verdict(rows):
    comparison = compare(*zip(*rows, strict=True), groups=[n % 2 for n in range(len(rows))], resamples=30)
    for scores in (comparison.first, *comparison.second.groups.values()):
        for path, interval in scores.intervals.items():
            assert -(path == "ari") <= interval.low <= attrgetter(path)(scores) <= interval.high <= 1
    for change in comparison.differences.values():
        assert (change.better is not None) == (change.p_value is not None and change.p_value < 0.05)


def test_a_handful_of_items_proves_nothing():
    comparison = compare([["a", "c"], ["b", "d"]], [["a", "b"], ["c", "d"]], [["a", "b"], ["c", "d"]])
    assert {change.better for change in comparison.differences.values()} == {None}
