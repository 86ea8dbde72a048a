"""Resize, Upsample and the operators that sample an image."""

import numpy as np
import pytest

from support import check, check_op, op_model, parse_model, random, refusal

IMAGE = random(1, 2, 5, 7)
MAPS = ["half_pixel", "half_pixel_symmetric", "pytorch_half_pixel", "align_corners", "asymmetric"]


def floats(*values):
    return np.array(values, np.float32)


@pytest.mark.parametrize("mode", ["nearest", "linear", "cubic"])
@pytest.mark.parametrize("mapping", MAPS)
def test_resize_an_image_of_any_size(mode, mapping):
    node = {"mode": mode, "coordinate_transformation_mode": mapping}
    model, inputs = op_model(
        "Resize", IMAGE, None, floats(1, 1, 2, 0.67), constant=[2], symbolic=[0], **node
    )
    check(model, inputs, {"x0": random(2, 1, 3, 12)}, atol=1e-5)


@pytest.mark.parametrize("rounding", ["round_prefer_floor", "round_prefer_ceil", "floor", "ceil"])
def test_nearest_to_sizes_from_data(rounding):
    check_op("Resize", IMAGE, None, None, np.array([1, 2, 10, 4]), nearest_mode=rounding)


def test_a_whole_scale_needs_no_table_and_no_float():
    model, inputs = op_model("Resize", IMAGE, None, floats(1, 1, 2, 2), constant=[2], symbolic=[0])
    source = check(model, inputs).source
    assert "int32_t" not in source
    assert "floor" not in source


@pytest.mark.parametrize("mode", ["linear", "cubic"])
def test_antialias(mode):
    sizes = np.array([1, 2, 2, 9])
    check_op("Resize", IMAGE, None, None, sizes, constant=[3], symbolic=[0], mode=mode, antialias=1)


@pytest.mark.parametrize("mode", ["nearest", "linear"])
def test_old_forms(mode):
    check_op("Resize", IMAGE, floats(1, 1, 0.6, 2.5), opset=10, constant=[1], mode=mode)
    check_op("Upsample", IMAGE, floats(1, 1, 3, 1.5), opset=9, constant=[1], mode=mode)
    check_op("Upsample", IMAGE, opset=7, scales=[1.0, 1.0, 2.0, 3.0], mode=mode)


def test_opset_11_takes_empty_tensors_for_omitted_ones():
    node = {"coordinate_transformation_mode": "tf_half_pixel_for_nn", "nearest_mode": "floor"}
    operands = IMAGE, floats(), floats(), np.array([1, 2, 8, 3])
    check_op("Resize", *operands, opset=11, constant=[1, 2, 3], **node)


def test_upsample_1():
    wanted = IMAGE.repeat(2, 2).repeat(3, 3)
    check_op("Upsample", IMAGE, opset=1, height_scale=2.0, width_scale=3.0, expected=[wanted])


@pytest.mark.parametrize(
    ("operands", "said"),
    [
        ((floats(1, 1, 2, 2), np.array([1, 2, 3, 4])), "exactly one of scales and sizes"),
        ((floats(2, 2),), "scales must have the shape [4]"),
        ((floats(1, 1, 0, 2),), "above 0"),
        ((None, np.array([1, 2, -3, 4])), "negative"),
    ],
)
def test_resize_refusals(operands, said):
    assert said in refusal(op_model("Resize", IMAGE, None, *operands, constant=[2, 3])[0])


@pytest.mark.parametrize("mode", ["linear", "nearest", "cubic"])
@pytest.mark.parametrize("padding", ["zeros", "border", "reflection"])
def test_grid_sample_far_outside(mode, padding):
    node = {"mode": mode, "padding_mode": padding, "align_corners": mode == "linear"}
    check_op("GridSample", IMAGE, 2 * random(1, 6, 4, 2), symbolic=[0], atol=1e-4, **node)


def test_grid_sample_stays_in_the_image():
    grid = floats(np.nan, 0, np.inf, -np.inf, 1e30, -1e30).reshape(1, 1, 3, 2)
    wanted = IMAGE[:, :, [[2, 0, 0]], [[0, 6, 6]]]
    check_op("GridSample", IMAGE, grid, mode="nearest", padding_mode="border", expected=[wanted])


@pytest.mark.parametrize("opset", [10, 16])
@pytest.mark.parametrize(("mode", "ratio"), [("avg", 0), ("max", 2)])
def test_roi_align(opset, mode, ratio):
    regions = floats([0, 0, 9, 7], [-4, 3, 20, 3.5], [2, 2, 2, 2])
    node = {"mode": mode, "sampling_ratio": ratio, "output_height": 2, "spatial_scale": 0.5}
    operands = random(2, 3, 5, 7), regions, np.array([1, 0, 1])
    check_op("RoiAlign", *operands, opset=opset, symbolic=[0, 1, 2], atol=1e-5, **node)


def test_max_roi_pool():
    regions = floats([0, 0, 0, 9, 7], [1, -5, 3, 20, 5], [1, 40, 40, 50, 50])
    node = {"pooled_shape": [2, 3], "spatial_scale": 0.5}
    check_op("MaxRoiPool", random(2, 3, 5, 7), regions, symbolic=[0, 1], **node)


def test_deform_conv():
    offsets, mask = random(2, 24, 2, 7), random(2, 12, 2, 7)
    operands = random(2, 4, 5, 7), random(6, 2, 2, 3), offsets, random(6), mask
    node = {"group": 2, "offset_group": 2, "strides": [2, 1], "pads": [0, 1, 0, 1]}
    check_op("DeformConv", *operands, symbolic=[0], atol=1e-5, **node)


@pytest.mark.parametrize(
    "node",
    [
        {"strides": [2, 3], "dilations": [2, 1], "pads": [1, 0, 2, 1], "output_padding": [1, 2]},
        {"strides": [2, 2], "auto_pad": "SAME_LOWER", "group": 2},
        {"strides": [2, 2], "output_shape": [10, 13]},
    ],
)
def test_conv_transpose(node):
    check_op("ConvTranspose", IMAGE, random(2, 3, 3, 2), constant=[1], symbolic=[0], **node)


def test_col2im():
    operands = random(2, 12, 6), np.array([4, 5]), np.array([2, 3])
    node = {"strides": [1, 2], "dilations": [2, 1], "pads": [1, 0, 0, 1]}
    check_op("Col2Im", *operands, constant=[2], **node)


def test_blocks_of_an_image_of_any_size():
    graph = """g (float[1,2,h,w] x) => (y, z) {
        y = SpaceToDepth<blocksize = 2>(x)
        z = DepthToSpace<blocksize = 2, mode = "CRD">(y)
    }"""
    check(parse_model(graph), {"x": random(1, 2, 4, 6)}, {"x": random(1, 2, 2, 2)})


def test_center_crop_pad():
    check_op("CenterCropPad", IMAGE, np.array([2, 10]), symbolic=[0], axes=[-2, 3])


def test_a_number_may_be_a_scalar_in_one_branch_and_a_list_in_the_other():
    """As in the function that defines AffineGrid."""
    graph = """g (bool c, float[1] a, float b, float[3] x) => (y) {
        step = If(c)<then_branch = yes () => (p) { p = Neg(a) },
                     else_branch = no () => (q) { q = Neg(b) }>
        y = Mul(x, step)
    }"""
    inputs = {"a": random(1), "b": random(), "x": random(3)}
    check(parse_model(graph), *({"c": np.array(c), **inputs} for c in (True, False)))
