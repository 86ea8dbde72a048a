"""If, Loop and Scan."""

import numpy as np
import pytest

from support import check, parse_model, random, refusal

YES, NO = np.array(True), np.array(False)
LEVELS = pytest.mark.parametrize("options", [[], ["-O0"], ["--target", "native"]])


@LEVELS
def test_nested_branches_read_outer_values_and_differ_in_size(options):
    graph = """g (float[n] x, bool c, bool d) => (y) {
        e = Exp(x)
        z = If<then_branch = t () => (p) { p = Concat<axis = 0>(e, x) },
               else_branch = f () => (q) {
                   q = If<then_branch = tt () => (r) { r = ReduceSum(e) },
                          else_branch = ff () => (s) { s = Identity(x) }>(d) }>(c)
        y = Neg(z)
    }"""
    sets = [{"x": random(5), "c": c, "d": d} for c, d in [(YES, NO), (NO, YES), (NO, NO)]]
    check(parse_model(graph), *sets, options=options)


SIZED = """g (float[n] x, bool c) => (y) {
    y = If<then_branch = fits () => (p) { p = Tanh(x) },
           else_branch = misfit () => (q) { q = Add(x, k) }>(c)
}"""


def test_a_branch_that_cannot_be_valid_is_a_status():
    model = parse_model(SIZED, k=random(3))
    for options in [], ["--dim", "n=5"]:
        compiled = check(model, {"x": random(5), "c": YES}, options=options)
        assert compiled.run_error({"x": random(5), "c": NO})


def test_a_known_condition_keeps_only_its_branch():
    model, x = parse_model(SIZED, k=random(3)), random(3)
    compiled = check(model, {"x": x}, options=["--const", "c=false"], expected=[x + random(3)])
    assert "tanhf" not in compiled.source


@pytest.mark.parametrize("order", [("then", "else"), ("else", "then")])
def test_the_rank_that_suits_what_follows_is_kept(order):
    graph = f"""g (float[2,3,1] x, bool c) => (y) {{
        z = If<{order[0]}_branch = a () => (p) {{ p = Squeeze(x, last) }},
               {order[1]}_branch = b () => (q) {{ q = Identity(x) }}>(c)
        y = Gemm(z, w)
    }}"""
    model, x = parse_model(graph, last=np.array([2]), w=random(3, 4)), random(2, 3, 1)
    squeezes = np.array(order[0] == "then")
    compiled = check(model, {"x": x, "c": squeezes}, expected=[x[..., 0] @ random(3, 4)])
    assert "branch" in compiled.run_error({"x": x, "c": ~squeezes})


@LEVELS
def test_carried_values_swap_grow_and_are_gathered(options):
    graph = """g (int64 turns, float[n] x, float[1] z) => (a, b, all) {
        a, b, all = Loop<body = f (int64 i, bool go, float[] p, float[] q) => (on, q2, p2, top) {
            on = Identity(go)  top = ReduceMax(p)  q2 = Identity(q)
            step = Cast<to = 1>(i)  more = Add(top, step)  p2 = Concat<axis = 0>(p, more)
        }>(turns, yes, x, z)
    }"""
    sets = [{"turns": np.array(t), "x": random(3), "z": random(1)} for t in (1, 2, 7, 2100)]
    check(parse_model(graph, yes=YES), *sets, options=options)


@LEVELS
def test_a_loop_ends_on_its_condition_and_nests(options):
    graph = """g (float x) => (y, all) {
        y, all = Loop<body = outer (int64 i, bool go, float p) => (on, q, seen) {
            q = Loop<body = inner (int64 j, bool going, float r) => (still, s) {
                still = Identity(going)  s = Add(r, x) }>(i, yes, p)
            on = Less(q, limit)  seen = Neg(p)
        }>("", yes, x)
    }"""
    model = parse_model(graph, yes=YES, limit=np.array(30, np.float32))
    check(model, *({"x": np.array(x, np.float32)} for x in (1, 0.3, 40)), options=options)


def test_a_carried_value_must_keep_its_type():
    graph = """g (int64 turns, float[2] x) => (y) {
        y = Loop<body = b (int64 i, bool go, float[2] p) => (on, q) {
            on = Identity(go)  q = Cast<to = 6>(p) }>(turns, "", x)
    }"""
    assert "starts as float[2], but a turn makes it int32[2]" in refusal(parse_model(graph))


@LEVELS
def test_scan_along_other_axes_and_backwards(options):
    graph = """g (float[3] start, float[3,n] x, float[n,3] z) => (last, y) {
        last, y = Scan<num_scan_inputs = 2, scan_input_axes = [1, 0], scan_output_axes = [-1],
                       scan_input_directions = [0, 1], scan_output_directions = [1],
                       body = b (float[3] s, float[3] p, float[3] q) => (next, out) {
                           both = Mul(p, q)  next = Add(s, both)  out = Sub(next, p) }>(start, x, z)
    }"""
    sets = [{"start": random(3), "x": random(3, n), "z": random(n, 3)} for n in (1, 6)]
    assert "max_" not in check(parse_model(graph), *sets, options=options).header


def test_scan_at_opset_8_stops_each_sequence_at_its_length():
    graph = """g (int64[2] lengths, float[2,3] start, float[2,4,3] x) => (last, y) {
        last, y = Scan<num_scan_inputs = 1, directions = [1],
                       body = b (float[3] s, float[3] p) => (next, out) {
                           next = Add(s, p)  out = Identity(next) }>(lengths, start, x)
    }"""
    inputs = {"lengths": np.array([4, 2]), "start": random(2, 3), "x": random(2, 4, 3)}
    check(parse_model(graph, 8), inputs)


SPELLING_LOOPS = """g (int64 turns, string[2] start) => (last, all) {
    last, all = Loop<body = outer (int64 i, bool go, string[2] p) => (on, q, seen) {
        on = Identity(go)  digits = Cast<to = 8>(i)  seen = StringConcat(digits, p)
        q = Loop<body = inner (int64 j, bool going, string[2] r) => (still, s) {
            still = Identity(going)  letter = Cast<to = 8>(j)  s = StringConcat(r, letter)
        }>(i, yes, seen)
    }>(turns, yes, start)
}"""


@LEVELS
def test_strings_that_are_made_in_a_loop_outlast_their_turn(options):
    start = np.array(["é", ""], object)
    sets = [{"turns": np.array(turns), "start": start} for turns in (1, 4, 40)]
    check(parse_model(SPELLING_LOOPS, yes=YES), *sets, options=options)


def test_weights_that_a_loop_passes_along_are_packed_when_compiling():
    graph = """g (int64 turns, float[n,24] x) => (y, same, grown) {
        y, same, grown = Loop(turns, , x, weights, start) <body = b (
            int64 i, bool go, float[n,24] h, float[24,24] w, float[24] bias
        ) => (bool more, float[n,24] next, float[24,24] kept, float[24] doubled) {
            more = Identity(go)  kept = Identity(w)  doubled = Add(bias, bias)
            product = MatMul(h, w)  sum = Add(product, bias)  next = Tanh(sum)
        }>
    }"""
    model = parse_model(graph, weights=random(24, 24) / 4, start=random(24))
    sets = [{"turns": np.array(turns), "x": random(n, 24)} for turns, n in ((3, 5), (0, 1), (1, 1))]
    assert "pack_panels(" not in check(model, *sets, options=["--target", "native"]).source
