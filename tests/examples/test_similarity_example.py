"""The sentence-similarity example, with its published model."""

from pathlib import Path

import numpy as np
import onnx
import pytest
from tokenizers import BertWordPieceTokenizer

from support import ROOT, reference
from support.program import execute

SENTENCES = [
    "A man is playing the guitar.",
    "Someone strums a six-string, unhurriedly!",
    "Crème brûlée in ŁÓDŹ costs 12,50 € (東京: more).",
    "",
]


def meaning(model, tokeniser, sentence):
    ids = np.array([tokeniser.encode(sentence).ids])
    inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
    total = reference(model, inputs)[0][0].sum(axis=0)
    return total / np.linalg.norm(total)


def test_scores_match_onnx_runtime_and_the_published_tokeniser():
    script = ROOT / "examples/similarity/run"
    done = execute(script, *SENTENCES, status=None, EXAMPLE_FOLDER=str(Path.cwd()))
    if done.returncode and "curl: (" in done.stderr:
        pytest.skip(f"the model cannot be downloaded: {done.stderr}")
    assert done.returncode == 0, done.stderr
    model, tokeniser = onnx.load("model.onnx"), BertWordPieceTokenizer("vocab.txt")
    query, *others = (meaning(model, tokeniser, sentence) for sentence in SENTENCES)
    scores = [float(line.split()[0]) for line in done.stdout.splitlines()[1:]]
    assert scores == pytest.approx([query @ other for other in others], abs=1e-3)
