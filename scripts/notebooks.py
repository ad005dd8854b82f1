"""What the refresh command and the tests both need to know about the notebooks."""

import re
import subprocess
import sys
from functools import cache
from pathlib import Path

import nbformat

ROOT = Path(__file__).resolve().parent.parent
NOTEBOOKS = sorted(
    path
    for path in ROOT.glob("nbs/**/*.ipynb")
    if ".ipynb_checkpoints" not in path.parts
)


def run(tool: str, *arguments: str | Path, cwd: Path = ROOT) -> None:
    """Run a tool from this Python's environment, whether or not that is activated."""
    subprocess.run(
        [Path(sys.executable).with_name(tool), *arguments], cwd=cwd, check=True
    )


def cells(notebook: Path) -> list[nbformat.NotebookNode]:
    return list(nbformat.read(notebook, as_version=4).cells)


def corpus_code(notebook: Path) -> str:
    """The source of the cells that are flagged as needing a public corpus."""
    return "\n".join(
        cell.source
        for cell in cells(notebook)
        if re.search(r"^#\| corpus$", cell.source, re.M)
    )


@cache
def missing_corpus(folder: str) -> str | None:
    """Why the files of a corpus cannot be had, or None if they can."""
    from charlm.io.downloads import FILES, Unavailable, fetch

    try:
        for file in FILES:
            if Path(file).parent.name == folder:
                fetch(file)
    except Unavailable as error:
        return str(error)
    return None


def missing_for(notebook: Path) -> str | None:
    """Why a notebook's corpus sections cannot run, or None if they can."""
    names = re.findall(r'"([a-z-]+)["/]', corpus_code(notebook))
    return next(filter(None, map(missing_corpus, names)), None)


def readme() -> str:
    """The front page as Markdown, with its stored outputs."""
    blocks = ["<!-- Written from nbs/index.ipynb by scripts/refresh.py. -->"]
    for cell in cells(ROOT / "nbs/index.ipynb"):
        if cell.cell_type == "markdown":
            blocks.append(re.sub(r"\]\((?!https?:|#)", "](nbs/", cell.source))
        elif not cell.source.startswith("#| hide"):
            blocks.append(f"```python\n{cell.source}\n```")
            texts = [
                output.get("text") or output["data"]["text/plain"]
                for output in cell.outputs
            ]
            blocks += [f"```text\n{text.rstrip()}\n```" for text in texts]
    return "\n\n".join(blocks) + "\n"
