"""The command, which these tests compare with, and their data."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[4]


@pytest.fixture
def examples():
    return ROOT / "examples"


@pytest.fixture
def published():
    def find(name):
        path = Path(os.environ.get("CONCEPTA_TEST_DATA", ROOT.parent / "shared/data")) / name
        return path if path.exists() else pytest.skip(f"{name} is not here")

    return find


@pytest.fixture
def printed():
    """Runs the command in another process, and gives the lines of JSON that it prints."""

    def run(*arguments):
        line = [sys.executable, "-m", "concepta", *map(str, arguments), "--json"]
        done = subprocess.run(line, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        if "--changes" in arguments or "--bad" in arguments:
            return [json.loads(line) for line in done.stdout.splitlines()]
        return json.loads(done.stdout)

    return run


@pytest.fixture
def plain():
    """Makes rows comparable with JSON."""

    def convert(value):
        if hasattr(value, "_asdict"):
            value = value._asdict()
        if isinstance(value, dict):
            return {key: convert(each) for key, each in value.items()}
        if hasattr(value, "isoformat"):
            return value.isoformat().replace("+00:00", "Z")
        if isinstance(value, str | int | float | None):
            return value
        return [convert(each) for each in value]

    return convert


@pytest.fixture
def store(tmp_path):
    return tmp_path / "events.concepta"
