"""Child processes: setup steps, and measured runs under a timeout."""

import contextlib
import os
import shlex
import signal
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from bench import PACKAGE, ROOT, BenchError


def set_up(command: Sequence[str | Path], env: Mapping[str, str] | None = None) -> str:
    """Run an unmeasured step and return its stdout."""
    words = [str(word) for word in command]
    try:
        done = subprocess.run(
            words, cwd=ROOT, env={**os.environ, **(env or {})}, capture_output=True, text=True
        )
    except OSError as error:
        raise BenchError(f"cannot run {words[0]}: {error.strerror}") from error
    if done.returncode:
        raise BenchError(f"`{shlex.join(words)}` failed:\n{done.stderr[-2000:]}")
    return done.stdout


@dataclass(frozen=True)
class Finished:
    status: int
    stdout: str
    stderr: str
    wall: float
    peak_bytes: int
    cpu: float


class Launcher:
    """Starts commands through `launch.c`, which says why Python cannot measure them itself."""

    def __init__(self, work: Path) -> None:
        self.program = work / "launch"
        source = PACKAGE / "launch.c"
        if not self.program.exists() or self.program.stat().st_mtime < source.stat().st_mtime:
            work.mkdir(parents=True, exist_ok=True)
            set_up(["cc", "-O2", source, "-o", self.program])

    def run(
        self, command: Sequence[str], env: Mapping[str, str], timeout: float
    ) -> Finished | None:
        """Return None if the command outlasts `timeout` seconds."""
        with tempfile.NamedTemporaryFile("r") as report:
            with subprocess.Popen(
                [str(self.program), report.name, *command],
                env={**os.environ, **env},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                errors="replace",
                process_group=0,
            ) as child:
                try:
                    stdout, stderr = child.communicate(timeout=timeout)
                except subprocess.TimeoutExpired:
                    return None
                finally:
                    # The whole group, or a wrapper script's child would slow every later run.
                    if child.returncode is None:
                        with contextlib.suppress(ProcessLookupError):
                            os.killpg(child.pid, signal.SIGKILL)
            wall, peak, cpu = report.read().split() or ("0", "0", "0")
        return Finished(child.returncode, stdout, stderr, float(wall), int(peak), float(cpu))
