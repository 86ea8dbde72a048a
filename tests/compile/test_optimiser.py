"""What the optimiser saves, seen in the generated code, with results checked as well."""

import re

import numpy as np
import pytest

from support import check, parse_model, random


def steps(compiled):
    """The functions that the run calls."""
    body = compiled.source.split("int model_run(")[1].split("\n}\n")[0]
    return re.findall(r"^ +(?:status = )?(\w+)\(", body, re.MULTILINE)


def workspace(compiled):
    return int(re.search(r"WORKSPACE_BYTES (\d+)", compiled.header)[1])


CHAIN = "g (float[64,64] x) => (y) { a = Exp(x) b = Transpose(a) c = Add(b, k) y = Relu(c) }"


def test_an_element_wise_chain_is_one_step_unless_told_otherwise():
    model, x = parse_model(CHAIN, k=random(64)), {"x": random(64, 64)}
    fused, plain = check(model, x), check(model, x, options=["-O0"])
    assert len(steps(fused)) == 1
    assert workspace(fused) < 64
    assert len(steps(plain)) == 4
    assert workspace(plain) == 3 * 64 * 64 * 4


def test_a_decomposed_layer_norm_is_one_step():
    graph = """g (float[5,48] x) => (y) {
        mean = ReduceMean<axes = [-1]>(x)  gap = Sub(x, mean)  square = Mul(gap, gap)
        variance = ReduceMean<axes = [-1]>(square)  deviation = Sqrt(variance)
        y = Div(gap, deviation)
    }"""
    assert len(steps(check(parse_model(graph, 13), {"x": random(5, 48)}))) == 1


def test_costly_work_is_not_repeated_along_a_broadcast():
    graph = "g (float[32] x, float[16,32] z) => (y) { e = Exp(x) y = Add(z, e) }"
    assert len(steps(check(parse_model(graph), {"x": random(32), "z": random(16, 32)}))) == 2


def test_buffers_are_reused_and_repeated_layers_share_a_function():
    layers = " ".join(f"t{i + 1} = MatMul(t{i}, w{i})" for i in range(8))
    weights = {f"w{i}": random(4, 4, seed=i) / 2 for i in range(8)}
    model = parse_model(f"g (float[4,4] t0) => (t8) {{ {layers} }}", **weights)
    compiled = check(model, {"t0": random(4, 4)})
    assert len(set(steps(compiled))) == 1
    assert workspace(compiled) <= 2 * 64


def test_constants_fold_and_dead_nodes_go():
    graph = """g (float[300] x) => (y) {
        wide = Cast<to = 1>(k)  root = Sqrt(wide)  dead = Tanh(x)  y = Add(x, root)
    }"""
    compiled = check(parse_model(graph, k=np.arange(300)), {"x": random(300)})
    assert "sqrtf" not in compiled.source
    assert "tanhf" not in compiled.source


def test_folding_never_enlarges_the_weights():
    graph = "g (float[500,40] x) => (y) { wide = Expand(k, shape) y = Add(x, wide) }"
    model = parse_model(graph, k=random(40), shape=np.array([500, 40]))
    assert "weights    160 bytes" in check(model, {"x": random(500, 40)}).summary


def test_a_constant_can_be_both_folded_further_and_left_to_the_run():
    graph = """g (float[80,80] x) => (y, z) {
        wide = Cast<to = 1>(k)  turned = Transpose(wide)
        y = Add(x, turned)  total = ReduceSum<keepdims = 0>(turned, axis)  z = Add(x, total)
    }"""
    model = parse_model(graph, k=random(80, 80, dtype=np.float16), axis=np.array([0]))
    check(model, {"x": random(80, 80)}, atol=1e-4)


def test_equal_weights_are_stored_once():
    graph = "g (float[100] x) => (y) { a = Mul(x, p) y = Add(a, q) }"
    model = parse_model(graph, p=random(100), q=random(100))
    assert "weights    400 bytes" in check(model, {"x": random(100)}).summary


@pytest.mark.parametrize("outputs", ["y", "y, c"])
def test_padding_and_batch_norm_go_into_a_conv(outputs):
    graph = f"""g (float[1,2,6,5] x) => ({outputs}) {{
        p = Pad(x, pads)  c = Conv<pads = [0, 1, 0, 0], strides = [2, 1]>(p, w)
        y = BatchNormalization(c, scale, bias, mean, variance)
    }}"""
    parameters = {name: random(3, seed=i) for i, name in enumerate(["scale", "bias", "mean"])}
    pads = np.array([0, 0, 1, 0, 0, 0, 2, 1])
    model = parse_model(
        graph, pads=pads, w=random(3, 2, 3, 3), variance=random(3) ** 2, **parameters
    )
    compiled = check(model, {"x": random(1, 2, 6, 5)})
    assert len(steps(compiled)) == len(outputs.split())


def test_a_chain_of_windows_is_never_fused_whatever_its_likely_sizes():
    graph = """g (float[1,2,n] x) => (y) {
        few = Slice(x, start, end, axis)  a = Conv<pads = [1, 1]>(few, w)
        b = Conv<pads = [1, 1]>(a, w)  y = Conv<pads = [1, 1]>(b, w)
    }"""
    model = parse_model(
        graph, w=random(2, 2, 3), start=np.array([500]), end=np.array([9999]), axis=np.array([2])
    )
    assert len(steps(check(model, {"x": random(1, 2, 520)}))) >= 3


@pytest.mark.parametrize("rows", [128, 151, "n"])
def test_a_long_transpose_goes_in_blocks(rows):
    graph = f"g (float[2,{rows},3,19] x) => (y) {{ t = Transpose<perm = [0,3,1,2]>(x) y = Exp(t) }}"
    sets = [{"x": random(2, n, 3, 19)} for n in ([rows] if rows != "n" else [0, 1, 11, 75])]
    compiled = check(parse_model(graph), *sets, options=["--target", "native"])
    assert re.search(r"\b[ijk] \* 32\b", compiled.source)
