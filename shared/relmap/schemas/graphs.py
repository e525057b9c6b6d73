"""Similarity graphs, with identical items collapsed into one node."""

from relmap.schemas.base import Id, Schema


class Graph(Schema):
    """An undirected similarity graph. The members of one node have similarity 1 with each other."""

    nodes: list[list[Id]]
    """The members of each node."""
    edges: list[tuple[int, int, float]]
    """Two positions in `nodes` and their similarity, each pair once."""
