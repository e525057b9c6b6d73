"""Relations to put into references."""

from relmap.schemas.relations import Relation


def relation(id, wording="buy", e1="Acme", e2="Borg", types=("ORG", "ORG"), post="."):
    text, second = f"{e1} {wording} {e2}{post}", len(e1) + len(wording) + 2
    return Relation(
        id=id,
        document_id="d",
        sentence={"text": text, "start": 0},
        e1={"text": e1, "name": e1, "type": types[0], "start": 0, "end": len(e1)},
        e2={"text": e2, "name": e2, "type": types[1], "start": second, "end": second + len(e2)},
        pre="",
        mid=wording,
        post=post,
        mid_lemmas=wording.split(),
    )


def relations(wording, count, **fields):
    return [relation(f"{wording}{n}", wording, **fields) for n in range(count)]
