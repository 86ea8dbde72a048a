"""Generated code on other CPUs and systems. Each program is the model's own self-test."""

import sys
from pathlib import Path

import numpy as np
import pytest
from onnx import helper

from support import make_model, onnxcc, parse_model, random
from support.data import save_data, small_network
from support.nets import QuantisedNet
from support.program import STRICT_FLAGS, execute, save_model

MAIN = """#include "m.h"
int main(void) { static m_self_test_workspace memory; return m_self_test(&memory); }
"""
# simavr prints what goes to the serial port, and stops at a sleep without interrupts.
AVR_MAIN = """#include <avr/interrupt.h>
#include <avr/sleep.h>
#include "m.h"
int main(void) {
    static m_self_test_workspace memory;
    const char *verdict = m_self_test(&memory) ? "failed\\n" : "passed\\n";
    UCSR0B = 1 << TXEN0;
    for (; *verdict; UDR0 = *verdict++)
        loop_until_bit_is_set(UCSR0A, UDRE0);
    cli();
    sleep_mode();
}
"""
ZIG_CC = [sys.executable, "-m", "ziglang", "cc"]


def arithmetic():
    """What a narrow int, another byte order or a small libm would get wrong."""
    model = parse_model(
        """g (float[16] x, int16[16] a, uint8[2,8] u, int64[3] at)
            => (curves, wrapped, shifted, products, picked, half, codes, best) {
            size = Abs(x)
            above = Add(size, one)
            within = Div(x, above)
            c0 = Erf(x)  c1 = Asinh(x)  c2 = Acosh(above)  c3 = Atanh(within)
            c4 = Round(x)  c5 = Softplus(x)  c6 = Elu(x)  c7 = Gelu(x)  c8 = Sigmoid(x)
            curves = Concat<axis = 0>(c0, c1, c2, c3, c4, c5, c6, c7, c8)
            wrapped = Mul(a, a)
            wide = Cast<to = 12>(u)
            shifted = BitShift<direction = "LEFT">(wide, twenty)
            products = MatMulInteger(u, matrix)
            picked = Gather(table, at)
            half = Cast<to = 10>(x)
            best = ArgMax(x)
            codes = QuantizeLinear(x, step)
        }""",
        one=np.array(1, np.float32),
        step=np.array(0.03, np.float32),
        twenty=np.array(20, np.uint32),
        matrix=np.uint8(200 + random(8, 3, dtype=np.uint8)),
        table=np.arange(100, dtype=np.int64) << 40,
    )
    x = np.concatenate([random(12) * 2, np.float32([0.5, 1.5, -2.5, 1e-6])])
    a, u = random(16, dtype=np.int16) * 1000, random(2, 8, dtype=np.uint8) + 240
    return model, {"x": x, "a": a, "u": u, "at": np.int64([99, -2, 3])}


def larger_than_an_avrs_ram():
    graph = "g (float[1,64] x) => (y) { h = Gemm(x, w) a = Tanh(h) y = MatMul(a, v) }"
    return parse_model(graph, w=random(64, 48), v=random(48, 4)), {"x": random(1, 64)}


def quantised():
    """One layer each, since a difference of one step grows in the layers after it."""
    net = QuantisedNet()
    net.output(net.conv(net.real_input(1, 3, 5, 5), 4, 3, 3, 3), 0.1)
    net.output(net.op("MatMul", net.real_input(2, 40), net.real_weights(40, 6, axis=1)), 0.1)
    net.output(net.op("Add", net.real_input(9), net.real_input(9)), 0.05)
    net.output(net.op("Mul", net.real_input(9), net.real_input(9)), 0.05)
    net.output(net.op("Sigmoid", net.real_input(9)), 1 / 256)
    net.output(net.op("Softmax", net.real_input(2, 7)), 1 / 256)
    return net.model({}), net.feed({})


def forest():
    """Its tables are larger than an Uno's RAM, and its leaves repeat."""
    nodes, dice = np.arange(511), np.random.default_rng(0)
    inner, leaves = nodes < 255, nodes[255:]
    node = helper.make_node(
        "TreeEnsembleClassifier",
        ["x"],
        ["label", "scores"],
        domain="ai.onnx.ml",
        nodes_treeids=[0] * 511,
        nodes_nodeids=nodes,
        nodes_modes=["BRANCH_LEQ" if each else "LEAF" for each in inner],
        nodes_featureids=dice.integers(0, 6, 511),
        nodes_values=dice.normal(0, 0.5, 511),
        nodes_truenodeids=np.where(inner, 2 * nodes + 1, 0),
        nodes_falsenodeids=np.where(inner, 2 * nodes + 2, 0),
        class_treeids=[0] * 256,
        class_nodeids=leaves,
        class_ids=leaves % 5,
        class_weights=1.0 + leaves % 3,
        classlabels_int64s=range(5),
    )
    feed = {"x": random(9, 6)}
    return make_model([node], feed, opset={"": 21, "ai.onnx.ml": 3}), feed


