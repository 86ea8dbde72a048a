"""Long chains of nodes that only move elements, against NumPy, with 64-bit and 32-bit indices."""

import os
from pathlib import Path

import numpy as np
import pytest
from onnx import helper

from support import compile_model, make_model, parse_model
from support.program import SANITIZE, execute

from .case import Case

SEEDS = int(os.environ.get("ONNXCC_MOVE_SEEDS", "4"))
CHAINS, MOVES = 6, 40
# A C compiler for `onnxcc run`. An overflow traps, so it cannot go unseen by wrapping back.
NARROW_COMPILER = """#!/bin/sh
arm-linux-gnueabihf-gcc -static -fsanitize=signed-integer-overflow \\
    -fsanitize-undefined-trap-on-error "$@" || exit
while [ "$1" != -o ]; do shift; done
mv "$2" "$2.arm"
echo '#!/bin/sh
exec qemu-arm "$0.arm" "$@"' > "$2"
chmod +x "$2"
"""
NARROW = pytest.param(32, marks=pytest.mark.skipif(SANITIZE, reason="no cross sanitizer"))


@pytest.fixture(params=[64, NARROW])
def bits(request, monkeypatch):
    if request.param == 32:
        compiler = Path("narrow-cc").resolve()
        compiler.write_text(NARROW_COMPILER)
        compiler.chmod(0o755)
        monkeypatch.setenv("CC", str(compiler))
    return request.param


def factored(c, count):
    sizes = []
    for _ in range(c.between(0, 3)):
        sizes.append(c.pick([size for size in range(1, count + 1) if count % size == 0]))
        count //= sizes[-1]
    return [*sizes, count]


def move(c, name, x):
    """The first axis is a batch, which may be open, and stays where it is."""
    kind = c.pick(["shuffle", "shuffle", "reshape", "transpose", "flip"])
    if kind in ("shuffle", "reshape"):
        sizes = factored(c, x[0].size)
        name, x = c.add("Reshape", name, c.constant([0, *sizes])), x.reshape(len(x), *sizes)
    if kind in ("shuffle", "transpose"):
        order = [0, *(1 + axis for axis in c.permutation(x.ndim - 1))]
        name, x = c.add("Transpose", name, perm=order), x.transpose(order)
    if kind == "flip":
        axis = c.between(1, x.ndim - 1)
        name = c.add("Slice", name, *(c.constant([n]) for n in (-1, -(2**62), axis, -1)))
        x = np.flip(x, axis)
    return name, x


@pytest.mark.parametrize("seed", range(SEEDS))
def test_random_chains(seed, bits):
    c, expected = Case([seed], {"": 21}), []
    for _ in range(CHAINS):
        x = np.arange(2 * c.pick([464 * 49, 3840, 116 * 16, 5040]), dtype=np.float32).reshape(2, -1)
        name = c.input(x, may_vary=False)
        c.input_shapes[name][0] = "batch" if seed % 2 else 2
        for _ in range(c.between(MOVES // 4, MOVES)):
            name, x = move(c, name, x)
        c.outputs.append(name)
        expected.append(x)
    compiled = compile_model(c.job().model, "--target", "generic")
    results = compiled.run([c.arrays[name] for name in c.input_shapes])
    for found, wanted in zip(results, expected, strict=True):
        np.testing.assert_array_equal(found, wanted)


@pytest.mark.parametrize("channels", [116, 464])
def test_channel_shuffles(channels, bits):
    x = wanted = np.arange(channels * 49, dtype=np.float32).reshape(1, channels, 7, 7)
    nodes = []
    for i in range(16):
        nodes += [
            helper.make_node("Reshape", [f"x{i}", "halves"], [f"a{i}"]),
            helper.make_node("Transpose", [f"a{i}"], [f"b{i}"], perm=[0, 2, 1, 3, 4]),
            helper.make_node("Reshape", [f"b{i}", "whole"], [f"x{i + 1}"]),
        ]
        wanted = wanted.reshape(1, 2, -1, 7, 7).swapaxes(1, 2).reshape(x.shape)
    shapes = {"halves": np.array([1, 2, -1, 7, 7]), "whole": np.array(x.shape)}
    compiled = compile_model(make_model(nodes, {"x0": x}, constants=shapes), "--target", "generic")
    np.testing.assert_array_equal(compiled.run([x])[0], wanted)


def test_arithmetic_that_outgrows_the_tensors_is_refused_and_not_wrapped(bits):
    graph = """g (float[n] x) => (y) {
        size = Size(x)  square = Mul(size, size)  cube = Mul(square, size)
        y = Div(cube, seven) }"""
    compiled = compile_model(parse_model(graph, seven=np.array(7)), "--target", "generic")
    assert compiled.run([np.zeros(100, np.float32)])[0] == 100**3 // 7
    large = [np.zeros(5000, np.float32)]
    if bits == 32:
        assert "dimensions" in compiled.run_error(large)
    else:
        assert compiled.run(large)[0] == 5000**3 // 7


@pytest.mark.skipif(SANITIZE, reason="no cross compiler")
def test_a_fixed_index_past_32_bits_stops_the_build():
    graph = """g (float[7] x) => (y) {
        huge = Expand(x, shape)  flat = Reshape(huge, all)
        y = Slice(flat, zero, end, zero, step) }"""
    numbers = {"shape": [2**30, 7], "all": [-1], "zero": [0], "end": [2**62], "step": [2**30 + 1]}
    model = parse_model(graph, **{name: np.array(each) for name, each in numbers.items()})
    compiled, x = compile_model(model, "--target", "generic"), np.arange(7, dtype=np.float32)
    assert len(compiled.run([x])[0]) > 0
    said = execute("arm-linux-gnueabihf-gcc", "-fsyntax-only", compiled.path, status=1).stderr
    assert "ptrdiff_t" in said
