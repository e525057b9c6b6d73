"""Average linkage of weighted items, by the nearest-neighbour chain (Müllner 2011). scipy's has no weights."""

import numpy as np
from numpy.typing import NDArray


def average_linkage(
    similarity: NDArray[np.float32], weights: NDArray[np.float32], threshold: float
) -> NDArray[np.intp]:
    """Merge clusters while their mean similarity reaches `threshold`; label each item by its cluster's first.

    Items at minus infinity never share a cluster. Overwrites `similarity`.
    """
    np.fill_diagonal(similarity, -np.inf)
    weights, parents = weights.copy(), np.arange(len(weights))
    closed = np.zeros_like(weights)  # minus infinity for a cluster that is finished or absorbed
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
                total = weights[kept] + weights[absorbed]
                merged = (weights[kept] * similarity[kept] + weights[absorbed] * similarity[absorbed]) / total
                # Rounding must not lift a mean above both of its parts, or the chain could turn on itself.
                np.minimum(merged, np.maximum(similarity[kept], similarity[absorbed]), out=merged)
                similarity[kept] = similarity[:, kept] = merged
                weights[kept], parents[absorbed], closed[absorbed] = total, kept, -np.inf
            else:
                chain.append(nearest)
    for item, parent in enumerate(parents):
        parents[item] = parents[parent]
    return parents
