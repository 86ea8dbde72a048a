"""Many com.microsoft nodes in one model, which is compared with ONNX Runtime's own kernels."""

import re

import numpy as np
from onnx import TensorProto
from onnx.helper import make_node

from support import compile_model, make_model, random, reference
from support.nets import QuantisedNet

OPSETS = {"": 21, "com.microsoft": 1}
UNTYPED_OUTPUTS = r".*MultiHeadAttention\d+_3"  # ONNX Runtime infers no type for them


class Cases(QuantisedNet):
    """Nodes side by side. An array is an input, and a name is a constant or a result."""

    def __init__(self):
        super().__init__()
        self.given = {}

    def operand(self, x):
        if x is None or isinstance(x, str):
            return x or ""
        name = self.input(*x.shape)
        self.given[name] = x
        return name

    def add(self, op, *operands, outputs=(0,), domain="com.microsoft", **attributes):
        stem = f"{op}{len(self.nodes)}"
        results = [f"{stem}_{i}" if i in outputs else "" for i in range(max(outputs) + 1)]
        inputs = list(map(self.operand, operands))
        self.nodes.append(make_node(op, inputs, results, stem, domain=domain, **attributes))
        self.outputs += filter(None, results)

    def some_bytes(self, *shape):
        return self.constant(self.codes(shape, np.uint8), np.uint8)

    def model(self, sizes=None):
        """Every other input leaves all its sizes but the last to run time."""
        shapes = {
            name: [*(f"{name}_{axis}" for axis in range(x.ndim - 1)), *x.shape[-1:]]
            for name, x in list(self.given.items())[::2]
        }
        model = make_model(
            self.nodes,
            self.given,
            self.outputs,
            constants=self.constants,
            shapes=shapes,
            opset=OPSETS,
        )
        for each in model.graph.output:
            if re.fullmatch(UNTYPED_OUTPUTS, each.name):
                each.type.tensor_type.elem_type = TensorProto.FLOAT
        return model

    def compare(self, *options, like=None, tolerance=2e-5):
        """Codes may be one step apart. `like` stands in where ONNX Runtime has no CPU kernel."""
        compiled = compile_model(self.model(), *options)
        expected = reference((like or self).model(), (like or self).given)
        for name, ours, theirs in zip(
            self.outputs, compiled.run(self.given), expected, strict=True
        ):
            assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape), name
            rtol, atol = (0, ours.itemsize == 1) if ours.dtype.kind in "iu" else (tolerance,) * 2
            np.testing.assert_allclose(
                ours.astype(float), theirs.astype(float), rtol, atol, err_msg=name
            )
        return compiled


def ints(*values):
    return np.array(values, np.int32)


def flags(*shape):
    return random(*shape, dtype=bool).astype(np.int32)
