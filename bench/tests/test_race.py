import json
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from bench import BenchError, peers, report
from bench.__main__ import main
from bench.contender import Answer
from bench.generators import Shape
from bench.inputs import Input, Source, prepare
from bench.peers import Peer
from bench.process import Launcher
from bench.race import Result, disagreements, race


@pytest.fixture(scope="module")
def launcher(tmp_path_factory: pytest.TempPathFactory) -> Launcher:
    return Launcher(tmp_path_factory.mktemp("work"))


@pytest.fixture
def cube(tmp_path: Path) -> Input:
    given = prepare(Source("cube", Shape("contranominal", 3, 3), 8, 12), tmp_path, tmp_path)
    assert given
    return given


def saying(task: str = "count", **answer: int) -> Peer:
    return Peer("peer", task, ["sh", "-c", f"echo '{json.dumps({'seconds': 1, **answer})}'"])


@pytest.mark.parametrize(
    ("peer", "agrees"),
    [
        (saying(concepts=8), True),
        (saying(concepts=7), False),
        (replace(saying(concepts=7), omits_empty_bottom=True), True),
        (replace(saying(concepts=8), omits_empty_bottom=True), False),
        (replace(saying(concepts=6), omits_empty_bottom=True, omits_top=True), True),
        (saying("lattice", concepts=8, edges=12), True),
        (saying("lattice", concepts=8, edges=11), False),
    ],
)
def test_counts_must_agree_exactly(
    peer: Peer, agrees: bool, cube: Input, launcher: Launcher
) -> None:
    results = race([peer.contender(cube, 60)], launcher, 1, thorough=True)
    assert results[0].answers
    assert (not disagreements(cube.source, results)) == agrees


@pytest.mark.parametrize(
    ("text", "min_support", "omitted"), [("0\n1\n", 0, 1), ("0\n1\n", 1, 0), ("0 1\n1\n", 0, 0)]
)
def test_only_a_bottom_without_objects_is_omitted(
    text: str, min_support: int, omitted: int, tmp_path: Path
) -> None:
    (tmp_path / "a.dat").write_text(text)
    given = prepare(Source("a", "a.dat", min_support=min_support), tmp_path, tmp_path)
    assert given
    assert replace(saying(), omits_empty_bottom=True).omitted(given) == omitted


def test_a_stopped_peer_is_a_bound_and_runs_once(
    cube: Input, launcher: Launcher, monkeypatch: pytest.MonkeyPatch
) -> None:
    slow = Peer("slow", "count", ["sh", "-c", "sleep 600"]).contender(cube, 0.05)
    calls, run = [], launcher.run

    def counted(command: list[str], env: dict[str, str], timeout: float) -> object:
        calls.append(command)
        return run(command, env, timeout)

    monkeypatch.setattr(launcher, "run", counted)
    results = race([slow], launcher, 3, thorough=True)
    ours = Result(replace(slow, is_peer=False), [Answer(0.01, 8)])
    assert (len(calls), str(report.lead(ours, results))) == (1, ">5.00×")


def test_peak_memory_is_the_childs_own(launcher: Launcher) -> None:
    ballast = b"x" * 80_000_000
    small = launcher.run(["true"], {}, 60)
    large = launcher.run([sys.executable, "-c", "b'x' * 80_000_000"], {}, 60)
    assert small and large
    assert small.peak_bytes < len(ballast) / 8 and large.peak_bytes > len(ballast)


def test_a_misspelt_key_is_named(tmp_path: Path) -> None:
    file = tmp_path / "peers.toml"
    file.write_text('[[peer]]\nname = "p"\ntask = "count"\ncommand = ["p"]\niceberg = true\n')
    with pytest.raises(BenchError, match="unknown key 'iceberg'"):
        peers.load(file)


@pytest.mark.parametrize(("printed", "status"), [("262144", 0), ("262143", 1), ("oops", 1)])
def test_a_wrong_answer_fails_the_run(printed: str, status: int, tmp_path: Path) -> None:
    binary = tmp_path / "concepta"
    binary.write_text(f"#!/bin/sh\necho {printed}\necho '{{\"compute\": 0.5}}' >&2\n")
    binary.chmod(0o755)
    places = ["--binary", str(binary), "--work", str(tmp_path), "--data", str(tmp_path)]
    assert main(["count", "--no-peers", "-i", "contra18", *places]) == status


def test_each_kernel_that_the_binary_accepts_is_timed(tmp_path, capsys, monkeypatch):
    monkeypatch.delenv("CONCEPTA_KERNEL", raising=False)
    binary = tmp_path / "concepta"
    binary.write_text(
        '#!/bin/sh\ncase "$CONCEPTA_KERNEL" in neon) t=0.25;; portable) t=0.75;; *) exit 2;; esac\n'
        'echo 262144\necho "{\\"compute\\": $t}" >&2\n'
    )
    binary.chmod(0o755)
    places = ["--binary", str(binary), "--work", str(tmp_path), "--data", str(tmp_path)]
    assert main(["count", "--no-peers", "-i", "contra18", *places]) == 0
    table = [line for line in capsys.readouterr().out.splitlines() if line.startswith("|")]
    names, _, cells = ([cell.strip() for cell in line.split("|")] for line in table)
    assert list(zip(names, cells, strict=True))[3:5] == [("neon", "0.250"), ("portable", "0.750")]
