"""Writes ops/quantisation/gguf_codebooks.h from the tables in the installed onnx package."""

import struct
import textwrap
from pathlib import Path

import onnx
from onnx.reference.ops import _gguf_codebooks, op_dequantize_packed

TARGET = Path(__file__).resolve().parent.parent / "ops/quantisation/gguf_codebooks.h"
DECLARATIONS = """\
/* A row is `width` indices into `levels`, which share its 16 bits, lowest first. */
typedef struct {
    int width, row_count;
    int8_t levels[16];
    const uint16_t *rows;
} codebook;
"""


def notice() -> str:
    licence = Path(_gguf_codebooks.__file__).with_name("GGML_LICENSE").read_text()
    lines = [
        f"/* Written by scripts/generate_codebooks.py from ONNX {onnx.__version__}. Do not edit.",
        " * The tables are those of ggml:",
        " *",
        *(f" * {line}".rstrip() for line in licence.splitlines()),
        " */",
    ]
    return "\n".join(lines)


def codebook(name: str) -> str:
    width, levels, _, digits = _gguf_codebooks.CODEBOOKS[name]
    rows = [f"0x{row:04x}" for (row,) in struct.iter_unpack("<H", bytes.fromhex(digits))]
    listed = textwrap.indent(textwrap.fill(", ".join(rows), 96), "    ")
    return (
        f"static const uint16_t {name}_rows[] = {{\n{listed}}};\n"
        f"static const codebook {name} = {{\n"
        f"    {width}, {len(rows)}, {{{', '.join(map(str, levels))}}}, {name}_rows}};\n"
    )


def main() -> None:
    levels = ", ".join(str(int(level)) for level in vars(op_dequantize_packed)["_IQ4"])
    parts = [
        notice(),
        "#ifndef ONNXCC_OPS_GGUF_CODEBOOKS_H\n#define ONNXCC_OPS_GGUF_CODEBOOKS_H\n",
        "#include <stdint.h>\n",
        DECLARATIONS,
        "/* clang-format off */",
        f"static const int8_t iq4_levels[] = {{\n    {levels}}};\n",
        *map(codebook, _gguf_codebooks.CODEBOOKS),
        "/* clang-format on */\n\n#endif\n",
    ]
    TARGET.write_text("\n".join(parts))


if __name__ == "__main__":
    main()
