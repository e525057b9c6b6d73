"""The rules of editing a reference, on plain data.

An edit is an operation on the present state, never a new state to save, so two editors cannot
overwrite each other. What it did is kept as a `Difference`, which is all that an undo needs.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from relmap.errors import ConflictError, NotFoundError, TooLargeError
from relmap.schemas.references import MAX_MEMBERS, Add, Delete, Merge, Move, ReferenceEdit, Remove, Rename


@dataclass
class Difference:
    """Values before and after. None stands for a cluster that is not there, or a relation in no cluster."""

    names: dict[int, tuple[str | None, str | None]] = field(default_factory=dict)
    places: dict[str, tuple[int | None, int | None]] = field(default_factory=dict)
    cap: int = 0
    """The most of one wording that an undo may leave in a cluster. An import may be over the setting."""


@dataclass
class Draft:
    """A reference while one edit is made to it."""

    names: dict[int, str | None]
    """By cluster id. Deleted clusters stay as None, so that no id is used twice."""
    places: dict[str, int]
    """Each relation's cluster."""
    wordings: dict[str, str | None]
    max_per_wording: int
    difference: Difference = field(default_factory=Difference)

    def apply(self, edit: ReferenceEdit) -> tuple[str, int | None]:
        """Make the edit. Return a sentence about it, and the cluster that it leaves open."""
        if isinstance(edit, Add):
            return self._add(edit)
        source = self._name(edit.source)
        inside = [id for id, cluster in self.places.items() if cluster == edit.source]
        self.difference.cap = max([self.max_per_wording, *self._used(edit.source).values()])
        match edit:
            case Move():
                target = self._target(edit.cluster, edit.source)
                chosen = self._chosen(edit.ids, edit.source)
                moved = self._admit(chosen, target)
                note = self._over_cap(len(chosen) - moved, "stayed")
                return f"Moved {_count(moved)} from “{source}” to “{self.names[target]}”.{note}", edit.source
            case Remove():
                chosen = self._chosen(edit.ids, edit.source)
                self._place(chosen, None)
                return f"Removed {_count(len(chosen))} from “{source}”.", edit.source
            case Rename():
                if self._find(edit.name) not in (None, edit.source):
                    raise ConflictError(f"There is a cluster named “{edit.name}”.", "Merge into it.", "name")
                self._rename(edit.source, edit.name)
                return f"Renamed “{source}” to “{edit.name}”.", edit.source
            case Merge():
                target = self._target(edit.cluster, edit.source)
                surplus = len(inside) - self._admit(inside, target)
                self._place([id for id in inside if self.places[id] == edit.source], None)
                self._rename(edit.source, None)
                note = self._over_cap(surplus, "left the reference")
                return f"Merged “{source}” into “{self.names[target]}”.{note}", target
            case Delete():
                if len(inside) != edit.size:
                    cause = f"“{source}” has changed: it now holds {_count(len(inside))}."
                    raise ConflictError(cause, "Look at it again before you delete it.", "size")
                self._place(inside, None)
                self._rename(edit.source, None)
                return f"Deleted “{source}” with {_count(len(inside))}.", None

    def revert(self, done: Difference) -> None:
        """Take back an earlier edit, unless that would spoil a later one."""
        untouched = all(self.names[id] == after for id, (_, after) in done.names.items()) and all(
            self.places.get(id) == after for id, (_, after) in done.places.items()
        )
        for cluster, (name, _) in done.names.items():
            self._rename(cluster, name)
        for id, (before, _) in done.places.items():
            self._place([id], before)
        names = [name for name in self.names.values() if name is not None]
        housed = all(self.names[cluster] is not None for cluster in self.places.values())
        refilled = {before for before, _ in done.places.values() if before is not None}
        capped = all(count <= done.cap for cluster in refilled for count in self._used(cluster).values())
        if not (untouched and housed and capped and len(names) == len(set(names))):
            raise ConflictError("A later change builds on this one.", "Undo the later change first.")

    def _add(self, edit: Add) -> tuple[str, int]:
        target = self._target(edit.cluster)
        offered = {relation.id: relation.wording for relation in edit.relations}
        if not offered and self.difference.names:
            return f"Made the cluster “{self.names[target]}”.", target
        free = {id: wording for id, wording in offered.items() if id not in self.places}
        self.wordings.update(free)
        added = self._admit(free, target)
        if len(self.places) > MAX_MEMBERS:
            raise TooLargeError(f"A reference holds at most {MAX_MEMBERS:,} relations.", "Start another one.")
        taken = len(offered) - len(free)
        note = f" {taken:,} already had a cluster." if taken else ""
        note += self._over_cap(len(free) - added, "stayed out")
        if not added:
            raise ConflictError(f"Nothing was added.{note}")
        return f"Added {_count(added)} to “{self.names[target]}”.{note}", target

    def _admit(self, ids: Iterable[str], cluster: int) -> int:
        """Place as many of the relations in the cluster as the cap for their wording allows."""
        used = self._used(cluster)
        admitted = []
        for id in ids:
            wording = self.wordings[id]
            if wording is not None:
                used[wording] += 1
            if wording is None or used[wording] <= self.max_per_wording:
                admitted.append(id)
        self._place(admitted, cluster)
        return len(admitted)

    def _used(self, cluster: int) -> Counter[str]:
        wordings = (self.wordings[id] for id, place in self.places.items() if place == cluster)
        return Counter(wording for wording in wordings if wording is not None)

    def _over_cap(self, surplus: int, fate: str) -> str:
        rule = f"a cluster takes {self.max_per_wording} of one wording"
        return f" {surplus:,} {fate}: {rule}." if surplus else ""

    def _chosen(self, ids: list[str], source: int) -> list[str]:
        if chosen := [id for id in dict.fromkeys(ids) if self.places.get(id) == source]:
            return chosen
        cause = f"None of these relations is in “{self.names[source]}”."
        raise ConflictError(cause, "Someone may have moved them: look at the cluster again.", "ids")

    def _name(self, cluster: int) -> str:
        if name := self.names.get(cluster):
            return name
        raise NotFoundError(f"There is no cluster {cluster}.", "Someone may have merged or deleted it.")

    def _find(self, name: str) -> int | None:
        return next((id for id, known in self.names.items() if known == name), None)

    def _target(self, cluster: int | str, source: int | None = None) -> int:
        if isinstance(cluster, str):
            name, cluster = cluster, self._find(cluster) or max(self.names, default=0) + 1
            self._rename(cluster, name)
        if cluster == source:
            raise ConflictError(f"That is “{self.names[cluster]}” itself.", "Choose another.", "cluster")
        self._name(cluster)
        return cluster

    def _rename(self, cluster: int, name: str | None) -> None:
        if self.names.get(cluster) != name:
            self.difference.names[cluster] = (self.names.get(cluster), name)
            self.names[cluster] = name

    def _place(self, ids: list[str], cluster: int | None) -> None:
        for id in ids:
            self.difference.places[id] = (self.places.pop(id, None), cluster)
            if cluster is not None:
                self.places[id] = cluster


def _count(relations: int) -> str:
    return f"{relations:,} relation{'' if relations == 1 else 's'}"
