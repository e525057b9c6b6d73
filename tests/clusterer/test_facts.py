import csv
import datetime
import io
from collections import defaultdict
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from relmap.errors import InputError, NotFoundError
from relmap.schemas.maps import FactQuery
from relmap_clusterer.core.maps import exports, facts, lookup, relation_types
from relmap_clusterer.core.maps.fact_map import FactMap, Window
from relmap_clusterer.core.maps.mentions import Mentions
from relmap_clusterer.core.maps.network import network
from tests.clusterer.claims import answers, claim, make_map, pairs, partition

RELATIONS = [
    claim("Quillon Inc.", "bought", "Tarnwick", date="2024-05-01"),
    claim("Tarnwick", "acquired by", "Quillon", date="2024-06-30"),
    claim("Quillon", "bought", "Ostrel", modality="announced", added_at="2024-07-01T23:00:00Z"),
    claim("Quillon", "bought", "Varra", modality="possible"),
    claim("Quillon", "bought", "Borg", negated=True),
    claim("Borg", "acquired by", "Oren Dask/PER"),
    claim("WHO", "sued", "Borg"),
    claim("Ostrel", "based in", "Paris/LOC"),
    claim("Varra", "based in", "Oslo/LOC"),
    claim("Ilsa Dask/PER", "joined", "Varra"),
]
MAP = make_map(RELATIONS)


def test_a_word_finds_its_family_and_turns_passives_round():
    best = answers(MAP, relation="buy")[0]
    assert (best.subject.name, best.relation, best.object.name, best.support) == (
        "Quillon",
        "bought",
        "Tarnwick",
        2,
    )
    assert {sentence.id for sentence in best.sentences} == {RELATIONS[0].id, RELATIONS[1].id}
    assert (str(best.first_date), str(best.last_date)) == ("2024-05-01", "2024-06-30")
    assert pairs(MAP, subject="Oren Dask", relation="buy") == {("Oren Dask", "Borg")}


@pytest.mark.parametrize(
    ("phrase", "grammar", "label"),
    [
        ("chairman", {"nominal": True, "inverse": True}, "chairman of"),
        ("takeover by", {"nominal": True, "preposition": "by"}, "takeover of"),
        ("owned by", {"preposition": "by"}, "owned"),
        ("based", {"passive": True, "inverse": True}, "based in"),
    ],
)
def test_a_turned_fact_reads_from_subject_to_object(phrase, grammar, label):
    forward = claim("Ash", "based in", "Oslo/LOC", passive=True, preposition="in")
    [fact] = answers(make_map([forward, claim("Borg", phrase, "Varra", **grammar)]), object="Borg")
    assert (fact.subject.name, fact.relation) == ("Varra", label)


def test_a_passive_question_is_turned_round_too():
    assert pairs(MAP, subject="Tarnwick", relation="acquired by") == {("Quillon", "Tarnwick")}


def test_blanks_and_types():
    assert pairs(MAP, subject="who", relation="buy", object="what?") == pairs(MAP, relation="buy")
    assert pairs(MAP, relation="Who sued whom?") == {("WHO", "Borg")}
    assert pairs(MAP, subject="ORG", relation="based in", object="paris") == {("Ostrel", "Paris")}
    assert pairs(MAP, subject="person", relation="buy") == {("Oren Dask", "Borg")}
    assert pairs(MAP, subject="WHO") == {("WHO", "Borg")}
    assert pairs(MAP, subject="Dask") == {("Oren Dask", "Borg"), ("Ilsa Dask", "Varra")}
    assert (
        pairs(MAP, subject="Quillon Ltd")
        == pairs(MAP, subject="quillon inc")
        == pairs(MAP, subject="Quillon")
    )
    assert not pairs(MAP, subject="Quill")


def test_a_word_for_a_type_is_a_name_only_when_written_as_one():
    fact_map = make_map([claim("People", "hired", "Ann/PER"), claim("Ann/PER", "sued", "Place Ltd")])
    assert pairs(fact_map, subject="People") == pairs(fact_map, subject="companies") == {("People", "Ann")}
    assert pairs(fact_map, subject="people") == pairs(fact_map, subject="PERSON") == {("Ann", "Place Ltd")}
    assert not pairs(fact_map, object="place")


