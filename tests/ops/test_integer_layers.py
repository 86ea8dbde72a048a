"""Quantised convolutions and products, on every target's kernels."""

import numpy as np
import pytest

from support import check
from support.nets import QuantisedNet, functions_of
from support.targets import emulated_arm, on_all_targets  # noqa: F401


def random_window(net, groups):
    rank = int(net.dice.choice([1, 2, 2]))

    def some(*choices, count=rank):
        return [int(each) for each in net.dice.choice(choices, count)]

    attributes = {"strides": some(1, 1, 2, 3), "dilations": some(1, 1, 1, 2), "group": groups}
    return (
        some(9, 11, 17),
        some(1, 2, 3, 3, 5),
        attributes | {"pads": some(0, 1, 2, count=2 * rank)},
    )


def add_convs(net, count):
    for i in range(count):
        groups = int(net.dice.choice([1, 1, 3]))
        channels, filters = (int(net.dice.choice([1, 3, 8, 17, 33, 67])) for _ in range(2))
        if i % 4 == 3:
            groups, channels, filters = int(net.dice.choice([5, 16, 70])), 1, 1
        image, kernel, attributes = random_window(net, groups)
        x = net.real_input(1 + i % 2, groups * channels, *image)
        y = net.conv(x, groups * filters, channels, *kernel, **attributes)
        net.output([y, net.op("Relu", y), net.relu6(y)][i % 3])


def add_dense_layers(net):
    for rows, depth, columns in [
        (1, 640, 128),
        (1, 7, 200),
        (7, 33, 49),
        (200, 5, 17),
        (13, 64, 8),
    ]:
        w = net.real_weights(columns, depth)
        net.output(net.op("Gemm", net.real_input(rows, depth), w, net.weights(columns), transB=1))
    w = net.real_weights(40, 20, axis=1)
    net.output(
        net.op("Gemm", net.real_input(40, 9), w, net.weights(1), transA=1, alpha=0.5, beta=2.0)
    )
    product = net.op("MatMul", net.real_input(2, 5, 40), net.real_weights(40, 30, axis=1))
    net.output(net.op("Add", net.weights(30), product))
    net.output(net.op("MatMul", net.real_input(40), net.op("Transpose", net.real_weights(70, 40))))


def add_qoperators(net):
    for dtype in (np.uint8, np.int8):
        x, w = net.coded_input(1, 6, 9, 9, dtype=dtype), net.coded_weights(20, 6, 3, 3, dtype=dtype)
        bias = net.constant(net.dice.integers(-9999, 9999, 20), np.int32)
        result = net.coding(0.03, dtype)
        net.outputs.append(net.op("QLinearConv", *x, *w, *result, bias, auto_pad="SAME_UPPER"))
        a, b = (
            net.coded_input(2, 7, 30, dtype=dtype),
            net.coded_weights(30, 19, axis=1, dtype=dtype),
        )
        net.outputs.append(net.op("QLinearMatMul", *a, *b, *result))


@on_all_targets
def test_layers_are_within_one_step(target):
    net = QuantisedNet(len(target))
    add_convs(net, 16)
    add_dense_layers(net)
    add_qoperators(net)
    compiled = net.check_steps("--target", target)
    kernels = (
        {"plain_conv", "plain_depthwise"}
        if target == "generic"
        else {"integer_conv", "integer_depthwise"}
    )
    assert kernels <= functions_of(compiled)
    assert "stays in float" not in compiled.summary


@pytest.mark.parametrize("target", ["generic", "native"])
def test_sizes_left_to_run_time_and_threads(target, monkeypatch):
    net = QuantisedNet()
    net.output(net.conv(net.real_input("n", 24, "h", "w"), 70, 24, 3, 3, pads=[1, 1, 1, 1]))
    net.output(
        net.conv(net.real_input("n", 70, "h", "w"), 70, 1, 3, 3, group=70, auto_pad="SAME_LOWER")
    )
    net.output(net.op("MatMul", net.real_input("h", "w", 300), net.real_weights(300, 130, axis=1)))
    sizes = [{"n": 1, "h": 1, "w": 1}, {"n": 2, "h": 23, "w": 19}]
    net.check_steps("--target", target, "--threads", 3, sizes=sizes)


@on_all_targets
def test_dynamically_quantised_products_are_exact(target):
    net = QuantisedNet(1)
    for shape, columns in [((1, 70), 65), ((2, 9, 131), 33), ((260,), 16)]:
        for symmetric in (True, False):
            w = net.codes((shape[-1], columns), np.uint8)
            zero = np.full((), 128) if symmetric else net.codes((columns,), np.uint8)
            a, a_zero = (
                net.coded_input(*shape, dtype=np.uint8)[0],
                net.coded_input(dtype=np.uint8)[0],
            )
            operands = a, net.constant(w, np.uint8), a_zero, net.constant(zero, np.uint8)
            net.outputs.append(net.op("MatMulInteger", *operands))
    for groups, channels in [(1, 5), (2, 40), (18, 1)]:
        x, _, x_zero = net.coded_input(1, groups * channels, 8, 7, dtype=np.uint8)
        w = net.constant(net.codes((18, channels, 3, 2), np.uint8), np.uint8)
        operands = x, w, x_zero, net.constant(121, np.uint8)
        net.outputs.append(net.op("ConvInteger", *operands, group=groups, pads=[1, 1, 0, 2]))
    assert {"plain_conv", "integer_conv"} & functions_of(net.check_steps("--target", target))


@on_all_targets
def test_the_largest_codes_do_not_saturate_a_pair(target):
    net = QuantisedNet()
    x = net.coded_input(7, 64, dtype=np.uint8)[0]
    weights = [np.full((64, 20), value) for value in (127, -128, 64, -64)]
    net.outputs += [net.op("MatMulInteger", x, net.constant(w, np.int8)) for w in weights]
    codes = np.full((7, 64), 255, np.uint8)
    expected = [(codes.astype(np.int64) @ w).astype(np.int32) for w in weights]
    check(
        net.model({}), {x: codes}, options=["--target", target], expected=expected, atol=0, rtol=0
    )
