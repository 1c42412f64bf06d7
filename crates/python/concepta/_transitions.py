"""How entities move from concept to concept, and what follows what."""

from __future__ import annotations

from datetime import timedelta
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

from . import _native
from ._errors import UsageError
from ._input import Data
from ._names import Names, counted, listed
from ._options import FilePath, Options
from ._picture import Picture, PictureOptions
from ._tables import Table

if TYPE_CHECKING:
    from typing_extensions import Unpack

Within: TypeAlias = int | Literal["all"] | None


class TransitionOptions(Options, total=False):
    """The options of `transitions`."""

    within: Within
    min_tes: float | str | None


class ArrowOptions(PictureOptions, total=False):
    """A picture of at most `show` changes."""

    show: int | None


class Link(NamedTuple):
    """How one concept is followed by another.

    Their edge has so many `pairs` of objects, which are the share `support` of all, and a `weight`.
    Of the `cases` in the first that have any object within reach, `hits` have one in the second,
    after a mean `wait`. That `share` is `lift` times what it is among all objects, the `chance`.
    """

    pairs: int
    support: float
    weight: float
    cases: int
    hits: int
    share: float
    chance: float
    lift: float | None
    wait: timedelta | None


def _end(attributes: Names) -> list[str]:
    if not (names := listed(attributes)):
        raise UsageError("a question needs at least one attribute at each end that it names")
    return names


class Transitions:
    """The temporal edges of some events. A notebook draws the strongest as arrows.

    It has so many `objects`, each an entity in one `bucket` of time, and `steps` between them. The
    edges count `pairs`: the steps, or all pairs `within=` some buckets. Under a size, `moved`
    objects count in a kept concept above their own.
    """

    def __init__(self, native: _native.Transitions) -> None:
        self._native = native
        self.objects, self.steps, self.pairs, self.moved, bucket = native.figures()
        self.bucket = timedelta(microseconds=bucket)

    @property
    def entities(self) -> list[str]:
        """The entities' names, sorted."""
        return sorted(self._native.entities())

    def edges(self) -> Table:
        """The edges by falling `count`, each `from` an intent `to` one.

        `support` is its share of all pairs (TES), `share` that of those which leave its concept,
        and `weight` the mean of 1/(buckets apart).
        """
        return Table(self._native.edges())

    def after(self, attributes: Names, *, within: Within = None) -> Table:
        """What follows the objects with these attributes, the most telling first.

        Each row has an outcome's `attributes`, and the figures of a `Link` from `cases` on. A
        question looks as far as the edges do, unless it has a `within=` of its own.
        """
        return Table(self._native.ask(_end(attributes), [], {"within": within})[0])

    def before(self, attributes: Names, *, within: Within = None) -> Table:
        """What precedes them, likewise."""
        return Table(self._native.ask([], _end(attributes), {"within": within})[0])

    def link(self, earlier: Names, later: Names, *, within: Within = None) -> Link:
        """How often objects with the `earlier` attributes are followed by one with the `later`."""
        outcomes, edge = self._native.ask(_end(earlier), _end(later), {"within": within})
        assert edge is not None
        figures = Table(outcomes)[0]
        return Link(*edge, **{name: figures[name] for name in Link._fields[3:]})

    def paths(self, steps: int, *, fold: bool = False) -> Table:
        """The paths of so many steps, from `stop_0` on, by falling `count`.

        So many `entities` take each, in a mean `duration`. With `fold`, a stay in one concept is
        one stop.
        """
        return Table(self._native.paths(steps, fold))

    def track(self, entity: str | int, *, fold: bool = False) -> Table:
        """One entity's stops in order: `start`, `end`, the number of `objects`, and `intent`."""
        return Table(self._native.track(str(entity), fold))

    def draw(self, **options: Unpack[ArrowOptions]) -> Picture:
        """The strongest changes, as arrows over the lattice."""
        return Picture(self._native.draw(options))

    def save(self, path: FilePath, **options: Unpack[ArrowOptions]) -> None:
        """Writes that picture as .svg, .pdf, .png, .html, .tex, .tikz or .dot."""
        self.draw(**options).save(path)

    def _repr_svg_(self) -> str:
        return self.draw().svg

    def __repr__(self) -> str:
        objects, steps = counted(self.objects, "object"), counted(self.steps, "step")
        return f"<Transitions: {objects}, {steps}>"


def transitions(data: Data, *more: Data, **options: Unpack[TransitionOptions]) -> Transitions:
    """Finds how entities move between concepts. Several inputs unite their events.

    The data is a table with `entity=`, `time=` and `bucket=`, or a store made with them. Edges
    count steps or, with `within=`, all pairs of one entity's objects up to that many buckets
    apart. `min_tes=` keeps those with that share of all.
    """
    return Transitions(_native.Transitions([data, *more], options))
