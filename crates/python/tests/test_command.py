"""The command that the package installs, and the package against it."""

import doctest
import json
import os
import signal
import subprocess

import concepta
import definitions as oracle
import pytest
from definitions import COMMAND, command

HIKES = oracle.EXAMPLES / "hikes.csv"


@pytest.mark.parametrize(
    ("extension", "options", "flags"),
    [
        ("json", {"extents": False}, "--no-extents"),
        ("graphml", {}, ""),
        ("csv", {"sort": "lift", "measure": ["delta"]}, "--sort lift --measure delta"),
        ("parquet", {"extents": True}, "--extents"),
        ("svg", {"legend": False, "counts": True}, "--no-legend --counts"),
        ("tikz", {"layout": "layered"}, "--layout layered"),
    ],
)
def test_files_are_the_commands(tmp_path, extension, options, flags):
    ours, theirs = tmp_path / f"a.{extension}", tmp_path / f"b.{extension}"
    concepta.build(HIKES, top=20, scale={"km": [5, 15]}).save(ours, **options)
    command("build", HIKES, "--top=20", "--scale=km=bins:5,15", "-o", theirs, *flags.split())
    assert ours.read_bytes() == theirs.read_bytes()


def test_order_and_saved_lattices_are_the_commands(tmp_path):
    lattice = concepta.build(HIKES, min_support=2)
    lattice.save(saved := tmp_path / "hikes.concepta")
    command("build", saved, "-o", tmp_path / "a.json")
    listed = json.loads((tmp_path / "a.json").read_text())
    names = [tuple(listed["attributes"][i] for i in it["intent"]) for it in listed["concepts"]]
    assert [concept.intent for concept in lattice] == names
    command("remove", saved, "--object", name := lattice.context.objects[0])
    lattice.remove(name)
    assert concepta.build(saved) == lattice


def test_contexts_and_posets_are_the_commands(tmp_path):
    concepta.read(HIKES).reduce().save(tmp_path / "a.cxt")
    command("convert", HIKES, tmp_path / "b.cxt", "--reduce")
    concepta.build(HIKES).ea().save(tmp_path / "a.json")
    command("build", HIKES, "--ea", "-o", tmp_path / "b.json")
    for extension in ("cxt", "json"):
        assert len({(tmp_path / f"{it}.{extension}").read_bytes() for it in "ab"}) == 1


def test_snapshots_merge_by_their_events(tmp_path):
    (log := tmp_path / "log.csv").write_text("item\ntea\njam\ntea\nrye\n")
    command("stream", log, "--store", store := tmp_path / "log.concepta")
    command("build", store, "--events", "1..3", "-o", part := tmp_path / "part.concepta")
    assert concepta.merge(part, store).context.shape == (4, 3)


def test_a_failed_save_leaves_the_old_file(tmp_path):
    (path := tmp_path / "old.cxt").write_text("old")
    with pytest.raises(ValueError, match="cannot hold the name"):
        concepta.read({"two\nlines": ["a"]}).save(path)
    with pytest.raises(concepta.UsageError, match=r"\.graphml"):
        concepta.build(HIKES).save(path)
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"


def test_exit_status_and_names_that_are_not_utf_8(tmp_path):
    def status(*arguments):
        return subprocess.run([*COMMAND, *arguments], capture_output=True).returncode

    (path := tmp_path / os.fsdecode(b"caf\xe9.dat")).write_text("1 2\n2 3\n")
    assert [status("build", path), status("build", tmp_path / "no"), status("biuld")] == [0, 1, 2]
    assert concepta.count(path) == 4


@pytest.mark.parametrize("status", [0, -signal.SIGINT])
def test_a_closed_pipe_and_ctrl_c_end_the_command_quietly(tmp_path, status):
    concepta.read(oracle.all_but_one(60)).save(path := tmp_path / "endless.cxt")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "concepts", path], **pipes) as child:
        try:
            child.stdout.readline()
            child.send_signal(signal.SIGINT) if status else child.stdout.close()
            assert (child.wait(timeout=60), child.stderr.read()) == (status, b"")
        finally:
            child.kill()


def test_the_manual(tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(oracle.EXAMPLES)
    monkeypatch.chdir(tmp_path)
    text = (oracle.ROOT / "docs/python.md").read_text().replace("```", "")
    examples = doctest.DocTestParser().get_doctest(text, {}, "python.md", "python.md", 0)
    failed, tried = doctest.DocTestRunner().run(examples)
    assert tried > 0 and failed == 0
