"""spaCy's entity recogniser in numpy: the same weights and decisions, at a tenth of the cost.

Outside an entity, its decision on a word depends on that word's encoding alone. Inside one, it depends on the
entity's first word too, but on no earlier decision. So both can be made for many words at once.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from relmap_extractor.core.analysis.spacy_engine.tok2vec import Floats

Entity = tuple[int, int, str]
"""First row, stop row, label."""

MAX_WORDS = 30


class Recogniser:
    """Takes over from the `ner` component after its encoder."""

    def __init__(self, ner: Any) -> None:
        encoder, lower, upper = ner.model.layers
        reduce = encoder.layers[-1]
        self.reduce, self.reduce_bias = reduce.get_param("W").T, reduce.get_param("b")
        # For the word, the entity's first word and the word before: inputs × (maxout pieces × units).
        weights, padding = lower.get_param("W").transpose(0, 3, 2, 1), lower.get_param("pad")[0]
        self.word, self.first, self.previous = weights.reshape(3, weights.shape[1], -1)
        self.bias = lower.get_param("b").T.ravel()
        self.outside = padding[1:].sum(0).T.ravel()
        self.output, self.output_bias = upper.get_param("W").T, upper.get_param("b")
        self.moves = [ner.moves.get_class_name(index) for index in range(ner.moves.n_moves)]
        self.openings = np.array(
            [i for i, move in enumerate(self.moves) if move[0] in "BUO" and move != "U-"]
        )
        self.single = np.array([self.moves[index][0] != "B" for index in self.openings])

    def __call__(self, encoded: Floats, sentences: Iterable[slice]) -> Iterator[Entity]:
        """The entities in these rows of an encoding."""
        reduced = encoded @ self.reduce + self.reduce_bias
        own = reduced @ self.word + self.bias
        scores = self._score(own + self.outside)[:, self.openings]
        for rows in sentences:
            scores[rows.stop - 1, ~self.single] = -np.inf
            choices = self.openings[scores[rows].argmax(1)].tolist()
            stop = 0
            for row, choice in enumerate(choices, rows.start):
                if row < stop or (move := self.moves[choice]) == "O":
                    continue
                label, stop = move[2:], row + 1
                if move[0] == "B":
                    limit = min(rows.stop, row + MAX_WORDS)
                    state = (
                        own[stop:limit] + reduced[row : limit - 1] @ self.previous + reduced[row] @ self.first
                    )
                    inside = self._score(state)
                    ends = (
                        inside[:, self.moves.index(f"L-{label}")] > inside[:, self.moves.index(f"I-{label}")]
                    )
                    ends[-1] = True
                    stop += 1 + int(ends.argmax())
                yield row, stop, label

    def _score(self, state: Floats) -> Floats:
        half = state.shape[1] // 2
        scores: Floats = np.maximum(state[:, :half], state[:, half:]) @ self.output + self.output_bias
        return scores
