"""NumPy's and SciPy's matrices, and frames of sparse columns, as inputs."""

from __future__ import annotations

from typing import Any

from . import _columns, _native
from ._errors import InputError, TooLargeError, UsageError

_MOST_ATTRIBUTES = 50_000_000


def dense(array: Any, objects: list[str] | None, attributes: list[str] | None) -> _native.Input:
    """A cross table if it has only 0 and 1, and else a table."""
    import numpy

    is_masked = type(array).__name__ == "MaskedArray"
    array = array if is_masked else numpy.asarray(array)
    if array.ndim == 1 and array.dtype.names:
        names = _attributes(attributes or list(array.dtype.names), len(array.dtype.names))
        index = [] if objects is None else [_columns.of_objects(objects, len(array))]
        columns = [_columns.of_numpy(array[field]) for field in array.dtype.names]
        return _columns.table("<array>", index, list(zip(names, columns, strict=True)), len(array))
    rows, width = _shape(array)
    names = _attributes(attributes, width)
    if array.dtype.kind in "biuf" and not is_masked:
        crosses = array if array.dtype == bool else array == 1
        if crosses is array or numpy.count_nonzero(array) == numpy.count_nonzero(crosses):
            return _input("<array>", rows, objects, names, numpy.flatnonzero(crosses))
    columns = [_columns.of_numpy(array[:, column]) for column in range(width)]
    index = [_columns.of_objects(objects, rows)]
    return _columns.table("<array>", index, list(zip(names, columns, strict=True)), rows)


def sparse(matrix: Any, objects: list[str] | None, attributes: list[str] | None) -> _native.Input:
    """Takes memory in proportion to the stored cells, and leaves the matrix as it is."""
    import numpy

    rows, width = _shape(matrix)
    names = _attributes(attributes, width)
    if matrix.dtype.kind not in "biuf":
        raise InputError(f"<matrix>: expected real numbers, found {matrix.dtype}")
    matrix = matrix.tocsr(copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    starts = numpy.arange(rows, dtype=numpy.int64) * width
    cells = numpy.repeat(starts, numpy.diff(matrix.indptr)) + matrix.indices
    values = None if (matrix.data == 1).all() else matrix.data
    return _input("<matrix>", rows, objects, names, cells, values)


def is_sparse_crosses(frame: Any) -> bool:
    """Whether a pandas frame has only sparse columns of crosses, as one-hot encoders give."""
    import pandas

    def is_sparse(kind: Any) -> bool:
        if not isinstance(kind, pandas.SparseDtype) or kind.subtype.kind not in "biuf":
            return False
        return bool(pandas.isna(kind.fill_value) or kind.fill_value == 0)

    if frame.columns.empty or not all(map(is_sparse, frame.dtypes)):
        return False
    stored = (column.array.sp_values for _, column in frame.items())
    return all(((values == 1) | (values == 0)).all() for values in stored)


def of_sparse_columns(frame: Any, objects: list[str] | None, names: list[str]) -> _native.Input:
    """The input for a frame that passes `is_sparse_crosses`."""
    import numpy

    arrays = (column.array for _, column in frame.items())
    rows = (array.sp_index.to_int_index().indices[array.sp_values == 1] for array in arrays)
    cells = [found.astype(numpy.int64) * len(names) + place for place, found in enumerate(rows)]
    return _input("<frame>", len(frame), objects, names, numpy.sort(numpy.concatenate(cells)))


def _shape(matrix: Any) -> tuple[int, int]:
    if matrix.ndim != 2:
        raise InputError(f"expected a matrix of 2 dimensions, found the shape {matrix.shape}")
    return matrix.shape[0], matrix.shape[1]


def _attributes(names: list[str] | None, width: int) -> list[str]:
    if width > _MOST_ATTRIBUTES:
        raise TooLargeError(f"more than the limit of {_MOST_ATTRIBUTES} attributes")
    if names is not None and len(names) != width:
        raise UsageError(f"attributes= has {len(names)} names for {width} columns")
    return [str(column) for column in range(width)] if names is None else names


def _input(
    name: str,
    rows: int,
    objects: list[str] | None,
    attributes: list[str],
    cells: Any,
    values: Any = None,
) -> _native.Input:
    import numpy

    if values is not None:
        # A short float stands for its decimal spelling: 0.7 must reach a confidence of 0.7.
        is_short = values.dtype.kind == "f" and values.itemsize < 8
        distinct, places = numpy.unique(values, return_inverse=True) if is_short else (values, ...)
        values = _wrapped((distinct.astype(str) if is_short else distinct).astype(float)[places])
    cells = _wrapped(cells.astype(numpy.int64, copy=False))
    return _native.matrix_input(name, rows, objects, attributes, cells, values)


def _wrapped(numbers: Any) -> Any:
    """An Arrow array on the same memory. `pyarrow.array` would import pandas to make it."""
    import pyarrow

    kind, buffer = pyarrow.from_numpy_dtype(numbers.dtype), pyarrow.py_buffer(numbers)
    return pyarrow.Array.from_buffers(kind, len(numbers), [None, buffer])
