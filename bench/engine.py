"""concepta's side of a race."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from bench.contender import Answer, Contender, last_json_line
from bench.inputs import Input
from bench.process import Finished, set_up

NAME = "concepta"
TIMEOUT = 300.0
# Above every input here, so that the guard against huge lattices refuses none.
LIMIT = 100_000_000

_ARGUMENTS = {
    "count": ("concepts", "--count"),
    "lattice": ("build", "--json", "--algorithm", "batch", "--limit", str(LIMIT)),
    "addatom": ("build", "--json", "--algorithm", "addatom", "--limit", str(LIMIT)),
}
_BUILD = ("cargo", "build", "--release", "--message-format=json-render-diagnostics")


@cache
def build(name: str = NAME) -> Path:
    """Build a binary as it is shipped, whatever compiler flags the environment holds."""
    messages = set_up(
        [*_BUILD, "--package", name, "--bin", name],
        # This variable outranks RUSTFLAGS and every Cargo configuration file.
        {"CARGO_ENCODED_RUSTFLAGS": ""},
    )
    built = (json.loads(line).get("executable") for line in messages.splitlines())
    return Path(next(path for path in built if path))


def _parse(finished: Finished) -> Answer:
    seconds = float(last_json_line(finished.stderr)["compute"])
    result = json.loads(finished.stdout)
    if isinstance(result, int):
        return Answer(seconds, result)
    return Answer(seconds, int(result["concepts"]), int(result["edges"]))


@dataclass(frozen=True)
class Engine:
    binary: Path

    def contender(self, task: str, given: Input, threads: int = 1, name: str = NAME) -> Contender:
        verb, *options = _ARGUMENTS[task]
        if given.source.min_support:
            options += ["--min-support", str(given.source.min_support)]
        options += ["--threads", str(threads), "--timings"]
        command = (str(self.binary), verb, str(given.path), *options)
        return Contender(name, command, _parse, TIMEOUT, is_peer=False)
