"""The run function reads like the model: buffers have its names, and a long one has its blocks."""

import re
from pathlib import Path

import numpy as np
import pytest
from onnx import helper

from support import check, compile_model, make_model, parse_model, random
from support.program import STRICT_FLAGS, execute


def test_calls_pass_buffers_and_weights_by_name():
    graph = "g (float[9,40] x) => (y) { hidden = MatMul(x, first) y = MatMul(hidden, second) }"
    model = parse_model(graph, first=random(40, 40), second=random(40, 40, seed=1))
    for weights in "source", "embed":
        source = compile_model(model, "--target", "portable", "--weights", weights).source
        for suffix in "", "_avx2", "_avx512":
            assert f"matmul_1{suffix}(hidden, x, w_first);" in source
            assert f"matmul_1{suffix}(y, hidden, w_second);" in source


AWKWARD = ["int", "class", "expf", "gamma", "a*/b", "a.b", "a_b", "0", "v0", "i", "memory", "X"]
AWKWARD += ["status", "weights", "dims", "model_run", "NULL", "softmax_rows", "softmax_rows_avx2"]
AWKWARD += ["matmul_1", "matmul_1_avx2", "w_m", "n", "occ_size_max", "part_1", "line\nbreak"]


def test_a_buffer_may_have_any_name():
    nodes = []
    for i, (before, name) in enumerate(zip(["x", *AWKWARD], [*AWKWARD, "y"], strict=True)):
        nodes.append(helper.make_node("MatMul", [before, "m"], [f"{i}'"]))
        nodes.append(helper.make_node("Softmax", [f"{i}'"], [name]))
    inputs = {"x": random(5, 40)}
    model = make_model(
        nodes, inputs, ["y"], constants={"m": random(40, 40)}, shapes={"x": ["n", 40]}
    )
    compiled = check(model, inputs, options=["--target", "portable"])
    assert "float *const class_ = " in compiled.source
    execute("c++", "-xc++", "-Wall", "-Werror", "-fsyntax-only", compiled.path)


def layered(layers, rows, named=True):
    """Each layer can fail, and its sizes come from the caller and from the data."""
    nodes = []

    def add(scope, op, *inputs, **attributes):
        name = f"/net/{scope}/{op}_{len(nodes)}" if named else f"t{len(nodes)}"
        nodes.append(helper.make_node(op, inputs, [f"{name}_output_0"], name, **attributes))
        return nodes[-1].output[0]

    y = add("filter", "Compress", "x", "keep", axis=1) if rows == "n" else "x"
    for i in range(layers):
        skip = y = add(f"layer.{i}", "Softmax", add(f"layer.{i}", "Gather", y, "pick"))
        for _ in range(4):
            y = add(f"layer.{i}", "Softmax", add(f"layer.{i}", "MatMul", "m", y), axis=0)
        y = add(f"layer.{i}", "Add", y, skip)
    inputs = {"x": random(6, 70), "keep": random(70) > 0, "pick": np.arange(6)[::-1].copy()}
    shapes = {"x": [rows, 70]}
    return make_model(nodes, inputs, [y], constants={"m": random(6, 6)}, shapes=shapes), inputs


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        (6, ["--target", "generic", "--io-in-workspace"]),
        ("n", ["--target", "generic", "--weights", "external"]),
        ("n", ["--target", "portable"]),
    ],
)
def test_a_long_model_has_a_function_for_each_block(rows, options):
    model, inputs = layered(9, rows)
    compiled = check(model, inputs, options=options)
    blocks = re.findall(r"^OCC_STEP int part_\d+_net_layer_(\d)\(", compiled.source, re.M)
    assert blocks[:9] == list("012345678")
    assert "index" in compiled.run_error({**inputs, "pick": np.full(6, 6)})


def test_frames_stay_small_without_optimisation():
    compiled = compile_model(layered(60, 6, named=False)[0], "--target", "generic")
    flags = [*STRICT_FLAGS.split(), "-O0", "-Wframe-larger-than=1024"]
    execute("cc", *flags, "-c", compiled.path, "-o", Path("m.o"))
