"""Faults that only the long run found."""

import numpy as np
import pytest
from onnx import TensorProto, helper

from differential.plan import batch_of
from support import assert_same, check, check_op, op_model, parse_model, random
from support.batch import Failure, Job, run_batch


@pytest.mark.parametrize("bounds", [(), (np.float32(0),), (None, np.float32(0))])
def test_clip_defaults_to_the_finite_floats(bounds):
    check_op("Clip", np.float32([-np.inf, -1, 1, np.inf]), *bounds, rtol=0)


def test_the_largest_of_an_empty_unsigned_tensor_builds_without_warnings():
    check_op("ReduceMax", np.zeros((0, 5, 65), np.uint8), np.array([-1]), constant=[1])


def test_comparing_with_the_ends_of_uint64_builds_without_warnings():
    x = np.uint64([0, 7, 2**64 - 1])
    model = parse_model(
        """g (uint64[3] x) => (a, b, c, d) {
            a = Less(x, least) b = Greater(x, most) c = Clip(x, least, most) d = PRelu(x, x)
        }""",
        least=x[:1].reshape(()),
        most=x[2:].reshape(()),
    )
    check(model, {"x": x}, expected=[np.zeros(3, bool), np.zeros(3, bool), x, x])


def test_an_empty_buffer_does_not_alias_the_next():
    operands = random(1, 3, 4), random(1, 2, 3), np.array([0])
    check_op("NonMaxSuppression", *operands, constant=[2], options=["-O0"])


def test_dropout_of_8_bit_floats():
    x = random(5).astype(helper.tensor_dtype_to_np_dtype(TensorProto.FLOAT8E4M3FNUZ))
    check_op("Dropout", x, None, np.array(False), opset=22, expected=[x])


def test_a_constant_that_is_almost_a_broadcast_survives_the_c_optimiser():
    x = np.float32([1, 1, 1, 1, 1, 1, 0, 0] * 10)
    job = Job(op_model("Identity", x, constant=[0])[0], [])
    assert_same(run_batch([job], ["--target", "native"], "-O2"), [[x]])


def test_the_workspace_stays_small_among_many_unrelated_sizes():
    cases = batch_of(1, 56, "graph")[75:]
    outcomes = run_batch([case.job() for case in cases], ["--target", "native"])
    assert not [each for each in outcomes if isinstance(each, Failure)]


@pytest.mark.parametrize("bounds", [(), (np.float16(0),), (None, np.float16(0))])
def test_a_widened_clip_keeps_the_bounds_of_float16(bounds):
    x = np.float16([-np.inf, -1, 1, np.inf])
    check_op("Clip", x, *bounds, options=["--target", "native"], rtol=0)


def test_col2im_moves_strings():
    x, wanted = np.array([[["a", "b"], ["c", "d"]]], object), ["a", "c", "", "b", "d", ""]
    sizes = np.array([1, 6]), np.array([1, 2])
    check_op("Col2Im", x, *sizes, strides=[1, 3], expected=[np.array([[[wanted]]], object)])


@pytest.mark.parametrize("target", ["generic", "native"])
def test_two_offsets_with_a_common_part_leave_no_variable_unused(target):
    graph = """g (float[3,m,n] x) => (y) {
        t = Transpose<perm = [0, 2, 1]>(x) c = Conv(t, w) y = Add(c, t)
    }"""
    model = parse_model(graph, w=random(3, 3, 1))
    check(model, {"x": random(3, 25, 3)}, options=["--target", target])


def test_a_quantised_conv_with_no_odd_pixel_survives_the_c_optimiser():
    (outcome,) = run_batch([batch_of(11, 12, "graph")[48].job()], ["--target", "generic"], "-O2")
    assert not isinstance(outcome, Failure), outcome
