"""The default method: merge the senses of predicates that mean the same, then part voices and polarities."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from relmap.errors import TooLargeError
from relmap.formats.graphs import GraphArrays
from relmap.progress import Progress, silent
from relmap.schemas.relations import Relation
from relmap.settings import Settings
from relmap_clusterer.core.embedding import embed
from relmap_clusterer.core.encoder import Vectors
from relmap_clusterer.core.families import family_of
from relmap_clusterer.core.linkage import average_linkage
from relmap_clusterer.core.senses import Sense, senses_of, voice_of
from relmap_clusterer.core.similarity import Rows, Similarity

LINKED = 2000
"""A round links this many frequent senses, in quadratic time. The rest may then join their clusters."""
ROUNDS = 3
ROWS_A_BLOCK = 512
BYTES_AN_EDGE = 24


def labels(
    relations: Sequence[Relation], threshold: float, settings: Settings, progress: Progress = silent
) -> tuple[list[Hashable], list[str]]:
    """Each relation's cluster and family."""
    senses = senses_of(relations)
    counts = Counter(senses)
    heads: dict[Sense, Sense] = {}
    for block, similarity in _blocks(counts, settings, progress):
        weights = np.sqrt([counts[sense] for sense in block], dtype=np.float32)
        for sense, head in zip(block, _merge(similarity, weights, threshold), strict=True):
            heads[sense] = block[head]
        progress("merging", len(heads), len(counts))
    votes: dict[Sense, Counter[str]] = defaultdict(Counter)
    for sense, head in heads.items():
        votes[head][family_of(sense)] += counts[sense]
    families = {head: vote.most_common(1)[0][0] for head, vote in votes.items()}
    return (
        [(heads[sense], voice_of(relation)) for sense, relation in zip(senses, relations, strict=True)],
        [families[heads[sense]] for sense in senses],
    )


def graph(relations: Sequence[Relation], threshold: float, settings: Settings) -> GraphArrays:
    """A node for each sense in each voice, and an edge wherever the similarity reaches `threshold`."""
    members: dict[Sense, dict[Hashable, list[str]]] = defaultdict(lambda: defaultdict(list))
    relations = sorted(relations, key=lambda relation: relation.id)
    for sense, relation in zip(senses_of(relations), relations, strict=True):
        members[sense][voice_of(relation)].append(relation.id)
    counts = Counter({sense: sum(map(len, voices.values())) for sense, voices in members.items()})
    nodes: list[list[str]] = []
    edges, size = [(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0, np.float32))], 0
    for block, similarity in _blocks(counts, settings, silent):
        for voice in dict.fromkeys(voice for sense in block for voice in members[sense]):
            rows = np.flatnonzero([voice in members[sense] for sense in block])
            for start in range(0, len(rows), ROWS_A_BLOCK):
                weights = similarity.between(rows[start : start + ROWS_A_BLOCK], rows[start:])
                found = np.nonzero(np.triu(weights >= threshold, 1))
                sources, targets = np.array(found, np.int32) + (len(nodes) + start)
                edges.append((sources, targets, weights[found]))
                if (size := size + len(sources) * BYTES_AN_EDGE) > settings.max_graph_bytes:
                    raise TooLargeError(
                        f"The similarity graph exceeds the limit of {settings.max_graph_bytes:,} bytes.",
                        "Raise the threshold, or RELMAP_MAX_GRAPH_BYTES.",
                    )
            nodes.extend(members[block[row]][voice] for row in rows)
    return GraphArrays(nodes, *(np.concatenate(column) for column in zip(*edges, strict=True)))


def _blocks(
    counts: Counter[Sense], settings: Settings, progress: Progress
) -> Iterator[tuple[list[Sense], Similarity]]:
    """The senses that may meet, most frequent first, and how to compare them."""
    if not counts:
        return
    senses = sorted(counts, key=lambda sense: (-counts[sense], sense))
    vectors = embed(senses, settings, progress)
    blocks: dict[Hashable, list[int]] = defaultdict(list)
    for row, sense in enumerate(senses):
        blocks[sense.subject, sense.object, sense.form == "bare" and not sense.quote].append(row)
    for rows in blocks.values():
        block = [senses[row] for row in rows]
        yield block, Similarity(block, vectors[rows])


def _merge(similarity: Similarity, weights: Vectors, threshold: float) -> Rows:
    """Label each sense by the most frequent one of its cluster."""
    heads, left = np.arange(len(weights)), np.arange(len(weights))
    for _ in range(ROUNDS):
        linked, left = left[:LINKED], left[LINKED:]
        matrix = similarity.between(linked, linked)
        heads[linked] = linked[average_linkage(matrix, weights[linked], threshold, similarity.listed[linked])]
        columns = linked[np.argsort(heads[linked], kind="stable")]
        clusters, starts = np.unique(heads[columns], return_index=True)
        totals = np.add.reduceat(weights[columns], starts)
        for start in range(0, len(left), ROWS_A_BLOCK):
            rows = left[start : start + ROWS_A_BLOCK]
            sums = np.add.reduceat(similarity.between(rows, columns) * weights[columns], starts, axis=1)
            means = sums / totals
            heads[rows] = np.where(means.max(axis=1) >= threshold, clusters[means.argmax(axis=1)], rows)
        left = left[heads[left] == left]
        if not len(left):
            break
    return heads
