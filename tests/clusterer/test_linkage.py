import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from relmap_clusterer.core.semantic.linkage import average_linkage

SEEDS, SIZES, THRESHOLDS = st.integers(0, 10**6), st.integers(2, 25), st.floats(0.05, 0.95)


def symmetric(values):
    return np.maximum(values, values.T).astype(np.float32)


def together(labels):
    return np.equal.outer(labels, labels)


@given(SEEDS, SIZES, THRESHOLDS)
def test_weights_act_as_copies_do_in_scipy(seed, size, threshold):
    random = np.random.default_rng(seed)
    similarity, weights = symmetric(random.random((size, size))), random.integers(1, 4, size)
    np.fill_diagonal(similarity, 1)
    copies = np.repeat(np.arange(size), weights)
    tree = linkage(squareform(1 - similarity[copies][:, copies]), "average")
    labels = average_linkage(similarity, weights.astype(np.float32), threshold, np.zeros(size, bool))
    assert np.array_equal(together(labels[copies]), together(fcluster(tree, 1 - threshold, "distance")))


@given(SEEDS, SIZES, THRESHOLDS)
def test_barred_items_never_meet_even_among_ties(seed, size, threshold):
    random = np.random.default_rng(seed)
    similarity = symmetric(random.choice([-np.inf, -np.inf, 0.3, 0.7], (size, size)))
    barred = np.isinf(similarity) & ~np.eye(size, dtype=bool)
    labels = average_linkage(similarity, np.ones(size, np.float32), threshold, random.random(size) < 0.5)
    assert not np.any(together(labels) & barred)


def test_a_stray_cannot_part_the_items_that_go_first():
    similarity = np.array([[1, 0.8, 0.9], [0.8, 1, -np.inf], [0.9, -np.inf, 1]], np.float32)
    for first, expected in ([False] * 3, [0, 1, 0]), ([True, True, False], [0, 0, 2]):
        labels = average_linkage(similarity.copy(), np.ones(3, np.float32), 0.5, np.array(first))
        assert labels.tolist() == expected
