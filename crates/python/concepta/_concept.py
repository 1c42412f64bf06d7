"""A concept of a lattice, and what an edit does to the concepts."""

from __future__ import annotations

from functools import cached_property
from operator import getitem
from typing import TYPE_CHECKING, NamedTuple

from ._errors import StaleConceptError
from ._names import braced, counted

if TYPE_CHECKING:
    from ._lattice import Lattice


class Bounds(NamedTuple):
    """What is known of a value. It is exact where the two are equal."""

    lower: float
    upper: float


class Concept:
    """Some objects, and all the attributes that they share: an item of a `Lattice`.

    It follows its lattice through edits, and raises `StaleConceptError` once one has removed it.
    `a <= b` says that `a` is the more specific, `a & b` is the meet, and `a | b` the join.
    Concepts of different lattices are never equal.
    """

    __slots__ = ("_handle", "_lattice")

    def __init__(self, lattice: Lattice, handle: int) -> None:
        self._lattice = lattice
        self._handle = handle

    @property
    def intent(self) -> tuple[str, ...]:
        """The attributes, in the context's order."""
        return self._lattice._native.intent(self._handle)

    @property
    def extent(self) -> tuple[str, ...]:
        """The objects, in the context's order. They are derived on each use."""
        return tuple(self._lattice._native.extent(self._handle))

    @property
    def rows(self) -> list[int]:
        """Where the objects are in the table that was read, from 0: for `frame.iloc`."""
        return self._lattice.context.rows(self.intent)

    @property
    def support(self) -> int:
        """The number of objects."""
        return self._lattice._native.support(self._handle)

    @property
    def degrees(self) -> tuple[float, ...]:
        """For each object of the extent, its least degree over the intent: 1 unless it is fuzzy."""
        return self._lattice.context.degrees(self.intent)

    @property
    def minimal_generator(self) -> tuple[str, ...]:
        """Attributes that give the same extent, and of which none can be left out."""
        return tuple(self._lattice._native.minimal_generator(self._handle))

    @property
    def upper_covers(self) -> list[Concept]:
        """The next more general concepts, in the lattice's order."""
        return self._lattice._all(self._lattice._native.covers(self._handle, True))

    @property
    def lower_covers(self) -> list[Concept]:
        """The next more specific concepts that are held, in the lattice's order."""
        return self._lattice._all(self._lattice._native.covers(self._handle, False))

    def filter(self) -> list[Concept]:
        """This concept and all above it, in the lattice's order."""
        return self._lattice._all(self._lattice._native.beyond(self._handle, True))

    def ideal(self) -> list[Concept]:
        """This concept and all that are held below it, in the lattice's order."""
        return self._lattice._all(self._lattice._native.beyond(self._handle, False))

    @property
    def stability(self) -> Bounds:
        """The share of the extent's subsets that have this intent. The first use measures all."""
        return Bounds(*self._lattice._native.stability(self._handle))

    @property
    def delta(self) -> int:
        """The fewest objects that must go for the concept to gain an attribute."""
        return int(self._lattice._native.measure(self._handle, "delta"))

    @property
    def separation(self) -> float:
        """The concept's crosses, as a share of all those in its rows and columns."""
        return self._lattice._native.measure(self._handle, "separation")

    @property
    def lift(self) -> float:
        """The support, over what it would be if the attributes were independent."""
        return self._lattice._native.measure(self._handle, "lift")

    def __and__(self, other: Concept) -> Concept | None:
        return self._lattice.meet(self, other) if isinstance(other, Concept) else NotImplemented

    def __or__(self, other: Concept) -> Concept:
        return self._lattice.join(self, other) if isinstance(other, Concept) else NotImplemented

    def __le__(self, other: Concept) -> bool:
        if not isinstance(other, Concept):
            return NotImplemented
        return self._lattice._native.is_below(self._handle, self._lattice._own(other))

    def __lt__(self, other: Concept) -> bool:
        return self <= other and self != other if isinstance(other, Concept) else NotImplemented

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Concept):
            return NotImplemented
        return self._lattice is other._lattice and self._handle == other._handle

    def __hash__(self) -> int:
        return hash(self._handle)

    def __reduce__(self) -> tuple[object, ...]:
        return getitem, (self._lattice, self._lattice._native.place(self._handle))

    def __repr__(self) -> str:
        try:
            return f"<Concept {braced(self.intent)} of {counted(self.support, 'object')}>"
        except StaleConceptError:
            return "<Concept that an edit has removed>"


class Changes:
    """What an edit did. It is false if no concept was touched. The lists are in no order.

    Through an edit of objects or cells, a concept stays the same one if its intent does. Through
    an edit of attributes, it stays the same one if its extent does.
    """

    def __init__(
        self, lattice: Lattice, report: tuple[list[int], list[int], list[int], list[list[str]]]
    ) -> None:
        self._lattice = lattice
        self._born, self._changed, self._generators, self._gone = report

    @cached_property
    def born(self) -> list[Concept]:
        """The concepts that are new."""
        return self._lattice._all(self._born)

    @cached_property
    def changed(self) -> list[Concept]:
        """The surviving concepts whose extent or intent changed."""
        return self._lattice._all(self._changed)

    @cached_property
    def generators(self) -> list[Concept]:
        """The concepts from which AddAtom or AddCoatom split the new ones."""
        return self._lattice._all(self._generators)

    @cached_property
    def gone(self) -> list[tuple[str, ...]]:
        """The intents of the concepts that are no longer held."""
        return [tuple(intent) for intent in self._gone]

    def __bool__(self) -> bool:
        return bool(self._born or self._changed or self._gone)

    def __repr__(self) -> str:
        born, changed, gone = len(self._born), len(self._changed), len(self._gone)
        return f"<Changes: {born:,} born, {changed:,} changed, {gone:,} gone>"
