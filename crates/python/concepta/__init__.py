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
from ._feed import StreamChange, StreamReport
from ._history import History, Span
from ._knowledge import (
    Implication,
    Implications,
    Rule,
    Rules,
    Verdict,
    check_implication,
    implications,
    rules,
)
from ._lattice import Lattice
from ._native import __version__
from ._picture import Picture
from ._poset import Node, Poset
from ._progress import Progress
from ._pushing import Stream
from ._query import Answer, Comparison, Match, Neighbour, compare, query
from ._serve import Server, serve
from ._streams import stream, stream_changes
from ._tables import Table
from ._transitions import Link, Transitions, transitions

__all__ = [
    "Answer",
    "Bounds",
    "BusyStoreError",
    "Changes",
    "Comparison",
    "Concept",
    "ConceptBatches",
    "ConceptaError",
    "ConceptaWarning",
    "Context",
    "DamagedStoreError",
    "FileError",
    "FilePermissionError",
    "History",
    "Implication",
    "Implications",
    "InputError",
    "InternalError",
    "Lattice",
    "Link",
    "Match",
    "MissingFileError",
    "Neighbour",
    "Node",
    "Picture",
    "Poset",
    "Progress",
    "Rule",
    "Rules",
    "Server",
    "Span",
    "StaleConceptError",
    "StoreError",
    "Stream",
    "StreamChange",
    "StreamReport",
    "Table",
    "TooLargeError",
    "Transitions",
    "UnknownNameError",
    "UsageError",
    "Verdict",
    "__version__",
    "aoc",
    "build",
    "check_implication",
    "compare",
    "concept_batches",
    "concepts",
    "count",
    "implications",
    "merge",
    "query",
    "read",
    "rules",
    "serve",
    "stream",
    "stream_changes",
    "transitions",
]
