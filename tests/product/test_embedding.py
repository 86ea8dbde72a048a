"""The options that fit generated code into a program: state, self-test, extern operators, make."""

import os
from pathlib import Path

import numpy as np
import onnx
import pytest

from support import BUILD, assert_same, compile_model, onnxcc, parse_model, random, refusal
from support.data import run_c, save_data, small_network
from support.program import execute, load_outputs, save_inputs, save_model

SELF_TEST = """#include "m.h"
int main(void) { static m_self_test_workspace memory; return m_self_test(&memory); }"""


def test_state_is_carried_reset_and_kept_on_failure():
    graph = """g (int64[1] pick, float[1] total) => (before, sum) {
        before = Identity(total)
        step = Gather(steps, pick)
        sum = Add(total, step)
    }"""
    model = parse_model(graph, steps=np.float32([1, 10]))
    onnxcc(save_model(model), "-o", "m.c", "--state", "total=sum")
    main = """#include <stdio.h>
        #include "m.h"
        int main(void) {
            static m_workspace workspace;
            m_state state;
            const int64_t picks[] = {0, 1, 9, 1, 0, 0};
            for (int i = 0; i < 6; i++) {
                float before;
                if (i % 4 == 0) m_reset(&state);
                if (!m_run(&workspace, &state, &picks[i], &before)) printf("%g ", before);
            }
        }"""
    assert run_c(main, "m.c") == "0 1 11 0 1 "


@pytest.mark.parametrize("options", [[], ["--program-memory"]])
def test_the_self_test_passes_and_sees_a_changed_weight(options):
    model, inputs = small_network("n")
    folder = save_data(model, inputs)
    onnxcc(save_model(model), "-o", "m.c", "--self-test", folder, *options)
    run_c(SELF_TEST, "m.c")
    model.graph.initializer[0].raw_data = random(4, 2, 3, 3, seed=1).tobytes()
    onnxcc(save_model(model), "-o", "m.c", "--self-test", folder, *options)
    run_c(SELF_TEST, "m.c", status=255)


def test_the_self_test_takes_other_types_and_sizes_from_data():
    model = parse_model("""g (float16[4] x, string[1] s) => (root, places, t) {
        root = Sqrt(x)
        places = NonZero(x)
        t = Identity(s)
    }""")
    folder = save_data(model, {"x": np.float16([0, -1, 2, np.inf]), "s": np.array(["é"], object)})
    onnxcc(save_model(model), "-o", "m.c", "--self-test", folder)
    run_c(SELF_TEST, "m.c")
    execute("cc", "-c", "-Wframe-larger-than=512", "-Werror", "m.c")
    assert "printf" not in execute("nm", "-u", "m.o").stdout


def test_a_self_test_of_another_shape_is_refused():
    model, inputs = small_network()
    folder = save_data(model, inputs)
    onnx.save_tensor(onnx.numpy_helper.from_array(random(1, 6)), folder / "output_0.pb")
    assert "is float[1,6], but" in refusal(model, "--self-test", folder)


def test_a_self_test_needs_an_output():
    assert "needs an output" in refusal(parse_model("g () => () {}"), "--self-test", ".")


@pytest.mark.parametrize("weights", ["source", "embed"])
def test_a_macro_sets_the_weights_section(weights):
    onnxcc(save_model(small_network()[0]), "-o", "m.c", "--weights", weights)
    execute("cc", "-c", '-DM_WEIGHTS_SECTION=".far_flash"', "m.c")
    sizes = dict(
        line.split()[:2] for line in execute("size", "-A", "m.o").stdout.splitlines() if line
    )
    assert int(sizes[".far_flash"]) >= 4 * (72 + 320)


def test_extern_op_calls_the_users_function():
    graph = """g (float[n,3] x) => (y) <float[n] sums> {
        sums = acme.RowSum<gain = 2.0, columns = [0, 2]>(x)
        y = Neg(sums)
    }"""
    Path("mine.c").write_text("""#include "m.h"
        void row_sum(const float *x, const ptrdiff_t *x_shape, int x_rank,
                     float *y, const ptrdiff_t *y_shape, int y_rank,
                     const int64_t *at, const ptrdiff_t *at_shape, int at_rank, float gain) {
            for (ptrdiff_t i = 0; i < y_shape[y_rank - 1]; i++, x += x_shape[x_rank - 1])
                y[i] = gain * (x[at[0]] + x[at[at_shape[at_rank - 1] - 1]]);
        }""")
    model, x = parse_model(graph, {"": 21, "acme": 1}), random(5, 3)
    onnxcc(save_model(model), "-o", "m.c", "--extern-op", "acme::RowSum=row_sum")
    flags = f"-Wall -Wextra -Werror {Path('mine.c').resolve()}"
    onnxcc("run", "m.c", "--inputs", save_inputs([x]), "--outputs", "out", CFLAGS=flags)
    assert_same(load_outputs(Path("out")), [-2 * (x[:, 0] + x[:, 2])])


def test_extern_op_overrides_an_operator_that_would_fuse():
    compiled = compile_model(
        small_network()[0], "--extern-op", "Conv=my_conv", "--outputs-only", "rectified"
    )
    assert "void my_conv(const float *x0," in compiled.header and "my_conv(x0" in compiled.source


def test_make_rebuilds_through_the_depfile():
    folder = Path("my $models #1")
    folder.mkdir()
    onnx.save(small_network()[0], folder / "m.onnx", save_as_external_data=True, location="w.data")
    command = f"{BUILD}/bin/onnxcc 'my $$models #1/m.onnx' -o m.c --depfile m.d"
    Path("Makefile").write_text(f"m.c:\n\t{command}\n-include m.d\n")
    execute("make")
    assert "plugins/conv.so" in Path("m.d").read_text()
    for name in ["m.onnx", "w.data"]:
        execute("make", "-q")
        os.utime(folder / name, (2**32, 2**32))
        execute("make", "-q", status=1)
        os.utime(folder / name, (0, 0))


def test_the_models_own_data_serves_a_changed_interface():
    graph = """g (float[2,3,4,5] x) => (y) {
        codes = QuantizeLinear(x, scale, zero)
        rounded = DequantizeLinear(codes, scale, zero)
        pooled = MaxPool<kernel_shape = [2, 2]>(rounded)
        result = QuantizeLinear(pooled, scale, zero)
        y = DequantizeLinear(result, scale, zero)
    }"""
    model = parse_model(graph, scale=np.array(0.01, np.float32), zero=np.array(-7, np.int8))
    path, folder = save_model(model), save_data(model, {"x": random(2, 3, 4, 5)})
    options = ["--io", "quantized", "--channels-last", "x", "--atol", 0]
    assert "int8[2,3,3,4]" in onnxcc("verify", path, "--data", folder, *options).stdout
    onnxcc(path, "-o", "m.c", "--self-test", folder, *options)
    run_c(SELF_TEST, "m.c")
