"""A vector for each sense, which depends on that sense alone and not on the rest of the corpus.

The encoder reads the sense in a made-up sentence with stock names ("IBM buy stake in Sony"). What any
predicate between those names has in common is then taken off.
"""

from collections.abc import Sequence

import numpy as np

from relmap.progress import Progress
from relmap.settings import Settings
from relmap_clusterer.core import lexicon, vector_cache
from relmap_clusterer.core.encoder import Marked, Vectors
from relmap_clusterer.core.senses import Sense

SUBJECTS = {"PER": "John", "ORG": "IBM", "LOC": "Spain"}
OBJECTS = {"PER": "Smith", "ORG": "Sony", "LOC": "France"}
BACKGROUND = 60
"""How many listed wordings stand for "any predicate"."""
GRID = 2048
"""On this grid float32 holds every product and sum exactly, in whatever order BLAS's threads add them."""


def embed(senses: Sequence[Sense], settings: Settings, progress: Progress) -> Vectors:
    """Unit vectors."""
    wordings = sorted(wording for wording in lexicon.paraphrases() if not wording.startswith("be "))
    types = [_stock_types(sense) for sense in senses]
    backgrounds = {
        pair: [_sentence(Sense(*pair, wording)) for wording in wordings[:: len(wordings) // BACKGROUND]]
        for pair in set(types)
    }
    sentences = [_sentence(sense) for sense in senses]
    texts = sorted(set(sentences).union(*backgrounds.values()))
    quoted = {text for text, sense in zip(sentences, senses, strict=True) if sense.form == "bare"}
    encoded = _unit(vector_cache.encode(texts, [text not in quoted for text in texts], settings, progress))
    row = {text: number for number, text in enumerate(texts)}
    vectors = encoded[[row[text] for text in sentences]]
    for pair, background in backgrounds.items():
        vectors[[each == pair for each in types]] -= encoded[[row[text] for text in background]].mean(axis=0)
    return np.round(_unit(vectors) * GRID) / GRID


def _stock_types(sense: Sense) -> tuple[str, str]:
    subject = sense.subject if sense.subject in SUBJECTS else "PER"
    return subject, sense.object if sense.object in OBJECTS else "ORG"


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
