"""How alike two senses are: the encoder's cosine, raised by a shared meaning and barred by opposite ones."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from relmap_clusterer.core import lexicon
from relmap_clusterer.core.encoder import Vectors
from relmap_clusterer.core.senses import Sense

Rows = NDArray[np.intp]

PULL = 0.8
"""The share of their distance that two wordings of one listed meaning lose."""
NEAR = 0.2
"""The same for neighbouring meanings."""
PUSH = 0.7
"""The share of their similarity that wordings of unrelated listed meanings lose."""

OPPOSITE_PREPOSITIONS = {"for": ["against"], "from": ["to", "into"], "with": ["without"]}
_DIRECTED = set(OPPOSITE_PREPOSITIONS).union(*OPPOSITE_PREPOSITIONS.values())


class Similarity:
    """Compares senses that have the same types of subject and object."""

    def __init__(self, senses: Sequence[Sense], vectors: Vectors) -> None:
        # What the lexicon says of a pair depends on few traits, so it is worked out once for each kind.
        traits = [
            (
                *lexicon.meaning_of(sense),
                sense.key if lexicon.opposite_words(sense.key) else "",
                sense.preposition if sense.preposition in _DIRECTED else "",
            )
            for sense in senses
        ]
        kinds = {trait: number for number, trait in enumerate(dict.fromkeys(traits))}
        meanings, weights, keys, prepositions = zip(*kinds, strict=True)
        listed = np.greater(weights, lexicon.BY_KEY)
        both = np.outer(listed, listed)
        same = _related(meanings, lambda name: [name])
        near = _related(meanings, lexicon.neighbours)
        contrary = _related(keys, lexicon.opposite_words)
        contrary |= _related(prepositions, lambda word: OPPOSITE_PREPOSITIONS.get(word, ()))
        opposed = _related(meanings, lexicon.opposite_meanings) | contrary & ~(same & both)

        pull = np.outer(weights, weights) * np.where(same, PULL, NEAR * near)
        scale, offset = 1 - pull - PUSH * (both & ~near), np.where(opposed, -np.inf, pull)
        self._scale, self._offset = scale.astype(np.float32), offset.astype(np.float32)
        self._vectors, self._kind = vectors, np.array([kinds[trait] for trait in traits])
        self.listed: NDArray[np.bool_] = listed[self._kind]

    def between(self, rows: Rows, columns: Rows) -> Vectors:
        """At most 1, and minus infinity for opposites."""
        result: Vectors = self._vectors[rows] @ self._vectors[columns].T
        result *= self._scale[self._kind[rows]].take(self._kind[columns], axis=1)
        result += self._offset[self._kind[rows]].take(self._kind[columns], axis=1)
        return np.minimum(result, 1, out=result)


def _related(words: Sequence[str], partners: Callable[[str], Iterable[str]]) -> NDArray[np.bool_]:
    """For each two words, whether either is among the other's partners."""
    numbers = {word: number for number, word in enumerate(dict.fromkeys(words))}
    table = np.zeros((len(numbers), len(numbers)), bool)
    for word, number in numbers.items():
        table[number, [numbers[other] for other in partners(word) if other in numbers]] = True
    places = [numbers[word] for word in words]
    return (table | table.T)[places].take(places, axis=1)
