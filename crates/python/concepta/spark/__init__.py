"""Lattices of Spark DataFrames, and a sink for their streams. Install `concepta[spark]`."""

from .._native import Summary
from ._mining import DistributedLattice, build
from ._sink import sink
from ._summary import summarise

__all__ = ["DistributedLattice", "Summary", "build", "sink", "summarise"]
