"""How alike two senses are: the encoder's cosine, raised by a shared meaning and barred by opposite ones."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from relmap_clusterer.core.semantic import lexicon, word_vectors
from relmap_clusterer.core.semantic.encoder import Vectors
from relmap_clusterer.core.semantic.senses import Sense

Rows = NDArray[np.intp]

PULL = 0.8
"""The share of their distance that two wordings of one listed meaning lose."""
NEAR = 0.2
"""The same for neighbouring meanings."""
UNLISTED = 0.07
"""The same for two wordings that the list does not know, unless their names are read too."""
PUSH = 0.7
"""The share of their similarity that wordings of unrelated listed meanings lose."""

OPPOSITE_PREPOSITIONS = {"for": ["against"], "from": ["to", "into"], "with": ["without"]}
_DIRECTED = set(OPPOSITE_PREPOSITIONS).union(*OPPOSITE_PREPOSITIONS.values())


class Similarity:
    """Compares senses that have the same types of subject and object."""

    def __init__(self, senses: Sequence[Sense], vectors: Vectors) -> None:
        # What the lexicon says of a pair depends on few traits, so it is worked out once for each kind.
        words = {sense.key for sense in senses}
        words = {word for word in words if word and words & lexicon.opposite_words(word)}
        traits = [
            (
                *lexicon.meaning_of(sense),
                sense.key if sense.key in words else "",
                sense.preposition if sense.preposition in _DIRECTED else "",
                tone,
                bool(sense.quote),
            )
            for sense, tone in zip(senses, word_vectors.tones(senses), strict=True)
        ]
        kinds = {trait: number for number, trait in enumerate(dict.fromkeys(traits))}
        meanings, weights, keys, prepositions, tones, quoted = zip(*kinds, strict=True)
        listed = np.greater(weights, lexicon.BY_KEY)
        both = np.outer(listed, listed)
        same = _related(meanings, lambda name: [name])
        near = _related(meanings, lexicon.neighbours)
        contrary = _related(keys, lexicon.opposite_words)
        contrary |= _related(prepositions, lambda word: OPPOSITE_PREPOSITIONS.get(word, ()))
        contrary |= np.outer(tones, tones) < 0
        self._opposed = _related(meanings, lexicon.opposite_meanings) | contrary & ~(same & both)

        pull = np.outer(weights, weights) * np.where(same, PULL, NEAR * near)
        unaided = ~(listed | quoted)
        pull = np.maximum(pull, UNLISTED * np.outer(unaided, unaided))
        self._scale = np.where(self._opposed, 0, 1 - pull - PUSH * (both & ~near)).astype(np.float32)
        self._offset = np.where(self._opposed, 0, pull).astype(np.float32)
        self._vectors, self._kind = vectors, np.array([kinds[trait] for trait in traits])
        self.listed: NDArray[np.bool_] = listed[self._kind]

    def between(self, rows: Rows, columns: Rows) -> Vectors:
        """At most 1, and 0 for opposites: an outright bar would let one stray keep large clusters apart."""
        result: Vectors = self._vectors[rows] @ self._vectors[columns].T
        result *= self._scale[self._kind[rows]].take(self._kind[columns], axis=1)
        result += self._offset[self._kind[rows]].take(self._kind[columns], axis=1)
        return np.minimum(result, 1, out=result)

    def intruding(self, rows: Rows, clusters: Rows) -> NDArray[np.bool_]:
        """Which rows must leave their cluster, being opposite to a listed or earlier one that stays."""
        kinds = self._kind[rows]
        contested = np.flatnonzero(self._opposed.any(axis=1)[kinds])
        barred: dict[int, NDArray[np.bool_]] = defaultdict(lambda: np.zeros(len(self._opposed), bool))
        leaving = np.zeros(len(rows), bool)
        for at in contested[np.argsort(~self.listed[rows[contested]], kind="stable")]:
            leaving[at] = barred[clusters[at]][kinds[at]]
            if not leaving[at]:
                barred[clusters[at]] |= self._opposed[kinds[at]]
        return leaving


def _related(words: Sequence[str], partners: Callable[[str], Iterable[str]]) -> NDArray[np.bool_]:
    """For each two words, whether either is among the other's partners."""
    numbers = {word: number for number, word in enumerate(dict.fromkeys(words))}
    table = np.zeros((len(numbers), len(numbers)), bool)
    for word, number in numbers.items():
        table[number, [numbers[other] for other in partners(word) if other in numbers]] = True
    places = [numbers[word] for word in words]
    return (table | table.T)[places].take(places, axis=1)
