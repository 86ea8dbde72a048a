"""Quantised models stay in integers between their ends, and those ends can be the interface."""

import re

import numpy as np
import pytest

from support import check, compile_model, parse_model, random, reference, refusal
from support.nets import QuantisedNet, functions_of
from support.quantised_layers import add_convs, add_dense_layers, add_wide_light_layers


def uses_floats(compiled):
    code = re.sub(r"/\*.*?\*/", "", compiled.source, flags=re.DOTALL)
    code = code.replace("float low, high;", "")  # members of a kernel's shape that it never reads
    return bool(re.search(r"\b(float|double)\b(?!\.h)", code))


def sizes(net, *numbers):
    return net.constant(numbers, np.int64)


def add_light_layers(net):
    def image():
        return net.real_input(2, 19, 7, 6)

    for op in ("Add", "Sub", "Mul"):
        net.output(net.op(op, image(), net.real_input(19, 1, 6)), 0.05)
    net.output(net.op("Relu", net.op("Add", image(), image())))
    for op in ("Sigmoid", "Tanh", "HardSwish", "LeakyRelu", "Relu", "Identity"):
        net.output(net.op(op, image()), 0.011)
    net.output(net.silu(image()))
    net.output(net.op("Div", net.op("Add", image(), net.constant(3)), net.constant([6])))
    window = {"kernel_shape": [3, 2], "strides": [2, 1], "pads": [1, 1, 1, 0]}
    net.output(net.op("MaxPool", image(), **window))
    for counts_pads in (0, 1):
        net.output(net.op("AveragePool", image(), count_include_pad=counts_pads, **window), 0.017)
    net.output(net.op("GlobalAveragePool", image()), 0.007)
    net.output(net.op("ReduceMean", image(), sizes(net, 1, 3), keepdims=0), 0.007)
    net.output(net.op("ReduceSum", image(), sizes(net, 2)), 0.1)
    for op in ("ReduceMax", "ReduceMin"):
        net.output(net.op(op, image(), sizes(net, 1), keepdims=0))
    net.output(net.op("GlobalMaxPool", image()))
    net.outputs.append(net.op("ArgMax", image(), axis=1))
    net.output(net.op("Mul", net.real_input(250), net.real_input(250)), 0.05)
    for op in ("Sigmoid", "Tanh"):
        net.output(net.op(op, net.real_input(250)), 1 / 128)
    net.output(net.op("Softmax", net.real_input(9, 12)), 1 / 256)
    net.output(net.op("Softmax", net.real_input(2, 700, 3), axis=1), 1 / 9000)
    net.output(net.op("MatMul", net.real_input(3, 4, 9), net.real_input(3, 9, 5)), 0.1)
    net.output(net.op("Concat", image(), net.op("Relu", image()), net.weights(2, 1, 7, 6), axis=1))
    net.output(net.op("Pad", image(), sizes(net, 0, 0, 1, 2, 0, 0, 0, 1)))
    net.output(net.op("Resize", image(), "", net.constant([1, 1, 2, 2])))
    rows = net.op("Reshape", net.op("Transpose", image(), perm=[0, 2, 3, 1]), sizes(net, -1, 19))
    net.output(net.op("Flatten", net.op("MatMul", rows, net.real_weights(19, 8, axis=1)), axis=0))


def test_every_light_layer_has_an_integer_form():
    net = QuantisedNet()
    add_light_layers(net)
    compiled = net.check_steps()
    assert not uses_floats(compiled)
    assert "note" not in compiled.summary


def test_vector_targets_do_light_layers_straight_from_the_codes():
    net = QuantisedNet()
    add_light_layers(net)
    net.check_steps("--target", "native")


@pytest.mark.parametrize(
    ("target", "bits"), [("generic", [16]), ("generic", [8, 16]), ("native", [8, 16])]
)
def test_wide_codes(target, bits):
    net = QuantisedNet(bits=bits)
    add_convs(net, 8, widths=(1, 3, 17))
    add_dense_layers(net, largest=3000)  # whose sums pass 32 bits
    add_wide_light_layers(net)
    compiled = net.check_steps("--target", target)
    assert (
        "integer_conv" in functions_of(compiled)
        if target == "native"
        else not uses_floats(compiled)
    )


def test_halves_go_to_even():
    model = parse_model(
        """g (int8[256] a, int8[256] b) => (y) {
            p = DequantizeLinear(a, half, zero) q = DequantizeLinear(b, half, zero)
            s = Add(p, q) y = QuantizeLinear(s, one, odd) }""",
        half=np.float32(0.5),
        one=np.float32(1),
        zero=np.int8(0),
        odd=np.int8(3),
    )
    codes = np.arange(-128, 128).astype(np.int8)
    check(model, {"a": codes, "b": np.zeros_like(codes)}, atol=0, rtol=0)


