import csv
import datetime
import io
import json
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from relmap.errors import InputError, NotFoundError
from relmap.schemas.clusterings import ClusteringOptions
from relmap.schemas.maps import FactQuery, HideFact, HideType, MergeNames, RenameType
from tests.clusterer.claims import add_documents, claim

PAPER = ClusteringOptions(method="paper")
FIRST = ["Quillon bought Tarnwick.", "Ostrel was acquired by Quillon Inc.", "Borg sued Varra."]
SECOND = [
    "Tarnwick was bought by Quillon.",
    "Varra acquired Marlin.",
    "Marlin acquired Borg.",
    "Borg paid Ostrel.",
]


def cluster(client, source, *options, **more):
    return client.clusterer.wait(client.clusterer.cluster(source, *options, **more)).result_id


def pairs(client, clustering, **query):
    return {
        (f.subject.name, f.object.name) for f in client.clusterer.facts(clustering, FactQuery(**query)).items
    }


@pytest.fixture(scope="module")
def http(services):
    with httpx.Client(base_url=services.clusterer_url, timeout=60, trust_env=False) as http:
        yield http


def test_posted_relations(client, http):
    relations = [claim(f"Firm {n}", "bought" if n % 3 else "sued", "Nul\0 \u2028Ltd") for n in range(40)]
    relations[0].id = "a/b?c#%"
    made = cluster(client, relations, PAPER)
    summary = client.clusterer.clustering(made)
    assert (summary.relations, summary.clusters, summary.corpus, summary.is_map) == (40, 2, None, False)
    assignments = client.clusterer.assignments(made)
    for each in client.clusterer.clusters(made):
        assert list(assignments.values()).count(each.id) == each.size
        assert {assignments[example.id] for example in each.examples} == {each.id}
        assert client.clusterer.relation_type(made, each.id).size == each.size
    assert {r.id: r for r in client.clusterer.relations(made)} == {r.id: r for r in relations}
    assert client.clusterer.relations_by_id(made, ["nothing", "a/b?c#%"]) == relations[:1]
    assert client.clusterer.sentences(made, fact="a/b?c#%").items == relations[:1]
    graph = client.clusterer.graph(made)
    assert sorted(map(len, graph.nodes)) == [14, 26]
    assert http.get(f"/v1/clusterings/{made}/graph").json()["nodes"] == graph.nodes

    assert made in [each.id for each in client.clusterer.clusterings()]
    client.clusterer.delete_clustering(made)
    with pytest.raises(NotFoundError, match=made):
        client.clusterer.facts(made)


def test_a_graph_is_computed_once_by_a_worker_and_only_the_last_is_kept(client):
    def computed():
        return sum(job.kind == "graph" for job in client.clusterer.jobs())

    first, second = (cluster(client, [claim("Ash", verb, "Birch")], PAPER) for verb in ("sued", "hired"))
    before = computed()
    with ThreadPoolExecutor() as pool:
        assert {len(graph.nodes) for graph in pool.map(client.clusterer.graph, [first] * 4)} == {1}
    assert computed() == before + 1
    assert client.clusterer.graph(second).nodes != client.clusterer.graph(first).nodes
    assert computed() == before + 3


def test_no_relations_make_an_empty_clustering(client, http):
    path = f"/v1/clusterings/{cluster(client, [])}"
    for part in ("clusters", "facts", "types", "type-pairs", "entities", "sentences", "relations"):
        assert http.get(f"{path}/{part}").json()["items"] == []
    assert http.get(f"{path}/assignments").json() == {}
    assert (
        http.get(f"{path}/graph").json() == http.get(f"{path}/network").json() == {"nodes": [], "edges": []}
    )


def test_bad_requests_name_their_cause(client, http):
    with pytest.raises(NotFoundError, match="nowhere"):
        client.clusterer.cluster("nowhere")
    with pytest.raises(NotFoundError, match="nowhere"):
        client.clusterer.map("nowhere")
    with pytest.raises(InputError, match="have the id"):
        client.clusterer.cluster([claim("Ash", "sued", "Birch")] * 2)
    good = claim("Ash", "sued", "Birch").model_dump(mode="json")
    for bad, field in ((good | {"e1": None}, "relations.1.e1"), (7, "relations.1")):
        answer = http.post("/v1/clusterings", json={"relations": [good, bad]})
        assert (answer.status_code, answer.json()["field"]) == (422, field)
    assert "either" in http.post("/v1/clusterings", json={}).json()["detail"]
    path = f"/v1/clusterings/{cluster(client, [claim('Ash', 'sued', 'Birch')], PAPER)}"
    for name, value in {"since": "May", "subject": "x" * 501, "cursor": "-1", "new": "perhaps"}.items():
        answer = http.get(f"{path}/facts", params={name: value})
        assert (answer.status_code, answer.json()["field"]) == (422, name)
    for odd in ("\0", "(", "%", "'s", " ", "R&D"):
        assert http.get(f"{path}/facts", params={"subject": odd, "relation": odd}).status_code == 200
        assert http.get(f"{path}/export", params={"type": odd}).status_code == 404
    assert http.get(f"{path}/facts?subject=&relation=&object=&since=&until=").json()["total"] == 1
    assert http.get(f"{path}/facts?cursor={'9' * 15}").json()["items"] == []


