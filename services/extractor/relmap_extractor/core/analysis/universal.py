"""Universal Dependencies to spaCy's English labels, so that the rules and the filter exist once.

Universal Dependencies hang function words on content words. spaCy's scheme (ClearNLP) makes prepositions and
"be" heads, ends a name with its head, and chains a list's members. Each step below turns one construction.
"""

from collections.abc import Sequence

from relmap.formats.conllu import Word
from relmap_extractor.core.analysis.universal_tree import UniversalTree, kind
from relmap_extractor.core.sentences import Token

# By the whole label, and failing that by the part before its colon. A label that is not here is shared.
LABELS = {
    "root": "ROOT", "obj": "dobj", "iobj": "dative", "acl:relcl": "relcl", "compound:prt": "prt",
    "nsubj:pass": "nsubjpass", "csubj:pass": "csubjpass", "aux:pass": "auxpass", "nmod:poss": "poss",
    "det:predet": "predet", "cc:preconj": "preconj", "nmod:desc": "compound", "obl": "npadvmod",
    "nmod:tmod": "npadvmod", "nmod:npmod": "npadvmod", "nmod:unmarked": "npadvmod", "vocative": "npadvmod",
    "flat": "compound", "goeswith": "compound", "discourse": "intj", "list": "appos", "cop": "aux",
    "fixed": "dep", "orphan": "dep", "reparandum": "dep", "dislocated": "dep",
}  # fmt: skip
OF_CLAUSE = frozenset({
    "nsubj", "csubj", "expl", "aux", "mark", "cc", "advcl", "parataxis", "discourse", "vocative",
    "dislocated",
})  # fmt: skip
CONJUNCTIONS = frozenset({"although", "if", "that", "though", "unless", "whether", "while"})
SMALL_CLAUSE = frozenset({
    "allow", "believe", "cause", "consider", "enable", "expect", "help", "let", "make", "see", "want",
    "watch",
})  # fmt: skip
# Adjectives in the treebanks, passive verbs to spaCy.
PARTICIPLES = {
    "based": "base", "headquartered": "headquarter", "located": "locate", "situated": "situate",
    "involved": "involve", "married": "marry", "related": "relate", "owned": "own",
}  # fmt: skip
NOMINAL = frozenset({"NOUN", "PROPN", "PRON", "NUM", "SYM", "DET", "X"})


def convert(words: Sequence[Word]) -> list[Token]:
    """A sentence's tokens, as spaCy would have labelled the same reading of it."""
    tree = UniversalTree(words)
    for step in STEPS:
        for i in range(len(words)):
            step(tree, i)
    for token in tree.tokens:
        token.dep = LABELS.get(token.dep) or LABELS.get(kind(token), kind(token))
    return tree.tokens


def _turn_name(tree: UniversalTree, i: int) -> None:
    """The last word heads a name, and also "spokesman Lee"."""
    tokens = tree.tokens
    parts = [part for part in tree.under(i, "flat") if part > i and tokens[part].pos != "NUM"]
    titled = i + 1 < len(tokens) and tokens[i].pos in ("NOUN", "PROPN") and tokens[i + 1].pos == "PROPN"
    if parts:
        last = parts[-1]
        outside = [child for child in tree.under(i) if child > i or kind(tokens[child]) != "compound"]
        tree.promote(last, "compound", outside)
        for part in parts[:-1]:
            tree.attach(part, last, "compound")
    elif titled and (names := tree.under(i, "appos")) and not tree.under(i, "det", "nmod"):
        outside = tree.under(i, "case", "cc", "conj", "punct", "cop", *OF_CLAUSE)
        tree.promote(names[0], "compound", outside)


def _turn_participle(tree: UniversalTree, i: int) -> None:
    token = tree.tokens[i]
    if token.pos == "ADJ" and token.lemma in PARTICIPLES and tree.under(i, "obl"):
        token.lemma, token.pos, token.tag = PARTICIPLES[token.lemma], "VERB", "VBN"
        for child in tree.under(i, "cop", "nsubj"):
            tree.tokens[child].dep = "aux:pass" if tree.tokens[child].dep == "cop" else "nsubj:pass"


def _turn_copula(tree: UniversalTree, i: int) -> None:
    tokens = tree.tokens
    if not (copulas := tree.under(i, "cop")):
        return
    be, predicate = copulas[0], tokens[i]
    is_clause = len(tree.under(i, "nsubj", "csubj")) > 1 or predicate.pos == "VERB"

    def belongs_to_clause(child: int) -> bool:
        label = kind(tokens[child])
        if child < be or is_clause:
            return child < be
        if label == "conj":
            return tokens[child].pos == "VERB" or bool(tree.under(child, "cop", "nsubj"))
        if label in ("obl", "advmod"):
            return predicate.pos in NOMINAL or tokens[child].lemma in ("not", "never", "also")
        return label in OF_CLAUSE or (label == "punct" and child == len(tokens) - 1)

    if is_clause:
        dep = "ccomp" if any(child > be for child in tree.under(i, "nsubj")) else "xcomp"
    elif tree.has_preposition(i):
        dep = "obl"
    else:
        dep = "attr" if predicate.pos in NOMINAL else "advmod" if predicate.pos == "ADV" else "acomp"
    tree.promote(be, dep, [c for c in tree.under(i) if kind(tokens[c]) != "case" and belongs_to_clause(c)])


