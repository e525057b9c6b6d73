import gzip
import json
import uuid

import httpx
import pytest

from relmap.client import Client
from relmap.errors import ConflictError, InputError, NotFoundError, TooLargeError
from relmap.schemas.corpora import PairQuery, RelationQuery
from relmap.schemas.extraction import ExtractionOptions
from relmap.service.bodies import SMALL_BODY_BYTES
from relmap_cli.embedded import serving
from relmap_extractor.core import extract

TYPES = {"Quillon": "ORG", "Tarnwick": "ORG", "O'Varra R&D": "ORG", "Oren Dask": "PER", "Peru": "LOC"}


def document(id_, text, **fields):
    found = sorted((text.index(name), name) for name in TYPES if name in text)
    entities = [{"start": start, "end": start + len(name), "type": TYPES[name]} for start, name in found]
    return {"id": id_, "text": text, "entities": entities, **fields}


NEWS = [
    document("a", "Quillon bought Tarnwick.", date="2024-05-31", title="Deal", desk="business"),
    document("b", "In May, Quillon bought Tarnwick for cash."),
    document("c", "Oren Dask founded O'Varra R&D."),
    document("d", "Oren Dask visited Peru."),
    document("e", "Quillon rose 3% while Tarnwick fell sharply."),
]


@pytest.fixture(scope="module")
def extractor(store_settings):
    with serving({"extractor": 0}, "127.0.0.1", store_settings) as settings, Client(settings) as client:
        yield client.extractor


@pytest.fixture
def name():
    return f"corpus {uuid.uuid4().hex[:6]}"


def add(extractor, name, documents, options=None):
    return extractor.wait(extractor.add_documents(name, documents, options))


@pytest.fixture(scope="module")
def news(extractor):
    add(extractor, "news", NEWS)
    return "news"


def test_extracting_at_once_equals_the_core(extractor):
    assert extractor.extract(NEWS) == extract(NEWS)
    assert extractor.extract([]) == []
    assert len(extractor.extract(NEWS, include_rejected=True)) == 5


def test_a_corpus_holds_what_extraction_gives(extractor, news):
    stored = [relation.model_copy(update={"added_at": None}) for relation in extractor.relations(news)]
    assert stored == extract(NEWS)
    corpus = extractor.corpus(news)
    assert (corpus.documents, corpus.relations, corpus.candidates, corpus.revision) == (5, 4, 5, 1)
    row = next(row for row in corpus.funnel if row.type_pair == "ORG-ORG")
    assert (row.candidates, list(row.after.values())[-1], row.kept) == (3, 2, 2)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({"mid": "bought"}, "ab"),
        ({"mid": "BUY"}, "ab"),
        ({"e1": "dask"}, "cd"),
        ({"e1": "Oren Dask", "t2": "loc"}, "d"),
        ({"e2": "O'Varra"}, "c"),
        ({"e2": "R&D"}, "c"),
        ({"mid": "co-founder"}, ""),
        ({"mid": "AND"}, ""),
        ({"mid": '"'}, ""),
        ({"mid": "\0"}, ""),
        ({"mid": "", "e1": " "}, "abcd"),
        ({"wording": "buy"}, "ab"),
        ({"document_id": "e"}, ""),
        ({"e1": "Quillon", "include_rejected": True}, "abe"),
    ],
)
def test_search(extractor, news, query, expected):
    assert "".join(r.document_id for r in extractor.relations(news, RelationQuery(**query))) == expected


def test_groups_come_most_frequent_first(extractor, news):
    first = extractor.expressions(news, limit=2)
    assert (first.items[0].wording, first.items[0].count) == ("buy", 2)
    rest = extractor.expressions(news, cursor=first.next_cursor)
    assert (len(rest.items), rest.next_cursor) == (1, None)
    pairs = extractor.pairs(news, RelationQuery(t1="ORG", include_rejected=True)).items
    assert [(pair.e1, pair.e2, pair.count) for pair in pairs] == [("Quillon", "Tarnwick", 3)]


def test_lookups(extractor, news):
    known = extractor.relations_between(
        news, PairQuery(pairs=[("tarnwick", "QUILLON, Inc."), ("Nobody", "Peru")])
    )
    assert [relation.document_id for relation in known] == ["a", "b"]
    assert extractor.relations_by_id(news, [known[1].id, "unknown"]) == known[1:]


def test_export_streams_one_revision(extractor, news):
    with extractor.export(news, RelationQuery(include_rejected=True)) as export:
        assert (export.revision, export.total, len(list(export.relations))) == (1, 5, 5)


def test_posting_again_changes_nothing_and_new_text_replaces(extractor, name):
    assert add(extractor, name, NEWS).documents.added == 5
    before = extractor.corpus(name), list(extractor.relations(name))
    assert add(extractor, name, NEWS).documents.unchanged == 5
    assert (extractor.corpus(name), list(extractor.relations(name))) == before

    counts = add(extractor, name, [document("a", "Quillon sued Tarnwick."), NEWS[1]]).documents
    assert (counts.added, counts.replaced, counts.unchanged) == (0, 1, 1)
    assert [r.predicate.key for r in extractor.relations(name, RelationQuery(document_id="a"))] == ["sue"]
    assert (extractor.corpus(name).documents, extractor.corpus(name).revision) == (5, 2)


