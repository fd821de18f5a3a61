"""An array that is never changed in place, and is cheap to keep in many versions."""

import weakref
from typing import Any

import numpy as np

from model.core.arrays import NO_IDS, Array, Ids

# An edit is merged into the last patch while that is smaller than this, so an undo step costs a
# few kilobytes however large the table or an earlier paste was.
SMALL_PATCH = 1024
BLANKS = {"f": np.nan, "b": False, "O": None}

Patch = tuple[Ids, Array]


class Cells:
    """Values by row id: a shared base, under patches of sorted ids. Other ids are blank."""

    def __init__(self, base: Array, patches: tuple[Patch, ...] = ()) -> None:
        base.flags.writeable = False
        self.base = base
        self.patches = patches
        self.blank = BLANKS[base.dtype.kind]
        # Held weakly, or each version in the undo history would keep a whole column alive.
        self._dense: weakref.ref[Array] | None = None

    @classmethod
    def empty(cls, dtype: type) -> "Cells":
        return cls(np.empty(0, dtype))

    def put(self, ids: Any, values: Any) -> "Cells":
        ids = np.atleast_1d(np.asarray(ids, np.int64))
        if not len(ids):
            return self
        values = np.broadcast_to(np.asarray(values, self.base.dtype), ids.shape)
        patches = self.patches
        if patches and len(patches[-1][0]) < SMALL_PATCH:
            ids = np.concatenate([ids, patches[-1][0]])
            values = np.concatenate([values, patches[-1][1]])
            patches = patches[:-1]
        if (ids[1:] > ids[:-1]).all():
            return Cells(self.base, (*patches, (ids.copy(), values.copy())))
        ids, newest = np.unique(ids, return_index=True)
        return Cells(self.base, (*patches, (ids, values[newest])))

    def take(self, ids: Ids) -> Array:
        values = np.full(len(ids), self.blank, self.base.dtype)
        inside = ids < len(self.base)
        values[inside] = self.base[ids[inside]]
        for patched, patch in self.patches:
            places = np.searchsorted(patched, ids).clip(max=len(patched) - 1)
            found = patched[places] == ids
            values[found] = patch[places[found]]
        return values

    def dense(self, size: int) -> Array:
        """The values of ids 0 to `size`, read-only."""
        if not self.patches and len(self.base) == size:
            return self.base
        values = self._dense() if self._dense else None
        if values is None or len(values) != size:
            values = np.empty(size, self.base.dtype)
            values[: len(self.base)] = self.base
            values[len(self.base) :] = self.blank
            for ids, patch in self.patches:
                values[ids] = patch
            values.flags.writeable = False
            self._dense = weakref.ref(values)
        return values

    def patched(self) -> Ids:
        """The ids that were set, even if to the value that they had."""
        ids = self.patches[0][0] if self.patches else NO_IDS
        for more, _ in self.patches[1:]:
            ids = np.union1d(ids, more)
        return ids

    def changed(self) -> Ids:
        """The ids whose value is not the base's."""
        if not len(ids := self.patched()):
            return ids
        now, before = self.take(ids), Cells(self.base).take(ids)
        differs = (now != before) & ((now == now) | (before == before))
        return ids[np.flatnonzero(differs)]
