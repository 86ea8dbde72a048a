"""What the fuzzers have found."""

import pytest

from support import compile_model, parse_model


@pytest.mark.parametrize("op", ["Elu", "Softmax<axis = 1>", "Det"])
def test_folding_an_empty_tensor_does_not_walk_its_other_axes(op):
    model = parse_model(f"g (float[1000000,1000000,0,2,2] x) => (y) {{ y = {op}(x) }}")
    assert "float[1000000,1000000,0" in compile_model(model).summary
