#!/usr/bin/env python3
"""Trains the keyword spotter in examples/firmware, on words that espeak-ng says in many voices.

Needs espeak-ng, onnx and onnxruntime. The network after the MFCC front end is quantised to int8.
"""

import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from onnx import numpy_helper
from onnxruntime.quantization import QuantFormat, quantize_static

Array = NDArray[Any]
Weights = dict[str, Array]

RESULT = Path(__file__).resolve().parent.parent / "examples" / "firmware" / "words.onnx"
WORDS = ["yes", "no", "up", "down", "left", "right", "stop", "go"]
ACCENTS = ["en-gb", "en-us", "en-gb-x-rp", "en-gb-scotland", "en-029"]
VOICES = ["m1", "m2", "m3", "m4", "m7", "f1", "f2", "f3", "f4"]
RATE, SPOKEN_RATE, BANDS, CEPSTRA, FILTERS, TAPS = 16000, 22050, 32, 12, 48, 7
SAYINGS, HELD_OUT, COPIES, EPOCHS, BATCH, STEP, MOMENTUM = 50, 10, 4, 30, 32, 0.01, 0.9
FRONT_END = """
    [to_float] wave = Cast<to = 1>(samples)
    [window] hann = HannWindow(length)
    [stft] spectra = STFT(wave, hop, hann)
    [power] power = ReduceSumSquare<keepdims = 0>(spectra, last)
    [mel_filters] mel_filters = MelWeightMatrix(bands, length, rate, lowest, highest)
    [mel] mel = MatMul(power, mel_filters)
    [floor] above = Add(mel, floor)
    [log] levels = Log(above)
    [dct] cepstra = MatMul(levels, cosines)
    [to_channels] features = Transpose<perm = [0, 2, 1]>(cepstra)
"""
CLASSIFIER = """
    [conv] found = Conv(features, filters, filter_bias)
    [relu] rectified = Relu(found)
    [pool] strongest = GlobalMaxPool(rectified)
    [flatten] flat = Flatten(strongest)
    [dense] scores = Gemm(flat, dense, dense_bias)
    [softmax] probabilities = Softmax(scores)
"""
GENERATOR = np.random.default_rng(0)


def model_of(nodes: str, result: str, weights: Weights) -> onnx.ModelProto:
    """The DCT leaves out its constant term, so loudness does not count."""
    model = onnx.parser.parse_model(f"""
        <ir_version: 8, opset_import: ["" : 18], producer_name: "train_words.py">
        words (int16[1,{RATE},1] samples) => ({result})
        <int64 length = {{512}}, int64 hop = {{320}}, int64 bands = {{{BANDS}}},
         int64 rate = {{{RATE}}}, float lowest = {{60}}, float highest = {{7600}},
         float floor = {{1e6}}, int64[1] last = {{-1}}> {{ {nodes} }}""")
    angles = np.outer(np.arange(BANDS) + 0.5, np.arange(1, CEPSTRA + 1)) * np.pi / BANDS
    for name, value in {"cosines": np.cos(angles) / 16, **weights}.items():
        model.graph.initializer.append(numpy_helper.from_array(value.astype(np.float32), name))
    return model


