import json
import re

import pytest

from relmap_evaluator import core

REFERENCE = {
    "koala": "land/mammal",
    "porpoise": "land/mammal",
    "ostrich": "land/bird",
    "salmon": "sea/fish",
    "tuna": "sea/fish",
}
PREDICTED = [["porpoise", "salmon", "tuna"], ["koala", "ostrich"]]


@pytest.fixture(autouse=True)
def _files(tmp_path):
    (tmp_path / "reference.csv").write_text(
        "id;label\n" + "".join(f"{k};{v}\n" for k, v in REFERENCE.items())
    )
    (tmp_path / "found").write_text("".join("\t".join(cluster) + "\n" for cluster in PREDICTED))
    (tmp_path / "few.tsv").write_text("id\tcluster\nkoala\t1\ntuna\t2\n")


def test_json_is_the_cores_answer_and_no_model_is_loaded(relmap):
    done = relmap("evaluate", "found", "reference.csv", "--json", PYTHONPROFILEIMPORTTIME="1")
    assert json.loads(done.stdout) == core.evaluate(PREDICTED, REFERENCE).model_dump()
    assert not re.search(
        r"\| +(spacy|numba|onnxruntime|scipy|sqlalchemy|fastapi|httpx)$", done.stderr, re.MULTILINE
    )


def test_the_table_with_intervals_groups_and_errors(relmap):
    done = relmap("evaluate", "found", "reference.csv", "--intervals", "--errors", 3, "--group-prefix", "/")
    assert re.search(r"B³ precision +0\.533 +0\.\d+ to 0\.\d+", done.stdout)
    assert re.search(r"sea +2 +1\.000", done.stdout)
    assert re.search(r"land/mammal +2 +1 +2 +1 in 1: porpoise", done.stdout)


def test_a_comparison(relmap):
    done = relmap("evaluate", "reference.csv", "reference.csv", "--baseline", "found", "--groups", "few.tsv")
    assert re.search(r"Pairwise recall +0\.500 +1\.000 +0\.500", done.stdout)
    assert "Groups (baseline)" in done.stdout


def test_missing_items_and_undefined_scores_are_explained(relmap):
    done = relmap("evaluate", "few.tsv", "reference.csv")
    assert "lacks 3 of the reference's items" in done.stderr
    assert "No two reference items share a predicted cluster" in done.stdout


def test_labels_that_differ_in_case_must_be_meant(relmap, tmp_path):
    (tmp_path / "cased.csv").write_text("id,cluster\nsalmon,a\ntuna,A\n")
    assert "cased.csv, line 3" in relmap("evaluate", "found", "cased.csv").stderr
    done = relmap("evaluate", "found", "cased.csv", "--literal", "--json")
    assert json.loads(done.stdout)["reference_clusters"] == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.tsv", "found"], "absent.tsv: No such file"),
        (["found", "found", "--confidence", 95], "confidence"),
    ],
)
def test_bad_input(relmap, arguments, message):
    done = relmap("evaluate", *arguments)
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr
