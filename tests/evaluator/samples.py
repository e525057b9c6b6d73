"""A few candidates whose clusters under the paper's method are plain to see."""

from relmap.schemas.relations import Entity, Relation, Sentence


def relation(id_, mid, types=("ORG", "ORG"), rejected_by=None):
    text = f"Anvik {mid} Borrel."
    e1 = Entity(text="Anvik", name="Anvik", type=types[0], start=0, end=5)
    e2 = Entity(text="Borrel", name="Borrel", type=types[1], start=len(text) - 7, end=len(text) - 1)
    context = {"pre": "", "mid": mid, "post": ".", "mid_lemmas": mid.split()}
    sentence = Sentence(text=text, start=0)
    return Relation(
        id=id_, document_id=id_, sentence=sentence, e1=e1, e2=e2, rejected_by=rejected_by, **context
    )


CANDIDATES = [
    *(relation(f"buy{n}", "buy") for n in range(3)),
    *(relation(f"acquire{n}", "acquire") for n in range(2)),
    *(relation(f"join{n}", "join", ("PER", "ORG")) for n in range(2)),
    relation("sue0", "sue"),
    relation("noise0", "say it sue", rejected_by="reported_speech"),
    relation("noise1", "and", ("PER", "ORG"), rejected_by="crf"),
]
REFERENCE = {
    **dict.fromkeys(["buy0", "buy1", "buy2", "acquire0", "acquire1"], "takeover"),
    **dict.fromkeys(["join0", "join1"], "hiring"),
    **dict.fromkeys(["sue0", "noise0"], "lawsuit"),
}
