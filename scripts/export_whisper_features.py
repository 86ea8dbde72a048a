#!/usr/bin/env python3
"""Writes Whisper's front end as a model: 30 seconds of samples to their log-mel spectrogram."""

import sys

import numpy as np
import onnx
from transformers import WhisperFeatureExtractor

GRAPH = """<ir_version: 10, opset_import: ["": 21]>
features (float[1,480000] samples) => (float[1,80,3000] bands) {
    padded = Pad<mode = "reflect">(samples, margins)
    signal = Unsqueeze(padded, last)
    spectrum = STFT(signal, hop, window)
    power = ReduceSumSquare<keepdims = 0>(spectrum, last)
    mel = MatMul(power, filters)
    audible = Max(mel, least)
    natural = Log(audible)
    level = Mul(natural, to_decimal)
    loudest = ReduceMax(level)
    floor = Sub(loudest, range)
    limited = Max(level, floor)
    shifted = Add(limited, four)
    scaled = Div(shifted, four)
    bands = Transpose<perm = [0, 2, 1]>(scaled)
}"""


def main() -> None:
    folder, path = sys.argv[1:]
    published = WhisperFeatureExtractor.from_pretrained(folder)
    size, hop = published.n_fft, published.hop_length
    constants = {
        # The frame that would be centred on the very end is left out.
        "margins": np.array([0, size // 2, 0, size // 2 - hop]),
        "last": np.array([-1]),
        "hop": np.array(hop),
        "window": np.hanning(size + 1)[:-1].astype(np.float32),
        "filters": published.mel_filters.astype(np.float32),
        "least": np.array(1e-10, np.float32),
        "to_decimal": np.array(1 / np.log(10), np.float32),
        "range": np.array(8, np.float32),
        "four": np.array(4, np.float32),
    }
    model = onnx.parser.parse_model(GRAPH)
    model.graph.initializer.extend(onnx.numpy_helper.from_array(x, n) for n, x in constants.items())
    onnx.save(model, path)


if __name__ == "__main__":
    main()
