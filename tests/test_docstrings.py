"""Everything public is explained in its docstring, and every example is true."""

import doctest
import inspect
import pkgutil
from functools import cached_property
from importlib import import_module

import griffe
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import charlm
from charlm.lm.model import FOR_AUTHORS, LanguageModel

PROPERTIES = (property, cached_property)


def is_ours(thing):
    """Whether charlm defines a class, function or property, and not scikit-learn."""
    if isinstance(thing, property):
        thing = thing.fget
    elif isinstance(thing, cached_property):
        thing = thing.func
    home = getattr(thing, "__module__", None) or ""
    return callable(thing) and home.startswith("charlm.")


def public_members(kind):
    """A class's methods and properties, each named for the class that explains it."""
    hidden = FOR_AUTHORS if issubclass(kind, LanguageModel) else ()
    for name, member in inspect.getmembers(kind, is_ours):
        if name.startswith("_") or name in hidden or inspect.isclass(member):
            continue
        # An override without a docstring shares that of its base.
        bases = [base for base in kind.__mro__ if name in vars(base)]
        owner = next((base for base in bases if getattr(base, name).__doc__), kind)
        yield f"{owner.__name__}.{name}", getattr(owner, name)


def public_things():
    things = {}
    for module in (charlm, charlm.datasets, charlm.plots):
        for name in module.__all__:
            thing = getattr(module, name)
            if is_ours(thing):
                things[f"{module.__name__}.{name}"] = thing
                if inspect.isclass(thing):
                    things.update(public_members(thing))
    return things


def parameter_faults(parameters, explained):
    missing = [name for name in parameters if not explained.get(name)]
    if missing:
        yield f"explain {', '.join(missing)} under `Args:`"
    takes_any = any(each.kind is each.VAR_KEYWORD for each in parameters.values())
    unknown = [name for name in explained if name not in parameters]
    if unknown and not takes_any:
        yield f"`Args:` lists {', '.join(unknown)}, which it does not take"


def docstring_faults(thing, is_member):
    """What to do to a docstring, if anything."""
    text = thing.__doc__ or ""
    parsed = griffe.Docstring(text).parse("google", warnings=False)
    sections = {section.kind.value: section.value for section in parsed}
    if not (parsed and parsed[0].kind.value == "text" and parsed[0].value):
        yield "begin with a line that says what it does"
    if ">>> " not in text.partition("Example:")[2]:
        yield "add `Example:` with a short doctest"
    if isinstance(thing, PROPERTIES):
        return

    signature = inspect.signature(thing)
    explained = {
        parameter.name.lstrip("*"): parameter.description
        for parameter in sections.get("parameters", [])
    }
    parameters = list(signature.parameters.items())
    if is_member and inspect.isfunction(thing):
        del parameters[0]  # the object itself, whatever it is called
    yield from parameter_faults(dict(parameters), explained)
    returns_nothing = signature.return_annotation in (None, "None")
    says_what = "returns" in sections or "yields" in sections
    if not (inspect.isclass(thing) or returns_nothing or says_what):
        yield "say what comes back under `Returns:`"


PUBLIC = public_things()


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_docstring_is_complete(name):
    faults = list(docstring_faults(PUBLIC[name], not name.startswith("charlm.")))
    assert not faults, (
        f"In the docstring of {name}, {'; '.join(faults)}. Each section follows a "
        "blank line: see Docstrings in nbs/guides/contributing.ipynb."
    )


def doctests():
    given = {"charlm": charlm, "np": np, "pd": pd}
    for module in pkgutil.walk_packages(charlm.__path__, "charlm."):
        found = doctest.DocTestFinder().find(import_module(module.name), globs=given)
        yield from (test for test in found if test.examples)


@pytest.mark.parametrize("test", list(doctests()), ids=lambda test: test.name)
def test_an_example_prints_what_it_shows(test, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    report = []
    runner = doctest.DocTestRunner(verbose=False, optionflags=flags)
    result = runner.run(test, out=report.append)
    plt.close("all")
    if result.failed:
        advice = "Mend the example in its notebook, and run nbdev-export.\n"
        pytest.fail(advice + "".join(report), pytrace=False)
