"""The concept lattice, as a sequence of its concepts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, overload

from . import _native
from ._concept import Concept
from ._context import Context
from ._editing import Editing
from ._errors import UsageError
from ._knowledge import Knowing
from ._names import Names, counted, listed, spelled
from ._options import FilePath
from ._picture import Drawable, PictureOptions
from ._poset import Poset
from ._tabular import ListOptions, SelectOptions, Tabular

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._native import Input
    from ._native import Lattice as NativeLattice


_BATCH = 1024


class SaveOptions(ListOptions, PictureOptions, total=False):
    """What a file holds."""


class Lattice(Editing, Knowing, Drawable, Tabular, Sequence[Concept]):
    """The concepts of a context, by falling support and then by intent. `concepta.build` makes one.

    A compressed lattice, such as an iceberg, holds only an upper part of the concepts, and all the
    rows. A look-up of a concept that it does not hold gives None. Two lattices are equal if they
    hold the same concepts of equal contexts. Threads can share one.
    """

    _native: NativeLattice

    def __init__(self, native: NativeLattice) -> None:
        if not isinstance(native, _native.Lattice):
            raise TypeError("concepta.build(data) makes a Lattice")
        self._native = native

    def _source(self) -> Input:
        return self._native.source()

    def _all(self, handles: list[int]) -> list[Concept]:
        return [Concept(self, handle) for handle in handles]

    def _one(self, handle: int | None) -> Concept | None:
        return None if handle is None else Concept(self, handle)

    def _own(self, concept: Concept) -> int:
        if not isinstance(concept, Concept):
            raise TypeError(f"expected a Concept, not {type(concept).__name__}")
        if concept._lattice is not self:
            raise UsageError("the concept is of another lattice")
        return concept._handle

    @property
    def context(self) -> Context:
        """The context as it is now."""
        return Context(self._native.context())

    @property
    def edge_count(self) -> int:
        """The number of cover pairs."""
        return self._native.state()[0]

    @property
    def min_support(self) -> int:
        """The least support that `min_support=` and `top=` come to, or 0."""
        return self._native.state()[1]

    @property
    def is_whole(self) -> bool:
        """Whether every concept of the context is held."""
        return self._native.state()[2]

    @property
    def top(self) -> Concept | None:
        """The concept of all objects, unless the lattice is empty."""
        return self._one(self._native.end(True))

    @property
    def bottom(self) -> Concept | None:
        """The concept of all attributes, unless the lattice is compressed."""
        return self._one(self._native.end(False))

    def find(self, attributes: Names) -> Concept | None:
        """The concept of the objects that have all of these attributes, if it is held."""
        return self._one(self._native.find(listed(attributes)))

    def concept(self, attributes: Names) -> Concept:
        """The same as `find`, but raises a UsageError if the concept is not held."""
        names = listed(attributes)
        if (found := self.find(names)) is None:
            objects = counted(self.context.support(names), "object")
            raise UsageError(f"the lattice is compressed, and lacks that concept of {objects}")
        return found

    def object_concept(self, object: str | int) -> Concept | None:
        """The lowest concept that has this object, if it is held."""
        return self._one(self._native.object_concept(spelled(object)))

    def attribute_concept(self, attribute: str | int) -> Concept | None:
        """The highest concept that has this attribute, if it is held."""
        return self.find([attribute])

    def virtual_arcs(self, object: str | int) -> list[Concept]:
        """The lowest held concepts that have this object."""
        return self._all(self._native.virtual_arcs(spelled(object)))

    def meet(self, a: Concept, b: Concept) -> Concept | None:
        """The highest concept below or equal to both, if it is held."""
        return self._one(self._native.meet(self._own(a), self._own(b)))

    def join(self, a: Concept, b: Concept) -> Concept:
        """The lowest concept above or equal to both."""
        return Concept(self, self._native.join(self._own(a), self._own(b)))

    def intent_representatives(
        self, attributes: Names, *, exact: bool = False, above: Concept | None = None
    ) -> list[Concept]:
        """The lowest meets of subsets of the attributes, strictly above a concept or the zero.

        Those are the AIR. With `exact` they are the EIR, whose intents have no other attributes.
        """
        bound = None if above is None else self._own(above)
        return self._all(self._native.representatives(False, exact, listed(attributes), bound))

    def extent_representatives(
        self, objects: Names, *, exact: bool = False, below: Concept | None = None
    ) -> list[Concept]:
        """The highest joins of subsets of the objects, strictly below a concept or the top.

        Those are the AER. With `exact` they are the EER, whose extents have no other objects.
        """
        bound = None if below is None else self._own(below)
        return self._all(self._native.representatives(True, exact, listed(objects), bound))

    def select(self, **options: Unpack[SelectOptions]) -> list[Concept]:
        """The concepts that reach some least measures, with the highest by `sort` first."""
        if "measure" in options:
            raise TypeError("select() takes no measure=; each concept has all its measures")
        return self._all(self._native.select(options))

    def ea(self) -> Poset:
        """The EA-lattice, in which each object has its own atom and each attribute its coatom."""
        return Poset(_native.Poset.ea(self._native))

    def aoc(self) -> Poset:
        """The AOC-poset, under the lattice's criterion. `concepta.aoc` needs no lattice."""
        return Poset(_native.Poset.aoc(self, {}))

    def save(self, path: FilePath, **options: Unpack[SaveOptions]) -> None:
        """Writes a file in the format of its extension. An old one is replaced atomically.

        A .concepta file is for `concepta.build` and the command. The others are .json and
        .graphml, with edges; .csv, .jsonl, .parquet and .txt, without; and those of a `Picture`.

        A lattice of events is saved as their snapshot. Once its rows are edited, or its concepts
        chosen by `retain` or `expand`, it is saved as a table of its objects.
        """
        _native.save(self._native, {**options, "output": path or ""})

    def copy(self) -> Lattice:
        """A lattice that is edited apart from this one. It costs nothing until either is."""
        return Lattice(self._native.copy())

    def __len__(self) -> int:
        return self._native.count()

    @overload
    def __getitem__(self, index: int) -> Concept: ...
    @overload
    def __getitem__(self, index: slice) -> list[Concept]: ...
    def __getitem__(self, index: int | slice) -> Concept | list[Concept]:
        now = self._native.copy()
        try:
            places = range(now.count())[index]
        except IndexError:
            raise IndexError("lattice index out of range") from None
        if isinstance(places, int):
            return Concept(self, now.at(places, 1)[0])
        if not places:
            return []
        first, last = sorted((places[0], places[-1]))
        return self._all(now.at(first, last - first + 1)[:: places.step])

    def __iter__(self) -> Iterator[Concept]:
        # The concepts as they are at the start, whatever is edited on the way.
        now = self._native.copy()
        for start in range(0, now.count(), _BATCH):
            yield from self._all(now.at(start, _BATCH))

    def __contains__(self, value: object) -> bool:
        is_own = isinstance(value, Concept) and value._lattice is self
        return is_own and isinstance(value, Concept) and self._native.holds(value._handle)

    def index(self, value: Concept, start: int = 0, stop: int | None = None) -> int:
        """The place of a concept in the lattice's order."""
        if value in self:
            place = self._native.place(value._handle)
            if place in range(len(self))[start:stop]:
                return place
        raise ValueError(f"{value!r} is not in the lattice")

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Lattice):
            return NotImplemented
        return self._native.equals(other._native)

    def __reduce__(self) -> tuple[object, ...]:
        return _unpickled, _native.pickled(self._native)

    def __copy__(self) -> Lattice:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Lattice:
        return self.copy()

    def __repr__(self) -> str:
        objects, attributes = map(counted, self.context.shape, ("object", "attribute"))
        sizes = f"{counted(len(self), 'concept')} and {counted(self.edge_count, 'edge')}"
        cut = f", support at least {self.min_support:,}" if self.min_support else ", compressed"
        return f"<Lattice of {sizes}{'' if self.is_whole else cut}: {objects}, {attributes}>"

    def __str__(self) -> str:
        return self._native.summary().rstrip("\n")


def _unpickled(pickle: tuple[bytes, str, str | None, int], events: bytes | None = None) -> Lattice:
    return Lattice(_native.unpickled_lattice(pickle, events))
