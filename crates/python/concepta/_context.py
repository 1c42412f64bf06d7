"""Objects, attributes, and which object has which."""

from __future__ import annotations

from functools import cached_property

from . import _native
from ._errors import reworded
from ._names import Names, as_rows, braced, counted, listed
from ._options import FilePath


class Context:
    """A formal context, from `concepta.read` or `Lattice.context`. It never changes.

    Two are equal if they differ at most in the order of their objects and attributes. An object
    without a name goes by its row number, from "1". Of several objects with one name, "NAME@2" is
    the second, and "NAME@all" is all of them.
    """

    def __init__(self, native: _native.Context) -> None:
        if not isinstance(native, _native.Context):
            raise TypeError("concepta.read(data) makes a Context")
        self._native = native

    def _source(self) -> _native.Input:
        return self._native.source()

    @cached_property
    def objects(self) -> tuple[str, ...]:
        """The objects' names, in order."""
        return tuple(self._native.objects())

    @cached_property
    def attributes(self) -> tuple[str, ...]:
        """The attributes' names, in order."""
        return tuple(self._native.attributes())

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of objects and attributes."""
        return self._native.sizes()[:2]

    @property
    def incidence_count(self) -> int:
        """The number of crosses."""
        return self._native.sizes()[2]

    @property
    def scales(self) -> str:
        """How a table's columns became attributes, as the TOML of a file for `scales=`."""
        return self._native.about()[1]

    @property
    def scaling(self) -> str | None:
        """What became of each column, in words, if a table was scaled in making this."""
        scaling = self._native.about()[2]
        return scaling and reworded(scaling)

    def extent(self, attributes: Names) -> tuple[str, ...]:
        """The objects that have all of these attributes."""
        return tuple(self._native.extent(listed(attributes)))

    def rows(self, attributes: Names) -> list[int]:
        """Where those objects are in the table that was read, from 0: for `frame.iloc`."""
        return as_rows(self._native.positions(listed(attributes)))

    def intent(self, objects: Names) -> tuple[str, ...]:
        """The attributes that all of these objects have."""
        return tuple(self._native.intent(listed(objects)))

    def closure(self, attributes: Names) -> tuple[str, ...]:
        """These attributes, and all that follow from them."""
        return tuple(self._native.closure(listed(attributes)))

    def support(self, attributes: Names) -> int:
        """The number of objects that have all of these attributes."""
        return self._native.support(listed(attributes))

    def degrees(self, attributes: Names) -> tuple[float, ...]:
        """For each object in the attributes' extent, its least degree among them."""
        return tuple(self._native.degrees(listed(attributes)))

    def clarify(self) -> Context:
        """A context with only the first of equal rows, and of equal columns."""
        return Context(self._native.simplified(False))

    def reduce(self) -> Context:
        """A clarified context without the rows and columns that are intersections of others."""
        return Context(self._native.simplified(True))

    def save(self, path: FilePath) -> None:
        """Writes .cxt, .csv, .json, .dat or .tex. An older file is replaced whole or not at all."""
        _native.save_context(self._native, {"output": path})

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Context):
            return NotImplemented
        return self._native.equals(other._native)

    def __hash__(self) -> int:
        return hash(self._native.sizes())

    def __reduce__(self) -> tuple[object, ...]:
        return _unpickled, _native.pickled(self._native)[:1]

    def __copy__(self) -> Context:
        return self

    def __deepcopy__(self, memo: object) -> Context:
        return self

    def __repr__(self) -> str:
        objects, attributes = map(counted, self.shape, ("object", "attribute"))
        return f"<Context of {objects} and {attributes}: {braced(self.attributes)}>"


def _unpickled(pickle: tuple[bytes, str, str | None, int]) -> Context:
    return Context(_native.unpickled_context(pickle))
