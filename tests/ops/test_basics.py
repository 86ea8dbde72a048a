"""Element-wise, movement and reduction operators, where ONNX's own cases leave gaps."""

import ml_dtypes
import numpy as np
import pytest
from onnx import helper

from support import check, check_op, compile_model, op_model, parse_model, random, refusal

MOST, LEAST = np.iinfo(np.int64).max, np.iinfo(np.int64).min
TARGETS = pytest.mark.parametrize("options", [[], ["--target", "native"]])
NUMBERS = ["float32", "float64", "float16", "bool"]
NUMBERS += [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]


def ints(*values):
    return np.array(values, np.int64)


def number_of(dtype):
    return helper.np_dtype_to_tensor_dtype(np.dtype(dtype))


def casts(x, types, attributes=""):
    """Casts both an input and an equal constant to each type."""
    pairs = [(source, number_of(each)) for source in "xk" for each in types]
    nodes = " ".join(f"{s}{t} = Cast<to = {t}{attributes}>({s})" for s, t in pairs)
    name = helper.tensor_dtype_to_string(number_of(x.dtype)).split(".")[1].lower()
    outputs = ", ".join(f"{s}{t}" for s, t in pairs)
    return parse_model(f"g ({name}[{x.size}] x) => ({outputs}) {{ {nodes} }}", 24, k=x)


@pytest.mark.parametrize("source", NUMBERS)
def test_cast_between_all_numeric_types_at_run_time_and_folded(source):
    x = np.array([0, 1, 2.7, 99.5, 127]).astype(source)
    if x.dtype.kind in "iu":
        x = np.append(x, np.array([np.iinfo(source).min, np.iinfo(source).max], source))
    with np.errstate(over="ignore"):
        expected = [x.astype(each) for each in NUMBERS] * 2
    check(casts(x, NUMBERS), {"x": x}, expected=expected, rtol=0, atol=0)


def test_cast_of_floats_beyond_an_integer_is_defined():
    x = np.float32([np.nan, np.inf, -np.inf, 3e9, -3e9, -1.5])
    wide, unsigned = [0, MOST, LEAST, 3e9, -3e9, -1], [0, 2**32 - 1, 0, 3e9, 0, 0]
    narrow = np.int32([0, 2**31 - 1, -(2**31), 2**31 - 1, -(2**31), -1])
    expected = [ints(*map(int, wide)), np.uint32(list(map(int, unsigned))), narrow]
    check(casts(x, ["int64", "uint32", "int32"]), {"x": x}, expected=expected * 2)


def test_every_float16_rounds_to_each_narrower_float_as_ml_dtypes_does():
    names = ["bfloat16", "float8_e4m3fn", "float8_e4m3fnuz", "float8_e5m2", "float8_e5m2fnuz"]
    types = [getattr(ml_dtypes, name) for name in [*names, "float4_e2m1fn"]]
    x = np.arange(2**16, dtype=np.uint16).view(np.float16)
    x = x[~np.isnan(x)]
    expected = [x.astype(np.float32).astype(each) for each in types] * 2
    model = casts(x, types, ", saturate = 0")
    check(model, {"x": x}, expected=expected, rtol=0, atol=0, options=["--weights", "embed"])


@TARGETS
def test_round_takes_halves_to_even(options):
    x = np.float32([-2.5, -1.5, -0.5, 0.5, 1.5, 2.5, 0.49999997, 8388609])
    check_op("Round", x, options=options, expected=[np.rint(x)], rtol=0, atol=0)


@TARGETS
def test_activations_past_the_range_of_exp(options):
    x = np.float32([-1e30, -200, -89, -20, 0, 20, 89, 200, 1e30, np.inf])
    softplus = np.logaddexp(0, x.astype(np.float64))
    sigmoid = np.exp(-np.logaddexp(0, -x.astype(np.float64)))
    for op, expected in ("Softplus", softplus), ("Sigmoid", sigmoid):
        check_op(op, x, options=options, expected=[expected.astype(np.float32)], atol=1e-37)


