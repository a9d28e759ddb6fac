"""A cloud shown while its file is still being read."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from eigenscope.files.clouds.cloud import Cloud
from eigenscope.text import tr
from eigenscope.workflow.inputs.cloud_fields import natural_color
from eigenscope_app.scene import Viewpoint
from eigenscope_app.scene.pane import Pane
from eigenscope_app.views.cloud_view import scan_coloring
from eigenscope_app.widgets.boxes import vbox


class Glimpse(QWidget):
    """It has a camera of its own, so a file that fails to open leaves the view as it was."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setProperty("canvas", True)
        self.pane = Pane(Viewpoint(), leads=True)
        vbox(self, (self.pane.stage, 1), self.pane.keys)

    def show_cloud(self, cloud: Cloud) -> None:
        coloring = scan_coloring(cloud, natural_color(cloud), "")
        self.pane.set_cloud(cloud.points, coloring, tr("Reading the file") + "…")
        self.show()
        self.raise_()
