import pytest

from relmap.formats.partitions import parse_partition, read_partition
from tests.clusterer.bags import relation, relations

ITEMS = [*relations("buy", "will buy", "sue"), relation("dropped", "buy", rejected_by="crf")]
TEXT = "".join(item.model_dump_json() + "\n" for item in ITEMS)
PAPER = ("--method", "paper")


def test_a_file_gives_clusters_and_a_summary(relmap, tmp_path):
    (tmp_path / "in.jsonl").write_text(TEXT)
    done = relmap("cluster", "in.jsonl", "-o", "out.tsv", *PAPER)
    clusters = read_partition(tmp_path / "out.tsv")
    assert (done.returncode, done.stdout) == (0, "")
    assert clusters.keys() == {"r0", "r1", "r2"}
    assert clusters["r0"] == clusters["r1"] != clusters["r2"]
    assert "3 relations in 2 types" in done.stderr
    assert "--include-rejected" in done.stderr


def test_a_pipe_with_options(relmap):
    done = relmap("cluster", "-", *PAPER, "--threshold", 0.9, "--include-rejected", input=TEXT)
    clusters = parse_partition(done.stdout.encode(), "out.tsv")
    assert clusters["dropped"] == clusters["r0"] != clusters["r1"]


def test_no_relations_give_an_empty_clustering(relmap):
    done = relmap("cluster", "-", input="")
    assert (done.returncode, done.stdout) == (0, "id\tcluster\n")
    assert "holds no relations" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.jsonl", "-o", "out.tsv"], "absent.jsonl cannot be read"),
        (["twice.jsonl", "-o", "out.tsv"], "twice.jsonl, line 5"),
        (["in.jsonl", "-o", "out.tsv", "--threshold", 2], "threshold"),
        (["in.jsonl", "-o", "out.tsv", *PAPER], "RELMAP_MAX_GRAPH_BYTES"),
        (["out.tsv", "-o", "out.tsv"], "both the input and the output"),
    ],
)
def test_a_refusal_leaves_the_output_as_it_was(relmap, tmp_path, arguments, message):
    for name, text in {"in.jsonl": TEXT, "twice.jsonl": TEXT * 2, "out.tsv": "earlier"}.items():
        (tmp_path / name).write_text(text)
    done = relmap("cluster", *arguments, RELMAP_MAX_GRAPH_BYTES="1")
    assert done.returncode == 1
    assert message in done.stderr
    assert (tmp_path / "out.tsv").read_text() == "earlier"
