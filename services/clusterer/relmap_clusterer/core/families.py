"""Find the families of clusters that a query's word means."""

from collections.abc import Mapping


def find(query: str, vocabulary: Mapping[str, Mapping[str, int]]) -> set[str]:
    """The families that `query` means, given how often each family uses each predicate key."""
    words = query.lower().split()
    return {family for family, keys in vocabulary.items() if any(word in keys for word in words)}
