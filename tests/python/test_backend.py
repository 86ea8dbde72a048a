"""ONNX's own test runner on onnxcc.backend. ONNXCC_BACKEND_CASES=all makes the full run."""

import os
import random
import unittest
import warnings

import numpy as np
import onnx
import onnx.backend.test
import pytest
from onnx.backend.test.loader import load_model_tests

import onnxcc.backend
from conformance.verdict import compare

QUICK = {"target": "generic", "cflags": "-O0"}


def arrays_of(values):
    convert = onnx.numpy_helper.to_array
    return [convert(each) if isinstance(each, onnx.TensorProto) else each for each in values]


def compare_as_the_spec_allows(case):
    prepared = onnxcc.backend.prepare(case.model, **QUICK)
    for inputs, outputs in case.data_sets:
        given, tolerances = arrays_of(inputs), {"rtol": case.rtol, "atol": case.atol}
        compare(case.model, given, arrays_of(outputs), list(prepared.run(given)), tolerances)


def test_node_cases(monkeypatch):
    monkeypatch.setenv("ONNXCC_CACHE_SIZE", "2M")
    with warnings.catch_warnings(action="ignore"):
        cases = sorted(load_model_tests(kind="node"), key=lambda case: case.name)
    count = os.environ.get("ONNXCC_BACKEND_CASES", "24")
    cases = cases if count == "all" else random.Random(0).sample(cases, int(count))
    keywords = {case.name: QUICK for case in cases}
    runner = onnx.backend.test.BackendTest(onnxcc.backend, test_kwargs=keywords)
    tests = runner.test_cases["OnnxBackendNodeModelTest"]
    faults = []
    for case in cases:
        result = unittest.TestResult()
        tests(f"{case.name}_cpu").run(result)
        assert not result.skipped
        if not result.wasSuccessful():
            print(f"the runner does not accept {case.name}")
            try:
                compare_as_the_spec_allows(case)
            except (AssertionError, onnxcc.Error) as fault:
                faults.append(f"{case.name}: {fault}")
    assert not faults


def test_one_node():
    x = np.float32([[1, 5], [7, 3]])
    node = onnx.helper.make_node("TopK", ["x", "k"], ["values", "where"])
    outputs = onnxcc.backend.run_node(node, [x, np.array([1])], **QUICK)
    assert outputs.values.tolist() == [[5], [7]] and outputs["where"].tolist() == [[1], [0]]
    old = onnx.helper.make_node("Clip", ["x"], ["y"], max=4.0)
    assert onnxcc.backend.run_node(old, [x], opset_version=6, **QUICK)[0].max() == 4
    assert isinstance(onnxcc.backend, onnx.backend.base.Backend)
    assert not onnxcc.backend.supports_device("CUDA")
    with pytest.raises(onnxcc.Error, match="not 'CUDA'"):
        onnxcc.backend.run_node(old, [x], "CUDA")
