"""Data in memory as an input: frames, matrices and sets. No library is imported to recognise it."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Mapping, Set
from itertools import chain
from typing import Any

from . import _columns, _matrices, _native, _sets
from ._errors import InputError, UsageError

Names = Iterable[object] | None


def named(data: Any, objects: Names, attributes: Names) -> Any:
    """The data of a call that takes `objects=` and `attributes=`, with those applied."""
    if objects is None and attributes is None:
        return data
    if isinstance(data, str | os.PathLike) or hasattr(type(data), "_source"):
        raise UsageError("objects= and attributes= name a matrix's rows and columns")
    return source(data, objects, attributes)


def source(data: Any, objects: Names = None, attributes: Names = None) -> _native.Input:
    """The input for any data that is neither a path nor one of the package's own classes."""
    rows, columns = _names("objects", objects), _names("attributes", attributes)
    sparse = sys.modules.get("scipy.sparse")
    if sparse and sparse.issparse(data):
        return _matrices.sparse(data, rows, columns)
    if _is(data, "numpy", "ndarray") and (data.ndim != 1 or data.dtype != object):
        return _matrices.dense(data, rows, columns)
    if columns is not None:
        raise UsageError("attributes= names the columns of a matrix; this data has its own names")
    if _is(data, "pandas", "Series") or isinstance(data, Mapping):
        _refuse_objects(rows)
        if isinstance(data, Mapping):
            return _rows("<dict>", data.values(), [_sets.text(key) for key in data])
        first = data.dropna().head(1)
        if any(isinstance(cell, Iterable) and not isinstance(cell, str | bytes) for cell in first):
            return _rows("<series>", data, _columns.index_names(data.index))
        data = data.to_frame()
    if _is(data, "polars", "Series"):
        return _rows("<series>", data.to_list(), rows)
    if _is(data, "pyarrow", "Array") or _is(data, "pyarrow", "ChunkedArray"):
        return _rows("<array>", data.to_pylist(), rows)
    if _is(data, "polars", "LazyFrame"):
        data = data.collect()
    if _is(data, "pandas", "DataFrame"):
        _refuse_objects(rows)
        return _pandas(data)
    if hasattr(type(data), "__arrow_c_stream__"):
        _refuse_objects(rows)
        if _is(data, "polars", "DataFrame"):
            return _native.table_input("<frame>", _polars(data), 0)
        return _native.table_input("<table>", data, 0)
    if isinstance(data, Iterable) and not isinstance(data, str | bytes | bytearray | Set):
        return _rows("<rows>", data, rows)
    raise TypeError(
        "expected a path, a dataframe, an Arrow table, a matrix, or a list or dict of sets, "
        f"not {type(data).__name__}"
    )


def _is(data: object, module: str, kind: str) -> bool:
    return isinstance(data, getattr(sys.modules.get(module), kind, ()))


def _names(keyword: str, names: Names) -> list[str] | None:
    if isinstance(names, str | bytes | set | frozenset):
        is_column = keyword == "objects" and isinstance(names, str)
        advice = f"; object={names!r} groups the rows by a column" if is_column else ""
        raise TypeError(f"{keyword}= takes names in an order, not a {type(names).__name__}{advice}")
    return None if names is None else [_sets.text(name) for name in names]


def _refuse_objects(objects: list[str] | None) -> None:
    if objects is not None:
        raise UsageError(
            "objects= names the rows of a matrix or a list; "
            "here an index, a column or the keys name them"
        )


def _rows(name: str, data: Iterable[Any], objects: list[str] | None) -> _native.Input:
    rows = iter(data)
    first = [row for _, row in zip(range(1), rows, strict=False)]
    if not first or not isinstance(first[0], Mapping):
        return _native.sets_input(name, chain(first, rows), objects)
    records = [*first, *rows]
    for index, record in enumerate(records):
        if not isinstance(record, Mapping):
            raise TypeError(f"row {index + 1} is a {type(record).__name__} among dicts")
    keys = dict.fromkeys(chain.from_iterable(records))
    columns = [(_sets.text(k), _columns.of_cells([row.get(k) for row in records])) for k in keys]
    names = [] if objects is None else [_columns.of_objects(objects, len(records))]
    return _columns.table(name, names, columns, len(records))


def _pandas(frame: Any) -> _native.Input:
    names = [_sets.text(name, ".") for name in frame.columns]
    if _matrices.is_sparse_crosses(frame):
        return _matrices.of_sparse_columns(frame, _columns.index_names(frame.index), names)
    columns = list(zip(names, _columns.of_frame(frame), strict=True))
    return _columns.table("<frame>", _columns.of_index(frame.index, names), columns, len(frame))


def _polars(frame: Any) -> Any:
    """The frame without the types that polars exports in forms of its own."""
    import polars

    for name, kind in frame.schema.items():
        if kind == polars.Object:
            raise InputError(f"<frame>: column {name!r} holds Python objects; cast or drop it")
        if str(kind) in ("Int128", "UInt128"):
            frame = frame.with_columns(frame[name].cast(polars.String))
    # It gives an array of nulls a buffer, which only pyarrow accepts.
    return frame.to_arrow() if any("Null" in str(kind) for kind in frame.dtypes) else frame
