"""Quantised convolutions and products, on every target's kernels."""

import numpy as np
import pytest

from support import check
from support.nets import QuantisedNet, functions_of
from support.quantised_layers import add_convs, add_dense_layers, add_qoperators
from support.targets import emulated_arm, on_all_targets  # noqa: F401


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
def test_colour_images_of_any_width(target):
    net = QuantisedNet()
    net.output(net.conv(net.real_input(1, 3, 4, "w"), 8, 3, 3, 3, pads=[1, 1, 1, 1]))
    net.check_steps("--target", target, sizes=[{"w": width} for width in (15, 16, 37)])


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
