import subprocess
import sys
from collections import Counter, defaultdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from relmap.schemas.clusterings import ClusteringOptions
from relmap_clusterer.core import families, pipeline
from relmap_clusterer.core.naming import describe
from relmap_clusterer.core.semantic import lexicon
from relmap_clusterer.core.semantic.senses import sense_of
from tests.clusterer.sayings import say

RELATIONS = [
    say("bought=buy"),
    say("acquired by=acquire", "ORG-PER"),
    say("bought from=buy"),
    say("bought stake in=buy"),
    say("hired=hire", "ORG-PER"),
    say("based in=base", "ORG-LOC", passive=True),
    say("chairs=chair", "PER-ORG"),
    say("photographed=photograph", "PER-PER"),
]


@pytest.fixture(scope="module")
def family():
    partition = pipeline.cluster(RELATIONS)
    clusters, assignments = partition.clusters, partition.assignments
    by_id = {cluster.id: cluster.family for cluster in clusters}
    return {relation: by_id[cluster] for relation, cluster in assignments.items()}


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        *(
            (query, {"acquire"})
            for query in ["buy", "Bought", "was purchased by", "takeover of", "took over"]
        ),
        ("buying from", {"buy from"}),
        ("bought a stake in", {"invest"}),
        ("is headquartered in", {"based"}),
        ("former chief executive of", {"lead"}),
        ("photographs", {"photograph"}),
        ("sold", set()),
        ("never bought", set()),
        (" ", set()),
    ],
)
def test_a_query_finds_the_families_that_it_means(family, query, expected):
    vocabulary = defaultdict(Counter)
    for relation in RELATIONS:
        vocabulary[family[relation.id]][relation.predicate.key] += 1
    assert families.find(query, vocabulary) == expected


def test_a_merged_neighbour_is_found_and_a_home_for_strays_is_not():
    vocabulary = {"meet": {"meet": 50, "phone": 5}, "sue": {"sue": 40, "phone": 1}}
    assert families.find("phoned", vocabulary) == {"meet"}


@given(st.text())
def test_any_query_gets_families_that_exist(query):
    assert families.find(query, {"acquire": {"buy": 1}}) <= {"acquire"}


@pytest.mark.parametrize("method", ["semantic", "paper"])
def test_a_family_spans_directions_and_type_pairs(method):
    clusters = pipeline.cluster(RELATIONS[:2], ClusteringOptions(method=method)).clusters
    assert [cluster.family for cluster in clusters] == ["acquire", "acquire"]


def test_a_cluster_is_named_after_its_commonest_word_and_ids_do_not_clash():
    texts = ["bought=buy"] * 2 + ["buys=buy"] * 2 + ["acquired=acquire"] * 3 + ["bought=buy"]
    relations = [say(text, id=str(number), post=str(number)) for number, text in enumerate(texts)]
    (large, small) = describe(relations, [0] * 7 + [1], ["take over"] * 8).clusters
    assert (large.id, small.id) == ("ORG-ORG:bought", "ORG-ORG:bought~2")
    assert [(w.text, w.count) for w in large.wordings] == [("acquired", 3), ("bought", 2), ("buys", 2)]
    assert [example.mid for example in large.examples[:3]] == ["acquired", "bought", "buys"]


def test_neighbours_and_opposites_name_listed_meanings():
    meanings = {name for by_types in lexicon.paraphrases().values() for name in by_types.values()}
    for name in meanings:
        opposites = lexicon.opposite_meanings(name) - {lexicon.UNDONE + name}
        assert {*lexicon.neighbours(name), *opposites} <= meanings
        assert opposites.isdisjoint(lexicon.neighbours(name))


def test_the_pipeline_is_light_to_import():
    script = "import sys, relmap_clusterer.core.pipeline; print({'numpy', 'onnxruntime'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_of_equally_common_wordings_the_plainest_names_the_cluster():
    relations = [say("operates mines across=operate", id="1"), say("runs=run", id="2")]
    assert describe(relations, [0, 0], ["operate"] * 2).clusters[0].name == "runs"


def test_one_sentence_with_a_list_of_names_does_not_name_the_cluster():
    listed = [say("owns mills across=own", id=f"listed {number}") for number in range(5)]
    apart = [say("located in=locate", id=str(number), post=str(number)) for number in range(2)]
    assert describe(listed + apart, [0] * 7, ["based"] * 7).clusters[0].name == "located in"


@pytest.mark.parametrize(("times", "name"), [(3, "urged"), (5, "pressed")])
def test_the_familys_own_word_names_the_cluster_unless_it_is_rare(times, name):
    texts = ["pressed=press"] * times + ["urged=urge"] * 2
    relations = [say(text, id=str(number), post=str(number)) for number, text in enumerate(texts)]
    assert describe(relations, [0] * len(texts), ["urge"] * len(texts)).clusters[0].name == name


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (say("bought share of=buy"), say("bought stake in=buy")),
        (say("affiliated with=affiliate", "PER-ORG", passive=True), say("works for=work", "PER-ORG")),
    ],
)
def test_a_phrase_that_the_extractor_spells_out_finds_its_family(one, other):
    assert families.family_of(sense_of(one)) == families.family_of(sense_of(other))
