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
