"""Columns of pandas, NumPy and plain Python as Arrow arrays."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence, Set
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _native
from ._errors import InputError, UsageError
from ._sets import is_missing, text

if TYPE_CHECKING:
    import pyarrow

Column: TypeAlias = "tuple[str, pyarrow.Array | pyarrow.ChunkedArray]"

# What pandas calls the columns of objects that Arrow converts as they are.
_UNIFORM = {"boolean", "bytes", "date", "datetime", "decimal", "floating", "integer", "string"}


def table(name: str, index: list[Column], columns: list[Column], rows: int) -> _native.Input:
    """The input of some columns. `index` is empty, or starts with the objects' names."""
    import pyarrow

    # Only a column can say how many rows there are.
    index = index or ([] if columns else [of_objects(None, rows)])
    names, arrays = zip(*index, *columns, strict=True)
    return _native.table_input(name, pyarrow.Table.from_arrays(arrays, names), len(index))


def of_objects(names: list[str] | None, rows: int) -> Column:
    """The column that names the objects, or that says that they have no names."""
    import pyarrow

    if names is None:
        return "", pyarrow.nulls(rows, pyarrow.bool_())
    if len(names) != rows:
        raise UsageError(f"objects= has {len(names)} names for {rows} rows")
    return "", pyarrow.array(names, pyarrow.large_string())


def _is_numbering(index: Any) -> bool:
    """Whether an index only counts rows, as it does by default and after filtering or sorting."""
    return index.nlevels == 1 and index.name is None and index.dtype.kind in "iu"


def index_names(index: Any) -> list[str] | None:
    """The objects' names in a pandas index."""
    return None if _is_numbering(index) else [text(name) for name in index]


def of_index(index: Any, taken: list[str]) -> list[Column]:
    """The objects' names in a pandas index, and then those of its levels that have free names."""
    if _is_numbering(index) or index.empty:
        return []
    levels = [of_pandas(index.get_level_values(level)) for level in range(index.nlevels)]
    is_flat = index.nlevels == 1 and levels[0].type.num_fields == 0
    names = ("", levels[0]) if is_flat else of_objects(index_names(index), len(index))
    named = dict(zip(map(text, index.names), levels, strict=True))
    return [names, *(level for level in named.items() if level[0] and level[0] not in taken)]


def of_frame(frame: Any) -> list[Any]:
    """The columns of a pandas frame."""
    import numpy
    import pyarrow

    if set(frame.dtypes) != {numpy.dtype(bool)}:
        return [of_pandas(series) for _, series in frame.items()]
    # A one-hot frame has many columns, and making a series of each would take most of the time.
    packed = numpy.ascontiguousarray(numpy.packbits(frame.to_numpy().T, 1, bitorder="little"))
    kind, rows = pyarrow.bool_(), len(frame)
    return [pyarrow.Array.from_buffers(kind, rows, [None, pyarrow.py_buffer(b)]) for b in packed]


def of_pandas(series: Any) -> Any:
    """A pandas series or index as an Arrow array, which shares its memory where it can."""
    import numpy
    import pandas
    import pyarrow

    kind, values = series.dtype, series.array
    if isinstance(kind, numpy.dtype | pandas.SparseDtype):
        values = numpy.asarray(values)
        if values.dtype == object and pandas.api.types.infer_dtype(values) in _UNIFORM:
            return _converted(values)
        return of_numpy(values)
    if isinstance(kind, pandas.CategoricalDtype):
        codes, labels = values.codes, of_pandas(kind.categories)
        if isinstance(labels, pyarrow.ChunkedArray):
            labels = labels.combine_chunks()
        keys = pyarrow.array(codes, mask=codes < 0 if codes.min(initial=0) < 0 else None)
        return pyarrow.DictionaryArray.from_arrays(keys, labels, safe=False)
    if isinstance(kind, pandas.PeriodDtype | pandas.IntervalDtype):
        codes, distinct = values.factorize()
        labels = pyarrow.array(map(text, distinct), pyarrow.large_string())
        return pyarrow.DictionaryArray.from_arrays(codes, labels, mask=codes < 0)
    return _converted(values)


def of_numpy(values: Any) -> Any:
    """A NumPy array of one dimension as an Arrow array."""
    if values.dtype == object or values.ndim != 1:
        return of_cells(values.tolist())
    return _converted(values.astype(values.dtype.newbyteorder("="), copy=False))


def of_cells(cells: Sequence[Any]) -> Any:
    """Any Python values as an Arrow array: of their type if they have one, and else of text."""
    import pyarrow

    cells = [_plain(cell) for cell in cells]
    kinds = {type(cell) for cell in cells} - {type(None)}
    if list in kinds and len(kinds) > 1:
        cells = [cell if cell is None or isinstance(cell, list) else [cell] for cell in cells]
    elif len(kinds) > 1 and kinds & {bool, str, bytes}:
        # Arrow would take True for 1.0, and text for bytes.
        return pyarrow.array([_spelled(cell) for cell in cells])
    return _converted(cells)


def _plain(cell: Any) -> Any:
    """A missing value as None, and any collection as a list in a fixed order."""
    if isinstance(cell, str | bytes | int):
        return cell
    if isinstance(cell, Mapping):
        return {text(key): _plain(value) for key, value in cell.items()}
    if isinstance(cell, Iterable):
        items = sorted(cell, key=text) if isinstance(cell, Set) else cell
        return [_plain(item) for item in items]
    if type(cell).__module__ == "numpy" and cell.dtype.kind in "biu":
        return cell.item()
    return None if is_missing(cell) else cell


def _spelled(cell: Any) -> str | list[str] | None:
    if isinstance(cell, list):
        return [text(item) for item in cell]
    return None if is_missing(cell) else text(cell)


def _converted(values: Any) -> Any:
    import pyarrow

    try:
        array = pyarrow.array(values, from_pandas=True)
        if not isinstance(array.type, getattr(pyarrow, "UuidType", ())):
            return array
    except UnicodeEncodeError as error:
        raise InputError(f"a cell is not valid Unicode: {error.object[:40]!r}") from None
    except (pyarrow.ArrowException, OverflowError, TypeError, ValueError):
        pass
    return pyarrow.array([_spelled(cell) for cell in values])
