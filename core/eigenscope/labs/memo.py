"""Stages: pure functions memoised on their arguments, in a cache bounded by bytes."""

import inspect
import threading
import weakref
from collections import OrderedDict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, is_dataclass
from functools import wraps
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

BUDGET_BYTES = 768 * 2**20
ENTRIES_PER_STAGE = 8
_ITEMS_WEIGHED = 16  # of a long sequence; the rest are taken to be alike


@dataclass
class _Entry:
    stage: Callable[..., Any]
    value: Any
    size: int
    arguments: list[weakref.ref[Any]]

    @property
    def reachable(self) -> bool:
        return all(argument() is not None for argument in self.arguments)


_entries: OrderedDict[Hashable, _Entry] = OrderedDict()
_lock = threading.Lock()


def stage(function: Callable[P, T]) -> Callable[P, T]:
    """Remember a pure function's results.

    Hashable arguments are compared by value. Arrays, and objects that hold them, are compared by
    identity: pass on the very object that another stage returned, not a slice or a copy of it.
    """
    signature = inspect.signature(function)

    @wraps(function)
    def remembered(*args: P.args, **kwargs: P.kwargs) -> T:
        call = signature.bind(*args, **kwargs)
        call.apply_defaults()
        arguments: list[weakref.ref[Any]] = []
        key = (function, _key(call.args + tuple(call.kwargs.items()), arguments))
        with _lock:
            entry = _entries.get(key)
            if entry is not None and entry.reachable:
                _entries.move_to_end(key)
                return entry.value
        value = function(*args, **kwargs)
        entry = _Entry(function, value, _weigh(value, set()), arguments)
        with _lock:
            _entries.pop(key, None)
            _entries[key] = entry
            _evict()
        return value

    return remembered


def forget() -> None:
    """Empty the cache."""
    with _lock:
        _entries.clear()


def _key(value: Any, by_identity: list[weakref.ref[Any]]) -> Hashable:
    if type(value) is tuple:
        return tuple(_key(item, by_identity) for item in value)
    if value is None or inspect.isroutine(value):
        return value
    if type(value).__hash__ not in (None, object.__hash__):
        try:
            hash(value)
            return value
        except TypeError:  # a frozen dataclass or a named tuple of arrays
            if isinstance(value, tuple):
                return _key(tuple(value), by_identity)
    by_identity.append(weakref.ref(value))
    return ("identity", id(value))


def _evict() -> None:
    """Newest first. A stage's newest result always stays: the picture on screen is made of it."""
    counts: dict[Callable[..., Any], int] = {}
    total = 0
    for key, entry in reversed(list(_entries.items())):
        count = counts.get(entry.stage, 0)
        crowded = count >= ENTRIES_PER_STAGE or total + entry.size > BUDGET_BYTES
        if (count and crowded) or not entry.reachable:
            del _entries[key]
        else:
            counts[entry.stage] = count + 1
            total += entry.size if count else 0


def _weigh(value: Any, seen: set[int]) -> int:
    if id(value) in seen:
        return 0
    seen.add(id(value))
    if isinstance(size := getattr(value, "nbytes", None), int):
        return size
    if isinstance(value, Mapping):
        return sum(_weigh(item, seen) for item in value.values())
    if isinstance(value, tuple | list) and value:
        items = value[:_ITEMS_WEIGHED]
        return sum(_weigh(item, seen) for item in items) * len(value) // len(items)
    if is_dataclass(value):
        return _weigh(getattr(value, "__dict__", None), seen)
    return 0
