import pytest
from hypothesis import given
from hypothesis import strategies as st

from relmap.errors import InputError, NotFoundError
from relmap.schemas.maps import HideFact, HideType, MergeNames, MergeTypes, RenameType
from relmap_clusterer.core.maps import relation_types
from relmap_clusterer.core.maps.changes import make_rule
from relmap_clusterer.core.maps.fact_map import FactMap, Window
from relmap_clusterer.core.maps.lineage import inherit
from relmap_clusterer.core.maps.tabulation import tabulate
from relmap_clusterer.core.naming import describe
from tests.clusterer.claims import answers, claim, make_map, pairs, partition

FIRST = [
    claim("Quillon", "bought", "Tarnwick"),
    claim("Quillon", "bought", "Ostrel", modality="announced"),
    claim("Big Q", "swallowed", "Tarnwick"),
    claim("Borg", "sued", "Varra"),
    claim("Borg", "told", "Wire"),
]
LATER = [
    *FIRST,
    claim("Tarnwick", "acquired by", "Quillon Inc", document="later"),
    claim("Quillon", "bought", "Ostrel", document="later"),
    claim("Varra", "told", "Wire", document="later"),
    claim("Varra", "hired", "Oren Dask/PER", document="later"),
]


def type_id(relations, name):
    return next(cluster.id for cluster in partition(relations).clusters if cluster.name == name)


def rules(relations, *changes):
    made = []
    for change in changes:
        made.append(make_rule(make_map(relations, made), change)[0])
    return made


def sizes(fact_map, **options):
    return {found.name: found.size for found in relation_types.search(fact_map, Window(), **options).items}


def test_news_is_what_the_previous_map_lacked_or_only_had_as_announced():
    first = make_map(FIRST)
    assert not pairs(first, new=True)
    later = make_map(LATER, previous=first)
    assert pairs(later, new=True) == {("Quillon", "Ostrel"), ("Varra", "Wire"), ("Varra", "Oren Dask")}
    assert sizes(later, new=True) == {"hired": 1, "acquired by": 1}


def holds(phrase, person="Oren Dask/PER", key="lead"):
    return claim(person, phrase, "Quillon", document=person, key=key, nominal=True)


@pytest.mark.parametrize(
    ("before", "after", "is_news"),
    [
        ("president of", "chairman of", True),
        ("vice president of", "president of", True),
        ("chief financial officer of", "chief operating officer of", True),
        ("boss of", "chief executive of", True),
        ("chief executive of", "boss of", False),
        ("chief executive officer of", "new CEO of", False),
        ("chairman of", "chairs", False),
    ],
)
def test_another_post_is_news_and_another_word_for_it_is_not(before, after, is_news):
    known = [holds(before), holds(before).model_copy(update={"id": "again"})]
    later = make_map([*known, holds(after)], previous=make_map(known))
    assert [fact.new for fact in answers(later)] == [is_news]
    news = [(fact.relation.split()[:2], fact.sentences) for fact in answers(later, new=True)]
    assert news == [(after.split()[:2], [holds(after)])] * is_news


def test_an_exact_query_keeps_to_its_word_or_post():
    posts = [holds("CEO of", "Ann/PER", "ceo"), holds("chairs", "Bo/PER", "chair"), holds("leads", "Cy/PER")]
    fact_map = make_map(LATER + posts, families={"ceo": "lead", "chair": "lead", "acquire": "buy"})
    assert len(pairs(fact_map, relation="chief executive of")) == 3
    for relation, subject in {"chief executive of": "Ann", "chairman": "Bo", "led": "Cy"}.items():
        assert pairs(fact_map, relation=relation, exact=True) == {(subject, "Quillon")}
    assert pairs(fact_map, relation="has acquired", exact=True) == {("Quillon", "Tarnwick")}


def test_buying_a_stake_is_not_buying():
    stake = claim("Quillon", "bought stake in", "Tarnwick", preposition="in")
    both = [stake, FIRST[0]]

    def by_phrase(relations, previous=None, rules=()):
        phrases = [relation.predicate.phrase for relation in relations]
        mentions = tabulate(relations, describe(relations, phrases, phrases), previous and previous.mentions)
        return FactMap(mentions, lambda rows: [mentions.in_order(relations)[row] for row in rows], rules)

    first = by_phrase([stake])
    assert [fact.relation for fact in answers(by_phrase(both, first), new=True)] == ["bought"]
    hide, _ = make_rule(first, HideFact(fact=stake.id))
    assert [fact.relation for fact in answers(by_phrase(both, rules=[hide]))] == ["bought"]


def test_regrouping_is_no_news():
    regrouped = make_map(FIRST, previous=make_map(FIRST, families={"sue": "buy", "told": "buy"}))
    assert not pairs(regrouped, new=True)
    assert not sizes(regrouped, new=True)


def test_a_renamed_type_is_found_by_its_name():
    edited = make_map(LATER, rules(FIRST, RenameType(type=type_id(FIRST, "sued"), name="Litigation")))
    [fact] = answers(edited, relation="litigation")
    assert (fact.relation, fact.type_name, fact.subject.name) == ("Litigation", "Litigation", "Borg")
    assert answers(edited, relation="sue") == [fact]


def test_merged_types_and_names_make_one_fact():
    merge = MergeTypes(type=type_id(FIRST, "swallowed"), into=type_id(FIRST, "bought"))
    edited = make_map(LATER, rules(FIRST, merge, MergeNames(name="big q", into="Quillon")))
    [fact] = answers(edited, subject="Big Q", relation="swallowed", object="Tarnwick")
    assert (fact.subject.name, fact.support) == ("Quillon", 3)
    assert sizes(edited)["bought"] == 4
    assert "swallowed" not in sizes(edited)


