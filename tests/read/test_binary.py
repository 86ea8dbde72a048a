"""Files that are broken, too much, or something else."""

import gzip
import io
import pickle
import zipfile
from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx import numpy_helper

from support.probe import probe, read_error, shown, with_weights

WEIGHT = np.float32([1, 2, 3])
MODEL = with_weights(numpy_helper.from_array(WEIGHT, "w"))


def nested(number, payload):
    size, length = len(payload), b""
    while size >= 0x80:
        length, size = length + bytes([size & 0x7F | 0x80]), size >> 7
    return bytes([number << 3 | 2]) + length + bytes([size]) + payload


def test_files_that_cannot_be_opened():
    assert "cannot open absent.onnx: No such file" in read_error(Path("absent.onnx"))
    assert "it is a folder" in read_error(Path("."))


def test_every_cut_is_called_truncated():
    last_field_start = (
        len(MODEL) - len(onnx.load_from_string(MODEL).opset_import[0].SerializeToString()) - 2
    )
    for size in range(1, last_field_start + 3):
        assert "truncated" in read_error(MODEL[:size]), size


@pytest.mark.parametrize("tail", [b"\n", b"\0\0\0", b"\xff" * 20, MODEL])
def test_bytes_left_over(tail):
    assert "left over" in read_error(MODEL + tail)


def test_unknown_fields_are_skipped():
    assert probe("weights", MODEL + b"\xf8\x07\x01") == shown(WEIGHT)


@pytest.mark.parametrize(
    ("graph", "words"),
    [
        (nested(1, b"\x08\x01"), "at byte 6, in graph.node, field 'input' has the wrong wire type"),
        (nested(5, nested(4, b"abc")), "'float_data' ends in the middle of a number"),
        (nested(5, nested(1, b"\x80")), "'dims' ends in the middle of a number"),
        (b"\x0a\x05ab", "'node' runs past the end of its message"),
        (b"\x0b", "no valid field"),
        (nested(11, nested(2, b"") * 2), "'type' is given more than once"),
    ],
)
def test_a_fault_is_placed(graph, words):
    assert words in read_error(b"\x08\x08" + nested(7, graph))


def test_limits():
    graph = b""
    for _ in range(40):
        graph = nested(1, nested(5, nested(6, graph)))
    assert "limit is 100 messages" in read_error(nested(7, graph))
    assert "limit of 8000000 messages" in read_error(nested(7, nested(1, b"") * 8_000_001))
    assert "limit of 32000000 fields" in read_error(b"\x08\x08" * 32_000_001)


def zipped():
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        writer.writestr("model/data.pkl", "")
    return archive.getvalue()


MIXUPS = {
    "empty": b"",
    "Git LFS": b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n",
    "HTML": b"\n\n<!DOCTYPE html>\n<html>",
    "gzip": gzip.compress(MODEL),
    "PyTorch": zipped(),
    "pickle": pickle.dumps({"weight": [1.0]}, protocol=4),
    "TFLite": b"\x1c\0\0\0TFL3\0\0",
    ".ort": b"\x14\0\0\0ORTM\0\0",
    "safetensors": b"\2\0\0\0\0\0\0\0{}",
    "does not look like an ONNX model": b'{"architectures": ["BertModel"]}',
}


@pytest.mark.parametrize("what", MIXUPS)
def test_a_mixup_is_named(what):
    assert what in read_error(MIXUPS[what])
