"""The peak memory of extraction on ten times the text, and on the longest document allowed."""

import gzip
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.corpus import extract, news
from benchmarks.report import RELMAP, Figure, timed
from relmap.schemas.documents import MAX_CHARACTERS


def run(data: Path) -> Iterator[Figure]:
    small, large = extract(data, "bbc"), extract(data)
    yield Figure(
        "peak MB on all the news", large.peak_megabytes, small.peak_megabytes, "on bbc, a tenth of it"
    )
    yield Figure("CPU seconds on all the news", large.cpu_seconds, small.cpu_seconds, "on bbc")
    with gzip.open(news(data, "allsides")[0]) as lines, tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "long.txt")
        text = "\n\n".join(json.loads(line)["text"] for line in lines)
        path.write_text(text[:MAX_CHARACTERS], "utf-8", newline="")
        long = timed(*RELMAP, "extract", path)
    yield Figure(
        "peak MB on one document of 5M characters", long.peak_megabytes, small.peak_megabytes, "on bbc"
    )
    yield Figure("CPU seconds on it", long.cpu_seconds, small.cpu_seconds, "on bbc, about as long")
