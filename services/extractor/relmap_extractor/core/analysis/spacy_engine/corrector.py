"""A small network that redraws and retypes spaCy's people, organisations and places.

It reads spaCy's encoding, labels and word vectors, and what the rest of the text makes of the same word.
It was taught by a large recogniser: see `training/`.
"""

from collections.abc import Iterable, Iterator
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from relmap_extractor.core.analysis.spacy_engine.recogniser import Entity
from relmap_extractor.core.analysis.spacy_engine.tok2vec import (
    Features,
    Floats,
    StaticVectors,
    WordCache,
    row_by_row,
)
from relmap_extractor.core.sentences import NAMED

WEIGHTS = files(__package__) / "corrector.npz"
LABELS = ("PERSON", "ORG", "GPE", "LOC", "FAC", "NORP", "PRODUCT", "EVENT", "WORK_OF_ART", "LAW")
MIN_CONFIDENCE = 0.6
"""The least chance that each of a name's words must have of being in a name."""
MIN_SECONDED = 0.5
"""The same for an organisation that spaCy finds too."""
ONE_WORD_ODDS = np.array([0.4, 1, 1])
"""Of PER, ORG and LOC. People are introduced by full names, which later put their surnames right."""


class Corrector:
    """Tags each word as outside a name, or as the first or a later word of a PER, ORG or LOC."""

    def __init__(self, vectors: StaticVectors) -> None:
        with WEIGHTS.open("rb") as file:
            self.weights = {name: array.astype(np.float32).T for name, array in np.load(file).items()}
        self.meanings = WordCache(lambda new: row_by_row(vectors(new), self.weights["meaning.weight"]), 1)

    def __call__(self, features: Features, rows: NDArray[np.intp], evidence: Floats) -> Floats:
        """The chances of each tag for these rows. `training.train_names.Network` is the same in torch."""
        state = self._layer("read", self.meanings(features[rows]), evidence)
        state += self._layer("near", *_window(state))
        state += self._layer("far", *_window(state))
        state += self._layer("elsewhere", state, _mean_by_word(state, features[rows, 1]))
        state += self._layer("last", *_window(state))
        odds = np.exp(state @ self.weights["tag.weight"] + self.weights["tag.bias"], dtype=np.float64)
        chances: Floats = (odds / odds.sum(1, keepdims=True)).astype(np.float32)
        return chances

    def _layer(self, name: str, *inputs: Floats) -> Floats:
        output: Floats = np.maximum(
            np.hstack(inputs) @ self.weights[f"{name}.weight"] + self.weights[f"{name}.bias"], 0
        )
        return output


def gather(
    capitalised: NDArray[np.bool_], encoded: Floats, entities: Iterable[Entity]
) -> tuple[NDArray[np.intp], Floats]:
    """The rows near a possible name, and what spaCy makes of each."""
    labels = np.zeros((len(encoded), len(LABELS) + 2), np.float32)
    labels[:, -1] = capitalised
    for first, stop, label in entities:
        if label in LABELS:
            labels[first:stop, LABELS.index(label)] = labels[first, -2] = 1
    rows = np.flatnonzero(np.convolve(labels.any(1), np.ones(5), "same"))
    return rows, np.hstack([encoded[rows], labels[rows]])


def decode(rows: NDArray[np.intp], chances: Floats, entities: Iterable[Entity]) -> Iterator[Entity]:
    """The names that these tags draw, given spaCy's own entities."""
    first, later = chances[:, 1::2], chances[:, 2::2]
    inside = chances[:, 0] < 1 - MIN_CONFIDENCE
    for start, stop, label in entities:
        span = slice(*rows.searchsorted([start, stop]))
        if label == "ORG" and not inside[span].any() and chances[span, 0].max() < 1 - MIN_SECONDED:
            inside[span] = True
    types = first + later
    joined = inside & np.roll(inside, 1) & (later.sum(1) > first.sum(1)) & (rows == np.roll(rows, 1) + 1)
    starts, lasts = np.flatnonzero(inside & ~joined), np.flatnonzero(inside & ~np.roll(joined, -1))
    for start, last in zip(starts.tolist(), lasts.tolist(), strict=True):
        odds = types[start] * ONE_WORD_ODDS if start == last else types[start : last + 1].sum(0)
        yield int(rows[start]), int(rows[last]) + 1, NAMED[odds.argmax()]


def _window(state: Floats) -> tuple[Floats, Floats, Floats]:
    return np.roll(state, 1, 0), state, np.roll(state, -1, 0)


def _mean_by_word(state: Floats, words: Features) -> Floats:
    _, word, counts = np.unique(words, return_inverse=True, return_counts=True)
    sums = np.add.reduceat(state[word.argsort(kind="stable")], counts.cumsum() - counts)
    means: Floats = (sums / counts[:, None]).astype(np.float32)
    return means[word]
