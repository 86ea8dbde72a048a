"""The command line and the generated interface of onnx2c."""

import re
from pathlib import Path

import numpy as np
import pytest

from support import BUILD, assert_same, onnxcc, parse_model, random, reference
from support.data import run_c, small_network
from support.program import execute, save_model


def check_entry(model, inputs, *sources, name="entry"):
    x, (y,) = inputs["x"], reference(model, inputs)
    x_axes, y_axes = ("".join(f"[{size}]" for size in each.shape) for each in (x, y))
    main = f"""#include <stdio.h>
        void {name}(const float x{x_axes}, float y{y_axes});
        static const float x[] = {{{", ".join(map(str, x.flat))}}};
        int main(void) {{
            float y[{y.size}];
            {name}((const void *)x, (void *)y);
            for (int i = 0; i < {y.size}; i++) printf("%.9g ", y[i]);
        }}"""
    assert_same([np.float32(run_c(main, *sources).split()).reshape(y.shape)], [y])


def translate(path, *arguments):
    Path(path).write_text(onnxcc("onnx2c", *arguments).stdout)
    return path


def test_a_link_of_that_name_prints_one_file():
    model, inputs = small_network("n")
    Path("onnx2c").symlink_to(BUILD / "bin/onnxcc")
    done = execute("./onnx2c", save_model(model))
    assert "'n' is taken to be 1" in done.stderr
    assert "void entry(const float x[1][2][6][6], float y[1][5])" in done.stdout
    Path("model.c").write_text(done.stdout)
    check_entry(model, {"x": inputs["x"][:1]}, "model.c")
    assert execute("./onnx2c", "-l0", save_model(model)).stderr == ""
    assert "onnxcc" in execute("./onnx2c", "-v").stdout


def test_two_models_link_and_one_has_no_globals():
    model, inputs = small_network("n")
    path = save_model(model)
    first = translate("a.c", path, "-nf", "infer", "--define=n:3", "-d", "other:2", "-p", "none")
    second = translate("b.c", "-a", "--optimizations", "unionize,fold_casts", path)
    check_entry(model, inputs, first, second, name="infer")
    execute("cc", "-c", first)
    assert " b " not in execute("nm", "a.o").stdout.lower()


def test_the_last_definition_counts():
    path = save_model(parse_model("g (float[n,nn] x) => (y) { y = Relu(x) }"))
    assert "x[3][5]" in onnxcc("onnx2c", "-dn:2", "-dnn:5", "-dn:3", path).stdout


def test_a_failed_run_leaves_no_stale_outputs():
    model = parse_model(
        """g (int64[2] at) => (y, n, b) <float[3] table = {10, 20, 30}> {
            y = Gather(table, at) n = Cast<to = 6>(y) b = Cast<to = 9>(y)
        }"""
    )
    translate("model.c", save_model(model))
    main = """#include <stdio.h>
        #include "model.c"
        int main(void) {
            const int64_t at[2][2] = {{0, 1}, {2, 7}};
            float y[2];
            int32_t n[2];
            bool b[2];
            for (int i = 0; i < 2; i++) {
                entry(at[i], y, n, b);
                for (int j = 0; j < 2; j++) printf("%g %d %d ", fabs(y[j]), n[j], b[j]);
            }
        }"""
    assert run_c(main) == "10 10 1 20 20 1 nan -1 0 nan -1 0 "


@pytest.mark.parametrize("width", [5, 16000])  # the second's weights are written as strings
def test_weights_in_a_file_of_their_own(width):
    model = parse_model("g (float[1,64] x) => (y) { y = MatMul(x, w) }", w=random(64, width))
    path = save_model(model)
    code, weights = translate("code.c", "-e", "-f", "net", path), translate("w.c", "-i", path)
    assert "extern const" in Path(translate("w.h", "-e", "-i", path)).read_text()
    defines_weights = re.compile(r"^\S.* w_\w+[^;(]* =", re.MULTILINE).search
    defining = [name for name in ("w.h", code, weights) if defines_weights(Path(name).read_text())]
    assert defining == [weights]
    check_entry(model, {"x": random(1, 64)}, code, weights, name="net")


def test_weights_packed_under_other_options_do_not_link():
    path = save_model(parse_model("g (float[n,8] x) => (y) { y = MatMul(x, w) }", w=random(8, 8)))
    link = ["cc", "-shared", "-fPIC", "-Wl,-z,defs", translate("code.c", "-e", path), "w.c", "-lm"]
    for options, status in ("-dn:1", 0), ("-dn:9", 1), ("-pnone", 1):
        translate("w.c", "-i", options, path)
        execute(*link, status=status)


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("-d n", 2, "DIM:SIZE"),
        ("-f 1st", 2, "a C identifier"),
        ("--quantize", 2, "unrecognized option"),
        ("other.onnx", 2, "expected one model"),
        ("", 1, "only arrays of numbers with fixed sizes"),
    ],
)
def test_errors_print_no_code(arguments, status, words):
    path = save_model(parse_model("g (float[4] x) => (y) { y = NonZero(x) }"))
    done = onnxcc("onnx2c", path, *arguments.split(), status=status)
    assert words in done.stderr and done.stdout == ""
