"""The samples, lessons, icons and translations that ship with Eigenscope."""

from pathlib import Path

ROOT = Path(__file__).parent
SAMPLES = ROOT / "samples"
LESSONS = ROOT / "lessons"
ICONS = ROOT / "icons"
TRANSLATIONS = ROOT / "translations"
