"""`relmap export`: a corpus's map as a table, a graph or a page."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from relmap.errors import InputError
from relmap_cli import terminal
from relmap_cli.commands.query import (
    Corpus,
    Day,
    Exact,
    Negated,
    New,
    Participant,
    Possible,
    RelationWord,
    latest_map,
)


class Format(StrEnum):
    CSV = "csv"
    GRAPHML = "graphml"
    HTML = "html"


def export(
    context: typer.Context,
    corpus: Corpus,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="map.csv, map.graphml or map.html.", dir_okay=False)
    ] = None,
    format: Annotated[
        Format | None, typer.Option(help="By default the output's suffix, or else CSV.")
    ] = None,
    subject: Participant = None,
    relation: RelationWord = None,
    exact: Exact = False,
    object: Participant = None,
    since: Day = None,
    until: Day = None,
    new: New = False,
    include_negated: Negated = False,
    include_possible: Possible = False,
) -> None:
    """Write a corpus's facts as CSV or GraphML, or its map as one self-contained page."""
    from relmap.schemas.maps import FactQuery
    from relmap_cli import embedded

    suffix = format or (output and output.suffix[1:].lower()) or Format.CSV
    if suffix not in list(Format):
        raise InputError(
            f"{output}: unknown format.", "End the name in .csv, .graphml or .html, or give --format."
        )
    asked = FactQuery.model_validate(context.params)
    is_page = suffix == Format.HTML
    if is_page and asked != FactQuery():
        raise InputError("The page shows the whole map.", "Leave the query out, or export CSV or GraphML.")

    services = embedded.SERVICES if is_page else ("extractor", "clusterer")
    with embedded.connect(*services) as client:
        clustering = latest_map(client, corpus).id
        with terminal.output(output) as stream:
            if is_page:
                stream.write(client.evaluator.request("GET", f"/maps/{clustering}/map.html").content)
            else:
                stream.writelines(
                    client.clusterer.export(clustering, "csv" if suffix == "csv" else "graphml", asked)
                )
