"""Fourier transforms in single precision, and the work on each frame that follows them."""

import re

import numpy as np
import pytest

from support import check, make_model, random
from support.front_ends import add_mfcc, cepstra, fourier_basis, integers, mel_matrix, stft
from support.nets import Net, functions_of

on_both_kinds = pytest.mark.parametrize("target", ["generic", "native"])


def workspace_of(compiled):
    return int(re.search(r"WORKSPACE_BYTES (\d+)", compiled.header)[1])


def checked(net, target, *sizes):
    """ONNX Runtime's own transforms are off by 1e-4 and more, unless the length is a power of 2."""
    runs = sizes or ({},)
    options = ["--target", target]
    return check(net.model(runs[0]), *map(net.feed, runs), options=options, atol=2e-3)


@on_both_kinds
def test_every_radix_against_numpy(target):
    net, transforms = Net(), []
    for length in (32, 45, 64, 120, 154, 31 * 6, 37 * 2):
        for parts, one_sided, inverse in ((1, 1, 0), (1, 0, 0), (2, 0, 0), (2, 0, 1)):
            x = net.input(19, length, parts)
            net.outputs.append(net.op("DFT", x, onesided=one_sided, inverse=inverse))
            transforms.append(np.fft.rfft if one_sided else np.fft.ifft if inverse else np.fft.fft)
    feed = net.feed({})
    signals = [x.astype(float) @ np.array([1, 1j])[: x.shape[2]] for x in feed.values()]
    spectra = [
        f(x.real if f is np.fft.rfft else x) for f, x in zip(transforms, signals, strict=True)
    ]
    expected = [np.float32(np.stack([y.real, y.imag], axis=2)) for y in spectra]
    check(net.model({}), feed, options=["--target", target], expected=expected, rtol=0, atol=2e-5)


@on_both_kinds
def test_front_ends_at_fixed_and_open_lengths(target):
    net = Net()
    add_mfcc(net, 64, "n", batch=2)
    add_mfcc(net, 60, 1000)
    add_mfcc(net, 64, 64)
    spectra = stft(net, net.input(1, 900, 1), 128, 40)
    parts = [net.op("Gather", spectra, net.constant(i, np.int64), axis=3) for i in (0, 1)]
    power = net.op("Add", *(net.op("Mul", each, each) for each in parts))
    columns = net.op("Transpose", net.op("Sqrt", power), perm=[0, 2, 1])
    net.outputs.append(net.op("MatMul", net.constant(mel_matrix(65, 12).T), columns))
    functions = functions_of(checked(net, target, {"n": 64}, {"n": 464}, {"n": 1111}))
    assert "occ_weigh_bands" in functions and "occ_fft" not in functions


@on_both_kinds
def test_work_across_frames_stays_outside_the_loop(target):
    """There are as many frames as bins, so that shapes alone cannot tell the axes apart."""
    net = Net()

    def power():
        spectra = stft(net, net.input(1, 64 + 32 * 9, 1), 64, 9)
        return net.op("ReduceSumSquare", spectra, integers(net, 3), keepdims=0)

    backwards = [integers(net, n) for n in (-1, -99, 1, -1)]
    shared = power()
    rows = [
        net.op("Slice", power(), *backwards),
        net.op("Mul", power(), net.weights(33, 1)),
        net.op("MatMul", net.weights(33, 33, depth=33), power()),
        net.op("Add", shared, net.op("Transpose", shared, perm=[0, 2, 1])),
        net.op("Gather", power(), integers(net, *range(32, -1, -1)), axis=1),
        net.op("Reshape", power(), integers(net, 1, 11, 99)),
    ]
    net.outputs += [net.op("ReduceMean", x, integers(net, 2)) for x in rows]
    net.outputs.append(net.op("ReduceMax", power(), integers(net, 1)))
    checked(net, target)


def test_an_open_batch_may_be_empty():
    net = Net()
    spectra = net.op("DFT", net.input("b", 48, 1), onesided=1)
    net.outputs.append(net.op("ReduceL2", spectra, integers(net, 2)))
    assert checked(net, "native", {"b": 19}).run(net.feed({"b": 0}))[0].shape == (0, 25, 1)


def test_no_spectrogram_is_stored():
    net = Net()
    x = net.op("Mul", net.input(1, 3750, 1), net.constant(0.25))
    x = net.op("Pad", x, integers(net, 0, 128, 0, 0, 128, 0), mode="reflect")
    power = net.op("ReduceSumSquare", stft(net, x, 256, 50), integers(net, 3), keepdims=0)
    net.outputs.append(cepstra(net, power, 129))
    assert workspace_of(checked(net, "generic")) < 4 * (3 * 258 + 76 * 5 + 64)


@on_both_kinds
def test_a_fourier_basis_becomes_a_transform(target):
    net, basis = Net(), fourier_basis(64)
    both = net.op("Conv", net.input(2, 1, 700), net.constant(basis[:, None]), strides=[16])
    squares = net.op("Mul", both, both)
    halves = [
        net.op("Slice", squares, *(integers(net, n) for n in (i, i + 33, 1))) for i in (0, 33)
    ]
    net.outputs.append(
        cepstra(net, net.op("Transpose", net.op("Add", *halves), perm=[0, 2, 1]), 33)
    )
    x, window = net.input(1, 1, 300), {"strides": [10], "pads": [32, 5]}
    for part in (-basis[33:], basis[:33]):
        net.outputs.append(
            net.op("Conv", x, net.constant(part[:, None]), net.weights(33), **window)
        )
    net.outputs.append(net.op("MatMul", net.input(2, 20, 50), net.constant(basis.T[:50] / 8)))
    compiled = checked(net, target)
    assert int(re.search(r"weights +(\d+)", compiled.summary)[1]) < 4 * 33 * 64


def test_weights_that_are_only_near_a_basis_stay():
    basis = fourier_basis(64)
    basis[40, 30] += 1e-3
    net = Net()
    net.op("Conv", net.input(1, 1, 200), net.constant(basis[:, None]), strides=[16])
    feed = {"x0": random(1, 1, 200)}
    assert (
        "fft"
        not in check(make_model(net.nodes, feed, constants=net.constants), feed, atol=2e-5).source
    )
