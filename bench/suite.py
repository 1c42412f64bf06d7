"""What every job is given: the programs, the chosen inputs, and a place to report faults."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

from bench.contender import Contender
from bench.engine import Engine
from bench.inputs import Input, Source, prepare
from bench.peers import Peer
from bench.process import Launcher
from bench.race import Result, disagreements, race


@dataclass
class Suite:
    engine: Engine
    peers: Sequence[Peer]
    launcher: Launcher
    data: Path
    work: Path
    patterns: Sequence[str]
    rounds: int
    timeout: float
    thorough: bool
    wheel: Path | None = None
    """The Python package, if it is not to be built."""
    faults: list[str] = field(default_factory=list)
    """Anything here fails the run."""
    notes: list[str] = field(default_factory=list)

    def wants(self, name: str) -> bool:
        return not self.patterns or any(fnmatchcase(name, p) for p in self.patterns)

    def inputs(self, sources: Iterable[Source]) -> Iterator[Input]:
        for source in sources:
            if not self.wants(source.name):
                continue
            if given := prepare(source, self.data, self.work):
                yield given
            else:
                self.notes.append(f"{source.name}: skipped, no {source.origin} under --data")

    def rivals(self, task: str, given: Input) -> list[Contender]:
        able = (peer for peer in self.peers if peer.task == task and peer.accepts(given))
        return [peer.contender(given, self.timeout) for peer in able]

    def race(self, given: Input, contenders: Sequence[Contender]) -> list[Result]:
        name = given.source.name
        if sys.stderr.isatty():
            print(f"running {name}", file=sys.stderr)
        results = race(contenders, self.launcher, self.rounds, self.thorough)
        self.faults += disagreements(given.source, results)
        for result in results:
            who = result.contender
            if result.error:
                log = self.notes if who.is_peer else self.faults
                log.append(f"{name}: {who.name} failed, {result.error}")
            elif result.stopped_after is not None and not who.is_peer:
                self.faults.append(f"{name}: {who.name} timed out")
        return results
