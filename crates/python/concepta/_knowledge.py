"""Implications and association rules."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

from . import _frames, _native
from ._errors import reworded
from ._input import Data
from ._listing import Listing
from ._names import Names, as_rows, counted, listed
from ._options import Options, ReadOptions
from ._tables import Table, printable

if TYPE_CHECKING:
    from typing_extensions import Unpack

_FILTERS = ("conclusion", "min_confidence", "min_lift")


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


class Implications(Listing[Implication]):
    """A canonical basis: a sequence of `Implication`, by falling support, and a table."""

    def __init__(self, native: _native.Basis) -> None:
        super().__init__(native, Implication, Implication._fields)
        self._basis = native

    def closure(self, attributes: Names) -> tuple[str, ...]:
        """These attributes, and all that follow from them by these implications."""
        return tuple(self._basis.close(listed(attributes)))

    def check(self, premise: Names, conclusion: Names) -> Verdict:
        """Tests any implication against the rows, whatever part of the basis this is."""
        return Verdict._of(self._basis.check(listed(premise), listed(conclusion)))


class Rules(Listing[Rule]):
    """Association rules: a sequence of `Rule`, and a table. `rules["lift"]` is a column.

    `support` is a number of objects. The table also has it as a `share` of all objects, and the
    number with the premise as `premise_support`.
    """

    def __init__(self, native: _native.Rules, filters: Sequence[str] = ()) -> None:
        super().__init__(native, Rule, Rule._fields)
        self._native, self._filters = native, filters

    @property
    def passed(self) -> int:
        """The number of rules that passed the filters, of which `show=` may have kept fewer."""
        return self._native.passed

    def rows(self, rule: Names) -> list[int]:
        """The rows of the data that have both sides of a rule, from 0: for `frame.iloc`.

        It also takes attributes, so `rows(rule.premise)` includes the exceptions.
        """
        return as_rows(self._native.positions(listed(rule)))

    def _remarks(self) -> list[str]:
        (objects, least), lines = self._native.sizes(), []
        if least > 1:
            lines.append(f"Only rules with a support of at least {least:,} of {objects:,} count.")
        if self._filters and not self.passed:
            lines.append(f"None passes {', '.join(self._filters)}.")
        if glimpse := self._native.glimpse():
            advice, shown = reworded(glimpse[0]), self._tuples(Table(glimpse[1]))
            lines.append(advice + (" Among them:" if shown else ""))
            lines += [f"  {printable(str(it))} ({counted(it.support, 'object')})" for it in shown]
        return lines


class BasisOptions(Options, total=False):
    """The options of `implications`."""

    max_premise: int | None


class RuleOptions(Options, total=False):
    """The options of `rules`."""

    min_confidence: float | str | None
    min_lift: float | None
    conclusion: Names | None
    exact: bool | None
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

        rules(frame, conclusion="survived", exact=True, sort="confidence", generators=True)
        rules(purchases, object="basket_id", columns=["product"], min_support=0.01)

    - `exact=True` adds the rules that always hold. Without it, each rule has exceptions.
    - `min_confidence=0.8` and `min_lift=` keep those that reach it. 1 gives the exact rules alone.
    - `conclusion=` is an attribute, as in "survived=yes", or a column. Of a list, a rule needs all.
    - `min_support=20`, or `0.01` as a share, keeps the rules of that many objects, and saves time.
    - `sort=` is "leverage" (the default), "confidence", "lift" or "support". `show=5` keeps the
      first five, while `top=` counts the best-supported concepts.
    - `generators=True` shortens each premise to a part that the same objects have.
    - `highlights=True` picks ten, or `show=`, for a first look.
    - `columns=`, `scale={"age": "quantiles:3", "id": "skip"}`, `object=` and the other keywords of
      `build` say how the data is read.
    """
    native = _native.Rules(_frames.named(data, objects, attributes), options)
    given = [(key, value) for key, value in options.items() if value is not None]
    return Rules(native, [f"{key}={value!r}" for key, value in given if key in _FILTERS])


class Knowing:
    """What has rules. They are of the rows as they are now, under its size unless one is given."""

    def implications(self, **options: Unpack[BasisOptions]) -> Implications:
        """The canonical basis; see `concepta.implications`."""
        return implications(self, **options)

    def rules(self, **options: Unpack[RuleOptions]) -> Rules:
        """The association rules of the edges; see `concepta.rules`."""
        return rules(self, **options)
