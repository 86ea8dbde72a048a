"""onnxcc as an ONNX backend. This module needs the package `onnx`.

The module itself is an onnx.backend.base.Backend, and has the class too.
"""

import sys
import types
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnx
from onnx.backend import base

from ._errors import Error, InputError
from ._loading import load
from ._model import Model

# ONNX's test runner passes these to `prepare` too.
RUNNERS_KEYWORDS = ("rtol", "atol")


class BackendRep(base.BackendRep):
    def __init__(self, model: Model) -> None:
        self.model = model

    def run(self, inputs: Any, **kwargs: Any) -> tuple[Any, ...]:
        """`inputs` is a list in the model's order, a dict by name, or the only input."""
        if not isinstance(inputs, Mapping):
            given = inputs if isinstance(inputs, list | tuple) else [inputs]
            names = [each.name for each in self.model.get_inputs()]
            if len(given) > len(names):
                raise InputError(f"the model has {len(names)} inputs, but got {len(given)}")
            inputs = dict(zip(names, given, strict=False))
        outputs = base.namedtupledict("Outputs", [each.name for each in self.model.get_outputs()])
        return outputs(*self.model.run(None, inputs, **kwargs))


def declaration_of(name: str, value: Any) -> onnx.ValueInfoProto:
    is_sequence = isinstance(value, list)
    array = np.asarray(value[0] if is_sequence and value else value)
    dtype = np.dtype(object) if array.dtype.kind in "US" else array.dtype
    element = onnx.helper.np_dtype_to_tensor_dtype(dtype)
    if is_sequence:
        return onnx.helper.make_tensor_sequence_value_info(name, element, [None] * array.ndim)
    return onnx.helper.make_tensor_value_info(name, element, array.shape)


class Backend(base.Backend):
    @classmethod
    def supports_device(cls, device: str) -> bool:
        return device.partition(":")[0] == "CPU"

    @classmethod
    def prepare(cls, model: Any, device: str = "CPU", **kwargs: Any) -> BackendRep:
        """It takes what `onnxcc.load` takes."""
        if not cls.supports_device(device):
            raise Error(f"onnxcc runs on the device 'CPU', not {device!r}")
        options = {name: value for name, value in kwargs.items() if name not in RUNNERS_KEYWORDS}
        return BackendRep(load(model, **options))

    @classmethod
    def run_node(
        cls,
        node: onnx.NodeProto,
        inputs: Any,
        device: str = "CPU",
        outputs_info: Sequence[Any] | None = None,
        **kwargs: Any,
    ) -> tuple[Any, ...]:
        """The keyword `opset_version` gives the node's opset; by default it is the newest."""
        names = [name for name in node.input if name]
        feed = inputs if isinstance(inputs, Mapping) else dict(zip(names, inputs, strict=True))
        graph = onnx.helper.make_graph(
            [node],
            "node",
            [declaration_of(name, value) for name, value in feed.items()],
            [onnx.ValueInfoProto(name=name) for name in node.output if name],
        )
        # onnxcc takes a domain that is not imported at its newest opset.
        opset = kwargs.pop("opset_version", None)
        imports = [onnx.helper.make_opsetid(node.domain, opset)] if opset else []
        if not opset or node.domain:
            imports += [onnx.helper.make_opsetid("", onnx.defs.onnx_opset_version())]
        model = onnx.helper.make_model(graph, opset_imports=imports)
        return cls.prepare(model, device, **kwargs).run(feed)


is_compatible = Backend.is_compatible
prepare = Backend.prepare
run = run_model = Backend.run_model
run_node = Backend.run_node
supports_device = Backend.supports_device


class BackendModule(types.ModuleType, Backend):
    pass


sys.modules[__name__].__class__ = BackendModule
