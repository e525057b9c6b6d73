import json
import re

import pytest

from relmap.formats.relations import write_relations
from relmap_cli.score_tables import Table
from tests.evaluator.samples import CANDIDATES, REFERENCE

DOCUMENTS = ["Microsoft bought GitHub in 2018.", "Google bought YouTube, and Oracle sued Google in 2010."]


@pytest.fixture(autouse=True)
def _files(tmp_path):
    with (tmp_path / "relations.jsonl").open("wb") as stream:
        write_relations(CANDIDATES, stream)
    (tmp_path / "reference.json").write_text(json.dumps(REFERENCE | {"elsewhere": "hiring"}))


def test_the_five_tables_in_three_formats(relmap, tmp_path):
    outputs = ["-o", "study.md", "-o", "study.json"]
    done = relmap("study", "relations.jsonl", "--reference", "reference.json", "--method", "paper", *outputs)
    markdown, study = (tmp_path / "study.md").read_text(), json.loads((tmp_path / "study.json").read_text())
    assert re.findall(r"Table (\d)", done.stdout) == re.findall(r"### Table (\d)", markdown) == list("12345")
    assert "| all | 10 | 9 | 8 | 8 | 0.800 |" in markdown
    assert "| ORG-ORG | takeover | 2 | {buy}, {acquire} |" in markdown
    assert study["reference"] == {"labelled": 10, "candidates": 9, "kept": 8}
    paper = study["methods"]["paper"]
    before, after = paper["external"]["first"], paper["external"]["second"]
    assert (before["items"], after["items"], before["grouped"], after["grouped"]) == (8, 8, 8, 7)
    assert [
        (paper[run]["items"], paper[run]["sampled"]) for run in ("internal_before", "internal_after")
    ] == [(10, 8), (8, 8)]


def test_a_stored_corpus_gives_the_same_study_as_its_documents(relmap, tmp_path):
    (tmp_path / "news").mkdir()
    for number, text in enumerate(DOCUMENTS):
        (tmp_path / "news" / f"{number}.txt").write_text(text)
    from_documents = json.loads(relmap("study", "./news", "--json").stdout)
    assert relmap("run", "news", "--name", "stored").returncode == 0
    assert json.loads(relmap("study", "stored", "--json").stdout) == from_documents
    assert list(from_documents["methods"]) == ["paper", "semantic"]
    assert sum(row["kept"] for row in from_documents["funnel"]) >= 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent"], "neither a stored corpus nor a path"),
        (["relations.jsonl", "--filter", "paper"], "extracted already"),
        (
            ["relations.jsonl", "--reference", "reference.json", "-o", "reference.json"],
            "both an input and the output",
        ),
    ],
)
def test_bad_input(relmap, arguments, message):
    done = relmap("study", *arguments)
    assert done.returncode == 1
    assert message in done.stderr


def test_text_stays_text_in_markdown():
    table = Table("T", ["a", "n"], [["x | <b>*y*</b>\n[z](w)", 1000]])
    assert table.markdown().splitlines()[-2:] == ["|---|--:|", r"| x \| \<b\>\*y\*\</b\> \[z\](w) | 1,000 |"]


@pytest.mark.parametrize("store_settings", ["sqlite"], indirect=True)
def test_a_stored_reference(relmap, services, client):
    client.references.upload(
        "gold", json.dumps({"name": "gold", "members": [{"id": "buy0", "cluster": "x"}]}).encode()
    )
    arguments = ["relations.jsonl", "--reference", "gold", "--method", "paper", "--markdown"]
    done = relmap("study", *arguments, RELMAP_EVALUATOR_URL=services.evaluator_url)
    assert "- Of 1 labelled relations the corpus holds 1." in done.stdout
