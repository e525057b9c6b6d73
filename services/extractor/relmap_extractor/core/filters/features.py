"""What the default filter sees of a candidate: the roles of its names, its path and its surface."""

import re
from itertools import pairwise

from relmap_extractor.core.rules.candidates import Candidate
from relmap_extractor.core.rules.predicates import Link
from relmap_extractor.core.rules.subjects import subject_of
from relmap_extractor.core.rules.tree import PREPOSITIONS, Tree
from relmap_extractor.core.rules.words import (
    AFFILIATES,
    COPULAS,
    DESCRIPTORS,
    EVENTS,
    KINDS,
    LIGHT,
    PLACES,
    QUANTITIES,
    ROLES,
    SPEECH,
    TIMES,
)

CLASSES = {
    word: name
    for name, words in {
        "time": TIMES,
        "quantity": QUANTITIES,
        "event": EVENTS,
        "kind": KINDS,
        "affiliate": AFFILIATES,
        "role": ROLES,
    }.items()
    for word in words
}
SAME_DEPS = {"nsubjpass": "nsubj", "agent": "prep", "dative": "dobj", "nmod": "compound", "oprd": "attr"}
REACH = {
    **dict.fromkeys(("dobj", "prep", "attr"), "near"),
    **dict.fromkeys(("dobj prep", "attr prep", "prep prep", "acomp prep", "advmod prep"), "noun"),
}
NOUN_PHRASE = re.compile(r"D?[JNH-]*[NH]")
VERB_GROUP = re.compile(r"M?J?V(?:J?P?V)*J?")
ASIDE = re.compile(r"^,[^,]*,")


def features(candidate: Candidate) -> list[str]:
    """Names of the features that hold."""
    link = candidate.link
    if link and link.rule:
        return [f"verbless {feature}" for feature in _construction(candidate, link)]
    roles = ["no verb"] if link is None or link.verb is None else _roles(candidate, link, link.verb)
    return ["bias", *_path(candidate), *roles, *_surface(candidate)]


def _path(candidate: Candidate) -> list[str]:
    tree, e1, e2 = candidate.tree, candidate.e1.type, candidate.e2.type
    climb, descent = _steps(tree, candidate.up[:-1]), _steps(tree, candidate.down)
    up, down = " ".join(climb), " ".join(descent)
    return [
        f"types {e1} {e2}",
        f"path {up} / {down}",
        f"climb {up}",
        f"descent {down}",
        f"ends {climb[:1]} {descent[-1:]}",
        f"first {climb[:1]} {e1}",
        f"last {descent[-1:]} {e2}",
        f"lengths {min(len(climb), 4)} {min(len(descent), 5)}",
        f"length {min(len(climb) + len(descent), 8)}",
        *(f"up {step}" for step in climb),
        *(f"down {step}" for step in descent),
        *(f"down {above} {below}" for above, below in pairwise(descent)),
    ]


