"""Loops that the optimiser cuts at their borders, separates or gives a transposed operand."""

import numpy as np
import pytest

from support import check, check_op, op_model, parse_model, random

NATIVE = ["--target", "native"]


def step_count(compiled):
    return compiled.source.count("\nOCC_STEP ")


def check_sizes(op, shapes, *others, options=NATIVE, **node):
    """Checks a build for the first shape, then one build with open sizes for them all."""
    constant = range(1, 1 + len(others))
    first = random(*shapes[0])
    fixed = check_op(op, first, *others, constant=constant, options=options, **node)
    model, _ = op_model(op, first, *others, constant=constant, symbolic=[0], **node)
    check(model, *({"x0": random(*shape)} for shape in shapes), options=options)
    return fixed


@pytest.mark.parametrize(
    ("op", "window"),
    [
        ("MaxPool", {"pads": [1, 2, 0, 1], "strides": [2, 2], "ceil_mode": 1}),
        ("MaxPool", {"pads": [2, 2, 2, 2], "strides": [1, 3], "dilations": [1, 2]}),
        ("AveragePool", {"pads": [1, 2, 1, 0]}),
        ("LpPool", {"auto_pad": "SAME_LOWER", "strides": [1, 2], "p": 3}),
    ],
)
def test_a_pool_has_an_interior_and_borders(op, window):
    shapes = [(2, 3, 13, 37), (1, 1, 3, 3), (1, 2, 4, 4), (1, 2, 5, 18)]
    assert step_count(check_sizes(op, shapes, kernel_shape=[3, 3], **window)) >= 2


def test_a_separated_window_keeps_a_nan_and_has_three_axes():
    x = random(1, 2, 5, 6, 23)
    x[0, 1, 2, 3, 11] = np.nan
    padded = np.pad(x, [(0, 0)] * 4 + [(2, 2)], constant_values=-np.inf)
    windows = np.lib.stride_tricks.sliding_window_view(padded, (2, 3, 5), (2, 3, 4))
    window = {"kernel_shape": [2, 3, 5], "pads": [0, 0, 2, 0, 0, 2]}
    check_op("MaxPool", x, expected=[windows.max((5, 6, 7))], options=NATIVE, **window)


@pytest.mark.parametrize("mode", ["reflect", "edge", "wrap"])
def test_a_pad_copies_its_interior(mode):
    shapes = [(5, 11, 41), (1, 4, 4), (2, 4, 9)]
    compiled = check_sizes("Pad", shapes, np.array([0, 1, 3, 0, 2, 2]), mode=mode)
    assert step_count(compiled) == 3


@pytest.mark.parametrize("mode", ["edge", "wrap"])
def test_pads_from_data_may_leave_no_interior(mode):
    x = random(9, 300)
    model, _ = op_model("Pad", x, np.zeros(4, np.int64), mode=mode)
    pads = [[0, 0, 0, 0], [1, 40, 0, 7], [0, -299, 0, 0], [0, 5, 0, -290]]
    check(model, *({"x0": x, "x1": np.array(each)} for each in pads), options=NATIVE)


@pytest.mark.parametrize(("upper", "k"), [(1, 3), (0, -5)])
def test_a_border_may_move_with_an_outer_loop(upper, k):
    check_sizes("Trilu", [(2, 45, 37), (1, 1, 1), (1, 3, 90), (1, 0, 4)], np.array(k), upper=upper)


@pytest.mark.parametrize(("stride", "dilation"), [(1, 1), (2, 2)])
def test_col2im_at_its_borders(stride, dilation):
    blocks = [(size + 2 - 2 * dilation - 1) // stride + 1 for size in (15, 35)]
    operands = random(1, 5 * 9, blocks[0] * blocks[1]), np.array([15, 35]), np.array([3, 3])
    window = {"pads": [1] * 4, "strides": [stride] * 2, "dilations": [dilation] * 2}
    check_op("Col2Im", *operands, constant=[1, 2], options=NATIVE, **window)


def test_threads_share_an_interior_that_other_steps_read():
    graph = """g (float[1,9,67,67] x) => (y) {
        a = Pad<mode = "reflect">(x, pads)
        b = AveragePool<kernel_shape = [3, 3], pads = [1, 1, 1, 1]>(a)
        y = Add(a, b)
    }"""
    model = parse_model(graph, pads=np.array([0, 0, 2, 2] * 2))
    check(model, {"x": random(1, 9, 67, 67)}, options=[*NATIVE, "--threads", 2])


@pytest.mark.parametrize(("mode", "padding"), [("linear", "zeros"), ("cubic", "reflection")])
def test_grid_sample_reads_channels_in_vectors(mode, padding):
    def inputs(channels, height, width):
        return {"x0": random(2, channels, height, width), "x1": random(2, 9, 7, 2)}

    first, node = inputs(19, 5, 11), {"mode": mode, "padding_mode": padding}
    assert "vf_mul" in check_op("GridSample", *first.values(), options=NATIVE, **node).source
    model, _ = op_model("GridSample", *first.values(), symbolic=[0, 1], **node)
    check(model, first, inputs(1, 2, 2), inputs(8, 3, 2), options=NATIVE)


@pytest.mark.parametrize(("symbolic", "ratio"), [([], 2), ([0], 0)])
def test_regions_read_channels_in_vectors(symbolic, ratio):
    x = random(2, 19, 9, 13)
    corners = np.array([[0, 0, 12, 8], [-3, 2, 5.5, 20], [4, 4, 4.2, 4.9], [7, 1, 11, 6]], "f")
    images = np.array([1, 0, 0, 1])
    node = {"symbolic": symbolic, "options": NATIVE}
    bins = {"output_height": 3, "output_width": 5, "sampling_ratio": ratio}
    assert "vf_mul" in check_op("RoiAlign", x, corners, images, **bins, **node).source
    regions = np.column_stack([images, corners]).astype("f")
    assert "vf_max" in check_op("MaxRoiPool", x, regions, pooled_shape=[3, 5], **node).source


@pytest.mark.parametrize("op", ["ReduceMean", "ReduceMax"])
def test_long_columns_are_reduced_in_bands(op):
    compiled = check_op(op, random(2, 131, 67), np.array([1]), constant=[1], options=NATIVE)
    assert step_count(compiled) == 2


def test_one_row_times_a_matrix_that_is_no_constant():
    compiled = check_op("MatMul", random(3, 1, 133), random(3, 133, 70), options=NATIVE)
    assert step_count(compiled) == 2
