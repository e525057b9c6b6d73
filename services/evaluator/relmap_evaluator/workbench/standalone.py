"""A map as one page to send: no script, no link to a server, nothing to fetch."""

from relmap.client import Client
from relmap.schemas.maps import FactQuery
from relmap_evaluator.workbench.templating import templates

TYPES_A_PAIR = 7
MAIN_TYPES = 40
NEWS = 100


def render(client: Client, clustering_id: str) -> str:
    """The main types, the network, what is new, and the sentences behind them."""
    clusterer = client.clusterer
    clustering = clusterer.clustering(clustering_id)
    type_pairs = clusterer.type_pairs(clustering_id, TYPES_A_PAIR)
    charted = sorted((type for pair in type_pairs for type in pair.largest), key=lambda type: -type.size)
    queries = [FactQuery(type=type.id, include_negated=True, include_possible=True) for type in charted]
    return templates.get_template("standalone.html").render(
        view=None,
        clustering=clustering,
        type_pairs=type_pairs,
        main_types=[
            (type, clusterer.facts(clustering_id, query, sentences=2, limit=5).items)
            for type, query in zip(charted[:MAIN_TYPES], queries, strict=False)
        ],
        network=clusterer.network(clustering_id, sentences=2),
        news=clusterer.news(clustering_id, NEWS),
    )
