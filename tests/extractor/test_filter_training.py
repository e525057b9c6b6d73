"""Training a filter on a user's labels, and loading it again."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from relmap.errors import InputError
from relmap.schemas.documents import Document
from relmap.settings import Settings
from relmap_extractor.core import extract
from relmap_extractor.core.filters import crf, training
from relmap_extractor.core.filters.labels import read_labels
from relmap_extractor.core.pipeline import Extractor

FIRMS = ["Brenmark", "Halvex", "Calloway", "Dunmore", "Pellam", "Zentrix"]


def pair(first, verb, second, **fields):
    text = f"{first} {verb} {second}."
    h, t = (
        {"pos": [0, len(first)], "type": "ORG"},
        {"pos": [len(text) - len(second) - 1, len(text) - 1], "type": "ORG"},
    )
    return {"text": text, "h": h, "t": t, **fields}


def write(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def lawsuits_only():
    """The labels of a user who wants "sued" and not "thanked"; the shipped filter keeps both."""
    return [
        pair(a, verb, b, label=verb == "sued", document=a)
        for a in FIRMS
        for b in FIRMS
        for verb in ("sued", "thanked")
        if a != b
    ]


def examples(path, records):
    return list(training.analyse(read_labels(write(path, records)), Extractor().analyzer, "crf"))


def test_a_users_labels_give_scores_and_a_model_that_follows_them(relmap, tmp_path):
    labels = write(
        tmp_path / "labels.jsonl", [*lawsuits_only(), pair("Monday", "sued", "May", label="bad_name")]
    )
    model = tmp_path / "new" / "mine.filter"
    scores = json.loads(relmap("train-filter", labels, "-o", model, "--json").stdout)
    assert scores["cross_validated"] == {
        "precision": 1,
        "recall": 1,
        "f1": 1,
        "precision_with_bad_names": pytest.approx(30 / 31),
    }
    assert scores["shipped"]["precision"] == 0.5

    spans = [{"start": 0, "end": 5, "type": "ORG"}, {"start": 14, "end": 19, "type": "ORG"}]
    texts = ["Orlin sued    Vexum.", "Orlin thanked Vexum."]
    documents = [Document(id=text, text=text, entities=spans) for text in texts]
    mine = Extractor(settings=Settings(filter_model=model))
    assert [len(found.relations) for found in mine.pipe(documents)] == [1, 0]
    assert [len(found.relations) for found in Extractor().pipe(documents)] == [1, 1]


def test_no_fold_sees_its_own_documents_even_among_the_extra_labels(tmp_path):
    """Each document has a verb of its own, so only a leak could teach the model its label."""
    verbs = {"sued": True, "hired": True, "thanked": False, "paid": False}
    records = [
        pair("Orlin", verb, firm, label=label, document=verb)
        for verb, label in verbs.items()
        for firm in FIRMS
    ]
    labelled = examples(tmp_path / "labels.jsonl", records)
    kept = training.cross_validate("crf", labelled, extra=labelled * 10)
    assert kept == [example.label == "false" for example in labelled]


def test_extracted_relations_can_be_labelled_in_place(tmp_path):
    text = "It rained. Brenmark sued Halvex and thanked Pellam."
    spans = [
        {"start": text.index(n), "end": text.index(n) + len(n), "type": "ORG"} for n in FIRMS if n in text
    ]
    found = extract([{"id": "d", "text": text, "entities": spans}], include_rejected=True)
    records = [relation.model_dump(mode="json") for relation in found]
    records[0]["label"], records[2]["label"] = "TRUE", False
    labels = read_labels(write(tmp_path / "labels.jsonl", records))
    assert [(x.label, x.document, *(x.pair.text[s.start : s.end] for s in x.pair.pair)) for x in labels] == [
        ("true", "d", "Brenmark", "Halvex"),
        ("false", "d", "Halvex", "Pellam"),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no labels"),
        ("\n{broken\n", "line 2: Broken JSON"),
        ("[1]", "line 1: A line must be a JSON object"),
        (json.dumps(pair("A", "sued", "B", label="maybe")), "line 1: label: 'maybe'"),
        (json.dumps({"text": "A sued B.", "label": True}), "neither a relation nor a marked pair"),
        (json.dumps({"sentence": 1, "e1": 2, "label": True}), "line 1: id: Field required"),
        (json.dumps(pair("A", "sued", "B", label=True) | {"text": "A"}), "line 1: pair"),
    ],
)
def test_faulty_labels_are_named_by_line(tmp_path, content, message):
    path = tmp_path / "labels.jsonl"
    path.write_text(content)
    with pytest.raises(InputError, match=message):
        read_labels(path)


def test_too_few_labels_are_refused(tmp_path):
    labelled = examples(tmp_path / "labels.jsonl", lawsuits_only())
    with pytest.raises(InputError, match="both true and false"):
        training.fit("crf", [example for example in labelled if example.label == "true"])
    with pytest.raises(InputError, match="6 documents, too few for 7 folds"):
        training.cross_validate("crf", labelled, folds=7)


@given(st.data())
def test_a_cut_or_altered_model_is_an_error_and_no_crash(tmp_path_factory, data):
    whole = (crf.SHIPPED / "paper.filter").read_bytes()
    at = data.draw(st.integers(0, 100) | st.integers(0, len(whole) - 2))
    altered = whole[:at] + b"\xff\xfe" + whole[at + 2 :]
    path = tmp_path_factory.mktemp("model") / "mine.filter"
    path.write_bytes(data.draw(st.sampled_from([whole[:at], altered])))
    with pytest.raises(InputError, match=r"mine\.filter"):
        crf.load("paper", path)


def test_a_foreign_or_missing_model_is_an_error(tmp_path):
    path = tmp_path / "raw.crfsuite"
    with pytest.raises(InputError, match="is not a file"):
        Extractor(settings=Settings(filter_model=path))
    path.write_bytes(crf.load("crf").weights)
    with pytest.raises(InputError, match="not a filter model"):
        Extractor(settings=Settings(filter_model=path))
