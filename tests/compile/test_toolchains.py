"""Generated code under other compilers, languages and flags than the usual ones."""

import platform
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

from support import ROOT, assert_same, compile_model, onnxcc, parse_model, random, reference
from support.data import save_data
from support.nets import Net, QuantisedNet
from support.program import SANITIZE, STRICT_FLAGS, execute, fresh_folder, save_model
from support.targets import EMULATES_ARM

pytestmark = pytest.mark.skipif(SANITIZE, reason="these test the C compiler's flags")
on_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="not an x86-64 machine")

AS_CXX = ["-x", "c++", "-std=c++11", "-Wall", "-Wextra", "-Werror"]


def layers():
    net = QuantisedNet(symmetric=True)
    image = net.input(1, 16, "h", 12)
    wide = net.silu(Net.conv(net, image, 32, 16, 3, 3, pads=[1, 1, 1, 1]))
    net.outputs.append(Net.conv(net, Net.conv(net, wide, 24, 32, 1, 1), 24, 1, 3, 3, group=24))
    net.outputs.append(net.op("ConvTranspose", image, net.weights(16, 8, 3, 3), strides=[2, 2]))
    halves = net.op("Cast", net.constant(random(90, 50), np.float16), to=1)
    net.outputs.append(net.op("MatMul", net.input(1, 90), halves))
    scores = net.op("Softmax", net.op("MatMul", net.input(2, 9, 17), net.input(2, 17, 21)))
    net.outputs.append(net.op("Sin", net.op("MatMul", scores, net.input(2, 21, 18))))
    net.output(net.conv(net.real_input(1, 5, 9, 9), 43, 5, 3, 3))
    net.output(net.conv(net.real_input(1, 22, 9, 9), 22, 1, 3, 3, group=22))
    net.output(net.op("GlobalAveragePool", net.real_input(1, 8, 5, 9)), 0.05)
    return net.model({"h": 12}), net.feed({"h": 12})


def cpu_flags(compiled):
    found = re.search(r'#define \w+_CFLAGS "(.*)"', compiled.header)
    return found[1].split() if found else []


@pytest.mark.parametrize(
    ("cxx", "options"),
    [
        ("g++", "--weights external --io-in-workspace"),
        ("clang++", "--weights embed --io quantized"),
        ("g++", "--program-memory"),
        pytest.param("g++", "--target x86-64 --threads 2", marks=on_x86),
        pytest.param("clang++", "--target avx512", marks=on_x86),
        ("arm-none-eabi-g++ -ffreestanding", "--target cortex-m0plus"),
        ("arm-none-eabi-g++ -ffreestanding", "--target cortex-m4"),
        ("arm-none-eabi-g++ -ffreestanding", "--target cortex-m55"),
        ("aarch64-linux-gnu-g++", "--target neon"),
    ],
)
def test_the_source_is_cxx_too(cxx, options):
    if not shutil.which(cxx.split()[0]):
        pytest.skip(f"no {cxx} here")
    model, feed = layers()
    data = [] if "--io" in options else ["--self-test", save_data(model, feed)]
    compiled = compile_model(model, "--dim", "h=4..20" if data else "h=12", *options.split(), *data)
    execute(
        *cxx.split(),
        *AS_CXX,
        *cpu_flags(compiled),
        "-fopenmp" if "threads" in options else "-O0",
        "-fsyntax-only",
        compiled.path,
    )


@pytest.mark.parametrize("cxx", ["g++", "clang++"])
def test_every_kernel_is_cxx(cxx):
    patterns = [
        "include/**/*_kernel.c",
        "ops/**/*_kernel.c",
        "plugins/**/*_kernel.c",
        "plugins/cpu/kernels/*.c",
        "core/ir/runtime/*.h",
    ]
    lines = [f'#include "{path}"\n' for each in patterns for path in sorted(ROOT.glob(each))]
    kernels = [line for line in lines if "/cpu/" in line or "/runtime/" in line]
    # A core without vectors has its own gates, and never meets the others in one file.
    (scalar,) = [line for line in kernels if "scalar_cell.c" in line]
    Path("cpu.c").write_text("".join(line for line in kernels if line != scalar))
    Path("scalar.c").write_text(f'#include "vec.h"\n#include "vec_scalar_core.h"\n{scalar}')
    others = [line.split('"')[1] for line in lines if line not in kernels]
    folders = [f"-I{ROOT / each}" for each in ("include", "plugins/cpu/vec")]
    unused = ["-Wno-unused-function", "-Wno-unknown-pragmas", "-Wno-missing-field-initializers"]
    shape = ["-Drestrict=__restrict", "-DVF_LANES=8", "-DVF_REGISTERS=16"]
    execute(cxx, *AS_CXX, *unused, *shape, *folders, "-fsyntax-only", "cpu.c", "scalar.c", *others)


