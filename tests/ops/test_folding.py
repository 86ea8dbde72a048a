"""With constant operands, an operator's kernel runs inside the compiler."""

import numpy as np
import pytest

from support import check_op, random

WORDS = np.array(["one two", "", "3"], object)
BOXES = np.float32([[[0, 0, 2, 2], [0, 0, 2, 1.9], [3, 3, 4, 4]]])


@pytest.mark.parametrize("length", [1, 16, 30, 67])
@pytest.mark.parametrize("inverse", [0, 1])
def test_dft(length, inverse):
    check_op("DFT", random(2, length, 2), constant=[0], inverse=inverse, atol=1e-3)


def test_det():
    check_op("Det", random(3, 4, 4), constant=[0], atol=1e-5)


def test_non_max_suppression():
    limits = np.array([3]), np.float32([0.5])
    check_op(
        "NonMaxSuppression", BOXES, np.float32([[[0.9, 0.8, 0.7]]]), *limits, constant=range(4)
    )


def test_numerals():
    check_op("Cast", np.array(["1.5", "-2e3", "INF"], object), constant=[0], to=1)
    check_op("Cast", np.float32([1.5, -2000, 1e-9]), constant=[0], to=8)


def test_strings():
    check_op("StringConcat", WORDS, WORDS, constant=[0, 1])
    check_op("StringSplit", WORDS, constant=[0], outputs=2)
