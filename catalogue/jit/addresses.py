"""Calling one kernel from another by its address.

numba compiles a callee into each caller. So if a small part of a large kernel depends on the rule,
all of it would be compiled again for each rule. By its address, only that part is.
"""

from typing import Any

import numba
from numba import types
from numba.extending import intrinsic


def address_of(kernel: Any, *arguments: object) -> int:
    """Where the code is for arguments like these. It stays there while the kernel exists."""
    kinds = tuple(map(numba.typeof, arguments))
    kernel.compile(kinds)
    code = kernel.overloads[kinds]
    return int(code.library.get_pointer_to_function(code.fndesc.llvm_func_name))


@intrinsic  # type: ignore[untyped-decorator]
def call_at(_: Any, address: Any, record: Any, number: Any) -> Any:
    """Call a kernel that takes a record and an integer, returns nothing and raises nothing."""
    kinds = record, types.int64

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        convention = context.call_conv
        shape = convention.get_function_type(types.none, kinds)
        function = builder.inttoptr(args[0], shape.as_pointer())
        convention.call_function(builder, function, types.none, kinds, args[1:])

    return types.void(types.int64, *kinds), emit
