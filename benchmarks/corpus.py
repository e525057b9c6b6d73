"""Extractions that several benchmarks share, kept in `.benchmarks/`. Delete that folder to redo them."""

from pathlib import Path

from benchmarks.report import RELMAP, Cost, timed

CACHE = Path(".benchmarks")


def news(data: Path, *sources: str) -> list[Path]:
    """The files of these news sources, or of all."""
    return [data / "news" / f"{source}.jsonl.gz" for source in sources] or sorted(
        data.glob("news/*.jsonl.gz")
    )


def candidates(data: Path, *sources: str) -> Path:
    """A file of every candidate in the news, rejected ones included."""
    if not _file(sources).exists():
        extract(data, *sources)
    return _file(sources)


def extract(data: Path, *sources: str) -> Cost:
    """Make that file afresh."""
    return timed(*RELMAP, "extract", *news(data, *sources), "--include-rejected", "-o", _file(sources))


def _file(sources: tuple[str, ...]) -> Path:
    return CACHE / f"{'-'.join(sources) or 'news'}.jsonl"
