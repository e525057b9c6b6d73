"""Partitions as callers give them, turned into arrays of cluster numbers over the same items."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import chain, count, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from relmap.errors import InputError, TooLargeError

Ints = NDArray[np.int64]
Partition = Mapping[Any, Any] | Collection[Any]
"""`{item: label}`, `[[items], ...]`, or a flat sequence of labels whose items are their positions."""

MAX_GROUPS = 1000
NO_GROUP = "(no group)"


@dataclass(frozen=True)
class Labelling:
    """Distinct items, each with the position of its label in `names`."""

    items: Sequence[Any]
    """All whole numbers, or all text."""
    codes: Ints
    names: Sequence[Any]

    def codes_of(self, items: Sequence[Any], field: str) -> Ints:
        """The codes of other items, and -1 for those that this labelling lacks."""
        if items == self.items:
            return self.codes
        if type(items) is type(self.items) is range:
            lengths = f"{len(self.items)} and {len(items)}"
            raise InputError(f"The two lists of labels differ in length: {lengths}.", field=field)
        alike = type(items[0]) is type(self.items[0])
        rows = _find(items, self.items) if alike else _find(as_text(items), as_text(self.items))
        return np.where(rows >= 0, self.codes[rows], -1)


@dataclass(frozen=True)
class Alignment:
    """The reference's items, each with its predicted and its reference cluster."""

    predicted: Ints
    """An item that the prediction lacks has a new cluster to itself."""
    reference: Ints
    found: NDArray[np.bool_]
    grouped: NDArray[np.bool_]
    """Whether its predicted cluster holds another item, in the reference or not."""

    def take(self, rows: Ints) -> "Alignment":
        """The same for some of the items."""
        predicted, reference = renumber(self.predicted[rows]), renumber(self.reference[rows])
        return Alignment(predicted, reference, self.found[rows], self.grouped[rows])


def align(predicted: Labelling, reference: Labelling, field: str = "predicted") -> Alignment:
    """Look up each reference item in the prediction."""
    codes = predicted.codes_of(reference.items, field)
    found = codes >= 0
    if not found.any():
        raise InputError(
            f"The {field} clustering and the reference have no item in common: "
            f"one has {text(predicted.items[0])!r:.80}, the other {text(reference.items[0])!r:.80}.",
            "Use the same ids in both.",
            field,
        )
    grouped = found & (np.bincount(predicted.codes) > 1)[codes]
    return Alignment(with_singletons(codes, len(predicted.names)), reference.codes, found, grouped)


def labelling(partition: Partition, field: str) -> Labelling:
    """Check a partition and number its clusters."""
    if isinstance(partition, str) or not isinstance(partition, Collection):
        remedy = "Give a dict or a list; `relmap.formats.partitions.read_partition` reads a file."
        raise InputError(f"`{field}` is a {type(partition).__name__}.", remedy, field)
    if hasattr(partition, "to_dict"):  # a pandas Series would lose its index without a word
        remedy = "Give `.to_dict()` to match items by their index, or `.to_numpy()` by their position."
        raise InputError(f"`{field}` is a {type(partition).__name__}.", remedy, field)
    if isinstance(partition, Mapping):
        items: Sequence[Any] = list(partition)
        codes, names = factorize(partition.values(), field)
        if set(map(type, items)) not in ({int}, {str}):
            refuse_repeats(items := as_text(items), field)  # 1 and "1" are two keys but one item
    elif isinstance(next(iter(partition), ""), list | tuple | set | frozenset | np.ndarray):
        if any(isinstance(cluster, str) or not isinstance(cluster, Collection) for cluster in partition):
            raise InputError(f"`{field}` mixes clusters and labels.", "Make each cluster a list.", field)
        items, names = list(chain.from_iterable(partition)), range(len(partition))
        if not {type(None), list, set, dict}.isdisjoint(map(type, items)):
            raise InputError(f"An item in `{field}` is neither text nor a number.", field=field)
        items = as_text(items)
        codes = np.repeat(np.arange(len(partition)), list(map(len, partition)))
        refuse_repeats(items, field)
    elif isinstance(partition, Set) and partition:
        raise InputError(f"`{field}` is a set of labels, which has no order.", "Give a list.", field)
    else:
        items, (codes, names) = range(len(partition)), factorize(partition, field)
    if not items:
        raise InputError(f"`{field}` is empty.", "Give at least one item.", field)
    return Labelling(items, codes, names)


