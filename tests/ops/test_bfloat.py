"""--precision bfloat16 rounds the operands of layers, and nothing else."""

import re

import ml_dtypes
import numpy as np
import pytest

from support import assert_same, compile_model, onnxcc, parse_model, random, reference
from support.nets import Net, functions_of
from support.targets import EMULATES_ARM, emulated_arm, needs  # noqa: F401

OPTION = "--precision", "bfloat16"


def rounded(x):
    return x.astype(ml_dtypes.bfloat16).astype(np.float32)


def layers():
    """Each rounds only the model's inputs and weights, so that its result is known closely."""
    net = Net()
    same = {"pads": [1, 1, 1, 1]}
    wide = net.relu6(net.conv(net.input(2, 21, 9, 11), 70, 21, 1, 1))
    net.outputs = [
        net.op("Relu", net.conv(net.input(2, 3, 21, 30), 40, 3, 5, 5, strides=[2, 2], **same)),
        net.silu(net.conv(net.input(1, 34, 7, 9), 48, 17, 3, 3, group=2, dilations=[2, 1], **same)),
        net.conv(net.input(1, 515, 3, 3), 16, 515, 2, 2),
        net.op("Conv", wide, net.constant(rounded(random(70, 1, 3, 3))), group=70, **same),
        net.op("Tanh", net.op("MatMul", net.input("n", 2701), net.weights(2701, 75, depth=2701))),
        net.op("Gemm", net.input(1, 150), net.weights(90, 150), net.weights(90), transB=1),
    ]
    return net


@pytest.mark.parametrize(
    ("target", "flags"),
    [
        ("portable", ""),
        ("portable", "-DMODEL_PLAIN_C"),
        pytest.param("avx512", "-O2", marks=needs("avx512", "avx512dq", "avx512vl").marks),
        pytest.param(
            "neon", "-march=armv8.6-a", marks=pytest.mark.skipif(not EMULATES_ARM, reason="no qemu")
        ),
    ],
)
def test_layers_give_the_float_sums_of_rounded_operands(target, flags, monkeypatch):
    net = layers()
    compiled = compile_model(net.model({"n": 1}), "--target", target, *OPTION)
    assert {"bfloat_conv", "bfloat_expand_depthwise"} <= functions_of(compiled)
    usual = compiled.flags()
    monkeypatch.setattr(compiled, "flags", lambda: f"{usual} {flags}")
    net.constants = {name: rounded(w) if w.ndim > 1 else w for name, w in net.constants.items()}
    feed = net.feed({"n": 211 if target == "avx512" else 13})
    feed["x1"].flat[100] = np.uint32(0x7FFFFFFF).view(np.float32)  # rounding must not carry
    with np.errstate(invalid="ignore"):
        expected = reference(net.model({"n": 1}), {name: rounded(x) for name, x in feed.items()})
    assert_same(compiled.run(feed), expected, 1e-4, 1e-4)


def dense():
    return parse_model("g (float[8,256] x) => (y) { y = MatMul(x, w) }", w=random(256, 256))


@pytest.mark.parametrize("target", ["avx512"])
def test_weights_are_halved_and_only_on_request(target):
    plain, halved = (compile_model(dense(), "--target", target, *more) for more in ((), OPTION))
    assert "bfloat" not in plain.source + plain.summary
    assert int(re.search(r"weights +(\d+)", halved.summary)[1]) == 2 * 256 * 256
    assert "precision  bfloat16" in halved.summary and " ".join(OPTION) in halved.header


@pytest.mark.parametrize("target", ["avx512"])
def test_winograd_keeps_the_layers_where_it_is_faster(target):
    net = Net()
    net.outputs = [net.conv(net.input(1, 64, 56, 56), 64, 64, 3, 3, pads=[1, 1, 1, 1])]
    functions = functions_of(compile_model(net.model({}), "--target", target, *OPTION))
    assert "winograd_4x4" in functions and "bfloat_conv" not in functions


@pytest.mark.parametrize("target", ["generic", "avx2"])
def test_a_target_without_such_a_tile_says_that_it_stays_in_float(target):
    compiled = compile_model(dense(), "--target", target, *OPTION)
    assert f"stays in float, since {target} has no bfloat16" in compiled.summary
    assert "bfloat_conv" not in functions_of(compiled)


@pytest.mark.parametrize("target", ["generic"])
def test_another_precision_is_refused(target):
    options = "--target", target, "--precision", "int8"
    assert "model or bfloat16" in onnxcc("m.onnx", "-o", "m.c", *options, status=2).stderr
