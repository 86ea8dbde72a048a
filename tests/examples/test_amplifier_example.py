"""The amplifier example. Its plugin is tested if CLAP_INCLUDE is the folder of CLAP's headers."""

import os
import re
import subprocess
import sys
import wave
from pathlib import Path

import numpy as np
import onnx
import pytest

from support import ROOT, reference
from support.program import SANITIZE, execute

pytestmark = pytest.mark.skipif(SANITIZE, reason="the example builds with no sanitizer")
DRY = (np.sin(np.arange(3000) / 20) * np.linspace(0, 20000, 3000)).astype("<i2")
X = (DRY / np.float32(32768)).reshape(1, 1, -1)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("amplifier")
    with wave.open(str(folder / "dry.wav"), "wb") as file:
        file.setparams((1, 2, 48000, 0, "NONE", ""))
        file.writeframes(DRY.tobytes())
    said = execute(
        ROOT / "examples/amplifier/run",
        folder / "dry.wav",
        folder / "wet.wav",
        EXAMPLE_FOLDER=str(folder),
        PYTHON=sys.executable,
        OPENBLAS_NUM_THREADS="1",
        CLAP_INCLUDE=os.environ.get("CLAP_INCLUDE", "missing"),
    ).stderr
    assert float(re.search(r"the error is (.*)%", said)[1]) < 1
    return folder, reference(onnx.load(folder / "model.onnx"), {"x": X})[0].ravel()


def test_a_recording_is_amplified(built):
    folder, wanted = built
    with wave.open(str(folder / "wet.wav")) as file:
        wet = np.frombuffer(file.readframes(len(DRY)), "<i2")
    np.testing.assert_allclose(wet / 32768, wanted.clip(-1, 1), atol=1e-4)
    wrong = [folder / "amplify", folder / "dry.wav", folder / "dry.wav", "out.wav"]
    assert "not a capture" in execute(*wrong, status=1).stderr


@pytest.mark.skipif("CLAP_INCLUDE" not in os.environ, reason="CLAP's headers are not given")
def test_the_plugin_plays_in_a_host(built):
    folder, wanted = built
    source = Path(__file__).with_name("clap_host.c")
    execute("cc", "-I", os.environ["CLAP_INCLUDE"], source, "-ldl", "-o", "host")
    played = subprocess.check_output(["./host", folder / "amplifier.clap"], input=X.tobytes())
    np.testing.assert_allclose(np.frombuffer(played, np.float32), wanted, atol=1e-4)
