"""A vector for each sense, which depends on that sense alone and not on the rest of the corpus.

The encoder reads the sense in a made-up sentence with stock names ("IBM buy stake in Sony"). What any
predicate between those names has in common is then taken off. Its words' vectors from WordNet are appended.
"""

from collections.abc import Sequence

import numpy as np

from relmap.progress import Progress
from relmap.settings import Settings
from relmap_clusterer.core.semantic import vector_cache, word_vectors
from relmap_clusterer.core.semantic.encoder import Marked, Vectors
from relmap_clusterer.core.semantic.senses import Sense

SUBJECTS = {"PER": "John", "ORG": "IBM", "LOC": "Spain"}
OBJECTS = {"PER": "Smith", "ORG": "Sony", "LOC": "France"}
VERBS = """
    accept, add, answer, argue with, arrive in, ask, believe, break, bring, build in, call, carry, change,
    choose, come from, cover, cut, depend on, describe, eat at, expect, fall to, fight, find, follow,
    give to, grow in, help, hold, join, keep, know, learn from, leave, like, look at, lose, meet, move to,
    need, open, pay, play for, protect, reach, read, remember, run, see, send to, show, sit on, speak of,
    stop, thank, use, wait for, warn, watch, write about
"""
NOUNS = """
    admirer, agent, ally, artist, author, branch, builder, champion, child, choice, client, critic, doctor,
    driver, enemy, engineer, expert, farmer, friend, guard, guest, home, leader, member, model, neighbour,
    officer, owner, part, player, product, project, purchase, review, source, student, symbol, target,
    victim, visit
"""
GRID = 2048
"""On this grid float32 holds every product and sum exactly, in whatever order BLAS's threads add them."""


def embed(senses: Sequence[Sense], settings: Settings, progress: Progress) -> Vectors:
    """Unit vectors, half the encoder's and half WordNet's."""
    vectors = np.hstack([_read(senses, settings, progress), _scaled(word_vectors.look_up(senses), 1)])
    np.rint(_scaled(vectors, GRID), out=vectors)
    vectors /= GRID
    return vectors


def _read(senses: Sequence[Sense], settings: Settings, progress: Progress) -> Vectors:
    frames = [_frame(sense) for sense in senses]
    backgrounds = {frame: _background(*frame) for frame in set(frames)}
    sentences = [_sentence(sense) for sense in senses]
    texts = sorted(set(sentences).union(*backgrounds.values()))
    quoted = {
        text for text, sense in zip(sentences, senses, strict=True) if sense.form == "bare" or sense.quote
    }
    encoded = vector_cache.encode(texts, [text not in quoted for text in texts], settings, progress)
    _scaled(encoded, 1)
    row = {text: number for number, text in enumerate(texts)}
    vectors = encoded[[row[text] for text in sentences]]
    for frame, background in backgrounds.items():
        centre = encoded[[row[text] for text in background]].mean(axis=0)
        vectors[[each == frame for each in frames]] -= centre
    return _scaled(vectors, 1)


def _frame(sense: Sense) -> tuple[str, str, bool]:
    """The types of its stock names, and whether it is a noun."""
    subject = sense.subject if sense.subject in SUBJECTS else "PER"
    return (
        subject,
        sense.object if sense.object in OBJECTS else "ORG",
        sense.form == "noun" and not sense.quote,
    )


def _background(subject: str, object: str, nominal: bool) -> list[Marked]:
    """Everyday words, which together stand for any predicate."""
    words = [word.strip() for word in (NOUNS if nominal else VERBS).split(",")]
    return [_sentence(Sense(subject, object, word, form="noun" if nominal else "verb")) for word in words]


def _sentence(sense: Sense) -> Marked:
    if sense.quote:
        return Marked(*sense.quote)
    subject, object, _ = _frame(sense)
    verb, words = "", [sense.key, sense.complement, sense.preposition]
    if sense.form == "noun":
        verb, words = " is", [sense.key, sense.preposition or "of"]
    elif sense.form == "passive":
        verb, words = " was", [sense.participle, *sense.key.split()[1:], *words[1:]]
    return Marked(SUBJECTS[subject] + verb, " ".join(filter(None, words)), OBJECTS[object])


def _scaled(vectors: Vectors, length: int) -> Vectors:
    """In place, since a large corpus has hundreds of megabytes of them."""
    vectors *= length / np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1e-9)[:, None]
    return vectors
