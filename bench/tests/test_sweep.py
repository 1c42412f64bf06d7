from pathlib import Path
from typing import Any

import pytest

from bench.generators import Shape
from bench.sweep import features, gaps, shapes
from bench.sweep.cells import Cell


def ratios(*cells: Cell) -> dict[tuple[str, str, int, str], float]:
    found = gaps.find(cells, byte_seconds=1e-8)
    return {(g.cell.feature, g.cell.interface, g.cell.size, g.measure): g.ratio for g in found}


def cell(size: int, feature: str, cpu: float, interface: str = "command", **more: Any) -> Cell:
    return Cell("tall", size, feature, interface, cpu=cpu, phases=cpu, read=1000 * size, **more)


def test_growth_is_taken_over_that_of_input_or_output() -> None:
    found = ratios(
        cell(1, "lattice", 0.01, lattice=1000),
        cell(10, "lattice", 1.0, lattice=100_000),
        cell(1, "query-has", 0.01),
        cell(10, "query-has", 1.0),
    )
    assert found["lattice", "command", 10, "Growth"] == pytest.approx(1)
    assert found["query-has", "command", 10, "Growth"] == pytest.approx(10)


def test_noise_makes_no_growth() -> None:
    found = ratios(cell(1, "lattice", 1e-6), cell(10, "lattice", 0.002))
    assert ("lattice", "command", 10, "Growth") not in found


def test_interfaces_floors_and_stops() -> None:
    found = ratios(
        cell(1, "lattice", 0.1),
        cell(1, "lattice", 0.3, "python"),
        cell(1, "rules", 0.7),
        cell(1, "basis", 5, stopped=True),
    )
    assert found["lattice", "python", 1, "Interface"] == pytest.approx(3)
    assert found["rules", "command", 1, "Floor"] == pytest.approx(7)
    assert [key[3] for key in found if key[0] == "basis"] == ["Stopped"]


@pytest.mark.parametrize("table", [features.CONTEXTS, features.EVENTS])
def test_each_floor_is_a_command_of_its_table(table: tuple[features.Feature, ...]) -> None:
    assert {f.floor for f in table if f.floor} <= {f.name for f in table if f.command}


def test_forms_hold_the_same_crosses(tmp_path: Path) -> None:
    shape = shapes.SHAPES["tiny"](1)
    assert isinstance(shape, Shape)
    shapes.prepare(shape, tmp_path)
    lines = (tmp_path / "in.csv").read_text().splitlines()[1:]
    table = [[at for at, mark in enumerate(line.split(",")) if mark == "1"] for line in lines]
    lines = (tmp_path / "in.cxt").read_text().splitlines()[-shape.objects :]
    marks = [[at for at, mark in enumerate(line) if mark == "X"] for line in lines]
    assert table == marks == shape.rows()
