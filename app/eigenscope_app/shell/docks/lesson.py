"""The Lesson dock. Reading a step changes nothing; going to one sets the lab up for it."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QHBoxLayout, QPushButton

from eigenscope.text import tr
from eigenscope.workflow.lessons import Lesson, Step, read_lesson, shipped_lesson
from eigenscope_app.language import language
from eigenscope_app.shell.docks.panel import Panel
from eigenscope_app.shell.docks.study import StudyPanel
from eigenscope_app.shell.picture import Picture
from eigenscope_app.shell.workspace import Workspace
from eigenscope_app.widgets.formula import Formula, typeset
from eigenscope_app.widgets.naming import named
from eigenscope_app.widgets.rows import selectable_label, set_role


class LessonPanel(Panel):
    narrowest = 15

    def __init__(self, workspace: Workspace, picture: Picture, study: StudyPanel) -> None:
        super().__init__(workspace)
        self._picture, self._study = picture, study
        self._lessons: dict[str, Lesson] = {}
        self._positions: dict[str, int] = {}
        self._shown: Step | None = None
        self._typeset: Step | None = None
        self._place, self.title = selectable_label("muted"), selectable_label("heading")
        self.formula = Formula()
        self._text, self._attempt, self._notice = (selectable_label() for _ in range(3))
        self._captions = [selectable_label("heading"), selectable_label("heading")]
        self._captions[0].setText(tr("Try"))
        self._captions[1].setText(tr("Notice"))
        self._back = named("lesson.back", QPushButton(tr("Previous")))
        self._set_up = named("lesson.set_up", QPushButton(tr("Set up")))
        self._set_up.setToolTip(tr("Load this step's sample and settings."))
        self._next = named("lesson.next", QPushButton(tr("Next")))
        buttons = QHBoxLayout()
        for button, steps in (self._back, -1), (self._set_up, 0), (self._next, 1):
            button.clicked.connect(lambda *_, steps=steps: self.advance(steps))
            buttons.addWidget(button)
        self.column.addWidget(self._place)
        self.column.addLayout(buttons)
        self.column.addSpacing(4)
        for widget in (
            *(self.title, self._text, self.formula),
            *(self._captions[0], self._attempt, self._captions[1], self._notice),
        ):
            self.column.addWidget(widget)
        self.column.addStretch(1)

    @property
    def lesson(self) -> Lesson:
        lab = self.workspace.document.lab
        if lab not in self._lessons:
            self._lessons[lab] = read_lesson(shipped_lesson(lab), language())
        return self._lessons[lab]

    @property
    def position(self) -> int:
        return self._positions.get(self.workspace.document.lab, 0)

    def open(self, path: Path) -> None:
        lesson = read_lesson(path, language())
        self._lessons[lesson.lab], self._positions[lesson.lab] = lesson, 0
        self.workspace.turn_to(lesson.lab)
        self.advance(0)

    def advance(self, steps: int) -> None:
        lesson = self.lesson
        position = self.position + steps
        if not 0 <= position < len(lesson.steps):
            return
        self._positions[lesson.lab] = position
        step = lesson.steps[position]
        self.workspace.change(self.workspace.document.with_setup(step.setup), is_work=False)
        self._picture.restore({lesson.lab: self._picture.first_state() | dict(step.view)})
        if step.study:
            self._study.run(step.study)
        self.wanted.emit()
        self.refresh()

    def refresh(self) -> None:
        step = self.lesson.steps[self.position]
        ready = step.setup.input == self.workspace.setup.input.source
        set_role(self._next, "primary" if ready else "")
        set_role(self._set_up, "" if ready else "primary")
        if step is not self._shown:
            self._show(step)
        # The picture goes first: loading the typesetter would hold it up.
        if step is not self._typeset and self.workspace.outcome is not None:
            self._typeset = step
            work = partial(typeset, step.formula)
            self.workspace.workers.start("formula", "", work, self.formula.set_lines)

    def _show(self, step: Step) -> None:
        lesson, position = self.lesson, self.position
        self._shown, self._typeset = step, None
        self.workspace.workers.cancel("formula")
        count = len(lesson.steps)
        self._place.setText(f"{lesson.title} · {position + 1}/{count}")
        self._back.setEnabled(position > 0)
        self._next.setEnabled(position < count - 1)
        self.title.setText(step.title)
        self._text.setText(step.text)
        for caption, label, text in (
            (self._captions[0], self._attempt, step.attempt),
            (self._captions[1], self._notice, step.notice),
        ):
            label.setText(text)
            label.setVisible(bool(text))
            caption.setVisible(bool(text))
        self.formula.set_lines(())
        self.formula.setAccessibleName(step.formula)
