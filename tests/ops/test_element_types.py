"""Operators that compute, on the element types that ONNX Runtime lacks for them."""

import numpy as np
import pytest

from support import check_op, op_model, random, reference


def complex_numbers(*shape, dtype=np.complex64):
    return (random(*shape) + 1j * random(*shape, seed=1)).astype(dtype)


@pytest.mark.parametrize(
    ("op", "shape", "others", "node"),
    [
        ("Resize", (1, 1, 3, 4), (None, None, np.array([1, 1, 5, 3])), {"mode": "linear"}),
        ("GridSample", (1, 2, 3, 4), (random(1, 2, 3, 2),), {}),
        ("Col2Im", (1, 4, 6), (np.array([3, 4]), np.array([2, 2])), {}),
    ],
)
def test_a_linear_map_of_complex_numbers(op, shape, others, node):
    x = complex_numbers(*shape)
    parts = [reference(*op_model(op, part, *others, **node))[0] for part in (x.real, x.imag)]
    check_op(op, x, *others, expected=[parts[0] + 1j * parts[1]], atol=1e-5, **node)


@pytest.mark.parametrize(("reduction", "combine"), [("add", np.add), ("mul", np.multiply)])
@pytest.mark.parametrize("constant", [(), (0, 1, 2)])
def test_scattering_complex_numbers(reduction, combine, constant):
    data, updates = (complex_numbers(n, 2, dtype=np.complex128) for n in (4, 3))
    indices, wanted = np.array([[1], [3], [1]]), data.copy()
    combine.at(wanted, indices[:, 0], updates)
    node = {"reduction": reduction, "constant": constant}
    check_op("ScatterND", data, indices, updates, expected=[wanted], **node)


def test_searching_complex_numbers():
    x = np.array([1j, 0, 2, 1j, -1 + 3j], np.complex64)
    check_op("NonZero", x, expected=[np.array(x.nonzero())])
    check_op("Unique", x, expected=[np.unique(x)])


def test_an_empty_string_is_zero():
    check_op("NonZero", np.array(["a", "", "0"], object), expected=[np.array([[0, 2]])])


@pytest.mark.parametrize("dtype", [np.float16, np.float64])
@pytest.mark.parametrize(
    ("op", "shapes", "node"),
    [
        ("LSTM", [(3, 2, 4), (1, 8, 4), (1, 8, 2)], {"hidden_size": 2}),
        ("ConvTranspose", [(1, 2, 3), (2, 3, 3)], {"strides": [2]}),
        ("Attention", [(1, 2, 3, 4)] * 3, {"opset": 23, "is_causal": 1}),
        ("DeformConv", [(1, 1, 3, 3), (1, 1, 2, 2), (1, 8, 2, 2)], {}),
        ("Det", [(3, 3)], {}),
        ("DFT", [(1, 6, 2)], {}),
    ],
)
def test_other_floats_agree_with_float(op, shapes, node, dtype):
    operands = [random(*shape, dtype=np.float16, seed=i) for i, shape in enumerate(shapes)]
    (wanted,) = reference(*op_model(op, *(x.astype(np.float32) for x in operands), **node))
    operands = [x.astype(dtype) for x in operands]
    check_op(op, *operands, expected=[wanted.astype(dtype)], rtol=1e-3, atol=1e-5, **node)


def test_interpolated_integers_are_rounded_and_saturate():
    x, sizes = np.array([[0, 255, 255, 0, 9]], np.uint8), np.array([1, 12])
    (real,) = reference(*op_model("Resize", x.astype(np.float32), None, None, sizes, mode="cubic"))
    wanted = real.round().clip(0, 255).astype(np.uint8)
    check_op("Resize", x, None, None, sizes, mode="cubic", expected=[wanted])
