"""Trains a small WaveNet to imitate an overdrive circuit, and exports it for whole signals."""

import argparse
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

Array = NDArray[Any]
Weights = dict[str, Array]

RATE, CHANNELS, TAPS, DILATIONS = 48000, 8, 3, (1, 2, 4, 8)


def notes(random: np.random.Generator, count: int = 8, length: int = 256) -> Array:
    """Short notes of a guitar's range, at many levels."""
    time = np.arange(length) / RATE
    phases = 2 * np.pi * random.uniform(80, 1200, (count, 1)) * time + random.uniform(
        0, 7, (count, 1)
    )
    waves = np.sum([np.sin(k * phases) / k**2 for k in range(1, 5)], 0)
    return np.asarray(waves * random.uniform(0.02, 0.7, (count, 1))).reshape(1, -1)


def circuit(x: Array, drive: float) -> Array:
    """An uneven clipper, and then a tone control."""
    clipped = np.tanh(drive * x[0] + 0.2) - np.tanh(0.2)
    return np.convolve(clipped, 0.25 * 0.5 ** np.arange(12))[None, : x.shape[1]]


def delayed(x: Array, steps: int) -> Array:
    return np.pad(x, ((0, 0), (steps, 0)))[:, : x.shape[1]]


def gradients(w: Weights, x: Array, wanted: Array) -> tuple[Weights, float]:
    """Of the squared error, and its ratio to the signal."""
    h, kept = w["enter"][:, :, 0] @ x, []
    for d in DILATIONS:
        taps = np.stack([delayed(h, (TAPS - 1 - k) * d) for k in range(TAPS)], 1).reshape(
            -1, h.shape[1]
        )
        active = np.tanh(w[f"w{d}"].reshape(CHANNELS, -1) @ taps + w[f"b{d}"][:, None])
        kept.append((d, taps, active))
        h = h + active
    error = w["leave"][:, :, 0] @ h - wanted
    found, back = {"leave": error @ h.T}, w["leave"][:, :, 0].T @ error
    for d, taps, active in reversed(kept):
        inner = back * (1 - active**2)
        found[f"w{d}"], found[f"b{d}"] = inner @ taps.T, inner.sum(1)
        for k in range(TAPS):
            back = (
                back + delayed(w[f"w{d}"][:, :, k].T @ inner[:, ::-1], (TAPS - 1 - k) * d)[:, ::-1]
            )
    found["enter"] = back @ x.T
    return found, float((error**2).sum() / (wanted**2).sum())


def train(drive: float, steps: int) -> Weights:
    random = np.random.default_rng(0)
    w = {"enter": random.normal(0, 2, (CHANNELS, 1, 1)), "leave": np.zeros((1, CHANNELS, 1))}
    for d in DILATIONS:
        w[f"w{d}"], w[f"b{d}"] = (
            random.normal(0, 0.1, (CHANNELS, CHANNELS, TAPS)),
            np.zeros(CHANNELS),
        )
    means, squares = ({name: np.zeros_like(each) for name, each in w.items()} for _ in range(2))
    for step in range(steps):  # by Adam, with a falling rate
        x = notes(random)
        found, ratio = gradients(w, x, circuit(x, drive))
        for name, each in w.items():
            gradient = found[name].reshape(each.shape)
            means[name] += 0.1 * (gradient - means[name])
            squares[name] += 0.01 * (gradient**2 - squares[name])
            each[...] -= 0.01 * (1 - step / steps) * means[name] / (np.sqrt(squares[name]) + 1e-9)
    print(f"the error is {ratio:.2%} of the signal's energy")
    return w


def export(w: Weights) -> onnx.ModelProto:
    nodes, h = [helper.make_node("Conv", ["x", "enter"], ["h0"])], "h0"
    for d in DILATIONS:
        operands, pads = [h, f"w{d}", f"b{d}"], [(TAPS - 1) * d, 0]
        nodes.append(helper.make_node("Conv", operands, [f"sum{d}"], dilations=[d], pads=pads))
        nodes.append(helper.make_node("Tanh", [f"sum{d}"], [f"active{d}"]))
        nodes.append(helper.make_node("Add", [h, f"active{d}"], [h := f"h{d}"]))
    nodes.append(helper.make_node("Conv", [h, "leave"], ["y"]))
    x, y = (helper.make_tensor_value_info(n, onnx.TensorProto.FLOAT, [1, 1, "steps"]) for n in "xy")
    weights = [numpy_helper.from_array(each.astype(np.float32), name) for name, each in w.items()]
    graph = helper.make_graph(nodes, "amplifier", [x], [y], weights)
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=10)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--drive", type=float, default=8)
    parser.add_argument("--steps", type=int, default=400)
    arguments = parser.parse_args()
    onnx.save(export(train(arguments.drive, arguments.steps)), arguments.model)
