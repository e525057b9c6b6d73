"""The paper's Table 1: the candidates left after each step of the filter."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from relmap.schemas.corpora import FunnelRow
from relmap_extractor.core.pipeline import STEPS


def funnel(tally: Iterable[tuple[str, str, int]]) -> list[FunnelRow]:
    """A row for each type pair, from counts by type pair and rejecting step. The kept have the step ""."""
    dropped: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for type_pair, step, count in tally:
        dropped[type_pair][step] = count
    used = {step for counts in dropped.values() for step in counts if step}
    steps = [step for step in STEPS if step in used] + sorted(used.difference(STEPS))
    rows = []
    for type_pair, counts in dropped.items():
        left = counts.total()
        after = {step: (left := left - counts[step]) for step in steps}
        rows.append(FunnelRow(type_pair=type_pair, candidates=counts.total(), after=after, kept=counts[""]))
    return rows
