"""Explicit vectors for kernels: arithmetic on many problems at once, written as if on one.

The compiler vectorises only an innermost loop over a few arrays, which a small least-squares fit is
not. A `Vector` holds one number of each problem, one to a lane, and becomes whatever instructions
the processor has. Those of float64 support + − * /. No access is bounds-checked.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

_FEATURES = get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
WIDTH = 16  # lanes of float64
INT_WIDTH = 32 if "+avx512bw" in _FEATURES else 16  # of int32; narrower registers would spill
SPAN = 32  # values that `below` compares at once

Vector: TypeAlias = Any  # exists only inside kernels
_Typed = tuple[Any, Callable[..., Any]]  # a signature, and the function that emits its code
_INT = ir.IntType(32)


class _VectorType(types.Type):
    def __init__(self, dtype: Any, code: Any) -> None:
        super().__init__(f"Vector({dtype})")
        self.dtype, self.code = dtype, code


@register_model(_VectorType)
class _Register(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _VectorType) -> None:
        super().__init__(manager, kind, kind.code)


_FLOATS = _VectorType(types.float64, ir.VectorType(ir.DoubleType(), WIDTH))
_INTS = _VectorType(types.int32, ir.VectorType(_INT, INT_WIDTH))


@intrinsic
def load(typing: Any, array: Any, index: Any) -> _Typed:
    """The vector that starts at `array[index]`, in a contiguous float64 or int32 array."""
    kind = _vector_of(array.dtype)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = _address(context, builder, signature, args, kind.code)
        return builder.load(address, align=array.dtype.bitwidth // 8, typ=kind.code)

    return kind(array, index), emit


@intrinsic
def store(typing: Any, array: Any, index: Any, value: Any) -> _Typed:
    """Write `value` where `load` would read."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        (vector,) = _vectors(context, builder, [value], args[2:], _vector_of(array.dtype))
        address = _address(context, builder, signature, args, vector.type)
        builder.store(vector, address, align=array.dtype.bitwidth // 8)

    return types.void(array, index, value), emit


@intrinsic
def spread(typing: Any, value: Any) -> _Typed:
    """The same number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _vectors(context, builder, [value], args, signature.return_type)[0]

    return _vector_of(value)(value), emit


@intrinsic
def if_less(typing: Any, a: Any, b: Any, then: Any, otherwise: Any) -> _Typed:
    """`then if a < b else otherwise`, lane by lane."""
    kind = _INTS if a == _INTS else _FLOATS

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        a, b, then, otherwise = _vectors(context, builder, signature.args, args, kind)
        compare = builder.icmp_signed if kind == _INTS else builder.fcmp_ordered
        return builder.select(compare("<", a, b), then, otherwise)

    return kind(a, b, then, otherwise), emit


@intrinsic
def root(typing: Any, value: Any) -> _Typed:
    """The square root of each lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind, name = ir.FunctionType(_FLOATS.code, [_FLOATS.code]), f"llvm.sqrt.v{WIDTH}f64"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)

    return _FLOATS(_FLOATS), emit


@intrinsic
def add_products(typing: Any, total: Any, a: Any, b: Any) -> _Typed:
    """total + a₀b₀ + a₁b₁, where each lane of `a` and `b` holds two int16."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        halves, wide = (ir.VectorType(ir.IntType(bits), 2 * INT_WIDTH) for bits in (16, 32))
        products = builder.mul(*(builder.sext(builder.bitcast(x, halves), wide) for x in args[1:]))
        places = (_INTS.code(list(range(first, 2 * INT_WIDTH, 2))) for first in (0, 1))
        even, odd = (builder.shuffle_vector(products, products, each) for each in places)
        return builder.add(args[0], builder.add(even, odd))

    return _INTS(_INTS, _INTS, _INTS), emit


@intrinsic
def any_at_most(typing: Any, a: Any, b: Any) -> _Typed:
    """Whether a ≤ b in any lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits = builder.bitcast(builder.icmp_signed("<=", *args), ir.IntType(INT_WIDTH))
        return builder.icmp_unsigned("!=", bits, bits.type(0))

    return types.boolean(_INTS, _INTS), emit


@intrinsic
def below(typing: Any, array: Any, start: Any, limit: Any) -> _Typed:
    """Compare `SPAN` int32 values from `start` with `limit`: a bit for each that is less, and
    how many are."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        code = ir.VectorType(_INT, SPAN)
        numbers = builder.load(_address(context, builder, signature, args, code), align=4, typ=code)
        less = builder.icmp_signed("<", numbers, _broadcast(builder, args[2], code))
        bits = builder.zext(builder.bitcast(less, ir.IntType(SPAN)), ir.IntType(64))
        return context.make_tuple(builder, signature.return_type, [bits, builder.ctpop(bits)])

    return types.UniTuple(types.int64, 2)(array, types.intp, types.int32), emit


def _vector_of(number: Any) -> _VectorType:
    return _INTS if number == types.int32 else _FLOATS


def _address(context: Any, builder: Any, signature: Any, args: Any, code: Any) -> Any:
    """Of `args[0][args[1]]`, where axes that the index leaves out are at 0."""
    kind, index = signature.args[:2]
    several = isinstance(index, types.BaseTuple)
    parts = zip(cgutils.unpack_tuple(builder, args[1]), index, strict=True) if several else None
    at = [context.cast(builder, *part, types.intp) for part in parts or [(args[1], index)]]
    at += [cgutils.intp_t(0)] * (kind.ndim - len(at))
    array = context.make_array(kind)(context, builder, args[0])
    first = cgutils.get_item_pointer(context, builder, kind, array, at)
    return builder.bitcast(first, code.as_pointer())


def _vectors(context: Any, builder: Any, kinds: Any, values: Any, wanted: _VectorType) -> list[Any]:
    return [
        value
        if kind == wanted
        else _broadcast(builder, context.cast(builder, value, kind, wanted.dtype), wanted.code)
        for kind, value in zip(kinds, values, strict=True)
    ]


def _broadcast(builder: Any, value: Any, code: Any) -> Any:
    single = builder.insert_element(code(ir.Undefined), value, _INT(0))
    return builder.shuffle_vector(single, single, ir.VectorType(_INT, code.count)(None))


def _define(instruction: str, *operators: Any) -> None:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vectors = _vectors(context, builder, signature.args, values, _FLOATS)
        return getattr(builder, instruction)(*vectors, flags=["contract"])

    for each in operators:
        type_callable(each)(lambda _: lambda a, b: _FLOATS if _FLOATS in (a, b) else None)
        for pair in (_FLOATS, _FLOATS), (_FLOATS, types.Number), (types.Number, _FLOATS):
            lower_builtin(each, *pair)(emit)


_define("fadd", operator.add, operator.iadd)
_define("fsub", operator.sub, operator.isub)
_define("fmul", operator.mul, operator.imul)
_define("fdiv", operator.truediv)
