import io
import json
import math
from itertools import combinations, permutations
from statistics import mean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from relmap.errors import InputError, UnavailableError
from relmap.formats.graphs import json_chunks, read_npz, write_npz
from relmap_evaluator.core import evaluate_internal
from relmap_evaluator.core.graphs import graph_arrays


@st.composite
def clustered_graphs(draw, most=12):
    """A partition, a collapsed graph, and the similarity of every two items."""
    rows = draw(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 3)), min_size=2, max_size=most))
    nodes = [
        [f"i{n}" for n, row in enumerate(rows) if row[0] == node] for node in sorted({row[0] for row in rows})
    ]
    weights = st.sampled_from([0, 0.25, 0.5, 1])
    edges = [(a, b, draw(weights)) for a, b in combinations(range(len(nodes)), 2)]
    similar = {pair: 1 for node in nodes for pair in permutations(node, 2)}
    for a, b, weight in edges:
        similar |= {pair: weight for x in nodes[a] for y in nodes[b] for pair in ((x, y), (y, x)) if weight}
    return {f"i{n}": row[1] for n, row in enumerate(rows)}, {"nodes": nodes, "edges": edges}, similar


def theta(items, similar):
    weight = len(items) + sum(similar.get(pair, 0) for pair in combinations(items, 2))
    return math.log(weight) / math.log(len(items)) if len(items) > 1 else 1


@given(clustered_graphs())
def test_expected_density_agrees_with_the_definition(drawn):
    partition, graph, similar = drawn
    clusters = [[item for item in partition if partition[item] == label] for label in set(partition.values())]
    whole, n = theta(partition, similar), len(partition)
    scores = evaluate_internal(partition, graph)
    assert scores.expected_density == approx(sum(len(c) / n * theta(c, similar) / whole for c in clusters))
    assert scores.expected_density_stein == approx(
        sum(len(c) / n * len(c) ** (theta(c, similar) - whole) for c in clusters)
    )


@given(clustered_graphs(most=6), st.integers(1, 5))
def test_connectivity_is_the_mean_over_every_order_of_ties(drawn, neighbours):
    partition, graph, similar = drawn
    handl = unit = 0
    for item, label in partition.items():
        near = [other for other in partition if (item, other) in similar]
        orders = [sorted(order, key=lambda other: -similar[item, other]) for order in permutations(near)]
        apart = [
            [j for j, other in enumerate(order[:neighbours], 1) if partition[other] != label]
            for order in orders
        ]
        handl += mean(sum(1 / j for j in ranks) for ranks in apart)
        unit += mean(map(len, apart))
    scores = evaluate_internal(partition, graph, neighbours=neighbours)
    assert (scores.connectivity, scores.connectivity_unit) == approx((handl, unit))


@given(clustered_graphs(), st.integers(1, 12))
def test_collapsed_and_expanded_graphs_score_alike(drawn, sample):
    partition, graph, similar = drawn
    expanded = [(*pair, weight) for pair, weight in similar.items()]
    backwards = dict(reversed(partition.items()))
    first, second = (
        evaluate_internal(*given, sample=sample, neighbours=3)
        for given in ((partition, graph), (backwards, expanded))
    )
    assert first.model_dump(exclude={"undefined"}) == approx(second.model_dump(exclude={"undefined"}))
    assert first.sampled == min(sample, len(partition))


@given(clustered_graphs())
def test_a_group_scores_like_its_subgraph(drawn):
    partition, graph, similar = drawn
    even = {item: label for item, label in partition.items() if int(item[1:]) % 2 == 0}
    group = evaluate_internal(partition, graph, groups={item: item in even for item in partition}).groups[
        "True"
    ]
    alone = evaluate_internal(
        even, [(*pair, weight) for pair, weight in similar.items() if even.keys() >= set(pair)]
    )
    assert group.model_dump(exclude={"undefined"}) == approx(alone.model_dump(exclude={"undefined"}))


def test_clusterings_of_different_items_can_share_a_sample():
    ring = [(n, (n + 1) % 40, 0.5) for n in range(40)]
    few, many = ({n: n // 3 for n in range(size)} for size in (20, 40))
    first = evaluate_internal(few, ring[:19], sample=12)
    second = evaluate_internal(many, ring, sample=12, sample_from=few)
    assert first.connectivity_unit == second.connectivity_unit > 0
    assert len({evaluate_internal(many, ring, sample=20, seed=seed).connectivity for seed in range(5)}) > 1


def test_copies_are_never_expanded():
    size = 50_000
    graph = {"nodes": [list(range(size)), list(range(size, 2 * size))], "edges": [(0, 1, 0.5)]}
    assert evaluate_internal(graph["nodes"], graph, sample=2 * size).connectivity == 0
    assert evaluate_internal(range(2 * size), graph, sample=2 * size).connectivity_unit == approx(40 * size)


def test_items_on_one_side_only():
    scores = evaluate_internal([["a", "b", "no edges"]], [("a", "b", 1), ("b", "no cluster", 0.5)])
    assert (scores.items, scores.clusters, scores.connectivity) == (4, 2, 1.5)


def test_the_density_of_one_item_is_undefined():
    scores = evaluate_internal([["a"]], [])
    assert scores.expected_density is None
    assert "0/0" in scores.undefined["expected_density"]


@pytest.mark.parametrize(
    ("graph", "cause"),
    [
        ([("x", "y", 1)], "no item in common"),
        ([("a", "b")], "no list of"),
        (np.eye(3), "For a matrix"),
        ({"nodes": [["a"]]}, "no list of"),
        ({"nodes": ["ab", "c"], "edges": []}, "A node is no list"),
        ([("a", "b", 3)], "weight 3"),
        ([("a", "b", -0.1)], "from 0 to 1"),
        ([("a", "b", 0.5), ("b", "a", 0.6)], "Edges 0 and 1 join the same nodes"),
        ({"nodes": [["a"], ["b"]], "edges": [(0, 2, 1)]}, "ends at 2"),
        ({"nodes": [["a"], ["b"]], "edges": [("a", "b", 1)]}, "ends at 'a'"),
        ({"nodes": [["a"], ["a"]], "edges": []}, "more than once"),
        ({"nodes": [["a"], []], "edges": []}, "no members"),
    ],
)
def test_refusals_name_the_cause(graph, cause):
    with pytest.raises(InputError, match=cause):
        evaluate_internal([["a", "b"]], graph)


@given(clustered_graphs())
def test_a_graph_survives_both_formats(drawn):
    graph, file = graph_arrays(drawn[1]), io.BytesIO()
    write_npz(graph, file)
    for copy in (read_npz(file.getvalue()), graph_arrays(json.loads("".join(json_chunks(graph))))):
        assert copy.nodes == graph.nodes
        assert all(
            np.array_equal(vars(copy)[name], vars(graph)[name]) for name in ("sources", "targets", "weights")
        )
    with pytest.raises(UnavailableError, match="incomplete"):
        read_npz(file.getvalue()[:-30])
