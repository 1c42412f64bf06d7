"""What is measured on: a description (`Source`), and the file that it becomes (`Input`)."""

from dataclasses import dataclass
from pathlib import Path

from bench import fimi
from bench.generators import Shape


@dataclass(frozen=True)
class Source:
    name: str
    origin: str | Shape
    """A path under the data directory, or a shape to generate."""
    concepts: int | None = None
    edges: int | None = None
    min_support: int = 0
    first_rows: int | None = None


@dataclass(frozen=True)
class Input:
    source: Source
    path: Path
    objects: int
    attributes: int
    has_empty_bottom: bool
    """Whether the result includes a concept without objects, which itemset miners leave out."""


def prepare(source: Source, data: Path, work: Path) -> Input | None:
    """Return None if the source's file is not in the data directory."""
    path = None
    if isinstance(source.origin, Shape):
        rows = source.origin.rows()
    elif not (data / source.origin).exists():
        return None
    elif source.first_rows is not None:
        rows = fimi.without_gaps(fimi.read(data / source.origin)[: source.first_rows])
    else:
        path = data / source.origin
        rows = fimi.read(path)
    if path is None:
        path = work / "inputs" / f"{source.name}.dat"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(fimi.dumps(rows))
    attributes = len(set[int]().union(*rows))
    has_full_row = any(len(set(row)) == attributes for row in rows)
    return Input(source, path, len(rows), attributes, not source.min_support and not has_full_row)
