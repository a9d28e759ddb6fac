"""What the scan labs' views have in common: one viewpoint, trimming, and the scan's colours."""

from collections.abc import Sequence
from dataclasses import replace

from eigenscope.files.clouds.cloud import Cloud
from eigenscope.text import tr
from eigenscope.workflow.inputs import cloud_fields as fields
from eigenscope.workflow.inputs.cloud_edits import removal
from eigenscope.workflow.inputs.cloud_unit import length_unit
from eigenscope.workflow.setup import Edit
from eigenscope.workflow.steps import trims, untrimmed
from eigenscope_app.scene import Categories, CloudView, Coloring, Rgb, Scalars, Viewpoint
from eigenscope_app.theme import theme
from eigenscope_app.views.base import R, View
from eigenscope_app.widgets.colors import ColorScale
from eigenscope_app.widgets.host import Host
from eigenscope_app.widgets.legend import Swatch

# For the classes of LAS, near the colours that surveyors know them by.
_CLASS_COLORS = {0: "#b4b9c2", 1: "#8b93a1", 2: "#b98a55", 3: "#b5d67c", 4: "#62b36b", 5: "#1f7a50"}
_CLASS_COLORS |= {6: "#d9603b", 7: "#c45ab3", 9: "#3d8fd9", 11: "#5b6070", 18: "#8e3f9e"}


class CloudLabView(View[R]):
    """Subclasses place `cloud` in their layout, and call `super().draw(result)`."""

    def __init__(self, host: Host, select: bool = False) -> None:
        super().__init__(host)
        self.cloud = CloudView(host.shared("viewpoint", Viewpoint), crop=True, select=select)
        self.cloud.trim_requested.connect(self._trim)
        self._scan: Cloud | None = None
        tools = self.cloud.tools
        self._uncrop = tools.add_button(
            "uncrop",
            tr("Uncrop"),
            tr("Bring back the whole cloud"),
            lambda: host.set_edits(untrimmed(host.setup.input)),
        )
        tools.row.insertWidget(3 + select, self._uncrop)
        self._uncrop.hide()
        self.own_colors = tools.add_switch("scan_colors", tr("The scan's own colours"), self._dress)

    def draw(self, result: R) -> None:
        self._uncrop.setVisible(bool(trims(self.host.setup.input)))
        if (cloud := getattr(result, "cloud", None)) is not self._scan:
            self._scan = cloud
            self._dress()

    def filters(self) -> Sequence[Edit]:
        """The tests that a point must pass to be in sight. What is hidden is never taken."""
        return ()

    def _trim(self, tests: Sequence[Edit], removing: bool) -> None:
        tests = (*tests, *self.filters())
        self.host.set_edits(
            (*self.host.setup.input.edits, *(removal(tests) if removing else tests))
        )

    def _dress(self, *_: object) -> None:
        if (cloud := self._scan) is None:
            return
        self.cloud.main.set_scan(cloud.points, cloud.faces, None)
        if self.own_colors.isChecked():
            unit = length_unit(self.host.setup.input, cloud)

            def show(coloring: Coloring) -> None:
                if cloud is self._scan and self.own_colors.isChecked():
                    self.cloud.main.set_scan(cloud.points, cloud.faces, coloring)

            self.host.compute(
                "scan_colors", lambda: scan_coloring(cloud, fields.natural_color(cloud), unit), show
            )


def scan_coloring(cloud: Cloud, name: str, unit: str) -> Coloring:
    """By the cloud's own colours, its classes or any of its quantities."""
    if name == fields.RGB and cloud.colors is not None:
        return Rgb(cloud.colors)
    if (classes := fields.classes_of(cloud)) and name == classes.field:
        known = _CLASS_COLORS if classes.standard else {}
        colors = (known.get(code, theme().category(n)) for n, code in enumerate(classes.codes))
        return Categories(classes.rows, list(map(Swatch, classes.names, colors)))
    values = fields.quantity(cloud, name)
    scale = ColorScale.fit(
        values, title=field_title(name), unit="" if name in cloud.fields else unit
    )
    return Scalars(values, replace(scale, map="grey") if fields.is_intensity(name) else scale)


def field_title(name: str) -> str:
    return tr("Height") if name == fields.HEIGHT else name
