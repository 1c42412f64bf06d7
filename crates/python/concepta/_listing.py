"""What a basis and a list of rules share: each is a sequence of named tuples, and a table."""

from __future__ import annotations

import html
import os
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, TypeVar, overload

from . import _native
from ._errors import UsageError
from ._options import FilePath
from ._tables import Backend, NoFrame, Table

if TYPE_CHECKING:
    import pandas
    import polars
    import pyarrow

_Row = TypeVar("_Row")
_SHOWN = 10
_BATCH = 1024
# The rows that are made along with one that is asked for, since a call costs as much as these do.
_NEAR = 64


class Listing(NoFrame, Sequence[_Row]):
    """Rows that are made only when they are asked for."""

    def __init__(
        self, native: _native.Basis | _native.Rules, row: Callable[..., _Row], fields: Sequence[str]
    ) -> None:
        self._rows, self._row, self._fields = native, row, fields
        self._near: tuple[int, list[_Row]] = (-1, [])

    def _tuples(self, part: Table) -> list[_Row]:
        return list(map(self._row, *(part[name] for name in self._fields)))

    def _between(self, start: int, end: int) -> list[_Row]:
        return self._tuples(Table(self._rows.rows(start, end)))

    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, key: int) -> _Row: ...
    @overload
    def __getitem__(self, key: slice) -> list[_Row]: ...
    @overload
    def __getitem__(self, key: str) -> list[Any]: ...
    def __getitem__(self, key: int | slice | str) -> _Row | list[_Row] | list[Any]:
        if isinstance(key, str):
            return self.table()[key]
        if not isinstance(key, slice):
            if not -len(self) <= key < len(self):
                raise IndexError(f"no row {key} among {len(self)}")
            (batch, place), near = divmod(key % len(self), _NEAR), self._near
            if near[0] != batch:
                self._near = near = batch, self._between(batch * _NEAR, (batch + 1) * _NEAR)
            return near[1][place]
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

    def to_pandas(
        self, *, join: str | None = None, dtype_backend: Backend = "numpy"
    ) -> pandas.DataFrame:
        """The table for pandas. Each side is a tuple, or with `join="; "` one text."""
        return self.table().to_pandas(join=join, dtype_backend=dtype_backend)

    def to_polars(self, *, join: str | None = None) -> polars.DataFrame:
        """The table for polars. Each side is a list, or with `join="; "` one text."""
        return self.table().to_polars(join=join)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.table().__arrow_c_stream__(requested_schema)

    def save(self, path: FilePath) -> None:
        """Writes a .csv, .json, .jsonl, .parquet, .tex or .txt file, as the command does."""
        if os.fsdecode(path or "").lower().endswith(".xlsx"):
            raise UsageError('save as .csv, or write to_pandas(join="; ").to_excel(path)')
        self._rows.save({"output": path or ""})

    def _remarks(self) -> list[str]:
        """Lines to go under the table."""
        return []

    def _shown(self, show: Callable[[Table], str]) -> str:
        """A table of the first rows, whose caption counts them all."""
        head = Table(Table(self._rows.rows(0, _SHOWN)).to_arrow().select(self._fields))
        start, caption, end = show(head).rpartition(head._caption())
        if len(self) > _SHOWN:
            caption = f"(the first {_SHOWN} of {len(self):,} rows)"
        return start + caption + end

    def __repr__(self) -> str:
        return "\n".join([self._shown(repr), *self._remarks()])

    def _repr_html_(self) -> str:
        remarks = "<br>".join(map(html.escape, self._remarks()))
        return self._shown(Table._repr_html_) + (remarks and f"<p>{remarks}</p>")
