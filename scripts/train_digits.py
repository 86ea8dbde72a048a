#!/usr/bin/env python3
"""Trains the small CNN in examples/digits, with NumPy alone. Needs onnx and scikit-learn."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from onnx import numpy_helper
from sklearn.datasets import load_digits

Array = NDArray[Any]
Weights = dict[str, Array]

FOLDER = Path(__file__).resolve().parent.parent / "examples" / "digits"
HELD_OUT, EPOCHS, BATCH, RATE, MOMENTUM = 297, 40, 30, 0.05, 0.9
BRIGHTEST = 16
CHANNELS = 16
NETWORK = f"""
<ir_version: 8, opset_import: ["" : 17], producer_name: "train_digits.py">
digits (float[1,1,8,8] image) => (float[1,10] probabilities) <float brightest = {{{BRIGHTEST}}}> {{
    [scale] scaled = Div(image, brightest)
    [conv] features = Conv <pads = [1, 1, 1, 1]> (scaled, filters, filter_bias)
    [relu] rectified = Relu(features)
    [pool] pooled = MaxPool <kernel_shape = [2, 2], strides = [2, 2]> (rectified)
    [flatten] flat = Flatten(pooled)
    [dense] scores = Gemm(flat, dense, dense_bias)
    [softmax] probabilities = Softmax(scores)
}}
"""


def forward(weights: Weights, images: Array) -> dict[str, Array]:
    padded = np.pad(images / BRIGHTEST, [(0, 0), (0, 0), (1, 1), (1, 1)])
    patches = sliding_window_view(padded, (3, 3), axis=(2, 3))
    features = np.einsum("nchwij,fcij->nfhw", patches, weights["filters"])
    features += weights["filter_bias"][:, None, None]
    windows = np.maximum(features, 0).reshape(-1, CHANNELS, 4, 2, 4, 2)
    pooled = windows.max(axis=(3, 5), keepdims=True)
    flat = pooled.reshape(len(images), -1)
    scores = flat @ weights["dense"] + weights["dense_bias"]
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return {
        "patches": patches,
        "winners": (windows == pooled) & (windows > 0),
        "flat": flat,
        "probabilities": odds / odds.sum(axis=1, keepdims=True),
    }


def gradients(weights: Weights, images: Array, labels: Array) -> Weights:
    """Of the mean cross-entropy."""
    seen = forward(weights, images)
    of_scores = (seen["probabilities"] - np.eye(10)[labels]) / len(labels)
    of_pooled = (of_scores @ weights["dense"].T).reshape(-1, CHANNELS, 4, 1, 4, 1)
    of_features = (of_pooled * seen["winners"]).reshape(-1, CHANNELS, 8, 8)
    return {
        "filters": np.einsum("nfhw,nchwij->fcij", of_features, seen["patches"]),
        "filter_bias": of_features.sum(axis=(0, 2, 3)),
        "dense": seen["flat"].T @ of_scores,
        "dense_bias": of_scores.sum(axis=0),
    }


def train(images: Array, labels: Array) -> Weights:
    generator = np.random.default_rng(0)
    weights = {
        "filters": generator.normal(0, 0.4, (CHANNELS, 1, 3, 3)),
        "filter_bias": np.zeros(CHANNELS),
        "dense": generator.normal(0, 0.05, (CHANNELS * 4 * 4, 10)),
        "dense_bias": np.zeros(10),
    }
    velocity = {name: np.zeros_like(value) for name, value in weights.items()}
    for _ in range(EPOCHS):
        for batch in generator.permutation(len(labels)).reshape(-1, BATCH):
            for name, gradient in gradients(weights, images[batch], labels[batch]).items():
                velocity[name] = MOMENTUM * velocity[name] - RATE * gradient
                weights[name] += velocity[name]
    return weights


def main() -> None:
    digits = load_digits()
    images, labels = digits.images[:, None], digits.target
    weights = train(images[:-HELD_OUT], labels[:-HELD_OUT])
    answers = forward(weights, images[-HELD_OUT:])["probabilities"].argmax(axis=1)
    print(f"{np.sum(answers == labels[-HELD_OUT:])} of {HELD_OUT} held-out images are read right")

    model = onnx.parser.parse_model(NETWORK)
    for name, value in weights.items():
        model.graph.initializer.append(numpy_helper.from_array(value.astype(np.float32), name))
    onnx.checker.check_model(model, full_check=True)
    onnx.save(model, FOLDER / "digits.onnx")
    np.savetxt(FOLDER / "sample.txt", images[-1, 0], fmt="%2d")
    print(f"sample.txt is labelled {labels[-1]}")


if __name__ == "__main__":
    main()
