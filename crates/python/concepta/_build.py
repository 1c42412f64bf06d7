"""The functions that start from data."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, TypeAlias

from . import _native
from ._context import Context
from ._frames import Names, named
from ._input import Data, all_named
from ._lattice import Lattice
from ._options import Options, ReadOptions
from ._poset import Poset

if TYPE_CHECKING:
    from typing_extensions import Unpack

Algorithm: TypeAlias = Literal["auto", "batch", "addatom"]


def build(
    data: Data,
    *,
    objects: Names = None,
    attributes: Names = None,
    algorithm: Algorithm = "auto",
    **options: Unpack[Options],
) -> Lattice:
    """Builds the concept lattice of some data, or loads a saved one.

    The data is a path, a pandas or polars frame, an Arrow table, a matrix, a list of sets, or a
    Context, Lattice or History. The options are the command's. The main ones are:

    - `min_support=10`, `0.02` or `"2%"` keeps the concepts with that many objects.
    - `top=500` keeps at most that many of the best-supported.
    - `limit=` is the most concepts, now and after edits, before a TooLargeError: 10 million.
    - `columns=["a", "b"]` and `scale={"km": "bins:5,15"}` say how a table is scaled. Bins are
      given by their limits; "quantiles:3" makes three, "nominal" one for each value, and "skip"
      leaves the column out.
    - `object="customer"` makes one object of the rows with each value of that column.
    - `objects=` and `attributes=` name the rows and columns of a matrix.
    - `progress=True` shows a status line. Ctrl-C stops the work.

    The algorithm and `threads=` do not change the result.
    """
    return Lattice(
        _native.build(named(data, objects, attributes), {"algorithm": algorithm, **options})
    )


def merge(
    *inputs: Data,
    attributes: Names = None,
    algorithm: Algorithm = "auto",
    **options: Unpack[Options],
) -> Lattice:
    """Builds the lattice of the union of two or more inputs, each as `build` takes it.

    Objects and attributes of one name are the same. All rows count, even those of an iceberg, and
    only this call's size options apply. Histories and lattices of events unite their events, and
    count shared ones once. So do equal inputs without names: `Lattice.extend` appends such rows.
    `attributes=` names the columns of matrices.
    """
    if len(inputs) < 2:
        raise TypeError("merge() takes two or more inputs; for a list, write merge(*inputs)")
    return Lattice(
        _native.merge(all_named(inputs, attributes), {"algorithm": algorithm, **options})
    )


def read(
    data: Data, *, objects: Names = None, attributes: Names = None, **options: Unpack[ReadOptions]
) -> Context:
    """Reads and scales data as `build` does, but finds no concepts."""
    return Context(_native.read(named(data, objects, attributes), options))


def count(
    data: Data, *, objects: Names = None, attributes: Names = None, **options: Unpack[Options]
) -> int:
    """Counts the concepts of the data, in memory independent of their number."""
    return _native.count(named(data, objects, attributes), options)


def aoc(
    data: Data, *, objects: Names = None, attributes: Names = None, **options: Unpack[Options]
) -> Poset:
    """The concepts that introduce an object or an attribute, without building the lattice."""
    return Poset(_native.Poset.aoc(named(data, objects, attributes), options))
