import io
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from relmap.errors import InputError
from relmap.formats.partitions import parse_partition, read_partition, write_partition
from tests.programs import require

EXPECTED = {"a": "buy", "b": "buy", "Zürich café": "sue"}
PLAIN = "id\tcluster\na\tbuy\nb\tbuy\nZürich café\tsue\n"


def clusters(partition):
    return {frozenset(item for item in partition if partition[item] == label) for label in partition.values()}


def written(partition):
    stream = io.StringIO()
    write_partition(partition, stream)
    return stream.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(encoding, end):
    assert parse_partition(PLAIN.replace("\n", end).encode(encoding), "c.tsv") == EXPECTED


@pytest.mark.parametrize(
    "text",
    [
        PLAIN.replace("\t", ","),
        PLAIN.replace("\t", ";"),
        "sep=;\n" + PLAIN.replace("\t", ";"),
        PLAIN.replace("\t", " , ").replace("\n", "  \n"),
        "My clusters\t\n\t\n" + PLAIN + "\t\n\n",
        PLAIN.replace("\n", "\t\t\n"),
        '"ID","Label"\n"a","buy"\n"b","buy"\n"Zürich café","sue"',
        "cluster,id\nbuy,a\nbuy,b\nsue,Zürich café\n",
        "cluster,word\nbuy,a\nbuy,b\nsue,Zürich café\n",
        ",item_id,note,cluster_id\n0,a,,buy\n1,b,x,buy\n2,Zürich café,,sue\n",
        'id\tcluster\tlabel\na\tbuy\t"two\nlines"\nb\tbuy\t\nZürich café\tsue\n',
        PLAIN.partition("\n")[2],
        PLAIN + "id\tcluster\n",
    ],
)
def test_tables_as_people_save_them(text):
    assert parse_partition(text.encode(), "c.csv") == EXPECTED


def test_accents_and_whole_numbers_have_one_form():
    assert parse_partition("id,cluster\n7.0,1.0\ncafe\u0301,1\n".encode(), "c.csv") == {"7": "1", "café": "1"}


@pytest.mark.parametrize("title", ["", "My clusters\n"])
@pytest.mark.parametrize(
    ("item", "label", "cause"),
    [
        ("d", "Buy", "'Buy' may be the same cluster as 'buy'"),
        ("d", "buy.", "the same cluster"),
        ("d", "\uff42uy", "the same cluster"),
        ("d", "n/a", "'n/a' may mean no cluster"),
        ("Total:", "3", "'Total:' may be a total"),
    ],
)
def test_likely_slips_are_refused_unless_meant(title, item, label, cause):
    data = f"{title}{PLAIN}{item}\t{label}".encode()
    with pytest.raises(InputError, match=f"c.tsv, line {5 + bool(title)}: .*{cause}"):
        parse_partition(data, "c.tsv")
    assert parse_partition(data, "c.tsv", literal=True) == EXPECTED | {item: label}


def test_what_only_programs_write_has_no_slips():
    assert parse_partition(b'{"a": "x", "b": "X", "total": "NA"}', "c.json")["total"] == "NA"
    assert "sum" in parse_partition(b"a\tb\tc\nsum\n", "c.txt")


