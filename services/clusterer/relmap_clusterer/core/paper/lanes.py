"""A SIMD vector of floats for numba kernels, which LLVM maps to the widest registers that the CPU has.

numba leaves short loops of fixed length scalar, so the vector type is spelt out. It supports `+`, `-`, `*`
and `/` lane by lane, and the functions below, inside kernels only.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.extending import intrinsic, models, overload, register_model

from relmap_clusterer.core.paper.kernels import Floats, kernel

LANES = 16

_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_INDEX = ir.IntType(32)


class _Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__(f"float32x{LANES}")


_lanes = _Lanes()
register_model(_Lanes)(lambda manager, type_: models.PrimitiveModel(manager, type_, _VECTOR))


def _primitive(typed: Callable[..., Any]) -> Callable[..., Any]:
    """`typed` takes a context and the types of the arguments, and gives a signature and a code generator."""
    return intrinsic(typed)


def _binary(result: Any, emit: Callable[..., Any]) -> Any:
    """An operation on two vectors, from a function that emits its instructions."""

    def typed(_: Any, a: Any, b: Any) -> Any:
        return result(_lanes, _lanes), lambda _, builder, __, values: emit(builder, *values)

    return _primitive(typed)


def _define(symbol: Callable[..., Any], instruction: str) -> None:
    operation = _binary(_lanes, lambda builder, a, b: getattr(builder, instruction)(a, b, flags=["contract"]))
    overload(symbol)(lambda a, b: (lambda a, b: operation(a, b)) if a == b == _lanes else None)


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    table = context.make_array(signature.args[0])(context, builder, values[0])
    return builder.gep(builder.bitcast(table.data, _VECTOR.as_pointer()), [values[1]])


@_primitive
def load(_: Any, table: Any, row: Any) -> Any:
    """A row of a contiguous float32 table with LANES columns."""
    return _lanes(table, types.intp), lambda *call: call[1].load(_address(*call), align=4)


@_primitive
def store(_: Any, table: Any, row: Any, vector: Any) -> Any:
    """Write a row of such a table."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values), align=4)

    return types.none(table, types.intp, _lanes), emit


@_primitive
def spread(_: Any, number: Any) -> Any:
    """One number in every lane."""

    def emit(_: Any, builder: Any, __: Any, values: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), values[0], _INDEX(0))
        return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, LANES)(None))

    return _lanes(types.float32), emit


@_primitive
def first_lane(_: Any, lanes: Any) -> Any:
    """The lowest bit that is set in what `reaching` gave."""
    return types.int64(types.int64), lambda _, builder, __, values: builder.cttz(*values, ir.IntType(1)(1))


def _mask(builder: Any, a: Any, b: Any) -> Any:
    return builder.zext(builder.bitcast(builder.fcmp_ordered(">=", a, b), ir.IntType(LANES)), ir.IntType(64))


larger = _binary(_lanes, lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
"""The larger value of each lane."""
reaches = _binary(_lanes, lambda builder, a, b: builder.uitofp(builder.fcmp_ordered(">=", a, b), _VECTOR))
"""1 in the lanes where a >= b, 0 in the others."""
reaching = _binary(types.int64, _mask)
"""The lanes where a >= b, as the bits of an integer."""

_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")


@kernel
def table(rows: int) -> Floats:
    """Room for that many vectors, none of which straddles two cache lines."""
    room = np.empty(rows * LANES + 16, np.float32)
    return room[np.int64(64 - room.ctypes.data % 64) // 4 :]
