"""The com.microsoft operators on plain tensors, which converters write."""

import numpy as np

from ops.microsoft_cases import Cases, ints
from support import random


def test_variants_of_standard_operators():
    net, x = Cases(), random(2, 3, 4, 5)
    net.add("ExpandDims", x, net.constant(-2, np.int32))
    net.add("GatherND", x, ints([1, 2], [0, -1]))
    net.add("GridSample", x, random(2, 3, 2, 2), mode="bicubic", padding_mode="border")
    net.add("Pad", x[0, 0], net.constant([[1, 0, 0, 2]], np.int64), np.float32([3]))
    net.add("Pad", x[0, 0], net.constant([1, 2, 0, -1], np.int64), mode="reflect")
    net.add("Range", ints(2), ints(7))
    net.add("Range", np.float32([2]), np.float32([-1]), np.float32([-0.5]))
    net.add("Trilu", x, np.array(1), upper=0)
    net.add("Unique", np.float32([2, 1, 1, 3, 4, 3]), outputs=(0, 1, 2))
    net.add("MatMulInteger16", *(random(3, 3, dtype=np.int16, seed=i) * 1001 for i in range(2)))
    for pads in (np.array([1, 0, 0, 2]), net.constant([2, 1, 1, 0], np.int64)):
        operands = x, random(3, 2, 3, 3), pads, random(2)
        net.add("ConvTransposeWithDynamicPads", *operands, strides=[2, 1], output_padding=[1, 0])
    net.compare()


def test_formulas():
    net = Cases()
    for metric, dtype in (("sqeuclidean", np.float32), ("euclidean", np.float64)):
        net.add("CDist", random(4, 3, dtype=dtype), random(5, 3, dtype=dtype), metric=metric)
    net.add("UnfoldTensor", random(2, 8, 3), dim=1, size=3, step=2)
    net.add("UnfoldTensor", random(2, 4, dtype=np.int64), size=4)
    ids = np.array([[0, 1, 2, 0, 1, 3, 0, 1], [4, 4, 4, 2, 1, 0, 2, 4]])
    for size in (1, 2, 3, 9):
        net.add("NGramRepeatBlock", ids, random(2, 5), ngram_size=size)
    for costs in (random(5, 7), random(1, 6, 3), random(4, 1), np.ones((3, 4), np.float32)):
        net.add("DynamicTimeWarping", costs)
    net.add("Inverse", random(2, 3, 3))
    net.add("Inverse", np.float64([[0, 2], [3, 1]]))
    net.compare()


def test_crop_and_resize():
    net = Cases()
    boxes = np.float32([[0, 0, 1, 1], [0.9, 0.1, 0.2, 0.7], [-0.3, 0.4, 1.2, 1.5]])
    for mode in ("bilinear", "nearest"):
        for size in (ints(3, 4), net.constant([1, 5], np.int32)):
            operands = random(2, 3, 6, 7), boxes, ints(1, 0, 1), size
            net.add("CropAndResize", *operands, mode=mode, extrapolation_value=7.0)
    net.compare()


def test_murmur_hash():
    net = Cases()
    for dtype in (np.int32, np.uint32, np.int64, np.uint64, np.float32, np.float64):
        net.add("MurmurHash3", random(2, 3, dtype=dtype), seed=-5)
    words = np.array(["", "a", "ab", "été", "four", "seven.."], object)
    net.add("MurmurHash3", words, positive=0)
    net.add("MurmurHash3", net.constant(words, object), seed=42)
    net.compare()
