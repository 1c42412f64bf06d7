"""Runs contenders in turn on one input, so that a slow spell of the machine touches them all."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from bench.contender import Answer, Contender
from bench.inputs import Source
from bench.process import Launcher

# Repeats vary by less than this factor, so a peer further behind cannot become the fastest.
OUT_OF_REACH = 2.0
# A short run is repeated at once. A virtual machine hands idle memory back to its host, and getting
# it again can take a program several times as long as its own work.
SHORT = 0.5
REPEATS = 2
# Seconds allowed on top of that for starting, reading and warming up.
GRACE = 3.0
# A run shorter than this is repeated even when it is out of reach.
CHEAP = 0.3


@dataclass
class Result:
    """The best of one contender's rounds."""

    contender: Contender
    answers: list[Answer] = field(default_factory=list)
    wall: float = math.inf
    peak_bytes: int = 0
    stopped_after: float | None = None
    error: str | None = None

    @property
    def seconds(self) -> float:
        return min((answer.seconds for answer in self.answers), default=math.inf)

    def run(self, launcher: Launcher, timeout: float) -> None:
        finished = launcher.run(self.contender.command, self.contender.env, timeout)
        if finished is None:
            self.stopped_after = timeout
        elif finished.status:
            self.error = f"exit status {finished.status}: {finished.stderr.strip()[-300:]}"
        else:
            try:
                self.answers.append(self.contender.parse(finished))
            except (KeyError, TypeError, ValueError) as error:
                self.error = f"unreadable answer {finished.stdout[-200:]!r}: {error!r}"
                return
            self.wall = min(self.wall, finished.wall)
            self.peak_bytes = max(self.peak_bytes, finished.peak_bytes)


def fastest_peer(results: Sequence[Result]) -> Result | None:
    finished = (result for result in results if result.contender.is_peer and result.answers)
    return min(finished, key=lambda result: result.seconds, default=None)


def race(
    contenders: Sequence[Contender], launcher: Launcher, rounds: int, thorough: bool
) -> list[Result]:
    """Unless `thorough`, spend little time on peers that cannot be the fastest."""
    results = [Result(contender) for contender in contenders]
    for _ in range(rounds):
        for result in results:
            if result.error or result.stopped_after is not None:
                continue
            timeout = result.contender.timeout
            leader = fastest_peer(results)
            if leader and result.contender.is_peer and not thorough:
                if not result.answers:
                    timeout = min(timeout, OUT_OF_REACH * leader.seconds + GRACE)
                elif result.seconds > OUT_OF_REACH * leader.seconds and result.wall > CHEAP:
                    continue
            result.run(launcher, timeout)
            for _ in range(REPEATS if result.answers and result.wall < SHORT else 0):
                result.run(launcher, timeout)
    return results


def disagreements(source: Source, results: Sequence[Result]) -> list[str]:
    """Compare every round of every contender with the others and with the known counts."""
    faults = []
    for quantity in ("concepts", "edges"):
        claims = {("expected", getattr(source, quantity))} | {
            (result.contender.name, getattr(answer, quantity))
            for result in results
            for answer in result.answers
        }
        made = sorted(claim for claim in claims if claim[1] is not None)
        if len({count for _, count in made}) > 1:
            listed = ", ".join(f"{name} {count:,}" for name, count in made)
            faults.append(f"{source.name}: {quantity} disagree: {listed}")
    return faults
