"""The language of the window: the user's choice, or else the system's."""

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QSettings, QTranslator

from eigenscope.text import set_translator
from eigenscope_resources import TRANSLATIONS

LANGUAGES = {"en": "English", "zh_CN": "简体中文"}
CONTEXT = "eigenscope"

_installed = "en"


def language() -> str:
    return _installed


def install_language(app: QCoreApplication) -> None:
    """Call this before importing labs or widgets, which translate their labels on import."""
    global _installed
    system = "zh_CN" if QLocale.system().uiLanguages()[0].startswith("zh") else "en"
    chosen = str(QSettings().value("language", ""))
    _installed = chosen if chosen in LANGUAGES else system
    if _installed == "en":
        return
    qt_folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    for name, folder in ("qtbase", qt_folder), ("eigenscope", str(TRANSLATIONS)):
        translator = QTranslator(app)
        if translator.load(f"{name}_{_installed}", folder):
            app.installTranslator(translator)
    set_translator(lambda text: QCoreApplication.translate(CONTEXT, text))
