"""Whatever form a model gives its heavy work, targets see one of a few layers."""

import re

import numpy as np
import pytest

from support import check, compile_model, parse_model, random
from support.nets import functions_of

IMAGE, ROWS, HEADS = (1, 8, 30, 30), (40, 72), (1, 4, 50, 16)
CONSTANTS = {
    "filters": random(8, 8, 3, 3) / np.float32(8),
    "matrix": random(72, 72) / np.float32(8),
    "filter_codes": random(8, 8, 3, 3, dtype=np.int8),
    "codes": random(72, 72, dtype=np.int8),
    "step": np.array(0.02, np.float32),
    "wide": np.array(0.2, np.float32),
    "zero": np.array(3, np.int8),
    "naught": np.array(0, np.int8),
}
QUANTISED = "q = QuantizeLinear(x, step, zero) "
QLINEAR = "(q, step, zero, {}, step, naught, wide, zero)"
FORMS = [
    (IMAGE, "y = Conv(x, filters)", "conv"),
    (IMAGE, "y = ConvTranspose(x, filters)", "conv"),
    (IMAGE, QUANTISED + "y = ConvInteger(q, filter_codes, zero)", "integer_conv"),
    (IMAGE, QUANTISED + "y = QLinearConv" + QLINEAR.format("filter_codes"), "integer_conv"),
    (ROWS, "y = Gemm<transB = 1, alpha = 0.5>(x, matrix)", "gemm"),
    (ROWS, 'y = Einsum<equation = "ij,jk->ik">(x, matrix)', "gemm"),
    (ROWS, QUANTISED + "y = MatMulInteger(q, codes, zero)", "integer_conv"),
    (ROWS, QUANTISED + "y = QLinearMatMul" + QLINEAR.format("codes"), "integer_conv"),
    (HEADS, "y = Attention<is_causal = 1, softcap = 2.0>(x, x, x)", "attention"),
    (HEADS, "k = Transpose<perm = [0, 1, 3, 2]>(x) s = MatMul(x, k) "
            "w = Softmax(s) y = MatMul(w, x)", "attention"),
]  # fmt: skip


def model_of(shape, nodes):
    used = {name: value for name, value in CONSTANTS.items() if re.search(rf"\b{name}\b", nodes)}
    return parse_model(f"g (float{list(shape)} x) => (y) {{ {nodes} }}", {"": 23}, **used)


@pytest.mark.parametrize(("shape", "nodes", "kernel"), FORMS)
def test_each_form_reaches_its_layers_kernel(shape, nodes, kernel):
    compiled = compile_model(model_of(shape, nodes), "--target", "avx2")
    assert any(name.startswith((kernel, "winograd")) for name in functions_of(compiled))


@pytest.mark.parametrize("options", [["--program-memory"], ["--target", "native"]])
def test_attention_with_a_cap_and_shared_heads(options):
    """The first has only the layer's formula."""
    model = parse_model(
        """g (float[2,6,50,16] q, float[2,2,50,16] k, float[2,2,50,24] v) => (y) {
            y = Attention<is_causal = 1, softcap = 1.5>(q, k, v) }""",
        {"": 23},
    )
    feed = {"q": random(2, 6, 50, 16), "k": random(2, 2, 50, 16, seed=1), "v": random(2, 2, 50, 24)}
    check(model, feed, options=options, atol=1e-5)


@pytest.mark.parametrize("target", ["generic", "native"])
def test_a_nan_in_a_hidden_key_stays_hidden(target):
    model = parse_model(
        """g (float[1,2,60,16] q, float[1,2,60,16] k) => (y) {
            y = Attention<is_causal = 1>(q, k, q) }""",
        {"": 23},
    )
    q, k = random(1, 2, 60, 16), random(1, 2, 60, 16, seed=1)
    compiled = check(model, {"q": q, "k": k}, options=["--target", target], atol=1e-5)
    (clean,) = compiled.run({"q": q, "k": k})
    k[:, :, 40] = np.nan
    (y,) = compiled.run({"q": q, "k": k})
    assert np.array_equal(y[:, :, :40], clean[:, :, :40]) and np.isnan(y[:, :, 40:]).all()
