"""The trained filters: conditional random fields that tell a true relation from a false one.

The default one labels a candidate as a whole, from `features`. The paper's (Wang et al. 2011) labels its
words, `O ENT B-REL I-REL... ENT O` for a true relation and `O ENT O... ENT O` for a false one.
"""

import hashlib
import tempfile
import threading
import zlib
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Literal

import pycrfsuite

from relmap.errors import InputError
from relmap_extractor.core.filters.features import features
from relmap_extractor.core.rules.candidates import Candidate

Kind = Literal["crf", "paper"]

SHIPPED = Path(__file__).parent / "models"
MAGIC = b"relmap-filter-1"
WINDOW = 6
TRAINING: dict[Kind, dict[str, float]] = {
    "crf": {"c1": 0.05, "c2": 10.0, "feature.possible_states": True},
    "paper": {"c2": 1.0, "max_iterations": 150, "feature.possible_transitions": True},
}


class Filter:
    """A trained model. Threads may share one."""

    def __init__(self, kind: Kind, weights: bytes) -> None:
        self.kind, self.weights = kind, weights  # the tagger reads these bytes in place
        self._tagger = pycrfsuite.Tagger()
        self._tagger.open_inmemory(weights)
        self._lock = threading.Lock()  # a tagger holds the last sequence that it was given

    def confidence(self, candidate: Candidate) -> float:
        """P(true tagging) / (P(true tagging) + P(false tagging))."""
        items, true, false = _sequence(self.kind, candidate)
        if true == false:  # nothing lies between the names for the paper's tags to mark
            return 0.0
        with self._lock:
            self._tagger.set(items)
            yes, no = self._tagger.probability(true), self._tagger.probability(false)
        return round(float(yes / (yes + no)), 4) if yes else 0.0

    def to_bytes(self) -> bytes:
        """A model file. It holds a checksum, because crfsuite crashes on a damaged model."""
        digest = hashlib.sha256(self.weights).hexdigest()
        return b" ".join([MAGIC, self.kind.encode(), digest.encode(), zlib.compress(self.weights, 9)])


def train(kind: Kind, examples: Iterable[tuple[Candidate, bool]]) -> Filter:
    """Fit a filter to candidates that are labelled true or false."""
    trainer = pycrfsuite.Trainer("lbfgs", TRAINING[kind], verbose=False)
    labels = set()
    for candidate, label in examples:
        items, true, false = _sequence(kind, candidate)
        if true != false:
            trainer.append(items, true if label else false)
            labels.add(label)
    if len(labels) < 2:
        raise InputError(
            "A filter needs both true and false examples to learn from.", "Label more candidates."
        )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "weights")
        trainer.train(str(path))
        return Filter(kind, path.read_bytes())


def load(kind: Kind, path: Path | None = None) -> Filter:
    """The model at `path` if it is of this kind, or else the shipped one."""
    model = _read(path, _modified(path)) if path else None
    return model if model and model.kind == kind else _read(SHIPPED / f"{kind}.filter", 0)


def _modified(path: Path) -> int:
    if not path.is_file():
        raise InputError(f"The filter model {path} is not a file.", "Correct or unset RELMAP_FILTER_MODEL.")
    return path.stat().st_mtime_ns


@lru_cache(maxsize=8)
def _read(path: Path, modified: int) -> Filter:
    remedy = "Make one with `relmap train-filter`, or unset RELMAP_FILTER_MODEL."
    try:
        with path.open("rb") as stream:
            if stream.read(len(MAGIC) + 1) != MAGIC + b" ":
                raise InputError(f"{path} is not a filter model of this version of relmap.", remedy)
            kind, digest, packed = stream.read().split(b" ", 2)
        weights = zlib.decompress(packed)
        if hashlib.sha256(weights).hexdigest().encode() == digest and kind in (b"crf", b"paper"):
            return Filter("crf" if kind == b"crf" else "paper", weights)
    except OSError as error:
        raise InputError(f"The filter model {path} cannot be read: {error.strerror}.", remedy) from None
    except (ValueError, zlib.error):
        pass
    raise InputError(f"The filter model {path} is cut short or damaged.", remedy)


def _sequence(kind: Kind, candidate: Candidate) -> tuple[list[list[str]], list[str], list[str]]:
    """The features of each item, and the items' tags if the relation is true and if it is false."""
    if kind == "crf":
        return [features(candidate)], ["true"], ["false"]
    tokens, e1, e2 = candidate.tree.tokens, candidate.e1, candidate.e2
    before = [token.tag for token in tokens[max(0, e1.first - WINDOW) : e1.first]]
    after = [token.tag for token in tokens[e2.last + 1 : e2.last + 1 + WINDOW]]
    mid = [tokens[i].tag for i in candidate.mid]
    tags = ["^", *before, "ENT", *mid, "ENT", *after, "$"]
    types = {len(before) + 1: e1.type, len(before) + len(mid) + 2: e2.type}
    items = [
        [
            *(f"tag {k} {tags[i + k]}" for k in (-1, 0, 1)),
            *(f"bigram {k} {tags[i + k]} {tags[i + k + 1]}" for k in (-1, 0)),
            *(f"type {at - i} {name}" for at, name in types.items() if abs(at - i) <= WINDOW),
        ]
        for i in range(1, len(tags) - 1)
    ]
    start, end = [*"O" * len(before), "ENT"], ["ENT", *"O" * len(after)]
    relation = ["I-REL" if i else "B-REL" for i in range(len(mid))]
    return items, [*start, *relation, *end], [*start, *"O" * len(mid), *end]
