"""Mentions over time, as the columns of a chart."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from relmap.schemas.maps import Month

MOST_COLUMNS = 60
MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()  # noqa: SIM905


class Column(NamedTuple):
    """A period and its mentions."""

    label: str
    mentions: int


def columns(months: Sequence[Month]) -> list[Column]:
    """Even periods from the first month to the last, empty ones included: months, years or longer."""
    counts = {int(m.month[:-3]) * 12 + int(m.month[-2:]) - 1: m.count for m in months}
    if not counts:
        return []
    step = next(s for s in (1, 12, 120, 1200, 12000) if (max(counts) - min(counts)) // s < MOST_COLUMNS)
    totals: Counter[int] = Counter()
    for month, count in counts.items():
        totals[month // step] += count
    return [Column(_label(n * step, step), totals[n]) for n in range(min(totals), max(totals) + 1)]


def _label(month: int, step: int) -> str:
    year = month // 12
    return f"{MONTHS[month % 12]} {year}" if step == 1 else f"{year}" if step == 12 else f"{year}s"
