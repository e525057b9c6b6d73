"""The part of a map that can be drawn."""

import numpy as np

from relmap.schemas.maps import FactQuery, Network
from relmap_clusterer.core.maps import facts, lookup
from relmap_clusterer.core.maps.fact_map import FactMap, largest_first


def network(fact_map: FactMap, query: FactQuery, nodes: int = 30, sentences: int = 0) -> Network:
    """The entities with the most support among a query's answers, and the best facts between them."""
    rows = facts.select(fact_map, query)
    support = facts.support(fact_map, rows)
    ranking = largest_first(support)
    subject, object_ = fact_map.subject[ranking], fact_map.object[ranking]
    weights = np.bincount(np.concatenate([subject, object_]), np.tile(support[ranking], 2))
    drawn = np.zeros(len(weights), bool)
    drawn[largest_first(weights.astype(int))[:nodes]] = True
    among = drawn[subject] & drawn[object_]

    # Every entity gets its best fact, and the best of the others make up about two edges a node.
    edges: dict[tuple[int, int], int] = {}
    joined: set[int] = set()
    for fact, source, target in np.column_stack([ranking, subject, object_])[among].tolist():
        if len(edges) < 1.5 * nodes or not {source, target} <= joined:
            edges.setdefault((source, target), fact)
            joined |= {source, target}
    return Network(
        nodes=[
            lookup.describe(fact_map, entity) for entity in sorted(joined, key=lambda e: (-weights[e], e))
        ],
        edges=facts.describe(fact_map, list(edges.values()), rows, sentences),
    )
