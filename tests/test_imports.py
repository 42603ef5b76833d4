"""Data flows one way: file -> Cohort -> study -> result -> chart -> page."""

import ast
import re
import subprocess
import sys
from importlib import import_module

import pytest

from fsdash.paths import APP_ROOT

# A package may import those in earlier layers and in its own. Top-level modules come first.
LAYERS = [
    {"swarm"},
    {"cohort", "validation"},
    {"learners"},
    {"selection"},
    {"risk"},
    {"importance", "subgroups"},
    {"studies"},
    {"charts"},
    # A report gives the command that reproduces it, and a command can write a report.
    {"report", "commands", "cli", "__main__"},
    {"ui"},
]
DEPTH = {package: depth for depth, layer in enumerate(LAYERS, 1) for package in layer}
ONLY_IN = {"streamlit": {"ui"}, "plotly": {"charts", "report", "ui"}}


def imports():
    for file in (APP_ROOT / "fsdash").rglob("*.py"):
        package = file.relative_to(APP_ROOT).parts[1].removesuffix(".py")
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((file, package, alias.name.split(".")) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                for alias in node.names:
                    yield file, package, [*node.module.split("."), alias.name]


def test_every_package_has_a_layer():
    assert {init.parent.name for init in APP_ROOT.glob("fsdash/*/__init__.py")} <= set(DEPTH)


def test_no_package_imports_a_later_one():
    backward = [
        (str(file), ".".join(name))
        for file, package, name in imports()
        if name[0] == "fsdash" and len(name) > 1 and DEPTH.get(name[1], 0) > DEPTH.get(package, 0)
    ]
    assert backward == []


@pytest.mark.parametrize("library", ONLY_IN)
def test_numerical_code_draws_nothing(library):
    users = {package for _, package, name in imports() if name[0] == library}
    assert users <= ONLY_IN[library]


def test_every_name_that_the_docs_import_or_call_exists():
    text = "\n".join(page.read_text(encoding="utf-8") for page in APP_ROOT.glob("docs/**/*.md"))
    code = "\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL))
    names = [("fsdash", name) for name in re.findall(r"\bfsdash\.(\w+)\(", code)]
    for module, listed in re.findall(r"^from (fsdash\S*) import (.*)", code, re.MULTILINE):
        names += [(module, name) for name in listed.split(", ")]
    assert len(names) > 20
    assert [pair for pair in names if not hasattr(import_module(pair[0]), pair[1])] == []


def test_the_first_page_loads_without_the_large_libraries():
    code = "import sys, fsdash.ui.cohort.opening; exit('sklearn' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
