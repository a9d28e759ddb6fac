import ast
import tomllib
from pathlib import Path
from string import Formatter

import pytest
from PySide6.QtCore import QTranslator

from eigenscope.workflow.lab import NAMES
from eigenscope.workflow.lessons import shipped_lesson
from eigenscope_app.language import CONTEXT
from eigenscope_resources import TRANSLATIONS

ROOT = Path(__file__).parents[2]


def templates():
    for path in (*ROOT.glob("core/**/*.py"), *ROOT.glob("app/**/*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "tr":
                assert isinstance(node.args[0], ast.Constant), f"{path}:{node.lineno}"
                yield node.args[0].value


def placeholders(template):
    return {part[1:] for part in Formatter().parse(template) if part[1] is not None}


def test_every_string_has_a_translation_with_the_same_placeholders(qapp):
    translator = QTranslator()
    assert translator.load("eigenscope_zh_CN", str(TRANSLATIONS))
    chinese = {text: translator.translate(CONTEXT, text) for text in templates()}
    assert len(chinese) > 500
    assert [text for text, translated in chinese.items() if not translated] == []
    assert [text for text in chinese if placeholders(text) != placeholders(chinese[text])] == []


@pytest.mark.parametrize("name", NAMES)
def test_every_lesson_is_translated(name):
    lesson = tomllib.loads(shipped_lesson(name).read_text(encoding="utf-8"))
    for part in lesson, *lesson["step"]:
        for key in part.keys() & {"title", "text", "try", "notice"}:
            assert not part["zh_CN"][key].isascii()
