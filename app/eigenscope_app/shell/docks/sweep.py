"""The Sweep dock: one or two parameters against any figure, over several seeds."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QGridLayout, QPushButton, QSpinBox, QWidget

from eigenscope.text import tr
from eigenscope.workflow.params import Spec, specs
from eigenscope.workflow.result import Listing
from eigenscope.workflow.setup import Setup
from eigenscope_app.shell.docks.controls import slider_span
from eigenscope_app.shell.docks.panel import Panel
from eigenscope_app.shell.workspace import Workspace
from eigenscope_app.widgets.boxes import STRETCH, hbox, vbox
from eigenscope_app.widgets.controls.drop_down import DropDown
from eigenscope_app.widgets.controls.number_box import NumberBox
from eigenscope_app.widgets.controls.toolstrip import plain_label, set_options
from eigenscope_app.widgets.naming import named
from eigenscope_app.widgets.rows import selectable_label

if TYPE_CHECKING:
    from eigenscope.workflow.sweep import Sweep
    from eigenscope_app.widgets.plots.sweep_plot import SweepPlot


class _Axis:
    """A parameter and, for a number, the range that it is swept over."""

    def __init__(self, name: str, label: str, steps: int, workspace: Workspace) -> None:
        self._workspace, self._name = workspace, name
        self.menu = DropDown(name, label)
        self.menu.currentIndexChanged.connect(self.reset_range)
        self.steps = _count_box(f"{name}.steps", tr("Steps"), steps, 2)
        self._ends: list[NumberBox] = []
        self.range = QWidget()
        self._row = hbox(
            self.range,
            plain_label("–", "muted"),
            STRETCH,
            plain_label(tr("Steps"), "muted"),
            self.steps,
            spacing=None,
        )

    @property
    def spec(self) -> Spec | None:
        return specs(self._workspace.lab.params).get(self.menu.currentData())

    def reset_range(self) -> None:
        for box in self._ends:
            box.setParent(None)
        self._ends = []
        spec = self.spec
        if spec is not None and spec.kind in ("number", "integer"):
            ends = {"low": tr("From"), "high": tr("To")}
            for index, (end, value) in enumerate(
                zip(ends, slider_span(spec, self._workspace.result), strict=True)
            ):
                box = NumberBox(spec)
                box.setObjectName(f"{self._name}.{end}")
                box.setAccessibleName(ends[end])
                box.setValue(value if spec.kind == "integer" else float(f"{value:.3g}"))
                self._row.insertWidget(2 * index, box)
                self._ends.append(box)
        self.range.setVisible(bool(self._ends))

    def values(self) -> dict[str, tuple[Any, ...]]:
        from eigenscope.workflow.sweep import spaced

        spec, result = self.spec, self._workspace.result
        if spec is None:
            return {}
        if self._ends:
            low, high = (box.value() for box in self._ends)
            return {spec.name: spaced(spec, low, high, self.steps.value())}
        offered = result.options.get(spec.name, ()) if result else ()
        return {spec.name: (False, True) if spec.kind == "flag" else (*spec.choices, *offered)}


class SweepPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.sweep: Sweep | None = None
        self.plot: SweepPlot | None = None
        self._source: object = None
        self._axes = [
            _Axis("sweep.x", tr("Vary"), 12, workspace),
            _Axis("sweep.y", tr("and"), 8, workspace),
        ]
        self._metrics = DropDown("sweep.figure", tr("Show"))
        self._metrics.currentIndexChanged.connect(self._draw)
        self._seeds = _count_box("sweep.seeds", tr("Seeds"), 5, 1)
        self._run = named("sweep.run", QPushButton())
        self._run.setProperty("role", "primary")
        self._run.clicked.connect(self._run_or_cancel)
        self._remark = selectable_label("muted")
        form = QGridLayout()
        form.setVerticalSpacing(4)
        for row, menu in (0, self._axes[0].menu), (2, self._axes[1].menu), (4, self._metrics):
            form.addWidget(plain_label(menu.accessibleName()), row, 0)
            form.addWidget(menu, row, 1, 1, 2)
        for row, axis in (1, self._axes[0]), (3, self._axes[1]):
            form.addWidget(axis.range, row, 0, 1, 3)
        form.addWidget(plain_label(tr("Seeds")), 5, 0)
        form.addWidget(self._seeds, 5, 1)
        form.addWidget(self._run, 5, 2)
        form.addWidget(self._remark, 6, 0, 1, 3)
        form.setColumnStretch(2, 1)
        self.figure = QWidget()
        self._plot_column = vbox(self.figure, spacing=None)
        self.column.addLayout(form)
        self.column.addWidget(self.figure, 1)
        workspace.workers.changed.connect(self._label_button)
        self._label_button()

    def listings(self) -> tuple[Listing, ...]:
        return (self.sweep.listing(),) if self.sweep else ()

    def refresh(self) -> None:
        setup, result = self.workspace.setup, self.workspace.result
        self._run.setEnabled(result is not None or bool(self.workspace.workers.running("sweep")))
        if result is None:
            return
        declared = specs(type(setup.params))
        usable = [s for s in declared.values() if s.applies(setup.params)]
        usable.sort(key=lambda spec: (spec.more, spec.kind not in ("number", "integer")))
        labels = {spec.name: spec.label for spec in usable if spec.name not in result.unused}
        source = (setup.lab, setup.input.source)
        if source != self._source:
            for menu in self._metrics, *(axis.menu for axis in self._axes):
                set_options(menu, {})
            self.workspace.workers.cancel("sweep")
            self._show(None)
        for axis, offered in zip(self._axes, (labels, {"": tr("nothing")} | labels), strict=True):
            before = axis.menu.currentData()
            set_options(axis.menu, offered)
            if source != self._source or axis.menu.currentData() != before:
                axis.reset_range()
        self._source = source
        self._seeds.setEnabled("seed" in declared and "seed" not in result.unused)
        if self.sweep is None:
            ranked = sorted(result.metrics, key=lambda metric: not metric.lead)
            numeric = (metric for metric in ranked if metric.number is not None)
            set_options(self._metrics, {metric.key: metric.label for metric in numeric})
            self._remark.setText(tr("Run it, then click the plot to apply a setting."))
        else:
            swept = {name: getattr(setup.params, name) for name in self.sweep.axes}
            outdated = self.sweep.setup.with_params(**swept) != self._as_shown(setup, swept)
            self._remark.setText(tr("Run with earlier settings.") if outdated else "")

    def apply_theme(self) -> None:
        super().apply_theme()
        if self.plot is not None:
            self.plot.hide()
            self.plot.deleteLater()
            self.plot = None
        self._draw()

    def _run_or_cancel(self) -> None:
        from eigenscope.workflow.sweep import sweep

        workers, setup = self.workspace.workers, self.workspace.setup
        if workers.running("sweep"):
            workers.cancel("sweep")
            return
        axes = self._axes[1].values() | self._axes[0].values()
        axes = dict(reversed(axes.items()))
        setup = self._as_shown(setup, axes)
        seeds = self._seeds.value() if self._seeds.isEnabled() else 1
        workers.start(
            "sweep", tr("Sweeping"), lambda: sweep(setup, axes, seeds), self._show, self._show
        )

    def _as_shown(self, setup: Setup[Any], swept: Iterable[str]) -> Setup[Any]:
        """`setup`, such that the swept parameters mean what their sliders do."""
        result = self.workspace.result
        return setup.with_params(**result.implied_by(swept)) if result else setup

    def _label_button(self) -> None:
        self._run.setText(tr("Cancel") if self.workspace.workers.running("sweep") else tr("Run"))

    def _show(self, sweep: "Sweep | None") -> None:
        self.sweep = sweep
        if sweep is not None:
            set_options(self._metrics, {key: each.label for key, each in sweep.metrics.items()})
            self.refresh()
        self._draw()

    def _draw(self) -> None:
        if self.sweep is not None and self.plot is None:
            from eigenscope_app.widgets.plots.sweep_plot import SweepPlot

            self.plot = SweepPlot()
            self.plot.setMinimumHeight(240)
            self.plot.picked.connect(lambda values: self.workspace.set_params(**values))
            self._plot_column.addWidget(self.plot)
        if self.plot is not None:
            self.plot.setVisible(self.sweep is not None)
            if self.sweep is not None:
                self.plot.show_sweep(self.sweep, self._metrics.currentData())


def _count_box(name: str, label: str, value: int, least: int) -> QSpinBox:
    box = named(name, QSpinBox(minimum=least, maximum=999, value=value))
    box.setAccessibleName(label)
    box.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
    return box
