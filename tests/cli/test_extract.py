import gzip
import json
import signal
import subprocess

import psutil
import pytest

from relmap_extractor.core.workers import BATCH_CHARACTERS
from tests.programs import RELMAP, eventually

SENTENCE = "Tim Cook joined Apple in 1998."


def lines(*texts):
    return "".join(json.dumps({"id": f"d{n}", "text": text}) + "\n" for n, text in enumerate(texts))


def facts(output):
    return [
        (r["document_id"], r["e1"]["name"], r["e2"]["name"]) for r in map(json.loads, output.splitlines())
    ]


def test_bad_records_and_crowded_sentences_are_reported_while_the_rest_goes_on(relmap, tmp_path):
    crowd = "They met " + "Tim Cook, Angela Merkel, " * 250 + "and others."
    (tmp_path / "news.jsonl").write_text(lines(SENTENCE, crowd, "zbx bought Google.") + "{broken\n")
    (tmp_path / "watch.csv").write_text("name,type,aliases\nZorblax,ORG,zbx\n")
    done = relmap("extract", "news.jsonl", "gone.txt", "--watch-list", "watch.csv")
    assert done.returncode == 1
    assert facts(done.stdout) == [("d0", "Tim Cook", "Apple"), ("d2", "Zorblax", "Google")]
    for message in ("news.jsonl, line 4", "gone.txt", "d1: skipped", "failed: 2"):
        assert message in done.stderr


def test_two_workers_write_what_one_does_even_into_the_input_folder(relmap, tmp_path):
    (tmp_path / "news.jsonl").write_text(lines(*[SENTENCE + " " * (BATCH_CHARACTERS // 2)] * 12))
    outputs = []
    for workers in (1, 2):
        done = relmap(
            "extract",
            ".",
            "-o",
            "out.jsonl.gz",
            "--workers",
            workers,
            "--filter",
            "paper",
            "--include-rejected",
        )
        assert done.returncode == 0, done.stderr
        outputs.append(gzip.decompress((tmp_path / "out.jsonl.gz").read_bytes()))
    assert outputs[0] == outputs[1]
    assert [json.loads(line)["rejected_by"] for line in outputs[0].splitlines()] == [None] + ["repeat"] * 11


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["news.jsonl"], "both an input and the output"),
        (["."], "both an input and the output"),
        (["typo.jsonl"], "nothing was written"),
        (["typo.jsonl", "--entity-type", "GADGET"], "'GADGET'"),
    ],
)
def test_a_refused_run_leaves_the_output_file_alone(relmap, tmp_path, arguments, message):
    (path := tmp_path / "news.jsonl").write_text(lines(SENTENCE))
    done = relmap("extract", *arguments, "-o", "news.jsonl")
    assert (done.returncode, path.read_text()) == (1, lines(SENTENCE))
    assert message in done.stderr


def test_an_interruption_leaves_no_process_and_no_file(tmp_path):
    (tmp_path / "news.jsonl").write_text(lines(*[f"{SENTENCE} " * 200] * 500))
    command = [*RELMAP, "extract", "news.jsonl", "-o", "out.jsonl", "--workers", "2"]
    with psutil.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        eventually(lambda: any(path.stat().st_size for path in tmp_path.glob(".relmap-*")))
        children = process.children()
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate()
    assert len(children) >= 2
    assert "Traceback" not in errors
    eventually(lambda: all(_has_ended(child) for child in children))
    assert [path.name for path in tmp_path.iterdir()] == ["news.jsonl"]


def _has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
