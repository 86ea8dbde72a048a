"""Gradient, against differences of ONNX Runtime's results."""

import numpy as np
import pytest

from support import check, parse_model, random, reference, refusal

OPSETS = {"": 21, "ai.onnx.preview.training": 1}
GRADIENT = 'dx, dw = ai.onnx.preview.training.Gradient<xs = ["x", "w"], y = "y">(at, w)'


def models(body, x, w):
    """One for y and one for its derivatives, which are taken at a value other than that of x."""
    declared = f"float[n,{','.join(map(str, x.shape[1:]))}]"
    weights = f"float[{','.join(map(str, w.shape))}] w"
    plain = parse_model(f"g ({declared} x, {weights}) => (y) {{ {body} }}")
    graph = f"g ({declared} x, {declared} at) => (dx, dw) {{ {GRADIENT} {body} }}"
    return plain, parse_model(graph, OPSETS, w=w)


def differences(model, inputs, name, step=2**-8):
    slopes = np.zeros_like(inputs[name])
    for place in np.ndindex(slopes.shape):
        for sign in 1, -1:
            moved = inputs[name].copy()
            moved[place] += sign * step
            slopes[place] += sign * reference(model, {**inputs, name: moved})[0].sum() / (2 * step)
    return slopes


@pytest.mark.parametrize(
    ("body", "x", "w"),
    [
        ("h = MatMul(x, w) s = Softmax(h) t = Tanh(h) y = Mul(s, t)", random(2, 3), random(3, 4)),
        (
            "c = Conv<pads = [1, 1]>(x, w) r = Relu(c) y = MaxPool<kernel_shape = [2]>(r)",
            random(1, 2, 5),
            random(2, 2, 3),
        ),
        (
            "j = Concat<axis = 0>(x, w) e = Gelu(j) p = ReduceProd(e) q = Sin(x) y = Div(p, q)",
            abs(random(1, 2)) + 0.5,
            abs(random(2, 2)) + 0.5,
        ),
        ("n = LayerNormalization(x, w) y = Sigmoid(n)", random(2, 4), random(4)),
    ],
)
def test_gradient(body, x, w):
    plain, model = models(body, x, w)
    wanted = [differences(plain, {"x": x, "w": w}, name) for name in "xw"]
    check(model, {"x": np.zeros_like(x), "at": x}, expected=wanted, rtol=1e-2, atol=1e-3)


def test_an_operator_that_is_not_a_formula_is_named():
    _, model = models("m = Mul(x, w) y = Det(m)", random(1, 2, 2), random(2))
    assert "no derivative for the node that makes 'y' (Det" in refusal(model)
