import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from relmap.formats.documents import read_file
from relmap.formats.tables import protect, unprotect


def read(content):
    return list(read_file(io.BytesIO(content.encode()), "a.csv"))


@pytest.mark.parametrize(
    "content",
    [
        'id,text\n007,"Acme, Inc."\n',
        "ID;Text\r\n007;Acme, Inc.\r\n;\r\n",
        "sep=;\nid;body;\n007;Acme, Inc.;\n",
        "Press cuttings\nExported today,\n\nid\ttext\r007\tAcme, Inc.\r",
        'id, text\n007, "Acme, Inc."\nid, text\n',
    ],
)
def test_tables_as_spreadsheets_save_them(content):
    assert [(document.id, document.text) for document in read(content)] == [("007", "Acme, Inc.")]


def test_other_columns_are_fields_or_metadata():
    (document,) = read(
        'Text,Date,Desk,entities\nAcme,3 May 2024,tech,"[{""start"":0,""end"":4,""type"":""ORG""}]"'
    )
    assert (str(document.date), document.model_extra) == ("2024-05-03", {"Desk": "tech"})
    assert document.entities[0].end == 4


def test_a_lone_column_may_hold_commas():
    assert [document.text for document in read('text\nA, b.\n"C, d."\n')] == ["A, b.", "C, d."]


def test_a_stray_quote_or_comma_costs_one_row():
    stray, two_lines, wide, last = read('id,text\n1,"Open\n2,"Two\nlines"\n3,a, b\n4,Last\n')
    assert (stray.line, "quote" in stray.reason) == (2, True)
    assert (wide.line, "3 cells" in wide.reason) == (5, True)
    assert (two_lines.text, last.text) == ("Two\nlines", "Last")


def test_quotes_in_unquoted_tsv_are_text():
    texts = ['"We won," said Lee.', '"Unclosed', "Plain", 'Unopened"']
    content = "id\ttext\n" + "".join(f"{n}\t{text}\n" for n, text in enumerate(texts))
    assert [document.text for document in read(content)] == texts


@pytest.mark.parametrize(("content", "cause"), [("id,story\n1,A.", "text column"), ("text,Text\nA,B", "two")])
def test_a_bad_header_is_named(content, cause):
    (failure,) = read(content)
    assert cause in failure.reason


@given(st.lists(st.text(' a,;"\r\né').filter(str.strip), min_size=1), st.sampled_from(",;\t|"))
def test_what_a_csv_writer_wrote_comes_back(texts, delimiter):
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter).writerows([("id", "text"), *enumerate(texts)])
    assert [document.text for document in read(stream.getvalue())] == texts


@given(st.text("'=+-@ \t\ra"))
def test_protected_cells_are_no_formulas_and_come_back(cell):
    assert not protect(cell).lstrip().startswith(tuple("=+-@"))
    assert unprotect(protect(cell)) == cell