def test_readers_with_a_quantiser_each_share_one_layer():
    net = QuantisedNet()
    y, coding = net.conv(net.real_input(1, 8, 9, 9), 8, 8, 3, 3), net.coding(0.03)
    net.outputs += [net.op("QuantizeLinear", y, *coding) for _ in range(2)]
    compiled = net.check_steps()
    assert not uses_floats(compiled)
    assert compiled.source.count("/* 'y2'") == 1


def test_the_summary_names_what_stays_in_float_and_why():
    net = QuantisedNet()
    net.output(net.op("LayerNormalization", net.real_input(3, 8), net.weights(8)))
    net.output(net.op("MatMul", net.real_input(3, 8), net.weights(8, 4)), 0.1)
    net.outputs.append(net.op("Exp", net.real_input(3)))
    summary = compile_model(net.model({})).summary
    assert re.search(r"LayerNormalization.*stays in float, for it has no integer form", summary)
    assert re.search(r"MatMul.*stays in float, for its weights are not quantised", summary)
    assert re.search(r"Exp.*stays in float, for its result is not quantised", summary)


def test_a_bias_too_large_for_32_bits_stays_in_float():
    net = QuantisedNet()
    w = net.op("DequantizeLinear", net.constant(np.ones((4, 4)), np.int8), net.constant(1e-12))
    net.output(net.op("Gemm", net.real_input(2, 4), w, net.weights(4)))
    assert "do not fit 32 bits" in net.check_steps().summary


def test_a_bias_is_not_rounded_to_sums_that_are_coarser_than_the_result():
    graph = """g (int8[3,2] x) => (y) {
        a = DequantizeLinear(x, one)  b = DequantizeLinear(w, one)
        c = Gemm(a, b, bias)  y = QuantizeLinear(c, fine, zero) }"""
    model = parse_model(
        graph,
        one=np.float32(1),
        w=np.eye(2, dtype=np.int8),
        bias=np.float32([0.25, -0.375]),
        fine=np.float32(1 / 32),
        zero=np.int8(0),
    )
    x = np.int8([[0, 1], [2, -1], [-3, 0]])
    compiled = check(model, {"x": x}, expected=[x * 32 + np.int8([8, -12])])
    assert "its bias is finer" in compiled.summary


def classifier():
    net = QuantisedNet()
    x = net.op("Identity", net.input(1, 3, 10, 8))
    y = net.through_codes(net.conv(net.through_codes(x), 8, 3, 3, 3))
    net.outputs.append(net.op("Flatten", y))
    return net.model({}), net.feed({})


def coding_in(header, name):
    scale = re.search(rf"MODEL_{name}_SCALE ([\d.e-]+)f", header)[1]
    return np.float32(scale), int(re.search(rf"MODEL_{name}_ZERO_POINT \((.*)\)", header)[1])


@pytest.mark.parametrize("options", [[], ["-O0"], ["--target", "native"]])
def test_codes_as_the_interface_with_channels_last(options):
    model, feed = classifier()
    compiled = compile_model(model, "--io", "quantized", "--channels-last", "x0", *options)
    scale, zero = coding_in(compiled.header, "X0")
    dtype = np.dtype(re.search(r"const (u?int8)_t \*x0", compiled.header)[1])
    limits = np.iinfo(dtype)
    codes = np.clip(np.rint(feed["x0"] / scale) + zero, limits.min, limits.max).astype(dtype)
    (result,) = compiled.run([codes.transpose(0, 2, 3, 1)])
    scale, zero = coding_in(compiled.header, model.graph.output[0].name.upper())
    real = (result.astype(np.float32) - zero) * scale
    assert abs(real - reference(model, feed)[0]).max() <= 1.001 * scale
    assert options or not uses_floats(compiled)


def test_a_float_image_with_channels_last():
    model = parse_model("g (float[1,3,h,5] x) => (y) { y = Conv(x, w) }", w=random(2, 3, 2, 2))
    x = random(1, 3, 4, 5)
    (y,) = compile_model(model, "--channels-last", "x").run([x.transpose(0, 2, 3, 1)])
    np.testing.assert_allclose(y, reference(model, {"x": x})[0], atol=1e-5)


def test_options_that_do_not_fit_the_model():
    plain = parse_model("g (float[2,3] x) => (y) { y = Relu(x) }")
    assert "needs a model that quantises" in refusal(plain, "--io", "quantized")
    assert "at least one more axis" in refusal(plain, "--channels-last", "x")
    assert "the inputs are: 'x'" in refusal(plain, "--channels-last", "image")
    both = parse_model(
        "g (float[3] x) => (y, z) { y = QuantizeLinear(x, s) z = Neg(x) }", s=np.float32(1)
    )
    assert "without quantising it" in refusal(both, "--io", "quantized")


def test_a_model_cannot_name_an_internal_operator():
    model = parse_model("g (int8[3] x) => (y) { y = onnxcc.IntegerAdd(x, x) }", {"onnxcc": 1})
    assert "no plugin provides" in refusal(model)
