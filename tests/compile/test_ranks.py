"""Ranks that a model leaves to run time: of branches, of loops' states, and of a bare Squeeze."""

import numpy as np
import pytest

from support import check, parse_model, random, refusal

YES, NO = np.array(True), np.array(False)
LEVELS = pytest.mark.parametrize("options", [[], ["-O0"], ["--target", "native"]])

EITHER = """If<then_branch = t () => (a) { a = ReduceMin<keepdims = 0>(x) },
               else_branch = f () => (b) { b = ReduceMax<keepdims = 1>(x) }>"""


@LEVELS
def test_one_element_keeps_the_rank_of_the_branch_that_ran(options):
    graph = f"""g (bool c, bool d, float[3] x) => (ranks, scaled) {{
        r = {EITHER}(c)
        s = If<then_branch = outer () => (p) {{ p = {EITHER}(d) }},
               else_branch = plain () => (q) {{ q = Neg(r) }}>(c)
        both = Add(r, s)  scaled = Mul(both, x)
        shape_r = Shape(r)  shape_s = Shape(s)  shape_both = Shape(both)
        ranks = Concat<axis = 0>(shape_r, marker, shape_s, marker, shape_both)
    }}"""
    sets = [{"c": c, "d": d, "x": random(3)} for c in (YES, NO) for d in (YES, NO)]
    check(parse_model(graph, marker=np.array([-1])), *sets, options=options)


def test_a_rank_that_a_reader_cannot_take_is_a_status():
    graph = f"g (bool c, float[3] x) => (y) {{ r = {EITHER}(c)  y = Concat<axis = 0>(r, x) }}"
    x = random(3)
    compiled = check(parse_model(graph), {"c": NO, "x": x}, expected=[np.append(x.max(), x)])
    assert "branch" in compiled.run_error({"c": YES, "x": x})


def test_an_output_of_either_rank_has_the_declared_one_or_else_a_status():
    x = random(3)
    declared = parse_model(f"g (bool c, float[3] x) => (float[1] y) {{ y = {EITHER}(c) }}")
    check(declared, {"c": YES, "x": x}, expected=[x.min(keepdims=True)])
    silent = parse_model(f"g (bool c, float[3] x) => (y) {{ y = {EITHER}(c) }}")
    assert "branch" in check(silent, {"c": YES, "x": x}).run_error({"c": NO, "x": x})


@pytest.mark.parametrize("counter", ["int64", "int64[1]"])
@pytest.mark.parametrize("condition", ["bool", "bool[1]"])
def test_a_loops_counter_and_condition_have_their_declared_ranks(counter, condition):
    graph = f"""g (float[4,3] x) => (rows, flags) {{
        rows, flags = Loop<body = b ({counter} i, {condition} go) => (on, row, flag) {{
            on = Identity(go)  row = Gather(x, i)  flag = Not(go) }}>(turns, yes)
    }}"""
    yes = YES if condition == "bool" else YES[None]
    check(parse_model(graph, turns=np.array(4), yes=yes), {"x": random(4, 3)})


RUNNING_SUM = """g (int64 turns, float[5,n] x) => (total, ranks) {
    total, ranks = Loop<body = b (int64 i, bool go, sum) => (on, more, rank) {
        on = Identity(go)  row = Gather(x, i)  more = Add(sum, row)
        shape = Shape(sum)  rank = Size(shape) }>(turns, yes, start)
}"""


@LEVELS
def test_a_state_gains_rank_in_the_first_turn(options):
    model, x = parse_model(RUNNING_SUM, yes=YES, start=np.float32(0.5)), random(5, 3)
    sets = [{"turns": np.array(turns), "x": x} for turns in (1, 5)]
    assert "branch" in check(model, *sets, options=options).run_error([np.array(0), x])


def test_one_element_keeps_its_first_rank_if_no_turn_is_taken():
    graph = """g (int64 turns, float[1] x) => (y) {
        last = Loop<body = b (int64 i, bool go, sum) => (on, more) {
            on = Identity(go)  more = Add(sum, x) }>(turns, yes, start)
        shape = Shape(last)  rank = Size(shape)  real = Cast<to = 1>(rank)
        value = ReduceSum<keepdims = 0>(last)  y = Add(real, value)
    }"""
    model = parse_model(graph, yes=YES, start=np.float32(0.25))
    check(model, *({"turns": np.array(turns), "x": random(1)} for turns in (0, 1, 3)))


def test_a_rank_that_grows_in_every_turn_is_refused():
    graph = """g (int64 turns, float[1] x) => (y) {
        y = Loop<body = b (int64 i, bool go, p) => (on, q) {
            on = Identity(go)  q = Unsqueeze(p, front) }>(turns, "", x)
    }"""
    assert "only the first may change a rank" in refusal(parse_model(graph, front=np.array([0])))


@pytest.mark.parametrize(
    "rest",
    [
        "(y) { flat = Squeeze(x)  y = Gemm(flat, w) }",
        "(float[?,4] y) { flat = Squeeze(x)  y = Neg(flat) }",
    ],
)
def test_a_bare_squeeze_takes_the_batch_for_one_if_the_model_needs_that(rest):
    model = parse_model(f"g (float[batch,time,4] x) => {rest}", w=random(4, 2))
    compiled = check(model, {"x": random(1, 5, 4)}, {"x": random(1, 2, 4)})
    assert compiled.run_error({"x": random(2, 5, 4)})
    assert "dimensions" in compiled.run_error({"x": random(1, 1, 4)})


def test_and_if_a_later_rule_contradicts_any_other_size():
    graph = "g (float[batch,4] x) => (y) { flat = Squeeze(x)  y = Reshape(flat, square) }"
    check(parse_model(graph, square=np.array([2, 2])), {"x": random(1, 4)})


def test_but_otherwise_keeps_it():
    model = parse_model("g (float[batch,1,4] x) => (y) { y = Squeeze(x) }")
    assert "dimensions" in check(model, {"x": random(3, 1, 4)}).run_error({"x": random(1, 1, 4)})
