"""Vector instructions that gather and shuffle rows. Nothing here checks bounds."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import unpack_tuple
from numba.extending import intrinsic


@intrinsic
def add_elements(context: Any, total: Any, array: Any, places: Any) -> Any:
    """Add `array[places[k]]` to each lane k of `total`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[1]).data
        added = ir.VectorType(data.type.pointee, len(places))(None)
        for lane, place in enumerate(unpack_tuple(builder, arguments[2])):
            element = builder.load(builder.gep(data, [builder.zext(place, ir.IntType(64))]))
            added = builder.insert_element(added, element, place.type(lane))
        if array.dtype != types.float64:
            added = builder.uitofp(added, arguments[0].type)
        return builder.fadd(arguments[0], added)

    return total(total, array, places), generate


@intrinsic
def copy_block(context: Any, rows: Any, source: Any, target: Any, orders: Any, mask: Any) -> Any:
    """Copy eight rows in the order `orders[mask]`, by one shuffle. Count the mask's ones."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def block(argument: int, at: Any) -> Any:
            array = context.make_array(signature.args[argument])
            data = array(context, builder, arguments[argument]).data
            vector = ir.VectorType(data.type.pointee, 8)
            return builder.bitcast(builder.gep(data, [at]), vector.as_pointer())

        _, source, target, _, mask = arguments
        some = shuffled = builder.load(block(0, source), align=4)
        order = builder.load(block(3, builder.mul(mask, mask.type(8))), align=1)
        order = builder.zext(order, some.type)
        for lane in map(mask.type, range(8)):
            row = builder.extract_element(some, builder.extract_element(order, lane))
            shuffled = builder.insert_element(shuffled, row, lane)
        builder.store(shuffled, block(0, target), align=4)
        return builder.ctpop(mask)

    return types.int64(rows, types.int64, types.int64, orders, types.int64), generate
