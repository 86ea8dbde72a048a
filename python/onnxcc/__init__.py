"""Compiles ONNX models to C, and runs them.

    model = onnxcc.load("model.onnx")
    outputs = model.run(None, {"x": x})
    onnxcc.compile("model.onnx", "out/model.c", target="cortex-m4")

The command line's options are keywords: `--max-ram 40K` is `max_ram="40K"`, a switch is `True`, and
`--dim batch=1 --dim length=1..512` is `dim={"batch": 1, "length": (1, 512)}`.
"""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

from ._compiler import PREFIX, ModelSource, compile, version
from ._errors import Error, InputError, ModelWarning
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

__version__ = version()

if not TYPE_CHECKING:

    def __getattr__(name: str) -> ModuleType:
        """`backend` is imported on first use, since only it needs the package `onnx`."""
        if name != "backend":
            raise AttributeError(f"module 'onnxcc' has no attribute {name!r}")
        return importlib.import_module(".backend", __name__)
