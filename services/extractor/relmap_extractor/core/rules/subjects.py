"""Who does what a verb says, where grammar leaves it unspoken: "Acme, which agreed to buy..."."""

from relmap_extractor.core.rules.tree import PREPOSITIONS, SUBJECTS, Tree
from relmap_extractor.core.rules.words import DIRECTING, SPEECH

RELATIVES = frozenset({"who", "which", "that"})
PRONOUNS = frozenset({"it", "he", "she", "they", "i", "we"})
APPEALS = frozenset({("call", "on"), ("call", "upon"), ("appeal", "to"), ("plead", "with"), ("count", "on")})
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
            if (word in RELATIVES and token.dep == "relcl") or (word in ("who", "which") and head != i):
                return head, [*steps, "relative"]
            if word not in PRONOUNS or head == i or token.dep not in ("ccomp", "advcl", "conj", "pcomp"):
                return subject, steps
            steps.append(f"{_pronoun(tree, word, head)}-{token.dep}")
        elif head == i:
            break
        elif token.dep in ("acl", "relcl", "amod") and not _is_intention(tree, i):
            return head, [*steps, "participle"]
        elif (agent := _agent_of(tree, i)) is not None:
            return agent, [*steps, "agent"]
        elif (controller := _directed(tree, i)) is not None:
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


def _pronoun(tree: Tree, word: str, verb: int) -> str:
    """What a pronoun stands for. It is in doubt when the object of the verb above could be meant."""
    thing = tree.child(verb, ("dobj",))
    if thing is not None and tree.tokens[thing].pos == "PROPN" and tree.tokens[verb].lemma not in SPEECH:
        name = tree.named.get(thing)
        if name is None or name.type == "PER" or word not in ("he", "she"):
            return "doubtful"
    return "speaker" if word in ("i", "we") else word if word in ("it", "they") else "person"


def _directed(tree: Tree, verb: int) -> int | None:
    """The name in "urged Acme to..." and "called on Acme to..."."""
    token = tree.tokens[verb]
    lemma, after = tree.tokens[token.head].lemma, token.head + 1
    if token.dep in ("xcomp", "advcl") and (lemma, tree.word(after)) in APPEALS:
        return tree.child(after, ("pobj",))
    is_directed = token.dep == "xcomp" and (lemma in DIRECTING or token.tag != "VB")
    return tree.child(token.head, ("dobj",)) if is_directed else None


def _agent_of(tree: Tree, noun: int) -> int | None:
    """The name in "a plan by Acme to..."."""
    if tree.is_noun(noun) and tree.word(noun + 1) == "by":
        return tree.child(noun + 1, ("pobj",))
    return None


def _is_intention(tree: Tree, verb: int) -> bool:
    """Whether a verb completes a noun, as in "plans to buy", and so shares that clause's subject."""
    return tree.is_infinitive(verb) and tree.tokens[verb].head not in tree.named
