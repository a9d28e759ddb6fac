"""Stages: pure functions memoised on their arguments, in a cache bounded by bytes."""

import inspect
import threading
import weakref
from collections import Counter, OrderedDict
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, is_dataclass
from functools import cache, wraps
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
    sources: set[Hashable]  # the inputs that it has served; none for one that belongs to no input

    @property
    def reachable(self) -> bool:
        return all(argument() is not None for argument in self.arguments)


_entries: OrderedDict[Hashable, _Entry] = OrderedDict()
_lock = threading.Lock()
_source: ContextVar[frozenset[Hashable]] = ContextVar("source", default=frozenset())
_users: Counter[Hashable] = Counter()  # running jobs, by source
_closed: set[Hashable] = set()  # sources to release when their last job ends
_signature = cache(inspect.signature)


def stage(function: Callable[P, T]) -> Callable[P, T]:
    """Remember a pure function's results.

    Hashable arguments are compared by value. Arrays, and objects that hold them, are compared by
    identity: pass on the very object that another stage returned, not a slice or a copy of it.
    """

    @wraps(function)
    def remembered(*args: P.args, **kwargs: P.kwargs) -> T:
        arguments: list[weakref.ref[Any]] = []
        key = _call_key(function, args, kwargs, arguments)
        with _lock:
            entry = _entries.get(key)
            if entry is not None and entry.reachable:
                _entries.move_to_end(key)
                entry.sources |= _source.get()
                return entry.value
        value = function(*args, **kwargs)
        entry = _Entry(function, value, _weigh(value, set()), arguments, set(_source.get()))
        with _lock:
            _entries.pop(key, None)
            _entries[key] = entry
            _evict()
        return value

    return remembered


def is_cached(staged: Callable[P, Any], *args: P.args, **kwargs: P.kwargs) -> bool:
    """Whether calling this stage would return at once."""
    entry = _entries.get(_call_key(inspect.unwrap(staged), args, kwargs, []))
    return entry is not None and entry.reachable


@contextmanager
def serving(source: Hashable) -> Iterator[None]:
    """The stages that run within belong to this input, and go when it is released."""
    token = _source.set(frozenset([source]))
    with _lock:
        _users[source] += 1
    try:
        yield
    finally:
        _source.reset(token)
        with _lock:
            _users[source] -= 1
            if not _users[source]:
                del _users[source]
                _drop_closed()


def keep_only(sources: set[Hashable]) -> None:
    """Release every other input: at once, or when the work that is running on it ends."""
    with _lock:
        _closed.update(_users, *(entry.sources for entry in _entries.values()))
        _closed.difference_update(sources)
        _drop_closed()


def forget() -> None:
    """Empty the cache."""
    with _lock:
        _entries.clear()


def _drop_closed() -> None:
    idle = _closed - _users.keys()
    _closed.difference_update(idle)
    for key, entry in list(_entries.items()) if idle else ():
        if entry.sources and entry.sources <= idle:
            del _entries[key]
        entry.sources -= idle
    _evict()


def _call_key(
    function: Callable[..., Any], args: Any, kwargs: Any, by_identity: list[weakref.ref[Any]]
) -> Hashable:
    call = _signature(function).bind(*args, **kwargs)
    call.apply_defaults()
    return function, _key(call.args + tuple(call.kwargs.items()), by_identity)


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
