"""How numba kernels are declared: free of the GIL, cached on disk, with IEEE division."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from eigenscope import tasks
from eigenscope.text import tr

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS = {"nogil": True, "cache": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: F) -> F:
    """Compile on first call, keeping the order of floating-point operations."""
    return cast(F, numba.jit(**_OPTIONS)(function))


def simd_kernel(function: F) -> F:
    """A kernel whose sums may be reordered so that they vectorise. NaN and infinity still work."""
    return cast(F, numba.jit(fastmath={"reassoc", "contract", "nsz", "arcp"}, **_OPTIONS)(function))


class _CompileNotice(event.Listener):
    """Explains the pause on a first launch."""

    def on_start(self, event: object) -> None:
        tasks.progress(tr("Compiling fast code (first use only)"))

    def on_end(self, event: object) -> None:
        pass


event.register("numba:compile", _CompileNotice())
