"""`onnxcc ops`, for all plugins, for one operator and for a model."""

import json
import re
from pathlib import Path

import onnx

from support import BUILD, onnxcc
from support.program import save_model

MODEL = onnx.parser.parse_model("""
    <ir_version: 10, opset_import: ["" : 17, "com.acme" : 1, "own" : 1]>
    g (float[2] x, bool c) => (float[2] y) {
        a = own.Twice(x)  b = com.acme.Smooth(a)  d = Relu(b)
        y = If<then_branch = t () => (p) { p = Relu(d) },
               else_branch = f () => (q) { q = Gelu(d) }>(c)
    }
    <domain: "own", opset_import: ["" : 17]>
    Twice (x) => (y) { y = Add(x, x) }""")


def listed(*arguments, status=0):
    return json.loads(onnxcc("ops", "--json", *arguments, status=status).stdout)


def test_fusions_and_targets_follow_the_operators():
    said = onnxcc("ops").stdout
    assert re.search(r"\nFusions\n(.*\n)+  onnxcc::Conv +kernels .*cpu.so\n", said)
    assert re.search(r"\nTargets\n(.*\n)+  avx2 +x86-64 with AVX2", said)
    assert "Targets" not in onnxcc("ops", "--opset", 17).stdout
    assert "cortex-m4" in {row["name"] for row in listed("--kind", "targets")}
    assert ("Conv", "lower") in {(row["root"], row["phase"]) for row in listed("--kind=fusions")}


def test_one_operator_with_an_override():
    said = onnxcc("ops", "Conv", "--plugin-dir", BUILD / "plugins/example/board").stdout
    assert re.match(r"Conv, from .*board.so\n.*kernel_shape.*\n\nthen Conv, from .*conv.so\n", said)
    assert "dilations?: ints" in said and re.search(r"Conv +lower .*lower.so", said)
    (row,) = listed("Clip", "--opset", 6)
    assert (row["first_opset"], row["last_opset"]) == (6, 10) and "max: float" in row["signature"]
    assert listed("com.microsoft::Gelu")[0]["domain"] == "com.microsoft"
    assert "did you mean 'Conv'?" in onnxcc("ops", "Covn", status=1).stderr
    assert "'ai.onnx.ml::ZipMap'?" in onnxcc("ops", "ZipMap", status=1).stderr
    assert "cannot open absent.onnx" in onnxcc("ops", "absent.onnx", status=1).stderr


def test_what_a_model_needs():
    path = save_model(MODEL)
    done = onnxcc("ops", path, status=1)
    assert "uses 2 operators that no plugin provides" in done.stderr
    assert re.search(r"Gelu +17 +1  missing \(provided from opset 20\)", done.stdout)
    rows = listed(path, "--plugin-dir", BUILD / "plugins/example", status=1)
    assert [
        (row["name"], row["nodes"], row["plugin"] and Path(row["plugin"]).name, row["is_function"])
        for row in rows
    ] == [
        ("Add", 1, "add.so", False),
        ("Gelu", 1, None, False),
        ("If", 1, "if.so", False),
        ("Relu", 2, "relu.so", False),
        ("Smooth", 1, "acme.so", False),
        ("Twice", 1, None, True),
    ]
