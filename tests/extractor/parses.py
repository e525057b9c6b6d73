"""Sentences parsed to Universal Dependencies, in short: form[=lemma]/tag/head/label[/entity tag]."""

UPOS = {
    "NNP": "PROPN", "NN": "NOUN", "VB": "VERB", "MD": "AUX", "IN": "ADP", "TO": "PART", "POS": "PART",
    "DT": "DET", "JJ": "ADJ", "RB": "ADV", "CC": "CCONJ", "W": "PRON", "PRP": "PRON", "CD": "NUM",
}  # fmt: skip

ACTIVE = """Ilsa/NNP/3/nsubj/B-PERSON Marsh/NNP/1/flat/E-PERSON joined=join/VBD/0/root Quillon/NNP/3/obj/S-ORG
    in/IN/6/case May/NNP/3/obl/S-DATE ././3/punct"""
PASSIVE = """Tarnwick/NNP/3/nsubj:pass/S-ORG was=be/VBD/3/aux:pass bought=buy/VBN/0/root by/IN/5/case
    Quillon/NNP/3/obl:agent/S-ORG ././3/punct"""
NEGATED = """Quillon/NNP/4/nsubj/S-ORG did=do/VBD/4/aux +n't=not/RB/4/advmod move/VB/0/root to/IN/6/case
    Oslo/NNP/4/obl/S-GPE ././4/punct"""
SHORT = "Marsh/NNP/2/nsubj/S-PERSON smiled=smile/VBD/0/root ././2/punct"

MEANINGS = [
    (ACTIVE, ("Ilsa Marsh", "Quillon"), {"key": "join", "passive": False, "modality": "actual"}),
    (PASSIVE, ("Tarnwick", "Quillon"), {"key": "buy", "passive": True, "inverse": True}),
    (
        "Marsh/NNP/2/nsubj/S-PERSON co-founded=co-found/VBD/0/root Quillon/NNP/2/obj/S-ORG ././2/punct",
        ("Marsh", "Quillon"),
        {"key": "found", "phrase": "co-founded"},
    ),
    (
        "Quillon/NNP/3/nsubj/S-ORG is=be/VBZ/3/cop located/JJ/0/root in/IN/5/case Oslo/NNP/3/obl/S-GPE",
        ("Quillon", "Oslo"),
        {"key": "locate", "passive": True, "inverse": False},
    ),
    (NEGATED, ("Quillon", "Oslo"), {"key": "move", "preposition": "to", "negated": True}),
    (
        """Quillon/NNP/2/nsubj/S-ORG agreed=agree/VBD/0/root to/TO/4/mark take/VB/2/xcomp
        over/IN/4/compound:prt Tarnwick/NNP/4/obj/S-ORG ././2/punct""",
        ("Quillon", "Tarnwick"),
        {"key": "take over", "modality": "announced"},
    ),
    (
        """Marsh/NNP/5/nsubj/S-PERSON may/MD/5/aux be/VB/5/cop the/DT/5/det founder/NN/0/root of/IN/7/case
        Quillon/NNP/5/nmod/S-ORG ././5/punct""",
        ("Marsh", "Quillon"),
        {"key": "founder", "preposition": "of", "modality": "possible"},
    ),
    (
        """Marsh/NNP/7/nsubj/S-PERSON ,/,/4/punct who/WP/4/nsubj runs=run/VBZ/1/acl:relcl
        Quillon/NNP/4/obj/S-ORG ,/,/4/punct smiled=smile/VBD/0/root ././7/punct""",
        ("Marsh", "Quillon"),
        {"key": "run", "inverse": False},
    ),
    (
        """Quillon/NNP/2/compound/S-ORG spokesman/NN/3/nmod:desc Ilsa/NNP/5/nsubj/B-PERSON
        Marsh/NNP/3/flat/E-PERSON smiled=smile/VBD/0/root ././5/punct""",
        ("Quillon", "Ilsa Marsh"),
        {"key": "spokesman", "nominal": True},
    ),
]
"""A sentence, the names of its one relation, and what its predicate must say."""


def conllu(*sentences):
    """The sentences in CoNLL-U. A word that starts with + is one token with the word before it."""
    return "".join(map(_sentence, sentences))


def _sentence(sentence):
    words = [[*word.split("/"), "O"][:5] for word in sentence.split()]
    forms = [word[0].partition("=")[0] for word in words]
    rows, text = [], ""
    for n, (form, (word, tag, head, label, entity)) in enumerate(zip(forms, words, strict=True), 1):
        following = [*forms, ""][n]
        is_glued = following in (".", ",", "'s")
        if following.startswith("+"):
            rows.append([f"{n}-{n + 1}", form + following[1:], *"_______", f"ner={entity}"])
        upos = next((upos for prefix, upos in UPOS.items() if tag.startswith(prefix)), "PUNCT")
        upos = "AUX" if label.startswith(("aux", "cop")) else upos
        misc = "SpaceAfter=No|" * is_glued + f"ner={entity}"
        rows.append(
            [str(n), form.lstrip("+"), word.rpartition("=")[2], upos, tag, "_", head, label, "_", misc]
        )
        text += form.lstrip("+") + ("" if is_glued or following.startswith("+") else " ")
    return f"# text = {text.strip()}\n" + "".join("\t".join(row) + "\n" for row in rows) + "\n"
