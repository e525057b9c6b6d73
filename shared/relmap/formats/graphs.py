"""Similarity graphs in bulk: as arrays, as JSON for people, and as NumPy's .npz between services."""

import io
import json
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from relmap.errors import UnavailableError

NPZ = "application/x-npz"
_EDGES_A_CHUNK = 100_000


@dataclass(frozen=True)
class GraphArrays:
    """The members of each node, and each edge once, between two different positions in `nodes`."""

    nodes: Sequence[Sequence[str]]
    sources: NDArray[np.integer[Any]]
    targets: NDArray[np.integer[Any]]
    weights: NDArray[np.floating[Any]]


def write_npz(graph: GraphArrays, stream: BinaryIO) -> None:
    """Twelve bytes an edge. `nodes` is the UTF-8 of a JSON list, since ids vary in length."""
    np.savez(
        stream,
        nodes=np.frombuffer(json.dumps(graph.nodes).encode(), np.uint8),
        sources=graph.sources.astype(np.int32, copy=False),
        targets=graph.targets.astype(np.int32, copy=False),
        weights=graph.weights.astype(np.float32, copy=False),
    )


def read_npz(data: bytes) -> GraphArrays:
    """The inverse of `write_npz`. A zip's directory comes last, so a cut one does not open."""
    try:
        with np.load(io.BytesIO(data)) as arrays:
            nodes = json.loads(arrays["nodes"].tobytes())
            return GraphArrays(nodes, arrays["sources"], arrays["targets"], arrays["weights"])
    except (zipfile.BadZipFile, EOFError, ValueError) as error:
        raise UnavailableError("The graph arrived incomplete.", "Try again.") from error


def json_chunks(graph: GraphArrays) -> Iterator[str]:
    """A `schemas.graphs.Graph`, in pieces, so that millions of edges need little memory."""
    yield f'{{"nodes": {json.dumps(graph.nodes)}, "edges": ['
    for start in range(0, len(graph.weights), _EDGES_A_CHUNK):
        chunk = slice(start, start + _EDGES_A_CHUNK)
        columns = (column[chunk].tolist() for column in (graph.sources, graph.targets, graph.weights))
        yield ("," if start else "") + ",".join(map("[%d,%d,%.7g]".__mod__, zip(*columns, strict=True)))
    yield "]}"
