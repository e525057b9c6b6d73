"""Each step through the command and through the client, on one sentence, a usual input and ten times that."""

import gzip
import json
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.corpus import news
from benchmarks.report import RELMAP, Figure, timed
from relmap.client import Client
from relmap.schemas.maps import FactQuery
from relmap.settings import Settings
from relmap_cli.embedded import SERVICES, serving


def run(data: Path) -> Iterator[Figure]:
    with gzip.open(news(data, "wikinews")[0]) as lines:
        articles = [json.loads(line) for line in lines]
    inputs = [[{"id": "1", "text": "Siemens bought Mentor Graphics."}], articles[::10], articles]
    yield Figure("`relmap --help`, seconds", timed(*RELMAP, "--help").seconds)
    note = f"one sentence / {len(inputs[1])} articles / {len(inputs[2])} articles"
    for measure in (_command, _client):
        with tempfile.TemporaryDirectory() as folder:
            columns = measure(inputs, Path(folder))
        for step in columns[0]:
            yield Figure(
                f"{step}, seconds", " / ".join(f"{column[step]:.2f}" for column in columns), note=note
            )


def _command(inputs: list[list[dict[str, str]]], folder: Path) -> list[dict[str, float]]:
    columns = []
    for size, documents in enumerate(inputs):
        source, relations, clusters = (
            folder / f"{size}.{suffix}" for suffix in ("jsonl", "out.jsonl", "tsv")
        )
        source.write_text("\n".join(map(json.dumps, documents)))
        steps: dict[str, list[object]] = {
            "extract": [source, "-o", relations],
            "cluster": [relations, "-o", clusters],
            "evaluate": [clusters, clusters],
            "run": [source],
            "query": [size, "--relation", "buy"],
            "export": [size, "-o", folder / "map.html"],
        }
        store = {"RELMAP_DATA_DIR": str(folder)}
        columns.append(
            {
                f"`relmap {name}`": timed(*RELMAP, name, *rest, env=store).seconds
                for name, rest in steps.items()
            }
        )
    return columns


def _client(inputs: list[list[dict[str, str]]], folder: Path) -> list[dict[str, float]]:
    with (
        serving(dict.fromkeys(SERVICES, 0), "127.0.0.1", Settings(data_dir=folder)) as served,
        Client(served) as client,
    ):
        _calls(client, "warm-up", inputs[0])
        return [_calls(client, f"corpus-{size}", documents) for size, documents in enumerate(inputs)]


def _calls(client: Client, corpus: str, documents: list[dict[str, str]]) -> dict[str, float]:
    extractor, clusterer = client.extractor, client.clusterer

    def latest() -> str:
        return clusterer.map(corpus).clustering.id

    steps: dict[str, Callable[[], object]] = {
        "extract": lambda: extractor.extract(documents),
        "ingest": lambda: extractor.wait(extractor.add_documents(corpus, documents)),
        "search": lambda: extractor.expressions(corpus),
        "cluster": lambda: clusterer.wait(clusterer.cluster(corpus)),
        "facts": lambda: clusterer.facts(latest(), FactQuery(relation="buy")),
        "evaluate": lambda: client.evaluator.evaluate(labels := clusterer.assignments(latest()), labels),
    }
    seconds = {}
    for name, step in steps.items():
        start = time.perf_counter()
        step()
        seconds[f"HTTP {name}"] = time.perf_counter() - start
    return seconds
