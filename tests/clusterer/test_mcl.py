import subprocess
from itertools import combinations, islice, permutations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components
from sklearn.metrics import adjusted_rand_score

from relmap.progress import silent
from relmap_clusterer.core.paper import apss, mcl
from tests.programs import require

UNPRUNED = mcl.Pruning(keep=10**9, floor=0, minor=0)


def graph(counts, edges):
    sources, targets, weights = np.array(edges).reshape(-1, 3).T.copy()
    return np.int32(counts), np.int32(sources), np.int32(targets), np.float32(weights)


def groups(labels, names=None):
    names = names or range(len(labels))
    return {
        frozenset(n for n, each in zip(names, labels, strict=True) if each == label) for label in set(labels)
    }


@st.composite
def graphs(draw):
    """Weights are random, so that no flow is split evenly and rounding decides nothing."""
    counts = draw(st.lists(st.sampled_from([1, 1, 1, 2, 5]), min_size=1, max_size=40))
    density, random = draw(st.floats(0.02, 0.6)), np.random.default_rng(draw(st.integers(0, 2**32)))
    pairs = [pair for pair in combinations(range(len(counts)), 2) if random.random() < density]
    return graph(counts, [(*pair, random.uniform(0.2, 1)) for pair in pairs])


def textbook_flows(counts, sources, targets, weights, inflation):
    """Dense MCL with a row and a column for every member."""
    similarity = np.eye(len(counts))
    similarity[sources, targets] = similarity[targets, sources] = weights
    node = np.repeat(np.arange(len(counts)), counts)
    flow = similarity[np.ix_(node, node)]
    np.fill_diagonal(flow, 0)
    np.fill_diagonal(flow, np.where(flow.any(axis=1), flow.max(axis=1), 1))
    while True:
        flow /= flow.sum(axis=1, keepdims=True)
        yield flow
        flow = (flow @ flow) ** inflation


def uncollapsed(flow, counts):
    dense = np.zeros((len(counts), len(counts)))
    for row, (start, end) in enumerate(zip(flow.starts, flow.ends, strict=True)):
        dense[row, flow.columns[start:end]] = flow.masses[start:end]
    return (dense / counts).repeat(counts, axis=0).repeat(counts, axis=1)


@given(graphs(), st.sampled_from([1.4, 2, 3]))
def test_unpruned_flow_equals_the_textbook_on_the_uncollapsed_graph(edges, inflation):
    ours = mcl.flows(*edges, inflation, silent, UNPRUNED)
    for flow, expected in islice(zip(ours, textbook_flows(*edges, inflation), strict=False), 5):
        np.testing.assert_allclose(uncollapsed(flow, edges[0]), expected, atol=1e-4)


@given(graphs(), st.sampled_from([1.4, 2, 3]))
def test_unpruned_clusters_equal_the_textbook_on_the_uncollapsed_graph(edges, inflation):
    limit = next(islice(textbook_flows(*edges, inflation), 100, None))
    labels = mcl.cluster(*edges, inflation, pruning=UNPRUNED).repeat(edges[0])
    assert groups(labels) == groups(connected_components(limit > 1e-3)[1])


def test_pruned_clusters_agree_with_the_mcl_program():
    random = np.random.default_rng(0)
    bags = [{f"w{n}" for n in random.zipf(1.2, random.integers(2, 9))} for _ in range(2000)]
    edges = apss.search(apss.build_index(sorted(map(sorted, bags), key=len), 0.45))
    text = "".join(f"{a}\t{b}\t{weight:.7f}\n" for a, b, weight in zip(*edges, strict=True))
    command = [require("mcl"), "-", "--abc", "-o", "-"]
    lines = subprocess.run(
        command, input=text, capture_output=True, text=True, check=True
    ).stdout.splitlines()
    expected = {int(node): label for label, line in enumerate(lines) for node in line.split()}
    labels = mcl.cluster(np.ones(len(bags), np.int32), *edges)
    assert len(lines) > 5
    assert adjusted_rand_score(list(expected.values()), labels[list(expected)]) > 0.98


def test_the_middle_of_a_path_joins_exactly_one_side():
    sides = [{frozenset("abc"), frozenset("de")}, {frozenset("ab"), frozenset("cde")}]
    for names in permutations("abcde"):
        edges = [(names.index(a), names.index(b), 1) for a, b in ("ab", "bc", "cd", "de")]
        assert groups(mcl.cluster(*graph([1] * 5, edges)), names) in sides


def test_two_triangles_joined_by_one_edge_are_two_clusters():
    edges = [(a, b, 1) for a, b in [(0, 1), (1, 2), (0, 2), (2, 3), (3, 4), (4, 5), (3, 5)]]
    assert mcl.cluster(*graph([1] * 6, edges)).tolist() == [0, 0, 0, 3, 3, 3]


def test_heavy_weights_do_not_split_a_short_path():
    assert mcl.cluster(*graph([1] * 3, [(0, 1, 100), (1, 2, 100)])).tolist() == [0, 0, 0]


def test_a_clique_wider_than_a_row_stays_whole():
    edges = [(a, b, 0.5) for a, b in combinations(range(200), 2)]
    assert set(mcl.cluster(*graph([1] * 200, edges), pruning=mcl.Pruning(keep=30))) == {0}


@given(graphs(), st.integers(1, 12), st.sampled_from([1.05, 2, 20]))
def test_rows_are_never_empty_nor_longer_than_allowed(edges, keep, inflation):
    for flow in islice(mcl.flows(*edges, inflation, silent, mcl.Pruning(keep=keep)), 1, 30):
        lengths = flow.ends - flow.starts
        assert 1 <= lengths.min() <= lengths.max() <= keep
        assert np.isfinite(flow.masses).all()
