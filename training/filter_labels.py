"""Labels that point into the news by offset, so that the project holds none of its text."""

import csv
import json
from collections.abc import Iterator
from pathlib import Path

from relmap.formats.documents import read_paths
from relmap.schemas.documents import Document

EXTRA = Path(__file__).with_name("filter-labels.tsv")


def read_rows(labels: Path) -> list[dict[str, str]]:
    with labels.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream, delimiter="\t"))


def news_documents(data: Path) -> Iterator[Document]:
    return (each for each in read_paths([data / "news"]) if isinstance(each, Document))


def write_pairs(data: Path, labels: Path, target: Path) -> Path:
    """Write the labels as marked pairs, which `relmap train-filter` reads."""
    texts = {document.id: document.text for document in news_documents(data)}
    with target.open("w", encoding="utf-8") as stream:
        for number, row in enumerate(read_rows(labels)):
            start = int(row["sentence_start"])
            h, t = (
                {
                    "pos": [int(row[f"{e}_start"]) - start, int(row[f"{e}_end"]) - start],
                    "type": row[f"{e}_type"],
                }
                for e in ("e1", "e2")
            )
            text = texts[row["document"]][start : int(row["sentence_end"])]
            pair = {"id": number, "document": row["document"], "text": text, "h": h, "t": t}
            print(json.dumps(pair | {"label": row["label"]}), file=stream)
    return target
