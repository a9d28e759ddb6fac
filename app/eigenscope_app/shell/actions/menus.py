"""The menus, and every action and shortcut in them."""

import shutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QSettings
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from eigenscope.files.atomic import atomic_write
from eigenscope.text import tr
from eigenscope.workflow.lab import Lab
from eigenscope_app.folders import ask_to_save
from eigenscope_app.language import LANGUAGES
from eigenscope_app.shell.actions.exporting import Exporting
from eigenscope_app.shell.actions.help import show_about, show_shortcuts
from eigenscope_app.shell.actions.opening import LESSON_SUFFIX, Opening
from eigenscope_app.shell.actions.projects import Projects
from eigenscope_app.shell.appearance import Appearance
from eigenscope_app.shell.banner import Banner
from eigenscope_app.shell.docks.arrangement import Docks
from eigenscope_app.shell.picture import Picture
from eigenscope_app.shell.rail import Rail
from eigenscope_app.shell.workspace import Workspace
from eigenscope_app.widgets.controls.number_box import enter_typed
from eigenscope_app.widgets.controls.timeline import Timeline
from eigenscope_app.widgets.naming import named

_Keys = QKeySequence.StandardKey
_NEED_RESULT = ("pin", "figure", "copy_figure")


@dataclass(eq=False)
class Menus:
    _window: QMainWindow
    _workspace: Workspace
    _picture: Picture
    _docks: Docks
    _rail: Rail
    _banner: Banner
    _appearance: Appearance
    _opening: Opening
    _projects: Projects
    _exporting: Exporting

    def __post_init__(self) -> None:
        self.actions: dict[str, QAction] = {}
        self._lab: Lab | None = None
        bar = self._window.menuBar()
        self._fill_file(bar.addMenu(tr("&File")))
        self._fill_edit(bar.addMenu(tr("&Edit")))
        self._fill_lab(bar.addMenu(tr("&Lab")))
        self._fill_view(bar.addMenu(tr("&View")))
        self._fill_help(bar.addMenu(tr("&Help")))
        self._workspace.changed.connect(self._follow)
        self._workspace.computed.connect(self._follow)
        self._follow()

    def _add(
        self,
        menu: QMenu | None,
        name: str,
        label: str,
        act: Callable[[], object],
        keys: str | QKeySequence.StandardKey = "",
    ) -> QAction:
        action = self.actions[name] = named(name, QAction(label, self._window))
        action.setShortcut(QKeySequence(keys))
        action.triggered.connect(lambda: self._workspace.after_typing(act, name in _NEED_RESULT))
        self._window.addAction(action)
        if menu is not None:
            menu.addAction(action)
        return action

    def _submenu(self, menu: QMenu, name: str, label: str) -> QMenu:
        submenu = menu.addMenu(label)
        self.actions[name] = submenu.menuAction()
        self.actions[name].setObjectName(name)
        return submenu

    def _fill_file(self, menu: QMenu) -> None:
        opening, projects, exporting = self._opening, self._projects, self._exporting
        self._add(menu, "new", tr("New Project"), projects.new, _Keys.New)
        self._add(menu, "open", tr("Open…"), opening.ask, _Keys.Open)
        self._add(menu, "open_folder", tr("Open a Folder of People…"), opening.ask_for_folder)
        here = self._add(None, "open_here", tr("Open…"), opening.ask_for_this_lab)
        here.setToolTip(tr("Open your own data in this lab."))
        recent = self._submenu(menu, "recent", tr("Open Recent"))
        recent.aboutToShow.connect(partial(opening.fill_recent, recent))
        menu.addSeparator()
        self._add(menu, "save", tr("Save Project"), projects.save, _Keys.Save)
        save_as = partial(projects.save, ask=True)
        self._add(menu, "save_as", tr("Save Project As…"), save_as, "Ctrl+Shift+S")
        export = self._submenu(menu, "export", tr("Export"))
        self._add(export, "copy_figure", tr("Copy Figure"), exporting.copy_figure, "Ctrl+Shift+C")
        self._add(
            export, "copy_python", tr("Copy as Python"), exporting.copy_python, "Ctrl+Shift+P"
        )
        export.addSeparator()
        self._add(export, "figure", tr("Figure…"), exporting.figure, "Ctrl+E")
        export.aboutToShow.connect(partial(enter_typed, self._window))
        export.aboutToShow.connect(partial(exporting.fill, export, len(export.actions())))
        menu.addSeparator()
        self._add(menu, "quit", tr("Quit"), self._window.close, "Ctrl+Q")

    def _fill_edit(self, menu: QMenu) -> None:
        workspace = self._workspace
        self._add(menu, "undo", tr("Undo"), workspace.undo, _Keys.Undo)
        redo = self._add(menu, "redo", tr("Redo"), workspace.redo)
        redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
        menu.addSeparator()
        self._add(menu, "paste", tr("Paste a Table"), self._opening.paste, _Keys.Paste)
        self._add(menu, "reset", tr("Reset Parameters"), self._reset_params, "Ctrl+R")

    def _fill_lab(self, menu: QMenu) -> None:
        docks, workspace = self._docks, self._workspace
        menu.addActions(self._rail.labs.actions())
        menu.addSeparator()
        self._studies = self._submenu(menu, "studies", tr("Studies"))
        self._studies.setToolTipsVisible(True)
        sweep = self._add(menu, "sweep", tr("Sweep"), partial(docks.reveal, docks.sweep), "Ctrl+G")
        sweep.setToolTip(tr("Plot any figure against one or two parameters."))
        pin = self._add(menu, "pin", tr("Pin"), docks.compare.pin, "Ctrl+P")
        pin.setToolTip(tr("Keep this result, to compare others with."))
        menu.addSeparator()
        timeline = self._submenu(menu, "timeline_menu", tr("Timeline"))
        moves: dict[str, tuple[str, str, Callable[[Timeline], None]]] = {
            "play": (tr("Play or Pause"), "Space", Timeline.toggle),
            "back": (tr("Step Back"), ",", lambda line: line.step(-1)),
            "forward": (tr("Step Forward"), ".", lambda line: line.step(1)),
            "first": (tr("Go to the Start"), "Home", lambda line: line.go(0)),
            "last": (tr("Go to the End"), "End", lambda line: line.go(line.count - 1)),
        }
        for name, (label, key, move) in moves.items():
            self._add(timeline, name, label, partial(self._move_timeline, move), key)
        self._add(menu, "recompute", tr("Compute Again"), workspace.recompute, "F5")
        self._add(menu, "stop", tr("Cancel Work"), workspace.cancel, "Ctrl+.")

    def _fill_view(self, menu: QMenu) -> None:
        for number, dock in enumerate(self._docks.all.values(), 1):
            dock.toggleViewAction().setShortcut(QKeySequence(f"Alt+{number}"))
            menu.addAction(dock.toggleViewAction())
        self._add(menu, "reset_layout", tr("Reset Layout"), self._docks.reset_all)
        menu.addSeparator()
        present = self._add(menu, "present", tr("Presentation Mode"), self._present, "F9")
        present.setCheckable(True)
        self._add(menu, "full_screen", tr("Full Screen"), self._toggle_full_screen, "F11")
        schemes = {"system": tr("As the System"), "light": tr("Light"), "dark": tr("Dark")}
        appearance = self._appearance
        self._choices(menu, "theme", tr("Theme"), schemes, appearance.scheme, appearance.set_scheme)
        languages = {"system": tr("As the System")} | LANGUAGES
        language = str(QSettings().value("language", "system"))
        self._choices(menu, "language", tr("Language"), languages, language, self._set_language)

    def _fill_help(self, menu: QMenu) -> None:
        window, lesson = self._window, self._docks.lesson
        self._add(menu, "next_step", tr("Next Lesson Step"), partial(lesson.advance, 1), "PgDown")
        self._add(
            menu, "last_step", tr("Previous Lesson Step"), partial(lesson.advance, -1), "PgUp"
        )
        self._add(menu, "copy_lesson", tr("Save a Copy of This Lesson…"), self._copy_lesson)
        menu.addSeparator()
        self._add(menu, "keys", tr("Keyboard Shortcuts"), partial(show_shortcuts, window), "F1")
        self._add(menu, "credits", tr("About Eigenscope"), partial(show_about, window))

    def _choices(
        self,
        menu: QMenu,
        name: str,
        label: str,
        labels: Mapping[str, str],
        current: str,
        choose: Callable[[str], None],
    ) -> None:
        submenu = self._submenu(menu, name, label)
        group = QActionGroup(submenu)
        for key, text in labels.items():
            action = group.addAction(
                self._add(submenu, f"{name}.{key}", text, partial(choose, key))
            )
            action.setCheckable(True)
            action.setChecked(key == current)

    def _follow(self) -> None:
        workspace, lab = self._workspace, self._workspace.lab
        self.actions["undo"].setEnabled(workspace.history.can_undo)
        self.actions["redo"].setEnabled(workspace.history.can_redo)
        for name in _NEED_RESULT:
            self.actions[name].setEnabled(workspace.result is not None)
        if lab is not self._lab:
            self._lab = lab
            self._studies.clear()
            for study in lab.studies:
                run = partial(self._docks.study.run, study.name)
                action = self._studies.addAction(
                    study.title, partial(workspace.after_typing, run, False)
                )
                action.setObjectName(f"study.{study.name}")
                action.setToolTip(study.help)
            self.actions["studies"].setVisible(bool(lab.studies))

    def _reset_params(self) -> None:
        self._workspace.set_params(**self._workspace.document.start_params().values())

    def _move_timeline(self, move: Callable[[Timeline], None]) -> None:
        if timeline := self._picture.timeline:
            move(timeline)

    def _present(self) -> None:
        self._appearance.set_presenting(self.actions["present"].isChecked())

    def _toggle_full_screen(self) -> None:
        window = self._window
        (window.showNormal if window.isFullScreen() else window.showFullScreen)()

    def _set_language(self, language: str) -> None:
        QSettings().setValue("language", language)
        self._banner.say(tr("The language changes when Eigenscope next starts."))

    def _copy_lesson(self) -> None:
        lesson = self._docks.lesson.lesson
        title = tr("Save a Copy of This Lesson…").rstrip("…")
        if path := ask_to_save(self._window, title, f"{lesson.lab}-lesson", (LESSON_SUFFIX,)):
            with atomic_write(path) as temporary:
                shutil.copyfile(lesson.path, temporary)
