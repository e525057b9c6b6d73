"""`relmap query`: ask a corpus's map who did what to whom."""

import shlex
from typing import TYPE_CHECKING, Annotated

import typer

from relmap.errors import InputError
from relmap_cli import terminal

if TYPE_CHECKING:
    from relmap.client import Client
    from relmap.schemas.clusterings import Clustering
    from relmap.schemas.maps import Fact


def corpus_name(name: str | None) -> str | None:
    """Refuse here, in plain words, what no corpus could be called."""
    from pydantic import TypeAdapter, ValidationError

    from relmap.schemas.base import Name

    try:
        return name if name is None else TypeAdapter[str](Name).validate_python(name)
    except ValidationError:
        cause = "is a path, not" if "/" in str(name) else "is not"
        raise InputError(
            f"{name!r} {cause} the name of a corpus.",
            "A name has up to 100 letters, digits, spaces and _.+@()-. `relmap corpora` lists those in use.",
        ) from None


Corpus = Annotated[str, typer.Argument(help="The name of a stored corpus.", callback=corpus_name)]
Participant = Annotated[str | None, typer.Option(help="A name, words of a name, or a type such as ORG.")]
RelationWord = Annotated[str | None, typer.Option(help="A word such as buy. It finds its whole family.")]
Exact = Annotated[bool, typer.Option("--exact", help="Only that word or post, not its family.")]
Day = Annotated[
    str | None,
    typer.Option(
        metavar="YYYY-MM-DD", help="A day or a time: of the document's date, or else of its adding."
    ),
]
New = Annotated[bool, typer.Option("--new", help="Only the facts that the previous map lacked.")]
Negated = Annotated[bool, typer.Option("--include-negated", help="Also what is denied.")]
Possible = Annotated[bool, typer.Option("--include-possible", help="Also what is merely possible.")]


def query(
    context: typer.Context,
    corpus: Corpus,
    subject: Participant = None,
    relation: RelationWord = None,
    exact: Exact = False,
    object: Participant = None,
    since: Day = None,
    until: Day = None,
    new: New = False,
    include_negated: Negated = False,
    include_possible: Possible = False,
    limit: Annotated[int, typer.Option(min=1, max=1000, help="The most facts to show.")] = 20,
    sentences: Annotated[int, typer.Option(min=0, max=20, help="The most sentences for each fact.")] = 1,
    as_json: Annotated[bool, typer.Option("--json", help="Print the answers as JSON.")] = False,
) -> None:
    """Ask who did what to whom. Whatever is left out is a blank."""
    from relmap.schemas.maps import FactQuery
    from relmap_cli import embedded

    asked = FactQuery.model_validate(context.params)
    with embedded.connect("extractor", "clusterer") as client:
        answers = client.clusterer.facts(latest_map(client, corpus).id, asked, sentences, limit)
    if as_json:
        with terminal.output(None) as stream:
            stream.write(answers.model_dump_json().encode() + b"\n")
    elif not answers.items:
        terminal.note("No fact matches.")
    else:
        show_facts(f"{len(answers.items):,} of {answers.total:,} facts", answers.items)


def latest_map(client: "Client", corpus: str) -> "Clustering":
    """A corpus's map, with a warning if it is behind."""
    latest = client.clusterer.map(corpus)
    if latest.behind:
        terminal.note(f"This map is behind its corpus. Refresh it: relmap run --name {shlex.quote(corpus)}")
    return latest.clustering


def show_facts(title: str, facts: "list[Fact]") -> None:
    """Each fact on a line, with its sentences below it."""
    from rich.padding import Padding
    from rich.text import Text

    def line(text: str) -> str:
        return " ".join(terminal.printable(text).split())

    console = terminal.console()
    console.print(line(title), style="bold")
    for fact in facts:
        notes = [f"{fact.support:,} reports"] * (fact.support > 1) + [str(fact.last_date)] * bool(
            fact.last_date
        )
        heading = Text.assemble(
            (line(fact.subject.name), "bold"),
            (f" → {line(fact.marked_relation)} → ", "cyan"),
            (line(fact.object.name), "bold"),
            (f"  ({', '.join(notes)})" if notes else "", "dim"),
        )
        console.print(Padding.indent(heading, 2))
        for relation in fact.sentences:
            console.print(Padding.indent(Text(line(relation.sentence.text), "dim"), 6))
