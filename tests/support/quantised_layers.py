"""Quantised layers of awkward sizes, for each target's kernels."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .nets import QuantisedNet


def random_window(net: QuantisedNet, groups: int) -> tuple[list[int], list[int], dict[str, Any]]:
    rank = int(net.dice.choice([1, 2, 2]))

    def some(*choices: int, count: int = rank) -> list[int]:
        return [int(each) for each in net.dice.choice(choices, count)]

    attributes = {"strides": some(1, 1, 2, 3), "dilations": some(1, 1, 1, 2), "group": groups}
    return (
        some(9, 11, 17),
        some(1, 2, 3, 3, 5),
        attributes | {"pads": some(0, 1, 2, count=2 * rank)},
    )


def add_convs(
    net: QuantisedNet,
    count: int,
    widths: Sequence[int] = (1, 3, 8, 17, 33, 67),
    groups: Sequence[int] = (1, 1, 3),
) -> None:
    for i in range(count):
        group = int(net.dice.choice(groups))
        channels, filters = (int(net.dice.choice(widths)) for _ in range(2))
        if i % 4 == 3:
            group, channels, filters = int(net.dice.choice([5, 16, 70])), 1, 1
        image, kernel, attributes = random_window(net, group)
        x = net.real_input(1 + i % 2, group * channels, *image)
        y = net.conv(x, group * filters, channels, *kernel, **attributes)
        net.output([y, net.op("Relu", y), net.relu6(y)][i % 3])


def add_dense_layers(net: QuantisedNet, largest: int = 640) -> None:
    for rows, depth, columns in [
        (1, largest, 128),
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


def add_qoperators(net: QuantisedNet) -> None:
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


def add_wide_light_layers(net: QuantisedNet) -> None:
    """Those that have an integer form for codes of 16 bits."""

    def image() -> str:
        return net.real_input(1, 9, 7, 6)

    for op in ("Add", "Mul"):
        net.output(net.op(op, image(), image()), 0.05)
        net.output(net.op(op, net.real_input(200), net.real_input(200)), 0.05)
    for op in ("Sigmoid", "Tanh", "Relu", "GlobalAveragePool", "GlobalMaxPool", "Softmax"):
        net.output(net.op(op, image()), 1 / 128)
    for op in ("MaxPool", "AveragePool"):
        net.output(net.op(op, image(), kernel_shape=[3, 2], pads=[1, 1, 1, 0]))


def add_shared_products(net: QuantisedNet, count: int) -> None:
    """As in an unrolled recurrence, where each step has scales of its own."""
    w = net.real_weights(37, 70, axis=1)
    for i in range(count):
        x = net.real_input(1 + i % 2, 37)
        y = net.op("Gemm", x, w, net.weights(70)) if i % 3 == 2 else net.op("MatMul", x, w)
        net.output(y, 0.02 + i / 1000)


def add_stack(net: QuantisedNet) -> None:
    """A chain whose widest tensor is far larger than its ends."""
    same = {"pads": [1, 1, 1, 1]}
    x = net.through_codes(
        net.op("Relu", net.conv(net.real_input(1, 2, 24, 20), 8, 2, 3, 3, **same))
    )
    x = net.through_codes(net.conv(x, 24, 8, 1, 1))
    x = net.through_codes(net.conv(x, 24, 1, 3, 3, group=24, strides=[2, 2], **same))
    x = net.through_codes(net.conv(x, 8, 24, 1, 1))
    net.output(net.op("MaxPool", x, kernel_shape=[2, 2], strides=[2, 2]))


def random_chain(seed: int) -> QuantisedNet:
    net, channels = QuantisedNet(seed, symmetric=True), 3
    x = net.real_input(1, channels, *map(int, net.dice.integers(20, 40, 2)))
    for _ in range(5):
        kernel, strides = (net.dice.choice(c, 2).tolist() for c in ([1, 2, 3, 5], [1, 1, 1, 2]))
        window = {"strides": strides, "pads": [k // 2 for k in kernel] + [k - 1 for k in kernel]}
        kind, before = net.dice.integers(4), x
        if kind == 0:
            x = net.op("MaxPool", x, kernel_shape=kernel, **window)
        elif kind == 1:
            x = net.conv(x, channels, 1, *kernel, group=channels, **window)
        elif kind == 2:
            filters = int(net.dice.choice([4, 9, 30]))
            x, channels = net.conv(x, filters, channels, *kernel, **window), filters
        else:
            x = net.op("Add", before, net.through_codes(net.conv(x, channels, channels, 1, 1)))
        x = net.through_codes(x)
    net.output(x)
    return net