def test_announced_is_marked_and_negated_and_possible_are_on_request():
    def marked(**flags):
        return {fact.object.name: fact.marked_relation for fact in answers(MAP, subject="Quillon", **flags)}

    usual = {"Tarnwick": "bought", "Ostrel": "bought (announced)"}
    assert marked() == usual
    assert marked(include_possible=True) == usual | {"Varra": "bought (possible)"}
    assert marked(include_negated=True) == usual | {"Borg": "bought (negated)"}


def test_since_and_until_use_the_date_or_else_the_day_added():
    assert pairs(MAP, since="2024-07-01") == {("Quillon", "Ostrel")}
    [fact] = answers(MAP, since="2024-06-30", until="2024-06-30")
    assert [sentence.id for sentence in fact.sentences] == [RELATIONS[1].id]
    assert pairs(MAP, until="2024-05-01") == {("Quillon", "Tarnwick")}
    with pytest.raises(InputError, match="after"):
        answers(MAP, since="2024-02-01", until="2024-01-01")


def test_since_and_until_take_a_time():
    added, dated = {("Quillon", "Ostrel")}, {("Quillon", "Tarnwick")}
    assert pairs(MAP, since="2024-07-01T23:00Z", until="2024-07-02T01:00:00 02:00") == added
    assert pairs(MAP, since="2024-07-01T22:00", until="2024-07-01") == added
    assert not pairs(MAP, since="2024-07-01T23:00:00.001Z")
    assert pairs(MAP, since="2024-06-30T12:00Z", until="2024-07-01T00:00Z") == dated
    assert pairs(MAP, since=" ") == pairs(MAP)
    with pytest.raises(ValueError, match="give a day"):
        FactQuery(since="2024")


def test_a_fact_is_worded_as_its_firmest_mentions_are():
    plans = [claim("Ash", "buy", "Birch", document=name, modality="announced") for name in "xyz"]
    done = [claim("Birch", "bought by", "Ash"), claim("Oslo/LOC", "based", "Ash", passive=True, inverse=True)]
    assert {fact.relation for fact in answers(make_map(plans + done))} == {"bought", "based in"}


def test_syndicated_copies_count_once():
    datelines = ["", "OSLO (Wire) - ", "Wire (AP) — ", "NEW YORK -- "]
    copies = [claim("Borg", "sued", "Varra", " today", pre, document=f"from {pre}") for pre in datelines]
    reports = [claim("Borg", "sued", "Ostrel", post) for post in (" today", " in Oslo")]
    ranked = answers(make_map(copies + reports))
    assert [(f.object.name, f.support, f.mentions, len(f.sentences)) for f in ranked] == [
        ("Ostrel", 2, 2, 2),
        ("Varra", 1, 4, 1),
    ]


def test_a_type_at_length():
    bought = relation_types.detail(MAP, answers(MAP, relation="buy")[0].type_id)
    assert (bought.size, [(month.month, month.count) for month in bought.months]) == (3, [("2024-05", 1)])
    assert {pair.e2.name for pair in bought.pairs} == {"Tarnwick", "Ostrel", "Varra"}
    assert sorted(other.negated for other in bought.relatives) == [False, False, True]
    assert relation_types.sentences(MAP, Window(), bought.id).total == 3
    assert sum(pair.relations for pair in relation_types.by_type_pair(MAP, 2)) == len(RELATIONS)
    assert [found.name for found in relation_types.search(MAP, Window(), text="Bas").items] == ["based in"]


def test_entities_and_their_networks():
    [quillon] = lookup.search(MAP, "qui", Window()).items
    assert (quillon.name, quillon.aliases, quillon.mentions) == ("Quillon", ["Quillon Inc."], 5)
    drawn = network(MAP, FactQuery(entity="Quillon Inc"), nodes=2)
    assert [node.name for node in drawn.nodes] == ["Quillon", "Tarnwick"]
    assert [edge.support for edge in drawn.edges] == [2]
    with pytest.raises(NotFoundError, match="Nobody"):
        lookup.find(MAP, "Nobody")


def test_one_spelling_finds_each_entity_that_has_it():
    both = make_map([claim("Jordan/PER", "joined", "Borg"), claim("Jordan/LOC", "sued", "Varra")])
    assert pairs(both, subject="Jordan") == {("Jordan", "Borg"), ("Jordan", "Varra")}
    assert pairs(both, entity="Jordan", entity_type="PER") == {("Jordan", "Borg")}


