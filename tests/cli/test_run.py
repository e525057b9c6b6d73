import json
import subprocess
import sys
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_a_corpus_from_its_first_map_to_its_deletion(relmap, tmp_path):
    first = relmap("run", EXAMPLES)
    assert (first.returncode, "40 added" in first.stderr) == (0, True)
    assert any("acquired" in line and "bought" in line for line in first.stdout.splitlines())

    (tmp_path / "week.jsonl").write_text(json.dumps({"text": "Siemens sued Toyota."}) + "\n{broken\n")
    second = relmap("run", EXAMPLES, "week.jsonl", "--name", "examples")
    assert second.returncode == 1
    assert "week.jsonl, line 2" in second.stderr
    assert "1 added, 40 unchanged, 1 failed" in second.stderr
    assert "Siemens" in second.stdout.partition("New facts: 1")[2]

    assert "--yes" in relmap("delete", "examples").stderr
    assert relmap("corpora").stdout.split()[-2:] == ["2", "yes"]
    assert "deleted: 1" in relmap("delete", "examples", "--old-maps", "--yes").stderr
    assert "Siemens" in relmap("query", "examples", "--new").stdout
    assert "maps (1) stay" in relmap("delete", "examples", "--yes").stderr
    assert "still have maps: examples" in relmap("corpora").stderr
    assert relmap("delete", "examples", "--all", "--yes").returncode == 0
    assert relmap("query", "examples").returncode == 1


def test_bad_input_gets_a_message_and_makes_no_corpus(relmap, tmp_path):
    (tmp_path / "empty.txt").touch()
    done = relmap("run", "empty.txt", "absent.txt")
    assert (done.returncode, "empty.txt" in done.stderr, "absent.txt" in done.stderr) == (1, True, True)
    (tmp_path / "notes.jsonl").write_text('{"note": "Ash sued Borg."}\n' * 500)
    done = relmap("run", "notes.jsonl")
    assert ("notes.jsonl, line 1:" in done.stderr, len(done.stderr.splitlines())) == (True, 12)
    assert "100 letters" in relmap("run", "notes.jsonl", "--name", "why?").stderr
    assert "no corpus yet" in relmap("corpora").stderr
    assert "RELMAP_WORKERS" in relmap("corpora", RELMAP_WORKERS="many").stderr
    assert "RELMAP_BROKER_URL" in relmap("worker", "extractor").stderr


def test_a_missing_model_makes_no_corpus(relmap, tmp_path):
    (tmp_path / "deal.txt").write_text("Quillon bought Tarnwick.")
    done = relmap("run", "deal.txt", RELMAP_SPACY_MODEL=str(tmp_path / "absent"))
    assert (done.returncode, "holds no spaCy model" in done.stderr) == (1, True)
    assert "no corpus yet" in relmap("corpora").stderr


def test_the_command_starts_without_heavy_imports():
    code = "import sys; from relmap_cli.main import make_cli; make_cli(); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert not loaded & {"numpy", "pydantic", "spacy", "sqlalchemy", "fastapi", "httpx"}
