"""Gathers, scatters, running totals, sorting, filtering and random numbers."""

import numpy as np
import pytest

from support import check, check_op, compile_model, op_model, parse_model, random, refusal

LEAST, MOST = np.iinfo(np.int64).min, np.iinfo(np.int64).max


def test_gathers_with_symbolic_sizes():
    indices = np.array([[[-1, 0], [2, -4]], [[0, 3], [1, 1]]])
    check_op("GatherElements", random(2, 3, 4), indices, axis=-1, symbolic=[0, 1])
    check_op("GatherND", random(2, 3, 4, 5), indices, batch_dims=1, symbolic=[0])


@pytest.mark.parametrize("reduction", ["add", "mul", "max", "min"])
def test_scatters_combine_repeated_indices(reduction):
    indices = np.array([[1], [-2], [0]])
    node = {"reduction": reduction, "symbolic": [0, 2]}
    check_op("ScatterND", random(3, 4), indices, random(3, 4, seed=1), **node)
    check_op("ScatterElements", random(3, 4), indices, random(3, 1), **node)


def test_scatter_before_opset_11():
    check_op("Scatter", random(2, 4), np.array([[3], [0]]), random(2, 1), axis=1, opset=9)


def test_mean_of_extreme_integers_rounds_down():
    data, updates = np.array([MOST, LEAST, -1]), np.array([MOST, LEAST + 1, 0])
    wanted = [np.array([MOST, LEAST, -1])]
    node = {"reduction": "mean", "opset": 29}
    check_op("ScatterElements", data, np.arange(3), updates, expected=wanted, **node)


@pytest.mark.parametrize("op", ["GatherElements", "GatherND", "ScatterElements", "ScatterND"])
@pytest.mark.parametrize("index", [3, -4, MOST, LEAST])
def test_an_index_out_of_range_is_a_status(op, index):
    indices = np.array([[index]] if "ND" in op else [index])
    operands = [random(3), indices, random(1)][: 2 + ("Scatter" in op)]
    compiled = compile_model(op_model(op, *operands)[0])
    assert "index" in compiled.run_error(operands)


@pytest.mark.parametrize(("exclusive", "reverse"), [(0, 0), (1, 1)])
def test_cum_sum_along_an_axis_from_data(exclusive, reverse):
    node = {"exclusive": exclusive, "reverse": reverse, "symbolic": [0]}
    model, inputs = op_model("CumSum", random(2, 3, 4), np.array(0), **node)
    check(model, inputs, {"x0": random(3, 5, 1), "x1": np.array(-2)})


@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.int32])
def test_top_k_keeps_the_earlier_of_equals(dtype):
    x = random(3, 40, 2, dtype=np.int32).astype(dtype)
    model, inputs = op_model("TopK", x, np.array([7]), axis=1, outputs=2, symbolic=[0])
    check(model, inputs, {"x0": x, "x1": np.array([40])}, {"x0": x, "x1": np.array([0])})


def test_top_k_of_edge_values():
    x = np.array([0.0, np.nan, -np.inf, -0.0, np.inf], np.float32)
    order = np.array([1, 4, 0, 3, 2])
    check_op("TopK", x, opset=1, k=5, outputs=2, expected=[x[order], order])
    x, order = np.array([2**63, 1, 2**64 - 1], np.uint64), np.array([1, 0])
    check_op("TopK", x, np.array([2]), largest=0, outputs=2, expected=[x[order], order])


@pytest.mark.parametrize("is_sorted", [0, 1])
def test_unique(is_sorted):
    node = {"sorted": is_sorted, "outputs": 4, "symbolic": [0]}
    model, inputs = op_model("Unique", random(6, 9, dtype=np.int64), **node)
    check(model, inputs, {"x0": random(0, 2, dtype=np.int64)})
    check_op("Unique", random(2, 30, 2, dtype=bool).astype(np.float32), axis=-2, **node)
    check_op("Unique", np.array(["pear", "", "fig", "pear", "é"], object), **node)


