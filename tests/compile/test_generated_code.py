"""The promises of the generated files."""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from onnx import helper

from support import check, compile_model, make_model, onnxcc, parse_model, random
from support.program import SANITIZER_FLAGS, STRICT_FLAGS, execute, save_model

GRAPH = (
    "g (float[n,40] x, int64[n] pick) => (y) { r = Gather(w, pick) s = Add(x, r) y = Softmax(s) }"
)
INPUTS = {"x": random(3, 40), "pick": np.array([0, -1, 7])}


def model(rows=50, seed=0):
    return parse_model(GRAPH, w=random(rows, 40, seed=seed))


def build_and_run(main, *sources):
    Path("main.c").write_text(main)
    flags = f"{STRICT_FLAGS} {SANITIZER_FLAGS} -I.".split()
    execute("cc", *flags, "main.c", *sources, "-lm", "-o", "main")
    execute("./main")


@pytest.mark.parametrize("mode", ["source", "embed", "external"])
def test_each_weights_mode(mode):
    compiled = check(model(), INPUTS, options=["--weights", mode])
    assert compiled.path.with_suffix(".bin").exists() == (mode != "source")


def test_large_weights_are_embedded_unless_source_is_asked_for():
    assert "embedded" in check(model(30_000), INPUTS).summary
    compiled = check(model(30_000), INPUTS, options=["--weights", "source"])
    execute("cc", *STRICT_FLAGS.split(), "-pedantic", "-fsyntax-only", compiled.path)


@pytest.mark.parametrize("mode", ["embed", "external"])
def test_another_models_weights_are_rejected(mode):
    ours, theirs = (compile_model(model(seed=seed), "--weights", mode) for seed in (0, 1))
    shutil.copy(theirs.path.with_suffix(".bin"), ours.path.with_suffix(".bin"))
    assert "weights" in ours.run_error(INPUTS)


def test_an_index_out_of_range_is_a_status():
    compiled = compile_model(model())
    for index in 50, -51, np.iinfo(np.int64).min, np.iinfo(np.int64).max:
        assert "index" in compiled.run_error({**INPUTS, "pick": np.array([0, index, 1])})


def test_the_same_model_gives_the_same_bytes():
    first, second = (compile_model(model(), "--target", "native") for _ in range(2))
    assert (first.source, first.header) == (second.source, second.header)


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_strict_c99_and_a_header_for_cpp(compiler):
    if not shutil.which(compiler):
        pytest.skip(f"no {compiler}")
    source = compile_model(model()).path
    execute(compiler, *STRICT_FLAGS.split(), "-pedantic", "-Wvla", "-c", source, "-o", "model.o")
    execute(compiler, "-xc++", "-Wall", "-Werror", "-fsyntax-only", source.with_suffix(".h"))


def test_two_models_link_together_and_bad_dims_write_nothing():
    onnxcc(save_model(model()), "-o", "free.c", "--name", "loose")
    onnxcc(save_model(model()), "-o", "fixed.c", "--dim", "n=1")
    main = """
        #include <stdlib.h>
        #include <string.h>
        #include "fixed.h"
        #include "free.h"
        int main(void) {
            static fixed_workspace workspace;
            static float x[FIXED_X_COUNT], y[FIXED_Y_COUNT], z[FIXED_Y_COUNT];
            const int64_t pick = 3;
            loose_dims dims = {.n = 5}, huge = {.n = (size_t)-1};
            void *room = malloc(loose_workspace_bytes(&dims));
            if (loose_workspace_bytes(&huge) || loose_y_count(&dims) != 200) return 1;
            if (loose_run(room, &huge, x, &pick, z) != LOOSE_BAD_DIMS || z[0] != 0) return 2;
            dims.n = 1;
            if (fixed_run(&workspace, x, &pick, y) || loose_run(room, &dims, x, &pick, z)) return 3;
            free(room);
            if (strcmp(fixed_describe()->tensors[2].name, "y") != 0) return 4;
            return y[0] > 0 && memcmp(y, z, sizeof y) == 0 ? 0 : 5;
        }"""
    build_and_run(main, "free.c", "fixed.c")


def test_dimensions_whose_product_overflows_are_not_valid():
    graph = "g (float[a,b,c] x) => (y) { y = Softmax(x) }"
    onnxcc(save_model(parse_model(graph)), "-o", "m.c")
    main = """#include "m.h"
        int main(void) {
            m_dims huge = {2000000000, 2000000000, 2000000000};
            m_dims hidden = {0, 2000000000, 2000000000};
            return m_workspace_bytes(&huge) || m_workspace_bytes(&hidden);
        }"""
    build_and_run(main, "m.c")


NAMES = ["int", "class", "expf", "a*/b", "/*", "??/", "a.b", "a_b", "A_B", "ünï", "0", "v0", "i"]
NAMES += ["workspace", "size_t", "model_run", "OCC_STEP", 'q"\\', "line\nbreak", "%s%n", "\u202e"]
NAMES += ["NAN", "errno", "NULL", "y1", "linux", "INT8_MAX", "memcpy", "and", "_Bool", "__LINE__"]


def test_names_from_the_model_stay_text():
    inputs = {name: random(2, seed=i) for i, name in enumerate(NAMES)}
    nodes = [helper.make_node("Exp", [name], [f"{name}\\"], name) for name in NAMES]
    shapes = {name: [name] for name in NAMES}
    awkward = make_model(nodes, inputs, [f"{name}\\" for name in NAMES], shapes=shapes)
    awkward.doc_string = awkward.graph.name = "*/ #error ??/"
    helper.set_model_props(awkward, {"*": "/ #error", "/": "*\\"})
    check(awkward, inputs)


def test_the_macros_of_common_headers_may_be_names():
    headers = "float limits math stdbool stddef stdint stdio stdlib string".split()
    Path("usual.h").write_text("".join(f"#include <{name}.h>\n" for name in headers))
    macros = re.findall(r"#define ([A-Za-z]\w*)", execute("cc", "-dM", "-E", "usual.h").stdout)
    assert "CHAR_BIT" in macros
    nodes = [helper.make_node("Neg", [name], [f"{name}'"]) for name in macros]
    inputs, shapes = dict.fromkeys(macros, random(2)), {name: [name] for name in macros}
    compiled = compile_model(make_model(nodes, inputs, [f"{m}'" for m in macros], shapes=shapes))
    execute("cc", "-Wall", "-Werror", "-fsyntax-only", "-include", "usual.h", compiled.path)


def test_special_values_survive_as_constants():
    floats = np.float32([np.inf, -np.inf, np.nan, 1e-45, -0.0, 3.4028235e38, 0.1])
    constants = {"f": floats, "d": np.array([5e-324, 0.1, -np.inf])}
    for name, kind in ("i", np.int64), ("u", np.uint64), ("j", np.int32):
        constants[name] = np.array([np.iinfo(kind).min, np.iinfo(kind).max], kind)
    compiled = compile_model(parse_model("g () => (f, d, i, u, j) {}", **constants))
    for got, expected in zip(compiled.run(), constants.values(), strict=True):
        assert got.tobytes() == expected.tobytes()


@pytest.mark.parametrize("target", ["generic", "native"])
def test_a_remark_names_the_clamp_of_a_layer_that_takes_several_steps(target):
    graph = """g (float[1,3,32,32] x) => (y) {
        [scale] s = Div(x, three) [conv] c = Conv(s, w) [relu] y = Relu(c) }"""
    given = parse_model(graph, three=np.float32(3), w=random(16, 3, 3, 3))
    assert "'conv', 'relu' */" in compile_model(given, "--target", target).source
