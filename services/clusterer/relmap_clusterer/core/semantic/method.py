"""The default method: merge the senses of predicates that mean the same, then part voices and polarities."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from relmap.formats.graphs import GraphArrays
from relmap.progress import Progress, silent
from relmap.schemas.relations import Relation
from relmap.settings import Settings
from relmap_clusterer.core.families import family_of
from relmap_clusterer.core.limits import refuse_past
from relmap_clusterer.core.semantic.embedding import embed
from relmap_clusterer.core.semantic.encoder import Vectors
from relmap_clusterer.core.semantic.linkage import average_linkage
from relmap_clusterer.core.semantic.senses import Sense, senses_of, voice_of
from relmap_clusterer.core.semantic.similarity import Rows, Similarity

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
        weights = np.array([counts[sense] for sense in block], np.float32)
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
    parts = []
    for block, similarity in _blocks(counts, settings, silent):
        for voice in dict.fromkeys(voice for sense in block for voice in members[sense]):
            rows = np.flatnonzero([voice in members[sense] for sense in block])
            parts.append((similarity, rows, len(nodes)))
            nodes.extend(members[block[row]][voice] for row in rows)
    estimate = sum(_estimate_edges(similarity, rows, threshold) for similarity, rows, _ in parts)
    refuse_past(settings.max_graph_bytes, estimate * BYTES_AN_EDGE, "The similarity graph", estimate)

    edges = [(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0, np.float32))]
    for similarity, rows, first_node in parts:
        for start in range(0, len(rows), ROWS_A_BLOCK):
            weights = similarity.between(rows[start : start + ROWS_A_BLOCK], rows[start:])
            found = np.nonzero(np.triu(weights >= threshold, 1))
            sources, targets = np.array(found, np.int32) + (first_node + start)
            edges.append((sources, targets, weights[found]))
    return GraphArrays(nodes, *(np.concatenate(column) for column in zip(*edges, strict=True)))


def _estimate_edges(similarity: Similarity, rows: Rows, threshold: float) -> int:
    """From the neighbours of an even sample of the rows."""
    sample = np.arange(0, len(rows), 1 + len(rows) // ROWS_A_BLOCK)
    linked = similarity.between(rows[sample], rows) >= threshold
    linked[np.arange(len(sample)), sample] = False
    return round(np.count_nonzero(linked) / len(sample) * len(rows) / 2)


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
    """Label each sense by one that stands for its cluster."""
    heads, waiting = np.arange(len(weights)), np.arange(len(weights))
    for _ in range(ROUNDS):
        clusters = _clusters(similarity, waiting, weights, threshold)
        placed = (clusters >= 0) & ~similarity.intruding(waiting, clusters)
        _, firsts, numbers = np.unique(clusters[placed], return_index=True, return_inverse=True)
        heads[waiting[placed]] = waiting[placed][firsts[numbers]]
        if not len(waiting := waiting[~placed]):
            break
    return heads


def _clusters(similarity: Similarity, rows: Rows, weights: Vectors, threshold: float) -> Rows:
    """Link the first rows. Each of the others joins the nearest of those clusters, or gets -1."""
    linked = rows[:LINKED]
    matrix = similarity.between(linked, linked)
    found = [average_linkage(matrix, weights[linked], threshold, similarity.listed[linked])]
    order = np.argsort(found[0], kind="stable")
    columns, (clusters, starts) = linked[order], np.unique(found[0][order], return_index=True)
    totals = np.add.reduceat(weights[columns], starts)
    for start in range(LINKED, len(rows), ROWS_A_BLOCK):
        matrix = similarity.between(rows[start : start + ROWS_A_BLOCK], columns)
        means = np.add.reduceat(matrix * weights[columns], starts, axis=1) / totals
        found.append(np.where(means.max(axis=1) >= threshold, clusters[means.argmax(axis=1)], -1))
    return np.concatenate(found)
