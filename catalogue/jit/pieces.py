"""A compiler for the pieces of a kernel, which only ever run as part of it.

numba would optimise each piece with all that it calls, and make machine code that nothing runs.
Leaving both to the kernel does them once, however deep the calls go. With an empty cache,
`lifecat populate --rows 6 --cols 6 --jobs 1` then takes 30% less time. numba's public option for
this, `inline="always"`, takes over twice as long.

This file overrides private methods of numba, so try each new release before allowing it.
"""

from types import SimpleNamespace
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _OnlyLinked(JITCodeLibrary):  # type: ignore[misc]
    """LLVM code that can be linked into a caller's, but is never optimised or run by itself."""

    # numba would store an address in the machine code, and there is none.
    codegen = SimpleNamespace(set_env=lambda *_: None)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0


class PieceCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _OnlyLinked(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)
