"""The speed of all point scores, beside scikit-learn's ARI, NMI and pair confusion on the same labels."""

import json
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from sklearn import metrics

from benchmarks.report import RELMAP, Figure, timed
from relmap.client import Client
from relmap.formats.partitions import write_partition
from relmap.settings import Settings
from relmap_cli.embedded import serving
from relmap_evaluator.core import evaluate

ITEMS, CLUSTERS, MISPLACED = 1_000_000, 10_000, 0.3
ROUNDS = 3


def run(data: Path) -> Iterator[Figure]:
    random = np.random.default_rng(0)
    truth = random.integers(CLUSTERS, size=ITEMS)
    guess = np.where(random.random(ITEMS) < MISPLACED, random.integers(CLUSTERS, size=ITEMS), truth)
    arrays = _seconds(lambda: _peer(guess, truth))
    yield Figure(
        "Seconds, arrays of numbers", _seconds(lambda: evaluate(guess, truth)), arrays, "scikit-learn"
    )

    ids = [f"r{item:07x}" for item in range(ITEMS)]
    predicted, reference = (dict(zip(ids, map("c{}".format, side), strict=True)) for side in (guess, truth))
    shuffled = {ids[item]: predicted[ids[item]] for item in random.permutation(ITEMS)}
    lists = list(predicted.values()), list(reference.values())
    yield Figure(
        "Seconds, lists of text",
        _seconds(lambda: evaluate(*lists)),
        _seconds(lambda: _peer(*lists)),
        "scikit-learn",
    )

    for order, side in (("the same order", predicted), ("another order", shuffled)):
        yield from _interfaces(f"ids in {order}", side, reference)
    yield Figure(
        "Seconds with intervals, arrays", _seconds(lambda: evaluate(guess, truth, intervals=True), 1)
    )
    with TemporaryDirectory() as folder:
        files = _write(
            Path(folder), *({item: side[item] for item in ids[:100]} for side in (predicted, reference))
        )
        yield _command("100 items", files)


def _interfaces(case: str, predicted: dict[str, str], reference: dict[str, str]) -> Iterator[Figure]:
    ours = _seconds(lambda: evaluate(predicted, reference))
    theirs = _seconds(lambda: _peer_on_dicts(predicted, reference))
    yield Figure(f"Seconds, dicts, {case}", ours, theirs, "a look-up, then scikit-learn")
    body = json.dumps({"predicted": predicted, "reference": reference}).encode()
    theirs = _seconds(lambda: _peer_on_dicts(**json.loads(body)))
    with TemporaryDirectory() as folder:
        settings = Settings(data_dir=Path(folder), database_url=None, broker_url=None)
        with serving({"evaluator": 0}, "127.0.0.1", settings) as served, Client(served) as client:
            request: dict[str, Any] = {"content": body, "headers": {"Content-Type": "application/json"}}
            ours = _seconds(lambda: client.evaluator.request("POST", "/v1/evaluate", **request))
        yield Figure(f"Seconds, HTTP, {case}", ours, theirs, "`json.loads`, then the same, with no HTTP")
        yield _command(case, _write(Path(folder), predicted, reference))


def _command(case: str, files: list[Path]) -> Figure:
    commands = (*RELMAP, "evaluate"), (sys.executable, "-c", _PEER_SCRIPT)
    ours, theirs = (min(timed(*command, *files).seconds for _ in range(ROUNDS)) for command in commands)
    return Figure(f"Seconds, `relmap evaluate`, {case}", ours, theirs, "a script with `csv` and scikit-learn")


def _write(folder: Path, *partitions: dict[str, str]) -> list[Path]:
    paths = [folder / "clusters.tsv", folder / "reference.tsv"]
    for path, partition in zip(paths, partitions, strict=True):
        with path.open("w") as stream:
            write_partition(partition, stream)
    return paths


def _peer(guess: Any, truth: Any) -> None:
    metrics.adjusted_rand_score(truth, guess)
    metrics.normalized_mutual_info_score(truth, guess)
    metrics.pair_confusion_matrix(truth, guess)


def _peer_on_dicts(predicted: dict[str, str], reference: dict[str, str]) -> None:
    _peer(np.array([predicted[item] for item in reference]), np.array(list(reference.values())))


_PEER_SCRIPT = """
import csv, sys, numpy, sklearn.metrics as metrics
predicted, reference = (dict(csv.reader(open(path), delimiter="\\t")) for path in sys.argv[1:])
guess, truth = numpy.array([predicted[item] for item in reference]), numpy.array(list(reference.values()))
for name in ("adjusted_rand_score", "normalized_mutual_info_score", "pair_confusion_matrix"):
    print(getattr(metrics, name)(truth, guess))
"""


def _seconds(work: Callable[[], object], rounds: int = ROUNDS) -> float:
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)
