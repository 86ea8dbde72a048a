"""Attention, Einsum, Fourier transforms and other sums of products."""

import numpy as np
import pytest
from onnx.reference import ReferenceEvaluator

from support import check, check_op, op_model, random, refusal


@pytest.mark.parametrize("target", ["generic", "native"])
def test_attention_with_a_cache_of_any_length(target):
    def operands(tokens, past):
        new = [random(2, tokens, width, seed=i) for i, width in enumerate([64, 32, 48])]
        mask = random(tokens, past + tokens) > -0.5
        mask[0] = False
        return *new, mask, random(2, 2, past, 16), random(2, 2, past, 24)

    node = {"q_num_heads": 4, "kv_num_heads": 2, "is_causal": 1, "opset": 23, "outputs": 3}
    for sizes, symbolic in [((9, 0), range(6)), ((33, 20), ())]:
        model, inputs = op_model("Attention", *operands(*sizes), symbolic=symbolic, **node)
        with np.errstate(invalid="ignore"):
            wanted = ReferenceEvaluator(model).run(None, inputs)
        check(model, inputs, expected=wanted, options=["--target", target], atol=1e-5)


@pytest.mark.parametrize("interleaved", [0, 1])
def test_rotary_embedding_of_any_size(interleaved):
    operands = (
        random(2, 3, 16),
        random(9, 3),
        random(9, 3, seed=1),
        np.array([[8, 0, 3], [1, 1, 2]]),
    )
    node = {"num_heads": 2, "rotary_embedding_dim": 6, "interleaved": interleaved}
    check_op("RotaryEmbedding", *operands, opset=23, symbolic=range(4), **node)


@pytest.mark.parametrize(
    ("equation", "shapes"),
    [
        ("bhqd, bhkd -> bhqk", [(2, 3, 4, 5), (2, 3, 6, 5)]),
        ("ij,jk,kl", [(2, 3), (3, 4), (4, 5)]),
        ("...ij,...jk", [(2, 1, 3, 4), (1, 5, 4, 2)]),
        ("iij,jxk->ki", [(3, 3, 4), (4, 2, 5)]),
        ("i,j,i->ji", [(3,), (4,), (3,)]),
        ("aB", [(2, 3)]),
        ("a...b,->b...", [(2, 3, 4), ()]),
        ("ij,jk", [(2, 0), (0, 3)]),
    ],
)
def test_einsum(equation, shapes):
    operands = [random(*shape, seed=i) for i, shape in enumerate(shapes)]
    wanted = [np.asarray(np.einsum(equation, *operands))]
    check_op("Einsum", *operands, equation=equation, symbolic=[0], expected=wanted, atol=1e-5)


@pytest.mark.parametrize(
    ("equation", "said"),
    [
        ("ij", "for each of the 2 inputs"),
        ("ij,jk,kl", "goes on with ',kl'"),
        ("i,jk", "gives 1 axis to"),
        ("ij,jk->x", "has x in its result"),
        ("ii,jk", "share the letter i"),
        ("ij,kj", "do not broadcast"),
    ],
)
def test_einsum_refusals(equation, said):
    assert said in refusal(op_model("Einsum", random(2, 3), random(3, 4), equation=equation)[0])


def as_pairs(x):
    return np.stack([x.real, x.imag], -1)


@pytest.mark.parametrize("inverse", [0, 1])
def test_dft_of_any_length(inverse):
    """Powers of two, small factors, and primes that are too large to serve as a radix."""
    transform = np.fft.ifft if inverse else np.fft.fft
    model, _ = op_model("DFT", random(1, 1, 2, dtype=np.float64), inverse=inverse, symbolic=[0])
    compiled = None
    for length in 1, 2, 64, 61, 400, 67, 2 * 1009:
        x = random(2, length, 2, dtype=np.float64)
        wanted = as_pairs(transform(x[..., 0] + 1j * x[..., 1]))
        compiled = compiled or check(model, {"x0": x}, expected=[wanted])
        np.testing.assert_allclose(compiled.run([x])[0], wanted, atol=1e-10)


@pytest.mark.parametrize("length", [5, 12, 67])
def test_one_sided_dft_cut_or_padded(length):
    x, node = random(9, 3, 2), {"axis": 0, "onesided": 1, "opset": 17, "constant": [1]}
    wanted = as_pairs(np.fft.rfft(x[..., 0], length, 0)).astype(np.float32)
    check_op("DFT", x[..., :1].copy(), np.array(length), expected=[wanted], atol=1e-5, **node)
    wanted = np.fft.irfft(x[..., 0] + 1j * x[..., 1], length, 0)[..., None].astype(np.float32)
    check_op("DFT", x, np.array(length), inverse=1, expected=[wanted], atol=1e-5, **node)


def test_stft_of_any_length():
    operands = random(2, 100, 1), np.array(7), random(20)
    model, inputs = op_model("STFT", *operands, constant=[1, 2], symbolic=[0])
    check(model, inputs, {"x0": random(1, 20, 1)}, atol=1e-4)


def test_stft_of_a_signal_without_its_last_axis():
    check_op("STFT", random(2, 100), np.array(7), random(20), constant=[1, 2], atol=1e-4)


def test_det_needs_pivoting():
    x = random(3, 6, 6)
    x[0, 0, 0] = x[1, :, 2] = 0
    check_op("Det", x, symbolic=[0], atol=1e-5)


@pytest.mark.parametrize("reduction", ["none", "mean"])
def test_loss_ignores_a_target_that_is_out_of_range(reduction):
    operands = random(2, 4, 3), np.array([[0, -100, 3], [2, 2, -100]]), abs(random(4))
    node = {"reduction": reduction, "ignore_index": -100, "symbolic": [0, 1]}
    check_op("SoftmaxCrossEntropyLoss", *operands, **node)
