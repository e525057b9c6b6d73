"""The paper's rules for dropping a candidate (Wang et al. 2011): three on its words, and one on repeats."""

import hashlib
from collections.abc import Iterable, Iterator

from relmap.schemas.relations import Relation
from relmap_extractor.core.rules.candidates import Candidate

MAX_WORDS = 10
REPORTING = frozenset({"say", "add", "state", "report", "claim", "declare", "explain", "note"})


def reject(candidate: Candidate) -> str | None:
    """The first heuristic that a candidate fails."""
    tree = candidate.tree
    words = [i for i in candidate.mid if tree.tokens[i].pos != "PUNCT"]
    verbs = [tree.tokens[i] for i in words if tree.is_verb(i)]
    if any(verb.lemma in REPORTING for verb in verbs):
        return "reported_speech"
    if len(words) > MAX_WORDS:
        return "distance"
    if sum(verb.lemma not in ("be", "have", "do") for verb in verbs) > 1:
        return "verbs"
    return None


def repeat_key(relation: Relation) -> str:
    """Equal for the same relation in the same words, as syndicated copy has it."""
    parts = (relation.pre, relation.e1.text, relation.mid, relation.e2.text, relation.post)
    words = "\t".join(" ".join(part.casefold().split()) for part in parts)
    return hashlib.blake2b(words.encode(errors="surrogatepass"), digest_size=12).hexdigest()


def mark_repeats(relations: Iterable[Relation]) -> Iterator[Relation]:
    """Reject each kept relation that repeats an earlier one."""
    seen: set[str] = set()
    for relation in relations:
        if relation.rejected_by is None:
            key = repeat_key(relation)
            if key in seen:
                relation = relation.model_copy(update={"rejected_by": "repeat"})
            seen.add(key)
        yield relation
