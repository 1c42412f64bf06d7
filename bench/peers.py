"""Peers: commands that follow the protocol in README.md, and the TOML file that lists them."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bench import BenchError
from bench.contender import Answer, Contender, last_json_line
from bench.inputs import Input
from bench.process import Finished

TASKS = ("count", "lattice", "addatom", "merge", "basis", "aoc", "window")


@dataclass(frozen=True)
class Peer:
    name: str
    task: str
    command: Sequence[str]
    icebergs: bool = False
    omits_top: bool = False
    omits_empty_bottom: bool = False
    max_objects: int | None = None
    max_attributes: int | None = None
    timeout: float | None = None
    env: Mapping[str, str] = field(default_factory=dict)

    def accepts(self, given: Input) -> bool:
        return (
            (self.icebergs or not given.source.min_support)
            and (self.max_objects is None or given.objects <= self.max_objects)
            and (self.max_attributes is None or given.attributes <= self.max_attributes)
        )

    def omitted(self, given: Input) -> int:
        """How many concepts this peer's convention leaves out on this input."""
        has_top = given.objects >= given.source.min_support
        return (self.omits_top and has_top) + (self.omits_empty_bottom and given.has_empty_bottom)

    def contender(self, given: Input, default_timeout: float) -> Contender:
        def parse(finished: Finished) -> Answer:
            line = last_json_line(finished.stdout)
            if self.task == "basis":
                return Answer(float(line["seconds"]), int(line["implications"]))
            edges = None if self.task in ("count", "merge", "window") else int(line["edges"])
            concepts = int(line["concepts"]) + self.omitted(given)
            return Answer(float(line["seconds"]), concepts, edges)

        command = (*self.command, str(given.path), str(given.source.min_support))
        timeout = self.timeout or default_timeout
        return Contender(self.name, command, parse, timeout, is_peer=True, env=self.env)


_KEY_TYPES: dict[str, tuple[type, ...]] = {
    "name": (str,),
    "task": (str,),
    "command": (list,),
    "icebergs": (bool,),
    "omits_top": (bool,),
    "omits_empty_bottom": (bool,),
    "max_objects": (int,),
    "max_attributes": (int,),
    "timeout": (float, int),
    "env": (dict,),
}


def _peer(entry: dict[str, Any], directory: Path) -> Peer:
    for key, value in entry.items():
        if key not in _KEY_TYPES:
            raise ValueError(f"unknown key {key!r}: expected one of {', '.join(_KEY_TYPES)}")
        if type(value) not in _KEY_TYPES[key]:
            raise ValueError(f"{key} must be a {_KEY_TYPES[key][0].__name__}, found {value!r}")
    for key in ("name", "task", "command"):
        if not entry.get(key):
            raise ValueError(f"a peer has no {key}")
    if entry["task"] not in TASKS:
        raise ValueError(f"unknown task {entry['task']!r}: expected one of {', '.join(TASKS)}")
    command = [str(word).replace("{dir}", str(directory)) for word in entry["command"]]
    env = {key: str(value) for key, value in entry.get("env", {}).items()}
    return Peer(**{**entry, "command": command, "env": env})


def load(path: Path) -> list[Peer]:
    try:
        entries = tomllib.loads(path.read_text()).get("peer")
        if not isinstance(entries, list) or not all(isinstance(e, dict) for e in entries):
            raise ValueError("expected [[peer]] tables")
        return [_peer(entry, path.resolve().parent) for entry in entries]
    except (OSError, ValueError) as error:
        raise BenchError(f"{path}: {error}") from error
