"""One cluster for all tests of Spark, since it takes many seconds to start."""

import pytest
from cluster import standalone


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    with standalone(tmp_path_factory.mktemp("spark")) as running:
        yield running


@pytest.fixture(scope="session")
def spark(cluster):
    return cluster.spark


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="also mine the public data sets on Spark")


def pytest_configure(config):
    config.addinivalue_line("markers", "full: takes minutes, and runs only with --full")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--full", default=False):
        config.hook.pytest_deselected(items=[it for it in items if it.get_closest_marker("full")])
        items[:] = [it for it in items if not it.get_closest_marker("full")]
