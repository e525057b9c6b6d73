"""The templates, and the functions that they call."""

import datetime
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import urlencode

import jinja2

from relmap.client.peer import route
from relmap.schemas.maps import Fact, Named
from relmap_evaluator.workbench import highlight, network, timeline

HERE = Path(__file__).parent


def url(path: str, /, *segments: object, **query: object) -> str:
    """A path with its `{}` filled in, and a query of the values that are neither None nor False."""
    given = urlencode(
        {name: value for name, value in query.items() if value is not None and value is not False}
    )
    return route(path, *segments) + (f"?{given}" if given else "")


def _counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or f'{noun}s'}"


def _day(date: datetime.date) -> str:
    return f"{date.day} {date:%b} {date.year}"


def _name(entity: Named) -> network.Name:
    return network.Name(entity.name, entity.type)


def _links(facts: Iterable[Fact]) -> tuple[network.Link, ...]:
    return tuple(network.Link(_name(f.subject), _name(f.object), f.marked_relation, f.support) for f in facts)


templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader([HERE / "templates", HERE / "static"]),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.globals.update(url=url, highlight=highlight, layout=network, columns=timeline.columns)
templates.filters.update(
    number="{:,}".format,
    counted=_counted,
    day=_day,
    node=_name,
    links=_links,
    moment=lambda time: f"{_day(time)}, {time:%H:%M} UTC",
    score=lambda value: "–" if value is None else f"{value:.3f}",
)
