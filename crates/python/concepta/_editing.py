"""The methods of `Lattice` that change it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, cast

from . import _frames, _native
from ._concept import Changes, Concept
from ._errors import UsageError
from ._input import Data
from ._names import Names, listed, spelled
from ._options import ReadOptions, RunningOptions, SizeOptions

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._lattice import Lattice


class CompressOptions(SizeOptions, RunningOptions, total=False):
    """The options of `Lattice.compress`."""


class Editing:
    """Each edit keeps the lattice exact, and is made whole or not at all."""

    _native: _native.Lattice

    @property
    def _lattice(self) -> Lattice:
        return cast("Lattice", self)

    def add(self, name: str | int | None, attributes: Names) -> Changes:
        """Adds an object by AddAtom, and any attributes that are new.

        If an object has that name already, it gains the attributes. None is no name.
        """
        given = "" if name is None else spelled(name)
        if "" in (names := listed(attributes)):
            raise UsageError("an attribute needs a name")
        return Changes(self._lattice, _native.add(self._native, given, names))

    def extend(
        self,
        data: Data,
        *,
        objects: _frames.Names = None,
        attributes: _frames.Names = None,
        **options: Unpack[ReadOptions],
    ) -> Changes:
        """Adds the objects, attributes and crosses of more data, under the lattice's scales."""
        data = _frames.named(data, objects, attributes)
        return Changes(self._lattice, _native.extend(self._native, data, options))

    def remove(self, objects: Names) -> Changes:
        """Removes one object or several. Their attributes stay."""
        return Changes(self._lattice, _native.remove(self._native, listed(objects)))

    def set(self, object: str | int, attribute: str | int, value: bool = True) -> Changes:
        """Gives an object an attribute, which may be new, or with False takes it away."""
        if value:
            return self.add_attribute(attribute, [object])
        report = _native.clear(self._native, spelled(object), spelled(attribute))
        return Changes(self._lattice, report)

    def add_attribute(self, name: str | int, objects: Names) -> Changes:
        """Adds an attribute that these objects have. If it is not new, they gain it."""
        report = _native.add_attribute(self._native, spelled(name), listed(objects))
        return Changes(self._lattice, report)

    def remove_attribute(self, attributes: Names) -> Changes:
        """Removes one attribute or several."""
        return Changes(self._lattice, _native.remove_attributes(self._native, listed(attributes)))

    def compress(self, **options: Unpack[CompressOptions]) -> Changes:
        """Holds only the concepts that pass `min_support` and `top`, now and after each edit.

        Those that pass and are not held come back, so with neither the lattice is whole again.
        """
        return Changes(self._lattice, _native.compress(self._native, options))

    def retain(self, kept: Iterable[Concept] | Callable[[Concept], object]) -> Changes:
        """Holds only these concepts, or those that pass a function, and all above them.

        It is done this once, and takes the place of any `min_support` and `top`.
        """
        lattice = self._lattice
        concepts = filter(kept, lattice) if callable(kept) else kept
        handles = [lattice._own(concept) for concept in concepts]
        return Changes(lattice, _native.retain(self._native, handles))

    def expand(self, concept: Concept) -> Changes:
        """Restores a concept's lower covers, and all above them.

        Under `min_support` or `top`, they stay until the next edit.
        """
        return Changes(self._lattice, _native.expand(self._native, self._lattice._own(concept)))
