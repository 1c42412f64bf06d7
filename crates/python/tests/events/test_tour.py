"""The notebook, and the examples of the manual."""

import doctest
import os
import re
import shutil
from pathlib import Path

import concepta
import nbformat
import pytest
from nbclient import NotebookClient


@pytest.mark.timeout(120)
def test_the_notebook_runs(examples, monkeypatch):
    notebook = nbformat.read(examples / "tour.ipynb", as_version=4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in cells)
    monkeypatch.setenv("PYTHONPATH", str(Path(concepta.__file__).parents[1]), prepend=os.pathsep)
    before = set(examples.iterdir())
    NotebookClient(notebook, resources={"metadata": {"path": examples}}).execute()
    outputs = [output for cell in cells for output in cell.outputs]
    assert not [output for output in outputs if output.get("name") == "stderr"]
    assert {"image/svg+xml", "text/html"} <= {kind for it in outputs for kind in it.get("data", ())}
    assert set(examples.iterdir()) == before


@pytest.mark.parametrize("page", ["python-knowledge.md", "python-events.md"])
def test_the_manuals_examples_run(examples, page, tmp_path, monkeypatch):
    shutil.copytree(examples, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    text = (examples.parent / "docs" / page).read_text().replace("\n```", "\n\n```")
    test = doctest.DocTestParser().get_doctest(text, {}, page, None, 0)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert attempted > 0
    assert failed == 0


def test_the_examples_of_dataframes_run(examples, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = (examples.parent / "docs/dataframes.md").read_text()
    for example in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(example, {})
    assert (tmp_path / "concepts.parquet").exists()
