"""How long the workbench's pages take on all the news, beside its BBC articles alone."""

import statistics
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import httpx

from benchmarks.corpus import CACHE, news
from benchmarks.report import RELMAP, Figure, timed
from relmap.client import Client
from relmap.errors import InputError, NotFoundError
from relmap.schemas.corpora import RelationQuery
from relmap.schemas.references import Add, NewReference
from relmap.settings import Settings
from relmap_cli.embedded import SERVICES, serving

STORE = CACHE / "store"
CORPORA = {"news": (), "bbc": ("bbc",)}
EVERYTHING = "include_rejected=true"
PAGES = {
    "overview": "/corpora/{corpus}",
    "relation types": "/corpora/{corpus}/types",
    "the largest type": "/corpora/{corpus}/type?id={type}",
    "entities and their network": "/corpora/{corpus}/entities",
    "the most mentioned entity": "/corpora/{corpus}/entity?name={entity}",
    "all facts": "/corpora/{corpus}/facts",
    "facts of “buy”": "/corpora/{corpus}/facts?relation=buy",
    "documents": "/corpora/{corpus}/documents",
    "search, nothing filled in": f"/corpora/{{corpus}}/search?{EVERYTHING}",
    "search, PER found ORG": f"/corpora/{{corpus}}/search?t1=PER&t2=ORG&mid=found&{EVERYTHING}",
    "search, the word “the”": f"/corpora/{{corpus}}/search?mid=the&{EVERYTHING}",
    "search, by pair": f"/corpora/{{corpus}}/search?t1=PER&group=pairs&{EVERYTHING}",
    "builder": f"/references/{{corpus}}?cluster=1&mid=buy&{EVERYTHING}",
    "suggestions": f"/references/{{corpus}}?cluster=1&tab=suggested&{EVERYTHING}",
}


def run(data: Path) -> Iterator[Figure]:
    if not STORE.exists():
        for corpus, sources in CORPORA.items():
            timed(
                *RELMAP, "run", *news(data, *sources), "--name", corpus, env={"RELMAP_DATA_DIR": str(STORE)}
            )
    with (
        serving(dict.fromkeys(SERVICES, 0), "127.0.0.1", Settings(data_dir=STORE)) as settings,
        Client(settings) as client,
        httpx.Client(base_url=settings.evaluator_url, timeout=600) as http,
    ):
        subjects = [_prepare(client, corpus) for corpus in CORPORA]
        for name, path in PAGES.items():
            large, small = (_milliseconds(http, path.format(**subject)) for subject in subjects)
            yield Figure(f"{name}, ms", large, small, "the same page on bbc")


def _prepare(client: Client, corpus: str) -> dict[str, str]:
    """Give the corpus a reference with one cluster, and find its largest type and entity."""
    with suppress(NotFoundError):
        client.references.delete(corpus)
    client.references.create(NewReference(name=corpus, corpus=corpus))
    for wording in ("buy", "acquire", "agree to buy"):
        with suppress(InputError):
            client.references.edit(corpus, Add(cluster="buy", search=RelationQuery(wording=wording)))
    clustering = client.clusterer.map(corpus).clustering.id
    largest, entity = (
        client.clusterer.types(clustering).items[0],
        client.clusterer.entities(clustering).items[0],
    )
    return {"corpus": corpus, "type": largest.id, "entity": entity.name}


def _milliseconds(http: httpx.Client, path: str) -> float:
    """The median of seven loads."""
    times = []
    for _ in range(7):
        start = time.perf_counter()
        http.get(path).raise_for_status()
        times.append(time.perf_counter() - start)
    return round(1000 * statistics.median(times))