def write_self_test(make, *options, main=MAIN):
    model, inputs = make()
    onnxcc(save_model(model), "-o", "m.c", "--self-test", save_data(model, inputs), *options)
    Path("main.c").write_text(main)
    return [*STRICT_FLAGS.split(), "-I.", "main.c", "m.c", "-lm"]


@pytest.mark.parametrize(
    ("make", "chip", "options"),
    [
        (larger_than_an_avrs_ram, "atmega328p", ["--program-memory"]),
        (forest, "atmega328p", ["--program-memory"]),
        (arithmetic, "atmega1284p", ["--program-memory"]),
        (lambda: small_network("n"), "atmega1284p", ["--program-memory"]),
        (small_network, "atmega1284p", []),
        (quantised, "atmega1284p", ["--program-memory", "--atol", 1]),
        (quantised, "atmega1284p", ["--atol", 1]),
    ],
)
def test_avr(make, chip, options):
    arguments = write_self_test(make, *options, main=AVR_MAIN)
    execute("avr-gcc", f"-mmcu={chip}", "-Os", *arguments, "-o", "main.elf")
    done = execute("simavr", "-m", chip, "-f", 16_000_000, "main.elf")
    assert "passed" in done.stdout + done.stderr


@pytest.mark.parametrize("options", [[], ["--program-memory"]])
def test_an_index_that_an_avr_cannot_hold_stops_the_build(options):
    path = save_model(parse_model("g (uint8[200,200] x) => (y) { y = Transpose(x) }"))
    onnxcc(path, "-o", "m.c", *options)
    said = execute("avr-gcc", "-mmcu=atmega2560", "-std=c99", "-c", "m.c", status=1).stderr
    assert "indices up to 40000" in said


@pytest.mark.parametrize(
    ("make", "options"), [(arithmetic, []), (small_network, []), (quantised, ["--atol", 1])]
)
def test_big_endian(make, options):
    arguments = write_self_test(make, *options)
    execute("powerpc-linux-gnu-gcc", "-O1", "-static", *arguments, "-o", "main")
    execute("qemu-ppc", "main")


def test_freestanding():
    execute("cc", "-ffreestanding", "-O1", *write_self_test(arithmetic), "-o", "main")
    execute("./main")


@pytest.mark.parametrize(
    ("make", "options", "simd"),
    [
        (arithmetic, [], []),
        (arithmetic, ["--target", "wasm"], ["-msimd128"]),
        (small_network, ["--weights", "embed"], ["-msimd128"]),
        (quantised, ["--atol", 1], ["-msimd128"]),
    ],
)
def test_wasm_runs_under_node(make, options, simd):
    """With no libc but its mathematics, so the module imports nothing."""
    flags = ["--target=wasm32-wasi", "-O1", "-nostartfiles", "-Wl,--no-entry,--export=check"]
    main = MAIN.replace("main", "check")
    execute("clang", *flags, *simd, *write_self_test(make, *options, main=main), "-o", "main.wasm")
    script = """const code = new WebAssembly.Module(require("fs").readFileSync("main.wasm"));
        process.exit(new WebAssembly.Instance(code).exports.check())"""
    execute("node", "-e", script)


@pytest.mark.parametrize(
    "target", ["x86_64-windows-gnu", "x86-windows-gnu", "aarch64-macos", "x86_64-macos"]
)
def test_embedded_weights_build_for(target):
    write_self_test(small_network, "--weights", "embed")
    execute(*ZIG_CC, "-target", target, *STRICT_FLAGS.split(), "-I.", "-c", "m.c", "-o", "m.o")
    onnxcc(save_model(small_network()[0]), "-o", "plain.c", "--target=generic", "--weights=embed")
    weights = Path("plain.bin" if target.startswith("x86-") else "m.bin").read_bytes()
    assert weights[-1000:] in Path("m.o").read_bytes()


def test_embedding_needs_little_endian_order():
    write_self_test(small_network, "--weights", "embed")
    said = execute("powerpc-linux-gnu-gcc", "-I.", "-c", "m.c", status=1).stderr
    assert "--weights numbers" in said
