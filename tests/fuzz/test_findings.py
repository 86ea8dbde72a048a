"""What the fuzzers have found."""

import pytest

from support import compile_model, parse_model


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
