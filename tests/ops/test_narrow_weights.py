"""Weights of 16, 8 and 4 bits stay that small in float layers."""

import re

import ml_dtypes
import numpy as np
import pytest
from onnx import TensorProto

from support import assert_same, compile_model, parse_model, random, reference
from support.nets import Net, functions_of
from support.targets import emulated_arm, on_all_targets, on_vector_targets  # noqa: F401


def sixteen_bits(net, dtype, *shape):
    values = random(*shape) / np.sqrt(max(shape))
    values.flat[::7] *= 1e-4  # subnormal in float16
    return net.op("Cast", net.constant(values, dtype), to=TensorProto.FLOAT)


def codes(net, dtype, shape, axis, block=0):
    dice, limits = np.random.default_rng(shape), ml_dtypes.iinfo(dtype)
    each = [shape[axis]]
    if block:
        each = [-(-size // block) if i == axis else size for i, size in enumerate(shape)]
    stored, zeros = (dice.integers(limits.min, limits.max + 1, size) for size in (shape, each))
    scales = net.constant(dice.uniform(0.02, 0.04, each) / limits.max)
    operands = net.constant(stored, dtype), scales, net.constant(zeros, dtype)
    return net.op("DequantizeLinear", *operands, axis=axis, block_size=block)


def check_size(net, target, most_bytes):
    model = net.model({"n": 1})
    compiled = compile_model(model, "--target", target)
    for feed in net.feed({"n": 1}), net.feed({"n": 29}):
        assert_same(compiled.run(feed), reference(model, feed), 1e-4, 5e-5)
    assert int(re.search(r"weights +(\d+)", compiled.summary)[1]) <= most_bytes


@on_all_targets
def test_sixteen_bits(target):
    net = Net()
    for dtype in (np.float16, ml_dtypes.bfloat16):
        w = sixteen_bits(net, dtype, 1301, 75)
        net.outputs.append(net.op("Relu", net.op("MatMul", net.input("n", 1301), w)))
        w = sixteen_bits(net, dtype, 48, 161)
        net.outputs.append(net.op("Gemm", net.input(1, 161), w, net.weights(48), transB=1))
        w = sixteen_bits(net, dtype, 96, 80, 3, 3)
        net.outputs.append(net.op("Conv", net.input(1, 160, 6, 5), w, group=2, pads=[1, 1, 1, 1]))
    check_size(net, target, 2.2 * 2 * (1301 * 75 + 48 * 161 + 96 * 80 * 9))


@on_all_targets
def test_codes_with_scales(target):
    net = Net()
    for dtype in (ml_dtypes.int4, ml_dtypes.uint4):
        w = codes(net, dtype, (1400, 78), 0, block=32)
        net.outputs.append(net.op("MatMul", net.input("n", 1400), w))
    w = net.op("Transpose", codes(net, ml_dtypes.int4, (130, 64), 1, block=16))
    net.outputs.append(net.op("Add", net.op("MatMul", net.input("n", 64), w), net.weights(130)))
    net.outputs.append(net.op("MatMul", net.input("n", 99), codes(net, np.int8, (99, 47), 1)))
    odd = codes(net, ml_dtypes.uint4, (47, 99), 1, block=16)
    net.outputs.append(net.op("Gemm", net.input("n", 99), odd, transB=1))
    check_size(net, target, 0.8 * (2 * 1400 * 78 + 130 * 64 + 2 * 99 * 47))


@pytest.mark.parametrize("target", ["native"])
def test_a_float16_network_passes_floats_from_layer_to_layer(target):
    graph = """g (float16[3,37,80] x) => (y, rounded) {
        p = MatMul(x, w) h = Relu(p) t = Transpose<perm = [0, 2, 1]>(h) s = MatMul(h, t)
        a = Softmax(s) y = MatMul(a, h)
        wide = Cast<to = 1>(h) third = Div(wide, three)
        half = Cast<to = 10>(third) rounded = Cast<to = 1>(half)
    }"""
    x, w = np.float16(random(3, 37, 80)), np.float16(random(80, 64) / 30)
    compiled = compile_model(parse_model(graph, w=w, three=np.float32(3)), "--target", target)
    y, rounded = compiled.run([x])
    h = np.maximum(np.float64(x) @ w, 0)
    weights = np.exp(h @ h.transpose(0, 2, 1))
    assert_same([y], [np.float16(weights / weights.sum(-1, keepdims=True) @ h)], 1e-3, 1e-6)
    assert np.array_equal(rounded, np.float16(rounded))
    assert {"attention", "narrow_gemm"} <= functions_of(compiled)


@on_vector_targets
def test_vectors_round_to_float16_and_load_it(target):
    halves = np.arange(2**16, dtype=np.uint16).view(np.float16)
    near = halves.astype(np.float32).view(np.uint32)[:, None] + np.uint32([0, 1, 4095, 4096, 4097])
    x = np.concatenate([near.view(np.float32).ravel(), np.float32([2**-25, 3 * 2**-25, 1e-30])])
    graph = f"""g (float[{x.size}] x, float16[65533] h) => (y, wide) {{
        half = Cast<to = 10>(x) y = Cast<to = 1>(half) wide = Cast<to = 1>(h) }}"""
    compiled = compile_model(parse_model(graph), "--target", target)
    with np.errstate(all="ignore"):
        expected = [np.float32(np.float16(x)), np.float32(halves[3:])]
    assert_same(compiled.run([x, halves[3:]]), expected, 0, 0)
    assert {"vf_round_to_half", "vf_load_halves_n"} <= functions_of(compiled)