def spoken(word: str) -> Array:
    voice = f"{GENERATOR.choice(ACCENTS)}+{GENERATOR.choice(VOICES)}"
    manner = ["-s", str(GENERATOR.integers(120, 200)), "-p", str(GENERATOR.integers(25, 75))]
    command = ["espeak-ng", "--stdout", "-v", voice, *manner, word]
    wave = np.frombuffer(
        subprocess.run(command, capture_output=True, check=True).stdout[44:], "<i2"
    )
    second = np.pad(wave, (0, SPOKEN_RATE))[:SPOKEN_RATE]
    return np.fft.irfft(np.fft.rfft(second)[: RATE // 2 + 1]) * RATE / SPOKEN_RATE


def recordings(sayings: int) -> tuple[Array, Array]:
    """Each saying is heard several times: later, more softly, and with more or less noise."""
    waves = [spoken(word) for _ in range(sayings) for word in WORDS]
    heard = [
        np.roll(wave, GENERATOR.integers(5000)) * GENERATOR.uniform(0.3, 1)
        + GENERATOR.normal(0, 10 ** GENERATOR.uniform(0, 2.3), RATE)
        for wave in waves
        for _ in range(COPIES)
    ]
    labels = np.repeat(np.tile(np.arange(len(WORDS)), sayings), COPIES)
    return np.clip(heard, -32768, 32767).astype(np.int16)[:, None, :, None], labels


def gradients(weights: Weights, features: Array, labels: Array) -> Weights:
    """Of the mean cross-entropy."""
    windows = sliding_window_view(features, TAPS, axis=2).transpose(0, 2, 1, 3)
    windows = windows.reshape(len(labels), -1, CEPSTRA * TAPS)
    found = windows @ weights["filters"].reshape(FILTERS, -1).T + weights["filter_bias"]
    flat = np.maximum(found.max(axis=1), 0)
    scores = flat @ weights["dense"] + weights["dense_bias"]
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    of_scores = (odds / odds.sum(axis=1, keepdims=True) - np.eye(len(WORDS))[labels]) / len(labels)
    of_flat = of_scores @ weights["dense"].T * (flat > 0)
    winners = np.take_along_axis(windows, found.argmax(axis=1)[:, :, None], axis=1)
    return {
        "filters": np.einsum("nf,nfk->fk", of_flat, winners).reshape(FILTERS, CEPSTRA, TAPS),
        "filter_bias": of_flat.sum(axis=0),
        "dense": flat.T @ of_scores,
        "dense_bias": of_scores.sum(axis=0),
    }


def train(features: Array, labels: Array) -> Weights:
    weights = {
        "filters": GENERATOR.normal(0, 0.1, (FILTERS, CEPSTRA, TAPS)),
        "filter_bias": np.zeros(FILTERS),
        "dense": GENERATOR.normal(0, 0.1, (FILTERS, len(WORDS))),
        "dense_bias": np.zeros(len(WORDS)),
    }
    velocity = {name: np.zeros_like(value) for name, value in weights.items()}
    for _ in range(EPOCHS):
        for batch in GENERATOR.permutation(len(labels)).reshape(-1, BATCH):
            for name, gradient in gradients(weights, features[batch], labels[batch]).items():
                velocity[name] = MOMENTUM * velocity[name] - STEP * gradient
                weights[name] += velocity[name]
    return weights


def outputs_of(model: bytes | Path, waves: Array) -> Array:
    session = onnxruntime.InferenceSession(model)
    return np.concatenate([session.run(None, {"samples": wave})[0] for wave in waves])


class Calibration:
    def __init__(self, waves: Array) -> None:
        self.feeds = ({"samples": wave} for wave in waves)

    def get_next(self) -> Any:
        return next(self.feeds, None)


def main() -> None:
    waves, labels = recordings(SAYINGS)
    front_end = model_of(FRONT_END, f"float[1,{CEPSTRA},49] features", {})
    weights = train(outputs_of(front_end.SerializeToString(), waves), labels)
    model = model_of(FRONT_END + CLASSIFIER, f"float[1,{len(WORDS)}] probabilities", weights)
    onnx.save(model, RESULT)
    layers = ["conv", "relu", "pool", "flatten", "dense", "softmax"]
    calibration = Calibration(waves[::7])
    quantize_static(
        RESULT, RESULT, calibration, QuantFormat.QDQ, per_channel=True, nodes_to_quantize=layers
    )
    waves, labels = recordings(HELD_OUT)
    right = np.sum(outputs_of(RESULT, waves).argmax(axis=1) == labels)
    print(f"{right} of {len(labels)} held-out recordings are heard right")


if __name__ == "__main__":
    main()
