"""Adding a second photo or a true homography to the input, and taking them away."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QMenu, QToolButton

from eigenscope.errors import InputError
from eigenscope.files.images.homography import read_homography
from eigenscope.files.kinds import IMAGE_SUFFIXES
from eigenscope.labs.match.photos import photo_positions
from eigenscope.text import tr
from eigenscope.workflow.setup import File, Input
from eigenscope_app.folders import ask_to_open, name_filter
from eigenscope_app.widgets.host import Host


class FilesButton(QToolButton):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host = host
        self.setText(tr("Photos"))
        self.setObjectName("photos")
        self.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        menu = QMenu(self)
        self._actions = {
            "second": menu.addAction(tr("Second Photo…"), self._ask_for_photo),
            "truth": menu.addAction(tr("True Homography…"), self._ask_for_truth),
            "alone": menu.addAction(tr("First Photo and a Changed Copy"), lambda: self._keep(1)),
        }
        for name, action in self._actions.items():
            action.setObjectName(f"photos.{name}")
        menu.aboutToShow.connect(self._enable)
        self.setMenu(menu)

    def join(self, path: Path) -> bool:
        """Take a partner for the user's lone photo, or a homography for two. Else False."""
        input = self._host.setup.input
        photos = len(photo_positions(input))
        if path.suffix.lower() in IMAGE_SUFFIXES:
            wanted = photos == 1 and not input.shipped and path != input.paths[0]
        else:
            wanted = photos == 2 and _holds_homography(path)
        if wanted:
            self._keep(photos, path)
        return wanted

    def _keep(self, count: int, *added: Path) -> None:
        """Open the first `count` photos with the `added` files."""
        input = self._host.setup.input
        kept = [input.only(position) for position in photo_positions(input)[:count]]
        shipped = tuple(name for each in kept for name in each.shipped)
        files = (*(file for each in kept for file in each.files), *map(File.at, added))
        self._host.open_input(replace(input if shipped else Input(), shipped=shipped, files=files))

    def _enable(self) -> None:
        two = len(photo_positions(self._host.setup.input)) == 2
        self._actions["truth"].setEnabled(two)
        self._actions["alone"].setEnabled(two)

    def _ask_for_photo(self) -> None:
        kinds = [name_filter(tr("Images"), IMAGE_SUFFIXES)]
        if paths := ask_to_open(self, tr("Second Photo…"), kinds):
            self._keep(1, paths[0])

    def _ask_for_truth(self) -> None:
        if paths := ask_to_open(self, tr("True Homography…"), [tr("All files") + " (*)"]):
            self._keep(2, paths[0])


def _holds_homography(path: Path) -> bool:
    try:
        read_homography(path)
    except InputError:
        return False
    return True
