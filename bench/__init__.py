"""Runs concepta and its peers in turn, checks that they agree, and prints the ratios."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
ROOT = PACKAGE.parent


class BenchError(Exception):
    """A fault that the person running the benchmark can mend, reported without a traceback."""