def test_an_id_that_a_spreadsheet_has_rounded_is_refused(tmp_path):
    (path := tmp_path / "c.csv").write_text("id,cluster\n5d41402abc4b,buy\n1.23457E+11,buy\n")
    with pytest.raises(InputError, match="rounded by a spreadsheet"):
        read_partition(path)
    assert len(read_partition(path, literal=True)) == 2


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("Kennung,Gruppe\nr1,buy\nr2,buy\n", "r1 r2"),
        ("Wort,Gruppe\na,1\nb,1\n", "a b"),
        ("word,topic\na,buy\nb,buy\n", "a b"),
        ("V1,V2\nr1,c1\nr2,c1\n", "r1 r2"),
        ("0,1\na,1\nb,2\n", "a b"),
        ("0,1\n1,1\n2,2\n", "0 1 2"),
        ("r1,sue\nr2,buy\nr3,buy\n", "r1 r2 r3"),
    ],
)
def test_a_first_row_unlike_the_others_is_a_header(text, items):
    assert list(parse_partition(text.encode(), "c.csv")) == items.split()


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("c.txt", "a\tb\tc\nd\te\nf\n", ["abc", "de", "f"]),
        ("c.txt", "1\t2\n3\n", ["12", "3"]),
        ("out.graph.abc.I20", "a\tb\nc\td\n", ["ab", "cd"]),
        ("c.mcl", "a\nb\n", ["a", "b"]),
        ("c.json", '{"a": 1, "b": 1, "c": "x"}', ["ab", "c"]),
        ("c.json", '[[1, "2"], [3]]', ["12", "3"]),
    ],
)
def test_lists_of_clusters(name, text, expected):
    assert clusters(parse_partition(text.encode(), name)) == set(map(frozenset, expected))


def test_words_in_mcls_output_are_no_header():
    words = "node\tedge\tgraph\tcluster\ncat\tdog\nfish\n"
    assert len(parse_partition(words.encode(), "out.words.I20")) == 7
    assert len(parse_partition(words.encode(), "words.txt")) == 7


def test_what_mcl_really_writes(tmp_path):
    (tmp_path / "g.abc").write_text("a b 1\nb c 1\na c 1\nc d 0.1\nd e 1\n")
    subprocess.run(
        [require("mcl"), "g.abc", "--abc", "-o", "found"], cwd=tmp_path, check=True, capture_output=True
    )
    assert clusters(read_partition(tmp_path / "found")) == {frozenset("abc"), frozenset("de")}


cells = st.text(st.sampled_from("ab1é =+-@'\",;|#\n\\"), min_size=1, max_size=6).filter(
    lambda cell: cell == cell.strip()
)


@given(st.dictionaries(cells, cells, min_size=1))
def test_what_is_written_reads_back(partition):
    assert parse_partition(written(partition).encode(), "c.tsv", literal=True) == partition


def test_formulas_are_written_as_text():
    assert written({"=1+1": "@sum"}) == "id\tcluster\n'=1+1\t'@sum\n"


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("c.tsv", "", "c.tsv: There are no items"),
        ("c.tsv", "id\tcluster\n", "c.tsv: There are no items"),
        ("c.tsv", PLAIN + "a\tsue\n", "c.tsv, line 5: 'a' is given more than once"),
        ("c.tsv", PLAIN + "d\t\n", "line 5: 'd' has no cluster"),
        ("c.tsv", PLAIN + "d\t#N/A\n", "line 5: 'd' has no cluster"),
        ("c.tsv", PLAIN + "\tsue\n", "line 5: the id is empty"),
        ("c.csv", "id,cluster\na,buy, sell\n", "line 2: The row has 3 cells"),
        ("c.csv", "id,text,label,cluster\na,b,c,d\n", "Both 'label' and 'cluster'"),
        ("c.csv", "word,text,topic\na,b,c\n", "which columns"),
        ("c.csv", "a,sue\nb,buy\nc,buy\n", "line 1: 'a' and 'sue' could be a header or an item"),
        ("c.txt", "id cluster\na buy\n", "only one column"),
        ("c.txt", "a\tb\nc\td\n", "or clusters of two"),
        ("c.txt", "a\tb\tc\nd\ta\n", "line 2: 'a' is given more than once"),
        ("c.txt", "(mclheader\nmcltype matrix\n", "--abc"),
        ("c.json", '{"a": 1, "a": 2}', "'a' is given more than once"),
        ("c.json", '{"a": null}', "no partition"),
        ("c.json", '{"a":\n', "line 2: this is not JSON"),
        ("c.json", "[" * 5000, "no partition"),
    ],
)
def test_faults_are_named(name, text, message):
    with pytest.raises(InputError, match=message):
        parse_partition(text.encode(), name)


def test_an_unreadable_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.tsv: No such file"):
        read_partition(tmp_path / "absent.tsv")
