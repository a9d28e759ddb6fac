import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

import eigenscope as es
from eigenscope.runtime import tasks
from eigenscope.runtime.threads import map_chunks


@given(st.integers(0, 500), st.integers(1, 60), st.integers(1, 4))
def test_chunks_cover_the_range_once_and_in_order(total, chunk, threads):
    es.set_threads(threads)
    try:
        parts = map_chunks(range, total, chunk)
    finally:
        es.set_threads(None)
    assert [number for part in parts for number in part] == list(range(total))


def test_an_error_on_a_pool_thread_reaches_the_caller(set_threads):
    set_threads(2)
    caller, failed = threading.current_thread(), threading.Event()

    def work(start, stop):
        if threading.current_thread() is caller:
            failed.wait(30)
        else:
            failed.set()
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        map_chunks(work, 10, 1)


def test_cancelling_stops_between_chunks_also_within_a_quiet_part(set_threads):
    set_threads(1)
    reports, done = [], []
    task = tasks.Task(on_progress=lambda *report: reports.append(report))

    def work(start, stop):
        done.append(start)
        task.cancelled = start == 2

    with pytest.raises(tasks.Cancelled):
        task.run(lambda: tasks.quietly(lambda: map_chunks(work, 10, 1, "Counting")))
    assert (done, reports) == ([0, 1, 2], [])
