"""How numba kernels are declared: free of the GIL, cached on disk, with IEEE division."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from eigenscope.runtime import tasks
from eigenscope.text import tr

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: F) -> F:
    """Compile on first call, keeping the order of floating-point operations."""
    return _compiled(function)


def simd_kernel(function: F) -> F:
    """A kernel whose sums may be reordered so that they vectorise. NaN and infinity still work."""
    return _compiled(function, fastmath={"reassoc", "contract", "nsz", "arcp"})


def _compiled(function: F, **options: Any) -> F:
    dispatcher = numba.jit(**_OPTIONS, **options)(function)
    with suppress(Exception):  # numba's private interface may differ in another version
        from eigenscope.runtime.kernel_cache import KernelCache

        if hasattr(dispatcher, "_cache"):
            flags = sorted(options.get("fastmath", ()))
            dispatcher._cache = KernelCache(function, repr((_OPTIONS, flags)))
            return cast(F, dispatcher)
    with suppress(RuntimeError):  # no folder can be written to, so each launch compiles
        dispatcher = numba.jit(**_OPTIONS, **options, cache=True)(function)
    return cast(F, dispatcher)


class _CompileNotice(event.Listener):
    """Explains the pause on a first launch."""

    def on_start(self, event: object) -> None:
        tasks.progress(tr("Compiling fast code (first use only)"))

    def on_end(self, event: object) -> None:
        pass


event.register("numba:compile", _CompileNotice())
