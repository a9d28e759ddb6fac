"""Explicit vectors for kernels: arithmetic on `WIDTH` problems at once, written as if on one.

The compiler vectorises only an innermost loop over a few arrays, which a small least-squares fit is
not. A `Lanes` value holds one number of each of `WIDTH` problems. It supports + − * / with numbers
and other lanes, and becomes whatever vector instructions the processor has.
"""

import operator
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

WIDTH = 16
SPAN = 32  # values that `below` compares at once

Lanes: TypeAlias = Any  # exists only inside kernels
_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)


class _LanesType(types.Type):
    pass


_LANES = _LanesType("Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


@intrinsic
def load(typing: Any, array: Any, index: Any) -> Any:
    """`array[index]`, where the float64 array has one more axis, of length `WIDTH`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_row(context, builder, signature, values), align=8, typ=_VECTOR)

    return _LANES(array, index), emit


@intrinsic
def store(typing: Any, array: Any, index: Any, value: Any) -> Any:
    """`array[index] = value`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        vector = _vectors(context, builder, signature.args[2:], values[2:])[0]
        builder.store(vector, _row(context, builder, signature, values), align=8)

    return types.void(array, index, value), emit


@intrinsic
def spread(typing: Any, value: Any) -> Any:
    """The same number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _vectors(context, builder, signature.args, values)[0]

    return _LANES(value), emit


@intrinsic
def if_less(typing: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """`then if a < b else otherwise`, lane by lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        a, b, then, otherwise = _vectors(context, builder, signature.args, values)
        return builder.select(builder.fcmp_ordered("<", a, b), then, otherwise)

    return _LANES(a, b, then, otherwise), emit


@intrinsic
def root(typing: Any, value: Any) -> Any:
    """The square root of each lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind, name = ir.FunctionType(_VECTOR, [_VECTOR]), f"llvm.sqrt.v{WIDTH}f64"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)

    return _LANES(_LANES), emit


@intrinsic
def below(typing: Any, array: Any, start: Any, limit: Any) -> Any:
    """Compare `SPAN` int32 values from `start` with `limit`: a bit for each that is less, and
    how many are."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = ir.VectorType(ir.IntType(32), SPAN)
        data = context.make_array(signature.args[0])(context, builder, values[0]).data
        address = builder.bitcast(builder.gep(data, [values[1]]), kind.as_pointer())
        numbers = builder.load(address, align=4, typ=kind)
        less = builder.icmp_signed("<", numbers, _broadcast(builder, values[2], kind))
        bits = builder.zext(builder.bitcast(less, ir.IntType(SPAN)), ir.IntType(64))
        return context.make_tuple(builder, signature.return_type, [bits, builder.ctpop(bits)])

    return types.UniTuple(types.int64, 2)(array, types.intp, types.int32), emit


def _row(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind, index = signature.args[:2]
    several = isinstance(index, types.BaseTuple)
    parts = zip(cgutils.unpack_tuple(builder, values[1]), index, strict=True) if several else None
    at = [context.cast(builder, *part, types.intp) for part in parts or [(values[1], index)]]
    array = context.make_array(kind)(context, builder, values[0])
    first = cgutils.get_item_pointer(context, builder, kind, array, [*at, cgutils.intp_t(0)])
    return builder.bitcast(first, _VECTOR.as_pointer())


def _vectors(context: Any, builder: Any, kinds: Any, values: Any) -> list[Any]:
    return [
        value
        if kind == _LANES
        else _broadcast(builder, context.cast(builder, value, kind, types.float64), _VECTOR)
        for kind, value in zip(kinds, values, strict=True)
    ]


def _broadcast(builder: Any, value: Any, kind: Any) -> Any:
    single = builder.insert_element(kind(ir.Undefined), value, ir.IntType(32)(0))
    return builder.shuffle_vector(single, single, ir.VectorType(ir.IntType(32), kind.count)(None))


def _define(instruction: str, *operators: Any) -> None:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vectors = _vectors(context, builder, signature.args, values)
        return getattr(builder, instruction)(*vectors, flags=["contract"])

    for each in operators:
        type_callable(each)(lambda _: lambda a, b: _LANES if _LANES in (a, b) else None)
        for pair in (_LANES, _LANES), (_LANES, types.Number), (types.Number, _LANES):
            lower_builtin(each, *pair)(emit)


_define("fadd", operator.add, operator.iadd)
_define("fsub", operator.sub, operator.isub)
_define("fmul", operator.mul, operator.imul)
_define("fdiv", operator.truediv)
