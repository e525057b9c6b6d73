import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from relmap.errors import InputError, TooLargeError
from relmap.schemas.clusterings import ClusteringOptions
from relmap.settings import Settings
from relmap_clusterer.core import cluster, pipeline
from relmap_clusterer.core.naming import Partition
from relmap_clusterer.core.semantic import method as semantic
from relmap_clusterer.core.semantic import senses
from relmap_extractor.core import extract
from tests.clusterer.sayings import say

BUYING = ["buy", "acquire", "purchase"]
UNRELATED = ["sue", "hire", "visit", "sell", "praise", "supply", "beat", "photograph", "merge with"]
MIXED = [
    *(say(text) for text in [*BUYING, *UNRELATED, "bought by=buy", "frighten", "scare", "and=", "of="]),
    say("takeover of", nominal=True),
    say("buy", id="denied", negated=True),
    say("buy", "PER-ORG", id="by a person"),
    say("buy", "ORG-PER", id="of a person", inverse=True),
    say("located in=locate", "ORG-LOC", passive=True),
    say("headquartered in=headquarter", "ORG-LOC", passive=True),
]


def groups(relations, **options):
    assignments = pipeline.cluster(relations, ClusteringOptions(**options)).assignments
    return {
        frozenset(item for item in assignments if assignments[item] == label)
        for label in assignments.values()
    }


@pytest.mark.parametrize("types", ["ORG-ORG", "PER-ORG", "UNK-UNK", "SHIP-SHIP"])
def test_among_a_dozen_relations_only_the_paraphrases_meet(types):
    found = groups([say(text, types) for text in BUYING + UNRELATED])
    assert found == {frozenset(BUYING), *(frozenset([text]) for text in UNRELATED)}


def test_the_encoder_joins_words_that_no_list_holds():
    found = groups([say(text, "PER-PER") for text in ["frighten", "scare", "terrify", "photograph", "feed"]])
    assert frozenset(["frighten", "scare", "terrify"]) in found
    assert len(found) == 3


@pytest.mark.parametrize(
    ("noun", "verb", "types"),
    [("chairman of", "chairs=chair", "PER-ORG"), ("takeover of", "acquire", "ORG-ORG")],
)
def test_a_noun_meets_its_verb(noun, verb, types):
    assert len(groups([say(noun, types, nominal=True), say(verb, types)])) == 1


def test_a_word_is_split_by_its_senses():
    relations = [say(text, "PER-PER") for text in ["call on", "urge", "call up=call up", "telephone"]]
    assert groups(relations) == {frozenset(["call on", "urge"]), frozenset(["call up=call up", "telephone"])}


def test_a_complement_or_a_modifier_can_carry_the_meaning():
    assert len(groups([say("scored victory over=score"), say("defeat")])) == 1
    titles = ["vice president of=president", "president of", "chief executive of=executive"]
    assert frozenset(titles[1:]) in groups([say(text, "PER-ORG", nominal=True) for text in titles])


@pytest.mark.parametrize("threshold", [None, 0.001])
@pytest.mark.parametrize(
    "pair",
    [
        ("buy", "sell"),
        ("purchase", "divest"),
        ("beat", "lose to"),
        ("hire", "sack"),
        ("lend to", "borrow from"),
        ("obey", "disobey"),
        ("anger", "calm"),
        ("heal", "injure"),
        ("upregulate", "downregulate"),
        ("methylate", "demethylate"),
        ("switch to", "switch from"),
        ("argue for", "argue against"),
        ("bought stake in=buy", "sold stake in=sell"),
        ("imposed sanctions on=impose", "lifted sanctions on=lift"),
        ("raised price for=raise", "cut price for=cut"),
        ("bought=buy", "bought by=buy"),
        ("join=", "never join="),
    ],
)
def test_opposites_and_passives_stay_apart_at_any_threshold(pair, threshold):
    assert len(groups([say(text) for text in pair], threshold=threshold)) == 2


def test_a_stray_opposite_leaves_and_holds_no_clusters_apart():
    common = [say(text, id=f"{text} {n}") for text in ["drift to", "float"] for n in range(20)]
    found = groups([*common, say("float from")])
    assert found == {frozenset(relation.id for relation in common), frozenset(["float from"])}


def test_rare_opposites_do_not_meet_in_a_frequent_cluster(monkeypatch):
    monkeypatch.setattr(semantic, "LINKED", 1)
    assert len(groups([say(text) for text in ["drift", "drift from", "drift to"]])) == 2


@pytest.mark.parametrize("pair", [("vaccinate", "immunize"), ("slander", "defame"), ("bewitch", "enchant")])
def test_synonyms_of_other_fields_meet(pair):
    assert len(groups([say(text, "PER-PER") for text in pair])) == 1


