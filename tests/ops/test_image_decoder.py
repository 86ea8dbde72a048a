"""ImageDecoder, compared with Pillow, which ONNX's reference uses."""

import io
import struct

import numpy as np
from onnx import helper
from PIL import Image

from support import assert_same, compile_model, make_model, op_model

PICTURE = Image.fromarray(np.random.default_rng(0).integers(0, 256, (13, 21, 4), np.uint8))
MODES = {
    "BMP": "RGB L P 1 RGBA",
    "JPEG": "RGB L CMYK",
    "JPEG2000": "RGB L RGBA",
    "PNG": "RGB L P 1 RGBA LA",
    "PPM": "RGB L 1",
    "TIFF": "RGB L P 1 RGBA",
    "WEBP": "RGB RGBA",
}


def encoded(kind, mode, picture=PICTURE, **settings):
    file = io.BytesIO()
    picture.convert("RGBA" if "A" in mode else "RGB").convert(mode).save(file, kind, **settings)
    return file.getvalue()


def bmp_in_runs(bits, runs):
    palette = bytes(range(64))
    header = struct.pack("<IiiHHIIiiII", 40, 6, 2, 1, bits, 1 + (bits == 4), len(runs), 0, 0, 16, 0)
    return b"BM" + struct.pack("<III", 118 + len(runs), 0, 118) + header + palette + runs


def decode_all(files, **attributes):
    inputs = {f"x{i}": np.frombuffer(file, np.uint8) for i, file in enumerate(files)}
    nodes = [helper.make_node("ImageDecoder", [x], [f"y{x}"], **attributes) for x in inputs]
    model = make_model(nodes, inputs, [f"y{x}" for x in inputs])
    return compile_model(model).run(inputs)


def by_pillow(file, mode="RGB"):
    return np.atleast_3d(Image.open(io.BytesIO(file)).convert(mode))


def test_every_format():
    files = [encoded(kind, mode) for kind, modes in MODES.items() for mode in modes.split()]
    files += [
        encoded("JPEG", "RGB", progressive=True),
        encoded("JPEG2000", "RGB", no_jp2=True),
        encoded("TIFF", "RGB", compression="tiff_lzw"),
        encoded("PNG", "RGB", PICTURE.resize((300, 2))),  # past the default capacity
        b"P1 # a comment\n3 2\n011\n1 0 0",
        b"P2\n2 1\n15\n3 15",
        b"P3\n1 2\n255\n1 2 3\n4 5 6\n",
        bmp_in_runs(8, bytes([3, 1, 0, 3, 4, 5, 6, 0, 0, 0, 6, 9, 0, 1])),
        bmp_in_runs(4, bytes([2, 0x12, 0, 4, 0x34, 0x56, 0, 0, 6, 0x9A, 0, 1])),
    ]
    assert_same(decode_all(files), list(map(by_pillow, files)))


def test_pixel_formats():
    file = encoded("PNG", "RGB")
    assert_same(decode_all([file], pixel_format="BGR"), [by_pillow(file)[..., ::-1]])
    assert_same(decode_all([file], pixel_format="Grayscale"), [by_pillow(file, "L")])


def test_a_broken_file_is_an_empty_image():
    whole = [encoded(kind, "RGB") for kind in MODES]
    files = [b"", b"not an image", *(file[:end] for file in whole for end in (9, -60))]
    assert_same(decode_all(files), [np.empty((0, 0, 3), np.uint8)] * len(files))


def test_only_a_model_that_needs_libraries_names_them():
    x = np.zeros(4, np.uint8)
    assert '_LIBS "-ljpeg ' in compile_model(op_model("ImageDecoder", x)[0]).header
    assert "_LIBS" not in compile_model(op_model("Abs", x)[0]).header
