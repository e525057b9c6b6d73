"""What must and must not be extracted from each kind of sentence, with default settings."""

import json
import re
from pathlib import Path

import pytest

from relmap_extractor.core import extract

CASES = Path(__file__).parent / "cases"
NAMES = {
    **dict.fromkeys(["Brenmark", "Halvex Corp.", "Halvex", "Calloway Foods"], "ORG"),
    **dict.fromkeys(["Nadia Kessel", "Tomas Revik"], "PER"),
    **dict.fromkeys(["Lisbon", "Portugal", "Kenya", "Austin", "Texas"], "LOC"),
}


def documents():
    for path in sorted(CASES.glob("*.jsonl")):
        yield from map(json.loads, path.read_text(encoding="utf-8").splitlines())


def variations():
    for line in (CASES / "variations.txt").read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            text, checks = line.split(" => ")
            names = re.finditer("|".join(map(re.escape, NAMES)), text)
            yield {
                "id": text,
                "text": text,
                "entities": [{"start": n.start(), "end": n.end(), "type": NAMES[n[0]]} for n in names],
                "must": [expectation(check) for check in checks.split("; ") if " > " in check],
                "never": [check.split(" / ") for check in checks.split("; ") if " / " in check],
            }


def expectation(check):
    e1, e2, key, flags = re.fullmatch(r"(.+) > (.+): (\S+)(.*)", check).groups()
    return {
        "e1": e1,
        "e2": e2,
        "key": key.replace("_", " "),
        "modality": next((m for m in ("announced", "possible") if m in flags), "actual"),
        **{flag: flag in flags for flag in ("passive", "inverse", "negated")},
    }


@pytest.mark.parametrize("case", [*documents(), *variations()], ids=lambda case: case["id"])
def test_case(case):
    kept = {
        (r.e1.text, r.e2.text): {"e1": r.e1.text, "e2": r.e2.text, "e1_name": r.e1.name} | dict(r.predicate)
        for r in extract([{field: case[field] for field in ("id", "text", "entities")}])
    }
    for expected in case["must"]:
        found = kept.get((expected["e1"], expected["e2"]), {})
        assert {field: found.get(field) for field in expected} == expected
    assert not kept.keys() & set(map(tuple, case["never"]))


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("Satya Nadella was named chief executive of Microsoft.", "named chief executive of"),
        ("Satya Nadella, chief executive of Microsoft, spoke.", "chief executive of"),
        ("Steve Ballmer, former vice president of Microsoft, spoke.", "former vice president of"),
    ],
)
def test_a_post_keeps_its_rank(text, phrase):
    assert [relation.predicate.phrase for relation in extract(text)] == [phrase]


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ("Siemens bought 30% of Nokia.", ["bought share of"]),
        ("Oracle owns 12 pct of Intel.", ["owns share of"]),
        ("Peter Holm lives with Maria Berg in Oslo.", ["lives with", "lives in"]),
        ("Peter Holm finished ahead of Maria Berg.", ["finished ahead of"]),
        ("Ohio Gov. Peter Holm spoke.", ["governor"]),
        ("Prices will rise, said Maria Berg of Siemens.", ["affiliated with"]),
    ],
)
def test_a_phrase_reads_between_its_names(text, phrases):
    assert [relation.predicate.phrase for relation in extract(text)] == phrases


@pytest.mark.parametrize(
    ("text", "facts"),
    [
        ("Oracle Buys Sun Microsystems", [("Oracle", "buy", "Sun Microsystems")]),
        ("Nokia Sues Samsung Over Phone Patents", [("Nokia", "sue", "Samsung")]),
        ("Honda Teams Up With General Motors (AP)", [("Honda", "team up", "General Motors")]),
        ("Siemens Unveils Faster Trains For Crowded Routes", []),
        ("Bush-Era Lawyer Joins Google", []),
    ],
)
def test_capitals_in_a_headline_make_no_names(text, facts):
    assert [(r.e1.text, r.predicate.key, r.e2.text) for r in extract(text)] == facts


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Jean-Luc Morel joined Siemens in May.", "Jean-Luc Morel"),
        ("Foreign Minister Park Min-jun visited Kenya.", "Park Min-jun"),
        (
            "The U.S. Food and Drug Administration met. The FDA warned Pfizer.",
            "U.S. Food and Drug Administration",
        ),
    ],
)
def test_a_name_is_whole(text, name):
    assert [relation.e1.name for relation in extract(text)] == [name]


def test_two_surnames_after_an_article_are_no_given_name():
    assert not any("-" in r.e1.text for r in extract("The Trump-Kim Summit was held in Singapore."))


def test_tags_left_in_a_text_are_read_as_layout():
    text = '<h2>Profits rise at Intel</h2><p><b>Microsoft</b> bought <a href="/gh">GitHub</a>.</p>'
    found = [(text[r.e1.start : r.e1.end], r.predicate.key, r.e2.name) for r in extract(text)]
    assert found == [("Microsoft", "buy", "GitHub")]


@pytest.mark.parametrize(
    ("text", "fact"),
    [
        ("Safra Catz, chairman of Oracle, declined to comment.", ("Safra Catz", "PER", "Oracle")),
        (
            "Nvidia bought Mellanox Technologies on Monday. Nvidia CEO Jensen Huang was pleased.",
            ("Nvidia", "ORG", "Jensen Huang"),
        ),
    ],
)
def test_names_beside_a_title_are_found(text, fact):
    assert fact in [(r.e1.text, r.e1.type, r.e2.text) for r in extract(text)]
