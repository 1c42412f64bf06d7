"""What a `data` argument can be."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

from . import _frames, _native
from ._errors import warn

Data: TypeAlias = Any
"""A path, a frame, a matrix, a list or dict of sets, or a Context, Lattice or History."""


def source(data: Data) -> _native.Input:
    """The data as an input for one native call.

    The package's own classes give theirs by a method `_source`. All else that is not a path goes
    to `_frames.source`, which raises a TypeError for what it does not know.
    """
    if isinstance(data, _native.Input):
        return data
    if isinstance(data, str | os.PathLike):
        return _native.Input.file(os.fsdecode(data))
    # Asked of the class, since a frame answers for its columns' names.
    if hasattr(type(data), "_source"):
        own: _native.Input = data._source()
        return own
    _doubt_unsplit(data)
    return _frames.source(data)


def _doubt_unsplit(data: Data) -> None:
    """pandas and polars take a file with another separator than the comma for one column."""
    is_frame = any(_frames._is(data, library, "DataFrame") for library in ("pandas", "polars"))
    if is_frame and len(data.columns) == 1:
        header = str(data.columns[0])
        if marks := [mark for mark in ";\t|" if mark in header]:
            warn(
                f"<frame>: its one column has {marks[0]!r} in its header; if that separates the "
                "columns of a file, read the file with that separator, or give its path as the data"
            )


def all_named(inputs: Iterable[Data], attributes: _frames.Names) -> list[Data]:
    """Several inputs, with one `attributes=` applied to each."""
    names = list(attributes) if isinstance(attributes, Iterator) else attributes
    return [_frames.named(data, None, names) for data in inputs]
