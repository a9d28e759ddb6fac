"""Bring the translation files up to date with the source, using Qt's lupdate and lrelease.

Run it, fill in the unfinished messages (Qt Linguist opens the .ts file), and run it again.
"""

import subprocess
import sysconfig
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from eigenscope_app.language import CONTEXT, LANGUAGES
from eigenscope_resources import TRANSLATIONS

ROOT = Path(__file__).resolve().parents[1]
TOOLS = Path(sysconfig.get_path("scripts"))


def find_messages() -> list[str]:
    sources = [path for root in ("core", "app") for path in sorted((ROOT / root).rglob("*.py"))]
    with tempfile.TemporaryDirectory() as folder:
        found = Path(folder) / "found.ts"
        subprocess.check_call([TOOLS / "pyside6-lupdate", "-silent", *sources, "-ts", found])
        return sorted({source.text or "" for source in ElementTree.parse(found).iter("source")})


def update(language: str, messages: list[str]) -> None:
    """lupdate files messages by class. `tr` has one context, so that each is translated once."""
    path = TRANSLATIONS / f"eigenscope_{language}.ts"
    old = ElementTree.parse(path).iter("message") if path.exists() else ()
    known = {message.findtext("source"): message.findtext("translation") for message in old}
    root = ElementTree.Element("TS", version="2.1", language=language)
    context = ElementTree.SubElement(root, "context")
    ElementTree.SubElement(context, "name").text = CONTEXT
    for text in messages:
        message = ElementTree.SubElement(context, "message")
        ElementTree.SubElement(message, "source").text = text
        state = {} if known.get(text) else {"type": "unfinished"}
        ElementTree.SubElement(message, "translation", state).text = known.get(text)
    ElementTree.indent(root, " ")
    ElementTree.ElementTree(root).write(path, "utf-8", xml_declaration=True)
    subprocess.check_call([TOOLS / "pyside6-lrelease", path])


if __name__ == "__main__":
    for code in LANGUAGES.keys() - {"en"}:
        update(code, find_messages())
