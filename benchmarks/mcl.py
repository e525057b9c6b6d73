"""The paper's method beside a scipy product and the `mcl` program, and on all the news."""

import random
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.corpus import candidates
from benchmarks.report import RELMAP, Figure, timed
from relmap.formats.partitions import read_partition
from relmap.formats.relations import parse_relations, write_relations
from relmap_evaluator.core import evaluate

SIZES = (5_000, 15_000, 45_000)
"""The last is the size of the paper's largest type pair."""
BASELINE = "blockwise scipy product, then mcl --abc -te 2"


def write_sample(source: Path, size: int, seed: int, target: Path) -> None:
    """Unfiltered candidates with one to ten words between the names, all given one type pair."""
    with source.open(encoding="utf-8") as stream:
        relations = parse_relations(stream, str(source))
        short = [number for number, relation in enumerate(relations) if 1 <= len(relation.mid_lemmas) <= 10]
        chosen = set(random.Random(seed).sample(short, size))
        stream.seek(0)
        sample = list(parse_relations((line for n, line in enumerate(stream) if n in chosen), str(source)))
    for relation in sample:
        relation.e1.type = relation.e2.type = "ORG"
        relation.rejected_by = None
    with target.open("wb") as out:
        write_relations(sample, out)


def run(data: Path) -> Iterator[Figure]:
    news = candidates(data)
    with TemporaryDirectory() as folder:
        sample, ours, theirs = (Path(folder, name) for name in ("sample.jsonl", "ours.tsv", "theirs.tsv"))
        command = (*RELMAP, "cluster", "--method", "paper", "-o", ours)
        write_sample(news, 1000, 0, sample)
        cold = timed(*command, sample, env={"NUMBA_CACHE_DIR": folder})
        timed(*command, sample)
        yield Figure(
            "First run of an install, 1,000 relations (s)", cold.seconds, note="compiles the kernels"
        )
        yield Figure("Later runs (s)", timed(*command, sample).seconds)

        for size in SIZES:
            write_sample(news, size, 0, sample)
            baseline = timed(sys.executable, "-m", "benchmarks.mcl_baseline", sample, theirs)
            seconds = sorted(timed(*command, sample).seconds for _ in range(3))[1]
            agreement = evaluate(read_partition(ours), read_partition(theirs)).ari
            yield Figure(f"{size:,} relations (s, median of 3)", seconds, baseline.seconds, BASELINE)
            yield Figure(f"{size:,} relations, times as fast", baseline.seconds / seconds)
            yield Figure(f"{size:,} relations, ARI with the baseline", agreement)

        cost = timed(*command, news, "--include-rejected")
        yield Figure(f"All {len(read_partition(ours)):,} candidates of the news (s)", cost.seconds)
        yield Figure("All candidates, peak memory (MB)", cost.peak_megabytes)
