"""A seeded walk over the real window. For a long one: EIGENSCOPE_WALK_STEPS=3000."""

import os
import random
import time

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QComboBox, QSlider, QToolButton

from driver import LEFT
from eigenscope.workflow.lab import NAMES, get_lab
from eigenscope.workflow.result import plain
from eigenscope_app.figure_export import figure_image
from eigenscope_app.shell.workspace import same_source

STEPS = int(os.environ.get("EIGENSCOPE_WALK_STEPS", 120))


class Walker:
    def __init__(self, driver, ordinary, seed):
        self.driver, self.ordinary, self.random = driver, ordinary, random.Random(seed)
        self.window, self.workspace = driver.window, driver.workspace

    def pick(self, kind, within=None):
        widgets = (within or self.window).findChildren(kind)
        usable = [each for each in widgets if each.isVisible() and each.isEnabled()]
        return self.random.choice(usable) if usable else None

    def slide(self):
        if slider := self.pick(QSlider):
            share = self.random.choice([0, 1, self.random.random(), self.random.random()])
            QTest.mouseClick(slider, LEFT, pos=self.driver.slider_point(slider, share))

    def choose(self):
        if (box := self.pick(QComboBox)) and box.count() and not box.isEditable():
            box.setCurrentIndex(self.random.randrange(box.count()))
            box.activated.emit(box.currentIndex())

    def press(self):
        within = self.random.choice([self.window.picture, self.window.docks.parameters])
        button = self.pick(self.random.choice([QToolButton, QToolButton, QCheckBox]), within)
        if button and not (isinstance(button, QToolButton) and button.menu()):
            button.click()

    def stroke(self):
        picture = self.window.picture
        start, end = (picture.rect().center() * self.random.uniform(0.5, 1.7) for _ in range(2))
        target = picture.childAt(start)
        if target and not target.inherits("QAbstractButton") and not target.inherits("QComboBox"):
            end = self.random.choice([start, end])
            QTest.mousePress(
                target, LEFT, Qt.KeyboardModifier.NoModifier, target.mapFrom(picture, start)
            )
            QTest.mouseMove(target, target.mapFrom(picture, end))
            QTest.mouseRelease(
                target, LEFT, Qt.KeyboardModifier.NoModifier, target.mapFrom(picture, end)
            )

    def turn(self):
        self.window.rail.labs.actions()[self.random.randrange(len(NAMES))].trigger()

    def load(self):
        self.window.opening.open([self.random.choice(sorted(self.ordinary.iterdir()))])

    def command(self):
        names = [
            "undo",
            "undo",
            "redo",
            "stop",
            "pin",
            "reset",
            "reset_layout",
            "play",
            "next_step",
        ]
        self.window.menus.actions[self.random.choice(names)].trigger()

    def float(self):
        dock = self.random.choice(list(self.window.docks.all.values()))
        dock.setFloating(not dock.isFloating())

    def export(self):
        if self.workspace.result is not None:
            assert not figure_image(self.driver.view, QSize(700, 500)).isNull()

    def dismiss_dialogs(self):
        if dialog := QApplication.activeModalWidget():
            dialog.reject()

    def walk(self, steps):
        doorman = QTimer(self.window, interval=50)
        doorman.timeout.connect(self.dismiss_dialogs)
        doorman.start()
        moves = [self.slide] * 5 + [self.choose, self.press, self.stroke, self.command] * 2
        moves += [self.turn, self.turn, self.load, self.float, self.export]
        for step in range(steps):
            self.random.choice(moves)()
            until = time.monotonic() + self.random.choice([0, 0, 0.02, 0.15])
            self.driver.wait_until(lambda until=until: time.monotonic() >= until)
            outcome = self.workspace.outcome
            assert outcome is None or same_source(outcome.setup, self.workspace.setup)
            if step % 40 == 39:
                self.check_at_rest()

    def check_at_rest(self):
        self.workspace.workers.cancel("study")
        self.driver.wait_until(lambda: not self.workspace.workers.busy("live"), 600)
        outcome = self.workspace.outcome
        assert outcome.setup == self.workspace.setup
        if outcome.result is not None:
            fresh = get_lab(outcome.setup.lab).run(outcome.setup)
            assert not outcome.result.preview
            assert plain(outcome.result.values) == plain(fresh.values)


def test_a_random_walk_raises_nothing_and_shows_only_current_results(window, ordinary):
    driver = window()
    Walker(driver, ordinary, int(os.environ.get("EIGENSCOPE_WALK_SEED", 0))).walk(STEPS)
    assert driver.workspace.history.can_undo or driver.workspace.history.can_redo
