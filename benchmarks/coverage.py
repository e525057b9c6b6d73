"""How often the evaluator's 95% intervals hold the truth, on simulated populations."""

from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks.report import Figure
from relmap_evaluator.core import compare, evaluate
from relmap_evaluator.core.alignment import Ints
from relmap_evaluator.core.contingency import Contingency
from relmap_evaluator.core.external import bcubed, pairwise

TRIALS = 400
POPULATION = 2_000_000
MEASURES = ("pairwise.precision", "pairwise.recall", "pairwise.f1", "ari", "bcubed.f1", "purity", "nmi")


@dataclass(frozen=True)
class World:
    """Relation types of Zipf-distributed sizes, and a system that splits each and misplaces some items."""

    items: int
    types: int
    splits: int
    noise: float

    def __str__(self) -> str:
        split = f" split in {self.splits}" if self.splits > 1 else ""
        return f"{self.items:,} items, {self.types} types{split}, {self.noise:.0%} misplaced"

    def truth(self, random: np.random.Generator, items: int) -> Ints:
        shares = 1 / np.arange(1, self.types + 1)
        return random.choice(self.types, items, p=shares / shares.sum())

    def guess(self, random: np.random.Generator, truth: Ints) -> Ints:
        placed = np.where(random.random(len(truth)) < self.noise, self.truth(random, len(truth)), truth)
        return np.asarray(placed * self.splits + random.integers(self.splits, size=len(truth)))

    def sample(self, random: np.random.Generator, items: int) -> tuple[Ints, Ints]:
        truth = self.truth(random, items)
        return self.guess(random, truth), truth


WORLDS = (World(100, 8, 1, 0.2), World(300, 20, 1, 0.02), World(500, 30, 2, 0.3), World(2300, 94, 4, 0.15))


def run(data: Path) -> Iterator[Figure]:
    for world in WORLDS:
        ours, naive = coverage(world, TRIALS), naive_coverage(world, TRIALS)
        yield Figure(f"**{world}**", None)
        for path in MEASURES:
            note = "items drawn with replacement" if path in naive else ""
            yield Figure(f"Coverage of `{path}`", ours[path], naive.get(path), note)
        yield Figure("Equal systems called different", false_alarms(world, TRIALS), 0.05, "the nominal rate")


def coverage(world: World, trials: int, resamples: int = 200) -> dict[str, float]:
    """The share of samples whose interval holds the population's score or, for NMI, the mean sample's."""
    random = np.random.default_rng(0)
    population = evaluate(*world.sample(random, POPULATION))
    samples = [
        evaluate(*world.sample(random, world.items), intervals=True, resamples=resamples, seed=seed)
        for seed in range(trials)
    ]
    targets = {path: attrgetter(path)(population) for path in MEASURES} | {
        "nmi": fmean(s.nmi for s in samples)
    }
    found = [sample.intervals or {} for sample in samples]
    return {
        path: fmean(each[path].low <= true <= each[path].high for each in found)
        for path, true in targets.items()
    }


def naive_coverage(world: World, trials: int, resamples: int = 200) -> dict[str, float]:
    """The same for items drawn with replacement."""

    def measures(guess: Ints, truth: Ints) -> list[float | None]:
        table = Contingency.of(guess, truth)
        pairs = pairwise(table)
        return [pairs.precision, pairs.recall, pairs.f1, bcubed(table).f1]

    random = np.random.default_rng(0)
    population, hits = np.array(measures(*world.sample(random, POPULATION))), np.zeros(4)
    for _ in range(trials):
        guess, truth = world.sample(random, world.items)
        draws = random.integers(world.items, size=(resamples, world.items))
        values = np.array([measures(guess[rows], truth[rows]) for rows in draws], float)
        low, high = np.nanquantile(values, [0.025, 0.975], axis=0)
        hits += (low <= population) & (population <= high)
    return dict(zip((*MEASURES[:3], "bcubed.f1"), (hits / trials).tolist(), strict=True))


def false_alarms(world: World, trials: int, resamples: int = 200) -> float:
    """How often one of two equally good systems is called the better in pairwise F1."""
    random, alarms = np.random.default_rng(0), 0
    for seed in range(trials):
        first, truth = world.sample(random, world.items)
        comparison = compare(first, world.guess(random, truth), truth, resamples=resamples, seed=seed)
        alarms += comparison.differences["pairwise.f1"].better is not None
    return alarms / trials
