"""Folders of inputs with ONNX Runtime's outputs, and programs that call generated code."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import onnx
from onnx import numpy_helper

from .checks import reference
from .models import Array, parse_model, random
from .program import SANITIZER_FLAGS, STRICT_FLAGS, execute, save_inputs


def save_data(model: onnx.ModelProto, inputs: Mapping[str, Array]) -> Path:
    folder = save_inputs(inputs)
    for i, value in enumerate(reference(model, inputs)):
        tensor = numpy_helper.from_array(value, model.graph.output[i].name)
        onnx.save_tensor(tensor, folder / f"output_{i}.pb")
    return folder


def small_network(batch: object = 1) -> tuple[onnx.ModelProto, dict[str, Array]]:
    """Its Conv has 4 * 4 * 4 * 18 multiply-adds, and its Gemm 64 * 5."""
    model = parse_model(
        f"""g (float[{batch},2,6,6] x) => (float[{batch},5] y) {{
            convolved = Conv(x, w)
            rectified = Relu(convolved)
            flat = Flatten(rectified)
            scores = Gemm(flat, v)
            y = Softmax(scores)
        }}""",
        w=random(4, 2, 3, 3),
        v=random(64, 5) / np.float32(20),
    )
    return model, {"x": random(batch if isinstance(batch, int) else 3, 2, 6, 6)}


def run_c(main: str, *arguments: object, status: int = 0) -> str:
    """Builds `main` strictly with the other sources and flags, and gives what it prints."""
    Path("main.c").write_text(main)
    flags = f"{STRICT_FLAGS} {SANITIZER_FLAGS}".split()
    execute("cc", *flags, "-I.", "main.c", *arguments, "-lm", "-o", "main")
    return execute("./main", status=status).stdout
