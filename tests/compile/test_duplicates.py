"""Nodes with the same operator, attributes and inputs are computed once."""

import json
import re

import numpy as np
import pytest

from support import check, compile_model, onnxcc, parse_model, random
from support.program import save_model

X = {"x": random(8, 24)}
W = {"w": random(24, 24)}


def steps_of(model, *options):
    return json.loads(onnxcc("inspect", save_model(model), "--json", *options).stdout)["steps"]


def runs_of(op, model, *options):
    return sum(step["operators"].split("+").count(op) for step in steps_of(model, *options))


@pytest.mark.parametrize("target", ["generic", "native"])
def test_a_repeated_chain_runs_once(target):
    """Each copy has constants of its own, and its attributes in another order."""
    model = parse_model(
        """g (float[8,24] x) => (y, z) {
            s1 = Constant<value = int64[2] {24, 8}>()  s2 = Constant<value = int64[2] {24, 8}>()
            r1 = Reshape(x, s1)  r2 = Reshape(x, s2)
            g1 = Gemm<transA = 1, alpha = 0.5>(r1, w)  g2 = Gemm<alpha = 0.5, transA = 1>(r2, w)
            t1 = Tanh(g1)  t2 = Tanh(g2)
            y = Add(t1, x)  z = Mul(t2, x)
        }""",
        **W,
    )
    check(model, X, options=["--target", target], atol=1e-5)
    assert sum(step["macs"] for step in steps_of(model, "--target", target)) == 8 * 24 * 24
    assert runs_of("Tanh", model, "--target", target) == 1
    assert runs_of("Tanh", model, "--target", target, "-O0") == 2


def test_nodes_that_differ_stay_apart():
    model = parse_model(
        """g (float[8,24] x) => (a, b, c, d, e, f) {
            a = Elu<alpha = 0.5>(x)  b = Elu<alpha = 0.25>(x)
            c = Div(x, two)  d = Div(x, three)  e = Div(two, x)  f = Div(x, wide_two)
        }""",
        two=np.float32([2]),
        three=np.float32([3]),
        wide_two=np.float32([[[2]]]),
    )
    check(model, X)


def test_both_results_may_be_outputs_and_some_may_be_unused():
    model = parse_model(
        """g (float[8,24] x) => (a, b, v, i, n, m) {
            a = CumSum(x, axis)  b = CumSum(x, axis)
            v, unused = TopK(x, k)  also_unused, i = TopK(x, k)
            n = NonZero(x)  m = NonZero(x)
        }""",
        axis=np.array(1),
        k=np.array([3]),
    )
    check(model, X, atol=1e-5)
    assert runs_of("CumSum", model) * 2 == runs_of("CumSum", model, "-O0")


def test_a_result_does_not_leave_its_branch():
    model = parse_model("""g (float[8,24] x, bool c) => (y) {
        chosen = If<then_branch = a () => (p) { p = Exp(x) },
                    else_branch = b () => (q) { e = Exp(x)  q = Neg(e) }>(c)
        after = Exp(x)
        y = Add(chosen, after)
    }""")
    for taken in True, False:
        check(model, {**X, "c": np.array(taken)}, atol=1e-5)


def test_random_nodes_draw_separately():
    graph = "g (float[8,24] x) => (a, b) { a = RandomNormalLike(x)  b = RandomNormalLike(x) }"
    a, b = compile_model(parse_model(graph)).run(X)
    assert not np.any(a == b)


def test_an_extern_function_is_called_for_each_node():
    graph = "g (float[8,24] x) => (y) { a = Exp(x)  b = Exp(x)  y = Add(a, b) }"
    assert runs_of("Exp", parse_model(graph), "--extern-op", "Exp=my_exp") == 2


def test_cheap_copies_that_fuse_get_no_buffer():
    graph = """g (int8[8,24] x, float[8,24] u) => (y, z) {
        a = Cast<to = 1>(x)  b = Cast<to = 1>(x)  y = Add(a, u)  z = Mul(b, u)
    }"""
    assert len(steps_of(parse_model(graph))) == 2


def test_a_dump_shows_each_pass():
    model = save_model(parse_model("g (float[8] x) => (y) { a = Exp(x) b = Exp(x) y = Div(a, b) }"))
    dump = onnxcc(model, "-o", "model.c", "--dump", "all").stdout
    after = dict(re.findall(r"(?s)## after (\w+)\n(.*?)(?=## after|\Z)", dump))
    assert (after["target"].count("exp("), after["merge"].count("exp(")) == (2, 1)
    said = onnxcc(model, "-o", "model.c", "--dump", "fuze", status=2).stderr
    assert all(name in said for name in after)
