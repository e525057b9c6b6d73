"""Similarity graphs, with identical items collapsed into one node."""

from pydantic import Field

from relmap.schemas.base import Request

Item = str | int | float


class Graph(Request):
    """An undirected similarity graph. The members of one node have similarity 1 with each other."""

    nodes: list[list[Item]] | None = Field(None, fail_fast=True, examples=[[["a", "b"], ["c"], ["d"]]])
    """The members of each node. Without it, edges join items, by their ids."""
    edges: list[tuple[Item, Item, float]] = Field(fail_fast=True, examples=[[[0, 1, 0.5], [1, 2, 0.8]]])
    """Two positions in `nodes` and their similarity, from 0 to 1."""
