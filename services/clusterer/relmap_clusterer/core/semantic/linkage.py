"""Average linkage by the nearest-neighbour chain (Müllner 2011), with the weights that scipy's lacks."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


def average_linkage(
    similarity: Floats, weights: Floats, threshold: float, first: NDArray[np.bool_]
) -> NDArray[np.intp]:
    """Merge clusters while their mean similarity reaches `threshold`. A label is a cluster's lowest item.

    Items at minus infinity never share a cluster. Those marked `first` merge among themselves before the
    others start, so that no stray item can hold them apart. Overwrites `similarity`.
    """
    np.fill_diagonal(similarity, -np.inf)
    weights, items, parents = weights.copy(), np.arange(len(weights)), np.arange(len(weights))
    _link(similarity, weights, parents, threshold, first)
    _link(similarity, weights, parents, threshold, parents == items)
    for item in items:
        parents[item] = parents[parents[item]]
    return parents


def _link(
    similarity: Floats,
    weights: Floats,
    parents: NDArray[np.intp],
    threshold: float,
    active: NDArray[np.bool_],
) -> None:
    closed = np.where(active, 0, -np.inf).astype(np.float32)  # added to a row, it hides who is out of play
    for start in range(len(weights)):
        chain: list[int] = []
        while chain or not closed[start]:
            chain = chain or [start]
            row = similarity[chain[-1]] + closed
            nearest = int(row.argmax())
            if row[nearest] < threshold:
                closed[chain.pop()] = -np.inf
            elif len(chain) > 1 and row[chain[-2]] == row[nearest]:
                kept, absorbed = sorted((chain.pop(), chain.pop()))
                one, other = similarity[kept], similarity[absorbed]
                total = weights[kept] + weights[absorbed]
                mean = (weights[kept] * one + weights[absorbed] * other) / total
                # Rounding must not lift a mean above both of its parts, or the chain could turn on itself.
                similarity[kept] = similarity[:, kept] = np.minimum(mean, np.maximum(one, other))
                weights[kept], parents[absorbed], closed[absorbed] = total, kept, -np.inf
            else:
                chain.append(nearest)
