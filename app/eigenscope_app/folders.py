"""Where the application keeps its own files, and the dialogs that ask for users'."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths
from PySide6.QtWidgets import QFileDialog, QWidget


def data_folder() -> Path:
    """For the log and for recovery files, which may hold users' data: closed to other accounts."""
    folder = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppDataLocation))
    folder.mkdir(0o700, parents=True, exist_ok=True)
    return folder


def name_filter(label: str, suffixes: Sequence[str]) -> str:
    # Some native dialogs match case.
    patterns = (f"*{each}" for suffix in suffixes for each in (suffix, suffix.upper()))
    return f"{label} ({' '.join(patterns)})"


def ask_to_open(parent: QWidget, title: str, filters: Sequence[str]) -> list[Path]:
    """Folders are asked for with no `filters`."""
    dialog = QFileDialog(parent, title, str(QSettings().value("folder", "")))
    modes = QFileDialog.FileMode
    dialog.setFileMode(modes.ExistingFiles if filters else modes.Directory)
    dialog.setNameFilters(filters)
    dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
    return _chosen(dialog)


def ask_to_save(parent: QWidget, title: str, stem: str, suffixes: Sequence[str]) -> Path | None:
    dialog = QFileDialog(parent, title, str(QSettings().value("folder", "")))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    filters = {f"{suffix[1:].upper()} (*{suffix})": suffix for suffix in suffixes}
    dialog.setNameFilters(list(filters))
    # The dialog adds the suffix itself, so that it asks before replacing the file really meant.
    dialog.setDefaultSuffix(suffixes[0])
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
    dialog.selectFile(stem + suffixes[0])
    while chosen := _chosen(dialog, keep=True):
        if chosen[0].suffix.lower() in suffixes:
            break
        completed = chosen[0].with_name(f"{chosen[0].name}.{dialog.defaultSuffix()}")
        chosen = [completed]
        if not completed.exists():
            break
        dialog.selectFile(completed.name)
    dialog.deleteLater()
    return chosen[0] if chosen else None


def _chosen(dialog: QFileDialog, keep: bool = False) -> list[Path]:
    paths = [Path(name) for name in dialog.selectedFiles()] if dialog.exec() else []
    if paths:
        QSettings().setValue("folder", str(paths[0].parent))
    if not keep:
        dialog.deleteLater()
    return paths