def _turn_purpose(tree: UniversalTree, i: int) -> None:
    """In "in order to buy", the clause hangs on "order", the object of "in"."""
    token = tree.tokens[i]
    if token.lemma == "order" and token.dep == "fixed" and tree.tokens[token.head].dep == "mark":
        preposition, clause = token.head, tree.tokens[token.head].head
        tree.promote(preposition, "acl", [])
        tree.attach(clause, i)
        token.dep = "pobj"
        if tree.tokens[preposition].dep != "root":
            tree.tokens[preposition].dep = "prep"


def _turn_prepositions(tree: UniversalTree, i: int) -> None:
    """Prepositions head their objects: "in Paris", "out of Paris", "because of Lee", "after leaving"."""
    tokens, token = tree.tokens, tree.tokens[i]
    if not (marks := _prepositions(tree, i)):
        return
    first, *others = [*marks, *(part for part in tree.under(marks[0], "fixed") if part > marks[0])]
    if tokens[first].lemma == "such" and others:
        first, *others = others
        tree.attach(first, i)
        tree.attach(marks[0], first, "amod")
    if kind(token) not in ("conj", "root"):
        token.dep = "agent" if tokens[first].lemma == "by" and _is_passive(tree, token.head) else "prep"
    coordinated = [other for other in tree.under(i, "conj") if tree.has_preposition(other)]
    before = [other for other in tree.under(i, "cc", "punct", "advmod") if other < first]
    tree.promote(first, "pcomp" if token.tag.startswith("VB") else "pobj", coordinated + before)
    for mark in (first, *others):
        if tokens[mark].pos in ("SCONJ", "PART"):
            tokens[mark].pos = "ADP"
    for mark in sorted(others):
        if tokens[first].lemma in ("because", "due"):
            tree.attach(mark, first, "pcomp")
        else:
            tree.attach(mark, token.head, "prep")
            tree.attach(i, mark)


def _prepositions(tree: UniversalTree, i: int) -> list[int]:
    """A word's prepositions, counting those that mark a clause without a tense of its own."""
    tokens = tree.tokens
    if tree.has_preposition(i):
        return [case for case in tree.under(i, "case") if tokens[case].tag != "POS"]
    marks = [
        m for m in tree.under(i, "mark") if tokens[m].tag == "IN" and tokens[m].lemma not in CONJUNCTIONS
    ]
    tags = {tokens[verb].tag for verb in (i, *tree.under(i, "aux"))}
    if not tree.under(i, "nsubj") and ("VBG" in tags or not tokens[i].tag.startswith("VB")):
        return marks
    return [mark for mark in marks if tokens[mark].lemma in ("about", "of", "on", "over")]


def _is_passive(tree: UniversalTree, i: int) -> bool:
    deps = {tree.tokens[child].dep for child in tree.children[i]}
    return tree.tokens[i].tag == "VBN" and ("aux:pass" in deps or not deps & {"aux", "nsubj", "obj"})


def _chain_list(tree: UniversalTree, i: int) -> None:
    """Each member hangs on the one before, and so does the "and" between them."""
    previous = i
    for member in tree.under(i, "conj"):
        if member > previous:
            for conjunction in tree.under(member, "cc"):
                if conjunction < member:
                    tree.attach(conjunction, previous)
            tree.attach(member, previous)
            previous = member


def _relabel(tree: UniversalTree, i: int) -> None:
    """Labels that depend on the word or on its neighbours."""
    token = tree.tokens[i]
    head = tree.tokens[token.head]
    if token.dep == "advmod" and token.lemma in ("not", "n't", "never"):
        token.dep = "neg"
    elif token.dep == "mark" and token.lemma == "to":
        token.dep = "aux"
    elif token.dep == "mark" and token.tag == "WRB":
        token.dep = "advmod"
    elif token.dep == "iobj" and not tree.under(token.head, "obj"):
        token.dep = "dobj"
    elif token.dep == "xcomp" and not token.tag.startswith("VB"):
        has_object = tree.under(token.head, "obj") or _is_passive(tree, token.head)
        token.dep = "oprd" if has_object else "attr" if token.pos in NOMINAL else "acomp"
    elif token.dep == "acl" and head.pos == "PROPN" and tree.under(i, "nsubj"):
        token.dep = "relcl"
    elif token.dep == "amod" and token.pos == "PROPN":
        token.dep = "compound"
    elif token.dep == "nsubj" and i > token.head and head.lemma == "be" and tree.under(token.head, "expl"):
        token.dep = "attr"
    elif token.dep in ("nmod:unmarked", "nmod:npmod", "nmod:tmod") and head.pos == "PROPN":
        token.dep = {"NUM": "nummod", "PROPN": "appos"}.get(token.pos, token.dep)
    elif token.dep == "expl" and token.lemma == "it":
        token.dep = "nsubj"


def _raise_subject(tree: UniversalTree, i: int) -> None:
    """In "allowed Lee to go", Lee is the subject of a clause. In "asked Lee to go", an object."""
    token = tree.tokens[i]
    if token.dep == "xcomp" and tree.tokens[token.head].lemma in SMALL_CLAUSE:
        for subject in tree.under(token.head, "obj"):
            tree.attach(subject, i, "nsubj")
            token.dep = "ccomp"


STEPS = (
    _turn_name, _turn_participle, _turn_copula, _turn_purpose, _turn_prepositions,
    _chain_list, _raise_subject, _relabel,
)  # fmt: skip