@TARGETS
def test_log_softmax_keeps_a_tiny_probability(options):
    x = np.float32([[0, -20, -200, -200, -200, -200, -200, -200, -200]])
    expected = (x - np.log1p(np.exp(-20.0))).astype(np.float32)
    check_op("LogSoftmax", x, options=options, expected=[expected], atol=0)


@TARGETS
def test_variance_far_from_zero(options):
    x = random(3, 64) + np.float32(3000)
    wide = x.astype(np.float64)
    expected = (wide - wide.mean(1, keepdims=True)) / np.sqrt(wide.var(1, keepdims=True) + 1e-5)
    scale = np.ones(64, np.float32)
    check_op(
        "LayerNormalization",
        x,
        scale,
        options=options,
        expected=[expected.astype(np.float32)],
        atol=2e-3,
    )


def test_a_long_sum_stays_accurate():
    x = np.full(3_000_000, 0.1, np.float32)
    check_op("ReduceSum", x, expected=[np.float32([x.sum(dtype=np.float64)])])


@TARGETS
def test_nan_passes_through_extremes(options):
    x = np.float32([[1, np.nan, -3, 4, 5, 6, 7, 8, 9], [2, 1, -1, 0, 0, 0, 0, 0, np.nan]])
    check_op("Relu", x, options=options, expected=[np.maximum(x, 0)])
    check_op("Min", x[0], x[1], options=options, expected=[x.min(0)])
    check_op(
        "ReduceMax", x, ints(1), constant=[1], options=options, expected=[x.max(1, keepdims=True)]
    )


