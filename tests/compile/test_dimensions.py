"""What a model's own rules say of its dimensions, and the names that a user gives them."""

import re
from pathlib import Path

import numpy as np
import pytest

from support import check, compile_model, onnxcc, parse_model, random, refusal
from support.program import execute


def ints(*values):
    return np.array(values, np.int64)


def exit_status(compiled, body):
    Path("main.c").write_text(f'#include "model.h"\nint main(void) {{ {body} }}\n')
    folder = compiled.path.parent
    execute("cc", *compiled.flags().split(), "-I", folder, "main.c", compiled.path, "-lm")
    return execute("./a.out", status=None).returncode


def open_channels(shape):
    graph = f"g (float[{shape}] x) => (y) {{ positive = Relu(x)  y = Conv(positive, w) }}"
    return parse_model(graph, w=random(8, 3, 3, 3))


@pytest.mark.parametrize("target", ["generic", "native"])
def test_a_dimension_that_the_weights_fix_is_that_number(target):
    options, feed = ["--target", target], {"x": random(1, 3, 9, 9)}
    implied = check(open_channels("1,c,9,9"), feed, options=options)
    fixed = compile_model(open_channels("1,3,9,9"), *options)

    def steps(compiled):
        return re.findall(r"^OCC_STEP void .*?^}", compiled.source, re.M | re.S)

    assert steps(implied) == steps(fixed) != []
    assert "float[1,3,9,9]" in implied.run_error({"x": random(1, 4, 9, 9)})


def test_its_field_may_be_left_zero_but_not_be_wrong():
    body = """static model_workspace workspace; static float x[243], y[392];
        model_dims blank = {0}, right = {3}, wrong = {4};
        return model_run(&workspace, &blank, x, y) || model_run(&workspace, &right, x, y) ||
               model_run(&workspace, &wrong, x, y) != MODEL_BAD_DIMS;"""
    assert exit_status(compile_model(open_channels("1,c,9,9"), "--dim", "c=1..8"), body) == 0


def test_dimensions_that_must_agree_are_still_checked():
    graph = """g (float[a,2] x, float[b,2] z, float[total] mask) => (y) {
        wide = Concat<axis = 1>(x, z)  tall = Concat<axis = 0>(x, z)  y = MatMul(mask, tall) }"""
    feed = {"x": random(3, 2), "z": random(3, 2, seed=1), "mask": random(6)}
    compiled = check(parse_model(graph), feed)
    assert "must be a * 2" in compiled.header
    for wrong in {"z": random(0, 2)}, {"z": random(2, 2), "mask": random(5)}, {"mask": random(7)}:
        assert "dimensions" in compiled.run_error({**feed, **wrong})


def test_what_a_branch_checks_does_not_hold_outside_it():
    graph = """g (float[n] x, bool c) => (y, z) {
        y = If<then_branch = t () => (p) { p = MatMul(x, k) },
               else_branch = f () => (q) { q = ReduceSum<keepdims = 0>(x) }>(c)
        z = Neg(x) }"""
    sets = [{"x": random(n), "c": np.array(n == 3)} for n in (3, 5)]
    compiled = check(parse_model(graph, k=random(3)), *sets)
    assert "dimensions" in compiled.run_error({"x": random(5), "c": np.array(True)})


def test_rules_that_contradict_each_other_are_refused_with_a_hint():
    graph = "g (float[1,n] x, float[1,n] z) => (a, b) { a = MatMul(x, k)  b = MatMul(z, m) }"
    model = parse_model(graph, k=random(3, 2), m=random(4, 2))
    said = refusal(model)
    assert "n = 3" in said and "--input-shape" in said
    check(model, {"x": random(1, 3), "z": random(1, 4)}, options=["--input-shape", "z=1,other"])


ATTENTION = """g (float[batch,{0},3] queries, float[batch,{0},3] keys) => (y) {{
    turned = Transpose<perm = [0, 2, 1]>(keys)  y = MatMul(queries, turned) }}"""


@pytest.mark.parametrize(
    ("label", "options"),
    [
        ("length", ["--input-shape", "keys=batch,source,3", "--dim", "source=1..9"]),
        ("length", ["--input-shape", "keys=2,?,3"]),
        ("None", []),
    ],
)
def test_one_label_on_two_lengths(label, options):
    feed = {"queries": random(2, 4, 3), "keys": random(2, 7, 3)}
    check(parse_model(ATTENTION.format(label)), feed, options=options)


def test_names_that_do_not_fit():
    model = parse_model(ATTENTION.format("length"))
    assert "fixes it at 3" in refusal(model, "--input-shape", "keys=batch,source,depth")
    for shape in "keys=1xnx3", "keys=a,,3", "keys=a,b,", "keys=-1,b,3":
        assert "batch,length,3" in onnxcc("m.onnx", "--input-shape", shape, status=2).stderr


def test_a_check_stops_conditions_from_piling_up():
    """Each layer cuts its causal mask from a table, as GPT-2's does."""
    layer = """all{0} = Concat<axis = 0>(past, x{0})  end{0} = Shape<end = 1>(all{0})
        rows{0} = Slice(table, start, end{0})  mask{0} = Slice(rows{0}, zero, end{0}, one)
        keys{0} = Transpose(all{0})  scores{0} = MatMul(x{0}, keys{0})
        seen{0} = Where(mask{0}, scores{0}, hidden)  shares{0} = Softmax(seen{0})
        x{1} = MatMul(shares{0}, all{0})"""
    layers = " ".join(layer.format(i, i + 1) for i in range(6))
    graph = (
        f"g (float[p,4] past, float[s,4] x0) => (x6) {{ start = Shape<end = 1>(past) {layers} }}"
    )
    table = np.tri(64, dtype=bool)
    model = parse_model(graph, table=table, zero=ints(0), one=ints(1), hidden=np.float32(-1e9))
    sets = [{"past": random(p, 4), "x0": random(s, 4)} for p, s in [(0, 2), (63, 1), (9, 20)]]
    compiled = check(model, *sets, options=["--dim", "p=0..70", "--dim", "s=1..20"])
    assert "x6: float[s,4]" in compiled.summary
    assert int(re.search(r"WORKSPACE_BYTES (\d+)", compiled.header)[1]) < 100_000
    assert "dimensions" in compiled.run_error({"past": random(64, 4), "x0": random(1, 4)})


@pytest.mark.parametrize(("start", "end"), [(-1, 2**62), (-3, 2**62), (2, 7)])
def test_sizes_that_nest_in_every_layer(start, end):
    layer = "q{0} = Slice(x{0}, start, end)  r{0} = Tanh(q{0})  x{1} = Concat<axis = 0>(x{0}, r{0})"
    layers = " ".join(layer.format(i, i + 1) for i in range(70))
    model = parse_model(
        f"g (float[n,2] x0) => (x70) {{ {layers} }}", start=ints(start), end=ints(end)
    )
    compiled = check(model, *({"x0": random(n, 2)} for n in (0, 3, 11)))
    assert len(compiled.source) < 200_000


def test_a_thousand_columns_with_no_names():
    names = [f"c{i}" for i in range(1100)]
    inputs = ", ".join(f"float[?,1] {name}" for name in names)
    model = parse_model(f"g ({inputs}) => (y) {{ y = Concat<axis = 1>({', '.join(names)}) }}")
    assert "y: float[c0_0,1100]" in compile_model(model).summary
