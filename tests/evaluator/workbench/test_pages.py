"""Every page, as a reader without JavaScript gets it."""

import html
import re
from collections import deque
from urllib.parse import parse_qs, urlsplit

import httpx
import pytest

from relmap.schemas.corpora import RelationQuery
from relmap.schemas.maps import RenameType
from relmap.schemas.references import Add, NewReference, Sources
from relmap.settings import Settings
from relmap_cli.embedded import serving
from relmap_evaluator.workbench.pages import local
from tests.programs import free_port

MARKUP = '<img src=x onerror="alert(1)">'


@pytest.fixture(scope="module")
def http(workbench):
    with httpx.Client(base_url=workbench.evaluator.url, follow_redirects=True, timeout=120) as http:
        yield http


def crawl(http, *starts):
    """One page of each kind that links lead to: by its path and the names of its parameters."""
    queue, pages = deque(starts), {}
    while queue:
        address = urlsplit(queue.popleft())
        query = parse_qs(address.query, keep_blank_values=True)
        kind = (
            address.path,
            *query.get("tab", ()),
            *query.get("group", ()),
            *query.keys() & {"merge", "cursor"},
        )
        if kind not in pages:
            pages[kind] = response = http.get(address.geturl())
            assert response.status_code == 200, (address.geturl(), response.text)
            if "html" in response.headers["content-type"]:
                queue += map(html.unescape, re.findall(r'<a [^>]*href="(/[^"]*)"', response.text))
    return [page for page in pages.values() if "html" in page.headers["content-type"]]


def test_every_link_leads_to_a_page_on_which_markup_stays_text(http, workbench, make_map):
    text = f"{MARKUP} bought Borg in May. Cog, {MARKUP} too, acquired Dex."
    spans = [(0, len(MARKUP)), *(found.span() for found in re.finditer("Borg|Cog|Dex", text))]
    entities = [{"start": start, "end": end, "type": "ORG"} for start, end in spans]
    make_map("odd (1)", ["Google bought YouTube."])
    clustering = make_map(
        "odd (1)", [{"id": f"../a//b?#%{MARKUP}", "title": MARKUP, "text": text, "entities": entities}]
    )
    workbench.clusterer.edit(
        "odd (1)", RenameType(type=workbench.clusterer.types(clustering).items[0].id, name=MARKUP)
    )
    workbench.references.create(NewReference(name="odd", corpus="odd (1)"))
    workbench.references.edit("odd", Add(cluster=MARKUP, search=RelationQuery(e1="Google")))
    workbench.references.edit("odd", Add(cluster="other", search=RelationQuery()))
    workbench.evaluator.wait(workbench.evaluator.start_evaluation(clustering, "odd", internal=True))

    pages = crawl(http, "/references/odd?cluster=1", "/corpora/odd%20%281%29")
    assert not [str(page.url) for page in pages if "<img" in page.text]
    assert sum("&lt;img" in page.text for page in pages) > 15


def test_a_plain_table_gets_its_sentences_from_a_corpus(http, workbench, tech):
    found = workbench.extractor.search("tech", RelationQuery(mid="sue"), limit=3).items
    table = "id\tcluster\nunknown\tsue\n" + "".join(f"{relation.id}\tsue\n" for relation in found)
    page = http.post("/references", data={"name": "now", "corpus": "tech"}, files={"files": ("r.tsv", table)})
    assert "4 relations in 1 cluster" in page.text
    workbench.references.upload("later", table.encode())
    workbench.references.set_sources("later", Sources(corpus="tech"))
    for name in ("now", "later"):
        copies = {member.id: member.relation for member in workbench.references.members(name)}
        assert copies == {"unknown": None} | {relation.id: relation for relation in found}


def test_a_reference_imported_on_the_wrong_corpus_says_so_and_is_put_right(http, workbench, tech, make_map):
    make_map("elsewhere", ["Disney bought Pixar."])
    table = f"id\tcluster\n{workbench.extractor.search('tech').items[0].id}\tx\n"
    page = http.post(
        "/references", data={"name": "astray", "corpus": "elsewhere"}, files={"files": ("r.tsv", table)}
    )
    assert "elsewhere has no sentence for 1 imported id" in page.text
    assert '<option value="tech">' in http.get("/references/astray?tab=settings").text
    assert "has no sentence" not in http.post("/references/astray/corpus", data={"corpus": "tech"}).text


def test_the_scoring_form_starts_on_a_map_and_a_reference_of_one_corpus(http, workbench, make_map):
    maps = {}
    for name in ("left", "right"):
        maps[name] = make_map(name, ["Google bought YouTube."])
        workbench.references.create(NewReference(name=f"of {name}", corpus=name))
        workbench.references.edit(f"of {name}", Add(cluster="buy", search=RelationQuery()))
    for name, clustering in maps.items():
        for asked in ({"clustering": clustering}, {"reference": f"of {name}"}):
            page = http.get("/evaluations", params=asked).text
            assert re.findall(r'value="([^"]*)" selected', page) == [clustering, f"of {name}"]


