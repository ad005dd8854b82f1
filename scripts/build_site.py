"""Build the site into _docs/, with a copy of KaTeX so that no page calls another host."""

import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from notebooks import ROOT, run

NEEDS = {
    "quarto": "Install it from quarto.org, or from conda-forge and run this command in that environment.",
    "npm": "It comes with Node.js, and is used only to fetch KaTeX.",
}


def copy_katex() -> None:
    with TemporaryDirectory() as folder:
        subprocess.run(
            [shutil.which("npm") or "npm", "pack", "--silent", "katex@0.16"],
            cwd=folder,
            check=True,
        )
        with tarfile.open(next(Path(folder).glob("*.tgz"))) as package:
            package.extractall(folder, filter="data")
        shutil.copytree(Path(folder, "package/dist"), ROOT / "_docs/katex")
        shutil.copy(Path(folder, "package/LICENSE"), ROOT / "_docs/katex")


def drop_widget_loaders() -> None:
    """Quarto gives any page with an HTML output jQuery and RequireJS, from other hosts. No page here uses them."""
    loaders = re.compile(
        r"<script[^>]*src=\"https://[^>]*></script>|<script[^>]*>define\('jquery'.*?</script>"
    )
    for page in ROOT.glob("_docs/**/*.html"):
        page.write_text(loaders.sub("", page.read_text("utf-8")), "utf-8")


if __name__ == "__main__":
    for program, advice in NEEDS.items():
        if not shutil.which(program):
            sys.exit(f"{program} is not on PATH. {advice}")
    shutil.rmtree(
        ROOT / "_proc", ignore_errors=True
    )  # it would keep the pages of deleted notebooks
    run("nbdev-docs")
    drop_widget_loaders()
    copy_katex()
    print("View it with: python3 -m http.server -d _docs")
