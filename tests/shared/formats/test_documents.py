import gzip
import io
import json
import os
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from relmap.formats import text
from relmap.formats.documents import READERS, read_file, read_paths, read_records
from relmap.schemas.documents import MAX_CHARACTERS, Document, Failure

TEXT = "Zoë Marsh joined “NESTLÉ” for £5 – at last."
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"]


def read(data, name="in.jsonl", **options):
    return list(read_file(io.BytesIO(data if isinstance(data, bytes) else data.encode()), name, **options))


def jsonl(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def one(record):
    (item,) = read_records([record], "request")
    return item


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", TEXT),
        ("a.MD", TEXT),
        ("a.json", jsonl([{"text": TEXT}])),
        ("a.csv", f"id,text\r\n1,{TEXT}\r\n"),
        ("a.html", f"<p>{TEXT}</p>"),
    ],
)
def test_every_encoding_gives_the_same_text(name, content, encoding):
    data = content.encode(encoding)
    assert [d.text for d in read(data, name) + read(gzip.compress(data), f"{name}.gz")] == [TEXT, TEXT]


@given(st.text(st.characters(codec="utf-8", exclude_characters="\ufeff")), st.sampled_from(ENCODINGS[:3]))
def test_unicode_is_never_misread(content, encoding):
    assert text.decode(f"A{content}".encode(encoding)) == f"A{content}"


@pytest.mark.parametrize("encoding", ENCODINGS[:-1])
def test_json_lines_may_be_in_any_form_of_unicode(encoding):
    data = jsonl({"text": TEXT}).encode(encoding)
    assert [d.text for d in read(data) + read(gzip.compress(data), "a.jsonl.gz")] == [TEXT, TEXT]


def test_a_line_in_another_encoding_is_named_and_garbles_no_other():
    line = jsonl({"text": TEXT})
    first, second, third = read(line.encode("cp1252") + line.encode() + b'"\x81\xff"\n')
    assert (first.line, second.text, third.line) == (1, TEXT, 3)
    assert all("Save the file as UTF-8" in failure.reason for failure in (first, third))


def test_text_is_untouched():
    content = "  Acme\r\nbought\u00a0 Borg.\r\n\r\n"
    assert read(content, "a.txt")[0].text == content


def test_a_file_has_the_same_id_however_it_arrives(tmp_path):
    (tmp_path / "week").mkdir()
    (file := tmp_path / "week" / "001.txt").write_text("Acme bought Borg.")
    uploads = [read(file.read_bytes(), name)[0] for name in ("001.txt", "C:\\news\\001.txt")]
    (id,) = {document.id for document in [*read_paths([file]), *read_paths([tmp_path]), *uploads]}
    assert id.startswith("001.txt#")
    assert read("Borg sued Acme.", "001.txt")[0].id != id


def test_equal_texts_without_ids_are_all_kept():
    first, second = read(jsonl({"text": "A.", "date": "2020-01-01"}, {"text": "A.", "date": "2021-01-01"}))
    assert (second.id, second.date.year) == (f"{first.id}-2", 2021)


def test_a_repeated_id_names_both_places(tmp_path):
    (tmp_path / "a.jsonl").write_text(jsonl({"id": 7, "text": "A."}))
    (tmp_path / "b.csv").write_text("id,text\n8,B.\n7,C.\n")
    *documents, failure = read_paths([tmp_path, tmp_path / "a.jsonl"])
    assert [document.id for document in documents] == ["7", "8"]
    assert (failure.source, failure.line, failure.repeats_id) == (str(tmp_path / "b.csv"), 3, True)
    assert "a.jsonl, line 1" in failure.reason


def test_a_folder_is_read_in_order_without_its_clutter(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / ".git").mkdir()
    for name in ["b.txt", "sub/c", "a.md", ".hidden.txt", ".git/HEAD", "~$open.docx", "logo.png", "old.doc"]:
        (tmp_path / name).write_text(f"This is {name}.")
    (tmp_path / "reference.tsv").write_text("id\tcluster\n1\tbuy\n")
    (tmp_path / "sub" / "loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe.txt")
    a, b, old, c = read_paths([tmp_path])
    assert [a.text, b.text, c.text] == ["This is a.md.", "This is b.txt.", "This is sub/c."]
    assert ".doc files are not read" in old.reason


