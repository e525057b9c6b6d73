"""What the default filter sees of a candidate: the roles of its names, its path and its surface."""

import re

from relmap_extractor.core.candidates import Candidate
from relmap_extractor.core.predicates import Link
from relmap_extractor.core.subjects import subject_of
from relmap_extractor.core.tree import PREPOSITIONS, Tree
from relmap_extractor.core.words import (
    AFFILIATES,
    COPULAS,
    EVENTS,
    KINDS,
    LIGHT,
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
NOUN_PHRASE = re.compile(r"D?[JNH-]*[NH]")
VERB_GROUP = re.compile(r"M?J?V(?:J?P?V)*J?")
ASIDE = re.compile(r"^,[^,]*,")


def features(candidate: Candidate) -> list[str]:
    """Names of the features that hold."""
    link = candidate.link
    if link and link.rule:
        return [f"verbless {feature}" for feature in _construction(candidate, link)]
    return [*_grammar(candidate), *_surface(candidate)]


def _grammar(candidate: Candidate) -> list[str]:
    tree, link, up, down = candidate.tree, candidate.link, candidate.up, candidate.down
    tokens = tree.tokens
    climb, descent = _steps(tree, up[:-1]), _steps(tree, down)
    types = f"{candidate.e1.type} {candidate.e2.type}"
    found = [
        "bias",
        f"types {types}",
        f"path {climb} {descent}",
        f"climb {climb}",
        f"descent {descent}",
        f"ends {climb[:1]} {descent[-1:]}",
        f"first {climb[:1]} {candidate.e1.type}",
        f"last {descent[-1:]} {candidate.e2.type}",
        f"lengths {min(len(climb), 4)} {min(len(descent), 5)}",
        f"length {min(len(climb) + len(descent), 8)}",
        *(f"up {step}" for step in climb),
        *(f"down {step}" for step in descent),
        *(f"down {above} {below}" for above, below in zip(descent, descent[1:], strict=False)),
    ]
    if link is None or link.verb is None:
        return [*found, "no verb", f"no verb {climb} {descent}"]
    verb = tokens[link.verb]
    below = down[down.index(link.verb) + 1 :] if link.verb in down else down
    subject, steps = _subject_role(tree, link.verb, up[0], candidate.e1.type)
    role = " ".join(_steps(tree, below))
    reach = "near" if role in ("dobj", "prep", "attr") else "noun" if role in NEAR_NOUN else "far"
    preposition = "" if link.preposition is None else tree.word(link.preposition)
    kind = "copula" if verb.lemma in COPULAS else "light" if verb.lemma in LIGHT else "full"
    nouns = [tokens[i].lemma for i in below[:-1] if tokens[i].pos == "NOUN"]
    direct = subject == "is"
    between = candidate.e1.last < link.verb < candidate.e2.first
    found += [
        f"subject {subject}",
        f"subject {subject} {reach}",
        f"subject {subject} {steps}",
        f"frame {direct} {role}",
        f"frame {direct} {role} {preposition}",
        f"frame {direct} {reach} {types}",
        f"frame {direct} {reach} {preposition} {candidate.e2.type}",
        f"frame {direct} {role} {kind}",
        f"frame {direct} {reach} {between} {link.passive}",
        f"verb {verb.lemma}",
        f"verb {direct} {verb.lemma} {preposition}",
        f"verb {direct} {verb.tag} {verb.dep}",
        f"gap {direct} {reach} {_bucket(candidate.e2.first - link.verb)}",
        f"lead {direct} {reach} {_bucket(link.verb - candidate.e1.last)}",
        f"after {direct} {reach} {_next(tree, candidate.e2.last)}",
        *(f"step {direct} {step}" for step in steps),
        *(f"step {direct} {reach} {step}" for step in steps),
        *(f"noun {direct} {noun}" for noun in nouns),
        *(f"class {direct} {reach} {CLASSES.get(noun)} {preposition}" for noun in nouns),
    ]
    if preposition and (thing := tree.child(link.verb, ("dobj",))) is not None and thing not in below:
        found.append(f"object {direct} {reach} {tokens[thing].pos} {preposition}")
    return found


NEAR_NOUN = frozenset({"dobj prep", "attr prep", "prep prep", "acomp prep", "advmod prep"})


def _subject_role(tree: Tree, verb: int, name: int, kind: str) -> tuple[str, list[str]]:
    """Whether E1 is the verb's subject, a part of it, or something else."""
    subject, steps = subject_of(tree, verb)
    if subject is None:
        return "none", steps
    if tree.phrase_head(name) == tree.phrase_head(subject) or tree.named.get(subject) is tree.named[name]:
        return "is", steps
    line = tree.lineage(name)
    if subject in line:
        return (
            f"in {_steps(tree, line[: line.index(subject)])[:2]} {CLASSES.get(tree.tokens[subject].lemma)}",
            steps,
        )
    if tree.tokens[subject].pos == "PRON":
        return f"pronoun {(tree.word(subject) in ('he', 'she')) == (kind == 'PER')}", steps
    return "other", steps


def _steps(tree: Tree, path: list[int]) -> list[str]:
    """A path's labels, without those that keep a noun's role: lists, appositions, a preposition's object."""
    tokens = tree.tokens
    return [
        SAME_DEPS.get(tokens[i].dep, tokens[i].dep)
        for i in path
        if not (tokens[i].dep == "pobj" and tokens[tokens[i].head].dep in PREPOSITIONS)
        and not (tokens[i].dep in ("conj", "appos") and not tree.is_verb(i))
    ]


def _surface(candidate: Candidate) -> list[str]:
    """The words alone, for when the parse is wrong."""
    tree, e1, e2 = candidate.tree, candidate.e1, candidate.e2
    tokens = tree.tokens
    mid = _outline(tree.shape[e1.last + 1 : e2.first])
    bare = ASIDE.sub("", mid)
    before, after = _previous(tree, e1.first), _next(tree, e2.last)
    verbs = [tokens[i].lemma for i in candidate.mid if tree.shape[i] == "V"]
    return [
        f"outline {bare if len(bare) < 7 else 'long'}",
        f"outline {bare if len(bare) < 5 else 'long'} {after in 'NS'} {before == 'P'}",
        f"opens {mid[:1]}",
        f"opens {mid[:2]}",
        f"opens {bare[:2]} {before}",
        f"closes {mid[-1:]}",
        f"closes {mid[-2:]}",
        f"closes {mid[-3:]}",
        f"closes {mid[-1:]} {after}",
        f"before {before}",
        f"after {after}",
        f"after {_outline(tree.shape[e2.last + 1 : e2.last + 6])[:2]}",
        f"words {_bucket(len(candidate.mid))}",
        f"clauses {min(bare.count('V'), 3)}",
        f"speech {any(verb in SPEECH for verb in verbs)} {'R' in mid}",
        f"word before {tree.word(e1.first - 1) if before == 'P' else ''}",
        f"last word {tree.word(e2.first - 1) if tree.shape[e2.first - 1] in 'PDC,' else ''}",
        *(f"holds {letter}" for letter in sorted(set(bare))),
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
