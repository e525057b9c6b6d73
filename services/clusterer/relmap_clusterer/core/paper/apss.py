"""All Pairs Similarity Search (Bayardo et al. 2007): every pair of sets whose cosine reaches a threshold.

Sets are sorted by size, and each looks for its neighbours among those before it. For |y| <= |x|, a cosine of
t needs an overlap of t·sqrt(|x||y|). That gives both bounds:

- size: |y| >= t²|x|;
- prefix: the overlap is at least t|y|, so it cannot lie wholly in y's ceil(t|y|) - 1 commonest words.
  They stay out of the index, and are looked up only for the pairs that they could carry over the threshold.
"""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple, TypeVar

import numpy as np

from relmap.progress import Progress, silent
from relmap_clusterer.core.paper.kernels import Floats, Ints, Offsets, in_threads, kernel

TOLERANCE = 1e-9
"""A cosine of exactly one half can come out as 0.4999999999999999."""
SETS_PER_TASK = 2048
SAMPLE = 512

Array = TypeVar("Array", Ints, Floats)


class Index(NamedTuple):
    """Sets of words, and for each word the sets that have it in their prefix."""

    threshold: float
    starts: Offsets
    suffixes: Offsets
    """Where the unindexed words of each set start. Words are numbered and listed from the rarest."""
    words: Ints
    posting_starts: Offsets
    postings: Ints


def build_index(sets: Sequence[Sequence[str]], threshold: float) -> Index:
    """Index sets of distinct words, which must come smallest first."""
    threshold *= 1 - TOLERANCE
    sizes = np.fromiter(map(len, sets), np.int64, len(sets))
    starts = np.concatenate(([0], np.cumsum(sizes)))
    owners = np.repeat(np.arange(len(sets), dtype=np.int32), sizes)
    numbers = {word: number for number, word in enumerate(dict.fromkeys(chain.from_iterable(sets)))}
    tokens = np.fromiter(map(numbers.__getitem__, chain.from_iterable(sets)), np.int32, starts[-1])
    ranks = np.argsort(np.argsort(np.bincount(tokens), kind="stable"))
    words = np.sort(owners.astype(np.int64) << 32 | ranks[tokens]).astype(np.int32)

    suffixes = starts[1:] - np.maximum(np.ceil(threshold * sizes).astype(np.int64) - 1, 0)
    indexed = np.arange(len(words)) < suffixes[owners]
    entries = np.sort(words[indexed].astype(np.int64) << 32 | owners[indexed])
    posting_starts = np.searchsorted(entries >> 32, np.arange(len(numbers) + 1))
    return Index(threshold, starts, suffixes, words, posting_starts, entries.astype(np.int32))


def estimate(index: Index) -> tuple[int, int]:
    """About how many pairs there are, and how many sets are in one, from an even sample of the sets."""
    total = len(index.suffixes)
    step = max(1, total // SAMPLE)
    degrees, _, _ = _probe(index, np.arange(step // 2, total, step, dtype=np.int32))
    return int(degrees.sum()) * step, int(np.count_nonzero(degrees)) * step


def search(index: Index, progress: Progress = silent) -> tuple[Ints, Ints, Floats]:
    """The positions of the two sets of each similar pair, the later one first, and their cosine."""
    sets = np.arange(len(index.suffixes), dtype=np.int32)
    tasks = np.split(sets, range(SETS_PER_TASK, len(sets), SETS_PER_TASK))
    found = []
    for part in in_threads(lambda task: _probe(index, task), tasks):
        found.append(part)
        progress("comparing", len(found), len(tasks))
    degrees, targets, cosines = map(np.concatenate, zip(*found, strict=True))
    return np.repeat(sets, degrees), targets, cosines


@kernel
def _probe(index: Index, queries: Ints) -> tuple[Ints, Ints, Floats]:
    """How many earlier sets each query is similar to, which they are, and their cosines."""
    threshold, starts, suffixes, words, posting_starts, postings = index
    overlaps = np.zeros(len(suffixes), np.int32)
    candidates = np.empty(len(suffixes) + 1, np.int32)
    in_query = np.zeros(len(posting_starts), np.uint8)
    skipped = posting_starts.copy()
    degrees = np.zeros(len(queries), np.int32)
    targets, cosines, found = np.empty(0, np.int32), np.empty(0, np.float32), 0
    smallest = 0

    for position in range(len(queries)):
        x = queries[position]
        size = starts[x + 1] - starts[x]
        # Queries only grow, so a set that is too small for one is too small for the rest.
        while starts[smallest + 1] - starts[smallest] < threshold * threshold * size:
            smallest += 1
        count = 0
        for word in words[starts[x] : starts[x + 1]]:
            in_query[word] = 1
            end = posting_starts[word + 1]
            while skipped[word] < end and postings[skipped[word]] < smallest:
                skipped[word] += 1
            for y in postings[skipped[word] : end]:
                if y >= x:
                    break
                candidates[count] = y
                count += overlaps[y] == 0
                overlaps[y] += 1

        if found + count > len(targets):
            targets, cosines = _grown(targets, found + count), _grown(cosines, found + count)
        for y in candidates[:count]:
            overlap = overlaps[y]
            overlaps[y] = 0
            norm = np.sqrt(size * (starts[y + 1] - starts[y]))
            if overlap + starts[y + 1] - suffixes[y] < threshold * norm:
                continue
            for entry in range(suffixes[y], starts[y + 1]):
                overlap += in_query[words[entry]]
            if overlap >= threshold * norm:
                targets[found], cosines[found] = y, overlap / norm
                found += 1
                degrees[position] += 1
        for word in words[starts[x] : starts[x + 1]]:
            in_query[word] = 0
    return degrees, targets[:found].copy(), cosines[:found].copy()


@kernel
def _grown(array: Array, size: int) -> Array:
    grown = np.empty(2 * size, array.dtype)
    for position in range(len(array)):
        grown[position] = array[position]
    return grown
