"""Place a small graph's nodes so that linked ones are near and nothing is hidden."""

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]


def arrange(
    pairs: list[tuple[int, int]], sizes: list[tuple[float, float]], canvas: tuple[int, int]
) -> Points:
    """The nodes' centres. `sizes` are those of the nodes' boxes, then of the label on each pair's edge."""
    edges = np.array(pairs)
    unit = _embed(len(sizes) - len(pairs), edges)
    upright = canvas[1] > canvas[0]
    return _separate(unit[:, ::-1] if upright else unit, edges, np.array(sizes) / 2, np.array(canvas))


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


def _separate(unit: Points, pairs: NDArray[np.int64], halves: Points, canvas: Points) -> Points:
    """Stretch the points over the canvas, then push apart the boxes and labels that overlap."""
    count = len(unit)
    sources, targets = np.eye(count)[pairs[:, 0]], np.eye(count)[pairs[:, 1]]
    place = np.vstack(
        [np.eye(count), (sources + targets) / 2]
    )  # each box's and label's centre, from the points
    low, high = halves[:count], canvas - halves[:count]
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
