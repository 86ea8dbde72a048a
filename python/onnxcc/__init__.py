"""Compiles ONNX models to C, and runs them.

    model = onnxcc.load("model.onnx")
    outputs = model.run(None, {"x": x})
    onnxcc.compile("model.onnx", "out/model.c", target="cortex-m4")

The command line's options are keywords: `--max-ram 40K` is `max_ram="40K"`, a switch is `True`, and
`--dim batch=1 --dim length=1..512` is `dim={"batch": 1, "length": (1, 512)}`.
"""

import importlib
from typing import TYPE_CHECKING, Any

from ._compiler import PREFIX, ModelSource, compile, version
from ._errors import Error, InputError, ModelWarning

if TYPE_CHECKING:
    from ._loading import load
    from ._model import Model
    from ._state import State
    from ._values import NodeArg

__all__ = [
    "PREFIX",
    "Error",
    "InputError",
    "Model",
    "ModelSource",
    "ModelWarning",
    "NodeArg",
    "State",
    "compile",
    "load",
]

# These import NumPy, which would slow down each start of the `onnxcc` program.
_LAZY = {"load": "_loading", "Model": "_model", "NodeArg": "_values", "State": "_state"}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name == "__version__":
            return version()
        if name not in _LAZY:
            raise AttributeError(f"module 'onnxcc' has no attribute {name!r}")
        return getattr(importlib.import_module(f".{_LAZY[name]}", __name__), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]


__version__: str
