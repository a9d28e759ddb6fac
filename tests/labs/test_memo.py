import weakref

import numpy as np

from eigenscope.labs import memo


def counted(function):
    calls = []

    @memo.stage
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
    memo.forget()
    monkeypatch.setattr(memo, "BUDGET_BYTES", 2500)
    block, calls = counted(lambda size, _: {"data": np.zeros(size, np.uint8)})
    kept = [weakref.ref(block(1000, number)["data"]) for number in range(5)]
    assert [each() is not None for each in kept] == [False, False, True, True, True]
    assert block(10_000) is block(10_000)
    assert len(calls) == 6
