"""The voice-activity example, with its published model and synthetic speech."""

import wave
from pathlib import Path

import numpy as np
import onnxruntime
import pytest

from support import ROOT
from support.program import SANITIZE, execute


def speech_according_to_onnx_runtime(recording):
    with wave.open(recording) as file:
        samples = np.frombuffer(file.readframes(file.getnframes()), "<i2") / np.float32(32768)
    padded = np.pad(samples, (64, -len(samples) % 512))
    session = onnxruntime.InferenceSession("model.onnx")
    state, changes = np.zeros((2, 1, 128), np.float32), []
    for start in range(0, len(samples), 512):
        block = {"input": padded[None, start : start + 576], "state": state, "sr": np.array(16000)}
        probability, state = session.run(None, block)
        if probability < 0.35 if len(changes) % 2 else probability >= 0.5:
            changes.append(start / 16000)
    return changes


@pytest.mark.skipif(SANITIZE, reason="the example builds with no sanitizer")
def test_speech_is_found_where_onnx_runtime_finds_it():
    done = execute(ROOT / "examples/voice/run", status=None, EXAMPLE_FOLDER=str(Path.cwd()))
    if done.returncode and "No matching distribution" in done.stderr:
        pytest.skip(f"the model cannot be downloaded: {done.stderr}")
    assert done.returncode == 0, done.stderr
    found = [float(word) for line in done.stdout.splitlines() for word in line.split()[2::3]]
    assert len(found) >= 4
    assert found == pytest.approx(speech_according_to_onnx_runtime("sample.wav"))
    assert "16 kHz" in execute("./voice", "model.onnx", status=1).stderr
