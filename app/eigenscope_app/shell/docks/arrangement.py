"""The docks, and where they stand by default."""

from PySide6.QtCore import QPoint, QSettings, Qt, QTimer
from PySide6.QtWidgets import QDockWidget, QMainWindow, QWidget

from eigenscope.text import tr
from eigenscope_app.shell.docks.compare import ComparePanel
from eigenscope_app.shell.docks.data import DataPanel
from eigenscope_app.shell.docks.lesson import LessonPanel
from eigenscope_app.shell.docks.panel import Panel
from eigenscope_app.shell.docks.parameters import ParametersPanel
from eigenscope_app.shell.docks.results import ResultsPanel
from eigenscope_app.shell.docks.study import StudyPanel
from eigenscope_app.shell.docks.sweep import SweepPanel
from eigenscope_app.shell.picture import Picture
from eigenscope_app.shell.workspace import Workspace
from eigenscope_app.widgets.naming import named

_ROOMY_WIDTH = 1700  # pixels, from which the lesson is open at first
_MOST_FOR_PARAMETERS = 0.68  # of the window's height
_SPLIT_BY_HAND = "split_by_hand"


class Docks:
    def __init__(self, window: QMainWindow, workspace: Workspace, picture: Picture) -> None:
        self._window = window
        self.parameters = ParametersPanel(workspace)
        self.results = ResultsPanel(workspace)
        self.data = DataPanel(workspace)
        self.study = StudyPanel(workspace)
        self.lesson = LessonPanel(workspace, picture, self.study)
        self.compare = ComparePanel(workspace, picture)
        self.sweep = SweepPanel(workspace)
        self.all: dict[Panel, QDockWidget] = {}
        for name, title, panel in (
            ("parameters", tr("Parameters"), self.parameters),
            ("results", tr("Results"), self.results),
            ("data", tr("Data"), self.data),
            ("lesson", tr("Lesson"), self.lesson),
            ("compare", tr("Compare"), self.compare),
            ("sweep", tr("Sweep"), self.sweep),
            ("study", tr("Study"), self.study),
        ):
            dock = self.all[panel] = named(f"dock.{name}", QDockWidget(title, window))
            dock.setWidget(panel)
            dock.visibilityChanged.connect(panel.set_in_sight)
            panel.wanted.connect(lambda panel=panel: self.reveal(panel))
        self._fit_soon = QTimer(window, singleShot=True, interval=0)
        self._fit_soon.timeout.connect(self._fit_parameters)
        self.parameters.rearranged.connect(self._fit_soon.start)
        corners, areas = Qt.Corner, Qt.DockWidgetArea
        window.setCorner(corners.BottomRightCorner, areas.RightDockWidgetArea)
        window.setCorner(corners.BottomLeftCorner, areas.LeftDockWidgetArea)

    def reveal(self, panel: Panel) -> None:
        dock = self.all[panel]
        was_hidden = dock.isHidden()
        dock.show()
        dock.raise_()
        if was_hidden and panel in (self.compare, self.sweep):
            width = max(dock.width(), self._window.width() * 27 // 100)
            self._window.resizeDocks([dock], [width], Qt.Orientation.Horizontal)
        elif was_hidden and panel is self.study and dock.isFloating():
            centre = self._window.centralWidget() or self._window
            dock.resize(min(1100, max(760, centre.width() - 40)), min(560, centre.height() - 100))
            dock.move(centre.mapToGlobal(QPoint(20, centre.height() - dock.height() - 20)))

    def reset(self) -> None:
        window, areas = self._window, Qt.DockWidgetArea
        for dock in self.all.values():
            dock.setFloating(False)
            window.removeDockWidget(dock)
        for area, panels in (
            (areas.RightDockWidgetArea, [self.parameters]),
            (areas.RightDockWidgetArea, [self.results, self.data]),
            (areas.LeftDockWidgetArea, [self.lesson, self.compare, self.sweep]),
            (areas.BottomDockWidgetArea, [self.study]),
        ):
            first = self.all[panels[0]]
            window.addDockWidget(area, first, Qt.Orientation.Vertical)
            for panel in panels[1:]:
                window.tabifyDockWidget(first, self.all[panel])
        shown: list[Panel] = [self.parameters, self.results, self.data]
        shown += [self.lesson] if window.width() >= _ROOMY_WIDTH else []
        for panel, dock in self.all.items():
            dock.setVisible(panel in shown)
        self.all[self.study].setFloating(True)  # docked, its wide charts would crush the picture
        self.all[self.results].raise_()
        width = max(self.parameters.minimumWidth(), round(window.width() * 0.25 - 10))
        sides = [self.all[self.parameters], self.all[self.lesson]]
        window.resizeDocks(sides, [min(width, 380), min(width, 330)], Qt.Orientation.Horizontal)
        column = [self.all[self.parameters], self.all[self.results]]
        window.resizeDocks(column, [1, 1], Qt.Orientation.Vertical)
        self._fit_soon.start()

    def reset_all(self) -> None:
        QSettings().remove(_SPLIT_BY_HAND)
        self.reset()

    def keep_split(self) -> None:
        """The user has moved the line between two docks, so leave it there."""
        QSettings().setValue(_SPLIT_BY_HAND, True)

    def _fit_parameters(self) -> None:
        """Give the Parameters dock the height of its controls, and the results the rest."""
        dock, panel = self.all[self.parameters], self.parameters
        if QSettings().contains(_SPLIT_BY_HAND) or dock.isFloating() or not panel.isVisible():
            return
        wanted = panel.column.sizeHint().height() + dock.height() - panel.height()
        height = min(wanted, round(_MOST_FOR_PARAMETERS * self._window.height()))
        below = self.all[self.results]
        heights = [height, max(1, dock.height() + below.height() - height)]
        self._window.resizeDocks([dock, below], heights, Qt.Orientation.Vertical)

    def figure_widgets(self) -> dict[str, QWidget]:
        """What the docks in sight can export as figures, by title."""
        panels = (self.sweep, self.study)
        shown = (panel for panel in panels if panel.isVisible() and panel.listings())
        return {self.all[panel].windowTitle(): panel.figure for panel in shown}