def test_a_notebook_may_pass_dicts_and_options():
    relations = [say("buy"), say("acquire").model_dump()]
    assert len(cluster(iter(relations)).clusters) == 1
    assert len(cluster(relations, method="paper").clusters) == 2


def test_a_negation_has_a_cluster_and_a_name_of_its_own():
    clusters = pipeline.cluster([say("joined=join"), say("joined=join", id="never", negated=True)]).clusters
    assert sorted(cluster.name for cluster in clusters) == ["joined", "not joined"]


def test_a_higher_threshold_gives_finer_types():
    sizes = [len(groups(MIXED, threshold=threshold)) for threshold in (0.05, None, 1)]
    assert sizes[0] < sizes[1] < sizes[2]


def test_pairs_with_no_predicate_cluster_on_their_words():
    assert groups([say(text) for text in ["buy=", "acquire=", "and="]]) == {
        frozenset(["buy=", "acquire="]),
        frozenset(["and="]),
    }


def test_pairs_with_no_type_and_no_words_cluster_on_their_names(monkeypatch):
    monkeypatch.setattr(senses, "MIN_NAMES", 4)
    names = [("Paris", "France"), ("Madrid", "Spain"), ("guitarist", "rock band"), ("drummer", "metal band")]
    relations = [say("=", "UNK-UNK", id=first) for first, _ in names]
    for relation, pair in zip(relations, names, strict=True):
        relation.e1.text, relation.e2.text = pair
    assert groups(relations) == {frozenset(["Paris", "Madrid"]), frozenset(["guitarist", "drummer"])}


def test_many_copies_are_one_cluster_and_none_are_no_cluster():
    relation = say("works for=work", "PER-ORG")
    [cluster] = pipeline.cluster([relation.model_copy(update={"id": str(n)}) for n in range(50_000)]).clusters
    assert (cluster.id, cluster.size, len(cluster.examples)) == ("PER-ORG:works-for", 50_000, 5)
    assert pipeline.cluster([]) == Partition([], {})


def test_rejected_candidates_are_left_out_unless_asked_for():
    relations = [say("buy"), say("sue").model_copy(update={"rejected_by": "crf"})]
    assert groups(relations) == {frozenset(["buy"])}
    assert len(groups(relations, include_rejected=True)) == 2


def test_senses_beyond_those_linked_join_clusters_or_form_their_own(monkeypatch):
    monkeypatch.setattr(semantic, "LINKED", 2)
    texts = ["acquire", "beat", "buy", "frighten", "purchase", "scare"]
    assert groups([say(text) for text in texts]) == {
        frozenset(BUYING),
        frozenset(["beat"]),
        frozenset(["frighten", "scare"]),
    }


@settings(max_examples=20)
@given(st.lists(st.sampled_from(MIXED), unique_by=lambda r: r.id), st.floats(0.01, 1), st.randoms())
def test_any_order_gives_one_clustering_of_pure_clusters(relations, threshold, random):
    options = ClusteringOptions(threshold=threshold)
    partition = pipeline.cluster(relations, options)
    clusters, assignments = partition.clusters, partition.assignments
    assert pipeline.cluster(random.sample(relations, len(relations)), options) == partition
    assert len({cluster.id for cluster in clusters}) == len(clusters)
    assert sum(cluster.size for cluster in clusters) == len(relations)
    assert len({(assignments[r.id], r.type_pair, senses.voice_of(r)) for r in relations}) == len(clusters)


def test_the_graph_joins_similar_senses_of_one_voice():
    relations = [*map(say, [*BUYING, "sell", "bought by=buy"]), say("buy", id="again")]
    graph = pipeline.similarity_graph(relations)
    assert sorted(itertools.chain(*graph.nodes)) == sorted(relation.id for relation in relations)
    assert ["again", "buy"] in graph.nodes
    edges = {
        frozenset((graph.nodes[source][-1], graph.nodes[target][-1]))
        for source, target in zip(graph.sources, graph.targets, strict=True)
    }
    assert edges == set(map(frozenset, itertools.combinations(BUYING, 2)))
    assert np.all((graph.weights >= pipeline.THRESHOLDS["semantic"]) & (graph.weights <= 1))
    assert pipeline.similarity_graph([]).nodes == []
    with pytest.raises(TooLargeError, match=r"about 3 edges(?s:.*)RELMAP_MAX_GRAPH_BYTES"):
        pipeline.similarity_graph(relations, settings=Settings(max_graph_bytes=30))


def test_a_repeated_id_is_refused():
    (relation,) = extract(["Google bought YouTube."])
    with pytest.raises(InputError, match="repeated"):
        cluster([relation, relation])
