"""Keeps the linear-algebra library's own threads out of the way of the kernel pool."""

import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

import numpy as np  # noqa: F401  (loads the library that is to be controlled)
from threadpoolctl import ThreadpoolController

_lock = threading.Lock()
_limit = ExitStack()
_users = 0


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    """Use around `map_chunks` when the chunks multiply matrices, and around small eigensolves.

    The setting belongs to the whole process, so it is restored when the last user leaves.
    """
    global _users
    with _lock:
        if _users == 0:
            controller = _controller("scipy.linalg" in sys.modules)
            _limit.enter_context(controller.limit(limits=1, user_api="blas"))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if _users == 0:
                _limit.close()


@cache
def _controller(with_scipy: bool) -> ThreadpoolController:
    """It sees only the libraries that are loaded, and SciPy brings one of its own."""
    return ThreadpoolController()
