"""Every notebook runs, and everything that is made from the notebooks is current."""

import re
import shutil

import pytest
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
        return {path.relative_to(root): path.read_text("utf-8") for path in root.glob("charlm/**/*.py")}

    shutil.copytree(ROOT / "nbs", tmp_path / "nbs")
    (tmp_path / "charlm").mkdir()
    for name in ("pyproject.toml", "charlm/__init__.py"):
        shutil.copy(ROOT / name, tmp_path / name)
    run("nbdev-export", cwd=tmp_path)
    assert modules(tmp_path) == modules(ROOT), "run scripts/refresh.py, and delete any orphaned module"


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