def test_filters_of_any_size():
    graph = """g (float[n,3] x, bool[m] keep) => (where, rows) {
        positive = Relu(x)
        where = NonZero(positive)
        rows = Compress<axis = 0>(x, keep)
    }"""
    sizes = [(6, 6), (5, 2), (0, 0)]
    check(parse_model(graph), *({"x": random(n, 3), "keep": random(m) > 0} for n, m in sizes))


def test_filtering_a_constant_gives_a_fixed_shape():
    assert "_dims" not in check_op("NonZero", random(4, 5, dtype=bool), constant=[0]).header


def test_a_size_that_falls_as_another_grows_gets_a_capacity():
    graph = """g (int64 n) => (y) {
        counted = Range(zero, n, one)
        count = Size(counted)
        real = Cast<to = 1>(count)
        limit = Div(hundred, real)
        y = Range(start, limit, step)
    }"""
    reals = {"hundred": np.float32(100), "start": np.float32(0), "step": np.float32(1)}
    model = parse_model(graph, zero=np.array(0), one=np.array(1), **reals)
    check(model, {"n": np.array(7)}, {"n": np.array(40)})


@pytest.mark.parametrize("by_centre", [0, 1])
def test_non_max_suppression(by_centre):
    limits = np.array([9]), np.array([0.2], np.float32), np.array([-0.5], np.float32)
    operands = abs(random(2, 60, 4)), random(2, 3, 60), *limits
    check_op("NonMaxSuppression", *operands, center_point_box=by_centre, symbolic=[0, 1])


def test_random_numbers_have_their_distributions_and_are_independent():
    graph = """g (float[n] x) => (a, b, u, coin, die) {
        a = RandomNormalLike<mean = 1.0, scale = 2.0>(x)
        b = RandomNormalLike<mean = 1.0, scale = 2.0>(x)
        u = RandomUniform<shape = [40000], low = -1.0, high = 3.0, seed = 5.0>()
        coin = Bernoulli(x)
        die = Multinomial<sample_size = 40000>(logits)
    }"""
    chances = np.array([[0.2, 0.5, 0.3]], np.float32)
    compiled = compile_model(parse_model(graph, logits=np.log(chances) + 3))
    a, b, u, coin, die = compiled.run([np.full(40000, 0.25, np.float32)])
    found = [a.mean(), a.std(), np.corrcoef(a, b)[0, 1], u.mean(), u.min(), u.max(), coin.mean()]
    np.testing.assert_allclose(found, [1, 2, 0, 1, -1, 3, 0.25], atol=0.04)
    np.testing.assert_allclose(np.bincount(die[0]) / die.size, chances[0], atol=0.02)


@pytest.mark.parametrize(
    ("op", "operands", "said"),
    [
        ("TopK", (random(3), np.array([4])), "k is 4, but axis 0"),
        ("GatherND", (random(3), np.array([[0, 0]])), "must be from 1 to 1"),
        ("GatherElements", (random(3, 1), np.array([[0, 0]])), "is larger than data"),
        ("ScatterND", (random(3), np.array([[0]]), random(2)), "updates must have the shape [1]"),
        ("CumSum", (random(3), np.array(1)), "axis is 1"),
    ],
)
def test_refusals(op, operands, said):
    assert said in refusal(op_model(op, *operands, constant=[1], outputs=1 + (op == "TopK"))[0])


def test_top_k_of_a_long_list_whatever_its_start_suggests():
    """The kernel guesses a limit from the first sixteenth, which may be too strict or too lax."""
    usual = np.random.default_rng(0).normal(size=3000).astype(np.float32)
    x = np.stack([usual, np.sort(usual), np.sort(usual)[::-1], np.round(usual), usual * 0 + 1])
    order = np.argsort(-x, kind="stable")[:, :100]
    expected = [np.take_along_axis(x, order, 1), order]
    check_op("TopK", x, np.int64([100]), constant=[1], outputs=2, expected=expected)
