import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from relmap.errors import InputError, TooLargeError
from relmap.formats.partitions import parse_partition
from relmap.schemas.references import Member, NewReference
from relmap_evaluator.references.files import read_members, read_pairs, write_tsv
from tests.evaluator.references.annotating import relation

awkward = st.text("=+-@'\"\t\n,; aé😀", min_size=1, max_size=8).map(str.strip).filter(bool)
members = st.lists(
    st.builds(
        lambda id, cluster, text, bare: Member(
            id=id, cluster=cluster, relation=None if bare else relation(id, e1=text, post=text)
        ),
        awkward,
        awkward,
        awkward,
        st.booleans(),
    ),
    min_size=1,
    max_size=5,
    unique_by=lambda member: member.id,
)


@given(members)
def test_both_exports_come_back_whole(members):
    assert read_members(write_tsv(members).encode(), "r.tsv") == members
    assert read_members(NewReference(name="r", members=members).model_dump_json().encode(), "r") == members


@given(members)
def test_the_table_holds_no_formula_and_is_a_partition_file(members):
    table = write_tsv(members)
    cells = [cell for row in csv.reader(io.StringIO(table, newline=""), delimiter="\t") for cell in row]
    assert not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)
    partition = parse_partition(table.encode(), "r.tsv", literal=True)
    assert partition == {member.id: member.cluster for member in members}


@pytest.mark.parametrize(
    "data",
    [
        b"id\tcluster\na\tbuy\nb\tbuy\n",
        "id;label\r\na;buy\r\nb;buy".encode("utf-16"),
        b'{"a": "buy", "b": "buy"}',
    ],
)
def test_ids_and_clusters_alone_are_a_reference(data):
    assert read_members(data, "upload") == [Member(id="a", cluster="buy"), Member(id="b", cluster="buy")]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"id\tcluster\na\tbuy\na\tsue\n", "line 3"),
        (b'id\tcluster\trelation\na\tbuy\t{"id": "a"}\n', "line 2: document_id"),
        (b'{"name": "r", "members": [{"id": "a"}]}', "members.0.cluster"),
        (b"", "no items"),
    ],
)
def test_a_bad_file_is_refused_with_the_place(data, message):
    with pytest.raises(InputError, match=message):
        read_members(data, "upload")


@pytest.mark.parametrize(
    "text",
    [
        "Zoë Marr\tAcme, Inc.\nLee\tBorg\n",
        "Zoë Marr;Acme, Inc.\nLee;Borg\n",
        'Zoë Marr,"Acme, Inc."\r\n\r\nLee , Borg\r\nLee,Borg',
        "Founders, by year\nyear;Object;Subject\n1990;Acme, Inc.;Zoë Marr\n1991;Borg;Lee\n",
    ],
)
def test_pairs_are_read_as_people_save_them(text):
    assert read_pairs(text.encode("utf-8-sig"), "p.csv") == [("Zoë Marr", "Acme, Inc."), ("Lee", "Borg")]


def test_bad_lists_of_pairs_are_refused():
    with pytest.raises(InputError, match="line 2: a pair needs two names"):
        read_pairs(b"Lee\tBorg\nKim\n", "p.tsv")
    with pytest.raises(InputError, match="holds no pairs"):
        read_pairs(b"Lee\nKim\n", "p.tsv")
    with pytest.raises(InputError, match="not text"):
        read_pairs(b"PK\x03\x04\x00,\x00\x01\n", "p.xlsx")
    with pytest.raises(TooLargeError):
        read_pairs("".join(f"a{n}\tb\n" for n in range(5001)).encode(), "p.tsv")


def test_members_as_json_need_no_name():
    assert read_members(b'{"members": [{"id": "a", "cluster": "x"}]}', "r") == [Member(id="a", cluster="x")]


def test_an_id_that_a_spreadsheet_took_for_a_number_is_restored():
    members = [Member(id="12e45", cluster="buy", relation=relation("12e45"))]
    saved = write_tsv(members).replace("12e45\t", "1.2E+46\t")
    assert read_members(saved.encode(), "r.tsv") == members
