"""Results as tables, for Arrow, pandas and polars."""

from __future__ import annotations

import html
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Literal, Protocol, overload

from . import _native

if TYPE_CHECKING:
    import pandas
    import polars
    import pyarrow

_SHOWN_ROWS = 10
_SHOWN_NAMES = 8
_OF_FRAMES = {"head", "iloc", "query", "sort_values", "to_csv", "to_excel", "to_parquet"}

Backend = Literal["numpy", "pyarrow"]


class ArrowStream(Protocol):
    """Anything that exports Arrow's record batches."""

    def __arrow_c_stream__(self, requested_schema: object = None) -> object: ...


class NoFrame:
    """Tells those who take a result for a dataframe how to make it one."""

    # Hidden from type checkers, which would otherwise allow any attribute.
    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> object:
            advice = f"; to_pandas().{name} is there" if name in _OF_FRAMES else ""
            message = f"{type(self).__name__!r} object has no attribute {name!r}{advice}"
            raise AttributeError(message, name=name, obj=self)


class Table(NoFrame):
    """A result with named columns, held in Arrow's form.

    Iterating gives each row as a dict. `table[3]` is one row, `table[:10]` a shorter table, and
    `table["support"]` a column as a list. DuckDB and other Arrow libraries take it as it is.
    """

    def __init__(self, source: ArrowStream) -> None:
        import pyarrow

        self._table = pyarrow.RecordBatchReader.from_stream(source).read_all()

    @property
    def columns(self) -> list[str]:
        """The names of the columns."""
        return list(self._table.column_names)

    def to_arrow(self) -> pyarrow.Table:
        """The table, with nothing copied. Lists of names are dictionary-encoded."""
        return self._table

    def _joined(self, separator: str | None) -> Table:
        import pyarrow
        import pyarrow.compute

        if separator is None:
            return self
        if not isinstance(separator, str):
            raise TypeError('join= takes the text between names, such as "; "')
        table, text = self._table, pyarrow.large_string()
        for place, field in enumerate(table.schema):
            if _holds_names(field.type):
                lists = table[place].cast(pyarrow.large_list(text))
                joined = pyarrow.compute.binary_join(lists, pyarrow.scalar(separator, text))
                table = table.set_column(place, field.name, joined)
        return Table(table)

    def to_pandas(
        self, *, join: str | None = None, dtype_backend: Backend = "numpy"
    ) -> pandas.DataFrame:
        """A pandas frame, in which a list of names is a tuple of shared strings.

        With `join="; "` it is one text, for `==`, `.str.contains`, `to_csv` and `to_excel`.
        With `dtype_backend="pyarrow"` nothing is copied, and every column has an `ArrowDtype`.
        """
        import numpy
        import pandas

        frame: pandas.DataFrame
        if join is not None:
            return self._joined(join).to_pandas(dtype_backend=dtype_backend)
        if dtype_backend == "pyarrow":
            frame = self._table.to_pandas(types_mapper=pandas.ArrowDtype)
            return frame
        if dtype_backend != "numpy":
            raise ValueError(f"dtype_backend must be 'numpy' or 'pyarrow', not {dtype_backend!r}")
        lists = [field.name for field in self._table.schema if _holds_names(field.type)]
        frame = self._table.drop_columns(lists).to_pandas()
        for name in lists:
            cells = numpy.fromiter(self[name], object, len(self))
            frame.insert(self.columns.index(name), name, pandas.Series(cells, dtype=object))
        return frame

    def to_polars(self, *, join: str | None = None) -> polars.DataFrame:
        """A polars frame. A list of names is a `List(Categorical)`, or with `join="; "` a text."""
        import polars

        return polars.DataFrame(self._joined(join))

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._table.__arrow_c_stream__(requested_schema)

    def __len__(self) -> int:
        return int(self._table.num_rows)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        names = self.columns
        for start in range(0, len(self), 4096):
            part = self[start : start + 4096]
            for row in zip(*(part[name] for name in names), strict=True):
                yield dict(zip(names, row, strict=True))

    @overload
    def __getitem__(self, key: int) -> dict[str, Any]: ...
    @overload
    def __getitem__(self, key: slice) -> Table: ...
    @overload
    def __getitem__(self, key: str) -> list[Any]: ...
    def __getitem__(self, key: int | slice | str) -> dict[str, Any] | Table | list[Any]:
        if isinstance(key, slice):
            return Table(self._table[key])
        if not isinstance(key, str):
            if not -len(self) <= key < len(self):
                raise IndexError(f"no row {key} in a table of {len(self)}")
            return next(iter(Table(self._table.slice(key % len(self), 1))))
        if key not in self.columns:
            raise KeyError(f"no column {key!r}; there are {', '.join(self.columns)}")
        column = self._table[key]
        return _native.name_tuples(column) if _holds_names(column.type) else column.to_pylist()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Table):
            return NotImplemented
        return self.columns == other.columns and all(self[c] == other[c] for c in self.columns)

    def __repr__(self) -> str:
        rows = [self.columns, *self._head()]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        return "\n".join([*lines, self._caption()])

    def _repr_html_(self) -> str:
        def line(tag: str, cells: list[str]) -> str:
            start = f'<{tag} style="text-align: left">'
            return "<tr>" + "".join(f"{start}{html.escape(c)}</{tag}>" for c in cells) + "</tr>"

        head, body = line("th", self.columns), "".join(line("td", row) for row in self._head())
        return f"<table><thead>{head}</thead><tbody>{body}</tbody></table><p>{self._caption()}</p>"

    def _head(self) -> list[list[str]]:
        return [[_shown(cell) for cell in row.values()] for row in self[:_SHOWN_ROWS]]

    def _caption(self) -> str:
        rows = "1 row" if len(self) == 1 else f"{len(self):,} rows"
        return f"({rows})" if len(self) <= _SHOWN_ROWS else f"(the first {_SHOWN_ROWS} of {rows})"


def _holds_names(kind: pyarrow.DataType) -> bool:
    import pyarrow

    names = pyarrow.dictionary(pyarrow.int32(), pyarrow.large_string())
    return bool(pyarrow.types.is_large_list(kind) and kind.value_type == names)


def _shown(cell: object) -> str:
    if isinstance(cell, tuple | list):
        more = [f"and {len(cell) - _SHOWN_NAMES:,} more"] if len(cell) > _SHOWN_NAMES else []
        return "{" + ", ".join([*map(_shown, cell[:_SHOWN_NAMES]), *more]) + "}"
    return printable(f"{cell:.4g}" if isinstance(cell, float) else str(cell))


def printable(text: str) -> str:
    """The text, or its escaped form if it has a character that would not show."""
    return text if text.isprintable() else repr(text)
