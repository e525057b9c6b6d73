"""Lay out labelled, directed edges for drawing as SVG."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

WIDTH, NODE_HEIGHT, ROW = 1040, 28, 40
LONGEST = 26
"""Characters of a name or a label. The rest shows on hovering."""

Points = NDArray[np.float64]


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
    """A network, `WIDTH` wide."""

    nodes: list[Node]
    edges: list[Edge]
    height: int


def around(centre: Name, links: Sequence[Link], rows: int = 11) -> Drawing:
    """One entity between those that act on it, on the left, and those that it acts on, on the right."""
    links = [link for link in _bundle(links) if link.source != link.target]
    incoming = [link for link in links if link.target.text == centre.text][:rows]
    outgoing = [link for link in links if link.source.text == centre.text][:rows]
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


@lru_cache(maxsize=32)
def overview(links: tuple[Link, ...], most: int = 28) -> Drawing:
    """The heaviest links among at most `most` entities, with linked entities near each other."""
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
    pairs = np.array([(index[link.source], index[link.target]) for link in chosen.values()])
    height = min(120 + 20 * len(index), 640)
    widths = [_width(name.text) + 20 for name in index] + [_width(link.label) for link in chosen.values()]
    points = _separate(_embed(len(index), pairs), pairs, np.array(widths), height)
    nodes = [Node(name, round(x), round(y)) for name, (x, y) in zip(index, points, strict=True)]
    edges = [
        _straight(link, nodes[index[link.source]], nodes[index[link.target]]) for link in chosen.values()
    ]
    return Drawing(nodes, edges, height)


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


def _embed(count: int, pairs: NDArray[np.int64]) -> Points:
    """Points in the unit square whose distances follow path lengths, by stress majorisation."""
    hops = np.full((count, count), np.inf)
    hops[pairs[:, 0], pairs[:, 1]] = hops[pairs[:, 1], pairs[:, 0]] = 1
    for via in range(count):
        hops = np.minimum(hops, hops[:, via, None] + hops[via])
    hops[np.isinf(hops)] = 3
    weights = hops**-2 * (1 - np.eye(count))
    points = np.random.default_rng(0).normal(size=(count, 2))
    for _ in range(150):
        gaps = points[:, None] - points
        wanted = points + gaps * (hops / (np.linalg.norm(gaps, axis=2) + 1e-9))[..., None]
        points = (weights[..., None] * wanted).sum(axis=1) / weights.sum(axis=1)[:, None]
    points = points @ np.linalg.svd(points - points.mean(axis=0))[2].T  # the long axis lies flat
    return np.asarray((points - points.min(axis=0)) / (np.ptp(points, axis=0).clip(min=1)))


def _separate(unit: Points, pairs: NDArray[np.int64], widths: Points, height: int) -> Points:
    """Stretch the points over the canvas, then push apart the boxes and labels that overlap."""
    count = len(unit)
    sources, targets = np.eye(count)[pairs[:, 0]], np.eye(count)[pairs[:, 1]]
    place = np.vstack(
        [np.eye(count), (sources + targets) / 2]
    )  # each box's and label's centre, from the points
    heights = np.where(np.arange(len(widths)) < count, NODE_HEIGHT + 16, 22)
    halves = np.column_stack([widths + 22, heights]) / 2
    low, high = halves[:count], np.array([WIDTH, height]) - halves[:count]
    points = low + unit * (high - low)
    for _ in range(80):
        boxes = place @ points
        gaps = boxes[:, None] - boxes
        overlap = (halves[:, None] + halves - np.abs(gaps)).clip(min=0)
        easier = overlap == np.minimum(overlap[..., :1], overlap[..., 1:])
        push = place.T @ (np.sign(gaps) * overlap * easier).sum(axis=1)
        push += _off_edges(points, sources @ points, targets @ points, halves[:count], sources + targets)
        if np.abs(push).max() < 0.5:
            break
        points = (points + 0.5 * push).clip(low, high)
    return np.asarray(points)


def _off_edges(points: Points, starts: Points, ends: Points, halves: Points, joined: Points) -> Points:
    """Push each box sideways off the edges that run under it, which would seem to end there."""
    lengths = np.linalg.norm(ends - starts, axis=1, keepdims=True) + 1e-9
    along = (ends - starts) / lengths
    across = along[:, ::-1] * [-1, 1]
    ahead, aside = (axis @ points.T - (axis * starts).sum(axis=1, keepdims=True) for axis in (along, across))
    depth = (np.abs(across) @ halves.T - np.abs(aside)).clip(min=0) * (ahead > 0) * (ahead < lengths)
    force = np.sign(aside) * depth * (1 - joined)
    return np.asarray(force.T @ across - joined.T @ (force.sum(axis=1, keepdims=True) * across) / 3)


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
