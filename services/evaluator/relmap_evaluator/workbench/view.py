"""The corpus and the map that a page is about.

`/corpora/{corpus}/…` follows a corpus's latest map, so bookmarks last. `/maps/{clustering}/…` stays on one.
"""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request

from relmap.client.clusterer import ClustererClient
from relmap.errors import NotFoundError, RelmapError, UnavailableError
from relmap.schemas.clusterings import Clustering
from relmap.schemas.maps import Edit
from relmap.service.routing import Ctx
from relmap_evaluator.workbench.templating import url


class NoMapError(NotFoundError):
    """The corpus has no map, and its page offers to build one."""


@dataclass
class View:
    """What the navigation, the notices and the links of a page need."""

    corpus: str | None
    clustering: Clustering | None = None
    behind: bool = False
    pinned: bool = False
    fault: RelmapError | None = None
    """Why the clusterer gave no map."""
    edit: Edit | None = None
    """The one that the user has just made."""

    @property
    def title(self) -> str:
        return self.corpus or "Posted relations"

    @property
    def id(self) -> str:
        """The map's id, for a page that cannot do without one."""
        if self.clustering is None:
            raise self.fault or NoMapError(f"“{self.corpus}” has no map yet.")
        return self.clustering.id

    @property
    def editable(self) -> bool:
        return bool(self.clustering and self.clustering.is_map)

    def url(self, page: str = "", /, **query: object) -> str:
        """A page of the map."""
        if self.pinned:
            return url(f"/maps/{{}}{page}", self.id, **query)
        return self.corpus_url(page, **query)

    def corpus_url(self, page: str = "", /, **query: object) -> str:
        return url(f"/corpora/{{}}{page}", self.corpus, **query)


def _view(request: Request, context: Ctx, done: str | None = None) -> View:
    view = _find(context.client.clusterer, request.path_params)
    if done and view.corpus and view.clustering:
        view.edit = next(
            (edit for edit in context.client.clusterer.edits(view.corpus) if edit.id == done), None
        )
    return view


def _find(clusterer: ClustererClient, path: dict[str, str]) -> View:
    if "clustering" in path:
        clustering = clusterer.clustering(path["clustering"])
        return View(clustering.corpus, clustering, pinned=True)
    try:
        latest = clusterer.map(path["corpus"])
    except NotFoundError:
        return View(path["corpus"])
    except UnavailableError as fault:
        return View(path["corpus"], fault=fault)
    return View(latest.corpus, latest.clustering, bool(latest.behind))


Viewed = Annotated[View, Depends(_view)]
