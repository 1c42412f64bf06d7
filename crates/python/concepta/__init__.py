"""Formal Concept Analysis: the natural groups in a table, as an exact concept lattice."""

from ._build import count
from ._concepts import ConceptBatches, concept_batches, concepts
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
from ._native import __version__
from ._progress import Progress
from ._tables import Table

__all__ = [
    "BusyStoreError",
    "ConceptBatches",
    "ConceptaError",
    "ConceptaWarning",
    "DamagedStoreError",
    "FileError",
    "FilePermissionError",
    "InputError",
    "InternalError",
    "MissingFileError",
    "Progress",
    "StaleConceptError",
    "StoreError",
    "Table",
    "TooLargeError",
    "UnknownNameError",
    "UsageError",
    "__version__",
    "concept_batches",
    "concepts",
    "count",
]
