"""ONNX's node test cases, written out once in its test-data layout."""

import json
import shutil
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import numpy_helper

# For each kind of type that is not a tensor: its message, and the conversions from and to it.
CONTAINERS: dict[str | None, tuple[Any, Any, Any]] = {
    "sequence_type": (onnx.SequenceProto, numpy_helper.to_list, numpy_helper.from_list),
    "optional_type": (onnx.OptionalProto, numpy_helper.to_optional, numpy_helper.from_optional),
    "map_type": (onnx.MapProto, numpy_helper.to_dict, numpy_helper.from_dict),
}
TENSOR = (
    onnx.TensorProto,
    numpy_helper.to_array,
    lambda value: numpy_helper.from_array(np.asarray(value)),
)


def save_value(path: Path, value: Any, declared: onnx.ValueInfoProto) -> None:
    _, _, to_message = CONTAINERS.get(declared.type.WhichOneof("value"), TENSOR)
    message = value if isinstance(value, onnx.TensorProto) else to_message(value)
    path.write_bytes(message.SerializeToString())


def load_values(folder: Path, stem: str, declared: Any) -> list[Any]:
    values = []
    for i, each in enumerate(declared):
        message, from_message, _ = CONTAINERS.get(each.type.WhichOneof("value"), TENSOR)
        values.append(from_message(message.FromString((folder / f"{stem}_{i}.pb").read_bytes())))
    return values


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
