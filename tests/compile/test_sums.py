"""Long float sums stay accurate, whether their length is fixed, open or folded."""

import numpy as np
import pytest

from support import check_op

TENTH = np.float32(0.1)


@pytest.mark.parametrize("target", ["generic", "native"])
@pytest.mark.parametrize("operands", [{}, {"symbolic": [0]}, {"constant": [0]}])
@pytest.mark.parametrize("shape", [(1, 1, 480_001), (1, 1, 16_000, 30), (1, 1, 26, 27, 28, 29)])
def test_a_mean(shape, operands, target):
    expected = [np.full((1,) * len(shape), TENTH)]
    x, options = np.full(shape, TENTH), ["--target", target]
    check_op(
        "GlobalAveragePool", x, expected=expected, options=options, rtol=2e-4, atol=0, **operands
    )


@pytest.mark.parametrize("op", ["ReduceL1", "ReduceSumSquare", "Softmax"])
def test_other_sums_of_open_length(op):
    x = np.full((480_000, 3), TENTH)
    x[0] = 1
    exact, attributes = x.astype(np.float64), {"axis": 0} if op == "Softmax" else {"axes": [0]}
    if op == "Softmax":
        exact = np.exp(exact) / np.exp(exact).sum(0)
    else:
        exact = (exact if op == "ReduceL1" else exact**2).sum(0, keepdims=True)
    expected = [np.float32(exact)]
    check_op(op, x, symbolic=[0], opset=13, expected=expected, rtol=5e-5, atol=0, **attributes)
