"""Quantised codes in the interface: what the header says of them, and --state."""

import re

import numpy as np
import pytest

from support import compile_model, parse_model, reference, refusal
from support.data import run_c

CONSTANTS = {
    "s": np.float32(0.125),
    "z": np.int8(-40),
    "t": np.float32(0.3),
    "u": np.uint8(100),
    "v": np.int8(7),
    "flat": np.int64([-1]),
    "w": np.ones((3, 3), np.int8),
}


def rounded(x, y, coding):
    if not coding:
        return f"{y} = Neg({x})"
    return f"{y}q = QuantizeLinear({x}, {coding}) {y} = DequantizeLinear({y}q, {coding})"


@pytest.mark.parametrize(
    ("read", "written"),
    [("s, z", "s, z"), ("s, z", "t, v"), ("t, u", "s, z"), ("s, z", ""), ("", "t, u")],
)
def test_a_state_keeps_its_meaning(read, written):
    model = parse_model(
        f"""g (float[4] x, float[4] h) => (float[4] y, float[4] next) {{
            {rounded("h", "old", read)} y = Add(x, old) {rounded("y", "next", written)}
        }}""",
        **CONSTANTS,
    )
    x, h, expected = np.float32([0.7, -1.3, 9, -9]), np.zeros(4, np.float32), []
    for _ in range(6):
        y, h = reference(model, {"x": x, "h": h})
        expected += list(y)
    compiled = compile_model(model, "--io", "quantized", "--state", "h=next")
    main = f"""#include <stdio.h>
        #include "{compiled.path.with_suffix(".h")}"
        int main(void) {{
            static model_workspace workspace;
            model_state state;
            float x[] = {{{", ".join(map(str, x))}}}, y[4];
            model_reset(&state);
            for (int i = 0; i < 6; i++) {{
                if (model_run(&workspace, &state, x, y)) return 1;
                for (int j = 0; j < 4; j++) printf("%.9g ", y[j]);
            }}
        }}"""
    np.testing.assert_allclose(np.float32(run_c(main, compiled.path).split()), expected, atol=1e-5)


def test_a_state_cannot_have_its_channels_last():
    model = parse_model("g (float[1,2,3] h) => (next) { next = Neg(h) }")
    assert "channels first" in refusal(model, "--state", "h=next", "--channels-last", "h")


FIRST, SECOND = (0.125, -40), (0.3, 7)
THROUGH_FLOATS = "d = DequantizeLinear(a, s, z) e = Sin(d) q = QuantizeLinear(e, t, v)"


@pytest.mark.parametrize(
    ("nodes", "codings"),
    [
        (f"a = Reshape(x, flat) {THROUGH_FLOATS} y = Flatten(q)", {"X": FIRST, "Y": SECOND}),
        (
            f"b = Transpose(x) a = Identity(b) {THROUGH_FLOATS} y = Concat<axis = 0>(q, q)",
            {"X": FIRST, "Y": SECOND},
        ),
        (
            "a = Flatten(x) q = QLinearMatMul(a, s, z, w, s, v, t, v) y = Transpose(q)",
            {"X": FIRST, "Y": SECOND},
        ),
        (  # neither end has a single coding
            f"""a = Flatten(x) {THROUGH_FLOATS} f = DequantizeLinear(x, t, v)
                r = QuantizeLinear(f, s, z) y = Concat<axis = 0>(q, r)""",
            {},
        ),
    ],
)
def test_the_header_gives_codings_behind_moves(nodes, codings):
    model = parse_model(f"g (int8[2,3] x) => (y) {{ {nodes} }}", **CONSTANTS)
    found = re.findall(r"MODEL_(\w+)_SCALE (.*)f\n.*_POINT \((.*)\)", compile_model(model).header)
    assert {name: (float(scale), int(zero)) for name, scale, zero in found} == codings
