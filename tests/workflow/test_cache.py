import weakref

import numpy as np

from eigenscope.workflow import cache


def counted(function):
    calls = []

    @cache.stage
    def staged(first, second=1):
        calls.append(second)
        return function(first, second)

    return staged, calls


def test_arrays_count_by_identity_and_other_arguments_by_value():
    scaled, calls = counted(np.multiply)
    array = np.arange(3.0)
    assert scaled(array) is scaled(array, 1) is scaled(second=1, first=array)
    assert scaled(array + 1).tolist() == [1, 2, 3]
    assert scaled(array, 2).tolist() == [0, 2, 4]
    assert calls == [1, 1, 2]


def test_a_new_array_at_a_dead_arrays_address_is_not_mistaken_for_it():
    total, _ = counted(lambda array, _: float(array.sum()))
    assert [total(np.full(4, value)) for value in range(50)] == [4 * v for v in range(50)]


def test_the_cache_keeps_no_argument_alive():
    total, _ = counted(lambda array, _: float(array.sum()))
    array = np.ones(4)
    total(array)
    watch = weakref.ref(array)
    del array
    assert watch() is None


def test_older_results_go_when_the_bytes_run_out_but_the_newest_stays(monkeypatch):
    cache.forget()
    monkeypatch.setattr(cache, "BUDGET_BYTES", 2500)
    block, calls = counted(lambda size, _: {"data": np.zeros(size, np.uint8)})
    kept = [weakref.ref(block(1000, number)["data"]) for number in range(5)]
    assert [each() is not None for each in kept] == [False, False, True, True, True]
    assert block(10_000) is block(10_000)
    assert len(calls) == 6


def test_a_closed_input_is_released_though_its_results_refer_to_it():
    load, _ = counted(lambda name, _: np.zeros(9))
    wrap, calls = counted(lambda array, _: [array])
    watched = {}
    for name in "closed", "open":
        with cache.serving(name):
            watched[name] = weakref.ref(wrap(load(name))[0])
    with cache.serving("closed"):
        cache.keep_only({"open"})
        assert cache.is_cached(wrap, load("closed"))  # for the job that is still running
    assert watched["closed"]() is None
    assert wrap(load("open"))[0] is watched["open"]() and len(calls) == 2
