"""Small models, from nodes or from ONNX's text syntax."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
import onnx
from numpy.typing import DTypeLike, NDArray
from onnx import helper, numpy_helper

Array = NDArray[Any]
Opsets = int | Mapping[str, int]
IR_VERSION = 10


def random(*shape: int, dtype: DTypeLike = np.float32, seed: int = 0) -> Array:
    """Normal floats, or integers below 10. The same arguments give the same array."""
    generator = np.random.default_rng([seed, *shape])
    kind = np.dtype(dtype).kind
    if kind in "iub":
        return generator.integers(-9 * (kind == "i"), 2 if kind == "b" else 10, shape).astype(dtype)
    return generator.standard_normal(shape).astype(dtype)


def opset_imports(opset: Opsets) -> list[onnx.OperatorSetIdProto]:
    versions = {"": opset} if isinstance(opset, int) else opset
    return [helper.make_opsetid(domain, version) for domain, version in versions.items()]


def declare(name: str, value: Array, shape: Sequence[int | str]) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, numpy_helper.from_array(value).data_type, shape)


def make_model(
    nodes: Sequence[onnx.NodeProto],
    inputs: Mapping[str, Array],
    outputs: Sequence[str] | None = None,
    *,
    constants: Mapping[str, Array] | None = None,
    shapes: Mapping[str, Sequence[int | str]] | None = None,
    opset: Opsets = 21,
) -> onnx.ModelProto:
    """Inputs have their arrays' types, and their shapes unless `shapes` names dimensions.

    The outputs are by default those of the last node, and are declared without a type.
    """
    graph = helper.make_graph(
        nodes,
        "test",
        [declare(name, x, (shapes or {}).get(name, x.shape)) for name, x in inputs.items()],
        [onnx.ValueInfoProto(name=name) for name in outputs or nodes[-1].output if name],
        [numpy_helper.from_array(x, name) for name, x in (constants or {}).items()],
    )
    return helper.make_model(graph, opset_imports=opset_imports(opset), ir_version=IR_VERSION)


def parse_model(graph: str, opset: Opsets = 21, **constants: Array) -> onnx.ModelProto:
    """From a graph, and any functions, as in `g (float[n] x) => (float[n] y) { y = Relu(x) }`."""
    imports = ", ".join(f'"{each.domain}": {each.version}' for each in opset_imports(opset))
    model = onnx.parser.parse_model(f"<ir_version: {IR_VERSION}, opset_import: [{imports}]>{graph}")
    model.graph.initializer.extend(
        numpy_helper.from_array(x, name) for name, x in constants.items()
    )
    return model


def op_model(
    op: str,
    *operands: Array | None,
    opset: Opsets = 21,
    outputs: int = 1,
    constant: Collection[int] = (),
    symbolic: Collection[int] = (),
    **attributes: Any,
) -> tuple[onnx.ModelProto, dict[str, Array]]:
    """One node named 'node', and its inputs x0, x1, ... An operand of None is omitted.

    `constant` and `symbolic` are the positions of operands that are initializers, and of those
    whose dimensions are all left to run time. `op` may be "domain::Name".
    """
    domain, _, op_type = op.rpartition("::")
    given = {i: np.asarray(x) for i, x in enumerate(operands) if x is not None}
    names = [f"x{i}" if i in given else "" for i in range(len(operands))]
    results = [f"y{i}" for i in range(outputs)]
    node = helper.make_node(op_type, names, results, "node", domain=domain, **attributes)
    inputs = {names[i]: x for i, x in given.items() if i not in constant}
    model = make_model(
        [node],
        inputs,
        constants={names[i]: x for i, x in given.items() if i in constant},
        shapes={names[i]: [f"d{i}_{axis}" for axis in range(given[i].ndim)] for i in symbolic},
        opset={domain: opset} if isinstance(opset, int) else opset,
    )
    return model, inputs