def test_the_weekly_routine(client):
    clusterer = client.clusterer
    add_documents(client, "watch", FIRST, "2024-05-01")
    first = cluster(client, "watch")
    assert pairs(client, first, relation="buy") == {("Quillon", "Tarnwick"), ("Quillon", "Ostrel")}
    assert (clusterer.map("watch").behind, clusterer.news(first).facts.total) == (False, 0)

    untouched = clusterer.assignments(first), list(clusterer.clusters(first))
    [bought] = clusterer.facts(first, FactQuery(object="Tarnwick")).items
    [sued] = clusterer.facts(first, FactQuery(relation="sue")).items
    clusterer.edit("watch", RenameType(type=bought.type_id, name="Deals"))
    hide = clusterer.edit("watch", HideType(type=sued.type_id))
    clusterer.edit("watch", MergeNames(name="Ostrel", into="Tarnwick"))
    assert pairs(client, first) == {("Quillon", "Tarnwick")}
    assert (clusterer.assignments(first), list(clusterer.clusters(first))) == untouched

    add_documents(client, "watch", SECOND, "2024-05-08")
    studies = [cluster(client, "watch", PAPER), cluster(client, "watch", as_map=False)]
    assert (clusterer.map("watch").clustering.id, clusterer.map("watch").behind) == (first, True)
    assert all(("Borg", "Varra") in pairs(client, study) for study in studies)

    second = cluster(client, "watch")
    news = clusterer.news(second)
    new = {("Varra", "Marlin"), ("Marlin", "Borg"), ("Borg", "Tarnwick")}
    assert (news.previous, {(f.subject.name, f.object.name) for f in news.facts.items}) == (first, new)
    assert pairs(client, second, since="2024-05-02") == new | {("Quillon", "Tarnwick")}
    deals = clusterer.relation_type(second, bought.type_id)
    assert (deals.name, deals.new, deals.size >= 3) == ("Deals", False, True)
    assert cluster(client, "watch") == second

    noon = datetime.datetime.now(datetime.UTC)
    add_documents(client, "watch", ["Marlin bought Varra."])
    assert pairs(client, cluster(client, "watch"), since=noon) == {("Marlin", "Varra")}

    assert ("Borg", "Varra") not in pairs(client, second)
    clusterer.undo("watch", hide.id)
    assert ("Borg", "Varra") in pairs(client, second)
    assert [edit.change.kind for edit in clusterer.edits("watch")] == ["merge_names", "rename_type"]
    with pytest.raises(NotFoundError, match=hide.id):
        clusterer.undo("watch", hide.id)


def test_a_map_outlives_its_corpus_and_a_namesake_starts_afresh(client):
    add_documents(client, "again", FIRST)
    old = cluster(client, "again")
    client.clusterer.edit("again", HideFact(fact=client.clusterer.facts(old).items[0].id))
    client.extractor.delete_corpus("again")
    assert client.clusterer.map("again").behind is None
    assert len(pairs(client, old)) == 2

    add_documents(client, "again", FIRST)
    with pytest.raises(NotFoundError, match="no map"):
        client.clusterer.map("again")
    new = cluster(client, "again")
    assert (len(pairs(client, new)), client.clusterer.clustering(new).previous) == (3, None)
    assert client.clusterer.edits("again") == []
    client.clusterer.delete_map("again")
    assert list(client.clusterer.clusterings("again")) == []


@pytest.mark.parametrize("store_settings", ["sqlite"], indirect=True)
def test_query_and_export_commands(client, services, relmap, tmp_path):
    def run(*arguments):
        urls = {f"RELMAP_{name.upper()}": url for name, url in services if name.endswith("or_url")}
        return relmap(*arguments, RELMAP_CLUSTERER_URL=services.clusterer_url, **urls)

    add_documents(client, "desk", FIRST)
    cluster(client, "desk")
    add_documents(client, "desk", SECOND)
    done = run("query", "desk", "--relation", "buy", "--object", "Ostrel")
    assert "Ostrel was acquired by Quillon Inc." in done.stdout
    assert "behind" in done.stderr
    assert json.loads(run("query", "desk", "--json").stdout)["total"] == 3

    rows = csv.DictReader(io.StringIO(run("export", "desk", "--subject", "Borg").stdout))
    assert [row["object"] for row in rows] == ["Varra"]
    for name, start in {"map.graphml": "<?xml", "map.html": "<!doctype html"}.items():
        assert run("export", "desk", "-o", name).returncode == 0
        text = (tmp_path / name).read_text()
        assert text.lower().startswith(start)
        assert "Tarnwick" in text
    assert ".graphml" in run("export", "desk", "-o", "map.xls").stderr
    assert json.loads(run("query", "desk", "--json", "--until", "2024-05-01T12:00").stdout)["total"] == 0
    assert "since: give a day" in run("query", "desk", "--since", "May").stderr.replace("Value error, ", "")
    assert "is a path" in run("query", "./desk").stderr
    assert run("export", "nowhere", "-o", "map.csv").returncode == 1
    assert not (tmp_path / "map.csv").exists()
