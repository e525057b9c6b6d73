"""How many of the relations kept by default are right, on a model-labelled random sample of the news."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.report import Figure
from relmap_extractor.core.pipeline import Extractor
from training.filter_labels import news_documents, read_rows

SAMPLE = Path(__file__).with_name("precision-sample.tsv")
"""Drawn from the relations of 10,000 random articles, none of them labelled for the filter or read in tuning.

`bad_name`: a span is no name, is cut, or has the wrong type. `false`: the sentence does not relate the two
directly, or not by that predicate, direction or polarity.
"""


def run(data: Path) -> Iterator[Figure]:
    return on_sample(data, SAMPLE)


def on_sample(data: Path, sample: Path) -> Iterator[Figure]:
    """Precision among a sample's relations that are still kept, beside that of the whole sample."""
    labels = {
        (row["document"], int(row["e1_start"]), int(row["e2_start"])): row["label"]
        for row in read_rows(sample)
    }
    sampled = {document for document, _, _ in labels}
    extractions = Extractor().pipe(document for document in news_documents(data) if document.id in sampled)
    kept = {(r.document_id, r.e1.start, r.e2.start) for found in extractions for r in found.relations}
    now = Counter(label for place, label in labels.items() if place in kept)
    drawn = Counter(labels.values())
    note = "the sample as it was drawn"
    yield Figure("Sampled relations that are kept", now.total(), drawn.total(), note)
    right = [counts["true"] / (counts["true"] + counts["false"]) for counts in (now, drawn)]
    yield Figure("Precision where the names are right", right[0], right[1], note)
    yield Figure(
        "Precision, bad names counted as false",
        now["true"] / now.total(),
        drawn["true"] / drawn.total(),
        note,
    )
