"""A disk cache for kernels that is quick to read, and that no damage or edit can mislead.

Each signature of a kernel has one file, and there is no index. The file opens with a checksum of
its code together with all that the code was compiled from. One that is cut, damaged or outdated
fails that check, and is compiled and written again.

This builds on numba's private classes. Where they differ, numba's own cache takes over.
"""

import hashlib
import inspect
import pickle
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

_SEAL_BYTES = hashlib.sha256().digest_size


class KernelCache(FunctionCache):
    def __init__(self, function: Callable[..., Any], options: str) -> None:
        super().__init__(function)
        self._function, self._options, self._fits = function, options, True
        impl = self._impl
        self._stem = Path(self.cache_path, impl.filename_base)
        self._cachable, self._reduce, self._rebuild = impl.check_cachable, impl.reduce, impl.rebuild
        self._sources()  # now, while the files still hold what was imported

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            # numba would first set up its whole compiler, which imports SciPy: half a second.
            rtsys.initialize(target_context)
            path = self._path(sig, target_context.codegen())
            content = path.read_bytes()
            seal, code = content[:_SEAL_BYTES], content[_SEAL_BYTES:]
            if seal != self._seal(path, code):
                return None
            _log("loaded from", path)
            return self._rebuild(target_context, pickle.loads(code))
        except OSError:
            return None
        except Exception:
            self._fits = False
        with suppress(Exception):  # numba's own raises on a damaged file
            return super().load_overload(sig, target_context)
        with suppress(OSError):
            self.flush()

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):  # such as a full disk: it will be compiled again next time
            if not self._fits:
                super().save_overload(sig, data)
            elif self._cachable(data):
                path, code = self._path(sig, data.codegen), dumps(self._reduce(data))
                path.parent.mkdir(parents=True, exist_ok=True)
                path.unlink(missing_ok=True)  # it may be another account's
                path.write_bytes(self._seal(path, code) + code)
                _log("saved to", path)

    def _path(self, sig: Any, codegen: Any) -> Path:
        variant = hashlib.sha256(repr((sig, codegen.magic_tuple())).encode()).hexdigest()
        return Path(f"{self._stem}.{variant[:16]}.kernel")

    def _seal(self, path: Path, code: bytes) -> bytes:
        origin = (path.name, numba.__version__, self._options, self._sources())
        return hashlib.sha256(repr(origin).encode() + code).digest()

    def _sources(self) -> list[str]:
        return sorted(set(_compiled_in(self._function, set())))


def _compiled_in(function: Callable[..., Any], seen: set[Callable[..., Any]]) -> Iterator[str]:
    """numba watches only a kernel's own file, yet compiles its callees and constants into it."""
    seen.add(function)
    yield _digest(inspect.getfile(function))
    for name in function.__code__.co_names:
        value = function.__globals__.get(name)
        callee = getattr(value, "__wrapped__", None)
        if isinstance(value, int | float | str):
            yield f"{name} = {value!r}"
        elif inspect.isfunction(callee) and callee not in seen:
            yield from _compiled_in(callee, seen)


@cache
def _digest(file: str) -> str:
    return hashlib.sha256(Path(file).read_bytes()).hexdigest()


def _log(what: str, path: Path) -> None:
    if numba.config.DEBUG_CACHE:
        print(f"[cache] data {what} {path}")
