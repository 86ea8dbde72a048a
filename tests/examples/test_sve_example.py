"""A third party's vector target, built against the installed files alone."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from support import assert_same, compile_model, reference
from support.nets import functions_of, mixed_net
from support.program import BUILD, ROOT, execute
from support.targets import ARM_COMPILER, EMULATES_ARM


@pytest.mark.skipif(not EMULATES_ARM, reason="no emulated Arm here")
def test_two_microkernels_serve_every_dense_layer(monkeypatch):
    prefix = Path.cwd() / "prefix"
    execute("cmake", "--install", BUILD, "--prefix", prefix)
    shutil.copytree(ROOT / "examples/sve", "sve")
    execute("cmake", "-GNinja", "-S", "sve", "-B", "built", f"-DCMAKE_PREFIX_PATH={prefix}")
    execute("cmake", "--build", "built")

    Path("cc").write_text(ARM_COMPILER)
    Path("cc").chmod(0o755)
    monkeypatch.setenv("CC", str(Path.cwd() / "cc"))
    monkeypatch.setenv("QEMU_CPU", "max,sve-default-vector-length=32")
    net = mixed_net()
    model, feed = net.model({}), net.feed({})
    compiled = compile_model(model, "--plugin-dir", "built", "--target", "sve256")
    functions = functions_of(compiled)
    assert {"occ_float_tile", "occ_code_tile", "attention"} <= functions
    assert not {"multiply_tile", "sum_rows"} & functions
    for ours, theirs in zip(compiled.run(feed), reference(model, feed), strict=True):
        step = 1 if ours.itemsize == 1 else 5e-5
        assert_same([ours.astype(np.float32)], [theirs.astype(np.float32)], 1e-4, step)
