"""From cells to ratios: growth, the cost of an interface, and the distance from a floor or peer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from bench import report
from bench.sweep.cells import Cell
from bench.sweep.features import CONTEXTS, EVENTS

# Smaller times and peaks are raised to these before they divide, so that noise makes no gap.
NOISE, PEAK_NOISE = 0.003, 16e6
GROWTH, RATIO, RANKED = 1.5, 2.0, 60
MEASURES = ("Stopped", "Growth", "Library growth", "Memory growth", "Peer", "Interface", "Floor")
_FLOORS = {feature.name: feature.floor for feature in (*CONTEXTS, *EVENTS)}


@dataclass(frozen=True)
class Gap:
    measure: str
    ratio: float
    cell: Cell


class _Cells:
    def __init__(self, cells: Sequence[Cell], byte_seconds: float) -> None:
        self.byte_seconds = byte_seconds
        self.all = {(c.shape, c.size, c.feature, c.interface): c for c in cells if not c.error}

    def beside(self, cell: Cell, feature: str, interface: str = "command") -> Cell | None:
        found = self.all.get((cell.shape, cell.size, feature, interface))
        return found if found and not found.stopped else None

    def floor(self, cell: Cell) -> Cell | None:
        if cell.interface == "server":
            return self.beside(cell, "read-dat") or self.beside(cell, "read-events")
        return self.beside(cell, _FLOORS[cell.feature])

    def sizes(self, cell: Cell) -> tuple[int, int]:
        """Bytes in and out. Python's are those of the command for the same work."""
        floor = self.floor(cell)
        if cell.interface == "python":
            cell = self.beside(cell, cell.feature) or floor or cell
        return cell.read, cell.written + max(cell.lattice, floor.lattice if floor else 0)

    def volume(self, cell: Cell) -> int:
        return sum(self.sizes(cell))

    def ratios(self, cell: Cell) -> Iterator[tuple[str, float]]:
        if cell.stopped:
            yield "Stopped", cell.cpu
            return
        small = self.beside(replace(cell, size=1), cell.feature, cell.interface)
        if small and cell.size > 1:
            # A cost that is linear in both rises no more than the faster of them. A store's
            # bytes are compressed, and can rise less than its rows do.
            pairs = zip(self.sizes(cell), self.sizes(small), strict=True)
            rise = max(cell.size, *(large / max(1, little) for large, little in pairs))
            for measure, large, little, noise in (
                ("Growth", cell.cpu, small.cpu, NOISE),
                ("Library growth", cell.compute, small.compute, NOISE),
                ("Memory growth", cell.peak, small.peak, PEAK_NOISE),
            ):
                if large > noise:
                    yield measure, large / max(little, noise) / rise
        if cell.peer:
            yield "Peer", cell.compute / max(cell.peer, NOISE)
        if twin := self.beside(cell, cell.feature):
            yield "Interface", cell.cpu / max(twin.phases, NOISE)
        if cell.interface == "python" and twin:
            return
        if floor := self.floor(cell):
            bare = floor.cpu + max(0, self.volume(cell) - self.volume(floor)) * self.byte_seconds
            yield "Floor", cell.cpu / max(bare, NOISE)
        elif cell.interface == "command" and not _FLOORS[cell.feature]:
            yield "Floor", cell.cpu / max(self.volume(cell) * self.byte_seconds, NOISE)


def find(cells: Sequence[Cell], byte_seconds: float) -> list[Gap]:
    """Every ratio. `byte_seconds` is the bare cost of a byte that is read or written."""
    index = _Cells(cells, byte_seconds)
    return [Gap(*found, cell) for cell in index.all.values() for found in index.ratios(cell)]


def _where(cell: Cell) -> str:
    return f"{cell.shape}-{cell.size}"


def summary(gaps: Sequence[Gap]) -> str:
    rows: dict[str, dict[str, str]] = {
        gap.cell.feature: {"Feature": gap.cell.feature, **dict.fromkeys(MEASURES, "")}
        for gap in gaps
    }
    for gap in sorted(gaps, key=lambda gap: gap.ratio):
        row = rows[gap.cell.feature]
        where = _where(gap.cell) + " py" * (gap.cell.interface == "python")
        if gap.measure == "Stopped":
            row["Stopped"] = f"{row['Stopped']} {where}".strip()
        else:
            row[gap.measure] = f"{gap.ratio:.1f} {where}"
    return report.table("The sweep: each feature's worst ratios", list(rows.values()))


def ranking(gaps: Sequence[Gap]) -> str:
    """Growth first, then stops, then other ratios. A feature and interface come once in each."""

    def rank(gap: Gap) -> int:
        return 0 if gap.measure.lower().endswith("growth") else 1 if gap.cell.stopped else 2

    rows: dict[tuple[int, str, str], dict[str, str]] = {}
    for gap in sorted(gaps, key=lambda gap: (rank(gap), -gap.ratio)):
        cell = gap.cell
        if gap.ratio > (RATIO if rank(gap) else GROWTH):
            row = {
                "Feature": cell.feature,
                "Interface": cell.interface,
                "Input": _where(cell),
                "Measure": gap.measure,
                "Ratio": "" if cell.stopped else f"{gap.ratio:.1f}×",
                "CPU": ">" * cell.stopped + report.figure(cell.cpu),
                "MB": "" if cell.stopped else report.figure(cell.peak / 1e6),
            }
            rows.setdefault((rank(gap), cell.feature, cell.interface), row)
    return report.table("The sweep: the worst gaps", list(rows.values())[:RANKED])
