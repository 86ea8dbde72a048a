"""What the fuzzers have found."""

import numpy as np
import pytest

from support import compile_model, parse_model, random


@pytest.mark.parametrize("op", ["Elu", "Softmax<axis = 1>", "Det"])
def test_folding_an_empty_tensor_does_not_walk_its_other_axes(op):
    model = parse_model(f"g (float[1000000,1000000,0,2,2] x) => (y) {{ y = {op}(x) }}")
    assert "float[1000000,1000000,0" in compile_model(model).summary


def test_dividing_a_size_whose_range_is_near_the_least_integer():
    model = parse_model(
        """g (float[2,2,1000000,1,n] x) => (y, at) {
            y, at = MaxPool<storage_order = 1, kernel_shape = [3, 1, 4], strides = [3, 3, 2],
                            pads = [2, 0, 2, 0, 0, 3]>(x)
        }"""
    )
    assert "at: int64[2,2,333334,1," in compile_model(model, "-O0").summary


def test_folding_allows_for_a_loop_whose_length_is_data():
    graph = "g () => (y) { y = RoiAlign<spatial_scale = 1e6>(x, boxes, images) }"
    boxes = np.array([[0, 0, 3, 3]], np.float32)
    model = parse_model(graph, x=random(1, 1, 4, 4), boxes=boxes, images=np.array([0]))
    assert "RoiAlign" in compile_model(model).source


def test_a_workspace_with_no_inputs_or_outputs_in_it():
    assert compile_model(parse_model("g () => () {}"), "--io-in-workspace").run() == []
