"""Formal Concept Analysis: the natural groups in a table, as an exact concept lattice."""

from ._build import aoc, build, count, merge, read
from ._concept import Bounds, Changes, Concept
from ._concepts import ConceptBatches, concept_batches, concepts
from ._context import Context
from ._errors import (
    BusyStoreError,
    ConceptaError,
    ConceptaWarning,
    DamagedStoreError,
    FileError,
    FilePermissionError,
    InputError,
    InternalError,
    MissingFileError,
    StaleConceptError,
    StoreError,
    TooLargeError,
    UnknownNameError,
    UsageError,
)
from ._lattice import Lattice
from ._native import __version__
from ._picture import Picture
from ._poset import Node, Poset
from ._progress import Progress
from ._tables import Table

__all__ = [
    "Bounds",
    "BusyStoreError",
    "Changes",
    "Concept",
    "ConceptBatches",
    "ConceptaError",
    "ConceptaWarning",
    "Context",
    "DamagedStoreError",
    "FileError",
    "FilePermissionError",
    "InputError",
    "InternalError",
    "Lattice",
    "MissingFileError",
    "Node",
    "Picture",
    "Poset",
    "Progress",
    "StaleConceptError",
    "StoreError",
    "Table",
    "TooLargeError",
    "UnknownNameError",
    "UsageError",
    "__version__",
    "aoc",
    "build",
    "concept_batches",
    "concepts",
    "count",
    "merge",
    "read",
]
