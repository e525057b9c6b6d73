"""Vectors of verbs and nouns, learnt from WordNet. They know synonyms that the encoder alone does not."""

import functools
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from relmap_clusterer.core.semantic import lexicon
from relmap_clusterer.core.semantic.encoder import Vectors
from relmap_clusterer.core.semantic.senses import Sense

COMPLEMENT = 0.4
"""The weight of "stake" beside "buy"."""
KIND = "help benefit praise please protect strengthen comfort encourage support improve honor cure love feed"
UNKIND = "harm damage insult annoy attack weaken frighten deprive oppose worsen disgrace infect hate penalize"
NEUTRAL = -0.15, 0.3
"""The cosines with the axis from unkind to kind between which a word is neither."""


def look_up(senses: Sequence[Sense]) -> Vectors:
    """Zeros where no word of a sense is known, or where it is told by its names."""
    vectors = _table()[1]
    keys = vectors[[_key_row(sense) for sense in senses]]
    complements = vectors[[_complement_row(sense) for sense in senses]]
    return (keys + np.float32(COMPLEMENT) * complements).astype(np.float32, copy=False)


def tones(senses: Sequence[Sense]) -> list[int]:
    """1 for a key that is clearly kind to its object, -1 for a clearly unkind one, and otherwise 0."""
    vectors = _table()[1]
    kind, unkind = (vectors[[_row([f"v {verb}"]) for verb in verbs.split()]] for verbs in (KIND, UNKIND))
    axis, keys = kind.sum(axis=0) - unkind.sum(axis=0), vectors[[_key_row(sense) for sense in senses]]
    cosines = keys @ axis / np.maximum(np.linalg.norm(axis) * np.linalg.norm(keys, axis=1), 1)
    return list(map(int, np.digitize(cosines, NEUTRAL) - 1))


def _key_row(sense: Sense) -> int:
    if sense.form == "bare" or sense.quote:
        return 0
    tag, key = "n" if sense.form == "noun" else "v", sense.key
    return _row(
        [f"{tag} {sense.wording}", f"{tag} {key}", f"n {key}", f"v {key}", f"{tag} {key.split(' ')[0]}"]
    )


def _complement_row(sense: Sense) -> int:
    return 0 if sense.quote else _row(f"n {noun}" for noun in lexicon.lemmas(sense.complement))


def _row(words: Iterable[str]) -> int:
    return next(filter(None, map(_table()[0].get, words)), 0)


@functools.cache
def _table() -> tuple[dict[str, int], NDArray[np.int8]]:
    """Row 0 stands for any unknown word."""
    with np.load(Path(__file__).parent / "words" / "vectors.npz") as file:
        rows = {word.decode(): row for row, word in enumerate(file["words"].tolist(), 1)}
        return rows, np.pad(file["vectors"], [(1, 0), (0, 0)])
