"""Lay out labelled, directed edges for drawing as SVG."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from relmap_evaluator.workbench.forces import arrange

WIDTH, NARROW, NODE_HEIGHT, ROW = 1040, 380, 28, 40
LONGEST = 28
"""Characters of a name or a label. The rest shows on hovering."""


class Name(NamedTuple):
    """An entity."""

    text: str
    type: str


class Link(NamedTuple):
    """A fact between two entities."""

    source: Name
    target: Name
    label: str
    weight: int


@dataclass
class Node:
    """A box, by its centre."""

    name: Name
    x: float
    y: float
    centre: bool = False

    @property
    def label(self) -> str:
        return _shorten(self.name.text)

    @property
    def width(self) -> float:
        return _width(self.name.text) + 20


@dataclass
class Edge:
    """An SVG path, and where its label goes."""

    link: Link
    path: str
    x: float
    y: float

    @property
    def label(self) -> str:
        return _shorten(self.link.label)

    @property
    def stroke(self) -> float:
        return round(min(1.2 + 0.5 * math.log(self.link.weight), 3.5), 1)


class Drawing(NamedTuple):
    """A network on its canvas."""

    nodes: list[Node]
    edges: list[Edge]
    height: int
    width: int = WIDTH


def around(centre: Name, links: Sequence[Link], rows: int = 11) -> Drawing:
    """One entity between those that act on it, on the left, and those that it acts on, on the right."""
    links = [link for link in _bundle(links) if link.source != link.target]
    incoming = [link for link in links if link.target == centre][:rows]
    outgoing = [link for link in links if link.source == centre][:rows]
    height = ROW * max(len(incoming), len(outgoing), 2)
    hub = Node(centre, WIDTH * (0.5 + 0.2 * (bool(incoming) - bool(outgoing))), height / 2, centre=True)
    nodes, edges = [hub], []
    for side, group in ((-1, incoming), (1, outgoing)):
        near, far = hub.x + side * (hub.width / 2 + 3), hub.x + side * (310 if incoming and outgoing else 420)
        bend = near + side * min(90, abs(far - near) * 0.4)
        for row, link in enumerate(group):
            y = hub.y + ROW * (row - (len(group) - 1) / 2)
            node = Node(link.target if side > 0 else link.source, far, y)
            node.x += side * (node.width / 2 + 3)
            middle = (near + bend) / 2
            if side > 0:
                path = f"M{near:.0f},{hub.y} C{middle:.0f},{hub.y} {middle:.0f},{y} {bend:.0f},{y} H{far:.0f}"
            else:
                curve = f"C{middle:.0f},{y} {middle + 10:.0f},{hub.y} {near - 10:.0f},{hub.y}"
                path = f"M{far:.0f},{y} H{bend:.0f} {curve} H{near:.0f}"
            nodes.append(node)
            edges.append(Edge(link, path, round((bend + far) / 2), y))
    return Drawing(nodes, edges, height)


def below(centre: Name, links: Sequence[Link], rows: int = 12) -> Drawing:
    """One entity above a column of its neighbours, for a phone."""
    links = [link for link in _bundle(links) if link.source != link.target][:rows]
    hub = Node(centre, 0, ROW / 2, centre=True)
    hub.x = hub.width / 2 + 1
    nodes, edges = [hub], []
    for row, link in enumerate(sorted(links, key=lambda link: link.source == centre), 1):
        outward, y = link.source == centre, ROW * (row + 0.6)
        node = Node(link.target if outward else link.source, 0, y)
        node.x = NARROW - node.width / 2 - 1
        end = NARROW - node.width - 5
        branch = f"H{end:.0f}" if outward else f"M{end:.0f},{y} H15"
        nodes.append(node)
        edges.append(Edge(link, f"M14,{hub.y + 14} V{y} {branch}", round(end / 2 + 9), y))
    return Drawing(nodes, edges, ROW * (len(links) + 1) + 4, NARROW)


@lru_cache(maxsize=32)
def overview(links: tuple[Link, ...], narrow: bool = False) -> Drawing:
    """The heaviest links among as many entities as fit, with linked entities near each other."""
    most, width, room = (12, NARROW, 48) if narrow else (28, WIDTH, 19)
    index: dict[Name, int] = {}
    chosen: dict[frozenset[Name], Link] = {}
    for link in _bundle(links):
        ends = frozenset((link.source, link.target))
        if len(ends) == 2 and len(index.keys() | ends) <= most and len(chosen) < most * 1.15:
            chosen.setdefault(ends, link)
            index.setdefault(link.source, len(index))
            index.setdefault(link.target, len(index))
    if not chosen:
        return Drawing([], [], 0)
    pairs = [(index[link.source], index[link.target]) for link in chosen.values()]
    height = 120 + room * len(index)
    sizes: list[tuple[float, float]] = [(_width(name.text) + 42, NODE_HEIGHT + 16) for name in index]
    sizes += [(_width(link.label) + 22, 22) for link in chosen.values()]
    points = arrange(pairs, sizes, (width, height))
    nodes = [Node(name, round(x), round(y)) for name, (x, y) in zip(index, points, strict=True)]
    edges = [
        _straight(link, nodes[index[link.source]], nodes[index[link.target]]) for link in chosen.values()
    ]
    return Drawing(nodes, edges, height, width)


def _bundle(links: Sequence[Link]) -> list[Link]:
    """One link for each ordered pair of entities, heaviest first, with as many of its labels as fit."""
    bundles: dict[tuple[Name, Name], Link] = {}
    for link in sorted(links, key=lambda link: -link.weight):
        if known := bundles.get((link.source, link.target)):
            joined = f"{known.label}, {link.label}"
            fits = len(joined) <= 18 and link.label not in known.label.split(", ")
            link = known._replace(label=joined if fits else known.label, weight=known.weight + link.weight)
        bundles[link.source, link.target] = link
    return sorted(bundles.values(), key=lambda link: -link.weight)


def _straight(link: Link, source: Node, target: Node) -> Edge:
    dx, dy = target.x - source.x, target.y - source.y
    inside = min((target.width / 2 + 3) / max(abs(dx), 1), (NODE_HEIGHT / 2 + 3) / max(abs(dy), 1))
    path = f"M{source.x},{source.y} L{target.x - dx * inside:.0f},{target.y - dy * inside:.0f}"
    return Edge(link, path, source.x + dx / 2, source.y + dy / 2)


def _shorten(text: str) -> str:
    return text if len(text) <= LONGEST else text[: LONGEST - 1].rstrip() + "…"


def _width(text: str) -> float:
    """An estimate in pixels: the server has no font to measure."""
    return sum(4 if c in "iljtfrI .,'" else 9.5 if c.isupper() or c in "mw" else 7.4 for c in _shorten(text))