def test_a_hidden_fact_stays_hidden_in_new_words():
    edited = make_map(LATER, rules(FIRST, HideFact(fact=FIRST[0].id)))
    assert pairs(edited, subject="Quillon") == {("Quillon", "Ostrel")}
    assert "acquired by" not in sizes(edited)


def test_a_hidden_type_stays_hidden_when_another_absorbs_it():
    hide = rules(FIRST, HideType(type=type_id(FIRST, "told")))
    for families in ({}, {"told": "buy"}):
        edited = make_map(LATER, hide, families=families)
        assert not pairs(edited, object="Wire")
        assert sizes(edited)["bought"] == 3


def test_a_name_and_a_merge_follow_their_type_into_one_that_absorbs_it():
    sued, told, swallowed = (type_id(FIRST, name) for name in ("sued", "told", "swallowed"))
    rename, fused = RenameType(type=sued, name="Disputes"), {"sue": "told"}
    made = rules(FIRST, rename, MergeTypes(type=swallowed, into=sued))
    assert sued not in make_map(LATER, families=fused).mentions.type_ids
    assert sizes(make_map(LATER, made, families=fused))["Disputes"] == 4
    own_name = rules(FIRST, RenameType(type=told, name="Talk"), rename)
    assert sizes(make_map(LATER, own_name, families=fused))["Talk"] == 3
    crowd = [claim("Borg", "told", f"Paper {number}") for number in range(9)]
    assert "Disputes" not in sizes(make_map(LATER + crowd, made[:1], families=fused))


def test_undoing_an_earlier_merge_frees_its_type():
    sued, told = type_id(FIRST, "sued"), type_id(FIRST, "told")
    merge, hide = rules(FIRST, MergeTypes(type=sued, into=told), HideType(type=told))
    assert not pairs(make_map(FIRST, [merge, hide]), subject="Borg")
    assert pairs(make_map(FIRST, [hide]), subject="Borg") == {("Borg", "Varra")}


def test_merging_a_surname_leaves_the_place():
    names = ["Lincoln/PER", "Lincoln/LOC", "Abe Lincoln/PER", "Ann Lincoln/PER"]
    relations = [claim(name, "sued", f"Firm {number}") for number, name in enumerate(names)]
    edited = make_map(relations, rules(relations, MergeNames(name="Lincoln", into="Abe Lincoln")))
    assert pairs(edited, subject="Abe Lincoln") == {("Abe Lincoln", "Firm 0"), ("Abe Lincoln", "Firm 2")}


def test_a_merged_surname_takes_no_namesake_along():
    first = [
        claim(name, "sued", "Borg") for name in ["Dask/PER", "Oren Dask/PER", "Ilsa Dask/PER", "Dask/LOC"]
    ]
    later = first + [claim("Oren Dask/PER", "hired", f"Firm {number}") for number in range(20)]
    assert pairs(make_map(later), subject="Ilsa Dask") == {("Ilsa Dask", "Borg")}
    edited = make_map(later, rules(first, MergeNames(name="Dask", into="Ilsa Dask")))
    assert {f.subject.name: f.support for f in answers(edited, object="Borg")} == {
        "Ilsa Dask": 2,
        "Oren Dask": 1,
        "Dask": 1,
    }


def test_an_edit_needs_a_target():
    sued = type_id(FIRST, "sued")
    for change in (HideFact(fact="x"), HideType(type="x"), MergeNames(name="Borg", into="Nobody")):
        with pytest.raises(NotFoundError):
            rules(FIRST, change)
    for change in (MergeTypes(type=sued, into=sued), MergeNames(name="Borg", into="borg inc")):
        with pytest.raises(InputError):
            rules(FIRST, change)
    with pytest.raises(NotFoundError):
        rules(
            FIRST,
            MergeTypes(type=sued, into=type_id(FIRST, "told")),
            MergeTypes(type=type_id(FIRST, "told"), into=sued),
        )


def test_a_type_keeps_its_id_and_name_when_another_wording_overtakes():
    later = FIRST + [claim("Borg", "acquired", f"Firm {number}") for number in range(5)]
    assert partition(later).clusters[0].name == "acquired"
    largest = inherit(partition(later), make_map(FIRST).mentions).clusters[0]
    assert (largest.id, largest.name, largest.size) == (type_id(FIRST, "bought"), "bought", 7)


def test_a_type_outgrows_a_name_that_has_become_rare():
    first = [claim("Borg", "bought up", "Varra")]
    later = first + [claim("Borg", f"bought {n % 10}", f"Firm {n}") for n in range(30)]
    [heir] = inherit(partition(later), make_map(first).mentions).clusters
    assert (heir.id, heir.name) == (type_id(first, "bought up"), "bought 0")


labellings = st.lists(st.tuples(st.sampled_from(["bought", "sued"]), st.integers(0, 3), st.integers(0, 3)))


@given(labellings)
def test_inheriting_changes_no_cluster(rows):
    relations = [claim("Ash", phrase, "Birch", document=str(n)) for n, (phrase, _, _) in enumerate(rows)]
    before, after = (describe(relations, [row[column] for row in rows]) for column in (1, 2))
    heirs = inherit(after, tabulate(relations, before))
    renamed = {old.id: new.id for old, new in zip(after.clusters, heirs.clusters, strict=True)}
    assert len(set(renamed.values())) == len(renamed)
    assert heirs.assignments == {relation: renamed[old] for relation, old in after.assignments.items()}
    assert inherit(after, tabulate(relations, heirs)) == heirs
