"""Decides which candidates are kept, and names the step that drops each of the others."""

import re

from relmap_extractor.core.filters import heuristics
from relmap_extractor.core.filters.crf import Filter, Kind
from relmap_extractor.core.rules.candidates import Candidate
from relmap_extractor.core.rules.predicates import Link
from relmap_extractor.core.rules.subjects import subject_of
from relmap_extractor.core.rules.tree import Tree
from relmap_extractor.core.sentences import Mention

BEING = frozenset({"in", "at", "from", "with", "behind", "on", "against", "near"})
PARTY_TAG = re.compile(r"[RD]-[A-Z](?:\.[A-Z]\.?|[a-z]+\.)$")
DATELINE_WORDS = 12
DASHES = frozenset({"-", "--", "–", "—", ":"})

Verdict = tuple[float | None, str | None]
"""The model's confidence if it was asked, and the step that rejects the candidate."""


def screen(kind: Kind, candidate: Candidate) -> str | None:
    """The rule that drops a candidate before the model sees it."""
    if kind == "paper":
        return heuristics.reject(candidate)
    if candidate.e1.name.casefold() == candidate.e2.name.casefold():
        return "same_name"
    if _crosses_dateline(candidate) or any(
        _is_aside(candidate.tree, e) for e in (candidate.e1, candidate.e2)
    ):
        return "aside"
    link = candidate.link
    if link is None or not _has_predicate(candidate.tree, link):
        return "no_predicate"
    is_indirect = not link.rule and (_has_other_agent(candidate, link.verb) or _is_bystander(candidate))
    return "no_predicate" if is_indirect else None


def _has_predicate(tree: Tree, link: Link) -> bool:
    """A bare "is" names no relation; "is in" and "is behind" do."""
    if tree.tokens[link.key].lemma != "be":
        return True
    return link.preposition is not None and tree.word(link.preposition) in BEING


def _has_other_agent(candidate: Candidate, verb: int | None) -> bool:
    """Whether an infinitive is another's doing. Acme joins nothing in "Lee left Acme to join Borg"."""
    tree = candidate.tree
    if verb is None or not tree.is_infinitive(verb):
        return False
    subject, steps = subject_of(tree, verb)
    name = tree.phrase_head(candidate.up[0])
    if subject is None or tree.phrase_head(subject) == name or tree.named.get(subject) is candidate.e1:
        return False
    if "object" in steps:
        return tree.tokens[subject].pos == "PROPN"
    return "advcl" in steps and tree.tokens[name].dep in ("dobj", "pobj") and subject not in candidate.up


def _is_bystander(candidate: Candidate) -> bool:
    """Whether E2 is a source, opens a clause ("rose 3% and Borg 2%") or places a name ("met Lee of Borg")."""
    tree, down = candidate.tree, candidate.down
    if "according" in map(tree.word, down):
        return True
    if down and (name := tree.tokens[down[-1]]).dep == "conj" and tree.tokens[name.head].pos == "VERB":
        return tree.shape[candidate.e2.last + 1 : candidate.e2.last + 2] not in ",."
    if len(down) < 3 or tree.word(down[-2]) != "of":
        return False
    return tree.tokens[down[-3]].pos == "PROPN" and not tree.is_noun(down[-3])


def _is_aside(tree: Tree, name: Mention) -> bool:
    """Whether a name only gives a seat, a gloss or a stance: Lee, R-Ohio; Acme (Oslo); anti-Lee."""
    before = tree.word(name.first - 2), tree.word(name.first - 1)
    if (before[1], tree.word(name.last + 1)) == ("(", ")"):  # an acronym takes its name's part
        return not tree.tokens[name.first].text.isupper() or name.last + 2 == len(tree.tokens)
    return "".join(before) in ("r-", "d-", "pro-", "anti-") or PARTY_TAG.match(name.name) is not None


def _crosses_dateline(candidate: Candidate) -> bool:
    """Whether E1 only says where a story comes from: "OSLO (Agency) - Acme has..."."""
    tree, e1 = candidate.tree, candidate.e1
    if e1.first > DATELINE_WORDS or e1.type == "PER":
        return False
    words = [token.text for token in tree.tokens[: candidate.e2.first]]
    dashes = [i for i, word in enumerate(words) if word in DASHES and not _is_hyphen(tree, i)]
    if len(dashes) != 1 or not e1.last < dashes[0] <= DATELINE_WORDS:
        return False
    # What follows a dateline opens a sentence, and what follows "Acme -" in an aside does not.
    around = [*words[: dashes[0]], tree.tokens[dashes[0] + 1].text]
    return not any(word.islower() for word in around)


def _is_hyphen(tree: Tree, i: int) -> bool:
    return tree.word(i) == "-" and tree.tokens[i - 1].end == tree.tokens[i].start


def judge(model: Filter, candidate: Candidate, threshold: float) -> Verdict:
    """Apply a filter's rules, then its model."""
    if step := screen(model.kind, candidate):
        return None, step
    confidence = model.confidence(candidate)
    return confidence, None if confidence >= threshold else "crf"
