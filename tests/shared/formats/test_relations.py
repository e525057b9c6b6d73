import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from relmap.errors import InputError
from relmap.formats.relations import read_relations, write_relations
from tests.clusterer.bags import relations

ITEMS = relations("buy", "visit Zürich’s")
FIRST, SECOND = (item.model_dump_json() for item in ITEMS)
TEXT = f"{FIRST}\n{SECOND}\n"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("relations") / "in.jsonl"

    def run(data):
        path.write_bytes(data)
        return read_relations(path)

    return run


@given(st.lists(st.text(), max_size=5))
def test_what_is_written_reads_back(read, wordings):
    stream = io.BytesIO()
    write_relations(relations(*wordings), stream)
    assert read(stream.getvalue()) == relations(*wordings)


@pytest.mark.parametrize(
    "data",
    [
        gzip.compress(TEXT.encode(), mtime=0),
        TEXT.encode("utf-16"),
        f"\n{FIRST}\r\n \r\n{SECOND}".encode("utf-8-sig"),
        f"{FIRST}\n".encode("utf-8-sig") + SECOND.encode("utf-8-sig"),
    ],
    ids=["gzip", "utf-16", "windows", "joined"],
)
def test_files_as_they_are_saved(read, data):
    assert read(data) == ITEMS


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (FIRST, "the id 'r0' is also on line 1"),
        (SECOND[:-20], "broken JSON"),
        ('{"id": "d", "text": "A document."}', "this is not a relation"),
        ("[1, 2]", "this is not a relation"),
        (SECOND.replace('"start":0,"end":4', '"start":"x","end":4'), "e1.start"),
        (SECOND.replace("mid_lemmas", "lemmas"), "mid_lemmas: Field required"),
        (SECOND.replace("Acme", r"\ud83d"), "broken JSON"),
    ],
    ids=range(7),
)
def test_a_fault_is_named_with_its_line(read, line, message):
    with pytest.raises(InputError, match=f"in.jsonl, line 3: {message}"):
        read(f"{FIRST}\n\n{line}\n".encode())


def test_a_cut_gzip_file_is_refused(read):
    with pytest.raises(InputError, match="cut short"):
        read(gzip.compress(TEXT.encode())[:-10])


@given(st.binary(min_size=1))
def test_other_bytes_are_refused_or_blank(read, data):
    try:
        assert read(data) == []
    except InputError as error:
        assert "in.jsonl" in str(error)
