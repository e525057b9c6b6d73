"""The steps that draw on a reference's corpus. They ask the extractor first, and only then take a lock."""

from collections import Counter

from relmap.errors import InputError
from relmap.schemas.corpora import PairQuery
from relmap.schemas.references import (
    MAX_SEEDS,
    Add,
    Change,
    NewReference,
    Reference,
    ReferenceEdit,
    Sources,
    Suggestion,
)
from relmap.schemas.relations import Relation
from relmap.service.context import Context
from relmap.service.database import batches
from relmap_evaluator.references import history, store
from relmap_evaluator.references.suggestions import suggest, varied

MAX_FOUND = 1000
"""The most relations of one search that are offered to a cluster."""


def create(context: Context, new: NewReference) -> Reference:
    """Store a reference. Members that lack a sentence get theirs from the corpus, if it has them."""
    bare = [member for member in new.members if member.relation is None]
    found = {relation.id: relation for relation in _look_up(context, new.corpus, [m.id for m in bare])}
    for member in bare:
        member.relation = found.get(member.id)
    with context.database.write() as connection:
        store.create(connection, new)
        return store.read(connection, new.name)


def set_sources(context: Context, name: str, sources: Sources) -> Reference:
    with context.database.read() as connection:
        members = store.members(connection, name) if sources.corpus else []
    found = _look_up(context, sources.corpus, [member.id for member in members if member.relation is None])
    with context.database.write() as connection:
        store.update(connection, name, sources.model_dump(exclude_none=True))
        history.keep_copies(connection, store.find(connection, name).id, found)
        return store.read(connection, name)


def edit(context: Context, name: str, change: ReferenceEdit) -> Change:
    if isinstance(change, Add) and (change.ids or change.search):
        corpus = _corpus(context, name)
        found = _look_up(context, corpus, change.ids)
        if missing := set(change.ids) - {relation.id for relation in found}:
            raise InputError(f"“{corpus}” has no relation “{min(missing)}”.", "Search again.", "ids")
        if change.search:
            found += context.client.extractor.search(corpus, change.search, MAX_FOUND).items
        if not found:
            raise InputError(f"The search finds nothing in “{corpus}”.", field="search")
        change = change.model_copy(update={"relations": change.relations + varied(found)})
    with context.database.write() as connection:
        return history.apply(connection, name, change, context.settings.max_per_wording)


def suggestions(
    context: Context, name: str, cluster: int | None, include_rejected: bool = False
) -> list[Suggestion]:
    """The wordings that share a cluster's pairs of names or, without a cluster, the seeds."""
    with context.database.read() as connection:
        pairs = store.find(connection, name).seeds
        members = [] if cluster is None else store.members(connection, name, cluster)
    relations = [member.relation for member in members if member.relation]
    if cluster is not None:
        pairs = list(dict.fromkeys((relation.e1.name, relation.e2.name) for relation in relations))
    if not pairs:
        return []
    query = PairQuery(pairs=pairs[:MAX_SEEDS], include_rejected=include_rejected)
    found = context.client.extractor.relations_between(_corpus(context, name), query)
    with context.database.read() as connection:
        taken = store.placements(connection, name, (relation.id for relation in found))
    used = Counter(relation.wording for relation in relations)
    return suggest(
        found, taken, {w for w, count in used.items() if count >= context.settings.max_per_wording}
    )


def _corpus(context: Context, name: str) -> str:
    with context.database.read() as connection:
        corpus: str | None = store.find(connection, name).corpus
    if corpus is None:
        raise InputError(f"The reference “{name}” has no corpus to search.", "Give it one.", "corpus")
    return corpus


def _look_up(context: Context, corpus: str | None, ids: list[str]) -> list[Relation]:
    if corpus is None:
        return []
    return [r for batch in batches(ids) for r in context.client.extractor.relations_by_id(corpus, batch)]
