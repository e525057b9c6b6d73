from concurrent.futures import ThreadPoolExecutor

import pytest

from relmap.errors import ConflictError, InputError, NotFoundError
from relmap.schemas.references import Add, Delete, Member, Merge, Move, NewReference, Remove, Rename
from tests.evaluator.references.annotating import relation, relations


@pytest.fixture
def api(client):
    client.references.create(NewReference(name="gold"))
    yield client.references
    for reference in list(client.references.references()):
        client.references.delete(reference.name)


def clusters(api, name="gold"):
    return {cluster.name: cluster.size for cluster in api.reference(name).clusters}


def test_edits_and_their_undoing(api):
    steps = [
        (Add(cluster="buy", relations=relations("buy", 3)), {"buy": 3}),
        (Add(cluster="hire", relations=relations("hire", 2, types=("ORG", "PER"))), {"buy": 3, "hire": 2}),
        (Move(source=1, ids=["buy0"], cluster="get"), {"buy": 2, "get": 1, "hire": 2}),
        (Remove(source=1, ids=["buy1"]), {"buy": 1, "get": 1, "hire": 2}),
        (Rename(source=1, name="take"), {"take": 1, "get": 1, "hire": 2}),
        (Merge(source=2, cluster=1), {"take": 3, "get": 1}),
        (Delete(source=3, size=1), {"take": 3}),
    ]
    for edit, expected in steps:
        api.edit("gold", edit)
        assert clusters(api) == expected
    counts = [(row.type_pair, row.clusters, row.relations) for row in api.reference("gold").type_pairs]
    assert counts == [("ORG-ORG", 1, 1), ("ORG-PER", 1, 2)]
    for _, expected in reversed(steps[:-1]):
        api.undo("gold")
        assert clusters(api) == expected
    assert [member.relation for member in api.members("gold")] == relations("buy", 3)
    assert [change.undone for change in api.changes("gold")] == [True] * 6 + [False]


def test_a_cluster_takes_thirty_of_one_wording(api):
    assert api.edit("gold", Add(cluster="buy", relations=relations("buy", 40))).relations == 30
    with pytest.raises(ConflictError, match="takes 30 of one wording"):
        api.edit("gold", Add(cluster="buy", relations=relations("buy", 40)))
    api.edit("gold", Add(cluster="more", relations=relations("buy", 40) + relations("acquire", 1)))
    assert "10 left the reference" in api.edit("gold", Merge(source=2, cluster=1)).summary
    assert clusters(api) == {"buy": 31}
    api.undo("gold")
    assert clusters(api) == {"buy": 30, "more": 11}


def test_editors_at_once_lose_nothing_and_keep_the_rules(api):
    def annotate(editor):
        for turn in range(4):
            mine = [relation(f"{editor}-{turn}-{n}", "buy") for n in range(3)]
            unique = relation(f"{editor}-{turn}", f"word{editor}{turn}")
            api.edit("gold", Add(cluster="shared", relations=[unique, *mine], editor=str(editor)))
        api.edit(
            "gold",
            Add(cluster=f"own {editor}", relations=[relation("wanted", "want"), *relations(f"w{editor}", 1)]),
        )

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(annotate, range(6)))
    sizes = clusters(api)
    assert sizes.pop("shared") == 6 * 4 + 30
    assert sorted(sizes.values()) == [1, 1, 1, 1, 1, 2]
    assert api.reference("gold").revision == len(list(api.changes("gold"))) == 30


def test_an_editor_with_a_stale_view_spoils_nothing(api):
    first = api.edit("gold", Add(cluster="buy", relations=relations("buy", 2), editor="ann"))
    api.edit("gold", Add(cluster=1, relations=relations("acquire", 1), editor="ann"))
    api.edit("gold", Move(source=1, ids=["buy0"], cluster="other", editor="bo"))
    for stale in (Remove(source=1, ids=["buy0"]), Delete(source=1, size=3), Rename(source=1, name="other")):
        with pytest.raises(ConflictError):
            api.edit("gold", stale)
    with pytest.raises(ConflictError, match="later change"):
        api.undo("gold", first.number)
    api.undo("gold", editor="ann")
    assert {member.id: member.cluster for member in api.members("gold")} == {"buy0": "other", "buy1": "buy"}


@pytest.mark.parametrize("format", ["tsv", "json"])
def test_an_export_imports_as_the_same_reference(api, format):
    api.edit("gold", Add(cluster="=SUM(1)", relations=[relation("a/b?c", e1="<b>\0😀"), relation("7")]))
    api.upload("copy", api.export("gold", format))
    assert api.members("copy") == api.members("gold")
    assert api.members("copy")[1].relation.e1.name == "<b>\0😀"


def test_a_plain_table_is_imported_whole_and_can_be_edited(api):
    table = "id\tcluster\n" + "".join(f"r{n}\t{n % 2}\n" for n in range(100))
    assert api.upload("plain", table.encode()).relations == 100
    api.edit("plain", Merge(source=1, cluster=2))
    assert clusters(api, "plain") == {"1": 100}


def test_refusals_name_their_cause(api):
    with pytest.raises(ConflictError, match="There is a reference named"):
        api.upload("gold", b"id\tcluster\na\tb\n")
    with pytest.raises(InputError, match="in two clusters"):
        api.create(NewReference(name="r", members=[Member(id="a", cluster="x"), Member(id="a", cluster="y")]))
    with pytest.raises(InputError, match="no corpus to search"):
        api.edit("gold", Add(cluster="buy", ids=["a"]))
    with pytest.raises(NotFoundError, match="no cluster 9"):
        api.edit("gold", Add(cluster=9))
    with pytest.raises(NotFoundError, match="left to undo"):
        api.undo("gold")
    assert [reference.name for reference in api.references()] == ["gold"]
