"""The limits of docs/limits.md that the readers' tests do not reach, and models at their size."""

import os
from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx import helper

from support import check, compile_model, make_model, parse_model, random, refusal
from support.program import SANITIZE

FUNCTIONS = {"": 21, "f": 1}
FUNCTION_HEAD = '<domain: "f", opset_import: ["": 21, "f": 1]>'


def test_rank():
    sixteen = f"float[{','.join('1' * 16)}]"
    assert "16 axes" in refusal(parse_model(f"g (float[{','.join('1' * 17)}] x) => (x) {{}}"))
    grown = parse_model(f"g ({sixteen} x) => (y) {{ [up] y = Unsqueeze(x, k) }}", k=np.array([0]))
    assert "'up'" in (said := refusal(grown)) and "16 axes" in said


@pytest.mark.parametrize("sizes", [[2**26, 2**26], [2**62, 2**62], [2**32] * 3, [0, 2**62, 4]])
@pytest.mark.parametrize("node", ["ConstantOfShape(k)", "Expand(x, k)", "Reshape(x, k)"])
def test_sizes_do_not_overflow(node, sizes):
    model = parse_model(f"g (float[1] x) => (y) {{ [big] y = {node} }}", k=np.array(sizes))
    assert "'big'" in refusal(model)


def test_a_fixed_workspace():
    graph = "g (float[1048576,1048576] x) => (y) { square = MatMul(x, x) y = MatMul(square, x) }"
    assert "limit of 2^40" in refusal(parse_model(graph))


@pytest.mark.parametrize("node", ["ConstantOfShape(shape)", "Expand(row, shape)"])
def test_a_huge_constant_is_not_materialised(node):
    graph = f"""g (float[2,4] x) => (y) {{
        huge = {node}  corner = Slice(huge, start, end)  y = Add(x, corner) }}"""
    row, x = random(4), random(2, 4)
    constants = {"shape": np.array([2**40, 4]), "start": np.array([5]), "end": np.array([7])}
    model = parse_model(graph, row=row, **constants)
    check(model, {"x": x}, expected=[x + row * ("row" in node)])


@pytest.mark.parametrize(
    ("node", "shape"),
    [
        ("ReduceSum(huge)", [2**36, 4]),
        ("Softmax(huge)", [2**25, 4]),
        ("MaxPool<kernel_shape = [2000, 1]>(huge)", [1, 1, 2**20, 4]),
        ("Gemm<transB = 1>(huge, huge)", [2**21, 4]),
        ("Det(huge)", [2**19, 4, 4]),
    ],
)
def test_a_fold_that_would_take_long_is_left_to_the_run(node, shape):
    graph = f"g () => (y) {{ huge = Expand(row, shape) y = {node} }}"
    model = parse_model(graph, row=random(4), shape=np.array(shape))
    assert "weights    16 bytes" in compile_model(model).summary


def test_so_are_folds_that_would_take_long_together():
    """All but the last are not needed, so they cost no time but use up the allowance."""
    sums = " ".join(f"sum{i} = ReduceSum(huge)" for i in range(1101))
    graph = f"g () => (sum1100) {{ huge = Expand(row, shape) {sums} }}"
    model = parse_model(graph, row=random(4), shape=np.array([2**22, 4]))
    assert "weights    16 bytes" in compile_model(model).summary


def test_nesting_of_functions():
    graph = "g (float[2] x) => (y) { y = f.F0(x) }"
    for i in range(101):
        graph += f"{FUNCTION_HEAD} F{i} (a) => (b) {{ b = f.F{i + 1}(a) }}"
    graph += f"{FUNCTION_HEAD} F101 (a) => (b) {{ b = Neg(a) }}"
    assert "limit of 100" in refusal(parse_model(graph, FUNCTIONS))


def test_more_operands_than_an_expression_has_levels():
    x = random(2)
    check(make_model([helper.make_node("Sum", ["x"] * 1200, ["y"])], {"x": x}), {"x": x}, rtol=1e-3)


@pytest.mark.skipif(SANITIZE, reason="copying 2 GiB takes long enough once")
def test_weights_above_2_gib():
    rows, last_row = 2**19 + 8, random(1024)
    with open("weights.data", "wb") as sparse:
        sparse.seek((rows - 1) * last_row.nbytes)
        sparse.write(last_row.tobytes())
    model = parse_model("g (int64[2] pick) => (y) { y = Gather(table, pick) }")
    table = model.graph.initializer.add(name="table", data_type=1, dims=[rows, 1024])
    table.data_location = onnx.TensorProto.EXTERNAL
    table.external_data.add(key="location", value="weights.data")
    Path("model.onnx").write_bytes(model.SerializeToString())
    compiled = compile_model(Path("model.onnx"), "--weights", "external")
    try:
        assert compiled.path.with_suffix(".bin").stat().st_size > 2**31
        (picked,) = compiled.run([np.array([rows - 1, 0])])
    finally:
        os.remove(compiled.path.with_suffix(".bin"))
    assert np.array_equal(picked, [last_row, 0 * last_row])