def test_c_calls_onnx2c_output_that_is_built_as_cxx():
    """The weights are many enough to be written as strings, in a file of their own."""
    w = random(1100, 1000)
    model = save_model(parse_model("g (float[1,1100] x) => (y) { y = MatMul(x, w) }", w=w))
    Path("entry.c").write_text(onnxcc("onnx2c", "-e", model).stdout)
    Path("weights.c").write_text(onnxcc("onnx2c", "-i", model).stdout)
    Path("main.c").write_text(
        "#include <stdio.h>\nvoid entry(const float *, float *);\n"
        "int main(void) { static float x[1100], y[1000]; x[1099] = 1; entry(x, y);\n"
        'printf("%.9g", y[999]); }\n'
    )
    execute("g++", *AS_CXX, "-c", "entry.c", "weights.c")
    execute("gcc", "main.c", "entry.o", "weights.o", "-lm", "-o", "main")
    assert np.float32(execute("./main").stdout) == w[1099, 999]


def test_a_function_of_the_users_keeps_c_linkage():
    model = parse_model("g (float[n] x) => (float[n] y) { y = Relu(x) }")
    compiled = compile_model(model, "--extern-op", "Relu=mine")
    execute("g++", *AS_CXX, "-c", compiled.path, "-o", "m.o")
    assert {"mine", "model_run"} <= set(execute("nm", "m.o").stdout.split())


@on_x86
@pytest.mark.parametrize("target", ["generic", "avx2", "avx512"])
def test_sizes_that_come_from_floats_draw_no_warning(target):
    model = parse_model(
        """g (float[1,1,h,w] x) => (y) {
        shape = Shape(x) real = Cast<to=1>(shape) h = Gather(real, two) w = Gather(real, three)
        rows = Range(zero, h, one) columns = Range(zero, w, one)
        down = Shape(rows) across = Shape(columns) size = Concat<axis=0>(down, across, unit)
        tall = Unsqueeze(rows, inner) wide = Unsqueeze(columns, unit)
        ys = Expand(tall, size) xs = Expand(wide, size) grid = Concat<axis=2>(xs, ys)
        points = Reshape(grid, pairs) e = Exp(points) y = Concat<axis=0>(points, e, points) }""",
        two=np.int64(2),
        three=np.int64(3),
        zero=np.float32(0),
        one=np.float32(1),
        unit=np.int64([1]),
        inner=np.int64([1, 2]),
        pairs=np.int64([-1, 2]),
    )
    compiled = compile_model(model, "--target", target)
    for level in ("-O2", "-O3"):
        execute("gcc", *STRICT_FLAGS.split(), *cpu_flags(compiled), level, "-c", compiled.path)


@on_x86
def test_clang_builds_threads_for_any_x86_64(monkeypatch):
    model = parse_model("g (float[n] x, float[99,1001] z) => (y, t) { y = Tanh(x) t = Exp(z) }")
    compiled = compile_model(model, "--target", "x86-64", "--threads", 2, "--dim", "n=90000..99999")
    assert "#pragma omp" in compiled.source
    monkeypatch.setenv("CC", "clang")
    feed = {"x": random(90003), "z": random(99, 1001)}
    assert_same(compiled.run(feed), reference(model, feed))


ANY_NUMBER = """Abs Atan Asinh Ceil Celu Cos Elu Erf Floor Gelu HardSigmoid HardSwish LeakyRelu Mish
Neg Relu Round Selu Shrink Sigmoid Sign Sin Softplus Softsign Tanh ThresholdedRelu IsInf IsNaN"""


