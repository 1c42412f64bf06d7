"""Checks the licence of each crate that can be linked, or with `--notices` prints all notices."""

import argparse
import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

from license_expression import AND, OR, Licensing  # type: ignore[import-untyped]

Package = dict[str, Any]

# Each asks for no more than that its notice goes with a binary.
ALLOWED = {
    "Apache-2.0",
    "Apache-2.0 WITH LLVM-exception",
    "BSD-2-Clause",
    "BSD-3-Clause",
    "BSL-1.0",
    "CC0-1.0",
    "MIT",
    "Unicode-3.0",
    "Zlib",
}
NOTICE = re.compile(r"(licen[cs]e|copying|copyright|notice)(?!.*\.(rs|c|h|py|sh)$)", re.IGNORECASE)
PREFACE = """\
concepta's binaries hold code and data from some of these crates, depending on the platform and the
features, and from Rust's standard library (MIT OR Apache-2.0). Where there is a choice of licences,
a permissive one is taken. SQLite is in the public domain.
"""


def linked() -> list[Package]:
    """The dependencies of the command and the Python module, on any platform."""
    command = ["cargo", "metadata", "--format-version=1", "--locked", "--all-features"]
    metadata = json.loads(subprocess.check_output(command, cwd=Path(__file__).parent))
    packages = {package["id"]: package for package in metadata["packages"]}
    needs = {node["id"]: node["deps"] for node in metadata["resolve"]["nodes"]}
    reached = [id for id, package in packages.items() if package["name"] == "concepta-python"]
    for id in reached:
        for need in needs[id]:
            if need["pkg"] not in reached and any(not it["kind"] for it in need["dep_kinds"]):
                reached.append(need["pkg"])
    return [packages[id] for id in sorted(reached) if packages[id]["source"]]


def is_allowed(licence: str | None) -> bool:
    def holds(term: Any) -> bool:
        if isinstance(term, AND | OR):
            return (all if isinstance(term, AND) else any)(map(holds, term.args))
        return str(term) in ALLOWED

    # Older crates write a slash for OR.
    return licence is not None and holds(Licensing().parse(licence.replace("/", " OR ")))


def notices(packages: list[Package]) -> str:
    """Each text once. Folders are searched, since bundled C libraries and fonts have their own."""
    lines, texts = [PREFACE], dict[str, list[str]]()
    for package in packages:
        name, folder = (
            f"{package['name']} {package['version']}",
            Path(package["manifest_path"]).parent,
        )
        credits = [package["license"], *package["authors"], package["repository"]]
        lines.append(f"{name}: {'; '.join(filter(None, credits))}")
        for path in sorted(folder.rglob("*")):
            if NOTICE.match(path.name) and path.is_file():
                text = path.read_text("utf-8", "replace").strip()
                texts.setdefault(text, []).append(f"{name}: {path.relative_to(folder)}")
    for text, places in texts.items():
        lines += ["", "=" * 80, *places, "", text]
    return "\n".join(lines) + "\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notices", action="store_true")
    options, packages = parser.parse_args(), linked()
    refused = [package for package in packages if not is_allowed(package["license"])]
    for package in refused:
        print(f"{package['name']}: {package['license']} is not allowed", file=sys.stderr)
    if options.notices:
        sys.stdout.buffer.write(notices(packages).encode())
    return 1 if refused else 0


if __name__ == "__main__":
    sys.exit(main())
