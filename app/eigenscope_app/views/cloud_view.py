"""What the views of the four cloud labs have in common: one viewpoint, and cropping."""

from eigenscope.clouds.spatial.region import Region
from eigenscope.text import tr
from eigenscope.workflow.setup import Edit
from eigenscope_app.scene import CloudView, Viewpoint
from eigenscope_app.views.base import R, View
from eigenscope_app.widgets.host import Host


class CloudLabView(View[R]):
    """Subclasses place `cloud` in their layout, and call `super().draw(result)`."""

    def __init__(self, host: Host, select: bool = False) -> None:
        super().__init__(host)
        self.cloud = CloudView(host.shared("viewpoint", Viewpoint), crop=True, select=select)
        self.cloud.crop_requested.connect(self._crop)
        self._uncrop = self.cloud.tools.add_button(
            "uncrop", tr("Uncrop"), tr("Bring back the whole cloud"), lambda: host.set_edits(())
        )
        self.cloud.tools.row.insertWidget(1 + select, self._uncrop)
        self._uncrop.hide()

    def draw(self, result: R) -> None:
        self._uncrop.setVisible(bool(self.host.setup.input.edits))

    def _crop(self, region: Region) -> None:
        self.host.set_edits((*self.host.setup.input.edits, Edit("crop", region)))