@pytest.mark.parametrize("id_", ["a/b//c", "50%?x#y", "..", "Zoë 🎉", "/lead", "trail/"])
def test_any_id_can_be_read_and_deleted(extractor, name, id_):
    text = "Quillon bought Tarnwick. \0\u2028"
    add(extractor, name, [document(id_, text, title="a\0b", desk={"floor": 3})])
    stored = extractor.document(name, id_)
    assert (stored.text, stored.title, stored.desk) == (text, "a\0b", {"floor": 3})
    assert [summary.id for summary in extractor.documents(name)] == [id_]
    extractor.delete_document(name, id_)
    assert (extractor.corpus(name).documents, list(extractor.relations(name))) == (0, [])
    with pytest.raises(NotFoundError, match="no document"):
        extractor.document(name, id_)


def test_bad_files_and_records_are_listed_and_the_rest_goes_on(extractor, name):
    lines = f"{json.dumps(NEWS[0])}\n{{broken\n".encode()
    files = [
        ("week.jsonl.gz", gzip.compress(lines)),
        ("empty.txt", b""),
        ("one.txt", b"Google bought YouTube."),
    ]
    job = extractor.wait(extractor.upload(name, files))
    assert (job.documents.added, job.documents.failed) == (2, 2)
    assert [(f.source, f.line) for f in job.failures] == [("week.jsonl.gz", 2), ("empty.txt", None)]


def test_a_request_with_nothing_usable_or_a_repeated_id_is_refused_whole(extractor, name):
    with pytest.raises(InputError, match="no documents"):
        extractor.add_documents(name, [])
    with pytest.raises(InputError, match="'a' is repeated"):
        extractor.add_documents(name, [NEWS[0], NEWS[1], NEWS[0]])
    with pytest.raises(InputError, match=r"documents\.1"):
        extractor.extract([NEWS[0], {"id": "no text"}])
    with pytest.raises(TooLargeError):
        extractor.extract(["word"] * 10_001)
    with pytest.raises(NotFoundError):
        extractor.corpus(name)


def test_an_idempotency_key_makes_a_retry_safe(extractor, name):
    job = extractor.add_documents(name, NEWS, idempotency_key=name)
    assert extractor.add_documents(name, NEWS, idempotency_key=name).id == job.id
    with pytest.raises(InputError, match="another request"):
        extractor.add_documents(name, NEWS[:1], idempotency_key=name)


def test_a_json_body_answers_202_with_the_jobs_place(extractor, name):
    response = httpx.post(f"{extractor.url}/v1/corpora/{name}/documents", json={"documents": NEWS})
    assert response.status_code == 202
    job = httpx.get(extractor.url + response.headers["Location"], params={"wait": 120}).json()
    assert job["status"] == "succeeded"
    assert httpx.get(extractor.url + job["result_url"]).json()["relations"] == 4


def test_options_are_recorded_and_changed_by_reprocessing(extractor, name):
    add(extractor, name, NEWS)
    added_at = extractor.document(name, "a").added_at
    unfiltered = ExtractionOptions(filter="none")
    with pytest.raises(ConflictError, match="reprocess"):
        extractor.add_documents(name, NEWS, unfiltered)
    assert extractor.wait(extractor.reprocess(name, unfiltered)).documents.replaced == 5
    corpus = extractor.corpus(name)
    assert (corpus.options, corpus.relations, corpus.documents, corpus.revision) == (unfiltered, 5, 5, 2)
    assert extractor.document(name, "a").added_at == added_at


def test_the_papers_filter_keeps_one_copy_as_documents_come_and_go(extractor, name):
    text = "Oren Dask visited Peru."
    add(extractor, name, [document("first", text)], ExtractionOptions(filter="paper", threshold=0))
    add(extractor, name, [document("copy", text)])
    assert [relation.document_id for relation in extractor.relations(name)] == ["first"]
    extractor.delete_document(name, "first")
    assert [relation.document_id for relation in extractor.relations(name)] == ["copy"]


def test_a_sentence_of_500_names_is_skipped_and_counted(extractor, name):
    names = [f"Firm{number:03}" for number in range(500)]
    entities = [{"start": 9 * place, "end": 9 * place + 7, "type": "ORG"} for place in range(500)]
    job = add(
        extractor, name, [{"id": "list", "text": ", ".join(names) + " met.", "entities": entities}, NEWS[0]]
    )
    assert job.documents.skipped_sentences == len(job.skipped)
    assert {(skip.source, "names" in skip.reason) for skip in job.skipped} == {("list", True)}
    assert extractor.corpus(name).relations == 1


def test_deleting_a_corpus(extractor, name):
    add(extractor, name, NEWS)
    uid = extractor.corpus(name).uid
    extractor.delete_corpus(name)
    assert name not in [corpus.name for corpus in extractor.corpora()]
    add(extractor, name, NEWS[3:])
    assert extractor.corpus(name).uid != uid
    assert [relation.document_id for relation in extractor.relations(name)] == ["d"]


def test_an_upload_takes_options_and_refuses_other_fields(extractor, name):
    path, files = f"/v1/corpora/{name}/documents", {"files": ("news.json", json.dumps(NEWS))}
    with pytest.raises(InputError, match="'filter' is not a file"):
        extractor.submit(path, None, None, files=files, data={"filter": "none"})
    extractor.wait(extractor.submit(path, None, None, files=files, data={"options": '{"filter": "none"}'}))
    assert extractor.corpus(name).options.filter == "none"


def test_extracting_at_once_refuses_a_large_body_unread(extractor):
    headers = {"Content-Type": "application/json", "Content-Encoding": "gzip"}
    body = gzip.compress(b" " * (SMALL_BODY_BYTES + 1), 1)
    with pytest.raises(TooLargeError, match=f"{SMALL_BODY_BYTES:,}"):
        extractor.request("POST", "/v1/extract", content=body, headers=headers)
