"""The evaluator's routes for reference clusters."""

from collections.abc import Iterator
from typing import Literal

from relmap.client.peer import Peer, route
from relmap.schemas.base import Page
from relmap.schemas.references import (
    Change,
    Member,
    NewReference,
    Reference,
    ReferenceEdit,
    ReferenceSummary,
    Sources,
    Suggestion,
    Undo,
)


class ReferencesClient(Peer):
    """Build, edit, import and export references."""

    name = "evaluator"

    def create(self, reference: NewReference) -> Reference:
        return self.call(Reference, "POST", "/v1/references", reference)

    def upload(self, name: str, data: bytes, corpus: str | None = None) -> Reference:
        """Make a reference from a TSV, CSV or JSON file."""
        response = self.request("POST", _path(name, "/import"), None, {"corpus": corpus}, content=data)
        return Reference.model_validate_json(response.content)

    def export(self, name: str, format: Literal["tsv", "json"] = "tsv") -> bytes:
        return self.request("GET", _path(name, "/export"), None, {"format": format}).content

    def references(self, corpus: str | None = None) -> Iterator[ReferenceSummary]:
        return self.paged(ReferenceSummary, "/v1/references", corpus=corpus)

    def reference(self, name: str) -> Reference:
        return self.call(Reference, "GET", _path(name))

    def set_sources(self, name: str, sources: Sources) -> Reference:
        return self.call(Reference, "PATCH", _path(name), sources)

    def delete(self, name: str) -> None:
        self.request("DELETE", _path(name))

    def members(self, name: str) -> list[Member]:
        """Every relation with its cluster, all from one revision."""
        return NewReference.model_validate_json(self.export(name, "json")).members

    def member_page(
        self, name: str, cluster: int | None = None, limit: int = 50, cursor: str | None = None
    ) -> Page[Member]:
        """One page of the members, of a cluster's if it is given."""
        return self.page(Member, _path(name, "/members"), cluster=cluster, limit=limit, cursor=cursor)

    def edit(self, name: str, edit: ReferenceEdit) -> Change:
        return self.call(Change, "POST", _path(name, "/changes"), edit)

    def changes(self, name: str) -> Iterator[Change]:
        """Newest first."""
        return self.paged(Change, _path(name, "/changes"))

    def undo(self, name: str, number: int | None = None, editor: str | None = None) -> Change:
        return self.call(Change, "POST", _path(name, "/undo"), Undo(number=number, editor=editor))

    def suggestions(
        self, name: str, cluster: int | None = None, limit: int = 20, include_rejected: bool = False
    ) -> list[Suggestion]:
        """The wordings that share a cluster's pairs of names or, without a cluster, the seeds."""
        params = {"cluster": cluster, "limit": limit, "include_rejected": include_rejected}
        return self.page(Suggestion, _path(name, "/suggestions"), **params).items


def _path(name: str, rest: str = "") -> str:
    return route("/v1/references/{}", name) + rest
