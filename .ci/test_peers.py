"""Another FCA library reads the contexts that concepta writes, and finds the same lattice."""

import json
import subprocess
import sys
from pathlib import Path

import concepts
import pytest

ROOT = Path(__file__).parent.parent

OBJECTS = ["Möwe", "魚", 'say "when"', "=1+1", "a, b; c"]
PROPERTIES = ["<flies>", "has gills", "32<=temp<50", "unused"]
ROWS = [[0, 2], [1, 2], [], [0, 1, 2], [0]]


def concepta(*arguments: str | Path) -> str:
    command = [sys.executable, "-m", "concepta", *arguments]
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.mark.parametrize("extension", ["cxt", "json"])
def test_concepts_reads_our_file(tmp_path: Path, extension: str) -> None:
    given = concepts.Context.fromdict(
        {"objects": OBJECTS, "properties": PROPERTIES, "context": ROWS}
    )
    theirs, ours = tmp_path / "theirs.json", tmp_path / f"ours.{extension}"
    given.tojson(str(theirs))
    concepta("convert", theirs, ours)

    if extension == "cxt":
        read = concepts.Context.fromfile(str(ours), "cxt", encoding="utf-8")
    else:
        read = concepts.Context.fromjson(str(ours))
    assert read == given
    assert json.loads(concepta("build", ours, "--json"))["concepts"] == len(read.lattice)
