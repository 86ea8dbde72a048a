"""The example plugin and the demo's network, from model to answer."""

from pathlib import Path

import numpy as np
import onnx

from support import BUILD, ROOT, assert_same, check, check_op, onnxcc, op_model, random, refusal
from support.program import execute, load_outputs, save_inputs, save_model

WITH_EXAMPLE = ["--plugin-dir", BUILD / "plugins/example"]
DIGITS = ROOT / "examples/digits"


def smoothed(x, decay):
    ages = np.arange(x.shape[-1]) - np.arange(x.shape[-1])[:, None]
    return (x @ np.where(ages >= 0, (1 - decay) * decay**ages, 0)).astype(np.float32)


def test_the_example_plugin_runs_and_folds():
    x = random(2, 3, 5)
    smooth = {"opset": 1, "options": WITH_EXAMPLE, "expected": [smoothed(x, 0.75)], "decay": 0.75}
    assert "acme_smooth(" in check_op("com.acme::Smooth", x, symbolic=[0], **smooth).source
    assert "acme_smooth(" not in check_op("com.acme::Smooth", x, constant=[0], **smooth).source


def test_the_example_plugin_is_loaded_only_when_asked_for():
    model, _ = op_model("com.acme::Smooth", np.float32(1), opset=1)
    assert "no plugin provides" in refusal(model)
    assert "no axis to smooth along" in refusal(model, *WITH_EXAMPLE)


def test_without_plugins_no_operator_is_supported():
    said = refusal(DIGITS / "digits.onnx", "--no-default-plugins")
    assert "7 operators that no plugin provides" in said


def test_run_takes_a_model_and_its_options():
    x = random(4)
    model, _ = op_model("com.acme::Smooth", x, opset=1)
    onnxcc(
        "run", save_model(model), "--inputs", save_inputs([x]), "--outputs", "out", *WITH_EXAMPLE
    )
    assert_same(load_outputs(Path("out")), [smoothed(x, 0.9)])


def test_the_demo_reads_its_sample():
    image = np.loadtxt(DIGITS / "sample.txt", np.float32).reshape(1, 1, 8, 8)
    check(onnx.load(DIGITS / "digits.onnx"), {"image": image})
    onnxcc(DIGITS / "digits.onnx", "-o", "digits.c")
    execute("cc", "-I.", DIGITS / "main.c", "digits.c", "-lm", "-o", "digits")
    assert "The digit is 8" in execute("sh", "-c", './digits <"$0"', DIGITS / "sample.txt").stdout
