"""Formulas that computers run in another form than the plain loop."""

import numpy as np
import pytest

from support import assert_same, compile_model, parse_model, random
from support.nets import Net, functions_of
from support.targets import VECTOR_TARGETS, emulated_arm  # noqa: F401

on_computers = pytest.mark.parametrize("target", ["portable", *VECTOR_TARGETS])


@on_computers
def test_transposes_go_by_squares(target):
    graph = """g (float[2,37,m] x, uint8[3,45,19] b, float[150,17] tall) => (y, c, wide) {
        y = Transpose<perm = [0, 2, 1]>(x) c = Transpose<perm = [0, 2, 1]>(b) wide = Transpose(tall)
    }"""
    compiled = compile_model(parse_model(graph), "--target", target)
    assert {"transpose_floats", "transpose_bytes"} <= functions_of(compiled)
    b = np.random.default_rng(0).integers(0, 256, (3, 45, 19), np.uint8)
    for m in 3, 50:
        inputs = [random(2, 37, m), b, random(150, 17)]
        assert_same(compiled.run(inputs), [x.swapaxes(-1, -2) for x in inputs], 0, 0)


@on_computers
def test_a_channels_first_image_is_transposed_into_bands(target):
    net = Net()
    net.outputs.append(net.conv(net.input(1, 21, 5, 19), 21, 1, 3, 3, group=21, pads=[1, 1, 1, 1]))
    net.outputs.append(net.conv(net.input(1, 3, 4, 37), 32, 3, 3, 3, pads=[1, 1, 1, 1]))
    assert {"transpose_floats", "interleave_three"} <= net.check(target)


@pytest.mark.parametrize("target", ["portable", *VECTOR_TARGETS])
def test_stores_convert_as_casts_do(target, monkeypatch):
    halves = np.arange(2**16, dtype=np.uint16).view(np.float16).astype(np.float32)
    near = halves.view(np.uint32)[:, None] + np.uint32([0, 1, 4095, 4096, 4097])
    edges = np.float32([2**-25, 3 * 2**-25, 2**31, 2**31 - 128, 2**24 - 1, 1e30, 98303.5])
    x = np.concatenate([near.view(np.float32).ravel(), edges, -edges, random(999) * 1e9])
    graph = f"g (float[{x.size}] x) => (h, i) {{ h = Cast<to = 10>(x) i = Cast<to = 6>(x) }}"
    compiled = compile_model(parse_model(graph), "--target", target)
    assert {"vf_store_float16_n", "vf_store_int32_n"} <= functions_of(compiled)
    if target == "portable":  # the wider variants are hidden, as they have instructions for halves
        usual = compiled.flags()
        monkeypatch.setattr(compiled, "flags", lambda: f"{usual} -D__builtin_cpu_supports(x)=0")
    with np.errstate(all="ignore"):
        whole = np.clip(np.nan_to_num(np.float64(x)), -(2**31), 2**31 - 1).astype(np.int32)
        assert_same(compiled.run([x]), [np.float16(x), whole], 0, 0)


@on_computers
def test_logic_quotients_and_positions(target):
    graph = """g (bool[5,21] p, bool[21] q, bool[5,1] r, int32[64] a, int32[64] b, float[7,37] x)
        => (logic, quotient, first, last) {
        n = Not(p) both = And(n, q) either = Or(both, r) logic = Xor(either, p) quotient = Div(a, b)
        first = ArgMax<keepdims = 0>(x) last = ArgMin<keepdims = 0, select_last_index = 1>(x) }"""
    compiled = compile_model(parse_model(graph), "--target", target)
    assert {"scalar_div_int32", "vf_store_int64_n"} <= functions_of(compiled)
    assert "&&" not in compiled.source.split("/* Not, And")[1].split("\n}")[0]
    p, q, r = random(5, 21) > 0, random(21) > 0, np.arange(5)[:, None] == 2
    edges = np.int32([-(2**31), 1 - 2**31, -7, -1, 0, 3, 2**31 - 2, 2**31 - 1])
    a, b = np.repeat(edges, 8), np.tile(edges, 8)
    exact = np.abs(np.int64(a)) // np.maximum(np.abs(np.int64(b)), 1) * np.sign(a) * np.sign(b)
    x = np.round(random(7, 37))
    x[3, 20] = np.nan
    expected = [(~p & q | r) ^ p, exact.astype(np.int32), x.argmax(0), 6 - x[::-1].argmin(0)]
    assert_same(compiled.run([p, q, r, a, b, x]), expected, 0, 0)


@pytest.mark.parametrize("target", ["native"])
def test_sums_of_doubles_are_kept_in_parts(target):
    graph = """g (double[3,n] x, double[2,56] whole, double[2,43] odd) => (a, b, c) {
        a = ReduceSum(x, last) b = ReduceSumSquare(whole, last) c = ReduceSum(odd, last) }"""
    compiled = compile_model(parse_model(graph, last=np.int64([1])), "--target", target)
    assert compiled.source.count("[8] = {0};") == 3
    for n in 5, 2077:
        x, whole, odd = (random(*s, dtype=np.float64) for s in ((3, n), (2, 56), (2, 43)))
        expected = [each.sum(1, keepdims=True) for each in (x, whole**2, odd)]
        assert_same(compiled.run([x, whole, odd]), expected, 1e-12, 1e-12)
