from collections.abc import Mapping, Sequence
from typing import TypeAlias, final

_Options: TypeAlias = Mapping[str, object]

__version__: str

def main(arguments: Sequence[str]) -> int: ...

# Inputs, contexts and lattices

@final
class Input:
    @staticmethod
    def file(path: str) -> Input: ...

def count(data: object, options: _Options) -> int: ...

# Frames and tables

# Knowledge and events

# Mining on Spark

# Summaries and the sink on Spark
