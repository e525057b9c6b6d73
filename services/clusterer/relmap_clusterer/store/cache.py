"""The maps in use, held in memory. A snapshot never changes, so only a change of edits makes one stale."""

import functools
import threading

from relmap.schemas.clusterings import Clustering
from relmap.service.database import Database
from relmap_clusterer.core.maps.fact_map import FactMap
from relmap_clusterer.core.maps.mentions import Mentions
from relmap_clusterer.store import clusterings, edits

KEPT = 6

_loading = threading.Lock()  # the requests of one page would otherwise each load the same map


def fact_map(database: Database, clustering: Clustering) -> FactMap:
    """A clustering with its corpus's present edits."""
    with database.read() as connection:
        edit_numbers = edits.numbers(connection, clustering)
    with _loading:
        return _fact_map(database, clustering.id, edit_numbers)


@functools.lru_cache(KEPT)
def mentions(database: Database, clustering_id: str) -> Mentions:
    with database.read() as connection:
        return clusterings.mentions(connection, clustering_id)


@functools.lru_cache(KEPT)
def _fact_map(database: Database, clustering_id: str, edit_numbers: tuple[int, ...]) -> FactMap:
    with database.read() as connection:
        rules = edits.rules(connection, edit_numbers)
    fetch = functools.partial(clusterings.relations, database, clustering_id)
    return FactMap(mentions(database, clustering_id), fetch, rules)
