"""What a `data` argument can be."""

from __future__ import annotations

import os
from typing import Any, TypeAlias

from . import _frames, _native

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
    return _frames.source(data)
