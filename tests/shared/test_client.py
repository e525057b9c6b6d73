"""What the client adds to the routes: whole lists, and the calls that no other test makes."""

import datetime

import pytest

from relmap import __version__
from relmap.schemas.clusterings import ClusteringOptions
from relmap.schemas.maps import FactQuery, RenameType
from relmap.schemas.references import Member, NewReference
from tests.clusterer.claims import add_documents, claim

pytestmark = pytest.mark.parametrize("store_settings", ["sqlite"], indirect=True)


def test_lists_of_a_map_are_paged_through(client):
    clusterer, number = client.clusterer, 510
    relations = [claim(f"Firm{n}", f"verb{n}", "Borg") for n in range(number)]
    made = clusterer.wait(clusterer.cluster(relations, ClusteringOptions(method="paper"))).result_id
    assert len({fact.subject.name for fact in clusterer.all_facts(made, FactQuery(object="Borg"))}) == number
    assert len({each.id for each in clusterer.all_types(made, type_pair="ORG-ORG")}) == number
    assert len({each.name for each in clusterer.all_entities(made)}) == number + 1
    assert list(clusterer.all_sentences(made, fact=relations[7].id)) == [relations[7]]
    assert len(clusterer.network(made, FactQuery(subject="Firm7")).nodes) == 2


def test_one_edit_and_a_page_of_members(client):
    add_documents(client, "deals", ["Quillon bought Tarnwick."])
    made = client.clusterer.wait(client.clusterer.cluster("deals")).result_id
    edit = client.clusterer.edit(
        "deals", RenameType(type=next(client.clusterer.all_types(made)).id, name="x")
    )
    assert client.clusterer.read_edit("deals", edit.id) == edit

    members = [Member(id=id_, cluster="buy") for id_ in "abc"]
    client.references.create(NewReference(name="gold", members=members))
    first = client.references.member_page("gold", limit=2)
    assert first.items + client.references.member_page("gold", cursor=first.next_cursor).items == members


@pytest.mark.parametrize(
    "record", ["Ash sued Borg.", {"text": "Ash met Borg.", "date": datetime.date(2020, 1, 2)}]
)
def test_a_lone_record_is_one_document(client, record):
    counts = client.extractor.wait(client.extractor.add_documents("lone", record)).documents
    assert (counts.added, counts.failed) == (1, 0)


def test_more_ids_than_one_request_takes(client):
    add_documents(client, "suits", ["Borg sued Varra."])
    (relation,) = client.extractor.relations("suits")
    assert client.extractor.relations_by_id("suits", [*map(str, range(10_000)), relation.id]) == [relation]


def test_probes(client):
    assert client.evaluator.health() == {"status": "ok", "service": "evaluator", "version": __version__}
    assert "relmap_queue_depth" in client.evaluator.metrics()
