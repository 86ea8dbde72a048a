"""One build for any x86-64 CPU, run on emulated CPUs that lack what the better variants use."""

import platform
import re
import shutil

import numpy as np
import pytest

from support import assert_same, compile_model, reference
from support.nets import Net, QuantisedNet
from support.program import SANITIZE

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="not an x86-64 machine")

# A C compiler for `onnxcc run` that builds once, and whose programs start under $EMULATOR.
COMPILER = """#!/bin/sh
[ -f {program} ] || {cc} "$@" || exit
while [ "$1" != -o ]; do shift; done
[ -f {program} ] || mv "$2" {program}
echo '#!/bin/sh
exec $EMULATOR {program} "$@"' > "$2"
chmod +x "$2"
"""


def mixed_net():
    net = QuantisedNet()
    image = net.input(1, 19, 20, 13)
    wide = net.silu(Net.conv(net, image, 70, 19, 3, 3, pads=[1, 1, 1, 1]))
    expanded = net.relu6(Net.conv(net, wide, 75, 70, 1, 1))
    net.outputs.append(Net.conv(net, expanded, 75, 1, 3, 3, group=75, strides=[2, 2]))
    for rows in (1, 7):
        product = net.op("MatMul", net.input(rows, 700), net.weights(700, 141, depth=700))
        net.outputs.append(net.op("Floor", net.op("Tanh", product)))
        net.outputs.append(product)
    scores = net.op("Softmax", net.op("MatMul", net.input(2, 9, 17), net.input(2, 17, 21)))
    net.outputs.append(net.op("MatMul", scores, net.input(2, 21, 18)))
    net.output(net.conv(net.real_input(1, 5, 9, 9), 43, 5, 3, 3))
    net.output(net.conv(net.real_input(1, 22, 9, 9), 22, 1, 3, 3, group=22))
    net.output(net.op("Add", net.real_input(37), net.real_input(37)))
    return net


@pytest.mark.parametrize("cc", ["gcc", "clang"])
def test_each_cpu_gets_a_variant_that_it_can_run(cc, tmp_path, monkeypatch):
    if not shutil.which(cc) or (SANITIZE and cc == "clang"):
        pytest.skip(f"no {cc} here")
    compiler = tmp_path / "cc"
    compiler.write_text(COMPILER.format(cc=cc, program=tmp_path / "program"))
    compiler.chmod(0o755)
    monkeypatch.setenv("CC", str(compiler))
    net = mixed_net()
    model, feed = net.model({}), net.feed({})
    compiled = compile_model(model, "--target", "x86-64")
    emulated = ["qemu-x86_64 -cpu Opteron_G1", "qemu-x86_64 -cpu Haswell"]
    for emulator in ["", *(emulated if shutil.which("qemu-x86_64") and not SANITIZE else [])]:
        monkeypatch.setenv("EMULATOR", emulator)
        for ours, theirs in zip(compiled.run(feed), reference(model, feed), strict=True):
            step = 1 if ours.itemsize == 1 else 5e-5
            assert_same([ours.astype(np.float32)], [theirs.astype(np.float32)], 1e-4, step)


def test_the_weights_exist_once_and_vnni_only_for_integers():
    net = Net()
    net.outputs.append(net.op("MatMul", net.input(8, 64), net.weights(64, 64)))
    compiled = compile_model(net.model({}), "--target", "x86-64")
    assert f"weights    {64 * 64 * 4} bytes" in compiled.summary
    assert re.findall(r"static int model_run_(\w+)", compiled.source) == ["sse2", "avx2", "avx512"]
