"""MatMulNBits whose accuracy_level lets its activations be rounded to 8 bits, and tied tables."""

import re

import numpy as np
import pytest

from support import assert_same, check, compile_model, parse_model, random, reference
from support.nets import Net, functions_of
from support.targets import emulated_arm, on_vector_targets  # noqa: F401

OPSETS = {"": 21, "com.microsoft": 1}
# Depth, columns, bits, block, and whether there are zero points.
SHAPES = [
    (96, 130, 4, 32, False),
    (200, 7, 4, 64, True),
    (48, 64, 4, 16, True),
    (70, 33, 8, 32, False),
    (128, 97, 8, 128, True),
    (64, 20, 2, 32, False),
]


def product(net, x, depth, columns, bits, block, has_zeros, level):
    dice, blocks = np.random.default_rng([depth, columns]), -(-depth // block)
    codes = net.constant(dice.integers(256, size=(columns, blocks, block * bits // 8)), np.uint8)
    scales = net.constant(dice.uniform(-1, 1, columns * blocks) / 2**bits)
    zeros = dice.integers(256, size=columns * -(-blocks * bits // 8))
    operands = [x, codes, scales, net.constant(zeros, np.uint8) if has_zeros else "", ""]
    settings = {
        "K": depth,
        "N": columns,
        "bits": bits,
        "block_size": block,
        "accuracy_level": level,
    }
    return net.op(
        "MatMulNBits", *operands, net.weights(columns), domain="com.microsoft", **settings
    )


def products(level):
    net = Net()
    net.outputs = [product(net, net.input("n", shape[0]), *shape, level) for shape in SHAPES]
    model = net.model({"n": 1})
    model.opset_import.add(domain="com.microsoft", version=1)
    return net, model


def roundable(rows, depth, block):
    """Each block has whole multiples of a 127th of its largest element."""
    dice = np.random.default_rng([rows, depth])
    steps = dice.integers(-127, 128, (rows, depth))
    steps[:, ::block] = 127
    scales = 2.0 ** dice.integers(-9, -5, (rows, depth // block + 1))
    scales[0, 0] = 0
    return np.float32(steps * scales.repeat(block, 1)[:, :depth])


@on_vector_targets
def test_rounding_the_activations_is_all_that_is_lost(target):
    (net, model), exact = products(4), products(0)[1]
    compiled = compile_model(model, "--target", target)
    assert {"multiply_nibble_blocks", "multiply_byte_blocks"} <= functions_of(compiled)
    for rows in (1, 29):
        feed = {f"x{i}": roundable(rows, shape[0], shape[3]) for i, shape in enumerate(SHAPES)}
        assert_same(compiled.run(feed), reference(exact, feed), 1e-4, 2e-5)
    feed = net.feed({"n": 5})
    feed["x0"][3, 40] = np.nan
    for ours, truth in zip(compiled.run(feed), reference(exact, feed), strict=True):
        assert np.array_equal(np.isnan(ours), np.isnan(truth))
        ours, truth = np.nan_to_num(ours), np.nan_to_num(truth)
        assert np.linalg.norm(ours - truth) < 0.01 * np.linalg.norm(truth)


@pytest.mark.parametrize("target", ["native"])
def test_products_of_one_tensor_round_it_once(target):
    net = Net()
    x = net.input(2, "n", 96)
    net.outputs = [product(net, x, 96, columns, 4, 32, False, 4) for columns in (40, 50)]
    model = net.model({"n": 1})
    model.opset_import.add(domain="com.microsoft", version=1)
    compiled = compile_model(model, "--target", target)
    assert len(re.findall(r"int8_t \*const \w+ = \(int8_t", compiled.source)) <= 1


def weight_bytes(compiled):
    return int(re.search(r"weights +(\d+)", compiled.summary)[1])


@pytest.mark.parametrize("target", ["native"])
@pytest.mark.parametrize("head", ["Transpose(table)", "Identity(twin)", "Identity(other)"])
def test_a_tied_embedding_is_stored_once(target, head):
    table = random(1003, 40)
    other = table.T.copy()
    other[7, 501] += 1
    graph = f"g (int64[n] ids) => (y) {{ x = Gather(table, ids) w = {head} y = MatMul(x, w) }}"
    model = parse_model(graph, table=table, twin=table.T.copy(), other=other)
    ids = {"ids": np.int64([0, 1002, 501, -3, 64, 995])}
    compiled = check(model, ids, options=["--target", target], atol=1e-4)
    assert round(weight_bytes(compiled) / table.nbytes) == (2 if "other" in head else 1)


@on_vector_targets
@pytest.mark.parametrize("bits", [4, 8])
def test_a_tied_embedding_of_blocks_is_stored_once(target, bits):
    dice = np.random.default_rng(0)
    codes, scales = np.uint8(dice.integers(256, size=(4100, 4, 4 * bits))), random(4100, 4)
    graph = f"""g (int64[n] ids) => (x, y) {{ flat = Reshape(codes, rows)
        x = com.microsoft.GatherBlockQuantized<bits = {bits}, block_size = 32>(flat, ids, scales)
        y = com.microsoft.MatMulNBits<K = 128, N = 4100, bits = {bits}, block_size = 32,
            accuracy_level = 4>(x, codes, scales) }}"""
    model = parse_model(graph, OPSETS, codes=codes, scales=scales, rows=np.int64([4100, -1]))
    compiled, feed = compile_model(model, "--target", target), {"ids": np.int64([4099, 0, 17, -2])}
    assert_same(compiled.run(feed)[:1], reference(model, feed)[:1])
    assert weight_bytes(compiled) < 1.02 * (codes.nbytes + scales.nbytes)
