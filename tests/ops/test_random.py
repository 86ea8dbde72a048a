"""Random numbers differ from run to run and from turn to turn, and repeat with their seed."""

from pathlib import Path

import numpy as np
import pytest

from support import compile_model, onnxcc, parse_model
from support.program import STRICT_FLAGS, execute, save_model

NOISY = "g (float[4] x) => (float[4] y) { noise = RandomNormalLike(x)  y = Add(x, noise) }"


def printed(main, *arguments):
    Path("main.c").write_text(f"#include <stdio.h>\n{main}")
    execute("cc", *STRICT_FLAGS.split(), "main.c", *arguments, "-lm")
    return execute("./a.out").stdout.split()


def test_each_run_advances_the_seed():
    compiled = compile_model(parse_model(NOISY))
    main = """#include "model.h"
    int main(void) {
        static model_workspace workspace;
        float x[4] = {0}, y[4];
        model_dims dims = {.seed = 7}, again = dims, neighbour = {.seed = 8};
        model_dims *const order[] = {&dims, &dims, &again, &neighbour};
        for (int i = 0; i < 4; i++)
            printf("%a ", model_run(&workspace, order[i], x, y) ? 0 : y[0]);
        size_t seed = 7;
        void *const tensors[] = {x, y};
        for (int i = 0; i < 2; i++)
            printf("%a ", model_run_v(&workspace, NULL, &seed, tensors) ? 0 : y[0]);
    }"""
    first, second, again, neighbour, *bound = printed(
        main, compiled.path, "-I", compiled.path.parent
    )
    assert first == again and len({first, second, neighbour}) == 3
    assert bound == [first, second]


def test_onnx2c_mode_keeps_the_seed_between_calls():
    path = save_model(parse_model(NOISY))
    Path("entry.c").write_text(onnxcc("onnx2c", path).stdout)
    main = """#include "entry.c"
    int main(void) {
        float x[4] = {0}, y[4];
        for (int i = 0; i < 3; i++)
            entry(x, y), printf("%a ", y[0]);
    }"""
    assert len(set(printed(main))) == 3
    assert "seed" in onnxcc("onnx2c", "-n", path, status=1).stderr


@pytest.mark.parametrize("seed", ["", ", seed = 3.0"])
def test_each_turn_of_nested_loops_draws_anew(seed):
    graph = f"""g () => (y) {{
        y = Loop<body = outer (int64 i, bool go) => (on, rows) {{
            on = Identity(go)
            rows = Loop<body = inner (int64 j, bool going) => (still, row) {{
                still = Identity(going)  row = RandomUniform<shape = [50]{seed}>() }}>(turns, yes)
        }}>(turns, yes)
    }}"""
    compiled = compile_model(parse_model(graph, turns=np.array(6), yes=np.array(True)))
    (drawn,) = compiled.run()
    assert len(np.unique(drawn)) > 0.99 * drawn.size and abs(drawn.mean() - 0.5) < 0.03
    assert ("uint64_t seed;" in compiled.header) == (not seed)