def factorize(labels: Collection[Any], field: str) -> tuple[Ints, Sequence[Any]]:
    """Number the distinct labels. Only those, not every item's, are checked and turned into text."""
    if isinstance(labels, np.ndarray) and labels.dtype.kind == "i" and len(labels):
        low, high = int(labels.min()), int(labels.max())
        if high - low <= len(labels):
            return labels.astype(np.int64) - low, range(low, high + 1)
    numbers: dict[Any, int] = defaultdict(count().__next__)
    plain = labels.tolist() if isinstance(labels, np.ndarray) else labels
    try:
        codes = np.fromiter(map(numbers.__getitem__, plain), np.int64, len(labels))
    except TypeError:
        remedy = "Give each item one label. For `{label: [items]}`, give its `.values()`."
        raise InputError(f"A label in `{field}` is neither text nor a number.", remedy, field) from None
    if any(label is None or label != label for label in numbers):
        raise InputError(f"An item in `{field}` has no label.", "Label it or leave it out.", field)
    names: dict[str, int] = defaultdict(count().__next__)
    merged = np.array([names[text(label)] for label in numbers], np.int64)
    return merged[codes], list(names)


def split_by_group(items: Sequence[Any], groups: Partition) -> Iterator[tuple[str, Ints]]:
    """Each group's name and the positions of its items, in order of name."""
    given = labelling(groups, "groups")
    codes = given.codes_of(items, "groups")
    if (codes < 0).all():
        raise InputError("`groups` names none of the items.", "Give each item's group by its id.", "groups")
    order = np.argsort(codes, kind="stable")
    present, starts = np.unique(codes[order], return_index=True)
    if len(present) > MAX_GROUPS:
        cause = f"There are {len(present):,} groups, and the limit is {MAX_GROUPS:,}."
        raise TooLargeError(cause, "Use coarser groups.", "groups")
    names = [text(given.names[code]) if code >= 0 else NO_GROUP for code in present]
    yield from sorted(zip(names, np.split(order, starts[1:]), strict=True), key=lambda group: group[0])


def _find(wanted: Sequence[Any], among: Sequence[Any]) -> Ints:
    """Each one's position, or -1. Merging sorted hashes is kinder to the cache than a dict is."""
    asked, held = (np.fromiter(map(hash, side), np.int64, len(side)) for side in (wanted, among))
    asked_order, held_order = np.argsort(asked), np.argsort(held)
    held = held[held_order]
    if (held[1:] == held[:-1]).any():
        positions = dict(zip(among, count()))
        return np.fromiter(map(positions.get, wanted, repeat(-1)), np.int64, len(wanted))
    rows = np.empty(len(wanted), np.int64)
    rows[asked_order] = held_order[np.searchsorted(held[:-1], asked[asked_order])]
    return np.where(np.fromiter(among, object)[rows] == np.fromiter(wanted, object), rows, -1)


def with_singletons(codes: Ints, clusters: int) -> Ints:
    """Give each -1 a new cluster of its own."""
    missing = codes < 0
    return np.where(missing, clusters - 1 + np.cumsum(missing), codes) if missing.any() else codes


def renumber(codes: Ints) -> Ints:
    """Close the gaps between codes."""
    return np.unique(codes, return_inverse=True)[1]


def text(value: Any) -> str:
    """An id or a label as text, so that 7, 7.0 and "7" are the same one."""
    return str(int(value) if isinstance(value, float | np.floating) and value.is_integer() else value)


def as_text(values: Sequence[Any]) -> Sequence[str]:
    """`text` of each value, without a Python call for each in the usual cases."""
    kinds = set(map(type, values))
    return values if kinds == {str} else list(map(str if kinds <= {int, str} else text, values))


def refuse_repeats(items: Iterable[str], field: str) -> None:
    """A partition holds each item once."""
    items = list(items)
    if len(set(items)) < len(items):
        item = Counter(items).most_common(1)[0][0]
        raise InputError(
            f"Item {item!r:.80} is in `{field}` more than once.", "Put each item in one cluster.", field
        )
