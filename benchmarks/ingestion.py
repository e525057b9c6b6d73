"""Ingestion through HTTP beside `relmap extract`, and on one and two Celery workers."""

import json
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.corpus import news
from benchmarks.report import RELMAP, Figure, timed
from relmap.client import Client
from relmap.formats.documents import read_paths
from relmap.schemas.documents import Document
from relmap.settings import Settings
from relmap_cli.embedded import serving


def run(data: Path) -> Iterator[Figure]:
    from tests.programs import Postgres, Redis
    from tests.system.deployment import Group

    (path,) = news(data, "bbc")
    documents = [item for item in read_paths([path]) if isinstance(item, Document)]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        baseline = timed(*RELMAP, "extract", path, "-o", folder / "relations.jsonl").seconds
        ours = _ingest(documents, Settings(data_dir=folder, workers=1))
        yield Figure("seconds to ingest bbc into SQLite, one worker", ours, baseline, "relmap extract")
        yield Figure("times as long", ours / baseline)

        seconds = []
        postgres, redis = Postgres(), Redis()
        try:
            for count in (1, 2):
                settings = Settings(
                    data_dir=folder, database_url=postgres.new_database(), broker_url=redis.url
                )
                given = json.loads(settings.model_dump_json(exclude_unset=True))
                variables = {f"RELMAP_{key.upper()}": value for key, value in given.items()}
                workers = [Group(["worker", "extractor"], variables, folder / "log") for _ in range(count)]
                try:
                    _ingest(documents[:400], settings, "warm-up")
                    seconds.append(_ingest(documents, settings))
                finally:
                    for worker in workers:
                        worker.kill()
        finally:
            redis.stop()
            postgres.remove()
        yield Figure("seconds into PostgreSQL, two running Celery workers", seconds[1], seconds[0], "one")
        yield Figure("times as fast", seconds[0] / seconds[1])


def _ingest(documents: list[Document], settings: Settings, corpus: str = "bbc") -> float:
    with serving({"extractor": 0}, "127.0.0.1", settings) as served, Client(served) as client:
        start = time.perf_counter()
        client.extractor.wait(client.extractor.add_documents(corpus, documents))
        return time.perf_counter() - start
