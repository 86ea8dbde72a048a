"""The kernel for products of doubles, below, at and past its tile and its panel."""

import numpy as np
import pytest

from support import check, check_op, op_model, random

EXACT = {"rtol": 1e-12, "atol": 1e-12}


def doubles(*shape):
    return random(*shape, dtype=np.float64)


@pytest.mark.parametrize("threads", [1, 3])
def test_matmul_of_any_size(threads):
    sizes = [(13, 257, 19), (6, 256, 8), (1, 1, 1), (5, 600, 7), (2, 0, 3), (0, 4, 4)]
    sets = [{"x0": doubles(2, 1, m, k), "x1": doubles(3, k, n)} for m, k, n in sizes]
    model, _ = op_model("MatMul", *sets[0].values(), symbolic=[0, 1])
    options = ["--target", "native", "--threads", threads]
    assert "occ_double_product" in check(model, *sets, options=options, **EXACT).source


@pytest.mark.parametrize("transposed", [0, 1])
def test_gemm_with_factors(transposed):
    a, b = doubles(13, 31), doubles(31, 17)
    operands = (a.T, b.T) if transposed else (a, b)
    node = {"transA": transposed, "transB": transposed, "alpha": 0.5, "beta": -2.0}
    compiled = check_op(
        "Gemm",
        *operands,
        doubles(17),
        constant=[1],
        options=["--target", "native"],
        **node,
        **EXACT,
    )
    assert "occ_double_product" in compiled.source


def test_the_portable_target_builds_the_kernel_for_each_instruction_set():
    operands = doubles(13, 31), doubles(31, 17)
    compiled = check_op("MatMul", *operands, options=["--target", "portable"], **EXACT)
    assert "occ_double_product_avx2" in compiled.source
