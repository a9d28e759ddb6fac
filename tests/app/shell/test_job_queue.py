import threading

import pytest
from PySide6.QtCore import QObject

from eigenscope.runtime import tasks
from eigenscope_app.shell.jobs import job_queue
from eigenscope_app.shell.jobs.job_queue import Job, JobQueue


@pytest.fixture
def queue(qapp):
    owner = QObject()
    queue = JobQueue(owner)
    yield queue
    queue.close()


def held(gate, value):
    def work():
        while not gate.wait(0.001):
            tasks.checkpoint()
        return value

    return work


def test_in_a_drag_the_running_job_finishes_and_only_the_newest_follows(queue, qtbot, monkeypatch):
    monkeypatch.setattr(job_queue, "_DRAG_PATIENCE", 1000)
    gate, shown = threading.Event(), []
    for value in range(5):
        queue.submit(
            Job(held(gate, value), shown.append, shown.append, task=tasks.Task(dragging=True))
        )
    gate.set()
    qtbot.waitUntil(lambda: queue.running is None)
    assert shown == [0, 4]


def test_a_long_job_is_cancelled_and_its_result_never_shown(queue, qtbot):
    shown = []
    queue.submit(Job(held(threading.Event(), "stale"), shown.append, shown.append))
    queue.submit(Job(lambda: "fresh", shown.append, shown.append))
    qtbot.waitUntil(lambda: queue.running is None)
    assert shown == ["fresh"]


def test_a_job_that_has_shown_a_preview_gives_way_at_once(queue, qtbot, monkeypatch):
    monkeypatch.setattr(job_queue, "_DRAG_PATIENCE", 1000)
    shown = []

    def slow():
        tasks.preview(lambda: "preview")
        return held(threading.Event(), "stale")()

    for work in slow, lambda: "fresh":
        queue.submit(
            Job(work, shown.append, shown.append, shown.append, task=tasks.Task(dragging=True))
        )
    qtbot.waitUntil(lambda: queue.running is None)
    assert shown == ["preview", "fresh"]
