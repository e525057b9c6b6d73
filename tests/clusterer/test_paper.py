import random
import re

import numba
import pytest
from hypothesis import given
from hypothesis import strategies as st

from relmap.errors import TooLargeError
from relmap.schemas.clusterings import ClusteringOptions
from relmap_clusterer.core import pipeline
from relmap_clusterer.core.paper import method as paper
from tests.clusterer.bags import relation, relations, zipf_relations

ROOM = 2**30


def labels(items, threshold=0.45, max_bytes=ROOM, **more):
    found = paper.labels(items, threshold, 2, max_bytes, **more)
    return {item.id: label for item, label in zip(items, found, strict=True)}


def sizes(items):
    return [each.size for each in pipeline.cluster(items, ClusteringOptions(method="paper")).clusters]


@pytest.fixture(scope="module")
def many():
    return zipf_relations(5000)


def test_fifty_thousand_copies_are_one_node_and_one_cluster():
    original = relation("r", "works for")
    copies = [original.model_copy(update={"id": str(number)}) for number in range(50_000)]
    graph = paper.graph(copies, 0.45, max_bytes=1000)
    assert (len(graph.nodes), len(graph.weights)) == (1, 0)
    assert set(labels(copies, max_bytes=1000).values()) == {0}


def test_unrelated_words_stay_apart():
    assert sizes(relations("hired", "sued", "visited")) == [1, 1, 1]


def test_no_relations_make_an_empty_clustering():
    assert sizes([]) == paper.labels([], 0.45, 2, ROOM) == paper.graph([], 0.45, ROOM).nodes == []


def test_type_pairs_never_mix():
    assert sizes([relation("a", "join"), relation("b", "join"), relation("c", "join", "PER-ORG")]) == [2, 1]


def test_relations_without_words_stand_alone():
    assert sizes(relations("", "", "buy", "buy")) == [2, 1, 1]
    assert sizes(relations("", "")) == [1, 1]


def test_the_middle_of_a_path_always_joins_the_same_side():
    path = relations("a b", "b c", "c d", "d e", "e f")
    expected = labels(path)
    assert len(set(expected.values())) == 2
    assert all(labels(random.Random(seed).sample(path, 5)) == expected for seed in range(30))


def test_the_graph_has_a_node_for_each_bag():
    items = [*relations("buy the", "the the buy", "buy", "sue"), relation("p", "buy", "PER-ORG")]
    graph = paper.graph([*items, relation("q", "buy up", "PER-ORG")], 0.45, ROOM)
    assert graph.nodes == [["r2"], ["r3"], ["r0", "r1"], ["p"], ["q"]]
    assert (list(graph.sources), list(graph.targets)) == ([2, 4], [0, 3])
    assert list(graph.weights) == pytest.approx([0.5**0.5] * 2)


@given(st.lists(st.lists(st.sampled_from("abcdefgh"), max_size=4).map(" ".join), max_size=30), st.randoms())
def test_order_makes_no_difference(wordings, shuffler):
    items = relations(*wordings)
    assert labels(shuffler.sample(items, len(items))) == labels(items)


def test_threads_make_no_difference(many, monkeypatch):
    results = []
    for threads in (1, 5):
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", threads)
        results.append(labels(random.Random(threads).sample(many, len(many))))
    assert results[0] == results[1]


def test_progress_can_cancel_the_work(many):
    def cancel(stage, done, total):
        if stage.startswith("clustering"):
            assert done < total
            raise InterruptedError

    with pytest.raises(InterruptedError):
        labels(many, progress=cancel)


def test_a_graph_past_the_limit_is_refused_before_any_work(many):
    stages = []
    with pytest.raises(TooLargeError, match=r"ORG-ORG.*MB.*Raise the threshold") as refusal:
        labels(many, max_bytes=10**7, progress=lambda *report: stages.append(report))
    estimate = int(re.search(r"([\d,]+) edges", str(refusal.value))[1].replace(",", ""))
    assert not stages
    assert estimate == pytest.approx(len(paper.graph(many, 0.45, ROOM).weights), rel=0.3)
    assert len(labels(many, threshold=0.95, max_bytes=10**7)) == len(many)
    with pytest.raises(TooLargeError, match="RELMAP_MAX_GRAPH_BYTES"):
        paper.graph(many, 0.45, 1000)
