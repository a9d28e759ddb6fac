"""The examples in the manual and in docstrings run, and the manual's links lead somewhere."""

import doctest
import re
import shlex
from importlib import import_module
from pathlib import Path

import pytest

from eigenscope.workflow.lab import NAMES, get_lab
from eigenscope.workflow.params import specs
from eigenscope_app.main import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def blocks(language):
    for page in PAGES:
        text = page.read_text(encoding="utf-8")
        for number, code in enumerate(re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)):
            yield pytest.param(code, id=f"{page.stem}-{number}")


def documented_modules():
    for path in sorted(ROOT.glob("core/**/*.py")):
        if ">>>" in path.read_text(encoding="utf-8"):
            parts = path.relative_to(ROOT / "core").with_suffix("").parts
            yield ".".join(parts).removesuffix(".__init__")


@pytest.mark.parametrize("code", list(blocks("python")))
def test_python_examples_run_and_print(code, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(code, {})
    assert capsys.readouterr().out


@pytest.mark.parametrize("code", list(blocks("console")))
def test_commands_succeed(code, qapp, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    commands = re.findall(r"^\$ eigenscope (.*)", code, re.MULTILINE)
    assert commands
    assert [main(shlex.split(command)) for command in commands] == [0] * len(commands)


@pytest.mark.parametrize("name", list(documented_modules()))
def test_docstring_examples_give_what_they_show(name):
    outcome = doctest.testmod(import_module(name), optionflags=doctest.NORMALIZE_WHITESPACE)
    assert outcome.attempted and not outcome.failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)[^)]*\)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("name", NAMES)
def test_a_labs_page_names_each_parameter(name):
    page = (ROOT / "docs" / "labs" / f"{name}.md").read_text(encoding="utf-8")
    assert [each for each in specs(get_lab(name).params) if f"`{each}`" not in page] == []
