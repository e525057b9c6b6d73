"""spaCy's convolutional encoder in numpy, with the same weights and each distinct word embedded once."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import srsly  # type: ignore[import-untyped]
from numpy.typing import NDArray
from thinc.api import Model, NumpyOps

Floats = NDArray[np.float32]
Features = NDArray[np.uint64]

COLUMNS = ("ORTH", "NORM", "PREFIX", "SUFFIX", "SHAPE", "SPACY", "IS_SPACE")
"""What `Doc.to_array` must give for a word. A row of zeros is the padding between paragraphs."""
REACH = 4
"""How many words on each side a word's encoding depends on."""


class StaticVectors:
    """A model's word vectors, read from disk as needed: a corpus uses a small part of their 400 MB."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "vocab" / "vectors"
        table = np.load(self.path, mmap_mode="r")
        self.offset, self.width = table.offset, table.shape[1]

    @cached_property
    def rows(self) -> dict[int, int]:
        rows: dict[int, int] = srsly.read_msgpack(self.path.with_name("key2row"))
        return rows

    def __call__(self, features: Features) -> Floats:
        vectors = np.zeros((len(features), self.width), np.float32)
        with self.path.open("rb", buffering=0) as file:
            for vector, row in zip(vectors, map(self.rows.get, features[:, 0].tolist()), strict=True):
                if row is not None:
                    file.seek(self.offset + row * vector.nbytes)
                    file.readinto(vector.data)
        return vectors


class WordCache:
    """Remembers a function of single words."""

    def __init__(self, compute: Callable[[Features], Floats], columns: int) -> None:
        self.compute, self.columns = compute, columns
        self.known: dict[bytes, bytes] = {}

    def __call__(self, features: Features) -> Floats:
        used = np.ascontiguousarray(features[:, : self.columns])
        keys = used.view(f"V{used[0].nbytes}").ravel().tolist()
        if new := {key: at for at, key in enumerate(keys) if key not in self.known}:
            self.known.update(zip(new, map(bytes, self.compute(features[list(new.values())])), strict=True))
        return np.frombuffer(b"".join(map(self.known.__getitem__, keys)), np.float32).reshape(len(keys), -1)


def row_by_row(inputs: Floats, weights: Floats) -> Floats:
    """`inputs @ weights`, rounded so that a row's result never depends on the rows beside it."""
    return (inputs[:, None] @ weights)[:, 0]


class Encoder:
    """A `MultiHashEmbed` followed by a `MaxoutWindowEncoder`."""

    def __init__(self, model: Model[Any, Any], vectors: StaticVectors) -> None:
        def layers(name: str) -> Sequence[Model[Any, Any]]:
            return [layer for layer in model.walk(order="dfs_pre") if layer.name == name]

        self.vectors = vectors
        self.tables = [(layer.attrs["seed"], layer.get_param("E")) for layer in layers("hashembed")]
        self.projection = np.array(layers("static_vectors")[0].get_param("W")).T
        self.mix, *self.windows = map(_Maxout, layers("maxout"), layers("layernorm"))
        self.embedded = WordCache(self._embed, 1 + len(self.tables))

    def __call__(self, features: Features) -> Floats:
        """A vector for each word in its context."""
        # Words run along the last axis, where numpy is fastest. Rows: word before, word, word after, 1.
        embedded = self.embedded(features)
        width = embedded.shape[1]
        window = np.zeros((3 * width + 1, len(features)), np.float32)
        before, words, after = window[:-1].reshape(3, width, -1)
        words[:], window[-1] = embedded.T, 1
        for layer in self.windows:
            before[:, 1:], after[:, :-1] = words[:, :-1], words[:, 1:]
            words += layer.activate(layer.weights @ window)
        return words.T

    def _embed(self, features: Features) -> Floats:
        ops = NumpyOps()
        parts = [
            ops.gather_add(table, ops.hash(features[:, column].copy(), seed) % len(table))
            for column, (seed, table) in enumerate(self.tables, 1)
        ]
        static = row_by_row(self.vectors(features), self.projection)
        inputs = np.hstack([*parts, static, np.ones((len(features), 1), np.float32)])
        embedded = self.mix.activate(row_by_row(inputs, self.mix.weights.T)[..., None])[..., 0]
        embedded[features[:, 0] == 0] = 0
        return embedded


class _Maxout:
    """A maxout layer and its layer normalisation."""

    def __init__(self, maxout: Model[Any, Any], norm: Model[Any, Any]) -> None:
        weights = np.dstack([np.asarray(maxout.get_param(name)) for name in "Wb"])
        self.width, self.pieces, inputs = weights.shape
        self.weights = weights.transpose(1, 0, 2).reshape(-1, inputs)
        self.gain, self.shift = (np.array(norm.get_param(name))[:, None] for name in "Gb")

    def activate(self, scores: Floats) -> Floats:
        """From scores of shape (..., pieces × width, words)."""
        best: Floats = scores.reshape(*scores.shape[:-2], self.pieces, self.width, -1).max(-3)
        best -= best.mean(-2, keepdims=True)
        best *= (np.square(best).mean(-2, keepdims=True) + 1e-8) ** -0.5
        best *= self.gain
        best += self.shift
        return best