def _roles(candidate: Candidate, link: Link, verb: int) -> list[str]:
    """How each name stands to the verb."""
    tree, e1, e2, down = candidate.tree, candidate.e1, candidate.e2, candidate.down
    tokens, lemma = tree.tokens, candidate.tree.tokens[verb].lemma
    below = down[down.index(verb) + 1 :] if verb in down else down
    subject, steps = _subject_role(tree, verb, candidate.up[0], e1.type)
    role = " ".join(_steps(tree, below))
    reach = REACH.get(role, "far")
    direct = subject == "is"
    frame = f"{direct} {reach}"
    preposition = "" if link.preposition is None else tree.word(link.preposition)
    weight = (
        "copula" if lemma in COPULAS else "light" if lemma in LIGHT else "speech" if lemma in SPEECH else ""
    )
    lead, tail = _outline(tree.shape[e1.last + 1 : verb]), _outline(tree.shape[verb + 1 : e2.first])
    found = [
        f"subject {subject}",
        f"subject {subject} {reach}",
        f"frame {direct} {role}",
        f"frame {direct} {role} {preposition}",
        f"frame {frame} {e1.type} {e2.type}",
        f"frame {frame} {preposition} {e2.type}",
        f"weight {frame} {weight} {tail[-1:]}",
        f"verb {lemma}",
        f"verb {direct} {lemma} {preposition}",
        f"gap {frame} {_bucket(e2.first - verb)}",
        f"lead {direct} {ASIDE.sub('', lead)[:4]}",
        f"tail {direct} {tail[:5]}",
        f"tail {frame} {tail[-2:]} {'V' in tail}",
        f"next {frame} {_next(tree, e2.last)}",
        *(f"step {direct} {step}" for step in steps),
        *(f"step {frame} {step}" for step in steps),
    ]
    for i in below[:-1]:
        word = tokens[i].lemma
        if tokens[i].pos == "PROPN":
            found.append(f"through name {direct} {tokens[below[-1]].dep}")
        elif tokens[i].pos == "NOUN":
            found += [f"noun {direct} {word}", f"class {frame} {CLASSES.get(word)} {preposition}"]
        else:
            found.append(f"through {direct} {word}")
    if preposition and (thing := tree.child(verb, ("dobj",))) is not None and thing not in below:
        found.append(f"object {frame} {tokens[thing].pos} {preposition}")
    return found


def _subject_role(tree: Tree, verb: int, name: int, kind: str) -> tuple[str, list[str]]:
    """Whether E1 is the verb's subject, a part of it, or something else."""
    subject, steps = subject_of(tree, verb)
    if subject is None:
        return "none", steps
    if steps and steps[0].startswith(("it-", "person-")) and steps[0].startswith("it-") == (kind == "PER"):
        return "disagrees", steps
    if any(step.startswith("doubtful") for step in steps):
        return "doubtful", steps
    if tree.phrase_head(name) == tree.phrase_head(subject) or tree.named.get(subject) is tree.named[name]:
        return "is", steps
    line = tree.lineage(name)
    if subject in line:
        inside = _steps(tree, line[: line.index(subject)])
        return f"in {inside[:2]} {CLASSES.get(tree.tokens[subject].lemma)}" if inside else "is", steps
    if tree.tokens[subject].pos == "PRON":
        return f"pronoun {(tree.word(subject) in ('he', 'she')) == (kind == 'PER')}", steps
    return "other", steps


def _steps(tree: Tree, path: list[int]) -> list[str]:
    """A path's labels, without those that keep a noun's role."""
    return [SAME_DEPS.get(tree.tokens[i].dep, tree.tokens[i].dep) for i in path if not _keeps_role(tree, i)]


def _keeps_role(tree: Tree, i: int) -> bool:
    """Whether a word stands for its head: in a list, an apposition, "the Acme group", "the city of Oslo"."""
    token = tree.tokens[i]
    head = tree.tokens[token.head]
    if token.dep in ("conj", "appos"):
        return not tree.is_verb(i)
    if token.dep in ("compound", "nmod") and token.head == i + 1:
        if i in tree.named and tree.named[i].type == "LOC":  # "a Norway company" is not Norway
            return head.text in ("government", "team")
        return head.text in DESCRIPTORS or (
            head.pos == "PROPN" and not head.text.islower() and head.lemma not in ROLES
        )
    if token.dep == "prep" and head.pos == "NOUN":
        return token.lemma in ("include", "like") or (token.lemma == "of" and head.lemma in PLACES)
    return token.dep == "pobj" and head.dep in PREPOSITIONS


