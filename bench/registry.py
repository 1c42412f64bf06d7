"""The peers that a package registry holds, installed by name and built for this CPU."""

import shutil
import sys
from pathlib import Path

from bench import PACKAGE, ROOT
from bench.peers import Peer
from bench.process import set_up

PYTHON_PACKAGES = ("pyfim==6.28", "fca-algorithms-cpp==0.3.6")
DUCKDB = "duckdb==2.0.1"
# Miner, variant and flags. Each is pyfim's fastest on some input; its automatic choice is slower.
PYFIM_MODES = {
    "eclat": ("eclat", "o", ""),
    "fpgrowth": ("fpgrowth", "s", ""),
    "tid lists": ("eclat", "i", "y"),
}


def python(venv: Path, packages: tuple[str, ...]) -> Path:
    """The interpreter of a virtual environment that has these packages."""
    python, stamp = venv / "bin" / "python", venv / "installed"
    wanted = " ".join(packages)
    if not stamp.exists() or stamp.read_text() != wanted:
        print(f"installing {wanted}", file=sys.stderr)
        set_up([sys.executable, "-m", "venv", "--clear", venv])
        # A cached wheel could have been compiled without these flags.
        set_up(
            [python, "-m", "pip", "install", "--no-cache-dir", *packages],
            {"CFLAGS": "-O3 -march=native"},
        )
        stamp.write_text(wanted)
    return python


def _fcars(work: Path) -> Path:
    # Built from a copy, so that Cargo writes nothing beside the sources.
    crate = work / "fcars"
    shutil.copytree(PACKAGE / "adapters" / "fcars", crate, dirs_exist_ok=True)
    set_up(
        ["cargo", "build", "--release", "--manifest-path", crate / "Cargo.toml"],
        {"CARGO_ENCODED_RUSTFLAGS": "-Ctarget-cpu=native", "CARGO_TARGET_DIR": str(crate / "out")},
    )
    return crate / "out" / "release" / "fcars-count"


def install(work: Path) -> list[Peer]:
    interpreter, env = str(python(work / "venv", PYTHON_PACKAGES)), {"PYTHONPATH": str(ROOT)}
    pyfim = [
        Peer(
            f"pyfim {name}",
            "count",
            [interpreter, "-m", "bench.adapters.pyfim", *mode],
            icebergs=True,
            omits_top=True,
            omits_empty_bottom=True,
            env=env,
        )
        for name, mode in PYFIM_MODES.items()
    ]
    return [
        *pyfim,
        Peer("fcars", "count", [str(_fcars(work))], env={"RAYON_NUM_THREADS": "1"}),
        Peer(
            "fca-algorithms", "addatom", [interpreter, "-m", "bench.adapters.add_intent"], env=env
        ),
        Peer(
            "fca-algorithms",
            "merge",
            [interpreter, "-m", "bench.adapters.merge_concepts"],
            max_objects=2000,
            timeout=60,
            env=env,
        ),
    ]
