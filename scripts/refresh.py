"""Bring charlm/, the notebooks' stored outputs and the README up to date.

Name notebooks to run only those. Sections whose corpus cannot be had keep their old outputs.
"""

import subprocess
import sys
from pathlib import Path

from notebooks import NOTEBOOKS, ROOT, missing_for, readme, run


def refresh(notebooks: list[Path]) -> None:
    run("ruff", "format", "--quiet", "nbs")
    run("nbdev-export")
    for notebook in notebooks:
        missing = missing_for(notebook)
        print(
            notebook.name,
            f"without its corpus sections: {missing}" if missing else "",
            end=" ",
            flush=True,
        )
        run("nbdev-test", notebook, "--save", "--flags", "" if missing else "corpus")
    run("nbdev-clean")
    (ROOT / "README.md").write_text(readme(), encoding="utf-8")


if __name__ == "__main__":
    try:
        refresh([Path(name).resolve() for name in sys.argv[1:]] or NOTEBOOKS)
    except subprocess.CalledProcessError as error:
        sys.exit(error.returncode)
