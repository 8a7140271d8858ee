"""The few machine operations that Numba lacks. They are plain LLVM, for any little-endian processor."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

BUCKET = 4
"""The 16-byte rows in one cache line."""

_I8, _I32, _I64 = ir.IntType(8), ir.IntType(32), ir.IntType(64)


def _address(context: Any, builder: Any, kind: Any, arguments: Any, element: Any) -> Any:
    """A pointer to `element` at the row of an array, which are the first two arguments."""
    array = context.make_array(kind)(context, builder, arguments[0])
    index = [arguments[1], _I64(0)][: kind.ndim]
    return builder.bitcast(
        cgutils.get_item_pointer(context, builder, kind, array, index), element.as_pointer()
    )


def _first(builder: Any, flags: Any, lanes: int) -> Any:
    """The index of the first of eight flags that is set and among `lanes`, or 8."""
    bits = builder.and_(builder.bitcast(flags, _I8), _I8(lanes))
    return builder.zext(builder.cttz(bits, cgutils.false_bit), _I64)


@intrinsic
def prefetch(typing_context: Any, table: Any, row: Any) -> Any:
    """Start loading a row into the cache."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _I32, _I32, _I32])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [_address(context, builder, table, arguments, _I8), _I32(0), _I32(3), _I32(1)])

    return types.void(table, types.int64), generate


@intrinsic
def scan_bucket(typing_context: Any, table: Any, row: Any, key: Any) -> Any:
    """How many of a bucket's rows come before one that starts with `key` or with zero."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.VectorType(_I64, 2 * BUCKET)
        bucket, keys = builder.load(_address(context, builder, table, arguments, kind), align=4), kind(None)
        for lane in range(0, 2 * BUCKET, 2):
            keys = builder.insert_element(keys, arguments[2], _I32(lane))
        stops = builder.or_(*(builder.icmp_unsigned("==", bucket, other) for other in (keys, kind(None))))
        return builder.lshr(_first(builder, stops, 0b01010101), _I64(1))

    return types.int64(table, types.int64, types.uint64), generate


@intrinsic
def scan_word(typing_context: Any, data: Any, start: Any) -> Any:
    """The eight bytes at `start` as an integer, and how many of them come before ASCII white space."""
    result = types.Tuple([types.uint64, types.int64])

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.VectorType(_I8, 8)
        chunk = builder.load(_address(context, builder, data, arguments, kind), align=1)
        controls = builder.icmp_unsigned("<=", builder.sub(chunk, kind([9] * 8)), kind([13 - 9] * 8))
        spaces = builder.or_(controls, builder.icmp_unsigned("==", chunk, kind([32] * 8)))
        return context.make_tuple(
            builder, result, [builder.bitcast(chunk, _I64), _first(builder, spaces, -1)]
        )

    return result(data, types.int64), generate
