"""The public names, and what importing them costs."""

import subprocess
import sys

import charlm


def modules_loaded_by(code):
    program = f"import sys; {code}; print(*sys.modules, file=sys.stderr)"
    return set(
        subprocess.run(
            [sys.executable, "-c", program], capture_output=True, text=True
        ).stderr.split()
    )


def test_every_public_name_resolves():
    assert all(getattr(charlm, name) is not None for name in charlm.__all__)
    assert not hasattr(charlm, "absent")


def test_importing_charlm_loads_nothing_heavy():
    loaded = modules_loaded_by("import charlm")
    assert "charlm" in loaded and "numpy" not in loaded


def test_generating_from_a_file_loads_only_what_it_needs(tmp_path, names):
    path = tmp_path / "names.txt"
    path.write_text("\n".join(names), encoding="utf-8")
    loaded = modules_loaded_by(
        f"from charlm.cli.main import main; main(['generate', {str(path)!r}])"
    )
    heavy = {
        "faker",
        "fastcore",
        "matplotlib",
        "nbdev",
        "numba",
        "pandas",
        "pooch",
        "scipy",
        "sklearn",
    }
    assert "numpy" in loaded and not loaded & heavy
