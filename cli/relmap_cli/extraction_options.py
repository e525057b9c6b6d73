"""The options that every command which extracts has in common."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

if TYPE_CHECKING:
    from relmap.schemas.extraction import ExtractionOptions


def _option(*names: str, **details: Any) -> Any:
    return typer.Option(*names, rich_help_panel="Extraction", **details)


Paths = Annotated[
    list[Path],
    typer.Argument(metavar="PATH...", help="Files or folders: text, JSON(L), CSV, HTML, PDF, DOCX, CoNLL-U."),
]
Analyzer = Annotated[
    Literal["spacy", "stanza"] | None, _option(help="What parses and finds names.", show_default="spacy")
]
Filter = Annotated[
    Literal["crf", "paper", "none"] | None,
    _option("--filter", help="What tells true relations from false ones.", show_default="crf"),
]
Threshold = Annotated[
    float | None,
    _option(min=0, max=1, help="The least confidence that the filter keeps.", show_default="0.5"),
]
WatchList = Annotated[
    Path | None,
    _option(metavar="FILE", help="Your own names: CSV, TSV or JSON with name, type and aliases."),
]
EntityTypes = Annotated[
    list[str] | None,
    _option(
        "--entity-type", metavar="TYPE", help="A type to find besides PER, ORG and LOC, such as PRODUCT."
    ),
]


def extraction_options(
    analyzer: Analyzer = None,
    filter: Filter = None,
    threshold: Threshold = None,
    watch_list: WatchList = None,
    entity_types: EntityTypes = None,
) -> "ExtractionOptions":
    """The options, with `model_fields_set` holding only those that the user gave."""
    from relmap.formats.watch_lists import read_watch_list
    from relmap.schemas.extraction import ExtractionOptions

    added = [
        part.strip().upper() for label in entity_types or () for part in label.split(",") if part.strip()
    ]
    given = {
        "analyzer": analyzer,
        "filter": filter,
        "threshold": threshold,
        "watch_list": watch_list and read_watch_list(watch_list),
        "entity_types": list(dict.fromkeys(ExtractionOptions().entity_types + added)) if added else None,
    }
    return ExtractionOptions.model_validate(
        {name: value for name, value in given.items() if value is not None}
    )