def test_deleting_a_corpus_takes_only_what_is_ticked(http, workbench, make_map):
    make_map("doomed", ["Google bought YouTube."])
    for name in ("ticked", "spared"):
        workbench.references.create(NewReference(name=name, corpus="doomed"))
    assert "documents deleted" in http.post("/corpora/doomed/delete", data={"references": "ticked"}).text
    assert [reference.name for reference in workbench.references.references("doomed")] == ["spared"]
    assert "YouTube" in http.get("/corpora/doomed/facts").text
    http.post("/corpora/doomed/delete", data={"clusterings": "on"})
    assert http.get("/corpora/doomed").status_code == 404


@pytest.mark.parametrize(
    ("down", "working", "broken"), [("extractor", "bought", "/search"), ("clusterer", "funnel", "/facts")]
)
def test_a_page_names_the_peer_that_is_down(workbench, tech, tmp_path, down, working, broken):
    urls = {f"{peer}_url": getattr(workbench, peer).url for peer in ("extractor", "clusterer")}
    store = Settings(data_dir=tmp_path, **urls | {f"{down}_url": f"http://127.0.0.1:{free_port()}"})
    with serving({"evaluator": 0}, "127.0.0.1", store) as settings:
        home, overview, other = (
            httpx.get(settings.evaluator_url + path, timeout=120)
            for path in ("/", "/corpora/tech", f"/corpora/tech{broken}")
        )
    assert (home.status_code, overview.status_code, other.status_code) == (200, 200, 503)
    assert all(f"The {down} at" in page.text for page in (home, overview, other))
    assert working in overview.text


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/corpora/absent", 404),
        ("/corpora/tech/type?id=absent", 404),
        ("/corpora/tech/facts?since=yesterday", 422),
        ("/corpora/tech/search?cursor=x", 422),
        ("/corpora/tech/search?e1=%00&mid=%22", 200),
        ("/corpora/tech/document", 422),
        ("/jobs/clusterer/absent", 404),
        ("/evaluations/absent", 404),
        ("/no/such/page", 404),
    ],
)
def test_a_wrong_address_gets_a_page(http, tech, path, status):
    response = http.get(path, headers={"Accept": "text/html"})
    assert (response.status_code, response.headers["content-type"]) == (status, "text/html; charset=utf-8")


@pytest.mark.parametrize(
    "location", ["//elsewhere.test", "/\\elsewhere.test", "https://elsewhere.test", "/\t/x"]
)
def test_signing_in_never_leads_to_another_site(location):
    assert local(location) == "/"


def test_documents_and_clusterings_are_deleted_from_their_pages(http, workbench, make_map):
    make_map("small", [{"id": "a/b", "text": "Google bought YouTube."}, "Disney bought Pixar."])
    assert "behind its corpus" in http.post("/corpora/small/document/delete", params={"id": "a/b"}).text
    assert workbench.extractor.corpus("small").documents == 1

    job = http.post(
        "/corpora/small/cluster", data={"method": "paper", "threshold": ""}, follow_redirects=False
    )
    paper = workbench.clusterer.wait(
        workbench.clusterer.job(job.headers["location"].split("/")[3].split("?")[0])
    )
    assert http.get(job.headers["location"]).url.path == f"/maps/{paper.result_id}"
    http.post(f"/maps/{paper.result_id}/delete-clustering")
    assert [clustering.method for clustering in workbench.clusterer.clusterings("small")] == ["semantic"]


@pytest.mark.parametrize(
    ("path", "form", "message"),
    [
        ("/documents", {"corpus": "tech", "text": " "}, "nothing to add"),
        ("/corpora/tech/cluster", {"threshold": "7"}, "threshold is not valid"),
        ("/corpora/tech/edits", {"kind": "rename_type", "type": "x", "name": " "}, "name is not valid"),
        ("/references", {"name": "a/b"}, "will not do as a name"),
        ("/references/absent/edit", {"op": "remove", "source": "1"}, "No relation is ticked"),
        ("/references/absent/edit", {"op": "add", "into": "1"}, "no reference named"),
        ("/references/absent/seeds", {}, "no pairs"),
        ("/evaluations", {"clustering": "a", "baseline": "a"}, "with itself"),
        ("/jobs/extractor/absent/cancel", {}, "absent"),
    ],
)
def test_a_bad_form_gets_its_reason(http, tech, path, form, message):
    response = http.post(path, data=form)
    assert response.status_code in (404, 422)
    assert message in response.text
