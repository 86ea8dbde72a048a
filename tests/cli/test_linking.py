"""`-o NAME.so`, and the order in which libraries are linked."""

import os
from pathlib import Path

import numpy as np
import onnx

from support import BUILD, ROOT, assert_same, onnxcc, parse_model, random
from support.data import run_c
from support.program import execute, load_outputs, save_inputs, save_model

MODEL = parse_model("g (float[2] x) => (y) { y = Mul(x, w) }", w=np.float32([2, 3]))
GENERIC = ["--target", "generic"]


def test_a_shared_library_serves_a_c_program():
    arguments = ["-o", "out/m.so", "--weights", "embed", "--depfile", "m.d", *GENERIC]
    assert onnxcc(save_model(MODEL), *arguments).stdout.startswith("wrote out/m.so, out/m.h for")
    assert sorted(os.listdir("out")) == ["m.h", "m.so"]
    assert Path("m.d").read_text().startswith("out/m.so:")
    main = """#include "out/m.h"
        int main(void) {
            static m_workspace workspace;
            float x[] = {5, 7}, y[2];
            return m_run(&workspace, x, y) || y[0] != 10 || y[1] != 21;
        }"""
    run_c(main, Path("out/m.so").absolute())


def test_external_weights_leave_the_models_own_data_alone():
    copy = onnx.load_from_string(MODEL.SerializeToString())
    onnx.save(copy, "m.onnx", save_as_external_data=True, location="m.bin", size_threshold=0)
    onnxcc("m.onnx", "-o", "m.so", "--weights", "external", *GENERIC)
    assert sorted(os.listdir()) == ["m.bin", "m.h", "m.onnx", "m.so", "m.weights.bin"]
    assert np.fromfile("m.bin", np.float32).tolist() == [2, 3]


def test_a_build_that_fails_leaves_nothing():
    for option, words in (
        ["--cc=absent", "cannot start the C compiler"],
        ["--cflags=-xx", "failed"],
    ):
        done = onnxcc(save_model(MODEL), "-o", "out/m.so", option, *GENERIC, status=1)
        assert words in done.stderr and done.stdout == "" and not Path("out").exists()


PLUGIN = """#include <onnxcc/plugin.h>
#include "call_kernel.h"
static const occ_schema schema = {
    .domain = "test", .name = "Call", .signature = "(x: float) -> (y: float)"};
static occ_expr *call(occ_node *node, occ_expr *const in[]) {
    return (void)node, occ_apply(&call_kernel, OCC_FLOAT, in[0]);
}
OCC_PLUGIN({.schema = &schema, .since = 1, .elementwise = call})
"""
KERNEL = """#pragma onnxcc library lower
#pragma onnxcc library upper
static float call(float x) { extern float upper(float); return upper(x); }
"""
LIBRARIES = {
    "upper": "float lower(float); float upper(float x) { return lower(x) + 1; }",
    "lower": "float base(float); float lower(float x) { return base(x) * 2; }",
    "base": "#include <math.h>\nfloat base(float x) { return cbrtf(x); }",
}


def test_static_libraries_link_in_any_order():
    for name, code in LIBRARIES.items():
        Path(f"{name}.c").write_text(code)
        execute("cc", "-c", f"{name}.c")
        execute("ar", "rcs", f"lib{name}.a", f"{name}.o")
    Path("call.c").write_text(PLUGIN)
    Path("call_kernel.c").write_text(KERNEL)
    execute(BUILD / "libexec/onnxcc-embed", "TEXT_KERNELS", "call_kernel.h", "call_kernel.c")
    execute("cc", "-shared", "-fPIC", "-I", ROOT / "include", "call.c", "-o", "call.so")

    x, model = random(3), parse_model("g (float[3] x) => (y) { y = test.Call(x) }", {"test": 1})
    arguments = ["--inputs", save_inputs([x]), "--outputs", "out", "--plugin-dir", ".", *GENERIC]
    onnxcc("run", save_model(model), *arguments, CFLAGS=f"-L{Path.cwd()} -lbase")
    assert_same(load_outputs(Path("out")), [np.cbrt(x) * 2 + 1])