def test_missing_files_and_empty_folders_are_reported(tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "a.txt").write_text("A.")
    _, missing, empty = read_paths([tmp_path / "a.txt", tmp_path / "gone.txt", tmp_path / "empty"])
    assert "gone.txt: It cannot be read: No such file" in str(missing)
    assert "holds no documents" in empty.reason


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "A."', "Broken JSON at column"),
        ('{"text": " "}', "empty"),
        ('{"text": 5}', "not a string"),
        ('{"story": "A."}', "no `text` field among ['story']"),
        ("17", "must be a text or an object"),
        ('{"text": "\\ud83d"}', "text: holds a lone surrogate"),
        ('{"text": "A.", "\\ud83d": 1}', "lone surrogate"),
        ('{"text": "A.", "score": NaN}', "score: NaN"),
        ('{"text": "A.", "score": [1e999]}', "score: NaN and infinite"),
        ('{"text": "A.", "id": []}', "id: "),
        ('{"text": "A.", "id": "\\u0000"}', "id: "),
        pytest.param('{"text": "A.", "x": ' + "[" * 99 + "]" * 99 + "}", "nested", id="deep"),
        pytest.param("[" * 10**5, "nested", id="deeper"),
        pytest.param("9" * 10**4, "too long a number", id="digits"),
        ('{"text": "Acme", "entities": [{"start": 0, "end": 9, "type": "ORG"}]}', "covers no name"),
        ('{"text": "Acme", "entities": [{"start": 0, "end": 3}]}', "entities.0.type"),
        ('{"text": "Acme", "entities": [{"start": 1, "end": 4, "type": "ORG", "text": "Acme"}]}', "'cme'"),
        ('{"text": "Acme", "h": {"pos": [0, 3]}, "t": {"pos": [2, 4]}}', "overlaps"),
        ('{"text": "Acme", "h": {"pos": [0, 3]}, "t": {"pos": [0, 3]}}', "same span"),
        ('{"token": ["A", "B"], "h": {"pos": [0, 1]}, "t": {"pos": [1, 3]}}', "not within the 2 tokens"),
        ('{"token": ["A", "B"], "h": {"pos": [0, 1]}, "t": {"name": "B"}}', "t: has no valid position"),
    ],
)
def test_a_bad_record_is_reported_and_the_rest_goes_on(line, cause):
    before, failure, after = read(f'"Before."\n\n{line}\n"After."')
    assert (before.text, after.text) == ("Before.", "After.")
    assert (failure.source, failure.line) == ("in.jsonl", 3)
    assert cause in failure.reason


@pytest.mark.parametrize("suffix", READERS)
@pytest.mark.parametrize("data", [b"", b" \n", bytes(range(256)) * 4, b"\x89PNG\r\n" + bytes(64)], ids=len)
def test_empty_and_binary_files_give_only_failures(suffix, data):
    assert {type(item) for item in read(data, f"a{suffix}")} == {Failure}


def test_the_longest_text():
    assert len(read("é" * MAX_CHARACTERS, "a.txt")[0].text) == MAX_CHARACTERS
    assert "limit is 5,000,000" in read("a" * (MAX_CHARACTERS + 1), "a.txt")[0].reason


def test_an_endless_line_costs_only_itself(monkeypatch):
    monkeypatch.setattr(text, "MAX_LINE", 100)
    failure, document = read(jsonl("a" * 1000, "Short."))
    assert (failure.line, "longer than" in failure.reason, document.text) == (1, True, "Short.")


