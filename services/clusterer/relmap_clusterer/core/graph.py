"""A similarity graph whose identical items are collapsed into one node."""

from relmap.formats.graphs import GraphArrays

SimilarityGraph = GraphArrays
