"""The experimental operators that ONNX dropped, against ONNX Runtime, which still runs them."""

import numpy as np
import pytest

from support import check, op_model, parse_model, random, refusal


def test_withdrawn_operators():
    nodes = [
        "Affine(x)",
        "Affine<alpha = 2.0, beta = -0.5>(x)",
        "Scale<scale = 3.0>(x)",
        "ScaledTanh<alpha = 2.0, beta = 0.5>(x)",
        "ParametricSoftplus<alpha = 0.5, beta = 70.0>(x)",
        "ThresholdedRelu<alpha = 0.3>(x)",
        "ImageScaler<bias = [1.0, -2.0, 0.5], scale = 0.25>(x)",
        "Crop<border = [1, 2, 3, 0]>(x)",
        "Crop<border = [2, 1, 2, 2], scale = [3, 4]>(x)",
        "DynamicSlice(x, starts, ends)",
        "DynamicSlice(x, starts, ends, axes)",
        "MeanVarianceNormalization(x)",
        "MeanVarianceNormalization<across_channels = 1>(x)",
        "MeanVarianceNormalization<normalize_variance = 0>(x)",
    ]
    outputs = ", ".join(f"y{i}" for i in range(len(nodes)))
    body = "\n".join(f"y{i} = {node}" for i, node in enumerate(nodes))
    graph = f"g (float[n,3,h,w] x, int64[2] starts) => ({outputs}) {{ {body} }}"
    model = parse_model(graph, 8, ends=np.array([99, -1]), axes=np.array([3, 2]))
    starts = np.array([1, 0])
    check(model, *({"x": random(n, 3, 4 + n, 6), "starts": starts} for n in (1, 2)))


@pytest.mark.parametrize(
    ("op", "attributes", "message"),
    [
        ("ImageScaler", {"bias": [1.0, 2.0]}, "bias must have"),
        ("Crop", {"border": [1, 1]}, "border must have 4 entries"),
        ("Crop", {"border": [0, -1, 0, 0]}, "from 0"),
        ("Crop", {"border": [3, 0, 3, 0]}, "width of at least 6"),
        ("Crop", {"border": [0, 1, 0, 0], "scale": [4, 1]}, "height of at least 5"),
    ],
)
def test_refusals(op, attributes, message):
    model, _ = op_model(op, random(1, 3, 4, 5), opset=7, **attributes)
    assert message in refusal(model)
