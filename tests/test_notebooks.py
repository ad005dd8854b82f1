"""Every notebook runs, and everything that is made from the notebooks is current."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from notebooks import NOTEBOOKS, ROOT, cells, corpus_code, missing_for, readme, run


def each(notebooks):
    return pytest.mark.parametrize("notebook", notebooks, ids=lambda path: path.stem)


@each(NOTEBOOKS)
def test_notebook_runs_without_corpora(notebook):
    run("nbdev-test", notebook)


@each(list(filter(corpus_code, NOTEBOOKS)))
def test_corpus_sections(notebook, skip_if_missing):
    skip_if_missing(missing_for(notebook))
    run("nbdev-test", notebook, "--flags", "corpus")


def test_package_is_what_the_notebooks_export(tmp_path):
    def modules(root):
        return {
            path.relative_to(root): path.read_text("utf-8")
            for path in root.glob("charlm/**/*.py")
        }

    shutil.copytree(ROOT / "nbs", tmp_path / "nbs")
    (tmp_path / "charlm").mkdir()
    for name in ("pyproject.toml", "charlm/__init__.py"):
        shutil.copy(ROOT / name, tmp_path / name)
    run("nbdev-export", cwd=tmp_path)
    assert modules(tmp_path) == modules(ROOT), (
        "run scripts/refresh.py, and delete any orphaned module"
    )


def test_readme_is_the_front_page():
    assert (ROOT / "README.md").read_text("utf-8") == readme(), "run scripts/refresh.py"


@each(NOTEBOOKS)
def test_links_resolve_and_figures_have_alt_text(notebook):
    for cell in cells(notebook):
        if cell.cell_type == "markdown":
            for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", cell.source):
                assert (notebook.parent / link).exists(), link
        elif any("image/png" in output.get("data", {}) for output in cell.outputs):
            assert "#| fig-alt:" in cell.source


def shell_blocks(notebook):
    """Blocks marked `sh` use the product. Those marked `bash` set it up, and .ci/run does as they do."""
    text = "\n".join(
        cell.source for cell in cells(notebook) if cell.cell_type == "markdown"
    )
    return "\n".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL))


@each(list(filter(shell_blocks, NOTEBOOKS)))
def test_the_commands_shown_run(notebook, tmp_path):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    subprocess.run(
        ["bash", "-euc", shell_blocks(notebook)],
        cwd=tmp_path,
        env=os.environ | {"PATH": path},
        check=True,
    )


@each(
    [
        notebook
        for notebook in NOTEBOOKS
        if "chapters" in notebook.parts and "explore(" in notebook.read_text("utf-8")
    ]
)
def test_sliders_are_live_in_a_jupyter_kernel(notebook):
    book = nbformat.read(notebook, as_version=4)
    book.cells = book.cells[
        : 1 + max(i for i, cell in enumerate(book.cells) if "explore(" in cell.source)
    ]
    NotebookClient(book, kernel_name="python3").execute()
    assert "application/vnd.jupyter.widget-view+json" in book.cells[-1].outputs[0].data
    drawn = json.dumps(book.metadata.widgets)
    assert "image/png" in drawn and "traceback" not in drawn


def test_no_module_imports_itself_in_a_circle():
    imports = {}
    for path in ROOT.glob("charlm/**/*.py"):
        name = ".".join(path.relative_to(ROOT).with_suffix("").parts)
        found = [
            node
            for node in ast.walk(ast.parse(path.read_text("utf-8")))
            if isinstance(node, ast.ImportFrom)
        ]
        imports[name] = {
            resolve_name(
                "." * node.level + (node.module or ""), name.rpartition(".")[0]
            )
            for node in found
        }
    order = list(TopologicalSorter(imports).static_order())
    assert (
        order.index("charlm.text.alphabet")
        < order.index("charlm.lm.ngram")
        < order.index("charlm.cli.sources")
    )


@each(NOTEBOOKS)
def test_the_title_cell_holds_nothing_that_the_site_would_drop(notebook):
    assert re.fullmatch(r"# .+\n\n> .+", cells(notebook)[0].source)
