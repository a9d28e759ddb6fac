"""Words shown to users. The library speaks English until a front end installs a translator."""

from collections.abc import Callable

_translate: Callable[[str], str] = str


def tr(template: str, /, **values: object) -> str:
    """Translate `template`, which must be a literal, and fill in its `{placeholders}`."""
    translated = _translate(template)
    return translated.format(**values) if values else translated


def set_translator(translate: Callable[[str], str]) -> None:
    """Call this before importing the labs: their declarations are translated on import."""
    global _translate
    _translate = translate
