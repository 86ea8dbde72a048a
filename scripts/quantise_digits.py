#!/usr/bin/env python3
"""Quantises the digit network for examples/firmware. Needs onnxruntime and scikit-learn."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from onnx import numpy_helper
from onnxruntime.quantization import QuantFormat, quantize_static
from sklearn.datasets import load_digits

from train_digits import FOLDER, HELD_OUT

RESULT = Path(__file__).resolve().parent.parent / "examples" / "firmware" / "digits_int8.onnx"


class Calibration:
    def __init__(self, images: Any) -> None:
        self.feeds = ({"image": image[None]} for image in images)

    def get_next(self) -> Any:
        return next(self.feeds, None)


def without_scaling(model: onnx.ModelProto) -> onnx.ModelProto:
    """The first node divides the image. In the filters, that needs no layer of its own."""
    weights = {each.name: each for each in model.graph.initializer}
    filters, brightest = (numpy_helper.to_array(weights[name]) for name in ("filters", "brightest"))
    weights["filters"].CopyFrom(numpy_helper.from_array(filters / brightest, "filters"))
    model.graph.initializer.remove(weights["brightest"])
    del model.graph.node[0]
    model.graph.node[0].input[0] = "image"
    return model


def main() -> None:
    digits = load_digits()
    images, labels = digits.images[:, None].astype(np.float32), digits.target
    onnx.save(without_scaling(onnx.load(FOLDER / "digits.onnx")), RESULT)
    calibration = Calibration(images[:-HELD_OUT])
    quantize_static(RESULT, RESULT, calibration, QuantFormat.QDQ, per_channel=True)
    session = onnxruntime.InferenceSession(RESULT)
    answers = [session.run(None, {"image": x[None]})[0].argmax() for x in images[-HELD_OUT:]]
    print(f"{np.sum(answers == labels[-HELD_OUT:])} of {HELD_OUT} held-out images are read right")


if __name__ == "__main__":
    main()
