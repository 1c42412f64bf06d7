import pytest

from bench import BenchError
from bench.generators import KINDS, Shape


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("objects", "attributes"), [(0, 0), (3, 0), (1, 9), (40, 7), (7, 40)])
@pytest.mark.parametrize("density", [0, 0.3, 1])
def test_any_size_has_its_rows_and_no_unused_attribute(
    kind: str, objects: int, attributes: int, density: float
) -> None:
    rows = Shape(kind, objects, attributes, density).rows()
    used = set[int]().union(*rows)
    assert len(rows) == objects
    assert used == set(range(len(used)))
    assert len(used) <= attributes


def test_the_seed_alone_decides_the_rows() -> None:
    first, again, other = (Shape("uniform", 50, 20, seed=seed).rows() for seed in (1, 1, 2))
    assert first == again != other


def test_density_is_the_share_of_crossed_cells() -> None:
    rows = Shape("uniform", 1000, 100, 0.2).rows()
    assert sum(map(len, rows)) == pytest.approx(20_000, rel=0.03)


def test_distinct_bounds_the_different_rows() -> None:
    rows = Shape("uniform", 500, 40, 0.5, distinct=7).rows()
    assert (len(rows), len(set(map(tuple, rows)))) == (500, 7)


def test_an_impossible_density_is_refused() -> None:
    with pytest.raises(BenchError, match="density"):
        Shape("uniform", 1, 1, 1.5)
