"""ONNX's node test cases, written out once in its test-data layout."""

import json
import shutil
import warnings
from pathlib import Path
from typing import Any

import onnx

from support.values import save_value


def save_case(folder: Path, case: Any) -> None:
    folder.mkdir(parents=True)
    onnx.save(case.model, folder / "model.onnx")
    (folder / "tolerances.json").write_text(json.dumps({"rtol": case.rtol, "atol": case.atol}))
    for number, (inputs, outputs) in enumerate(case.data_sets):
        data = folder / f"test_data_set_{number}"
        data.mkdir()
        for i, value in enumerate(inputs):
            save_value(data / f"input_{i}.pb", value, case.model.graph.input[i])
        for i, value in enumerate(outputs):
            save_value(data / f"output_{i}.pb", value, case.model.graph.output[i])


def case_folders(cache: Path) -> list[Path]:
    root = cache / f"onnx-{onnx.__version__}-cases"
    if not root.exists():
        from onnx.backend.test.case.node import collect_testcases

        unfinished = cache / "unfinished-cases"
        shutil.rmtree(unfinished, ignore_errors=True)
        with warnings.catch_warnings(action="ignore"):
            for case in collect_testcases():
                save_case(unfinished / case.name, case)
        unfinished.rename(root)
    return sorted(root.iterdir())
