"""Models that break ONNX's rules in ways that ONNX Runtime lets pass."""

import numpy as np
import pytest
from onnx import helper, numpy_helper

from support import check, parse_model, random

X = {"x": random(2, 3, 4)}


@pytest.mark.parametrize("is_sparse", [False, True])
def test_the_last_of_two_initializers_counts(is_sparse):
    model = parse_model("g (float[2,3,4] x) => (float[2,3,4] y) { y = Add(x, k) }", k=random(4))
    again = numpy_helper.from_array(random(4, seed=1), "k")
    if is_sparse:
        places = numpy_helper.from_array(np.arange(4))
        model.graph.sparse_initializer.append(helper.make_sparse_tensor(again, places, [4]))
    else:
        model.graph.initializer.append(again)
    check(model, X)


@pytest.mark.parametrize(
    ("node", "imported"),
    [
        ("ai.onnx.ml.Binarizer<threshold = 0.5>", ""),
        ("com.microsoft.Gelu", ""),
        ("Softmax", "ai.onnx.ml"),  # whose default axis depends on the opset
    ],
)
def test_a_domain_that_is_not_imported_has_its_newest_opset(node, imported):
    graph = f"g (float[2,3,4] x) => (float[2,3,4] y) {{ y = {node}(x) }}"
    check(parse_model(graph, {imported: 3 if imported else 21}), X)
