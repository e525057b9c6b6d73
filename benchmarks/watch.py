"""The weekly watch: the cost of a refresh, how well types last, and how fast a map answers."""

import gzip
import random
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.corpus import news
from benchmarks.report import RELMAP, Figure, timed
from relmap.client import Client
from relmap.client.clusterer import ClustererClient
from relmap.schemas.clusterings import ClusteringOptions
from relmap.schemas.maps import FactQuery, RenameType
from relmap.settings import Settings
from relmap_cli.embedded import serving


def run(data: Path) -> Iterator[Figure]:
    for paths in (news(data, "bbc"), news(data)):
        lines = [line for path in paths for line in gzip.decompress(path.read_bytes()).splitlines()]
        yield from measure(lines)


def measure(articles: list[bytes]) -> Iterator[Figure]:
    random.Random(0).shuffle(articles)
    base = len(articles) * 100 // 112
    first, second = base + base // 100, (base + base // 100) * 11 // 10
    with tempfile.TemporaryDirectory() as folder:
        # The user's models, but no word vectors from earlier runs.
        cache = Path(folder, "cache")
        cache.mkdir()
        for models in Settings().cache_dir.glob("*"):
            if models.name != "vectors":
                (cache / models.name).symlink_to(models)

        def add(corpus: str, lines: list[bytes]) -> float:
            path = Path(folder, "articles.jsonl")
            path.write_bytes(b"\n".join(lines))
            variables = {"RELMAP_DATA_DIR": folder, "RELMAP_CACHE_DIR": str(cache)}
            return timed(*RELMAP, "run", path, "--name", corpus, env=variables).seconds

        add("tenth", articles[: second // 10])  # also fetches the models and compiles the kernels
        shutil.rmtree(cache / "vectors", ignore_errors=True)
        whole, refresh = add("all", articles[:base]), add("all", articles[base:first])
        yield Figure(
            "Seconds to add 1% more articles and refresh", refresh, whole, f"the first run, of {base:,}"
        )
        yield Figure("The refresh as a share of the first run", refresh / whole)
        add("all", articles[first:second])

        ports = {"extractor": 0, "clusterer": 0}
        with (
            serving(ports, "127.0.0.1", Settings(data_dir=Path(folder), cache_dir=cache)) as settings,
            Client(settings) as client,
        ):
            yield from _stability(client.clusterer)
            yield from _reads(client.clusterer)


def _stability(clusterer: ClustererClient) -> Iterator[Figure]:
    def named(clustering: str) -> list[tuple[str, str]]:
        return [(cluster.id, cluster.name) for cluster in clusterer.clusters(clustering, examples=False)]

    after, before, _ = (named(clustering.id) for clustering in clusterer.clusterings("all"))
    alone = named(clusterer.wait(clusterer.cluster("all", as_map=False)).result_id)
    note = "a clustering that inherits nothing"
    inherited, baseline = (len(set(before[:100]) & set(later)) for later in (after, alone))
    yield Figure(
        "Of the 100 largest types, those with their id and name after 10% more", inherited, baseline, note
    )
    inherited, baseline = (len(set(later[:100]) & set(before)) for later in (after, alone))
    yield Figure(
        "Of the 100 largest then, those that had their id and name before", inherited, baseline, note
    )


def _reads(clusterer: ClustererClient) -> Iterator[Figure]:
    unfiltered = clusterer.wait(clusterer.cluster("all", ClusteringOptions(include_rejected=True))).result_id
    small, large = (clusterer.map(corpus).clustering.id for corpus in ("tenth", "all"))
    baseline = _milliseconds(clusterer, small)
    for clustering, label in ((large, "kept relations"), (unfiltered, "candidates")):
        times, size = _milliseconds(clusterer, clustering), clusterer.clustering(clustering).relations
        slowest = max(times, key=times.__getitem__)
        note = "a tenth of the articles, kept relations"
        median, small_median = (statistics.median(each.values()) for each in (times, baseline))
        yield Figure(f"Median read of {size:,} {label}, ms", median, small_median, note)
        yield Figure(f"Slowest read of them ({slowest}), ms", times[slowest], baseline[slowest], note)

    largest, start = clusterer.types(large).items[0].id, time.perf_counter()
    clusterer.edit("all", RenameType(type=largest, name="edited"))
    clusterer.facts(large)
    yield Figure("An edit and the next read, ms", 1000 * (time.perf_counter() - start))


def _milliseconds(clusterer: ClustererClient, clustering: str) -> dict[str, float]:
    """The median time of each read that a page makes, on the largest type and entity."""
    kind, name = clusterer.types(clustering).items[0].id, clusterer.entities(clustering).items[0].name
    reads: dict[str, Callable[[], object]] = {
        "type pairs": lambda: clusterer.type_pairs(clustering),
        "type search": lambda: clusterer.types(clustering, q="bu"),
        "type": lambda: clusterer.relation_type(clustering, kind),
        "sentences": lambda: clusterer.sentences(clustering, type=kind),
        "all facts": lambda: clusterer.facts(clustering),
        "query": lambda: clusterer.facts(clustering, FactQuery(subject="ORG", relation="buy")),
        "entity search": lambda: clusterer.entities(clustering, q="mi"),
        "entity's facts": lambda: clusterer.facts(clustering, FactQuery(entity=name)),
        "entity's network": lambda: clusterer.network(clustering, FactQuery(entity=name)),
        "network": lambda: clusterer.network(clustering),
        "news": lambda: clusterer.news(clustering),
    }

    def once(read: Callable[[], object]) -> float:
        start = time.perf_counter()
        read()
        return 1000 * (time.perf_counter() - start)

    return {label: statistics.median(once(read) for _ in range(9)) for label, read in reads.items()}
