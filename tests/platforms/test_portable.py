"""The default target: one file, tuned for whichever CPU builds it and runs it."""

import platform
import re
from pathlib import Path

import numpy as np
import pytest

from support import assert_same, compile_model, onnxcc, reference
from support.data import small_network
from support.nets import Net, QuantisedNet, mixed_net
from support.program import STRICT_FLAGS, execute, save_model

on_x86_64 = pytest.mark.skipif(platform.machine() != "x86_64", reason="not an x86-64 machine")

# A C compiler for `onnxcc run` that builds once, and whose programs start under $EMULATOR.
COMPILER = """#!/bin/sh
[ -f {program} ] || {cc} "$@" || exit
while [ "$1" != -o ]; do shift; done
[ -f {program} ] || mv "$2" {program}
echo '#!/bin/sh
exec $EMULATOR {program} "$@"' > "$2"
chmod +x "$2"
"""
OLDER_X86 = ["qemu-x86_64 -cpu Opteron_G1", "qemu-x86_64 -cpu Haswell"]
WITH_I8MM = "aarch64-linux-gnu-gcc -static -march=armv8.6-a"


def use_compiler(cc, folder, monkeypatch):
    compiler = folder / "cc"
    compiler.write_text(COMPILER.format(cc=cc, program=folder / "program"))
    compiler.chmod(0o755)
    monkeypatch.setenv("CC", str(compiler))


def mixed():
    net = mixed_net()
    return net.model({}), net.feed({})


@pytest.mark.parametrize(
    ("target", "cc", "emulators"),
    [
        pytest.param("portable", "gcc", ["", *OLDER_X86], marks=on_x86_64),
        pytest.param("portable", "clang", ["", *OLDER_X86], marks=on_x86_64),
        pytest.param("x86-64", "gcc", ["", OLDER_X86[0]], marks=on_x86_64),
        ("portable", "gcc -DMODEL_PLAIN_C", [""]),
        ("portable", "aarch64-linux-gnu-gcc -static", ["qemu-aarch64 -cpu cortex-a53"]),
        ("portable", "aarch64-linux-gnu-gcc -static -march=armv8.2-a+dotprod", ["qemu-aarch64"]),
        ("portable", WITH_I8MM, ["qemu-aarch64 -cpu max"]),
        ("portable", "arm-linux-gnueabihf-gcc -static", ["qemu-arm"]),
    ],
)
def test_each_cpu_gets_code_that_it_can_run(target, cc, emulators, tmp_path, monkeypatch):
    use_compiler(cc, tmp_path, monkeypatch)
    model, feed = mixed()
    compiled = compile_model(model, "--target", target)
    for emulator in emulators:
        monkeypatch.setenv("EMULATOR", emulator)
        for ours, theirs in zip(compiled.run(feed), reference(model, feed), strict=True):
            step = 1 if ours.itemsize == 1 else 5e-5
            assert_same([ours.astype(np.float32)], [theirs.astype(np.float32)], 1e-4, step)


def one_product(size=64):
    net = Net()
    net.outputs.append(net.op("MatMul", net.input(80, size), net.weights(size, size)))
    return net.model({})


def instructions(*compiler):
    execute(*compiler, *STRICT_FLAGS.split(), "-O1", "-I.", "-S", "m.c")
    return Path("m.s").read_text()


def test_i8mm_is_exact_for_whole_and_partial_tiles(tmp_path, monkeypatch):
    net = QuantisedNet()
    for rows, depth, filters in (13, 64, 16), (6, 68, 37), (2, 99, 24), (40, 3, 19), (1, 90, 50):
        x, _, zero = net.coded_input(rows, depth, dtype=np.uint8)
        w = net.constant(net.codes((depth, filters), np.uint8), np.uint8)
        net.outputs.append(net.op("MatMulInteger", x, w, zero))
    for channels, dilation in (4, 1), (8, 1), (3, 2), (12, 2):
        x, _, zero = net.coded_input(1, channels, 9, 9, dtype=np.uint8)
        w = net.constant(net.codes((21, channels, 3, 3), np.uint8), np.uint8)
        net.outputs.append(net.op("ConvInteger", x, w, zero, dilations=[dilation] * 2))
    use_compiler(WITH_I8MM, tmp_path, monkeypatch)
    monkeypatch.setenv("EMULATOR", "qemu-aarch64 -cpu max")
    model, feed = net.model({}), net.feed({})
    compiled = compile_model(model, "--target", "neon")
    assert_same(compiled.run(feed), reference(model, feed), 0, 0)
    assert "smmla" in execute("aarch64-linux-gnu-objdump", "-d", tmp_path / "program").stdout


@on_x86_64
def test_no_option_gives_each_cpu_its_vectors():
    onnxcc(save_model(one_product()), "-o", "m.c")
    everything = instructions("gcc")
    assert all(word in everything for word in ["mulps", "%ymm", "%zmm", "__cpu_model"])
    assert "__cpu_model" not in instructions("gcc", "-march=skylake-avx512")
    assert "%ymm" not in instructions("gcc", "-DM_PLAIN_C")
    assert "fmla" in instructions("aarch64-linux-gnu-gcc")
    assert "f32x4.mul" in instructions("clang", "--target=wasm32-wasi", "-msimd128")
    assert "f32x4" not in instructions("clang", "--target=wasm32-wasi")


@pytest.mark.parametrize("target", ["portable", "x86-64"])
def test_the_weights_exist_once_and_vnni_only_for_integers(target):
    compiled = compile_model(one_product(640), "--target", target)
    assert f"weights    {640 * 640 * 4} bytes" in compiled.summary
    assert re.findall(r"static int model_run_(\w+)", compiled.source)[1:] == ["avx2", "avx512"]


@pytest.mark.parametrize("weights", ["source", "embed"])
@pytest.mark.parametrize("make", [mixed, small_network])
def test_a_microcontroller_loses_nothing(make, weights):
    def flash_and_ram(*options):
        onnxcc(save_model(make()[0]), "-o", "m.c", "--weights", weights, *options)
        Path("main.c").write_text('#include "m.c"\nm_workspace workspace;\n')
        execute("arm-none-eabi-gcc", "-mcpu=cortex-m4", "-Os", "-I.", "-c", "main.c")
        text, data, bss = execute("arm-none-eabi-size", "main.o").stdout.split()[6:9]
        return np.array([int(text) + int(data), int(data) + int(bss)])

    assert all(flash_and_ram() <= 1.01 * flash_and_ram("--target", "generic"))
