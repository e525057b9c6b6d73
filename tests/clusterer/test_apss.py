from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from relmap_clusterer.core.paper import apss


def found(sets, threshold):
    later, earlier, cosines = apss.search(apss.build_index([sorted(each) for each in sets], threshold))
    pairs = dict(zip(zip(earlier.tolist(), later.tolist(), strict=True), cosines.tolist(), strict=True))
    assert len(pairs) == len(cosines)
    return pairs


def zipf_sets(number, seed=0):
    random = np.random.default_rng(seed)
    return sorted(
        ({f"w{n}" for n in random.zipf(1.3, random.integers(1, 25))} for _ in range(number)), key=len
    )


@given(
    st.lists(st.sets(st.sampled_from("abcdefghijklmn")), max_size=40),
    st.sampled_from([Fraction(1, 2), Fraction(2, 3), Fraction(9, 20), Fraction(1)])
    | st.fractions(Fraction(1, 100), 1, max_denominator=100),
)
def test_equals_brute_force_in_exact_arithmetic(sets, threshold):
    sets.sort(key=len)
    expected = {
        (i, j): len(x & y) / (len(x) * len(y)) ** 0.5
        for (i, x), (j, y) in combinations(enumerate(sets), 2)
        if x & y and len(x & y) ** 2 >= threshold**2 * len(x) * len(y)
    }
    assert found(sets, float(threshold)) == pytest.approx(expected)


def test_equals_a_matrix_product_across_several_tasks():
    sets = zipf_sets(apss.SETS_PER_TASK + 500)
    words = {word: number for number, word in enumerate(set().union(*sets))}
    vectors = np.zeros((len(sets), len(words)), np.float32)
    for vector, each in zip(vectors, sets, strict=True):
        vector[[words[word] for word in each]] = 1
    overlaps, sizes = vectors @ vectors.T, vectors.sum(axis=1)
    similar = np.triu(4 * overlaps**2 >= np.outer(sizes, sizes), 1)
    assert found(sets, 0.5).keys() == set(map(tuple, np.argwhere(similar).tolist()))


def test_a_cosine_of_exactly_the_threshold_counts():
    assert found([{"a", "b"}, {"a", "c"}], 0.5) == {(0, 1): 0.5}


def test_the_commonest_words_stay_out_of_the_index():
    index = apss.build_index([["the", "of", "in", f"rare{n}"] for n in range(100)], 0.9)
    assert len(index.postings) == 100


def test_the_estimate_is_close():
    index = apss.build_index(list(map(sorted, zipf_sets(4000))), 0.45)
    later, _, _ = apss.search(index)
    assert apss.estimate(index) == pytest.approx((len(later), len(set(later))), rel=0.2)
