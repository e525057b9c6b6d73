"""Relations that differ only in their Cmid."""

import numpy as np

from relmap.schemas.relations import Entity, Relation, Sentence


def relation(id, words, types="ORG-ORG", **fields):
    first, second = types.split("-")
    end = 6 + len(words)
    return Relation(
        id=id,
        document_id="d",
        sentence=Sentence(text=f"Acme {words} Borg", start=0),
        e1=Entity(text="Acme", name="Acme", type=first, start=0, end=4),
        e2=Entity(text="Borg", name="Borg", type=second, start=end, end=end + 4),
        pre="",
        mid=words,
        post="",
        mid_lemmas=words.split(),
        **fields,
    )


def relations(*wordings):
    return [relation(f"r{number}", words) for number, words in enumerate(wordings)]


def zipf_relations(number):
    random = np.random.default_rng(0)
    return relations(
        *(" ".join(map("w{}".format, random.zipf(1.2, random.integers(2, 9)))) for _ in range(number))
    )
