"""Several pictures of one result, of which only the one in sight is built and drawn."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtWidgets import QWidget

from eigenscope_app.widgets.boxes import vbox
from eigenscope_app.widgets.controls.toolstrip import ToolStrip


class Pages(QWidget):
    """`pages` maps a key to a label and a maker of a widget with `draw(result)`.

    The choice is the control `name` of `strip`, to which a view may add more controls.
    """

    def __init__(
        self, pages: Mapping[str, tuple[str, Callable[[], Any]]], name: str = "page"
    ) -> None:
        super().__init__()
        self._makers = {key: make for key, (_, make) in pages.items()}
        self._built: dict[str, Any] = {}
        self._result: Any = None
        self.strip = ToolStrip()
        self.strip.add_segments(name, {key: label for key, (label, _) in pages.items()}, self._turn)
        self.strip.add_stretch()
        self._column = vbox(self, self.strip)
        self._turn(next(iter(pages)))

    def draw(self, result: Any) -> None:
        self._result = result
        self.current.draw(result)

    def _turn(self, key: str) -> None:
        if key not in self._built:
            self._built[key] = self._makers[key]()
            self._column.addWidget(self._built[key], 1)
        self.current = self._built[key]
        for page in self._built.values():
            if page is not self.current:
                page.hide()
        self.current.show()
        if self._result is not None:
            self.current.draw(self._result)