def test_an_empty_map():
    empty = FactMap.of([], partition([]))
    assert not answers(empty, subject="Quillon", relation="buy")
    assert not network(empty, FactQuery()).nodes
    assert not relation_types.search(empty, Window(), "ORG-ORG", "buy", True).items
    assert not lookup.search(empty, "q", Window()).items


def test_stored_columns_give_the_same_answers():
    assert answers(FactMap(Mentions.from_bytes(MAP.mentions.to_bytes()), MAP.fetch)) == answers(MAP)


def test_exports_keep_text_as_text():
    hostile = make_map([claim("=cmd|A1", "sued", '<b>"R&D",\n\x01', post="\0")])
    [row] = csv.DictReader(io.StringIO("".join(exports.as_csv(answers(hostile))).removeprefix("\ufeff")))
    assert (row["subject"], row["object"]) == ("'=cmd|A1", '<b>"R&D",\n\x01')
    assert row["sentence"].startswith("'=")
    graph = ElementTree.fromstring("".join(exports.as_graphml(answers(hostile))))
    labels = {node.get("id"): node[0].text for node in graph.findall(".//{*}node")}
    [edge] = graph.findall(".//{*}edge")
    assert (labels[edge.get("source")], labels[edge.get("target")]) == ("=cmd|A1", '<b>"R&D",\n ')


odd = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="/"), max_size=6)


@settings(max_examples=50)
@given(st.lists(st.tuples(odd, odd, st.dates(), st.booleans()), max_size=4), odd)
def test_any_text_can_be_mapped_and_asked_for(rows, asked):
    relations = [
        claim(a, "sued", f"{b}/PER", document=str(n), date=day) for n, (a, b, day, _) in enumerate(rows)
    ]
    clusters = partition(relations)
    for relation, (*_, has_predicate) in zip(relations, rows, strict=True):
        relation.predicate = relation.predicate if has_predicate else None
    fact_map = FactMap.of(relations, clusters)
    found = answers(fact_map)
    assert all(fact in found for fact in answers(fact_map, subject=asked, relation=asked.removesuffix(" by")))
    assert len(ElementTree.fromstring("".join(exports.as_graphml(found))).findall(".//{*}edge")) == len(found)
    assert len(list(csv.reader(io.StringIO("".join(exports.as_csv(found)), newline="")))) == len(found) + 1
    for entity in lookup.search(fact_map, None, Window()).items:
        assert lookup.describe(fact_map, lookup.find(fact_map, entity.name, entity.type)) == entity
    for kind in relation_types.search(fact_map, Window()).items:
        assert sum(month.count for month in relation_types.detail(fact_map, kind.id).months) == kind.size


names = st.sampled_from(["Ash", "Birch", "Cedar"])
claims = st.builds(
    claim,
    names,
    st.sampled_from(["bought", "acquired by", "sued"]),
    names,
    post=st.sampled_from(["", " again"]),
    document=st.sampled_from("xyz"),
    date=st.dates(datetime.date(2024, 1, 1), datetime.date(2024, 1, 4)),
)


@given(st.lists(claims, unique_by=lambda r: r.id, max_size=25), st.integers(1, 4), st.integers(1, 5))
def test_pages_of_answers_equal_a_plain_count(relations, day, limit):
    since, stories = datetime.date(2024, 1, day), defaultdict(set)
    for r in relations:
        names = (r.e2.name, r.e1.name) if r.predicate.inverse else (r.e1.name, r.e2.name)
        if r.date >= since and names[0] != names[1]:
            stories[*names, r.predicate.key == "sue"].add(r.sentence.text)
    fact_map, found, cursor = make_map(relations), [], "0"
    while cursor:
        page = facts.answer(fact_map, FactQuery(since=since), Window(int(cursor), limit))
        found, cursor = found + page.items, page.next_cursor
    assert found == answers(make_map(relations[::-1]), since=since)
    assert [fact.support for fact in found] == sorted(map(len, stories.values()), reverse=True)
    assert {(f.subject.name, f.object.name, f.relation == "sued"): f.support for f in found} == {
        fact: len(told) for fact, told in stories.items()
    }


def test_a_fronted_verb_keeps_its_own_preposition():
    relations = [
        claim("Oslo/LOC", "moving to", "Ilsa Dask/PER", key="move", preposition="to", inverse=True),
        claim("Varra", "moved from", "Paris/LOC", key="move", preposition="from", passive=True),
    ]
    (fact,) = answers(make_map(relations), subject="Ilsa Dask")
    assert (fact.relation, fact.object.name) == ("moving to", "Oslo")
