#!/usr/bin/env python3
"""Shows how the compiler's CPU time and memory grow with a model, as a Markdown table.

Each model is compiled at a tenth of its size and in full. The status is 1 if ten times the size
costs more than fifteen times as much.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

ROOT = Path(__file__).resolve().parents[1]
MOST_GROWTH = 15
WIDTH = 128  # above the size at which a tensor is followed one element at a time


class Builder:
    def __init__(self) -> None:
        self.graph = onnx.GraphProto(name="scaling")

    def input(self, *shape: int | str) -> str:
        name = f"x{len(self.graph.input)}"
        self.graph.input.append(helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, shape))
        return name

    def constant(self, value: Any) -> str:
        name = f"w{len(self.graph.initializer)}"
        self.graph.initializer.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def weights(self, *shape: int) -> str:
        dice = np.random.default_rng(len(self.graph.initializer))
        return self.constant(dice.standard_normal(shape, np.float32))

    def add(self, op: str, *inputs: str, **attributes: Any) -> str:
        name = f"t{len(self.graph.node)}"
        self.graph.node.append(helper.make_node(op, inputs, [name], **attributes))
        return name

    def output(self, name: str) -> None:
        self.graph.output.add(name=name)


def element_wise(model: Builder, nodes: int, *shape: int | str) -> None:
    x = y = model.input(*shape)
    for _ in range(nodes // 4):
        y = model.add("Mul", model.add("Tanh", model.add("Add", model.add("Relu", y), x)), x)
    model.output(y)


def reshapes(model: Builder, nodes: int) -> None:
    y = model.input(WIDTH)
    shapes = [model.constant([2, -1]), model.constant([-1, 4])]
    for i in range(nodes // 2):
        y = model.add("Relu", model.add("Reshape", y, shapes[i % 2]))
    model.output(y)


def layers(model: Builder, nodes: int) -> None:
    y, weights, bias = model.input(1, 8), model.weights(8, 8), model.weights(8)
    for _ in range(nodes // 2):
        y = model.add("Relu", model.add("Gemm", y, weights, bias))
    model.output(y)


def quantised_layers(model: Builder, nodes: int) -> None:
    coding = model.constant(np.float32(0.1)), model.constant(np.int8(0))
    weights = model.add("DequantizeLinear", model.constant(np.eye(8, dtype=np.int8)), *coding)
    y = model.input(1, 8)
    for _ in range(nodes // 3):
        y = model.add("DequantizeLinear", model.add("QuantizeLinear", y, *coding), *coding)
        y = model.add("Gemm", y, weights)
    model.output(y)


def concat(model: Builder, count: int, *shape: int | str) -> None:
    model.output(model.add("Concat", *(model.input(*shape) for _ in range(count)), axis=0))


def initializers(model: Builder, count: int) -> None:
    y = model.input(WIDTH)
    for _ in range(count):
        y = model.add("Add", y, model.weights(WIDTH))
    model.output(y)


def ports(model: Builder, count: int) -> None:
    coding = model.constant(np.float32(0.1)), model.constant(np.int8(0))
    for _ in range(count):
        codes = model.add("QuantizeLinear", model.input(WIDTH), *coding)
        model.output(model.add("DequantizeLinear", codes, *coding))


def live_values(model: Builder, count: int) -> None:
    values = [model.input(WIDTH)]
    for _ in range(count):
        values.append(model.add("Softmax", values[-1]))
    model.output(model.add("Sum", *values))


MODELS: dict[str, tuple[int, Callable[[Builder, int], None]]] = {
    "element-wise nodes": (100_000, lambda m, n: element_wise(m, n, 4, WIDTH)),
    "element-wise nodes, on 4 elements": (100_000, lambda m, n: element_wise(m, n, 4)),
    "element-wise nodes, run-time shape": (100_000, lambda m, n: element_wise(m, n, "n", "m")),
    "Reshape and Relu nodes": (100_000, reshapes),
    "Gemm and Relu nodes": (100_000, layers),
    "nodes of quantised layers": (100_000, quantised_layers),
    "inputs of a Concat": (10_000, lambda m, n: concat(m, n, 2, WIDTH)),
    "inputs of a Concat, run-time shape": (10_000, lambda m, n: concat(m, n, "n", WIDTH)),
    "initializers": (10_000, initializers),
    "quantised inputs and outputs": (10_000, ports),
    "values that are alive together": (10_000, live_values),
}


def measure(command: list[str]) -> tuple[float, float]:
    """CPU seconds and peak megabytes. A small process asks, as a child inherits its peak."""
    ask = (
        "import os, sys; used = os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0);"
        "print(used[2].ru_utime + used[2].ru_stime, used[2].ru_maxrss); sys.exit(used[1] != 0)"
    )
    said = subprocess.check_output([sys.executable, "-S", "-c", ask, *command], text=True)
    seconds, kilobytes = said.split()[-2:]
    return float(seconds), int(kilobytes) / 1000


def cost_of(name: str, size: int, arguments: argparse.Namespace) -> tuple[float, float]:
    model = Builder()
    MODELS[name][1](model, size)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(arguments.keep or scratch) / re.sub(r"\W+", "_", f"{name} {size}")
        onnx.save(helper.make_model(model.graph, opset_imports=[helper.make_opsetid("", 21)]), path)
        command = [arguments.onnxcc, str(path), "-o", f"{scratch}/model.c", *arguments.options]
        return min(measure(command) for _ in range(arguments.repeats))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-k", default="", metavar="REGEX", help="only these models")
    parser.add_argument("--onnxcc", default=str(ROOT / "build/bin/onnxcc"))
    parser.add_argument("--repeats", type=int, default=2, help="the quickest counts")
    parser.add_argument("--keep", metavar="DIR", help="save the models there")
    parser.add_argument("options", nargs="*", help="for onnxcc, after --")
    arguments = parser.parse_args()

    print("| model | seconds | MB | time against a tenth | memory against a tenth |")
    print("| --- | ---: | ---: | ---: | ---: |")
    passed = True
    for name, (size, _) in MODELS.items():
        if not re.search(arguments.k, name):
            continue
        small, (seconds, megabytes) = (cost_of(name, n, arguments) for n in (size // 10, size))
        growth = seconds / small[0], megabytes / small[1]
        passed &= max(growth) <= MOST_GROWTH
        cells = f"{seconds:.2f} | {megabytes:.0f} | {growth[0]:.1f} | {growth[1]:.1f}"
        print(f"| {size:,} {name} | {cells} |", flush=True)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
