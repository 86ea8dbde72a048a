"""Dimensions that are left to run time, and sizes that depend on data."""

import numpy as np
import pytest

from support import check, compile_model, onnxcc, parse_model, random, refusal
from support.program import save_model


def ints(*values):
    return np.array(values, np.int64)


POSITIONS = """g (float[batch,seq,4] x) => (y) {
    shape = Shape(x)  length = Gather(shape, one)  rows = Slice(table, zero, length, zero)
    y = Add(x, rows)
}"""


def positions():
    return parse_model(POSITIONS, table=random(8, 4), one=ints(1), zero=ints(0))


def test_shape_arithmetic_leaves_no_work():
    compiled = check(positions(), *({"x": random(b, s, 4)} for b, s in [(1, 1), (3, 8), (2, 0)]))
    assert compiled.source.count("OCC_STEP void") == 1
    assert "int64_t *" not in compiled.source
    assert "dimensions" in compiled.run_error({"x": random(1, 9, 4)})


def test_bounds_give_a_workspace_type_and_are_checked():
    options = ["--dim", "seq=2..4", "--dim", "batch=1..2"]
    compiled = check(positions(), {"x": random(2, 3, 4)}, options=options)
    assert "} model_workspace;" in compiled.header
    assert compiled.run_error({"x": random(2, 5, 4)})


@pytest.mark.parametrize(
    "options", [["--dim", "seq=3", "--dim", "batch=2"], ["--input-shape", "x=2x3x4"]]
)
def test_fixed_dimensions_leave_the_interface(options):
    assert "model_dims" not in check(positions(), {"x": random(2, 3, 4)}, options=options).header


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--dim", "length=3"], ["'length'", "'batch', 'seq'"]),
        (["--input-shape", "z=1x1x4"], ["'z'", "'x'"]),
        (["--input-shape", "x=1x4"], ["rank 2", "rank 3"]),
        (["--input-shape", "x=1x1x5"], ["axis 2", "4"]),
        (["--input-shape", "x=1x1x4", "--dim", "seq=2"], ["'seq'"]),
        (["--const", "x=much"], ["'much'", "float"]),
        (["--dim", "seq=9"], ["broadcast"]),
    ],
)
def test_options_that_do_not_fit_the_model(options, words):
    said = refusal(positions(), *options)
    assert all(word in said for word in words), said


def test_either_side_of_a_broadcast_may_be_one():
    graph = "g (float[a,2] x, float[b,2] z) => (y) { s = Sub(x, z) t = Mul(s, x) y = Add(z, t) }"
    sets = [
        {"x": random(a, 2), "z": random(b, 2, seed=1)} for a, b in [(1, 5), (5, 1), (3, 3), (0, 1)]
    ]
    compiled = check(parse_model(graph), *sets)
    assert "dimensions" in compiled.run_error({"x": random(2, 2), "z": random(3, 2)})


def test_a_cache_that_starts_empty():
    graph = """g (float[b,past,3] cache, float[b,fresh,3] x) => (all, y) {
        all = Concat<axis = 1>(cache, x)  keys = Transpose<perm = [0, 2, 1]>(all)
        scores = MatMul(x, keys)  y = Softmax(scores)
    }"""
    sets = [{"cache": random(2, past, 3), "x": random(2, 4, 3, seed=1)} for past in (0, 5)]
    check(parse_model(graph), *sets)


def test_a_size_that_passes_through_float():
    graph = """g (float[n] x) => (y) {
        shape = Shape(x)  real = Cast<to = 1>(shape)  part = Mul(real, share)  up = Ceil(part)
        end = Cast<to = 7>(up)  y = Slice(x, zero, end)
    }"""
    model = parse_model(graph, share=np.float32([0.3]), zero=ints(0))
    check(model, *({"x": random(n)} for n in (0, 1, 10, 37)))


def test_a_capacity_grows_and_bad_data_is_a_status():
    graph = "g (int64[2] shape) => (y) { z = ConstantOfShape(shape) y = Cos(z) }"
    compiled = check(parse_model(graph), {"shape": ints(2, 3)}, {"shape": ints(1, 5000)})
    assert "max_y_1" in compiled.header
    assert "rules" in compiled.run_error({"shape": ints(2, -3)})


