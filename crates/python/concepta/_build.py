"""The functions that start from data."""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import _native
from ._input import Data
from ._options import Options

if TYPE_CHECKING:
    from typing_extensions import Unpack


def count(data: Data, **options: Unpack[Options]) -> int:
    """Counts the concepts of the data, in memory independent of their number."""
    return _native.count(data, options)
