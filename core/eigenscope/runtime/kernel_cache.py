"""numba's disk cache, made quicker to read, and safe against edits and full disks."""

import hashlib
import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys


class KernelCache(FunctionCache):
    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """numba would first set up its whole compiler, which imports SciPy: half a second."""
        rtsys.initialize(target_context)
        with suppress(OSError):
            return self._load_overload(sig, target_context)

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):  # it will be compiled again next time
            super().save_overload(sig, data)

    def _index_key(self, sig: Any, codegen: Any) -> tuple[Any, ...]:
        """numba watches only a kernel's own file, yet compiles its callees into it."""
        digests = sorted(map(_digest, _source_files(self._py_func, set())))
        return (*super()._index_key(sig, codegen), *digests)


def _source_files(function: Callable[..., Any], seen: set[Callable[..., Any]]) -> set[str]:
    """The files of `function` and of the kernels and intrinsics that it calls."""
    seen.add(function)
    files = {inspect.getfile(function)}
    for name in function.__code__.co_names:
        callee = getattr(function.__globals__.get(name), "__wrapped__", None)
        if inspect.isfunction(callee) and callee not in seen:
            files |= _source_files(callee, seen)
    return files


@cache
def _digest(file: str) -> str:
    return hashlib.sha256(Path(file).read_bytes()).hexdigest()