def test_a_reshape_by_data_needs_no_capacity():
    graph = "g (float[n,6] x, int64[3] shape) => (y) { r = Reshape(x, shape) y = Exp(r) }"
    sets = [{"x": random(4, 6), "shape": each} for each in (ints(2, -1, 3), ints(0, 2, 3))]
    compiled = check(parse_model(graph), *sets)
    assert "max_" not in compiled.header
    for bad in ints(5, 5, 1), ints(-1, -1, 2), ints(2**40, 2**40, 2**40):
        assert compiled.run_error({"x": random(4, 6), "shape": bad})


def test_const_removes_an_input():
    graph = (
        "g (float[3] x, int64 rate, float[3] k) => (y) { r = Cast<to = 1>(rate) y = Sum(x, r, k) }"
    )
    options = ["--const", "rate=16000", "--const", "k=1,2,3.5"]
    expected = [random(3) + np.float32(16000) + np.float32([1, 2, 3.5])]
    compiled = check(parse_model(graph), {"x": random(3)}, options=options, expected=expected)
    assert "*rate" not in compiled.header


def test_stale_shapes_give_a_warning_and_the_right_result():
    model = parse_model("g (float[n,3] x) => (float[1,3] y) { y = Neg(x) }")
    assert "stale" in onnxcc(save_model(model), "-o", "model.c").stderr
    assert np.array_equal(compile_model(model).run([random(4, 3)])[0], -random(4, 3))


def test_a_size_whose_bound_is_lost_gets_a_capacity_of_its_own():
    graph = """g (int64 count) => (y) {
        first = Range(zero, count, one)  size = Size(first)  real = Cast<to = 1>(size)
        odd = Pow(real, power)  end = Cast<to = 7>(odd)  y = Range(zero, end, one)
    }"""
    model = parse_model(graph, zero=np.array(0), one=np.array(1), power=np.array(1.5, np.float32))
    check(model, {"count": np.array(5)}, {"count": np.array(300)})


def test_shape_arithmetic_with_stored_constants_is_followed():
    """This is how PyTorch's expand looks once a tool has folded its constants."""
    graph = """g (float[1,3] x, float[n] like) => (y) {
        rows = Shape(like)  shape = Concat<axis = 0>(rows, keep)  kept = Equal(shape, keeps)
        sizes = Where(kept, ones, shape)  y = Expand(x, sizes) }"""
    model = parse_model(graph, keep=np.array([-1]), keeps=np.full(2, -1), ones=np.full(2, 1))
    assert "y: float[n,3]" in check(model, {"x": random(1, 3), "like": random(5)}).summary


def test_a_convolutions_size_is_not_taken_for_the_minus_one_of_a_reshape():
    graph = """g (float[1,2,h,w] x) => (y) {
        small = Conv<strides = [2, 2]>(x, k)
        rows = Shape<start = 2, end = 3>(small)  columns = Shape<start = 3>(small)
        area = Mul(rows, columns)  shape = Concat<axis = 0>(rest, area)
        y = Reshape(small, shape) }"""
    model = parse_model(graph, k=random(4, 2, 7, 7), rest=np.array([-1]))
    compiled = check(model, {"x": random(1, 2, 12, 9)})
    assert "y: float[4," in compiled.summary and "?" not in compiled.summary
    assert "dimensions" in compiled.run_error({"x": random(1, 2, 3, 7)})


def test_a_size_that_is_divided_by_a_difference_is_not_taken_for_huge():
    graph = """g (float[h,w] x) => (y) {
        rows = Shape<end = 1>(x)  gap = Sub(two, rows)  lack = Max(gap, zero)
        width = Add(lack, two)  shape = Concat<axis = 0>(rest, width)  y = Reshape(x, shape) }"""
    model = parse_model(graph, zero=np.array([0]), two=np.array([2]), rest=np.array([-1]))
    check(model, {"x": random(4, 4)}, {"x": random(1, 6)})


def test_an_index_past_the_end_is_harmless_in_an_empty_range():
    graph = """g (float[n,m] x) => (y) {
        rows = Shape<end = 1>(x)  first = Squeeze(rows)
        picks = Range(first, one, two)  y = Gather(x, picks) }"""
    check(parse_model(graph, one=np.int64(1), two=np.int64(2)), {"x": random(3, 2)})
