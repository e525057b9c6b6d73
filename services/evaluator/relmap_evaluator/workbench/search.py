"""The paper's search form, which the corpus's pages and the reference builder share."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from fastapi import Depends

from relmap.client.extractor import ExtractorClient
from relmap.schemas.base import Page
from relmap.schemas.corpora import RelationQuery
from relmap_evaluator.workbench.pages import PAGE

BLANK = dict.fromkeys(RelationQuery.model_fields) | {"group": None}
"""Query parameters that clear a search."""


@dataclass
class Search:
    """A search as a form sends it, with blank fields."""

    t1: str = ""
    e1: str = ""
    mid: str = ""
    e2: str = ""
    t2: str = ""
    wording: str | None = None
    """Here a blank counts: it is the wording of two names that touch."""
    rejected_by: str = ""
    include_rejected: bool = False
    group: Literal["wordings", "pairs", "sentences"] = "wordings"
    cursor: str | None = None

    @property
    def query(self) -> RelationQuery:
        typed = {name: getattr(self, name).strip() or None for name in ("t1", "e1", "mid", "e2", "t2")}
        rejected = self.include_rejected or bool(self.rejected_by)
        return RelationQuery(
            **typed, wording=self.wording, include_rejected=rejected, rejected_by=self.rejected_by or None
        )

    def run(self, extractor: ExtractorClient, corpus: str) -> Page[Any]:
        if self.group == "wordings":
            return extractor.expressions(corpus, self.query, PAGE, self.cursor)
        if self.group == "pairs":
            return extractor.pairs(corpus, self.query, PAGE, self.cursor)
        return extractor.search(corpus, self.query, PAGE, self.cursor)


Searched = Annotated[Search, Depends()]
