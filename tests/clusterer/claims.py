"""Relations and maps written in a line each, for the tests of what is built on a clustering."""

import hashlib
import re

from relmap.schemas.maps import FactQuery
from relmap.schemas.relations import Entity, Predicate, Relation, Sentence
from relmap_clusterer.core.maps import facts
from relmap_clusterer.core.maps.fact_map import FactMap, Window
from relmap_clusterer.core.maps.tabulation import tabulate
from relmap_clusterer.core.naming import describe

KEYS = {
    "bought": "buy",
    "acquired": "acquire",
    "sued": "sue",
    "based": "base",
    "joined": "join",
    "hired": "hire",
}
FAMILIES = {"acquire": "buy"}


def entity(name, text=None):
    """From `Paris/LOC`; an organisation by default."""
    name, _, kind = name.partition("/")
    return Entity(text=text or name, name=name, type=kind or "ORG", start=0, end=len(name))


def claim(first, phrase, second, post="", pre="", document="d", date=None, added_at=None, **predicate):
    e1, e2, word = entity(first), entity(second), phrase.split()[0]
    text, inverse = f"{pre}{e1.name} {phrase} {e2.name}{post}.", phrase.endswith(" by")
    return Relation(
        id=hashlib.md5(repr((document, text, date, predicate)).encode()).hexdigest()[:12],
        document_id=document,
        date=date,
        added_at=added_at,
        sentence=Sentence(text=text, start=0),
        e1=e1,
        e2=e2,
        pre=pre,
        mid=phrase,
        post=post,
        mid_lemmas=phrase.split(),
        predicate=Predicate(
            **{"key": KEYS.get(word, word), "inverse": inverse, "passive": inverse} | predicate,
            phrase=phrase,
            start=0,
            end=1,
        ),
    )


def partition(relations, families=FAMILIES):
    """A cluster for each family, type pair, voice and polarity."""
    names = [families.get(r.predicate.key, r.predicate.key) for r in relations]
    labels = [
        (n, r.type_pair, r.predicate.inverse, r.predicate.negated)
        for n, r in zip(names, relations, strict=True)
    ]
    return describe(relations, labels, names)


def make_map(relations, rules=(), previous=None, families=FAMILIES):
    mentions = tabulate(relations, partition(relations, families), previous and previous.mentions)
    ordered = mentions.in_order(relations)
    return FactMap(mentions, lambda rows: [ordered[row] for row in rows], rules)


def answers(fact_map, **query):
    return facts.answer(fact_map, FactQuery(**query), Window(0, 1000)).items


def pairs(fact_map, **query):
    return {(fact.subject.name, fact.object.name) for fact in answers(fact_map, **query)}


def add_documents(client, corpus, texts, date=None):
    """Store each text as a document in which every capitalised word is an organisation."""
    documents = [
        {
            "id": text,
            "text": text,
            "date": date,
            "entities": [
                {"start": name.start(), "end": name.end(), "type": "ORG"}
                for name in re.finditer(r"[A-Z]\w+( Inc)?", text)
            ],
        }
        for text in texts
    ]
    client.extractor.wait(client.extractor.add_documents(corpus, documents))
