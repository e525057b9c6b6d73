"""Decides which candidates are kept, and names the step that drops each of the others."""

import re

from relmap_extractor.core.filters import heuristics
from relmap_extractor.core.filters.crf import Filter, Kind
from relmap_extractor.core.rules.candidates import Candidate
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
    if _crosses_dateline(candidate) or _is_party_tag(candidate.tree, candidate.e1):
        return "aside"
    return None if _has_predicate(candidate) else "no_predicate"


def _has_predicate(candidate: Candidate) -> bool:
    """A bare "is" names no relation; "is in" and "is behind" do."""
    tree, link = candidate.tree, candidate.link
    if link is None or tree.tokens[link.key].lemma != "be":
        return link is not None
    return link.preposition is not None and tree.word(link.preposition) in BEING


def _is_party_tag(tree: Tree, name: Mention) -> bool:
    """Whether a name only says whom a politician represents: "Lee, R-Ohio, said"."""
    before = tree.word(name.first - 2) + tree.word(name.first - 1)
    return before in ("r-", "d-") or PARTY_TAG.match(name.name) is not None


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
