"""Extractions that several benchmarks share, kept in `.benchmarks/`. Delete that folder to redo them."""

from pathlib import Path

from benchmarks.report import RELMAP, timed

CACHE = Path(".benchmarks")


def news(data: Path, *sources: str) -> list[Path]:
    """The files of these news sources, or of all."""
    return [data / "news" / f"{source}.jsonl.gz" for source in sources] or sorted(
        data.glob("news/*.jsonl.gz")
    )


def candidates(data: Path, *sources: str) -> Path:
    """A file of every candidate in the news, rejected ones included."""
    path = CACHE / f"{'-'.join(sources) or 'news'}.jsonl"
    if not path.exists():
        timed(*RELMAP, "extract", *news(data, *sources), "--include-rejected", "-o", path)
    return path
