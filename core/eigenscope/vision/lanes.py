"""Many int32 at a time, for kernels that must keep their sums in vector registers.

numba cannot say that in a loop. These operations become portable LLVM vector instructions, which
each processor runs at its own width. Arrays are flat, contiguous int32, and are not bounds-checked.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import config, types
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic, models, register_model

_FEATURES = get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
WIDTH = 32 if "+avx512bw" in _FEATURES else 16  # narrower registers would spill with 32
_INT = ir.IntType(32)
_VECTOR = ir.VectorType(_INT, WIDTH)
_Typed = tuple[Any, Callable[..., Any]]  # a signature, and the function that emits its code


class _Lanes(types.Type):
    pass


@register_model(_Lanes)
class _Register(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Lanes) -> None:
        super().__init__(manager, kind, _VECTOR)


_LANES = _Lanes("Lanes")


@intrinsic
def load(typing: Any, array: Any, start: Any) -> _Typed:
    """array[start : start + WIDTH]"""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, array, args), align=4)

    return _LANES(array, types.intp), emit


@intrinsic
def store(typing: Any, array: Any, start: Any, lanes: Any) -> _Typed:
    """array[start : start + WIDTH] = lanes"""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[2], _address(context, builder, array, args), align=4)

    return types.void(array, types.intp, _LANES), emit


@intrinsic
def repeat(typing: Any, array: Any, index: Any) -> _Typed:
    """array[index] in every lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        value = builder.load(_address(context, builder, array, args, _INT))
        first = builder.insert_element(_VECTOR(None), value, _INT(0))
        return builder.shuffle_vector(first, first, _VECTOR(None))

    return _LANES(array, types.intp), emit


@intrinsic
def add_products(typing: Any, total: Any, a: Any, b: Any) -> _Typed:
    """total + a₀b₀ + a₁b₁, where each lane of `a` and `b` holds two int16."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        halves, wide = (ir.VectorType(ir.IntType(bits), 2 * WIDTH) for bits in (16, 32))
        products = builder.mul(*(builder.sext(builder.bitcast(x, halves), wide) for x in args[1:]))
        even, odd = (
            builder.shuffle_vector(products, products, _VECTOR(list(range(first, 2 * WIDTH, 2))))
            for first in (0, 1)
        )
        return builder.add(args[0], builder.add(even, odd))

    return _LANES(_LANES, _LANES, _LANES), emit


@intrinsic
def lower(typing: Any, a: Any, b: Any) -> _Typed:
    return _LANES(_LANES, _LANES), _choose("<")


@intrinsic
def higher(typing: Any, a: Any, b: Any) -> _Typed:
    return _LANES(_LANES, _LANES), _choose(">")


@intrinsic
def any_at_most(typing: Any, a: Any, b: Any) -> _Typed:
    """Whether a ≤ b in any lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits = builder.bitcast(builder.icmp_signed("<=", *args), ir.IntType(WIDTH))
        return builder.icmp_unsigned("!=", bits, bits.type(0))

    return types.boolean(_LANES, _LANES), emit


def _choose(comparison: str) -> Callable[..., Any]:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.icmp_signed(comparison, *args), *args)

    return emit


def _address(context: Any, builder: Any, array: Any, args: Any, kind: Any = _VECTOR) -> Any:
    data = context.make_array(array)(context, builder, args[0]).data
    return builder.bitcast(builder.gep(data, [args[1]]), kind.as_pointer())