def _surface(candidate: Candidate) -> list[str]:
    """The words alone, for when the parse is wrong."""
    tree, e1, e2 = candidate.tree, candidate.e1, candidate.e2
    tokens, shape = tree.tokens, tree.shape
    mid, rest = _outline(shape[e1.last + 1 : e2.first]), _outline(shape[e2.last + 1 : e2.last + 8])
    bare = ASIDE.sub("", mid)
    before, after = _previous(tree, e1.first), _next(tree, e2.last)
    verbs = [tokens[i].lemma for i in candidate.mid if shape[i] == "V"]
    return [
        f"outline {bare if len(bare) < 7 else 'long'}",
        f"opens {mid[:1]}",
        f"opens {mid[:2]}",
        f"opens {bare[:2]} {before}",
        f"closes {mid[-1:]}",
        f"closes {mid[-2:]}",
        f"closes {mid[-3:]}",
        f"closes {mid[-1:]} {after}",
        f"before {before}",
        f"before {tokens[e1.first - 1].tag if e1.first else ''} {e1.type}",
        f"after {after}",
        f"after {after} {e2.type}",
        f"rest {rest[:2]}",
        f"rest {rest[:3]}",
        f"rest {rest.lstrip('N')[:1]} {tokens[e2.last + 1].tag if rest else ''}",
        f"clauses {min(bare.count('V'), 3)}",
        f"prepositions {min(bare.count('P'), 4)}",
        f"speech {not SPEECH.isdisjoint(verbs)} {'R' in mid}",
        *sorted(
            {
                *[f"holds {letter}" for letter in bare],
                *[f"mid verb {verb}" for verb in verbs],
                *[f"mid word {tokens[i].lemma}" for i in candidate.mid if shape[i] in "PBCWRM,"],
                *[f"mid label {tokens[i].dep}" for i in candidate.mid],
                *[f"trails {tokens[i].dep}" for i in tree.children[candidate.up[0]] if i > e1.last],
            }
        ),
    ]


def _construction(candidate: Candidate, link: Link) -> list[str]:
    """Features for a verbless candidate, which shares none with the others."""
    tree, e1, e2, rule = candidate.tree, candidate.e1, candidate.e2, link.rule
    lemma = tree.tokens[link.key].lemma
    kind = CLASSES.get(lemma)
    mid = tree.shape[e1.last + 1 : e2.first].replace("E", "N")
    path = f"{_steps(tree, candidate.up[:-1])} {_steps(tree, candidate.down)}"
    on_path = link.key in candidate.up or link.key in candidate.down
    preposition = "" if link.preposition is None else tree.word(link.preposition)
    following = tree.tokens[e2.last + 1].lemma if tree.is_noun(e2.last + 1) else ""
    return [
        "bias",
        f"rule {rule}",
        f"types {rule} {e1.type} {e2.type}",
        f"class {rule} {kind}",
        f"class {rule} {kind} {e1.type} {e2.type}",
        f"known {kind is not None} {on_path}",
        f"key {rule} {lemma}",
        f"tag {rule} {tree.tokens[link.key].tag}",
        f"preposition {rule} {preposition} {e2.type}",
        f"before {rule} {_previous(tree, e1.first)}",
        f"after {rule} {_next(tree, e2.last)}",
        f"following {rule} {following and CLASSES.get(following)}",
        f"opens {rule} {mid[:1]} {kind is not None}",
        f"comma {rule} {mid.endswith(',')} {_next(tree, e2.last) in ',.'}",
        f"outline {rule} {_outline(mid)}",
        f"words {rule} {_bucket(len(mid))}",
        f"path {rule} {path}",
        f"on path {rule} {on_path}",
        f"verb on path {any(map(tree.is_verb, candidate.up[1:] + candidate.down[:-1]))}",
    ]


def _outline(shape: str) -> str:
    """A shape with each noun phrase and each group of verbs as one letter."""
    return VERB_GROUP.sub("V", NOUN_PHRASE.sub("N", shape.replace("E", "N")))


def _previous(tree: Tree, i: int) -> str:
    """The class of the word before the noun phrase that a token ends."""
    return tree.shape[:i].rstrip("DJNHE-")[-1:] or "^"


def _next(tree: Tree, i: int) -> str:
    return tree.shape[i + 1 : i + 2].replace("E", "N") or "."


def _bucket(count: int) -> int:
    return count if 0 <= count < 4 else -1 if count < 0 else min((count * count).bit_length(), 10)
