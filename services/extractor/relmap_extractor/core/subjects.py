"""Who does what a verb says, where grammar leaves it unspoken: "Acme, which agreed to buy..."."""

from relmap_extractor.core.tree import PREPOSITIONS, SUBJECTS, Tree

RELATIVES = frozenset({"who", "which", "that"})
PRONOUNS = frozenset({"it", "he", "she", "they"})
MAX_STEPS = 8


def subject_of(tree: Tree, verb: int) -> tuple[int | None, list[str]]:
    """The noun that is a verb's subject, and the constructions that lead to it."""
    tokens = tree.tokens
    steps: list[str] = []
    i = verb
    while len(steps) < MAX_STEPS:
        token, subject = tokens[i], tree.child(i, SUBJECTS)
        head = token.head
        if subject is not None:
            word = tree.word(subject)
            if word in RELATIVES and token.dep == "relcl":
                return head, [*steps, "relative"]
            if word not in PRONOUNS or head == i or token.dep not in ("ccomp", "advcl", "conj", "pcomp"):
                return subject, steps
            steps.append(f"pronoun-{token.dep}")
        elif head == i:
            break
        elif token.dep in ("acl", "relcl", "amod") and not _is_intention(tree, i):
            return head, [*steps, "participle"]
        elif token.dep == "xcomp" and (controller := tree.child(head, ("dobj",))) is not None:
            return controller, [*steps, "object"]
        elif (
            tree.is_noun(i)
            and (owner := tree.child(i, ("poss",))) is not None
            and tokens[owner].pos != "PRON"
        ):
            return owner, [*steps, "owner"]
        elif token.dep not in PREPOSITIONS:
            steps.append(token.dep)
        elif tokens[head].dep in PREPOSITIONS:
            steps.append("prep")
        i = head
    return None, steps


def _is_intention(tree: Tree, verb: int) -> bool:
    """Whether a verb completes a noun, as in "plans to buy", and so shares the subject of the noun's clause."""
    return "to" in tree.lemmas(verb, ("aux",)) and tree.tokens[verb].head not in tree.named