def test_a_cut_gzip_keeps_what_came_before():
    data = gzip.compress(jsonl(*({"id": n, "text": str(n**9)} for n in range(5000))).encode())
    *documents, failure = read(data[: len(data) // 2], "a.jsonl.gz")
    assert [document.id for document in documents] == [str(n) for n in range(len(documents))] != []
    assert "cut short" in failure.reason


def test_a_gzip_that_unpacks_past_the_limit_is_refused_whole():
    (failure,) = read(gzip.compress(b'"A."\n' * 10**6), "a.jsonl.gz", max_bytes=10**6)
    assert "more than 1,000,000 bytes" in failure.reason


@pytest.mark.parametrize("date", ["2024-02-01", "01/02/2024"])
def test_reading_streams(date):
    records = [{"text": f"{n} {'word ' * 10_000}", "date": date} for n in range(200)]
    stream = io.BytesIO(jsonl(*records, {"text": "A.", "date": "31/12/2024"}).encode())
    read(jsonl(records[0]))
    tracemalloc.start()
    count = sum(isinstance(item, Document) for item in read_file(stream, "a.jsonl"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 201
    assert peak < stream.tell() / 5


@pytest.mark.parametrize(
    "content",
    [
        '["A.", {"text": "B."}]',
        '{"documents": [{"text": "A."}, "B."]}',
        '{"total": 2, "articles": [{"text": "A."}, {"text": "B."}]}',
        '{"text": "A."}\n{\n "text": "B."\n}\n',
    ],
)
def test_the_shapes_of_json(content):
    assert [document.text for document in read(content, "a.json")] == ["A.", "B."]


def test_faults_in_a_json_list_have_their_lines():
    good, empty, cut = read('[\n {"text": "A."},\n {"text": ""},\n {"text":\n "B', "a.json")
    assert (good.text, empty.line, cut.line) == ("A.", 3, 5)
    assert empty.reason.startswith("Record 2")
    assert "not closed" in read('["A."', "a.json")[1].reason
    assert "Name the file .json" in read('[\n"A."\n]')[0].reason


def test_given_entities_are_ordered_and_typed():
    spans = [{"start": 7, "end": 12, "type": "GPE"}, {"start": 0, "end": 3, "type": "Person"}]
    document = one({"text": "Lee in Paris", "entities": spans})
    assert [(span.start, span.type) for span in document.entities] == [(0, "PER"), (7, "LOC")]
    assert one({"text": "Lee", "entities": []}).entities == []


WORDS = ["Ilsa", "Marsh", "joined", "Acme", "."]


@pytest.mark.parametrize(
    "record",
    [
        {"token": WORDS, "h": {"pos": [3, 4]}, "t": {"pos": [0, 2]}},
        {"text": " ".join(WORDS), "h": {"pos": [0, 10]}, "t": {"pos": ["18", 22.0]}},
        {"tokens": WORDS, "h": ["acme", "Q1", [[3]]], "t": ["ilsa marsh", "Q2", [[0, 1]]]},
    ],
)
def test_a_marked_pair_keeps_its_id_or_its_line(record):
    first, second = read("\n" + jsonl(record, record | {"id": "p1"}))
    assert (first.id, second.id) == ("2", "p1")
    assert [first.text[span.start : span.end] for span in first.pair] == ["Ilsa Marsh", "Acme"]
    assert one(json.loads(first.model_dump_json())) == first


def test_fewrel_pairs_are_numbered_through_the_file():
    record = {"tokens": WORDS, "h": ["", "", [[3]]], "t": ["", "", [[0, 1]]]}
    documents = read(json.dumps({"P1": [record, record], "P2": [record]}), "val.json")
    assert [(d.id, d.relation) for d in documents] == [("1", "P1"), ("2", "P1"), ("3", "P2")]


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["start", "end", "type", "pos"]), inner, max_size=3)
    ),
    max_leaves=6,
)
fields = st.sampled_from([*Document.model_fields, "h", "t", "token", "source"])


@given(st.dictionaries(fields, values, max_size=3))
def test_any_record_is_a_failure_or_a_document_that_reads_back(record):
    item = one({"text": TEXT} | record)
    if isinstance(item, Document):
        assert read(item.model_dump_json()) == [item]
    else:
        assert item.line == 1 and item.model_dump_json()


@given(st.binary(max_size=60) | st.text('"[]{},:\t\n#=1-_ text', max_size=60), st.sampled_from(list(READERS)))
def test_any_file_gives_documents_or_failures(data, suffix):
    items = read(data, f"a{suffix}")
    assert items and all(item.model_dump_json() for item in items)
