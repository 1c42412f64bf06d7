"""All concepts as a table, without a lattice."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from . import _native
from ._errors import UsageError
from ._frames import Names, named
from ._input import Data
from ._options import Options
from ._tables import Table
from ._tabular import ShowOptions

if TYPE_CHECKING:
    from typing_extensions import Unpack


class ConceptOptions(Options, ShowOptions, total=False):
    """The options of `concepts`."""


def concepts(
    data: Data,
    *,
    extents: bool = False,
    objects: Names = None,
    attributes: Names = None,
    **options: Unpack[ConceptOptions],
) -> Table:
    """All concepts of the data, as a table of `support`, `intent` and, if asked for, `extent`.

    It finds no edges, so it is quicker than `build` and takes less memory. The order is that of
    the command `concepta concepts`. With `measure=`, `sort=` and the like, the lattice is built.
    """
    return Table(_native.concepts(named(data, objects, attributes), extents, options))


class ConceptBatches(Iterator[Table]):
    """Tables of concepts, each found as the one before is used. It can be read once.

    It is also a stream for Arrow's readers, such as `pyarrow.RecordBatchReader.from_stream`.
    """

    def __init__(self, search: _native.ConceptBatches) -> None:
        self._search = search

    def __next__(self) -> Table:
        batch = self._search.read()
        if batch is None:
            raise StopIteration
        return Table(batch)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        import pyarrow

        schema = Table(self._search.empty()).to_arrow().schema
        batches = (batch for table in self for batch in table.to_arrow().to_batches())
        reader = pyarrow.RecordBatchReader.from_batches(schema, batches)
        return reader.__arrow_c_stream__(requested_schema)


def concept_batches(
    data: Data,
    *,
    rows: int = 65_536,
    extents: bool = False,
    objects: Names = None,
    attributes: Names = None,
    **options: Unpack[Options],
) -> ConceptBatches:
    """The same concepts as `concepts`, in tables of at most `rows`.

    Memory does not depend on their number. The search runs a little ahead of the reader, and
    ends when the result is dropped. `progress=` covers only reading the data.
    """
    if rows < 1:
        raise UsageError(f"rows= must be at least 1, not {rows}")
    data = named(data, objects, attributes)
    return ConceptBatches(_native.ConceptBatches(data, rows, extents, options))