def arithmetic():
    """Every element-wise function on a wide range, and all that starts from an infinity."""
    net, count = Net(), 203
    wide, middling, small, positive = (net.input(count) for _ in range(4))
    outputs = [net.op(op, wide) for op in ANY_NUMBER.split()]
    outputs += [net.op("Gelu", wide, approximate="tanh"), net.silu(wide)]
    outputs += [net.op(op, middling) for op in ("Exp", "Sinh", "Cosh")]
    outputs += [net.op(op, small) for op in ("Asin", "Acos", "Atanh", "Tan")]
    outputs += [net.op(op, positive) for op in ("Log", "Sqrt", "Reciprocal")]
    outputs += [net.op("Div", wide, positive), net.op("Pow", positive, small)]
    outputs += [net.op("Cast", net.op("Cast", middling, to=to), to=1) for to in (6, 10, 16)]
    outputs += [net.op("QuantizeLinear", middling, net.constant(0.8), net.constant(3, np.int8))]
    reductions = ("ReduceMax", "ReduceMin", "ReduceLogSumExp", "Softmax", "LogSoftmax", "ArgMax")
    outputs += [net.op(op, x) for op in reductions for x in (wide, net.op("Neg", positive))]
    outputs += [net.op(op, net.input(12)) for op in ("ReduceMax", "ReduceSum")]
    image = net.input(1, 16, 12, 12)
    outputs += [net.op("MaxPool", image, kernel_shape=[3, 3], pads=[1, 1, 1, 1])]
    outputs += [net.op("Relu", net.conv(image, 32, 16, 3, 3, pads=[1, 1, 1, 1]))]
    scores = net.op("MatMul", net.input(2, 21, 17), net.input(2, 17, 21))
    seen = np.tri(21, dtype=bool)
    for masked in (
        net.op("Where", net.constant(seen, bool), scores, net.constant(-np.inf)),
        net.op(
            "Add",
            net.op("MatMul", net.input(2, 21, 9), net.input(2, 9, 21)),
            net.constant(np.where(seen, 0, -np.inf)),
        ),
    ):
        outputs += [net.op("MatMul", net.op("Softmax", masked), net.input(2, 21, 18))]
    net.outputs = outputs
    line = np.linspace(-1, 1, count, dtype=np.float32)
    ranges = [np.sinh(line * 8), line * 80, line * 0.99, np.exp(line * 60)]
    return net.model({}), net.feed({}) | dict(zip(net.shapes, ranges, strict=False))


@pytest.mark.parametrize(
    ("cc", "target"),
    [
        ("gcc -O1 -ffast-math", "generic"),
        ("clang -O2 -ffast-math", "generic"),
        ("gcc -Ofast", "native"),
        ("clang -Ofast", "native"),
        ("clang --target=aarch64-linux-gnu -static -O2 -ffast-math", "neon"),
    ],
)
def test_fast_math_is_right_for_finite_inputs(cc, target, monkeypatch):
    if target == "neon" and not EMULATES_ARM:
        pytest.skip("no emulator here")
    # The flags come last to outweigh the usual ones, and the program may need the emulator.
    script = fresh_folder("cc").resolve() / "cc"
    wrap = """while [ "$1" != -o ]; do shift; done; mv "$2" "$2.arm"
printf '#!/bin/sh\\nexec qemu-aarch64 "$0.arm" "$@"' > "$2"; chmod +x "$2"\n"""
    program, flags = cc.split(maxsplit=1)
    script.write_text(
        f'#!/bin/sh\n{program} "$@" {flags} || exit\n{wrap if target == "neon" else ""}'
    )
    script.chmod(0o755)
    monkeypatch.setenv("CC", str(script))
    model, feed = arithmetic()
    compiled = compile_model(model, "--target", target)
    assert_same(compiled.run(feed), reference(model, feed), 1e-4, 2e-5)


@on_x86
@pytest.mark.parametrize("target", ["portable", "avx2", "avx512"])
def test_a_slice_of_a_constant_shorter_than_a_vector_draws_no_warning(target):
    graph = """g (int64 turns, bool go, float[1] x) => (y, all) {
        y, all = Loop(turns, go, x) <body = b (int64 i, bool on, float[1] s) => (more, next, kept) {
            more = Identity(on) first = Unsqueeze(i, zero) end = Add(first, one)
            piece = Slice(five, first, end) next = Add(s, piece) kept = Identity(next) }> }"""
    constants = {"zero": np.int64([0]), "one": np.int64([1]), "five": random(5)}
    compiled = compile_model(parse_model(graph, **constants), "--target", target)
    execute("gcc", *compiled.flags("-O2").split(), "-c", compiled.path, "-o", "model.o")
