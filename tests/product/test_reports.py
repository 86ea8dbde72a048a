"""bench and inspect."""

import json
import os
import pty
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

from support import BUILD, compile_model, onnxcc, op_model, parse_model, random
from support.data import small_network
from support.program import save_inputs, save_model

MACS = [4 * 4 * 4 * 18, 64 * 5]


def report(command, model, *options):
    return json.loads(onnxcc(command, save_model(model), "--json", *options).stdout)


@pytest.mark.parametrize("options", [[], ["--target", "native"], ["-O0"], ["--program-memory"]])
def test_kernels_and_formulas_count_the_same_work(options):
    steps = report("inspect", small_network()[0], *options)["steps"]
    assert [step["macs"] for step in steps if step["macs"]] == MACS


def test_a_transposed_convolution_counts_only_the_inputs_that_reach_an_output():
    operands = random(1, 3, 200), random(3, 5, 4)
    model, _ = op_model("ConvTranspose", *operands, constant=[1], strides=[2], pads=[1, 1])
    assert sum(step["macs"] for step in report("inspect", model)["steps"]) == 200 * 3 * 5 * 4


def test_bench_times_each_step_at_the_inputs_sizes():
    model, inputs = small_network("n")
    options = ["--seconds", 0, "--inputs", save_inputs(inputs), "--weights", "external"]
    times = report("bench", model, *options)
    assert times["macs"] == 3 * sum(MACS)
    assert 0 < times["fastest_seconds"] <= times["median_seconds"]
    assert all(step["calls"] == 1 and step["seconds"] > 0 for step in times["steps"])
    assert "onnxcc_lap" not in compile_model(model).source.lower()


def test_bench_counts_at_the_sizes_that_data_gives_and_sums_by_operator():
    layers = " ".join(f"h{i + 1} = MatMul(h{i}, w)" for i in range(30))
    graph = f"""g (float[500,4] x, bool[500] keep) => (h30) {{
        h0 = Compress<axis = 0>(x, keep) {layers} }}"""
    inputs = save_inputs([random(500, 4), np.arange(500) < 3])
    options = ["--target", "generic", "--inputs", inputs, "--seconds", 0]
    table = onnxcc("bench", save_model(parse_model(graph, w=random(4, 4))), *options).stdout
    summary = table.split("\n\n")[0].splitlines()
    assert [row.split()[0] for row in summary if row.endswith(" MatMul")] == ["30"]
    assert "1.44 k multiply-accumulates" in table


def test_bench_counts_the_turns_of_a_loop_on_random_inputs():
    model = parse_model("""g (float[n,n] x) => (float[n,n] y) {
        turns = Constant<value_int = 100>()
        y = Loop(turns, , x) <body = turn (int64 i, bool go, float[n,n] a) => (bool on, b) {
            on = Identity(go)
            b = MatMul(a, x)
        }>
    }""")
    table = onnxcc("bench", save_model(model), "--dim", "n=1..2", "--seconds", 0).stdout
    assert "100 x MatMul" in table and "800 multiply-accumulates" in table and "at n=2" in table


def test_inspect_agrees_with_the_generated_code():
    model, _ = small_network()
    facts, compiled = report("inspect", model), compile_model(model, "--target", "portable")
    assert f"_WORKSPACE_BYTES {facts['workspace_bytes']}\n" in compiled.header
    assert f"weights    {facts['weight_bytes']} bytes" in compiled.summary
    assert facts["inputs"] == [{"name": "x", "type": "float", "shape": [1, 2, 6, 6], "bytes": 288}]
    assert (
        max(each["offset"] + each["bytes"] for each in facts["buffers"]) <= facts["workspace_bytes"]
    )
    assert 0 < max(step["live_bytes"] for step in facts["steps"]) <= facts["workspace_bytes"]


def test_inspect_names_the_plugin_that_won():
    model, _ = op_model("com.acme::Smooth", random(4), opset=1, symbolic=[0])
    done = onnxcc("inspect", save_model(model), "--plugin-dir", BUILD / "plugins/example")
    assert re.search(r"com\.acme::Smooth +1 +1 +\S+/example/acme\.so", done.stdout)
    assert "'d0_0' is taken to be 1" in done.stderr


def test_a_models_text_stays_text():
    model, _ = small_network()
    name = model.graph.node[0].name = '</script><!--"\\\033[2J é'
    assert name in report("inspect", model)["steps"][0]["nodes"]
    assert "\033" not in onnxcc("inspect", save_model(model)).stdout


def test_long_work_shows_progress_only_on_a_terminal():
    Path("slow").write_text('#!/bin/sh\nsleep 0.8\nexec cc "$@"\n')
    Path("slow").chmod(0o755)
    arguments = ["bench", save_model(op_model("Relu", random(2))[0]), "--seconds", "0"]
    screen, terminal = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "CC": "./slow"}
    subprocess.run([BUILD / "bin/onnxcc", *arguments], stderr=terminal, env=environment, check=True)
    shown = os.read(screen, 1 << 16)
    assert b"\ronnxcc: running the C compiler" in shown and shown.endswith(b"\r\033[K")
    assert onnxcc(*arguments, CC="./slow").stderr == ""
