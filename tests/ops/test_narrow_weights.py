"""Weights of 16, 8 and 4 bits stay that small in float layers."""

import re

import ml_dtypes
import numpy as np
from onnx import TensorProto

from support import assert_same, compile_model, random, reference
from support.nets import Net
from support.targets import emulated_arm, on_all_targets  # noqa: F401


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
