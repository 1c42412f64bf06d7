"""A lattice as tables."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, TypeAlias, TypedDict

from . import _native
from ._options import RunningOptions
from ._tables import Backend, Table

if TYPE_CHECKING:
    import pandas
    import polars
    import pyarrow
    from typing_extensions import Unpack

Measure: TypeAlias = Literal["stability", "delta", "separation", "lift"]


class SelectOptions(TypedDict, total=False):
    """Which concepts are wanted by their measures, and in which order. `show` keeps the first."""

    sort: Measure | Literal["support"] | None
    show: int | None
    min_stability: float | None
    min_delta: int | None
    min_separation: float | None
    min_lift: float | None


class ShowOptions(SelectOptions, total=False):
    """The same, with the measures to show with each concept."""

    measure: Measure | Literal["all"] | Sequence[Measure] | None


class ListOptions(ShowOptions, RunningOptions, total=False):
    """What a list of concepts holds. `extents` adds their objects."""

    extents: bool | None


class Tabular:
    """The methods of a `Lattice` that give tables."""

    _native: _native.Lattice

    def to_table(self, **options: Unpack[ListOptions]) -> Table:
        """The concepts, with the columns `id`, `support` and `intent`.

        `lattice[id]` is a row's concept until the next edit. `extents=True` adds the objects, and
        `measure="all"` the measures. `sort=`, `show=` and the least measures are as in `select`.
        """
        extents = bool(options.pop("extents", False))
        return Table(_native.lattice_table(self._native, extents, options))

    def to_arrow(self, **options: Unpack[ListOptions]) -> pyarrow.Table:
        """The concepts as `to_table` gives them, in an Arrow table."""
        return self.to_table(**options).to_arrow()

    def to_pandas(
        self,
        *,
        join: str | None = None,
        dtype_backend: Backend = "numpy",
        **options: Unpack[ListOptions],
    ) -> pandas.DataFrame:
        """The concepts as `to_table` gives them, in a pandas frame; see `Table.to_pandas`."""
        return self.to_table(**options).to_pandas(join=join, dtype_backend=dtype_backend)

    def to_polars(
        self, *, join: str | None = None, **options: Unpack[ListOptions]
    ) -> polars.DataFrame:
        """The concepts as `to_table` gives them, in a polars frame; see `Table.to_polars`."""
        return self.to_table(**options).to_polars(join=join)

    def edges(self) -> Table:
        """The cover pairs, as the ids of their `lower` and `upper` concepts."""
        return Table(_native.edge_table(self._native))

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.to_table().__arrow_c_stream__(requested_schema)
