"""`python3 -m bench [JOB...]` and `python3 -m bench generate ...`."""

import argparse
import math
import sys
from collections.abc import Sequence
from pathlib import Path

from bench import ROOT, BenchError, engine, fimi, jobs, machine, peers, registry
from bench.generators import KINDS, Shape
from bench.process import Launcher
from bench.suite import Suite


def generate(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="python3 -m bench generate", description="Write a seeded context as FIMI to stdout."
    )
    add = parser.add_argument
    add("kind", choices=KINDS)
    add("objects", type=int)
    add("attributes", type=int)
    add("--density", type=float, default=Shape.density, help="share of cells (default %(default)s)")
    add("--distinct", type=int, metavar="N", help="draw N rows, and repeat them at random")
    add("--seed", type=int, default=Shape.seed)
    sys.stdout.write(fimi.dumps(Shape(**vars(parser.parse_args(arguments))).rows()))
    return 0


def _options(arguments: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python3 -m bench",
        description="Compare concepta with its peers.",
        epilog="`python3 -m bench generate --help` describes the input generators.",
    )
    add = parser.add_argument
    names = ", ".join([*jobs.JOBS, "all"])
    add("jobs", nargs="*", metavar="JOB", help=f"{names} (default: {' '.join(jobs.DEFAULT)})")
    add("-i", "--input", action="append", default=[], metavar="GLOB", help="only these inputs")
    rivals = parser.add_mutually_exclusive_group().add_argument
    rivals("--peers", type=Path, metavar="FILE", help="a TOML file of further peers")
    rivals("--no-peers", action="store_true", help="run concepta alone")
    add("--binary", type=Path, metavar="PATH", help="measure this instead of building concepta")
    add("--wheel", type=Path, metavar="PATH", help="the same for the Python package")
    add("--data", type=Path, metavar="DIR", help="holds bench/*.dat (default: ../shared/data)")
    add("--work", type=Path, metavar="DIR", help="for peers and inputs (default: target/bench)")
    add("--rounds", type=int, default=3, metavar="N", help="runs of each (default %(default)s)")
    add("--timeout", type=float, default=10, metavar="S", help="per peer run (default %(default)s)")
    add("--thorough", action="store_true", help="give slow peers every round and the full timeout")
    options = parser.parse_intermixed_args(arguments)
    for job in options.jobs:
        if job != "all" and job not in jobs.JOBS:
            parser.error(f"unknown job {job!r}: expected one of {names}")
    if options.rounds < 1 or not 0 < options.timeout < math.inf:
        parser.error("--rounds and --timeout must be positive")
    if options.binary and not options.binary.is_file():
        parser.error(f"--binary: {options.binary} is not a file")
    if options.wheel and not options.wheel.is_file():
        parser.error(f"--wheel: {options.wheel} is not a file")
    if options.data and not options.data.is_dir():
        parser.error(f"--data: {options.data} is not a directory")
    options.jobs = jobs.ALL if "all" in options.jobs else options.jobs or jobs.DEFAULT
    return options


def _suite(options: argparse.Namespace) -> Suite:
    work = (options.work or ROOT / "target" / "bench").resolve()
    rivals = peers.load(options.peers) if options.peers else []
    binary = options.binary.resolve() if options.binary else engine.build()
    if not options.no_peers:
        rivals += registry.install(work)
    # A name heads a column, so a repeated one would hide a result.
    columns = [(peer.task, peer.name) for peer in rivals]
    for task, name in columns:
        if name in (engine.NAME, *engine.KERNELS) or columns.count((task, name)) > 1:
            raise BenchError(f"two programs for {task} are named {name!r}")
    return Suite(
        engine=engine.Engine(binary),
        peers=rivals,
        launcher=Launcher(work),
        data=options.data or ROOT.parent / "shared" / "data",
        work=work,
        patterns=options.input,
        rounds=options.rounds,
        timeout=options.timeout,
        thorough=options.thorough,
        wheel=options.wheel.resolve() if options.wheel else None,
    )


def measure(arguments: Sequence[str]) -> int:
    options = _options(arguments)
    suite = _suite(options)
    kernel = "".join(f"; kernel {name}, unless named" for name in suite.engine.kernels[:1])
    print(f"{machine.describe()}{kernel}; best of {suite.rounds}.\n", flush=True)
    measured = False
    for job in options.jobs:
        for block in filter(None, jobs.JOBS[job](suite)):
            print(block, end="\n\n", flush=True)
            measured = True
    if not measured:
        suite.faults.append("nothing was measured: check --input and --data")
    for label, lines in (("note", suite.notes), ("error", suite.faults)):
        for line in dict.fromkeys(lines):
            print(f"{label}: {line}", file=sys.stderr)
    return 1 if suite.faults else 0


def main(arguments: Sequence[str]) -> int:
    try:
        if arguments and arguments[0] == "generate":
            return generate(arguments[1:])
        return measure(arguments)
    except BenchError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
