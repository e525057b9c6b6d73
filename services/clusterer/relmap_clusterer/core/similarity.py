"""How alike two senses are: the encoder's cosine, raised by a shared meaning and barred by opposite ones."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from relmap.progress import Progress
from relmap_clusterer.core import lexicon
from relmap_clusterer.core.encoder import Encoder, Marked, Vectors
from relmap_clusterer.core.senses import Sense

Rows = NDArray[np.intp]

PULL = 0.8
"""The share of their distance that two wordings of one listed meaning lose."""
PUSH = 0.1
"""The distance that wordings of different listed meanings gain."""

SUBJECTS = {"PER": "John", "ORG": "IBM", "LOC": "Spain"}
OBJECTS = {"PER": "Smith", "ORG": "Sony", "LOC": "France"}
OPPOSITE_PREPOSITIONS = {"for": {"against"}, "from": {"to", "into"}, "with": {"against", "without"}}
BACKGROUND = 60
GRID = 2048


class Similarity:
    """Compares senses that have the same types of subject and object."""

    def __init__(self, senses: Sequence[Sense], vectors: Vectors) -> None:
        self.vectors = vectors
        meanings = [lexicon.meaning_of(sense) for sense in senses]
        self._weight = np.array([meaning.weight for meaning in meanings], np.float32)
        self._meaning = _Contrast([meaning.name for meaning in meanings], lexicon.opposite_meanings)
        self._key = _Contrast([sense.key for sense in senses], lexicon.opposite_words)
        self._preposition = _Contrast(
            [sense.preposition for sense in senses], lambda word: OPPOSITE_PREPOSITIONS.get(word, ())
        )

    def between(self, rows: Rows, columns: Rows) -> Vectors:
        """At most 1, and minus infinity for opposites."""
        distance: Vectors = np.maximum(1 - self.vectors[rows] @ self.vectors[columns].T, 0)
        sure = np.outer(self._weight[rows], self._weight[columns])
        same, listed = self._meaning.same(rows, columns), sure == lexicon.LISTED
        distance *= 1 - PULL * sure * same
        distance[listed & ~same] += PUSH
        contrary = self._key.opposed(rows, columns) | self._preposition.opposed(rows, columns)
        distance[self._meaning.opposed(rows, columns) | (contrary & ~(same & (sure > 0.8)))] = np.inf
        return np.subtract(1, distance, out=distance)


class _Contrast:
    """One word for each sense, and which of those words are opposites."""

    def __init__(self, words: list[str], opposites: Callable[[str], Iterable[str]]) -> None:
        numbers = {word: number for number, word in enumerate(dict.fromkeys(words))}
        pairs = [(word, other) for word in numbers for other in opposites(word) if other in numbers]
        places = {word: at for at, word in enumerate({word for pair in pairs for word in pair}, start=1)}
        self._table = np.zeros((len(places) + 1, len(places) + 1), bool)
        for word, other in pairs:
            self._table[places[word], places[other]] = self._table[places[other], places[word]] = True
        self._number = np.array([numbers[word] for word in words], np.int32)
        self._place = np.array([places.get(word, 0) for word in words])

    def same(self, rows: Rows, columns: Rows) -> NDArray[np.bool_]:
        return np.equal.outer(self._number[rows], self._number[columns])

    def opposed(self, rows: Rows, columns: Rows) -> NDArray[np.bool_]:
        return self._table[:, self._place[columns]][self._place[rows]]


def embed(senses: Sequence[Sense], encoder: Encoder, progress: Progress) -> Vectors:
    """Unit vectors, each of which depends on its sense alone and not on the rest of the corpus.

    A sense is read in a made-up sentence with stock names. What any predicate between those names has in
    common is then taken off.
    """
    wordings = sorted(wording for wording in lexicon.paraphrases() if not wording.startswith("be "))
    common = wordings[:: len(wordings) // BACKGROUND]
    backgrounds = {
        types: [_sentence(Sense(*types, wording)) for wording in common]
        for types in {_stock_types(sense) for sense in senses}
    }
    sentences = [_sentence(sense) for sense in senses]
    texts = sorted({*sentences, *(text for background in backgrounds.values() for text in background)})
    row = {text: number for number, text in enumerate(texts)}
    encoded = _unit(encoder.encode(texts, progress))
    centres = {
        types: encoded[[row[text] for text in group]].mean(axis=0) for types, group in backgrounds.items()
    }
    vectors = encoded[[row[text] for text in sentences]]
    for vector, sense in zip(vectors, senses, strict=True):
        vector -= centres[_stock_types(sense)]
    # On this grid float32 holds every product and sum exactly, in whatever order BLAS's threads add them.
    return np.round(_unit(vectors) * GRID) / GRID


def _stock_types(sense: Sense) -> tuple[str, str]:
    return (
        sense.subject if sense.subject in SUBJECTS else "PER",
        sense.object if sense.object in OBJECTS else "ORG",
    )


def _sentence(sense: Sense) -> Marked:
    subject, object = _stock_types(sense)
    verb, words = "", [sense.key, sense.complement, sense.preposition]
    if sense.form == "noun":
        verb, words = " is", [sense.key, sense.preposition or "of"]
    elif sense.form == "passive":
        verb, words = " was", [sense.participle, *sense.key.split()[1:], *words[1:]]
    return Marked(SUBJECTS[subject] + verb, " ".join(filter(None, words)), OBJECTS[object])


def _unit(vectors: Vectors) -> Vectors:
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    return vectors
