"""Implications and association rules."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeVar, overload

from . import _frames, _native
from ._input import Data
from ._names import Names, listed
from ._options import FilePath, Options, ReadOptions
from ._tables import Table

if TYPE_CHECKING:
    import pandas
    import polars
    import pyarrow
    from typing_extensions import Unpack

_Row = TypeVar("_Row")
_SHOWN = 10
_BATCH = 1024


def _arrow(premise: Sequence[str], conclusion: Sequence[str]) -> str:
    return f"{', '.join(premise) or '(anything)'} → {', '.join(conclusion)}"


class Implication(NamedTuple):
    """All `support` objects that have the premise have the conclusion, which leaves it out."""

    premise: tuple[str, ...]
    conclusion: tuple[str, ...]
    support: int

    def __str__(self) -> str:
        return _arrow(self.premise, self.conclusion if self.support else ["(no object has this)"])


class Rule(NamedTuple):
    """Of the objects with the premise, `support` have the conclusion: the share `confidence`.

    `lift` is that over the share among all objects. `leverage` is the share of all objects that
    have both sides, less what it would be by chance.
    """

    premise: tuple[str, ...]
    conclusion: tuple[str, ...]
    support: int
    confidence: float
    lift: float
    leverage: float

    def __str__(self) -> str:
        return _arrow(self.premise, self.conclusion)


@dataclass(frozen=True)
class Verdict:
    """Whether an implication holds. It is true if it does."""

    premise: tuple[str, ...]
    conclusion: tuple[str, ...]
    premise_support: int
    counterexamples: tuple[str, ...]

    @classmethod
    def _of(cls, checked: tuple[list[str], list[str], int, list[str]]) -> Verdict:
        premise, conclusion, support, failing = checked
        return cls(tuple(premise), tuple(conclusion), support, tuple(failing))

    @property
    def support(self) -> int:
        """The number of objects that have both sides."""
        return self.premise_support - len(self.counterexamples)

    def __bool__(self) -> bool:
        return not self.counterexamples


class _Listing(Sequence[_Row]):
    """Rows that are made only when they are asked for."""

    def __init__(self, native: _native.Basis | _native.Rules, row: Callable[..., _Row]) -> None:
        self._rows, self._row = native, row

    def _between(self, start: int, end: int) -> list[_Row]:
        part = Table(self._rows.rows(start, end))
        return list(map(self._row, *(part[name] for name in part.columns)))

    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, key: int) -> _Row: ...
    @overload
    def __getitem__(self, key: slice) -> list[_Row]: ...
    def __getitem__(self, key: int | slice) -> _Row | list[_Row]:
        if not isinstance(key, slice):
            if not -len(self) <= key < len(self):
                raise IndexError(f"no row {key} among {len(self)}")
            return self._between(key % len(self), key % len(self) + 1)[0]
        places = range(len(self))[key]
        if places.step == 1:
            return self._between(places.start, max(places.start, places.stop))
        return [self[place] for place in places]

    def __iter__(self) -> Iterator[_Row]:
        for start in range(0, len(self), _BATCH):
            yield from self._between(start, start + _BATCH)

    def table(self) -> Table:
        """All rows, with a column for each field."""
        return Table(self._rows.rows(0, len(self)))

    def to_arrow(self) -> pyarrow.Table:
        """The table for Arrow."""
        return self.table().to_arrow()

    def to_pandas(self) -> pandas.DataFrame:
        """The table for pandas."""
        return self.table().to_pandas()

    def to_polars(self) -> polars.DataFrame:
        """The table for polars."""
        return self.table().to_polars()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.table().__arrow_c_stream__(requested_schema)

    def save(self, path: FilePath) -> None:
        """Writes a .csv, .json, .jsonl, .tex or .txt file, as the command does."""
        self._rows.save({"output": path or ""})

    def _shown(self, show: Callable[[Table], str]) -> str:
        """A table of the first rows, whose caption counts them all."""
        head = Table(self._rows.rows(0, _SHOWN))
        start, caption, end = show(head).rpartition(head._caption())
        if len(self) > _SHOWN:
            caption = f"(the first {_SHOWN} of {len(self):,} rows)"
        return start + caption + end

    def __repr__(self) -> str:
        return self._shown(repr)

    def _repr_html_(self) -> str:
        return self._shown(Table._repr_html_)


class Implications(_Listing[Implication]):
    """A canonical basis: a sequence of `Implication`, by falling support, and a table."""

    def __init__(self, native: _native.Basis) -> None:
        super().__init__(native, Implication)
        self._basis = native

    def closure(self, attributes: Names) -> tuple[str, ...]:
        """These attributes, and all that follow from them by these implications."""
        return tuple(self._basis.close(listed(attributes)))

    def check(self, premise: Names, conclusion: Names) -> Verdict:
        """Tests any implication against the rows, whatever part of the basis this is."""
        return Verdict._of(self._basis.check(listed(premise), listed(conclusion)))


class Rules(_Listing[Rule]):
    """Association rules: a sequence of `Rule`, and a table."""

    def __init__(self, native: _native.Rules) -> None:
        super().__init__(native, Rule)
        self._passed = native.passed

    @property
    def passed(self) -> int:
        """The number of rules that passed the filters, of which `show=` may have kept fewer."""
        return self._passed


class BasisOptions(Options, total=False):
    """The options of `implications`."""

    max_premise: int | None


class RuleOptions(Options, total=False):
    """The options of `rules`."""

    min_confidence: float | str | None
    min_lift: float | None
    conclusion: Names | None
    generators: bool | None
    sort: Literal["leverage", "confidence", "lift", "support"] | None
    show: int | None
    highlights: bool | None


def implications(
    data: Data,
    *,
    objects: _frames.Names = None,
    attributes: _frames.Names = None,
    **options: Unpack[BasisOptions],
) -> Implications:
    """The canonical basis: the fewest rules without exceptions from which all such follow.

    If no object has a premise, all attributes follow from it; `min_support=1` leaves those out.
    That, `top=` and `max_premise=` also shorten the search.
    """
    return Implications(_native.Basis(_frames.named(data, objects, attributes), options))


def check_implication(
    data: Data,
    premise: Names,
    conclusion: Names,
    *,
    objects: _frames.Names = None,
    attributes: _frames.Names = None,
    **options: Unpack[ReadOptions],
) -> Verdict:
    """Tests one implication and gives its counterexamples, with no basis or lattice built."""
    data = _frames.named(data, objects, attributes)
    return Verdict._of(_native.check(data, listed(premise), listed(conclusion), options))


def rules(
    data: Data,
    *,
    objects: _frames.Names = None,
    attributes: _frames.Names = None,
    **options: Unpack[RuleOptions],
) -> Rules:
    """What mostly goes with what: one association rule for each edge of the lattice.

    They are those with `min_confidence=`, `min_lift=` and the attributes of `conclusion=`, by
    falling leverage or by `sort=`, and only the first `show=`. `generators=True` shortens each
    premise to a minimal generator. `highlights=True` picks ten, or `show=`, for a first look.
    """
    return Rules(_native.Rules(_frames.named(data, objects, attributes), options))


class Knowing:
    """What has rules. They are of the rows as they are now, under its size unless one is given."""

    def implications(self, **options: Unpack[BasisOptions]) -> Implications:
        """The canonical basis; see `concepta.implications`."""
        return implications(self, **options)

    def rules(self, **options: Unpack[RuleOptions]) -> Rules:
        """The association rules of the edges; see `concepta.rules`."""
        return rules(self, **options)
