"""concepta's side of a race."""

import json
import os
import subprocess
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from bench.contender import Answer, Contender, last_json_line
from bench.inputs import Input
from bench.process import Finished, set_up

NAME = "concepta"
DRIVER = "concepta-bench"
KERNELS = ("avx512", "avx2", "neon", "portable")
TIMEOUT = 300.0
# Above every input here, so that the guard against huge lattices refuses none.
LIMIT = 100_000_000

_ARGUMENTS = {
    "count": ("concepts", "--count"),
    "lattice": ("build", "--json", "--algorithm", "batch", "--limit", str(LIMIT)),
    "addatom": ("build", "--json", "--algorithm", "addatom", "--limit", str(LIMIT)),
    "aoc": ("build", "--json", "--aoc"),
    "basis": ("implications", "--json"),
}
_BUILD = ("cargo", "build", "--release", "--message-format=json-render-diagnostics")


@cache
def build(name: str = NAME, package: str = "") -> Path:
    """Build a binary as it is shipped, whatever compiler flags the environment holds."""
    messages = set_up(
        # With the command selected too, all binaries share one build of the dependencies.
        [*_BUILD, "--package", NAME, "--package", package or name, "--bin", name],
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
    if "implications" in result:
        return Answer(seconds, len(result["implications"]))
    return Answer(seconds, int(result["concepts"]), int(result["edges"]))


def driver(name: str, *arguments: object, lines: list[dict[str, Any]] | None = None) -> Contender:
    """A job of the program in `driver/`. Each line that it answers with is added to `lines`."""

    def parse(finished: Finished) -> Answer:
        line = last_json_line(finished.stdout)
        if lines is not None:
            lines.append(line)
        return Answer(line["seconds"], line["concepts"], line["edges"])

    command = (str(build(DRIVER)), *map(str, arguments))
    return Contender(name, command, parse, TIMEOUT, is_peer=False)


@cache
def _kernels(binary: Path) -> tuple[str, ...]:
    """The kernels that the binary accepts on this processor, fastest first."""

    def accepts(kernel: str) -> bool:
        command = [str(binary), "completions", "bash"]
        env = {**os.environ, "CONCEPTA_KERNEL": kernel}
        return subprocess.run(command, env=env, capture_output=True, check=False).returncode == 0

    return tuple(filter(accepts, KERNELS))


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

    @property
    def kernels(self) -> tuple[str, ...]:
        """Those to time: all that the processor has, unless the environment names one."""
        named = os.environ.get("CONCEPTA_KERNEL")
        return (named,) if named else _kernels(self.binary)

    def on_each_kernel(self, task: str, given: Input) -> list[Contender]:
        """One contender for each kernel, named after it."""
        plain = self.contender(task, given)
        return [replace(plain, name=name, env={"CONCEPTA_KERNEL": name}) for name in self.kernels]
