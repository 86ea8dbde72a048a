"""Quantisation, integer products and packed codes."""

import numpy as np
import pytest
from onnx.reference import ReferenceEvaluator
from onnx.reference.ops.op_dequantize_packed import GGUF_BLOCK_SIZES, GGUF_FORMATS

from support import check, check_op, make_model, op_model, random, refusal


def codes(*shape, dtype=np.uint8):
    return np.random.default_rng(shape).integers(0, 256, shape).astype(dtype)


def scales(*shape):
    return np.asarray(abs(random(*shape)) / 50 + 0.01, np.float32)


def check_against_onnx(model, inputs):
    with np.errstate(all="ignore"):
        check(
            model, inputs, expected=ReferenceEvaluator(model).run(None, inputs), rtol=1e-6, atol=0
        )


@pytest.mark.parametrize(
    ("shape", "node"),
    [((), {"opset": 10}), ((7,), {"axis": -1}), ((3, 3), {"axis": 1, "block_size": 3})],
)
def test_granularities(shape, node):
    parameters = scales(*shape), codes(*shape, dtype=np.int8)
    check_op("QuantizeLinear", random(3, 7), *parameters, symbolic=[0], **node)
    check_op("DequantizeLinear", codes(3, 7, dtype=np.int8), *parameters, symbolic=[0], **node)


def test_quantising_rounds_to_even_before_the_zero_point_and_saturates():
    x = np.array([0.5, 1.5, -0.5, 1e30, np.inf, -np.inf], np.float32)
    check_op("QuantizeLinear", x, np.float32(1), np.uint8(3))


def test_dynamic_quantisation():
    model, inputs = op_model("DynamicQuantizeLinear", random(4, 5), outputs=3, symbolic=[0])
    check(model, inputs, {"x0": abs(random(2, 3))}, {"x0": np.zeros((1, 2), np.float32)})


def test_integer_products_with_a_zero_point_for_each_row_and_column():
    a, b, of_rows, of_columns = codes(2, 3, 4), codes(4, 5), codes(2, 3, 1), codes(5)
    wanted = (a.astype(np.int32) - of_rows) @ (b.astype(np.int32) - of_columns)
    check_op("MatMulInteger", a, b, of_rows, of_columns, symbolic=[0], expected=[wanted])


def test_qlinear_conv_with_a_scale_for_each_filter():
    x = codes(1, 4, 5, 6), scales(), np.uint8(120)
    weights = codes(6, 2, 3, 3, dtype=np.int8) // 2, scales(6), np.zeros(6, np.int8)
    rest = np.float32(0.1), np.uint8(100), 300 * random(6, dtype=np.int32)
    check_op("QLinearConv", *x, *weights, *rest, group=2, pads=[1, 0, 1, 2], symbolic=[0])


def test_every_gguf_format():
    nodes, inputs = [], {}
    for name, kind in GGUF_FORMATS.items():
        elements, size = GGUF_BLOCK_SIZES[kind]
        blocks = 8192 // elements * 4
        node = {"format": name, "shape": [blocks // 2, 2 * elements], "opset": 29}
        nodes.append(op_model("DequantizePacked", codes(1), **node)[0].graph.node[0])
        nodes[-1].input[0], nodes[-1].output[0] = f"{kind.name}_bytes", kind.name
        inputs[nodes[-1].input[0]] = codes(blocks * size)
    check_against_onnx(
        make_model(nodes, inputs, [each.output[0] for each in nodes], opset=29), inputs
    )


@pytest.mark.parametrize(("radix", "size", "word"), [(8, 1, 12), (3, 39, 2), (255, 7, 12)])
def test_packing_and_unpacking(radix, size, word):
    x, node = codes(50, 2) % radix, {"radix": radix, "group_size": size, "axis": 0, "opset": 29}
    model, inputs = op_model("Pack", x, output_type=word, symbolic=[0], **node)
    check_against_onnx(model, inputs)
    (words,) = ReferenceEvaluator(model).run(None, inputs)
    check_op("Unpack", words, np.array(50), symbolic=[0], expected=[x], **node)


@pytest.mark.parametrize(
    ("op", "operands", "node", "said"),
    [
        ("QuantizeLinear", (random(2, 3), scales(2)), {}, "each element of axis 1"),
        ("QuantizeLinear", (random(2, 5), scales(2, 2)), {"block_size": 2}, "shape [2,3]"),
        ("DequantizeLinear", (codes(2, 3), scales(3), codes(2)), {}, "like its scale"),
        ("DequantizePacked", (codes(17),), {"format": "gguf:q4_0", "shape": [32]}, "shape [18]"),
        ("Pack", (codes(3),), {"bits": 2, "radix": 3}, "either bits"),
        ("Pack", (codes(3),), {"radix": 3, "group_size": 40}, "below 2^63"),
    ],
)
def test_refusals(op, operands, node, said):
    assert said in refusal(op_model(op, *operands, opset=29, **node)[0])
