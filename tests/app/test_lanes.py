import threading

import pytest
from PySide6.QtCore import QObject

from eigenscope import tasks
from eigenscope_app.shell import lanes
from eigenscope_app.shell.lanes import Job, Lane


@pytest.fixture
def lane(qapp):
    owner = QObject()
    lane = Lane(owner)
    yield lane
    lane.close()


def held(gate, value):
    def work():
        while not gate.wait(0.001):
            tasks.checkpoint()
        return value

    return work


def test_in_a_drag_the_running_job_finishes_and_only_the_newest_follows(lane, qtbot, monkeypatch):
    monkeypatch.setattr(lanes, "_DRAG_PATIENCE", 1000)
    gate, shown = threading.Event(), []
    for value in range(5):
        lane.submit(
            Job(held(gate, value), shown.append, shown.append, task=tasks.Task(dragging=True))
        )
    gate.set()
    qtbot.waitUntil(lambda: lane.running is None)
    assert shown == [0, 4]


def test_a_long_job_is_cancelled_and_its_result_never_shown(lane, qtbot):
    shown = []
    lane.submit(Job(held(threading.Event(), "stale"), shown.append, shown.append))
    lane.submit(Job(lambda: "fresh", shown.append, shown.append))
    qtbot.waitUntil(lambda: lane.running is None)
    assert shown == ["fresh"]


def test_a_job_that_has_shown_a_preview_gives_way_at_once(lane, qtbot, monkeypatch):
    monkeypatch.setattr(lanes, "_DRAG_PATIENCE", 1000)
    shown = []

    def slow():
        tasks.preview(lambda: "preview")
        return held(threading.Event(), "stale")()

    for work in slow, lambda: "fresh":
        lane.submit(
            Job(work, shown.append, shown.append, shown.append, task=tasks.Task(dragging=True))
        )
    qtbot.waitUntil(lambda: lane.running is None)
    assert shown == ["preview", "fresh"]
