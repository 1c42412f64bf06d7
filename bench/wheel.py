"""A virtual environment that has the Python package, as a wheel that users would get."""

import shutil
from pathlib import Path

from bench import registry
from bench.process import set_up
from bench.suite import Suite

PACKAGES = ("maturin==1.17.3", "numpy==2.4.6", "pandas==3.1.2", "polars==2.2.0", "pyarrow==27.0.0")


def install(suite: Suite) -> Path:
    """The environment's interpreter. The wheel is built, unless the suite names one."""
    python = registry.python(suite.work / "python", PACKAGES)
    wheel = suite.wheel or _build(python, suite.work / "wheels")
    set_up([python, "-m", "pip", "install", "--force-reinstall", "--no-deps", wheel])
    return python


def _build(python: Path, folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    options = ("--release", "--interpreter", python, "--out", folder)
    set_up([python.with_name("maturin"), "build", *options], {"CARGO_ENCODED_RUSTFLAGS": ""})
    return next(folder.glob("*.whl"))
