"""Ordered sets of nodes that stand in for a lattice: the EA-lattice and the AOC-poset."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, overload

from . import _native
from ._names import braced, counted
from ._options import FilePath
from ._picture import Drawable, PictureOptions

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._native import Poset as NativePoset


@dataclass(frozen=True, repr=False)
class Node:
    """An item of a `Poset`, at its place there."""

    poset: Poset
    place: int

    @property
    def intent(self) -> tuple[str, ...]:
        """The attributes, in the context's order."""
        return tuple(self.poset._native.node(self.place)[0])

    @property
    def extent(self) -> tuple[str, ...]:
        """The objects, in the context's order."""
        return tuple(self.poset._native.extent(self.place))

    @property
    def support(self) -> int:
        """The number of objects."""
        return self.poset._native.node(self.place)[1]

    @property
    def upper_covers(self) -> list[Node]:
        """The next more general nodes."""
        return [Node(self.poset, place) for place in self.poset._native.node(self.place)[2]]

    @property
    def lower_covers(self) -> list[Node]:
        """The next more specific nodes."""
        return [Node(self.poset, place) for place in self.poset._native.node(self.place)[3]]

    def __repr__(self) -> str:
        return f"<Node {braced(self.intent)} of {counted(self.support, 'object')}>"


class Poset(Drawable, Sequence[Node]):
    """The nodes of `Lattice.ea` or `concepta.aoc`, by falling support. It never changes."""

    _native: NativePoset

    def __init__(self, native: NativePoset) -> None:
        self._native = native
        self._count, self._edge_count = native.sizes()

    @property
    def edge_count(self) -> int:
        """The number of cover pairs."""
        return self._edge_count

    def save(
        self, path: FilePath, *, extents: bool | None = None, **options: Unpack[PictureOptions]
    ) -> None:
        """Writes a file, in any format of `Lattice.save`."""
        _native.save(self._native, {"extents": extents, **options, "output": path or ""})

    def __len__(self) -> int:
        return self._count

    @overload
    def __getitem__(self, index: int) -> Node: ...
    @overload
    def __getitem__(self, index: slice) -> list[Node]: ...
    def __getitem__(self, index: int | slice) -> Node | list[Node]:
        if isinstance(index, slice):
            return [Node(self, place) for place in range(self._count)[index]]
        return Node(self, range(self._count)[index])

    def __reduce__(self) -> tuple[object, ...]:
        return _unpickled, (*_native.pickled(self._native), self._native.is_ea())

    def __repr__(self) -> str:
        return f"<Poset of {counted(len(self), 'node')} and {counted(self.edge_count, 'edge')}>"


def _unpickled(pickle: _native._Pickle, events: bytes | None, is_ea: bool) -> Poset:
    return Poset(_native.unpickled_poset(pickle, events, is_ea))