@pytest.mark.parametrize("constant", [[], [0, 1]])
def test_integer_edges_are_defined(constant):
    a, b = ints(LEAST, 7, -7, 7, MOST), ints(-1, 0, 2, -2, 2)
    check_op("Div", a, b, constant=constant, expected=[ints(LEAST, 0, -3, -3, MOST // 2)])
    check_op("Mod", a, b, constant=constant, expected=[ints(0, 0, 1, -1, 1)])
    check_op("Mul", a, b, constant=constant, expected=[ints(LEAST, 0, -14, -14, -2)])


def test_slice_before_opset_10_takes_attributes():
    check_op("Slice", random(3, 5), opset=9, starts=[1, -4], ends=[MOST, -1], axes=[1, 0])


def test_slice_with_every_operand_as_data():
    model, _ = op_model("Slice", random(4, 6), *[ints(0)] * 4, symbolic=[0])
    cases = [
        (1, MOST, 1, 2),
        (-1, LEAST, 0, -1),
        (MOST, LEAST, -1, LEAST),
        (3, 1, 1, 1),
        (0, 9, 0, MOST),
    ]
    compiled, x = compile_model(model), random(4, 6)
    for start, end, axis, step in cases:
        expected = x[:, start:end:step] if axis else x[start:end:step]
        assert np.array_equal(compiled.run([x, *map(ints, (start, end, axis, step))])[0], expected)
    assert compiled.run_error([x, ints(0), ints(1), ints(2), ints(1)])
    assert compiled.run_error([x, ints(0), ints(1), ints(0), ints(0)])


def test_concat_of_one_input_and_of_empty_ones():
    check_op("Concat", random(2, 3), axis=-1)
    check_op("Concat", random(2, 0), random(2, 3), random(2, 0), axis=1)


@pytest.mark.parametrize("mode", ["constant", "reflect", "edge", "wrap"])
@pytest.mark.parametrize("constant", [[], [1]])
def test_pad_crops_and_pads(mode, constant):
    x = random(4, 5)
    expected = np.pad(x[1:, :-2], [(0, 2), (7, 0)], mode)
    check_op(
        "Pad",
        x,
        ints(-1, 7, 2, -2),
        mode=mode,
        constant=constant,
        symbolic=[0],
        expected=[expected],
    )


@pytest.mark.parametrize("keepdims", [0, 1])
def test_axes_as_data(keepdims):
    model, inputs = op_model(
        "ReduceMean", random(2, 3, 4), ints(0, 1), keepdims=keepdims, symbolic=[0]
    )
    check(model, *({**inputs, "x1": axes} for axes in (ints(0, 1), ints(-1, 0), ints(1, 2))))


def test_old_forms():
    x = random(2, 3, 4)
    check_op("Add", x, random(3), opset=6, broadcast=1, axis=1, expected=[x + random(3)[:, None]])
    check_op("Softmax", x, opset=11)
    check_op("Clip", x, opset=6, min=-0.5)
    check_op("Split", x, opset=11, outputs=2, axis=2, split=[1, 3])
    check_op("Pad", x, opset=2, pads=[0, 1, 0, 0, 0, 2], value=1.5)
    check_op("Reshape", x, opset=1, shape=[0, -1], expected=[x.reshape(2, 12)])
    check_op("Cast", x, opset=1, to="DOUBLE", expected=[x.astype(np.float64)])


@pytest.mark.parametrize("op", ["MaxPool", "AveragePool", "LpPool"])
@pytest.mark.parametrize(
    "window",
    [{"pads": [1, 0, 2, 1], "ceil_mode": 1}, {"auto_pad": "SAME_LOWER"}, {"dilations": [2, 1]}],
)
def test_pools_at_any_size(op, window):
    model, _ = op_model(
        op, random(1, 2, 7, 8), symbolic=[0], kernel_shape=[3, 2], strides=[2, 2], **window
    )
    check(model, {"x0": random(1, 2, 7, 8)}, {"x0": random(2, 1, 6, 5)})


def test_average_pool_does_not_count_beyond_its_pads():
    window = {"kernel_shape": [3], "strides": [2], "pads": [1, 1], "ceil_mode": 1}
    check_op("AveragePool", random(1, 1, 6), count_include_pad=1, **window)


IMAGE, FILTERS = random(1, 2, 8, 8), random(4, 2, 3, 3)


@pytest.mark.parametrize(
    ("op", "operands", "attributes", "words"),
    [
        ("Conv", [IMAGE, FILTERS], {"strides": [2]}, "strides has 1 value, but input 'x0'"),
        ("Conv", [IMAGE, FILTERS], {"strides": [0, 1]}, "strides has the value 0"),
        ("Conv", [IMAGE, FILTERS], {"group": 2}, "need 4 channels"),
        ("Conv", [IMAGE, FILTERS, random(3)], {}, "the bias"),
        ("Conv", [IMAGE, FILTERS], {"dilations": [9, 1]}, "does not fit"),
        ("MaxPool", [IMAGE], {"kernel_shape": [2, 2], "auto_pad": "SAME"}, "SAME_UPPER"),
        ("Concat", [random(2, 3), random(4, 3)], {"axis": 1}, "differ on axis 0"),
        ("MatMul", [random(2, 3), random(4, 3)], {}, "do not match"),
        ("Gemm", [random(2, 3), random(3, 4), random(3)], {}, "does not broadcast to [2,4]"),
        ("Reshape", [random(2, 3), ints(4, -1)], {}, "6 elements"),
        ("Reshape", [random(2, 3), ints(-1, -1)], {}, "more than one -1"),
        ("Squeeze", [random(2, 1), ints(0)], {}, "does not have size 1"),
        ("Unsqueeze", [random(2), ints(0, -3)], {}, "twice"),
        ("Gather", [random(2), ints(2)], {}, "outside axis 0"),
        ("Expand", [random(2), ints(-2, 2)], {}, "negative"),
        ("Split", [random(5), ints(2)], {}, "do not add up"),
    ],
)
def test_broken_rules_are_named(op, operands, attributes, words):
    constant = [i for i, x in enumerate(operands) if x.dtype == np.int64]
    said = refusal(op_model(op, *operands, constant=constant, **attributes)[0])
    assert f"node 'node' ({op}, opset 21)" in said
    assert words in said
