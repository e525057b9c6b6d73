"""Relations as the extractor writes them, from a short notation."""

from relmap.schemas.relations import Entity, Predicate, Relation, Sentence
from relmap_clusterer.core.semantic.senses import PREPOSITIONS

NAMES = {"PER": ("Ilsa Morvane", "Oren Dask"), "ORG": ("Quillon", "Tarnwick"), "LOC": ("Norway", "Chile")}


def say(text, types="ORG-ORG", id=None, post="", **flags):
    """From "bought stake in=buy": a phrase, and its key unless that comes first. "and=" has no predicate."""
    phrase, marked, key = text.partition("=")
    words = phrase.split()
    first, second = types.split("-")
    names = NAMES.get(first, NAMES["ORG"])[0], NAMES.get(second, NAMES["ORG"])[1]
    start, end = len(names[0]) + 1, len(names[0]) + 1 + len(phrase)
    predicate = None
    if key or not marked:
        key = key or words[0]
        preposition = words[-1] if words[-1] in PREPOSITIONS and not key.endswith(f" {words[-1]}") else None
        flags = {"passive": preposition == "by", "inverse": preposition == "by", **flags}
        predicate = Predicate(key=key, phrase=phrase, start=start, end=end, preposition=preposition, **flags)
    return Relation(
        id=id or text,
        document_id="d",
        sentence=Sentence(text=f"{names[0]} {phrase} {names[1]} {post}", start=0),
        e1=Entity(text=names[0], name=names[0], type=first, start=0, end=start - 1),
        e2=Entity(text=names[1], name=names[1], type=second, start=end + 1, end=end + 1 + len(names[1])),
        pre="",
        mid=phrase,
        post=post,
        mid_lemmas=words,
        predicate=predicate,
    )
