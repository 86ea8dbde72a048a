"""--state for caches that grow, and --last, against ONNX Runtime on the stateless model."""

import re
from pathlib import Path

import numpy as np
import pytest

from support import (
    assert_same,
    check,
    compile_model,
    onnxcc,
    parse_model,
    random,
    reference,
    refusal,
)
from support.data import run_c, save_data
from support.decoders import (
    BOUNDS,
    FORMS,
    ROOM,
    STATE,
    TOKENS,
    Feed,
    decoder,
    drive,
    stateless_results,
)
from support.nets import functions_of
from support.program import execute, save_model

BAD_INDEX, BAD_CAPACITY = 2, 3


def random_feeds(seed, fails_late=True):
    """Feeding and rewinding, with runs that fail early, fail late, or pass the bound."""
    dice, feeds, length = np.random.default_rng(seed), [], 0
    for _ in range(30):
        start = int(dice.integers(length + 1)) if dice.random() < 0.2 else length
        ids = dice.integers(TOKENS - 1, size=(1, dice.choice([1, 1, 1, 2, 7, 25, 70])))
        if dice.random() < 0.15:
            ids[0, -1] = TOKENS - dice.integers(1 + fails_late)
        feeds.append(Feed(start, ids))
        fails = ids.max() >= TOKENS - 1 or start + ids.size > ROOM
        length = start + (0 if fails else ids.size)
    return feeds


def check_feeds(model, feeds, *options, flags=(), last=False, atol=2e-5):
    compiled = compile_model(model, *BOUNDS, *STATE, *options)
    statuses, results = drive(compiled, feeds, *flags)
    expected = stateless_results(model, feeds)
    for feed, status, y in zip(feeds, statuses, expected, strict=True):
        too_long = feed.start + feed.ids.shape[1] > ROOM
        assert status == (0 if y is not None else BAD_CAPACITY if too_long else BAD_INDEX)
    wanted = [(y[:, -1] if last else y).ravel() for y in expected if y is not None]
    assert_same([results], [np.concatenate(wanted)], 1e-4, atol)
    return compiled


@pytest.mark.parametrize("form", FORMS)
def test_feeding_and_rewinding_match_the_stateless_model(form):
    feeds = random_feeds(list(FORMS).index(form), fails_late=form != "merged")
    compiled = check_feeds(decoder(form), feeds, "--target", "native")
    assert ("copied whole" in compiled.summary) == (form == "fading")
    if "for target generic" not in compiled.summary:
        assert ("cached_attention" in functions_of(compiled)) == (form != "fading")


@pytest.mark.parametrize(
    ("form", "depth", "options"),
    [
        ("concat", 16, ["-O0"]),
        ("window", 8, []),
        ("grouped", 80, ["--target", "native"]),
        ("window", 24, ["--target", "portable"]),
    ],
)
def test_any_depth_and_target_serves(form, depth, options):
    check_feeds(decoder(form, depth), random_feeds(depth), *options, atol=1e-4)


@pytest.mark.parametrize("form", ["concat", "grouped", "merged"])
def test_the_last_row_alone_is_computed(form):
    options = ["--target", "native", "--last", "y=seq"]
    compiled = check_feeds(decoder(form), random_feeds(9, form != "merged"), *options, last=True)
    assert "float[1,1,24]" in compiled.header
    assert not re.search(r"float\[(1,)?seq,(4,16|64)\]", compiled.source)


def test_stars_match_several_parts_of_a_name():
    graph = """g (float[1] "in.0.a.x", float[1] "in.1.a.x", float[1] "in.1.b.x") => (
        "out.0.a.x", "out.1.b.x", "out.1.a.x") {
        "out.0.a.x" = Neg("in.1.b.x") "out.1.b.x" = Neg("in.0.a.x")
        "out.1.a.x" = Abs("in.1.a.x") }"""
    header = compile_model(parse_model(graph), "--state", "in.*.a.*=out.*.a.*").header
    assert "*model_memory, const float *in_1_b_x, float *out_1_b_x);" in " ".join(header.split())
    summary = compile_model(parse_model(graph), "--outputs-only", "*.1.*").summary
    assert re.findall(r"output +(\w+)", summary) == ["out_1_b_x", "out_1_a_x"]


def test_a_cache_of_halves_takes_half_the_room():
    options = ["--target", "native", "--state-type", "float16"]
    compiled = check_feeds(decoder("grouped", 80), random_feeds(3), *options, atol=2e-2)
    assert "uint16_t past_key[" in compiled.header


def test_any_number_of_threads_gives_the_same_bits(monkeypatch):
    model, feeds, results = decoder("grouped", 128), random_feeds(5), []
    options = ["--target", "native", "--threads", "auto"]
    compiled = check_feeds(model, feeds, *options, flags=["-fopenmp"], atol=1e-4)
    assert compiled.source.count("#pragma omp parallel") == 1
    monkeypatch.setenv("OMP_WAIT_POLICY", "passive")
    for count in (1, 3, 40):
        monkeypatch.setenv("OMP_NUM_THREADS", str(count))
        execute("./main")
        results.append(Path("results").read_bytes())
    assert results[0] == results[1] == results[2]


@pytest.mark.parametrize("target", ["generic", "native"])
def test_sequences_of_a_batch_keep_their_own_lengths(target):
    ids = np.random.default_rng(0).integers(TOKENS - 1, size=(2, 9))
    mask = np.int64([[1] * 6, [1] * 4 + [0] * 2])
    feeds = [Feed(0, ids[:, :6], mask)]
    for step in range(6, 9):
        mask = np.hstack([mask, np.ones((2, 1), np.int64)])
        feeds.append(Feed(step, ids[:, step : step + 1], mask))
    check_feeds(decoder("grouped", batch=2), feeds, "--target", target)


def test_the_commands_take_a_growing_state():
    model = decoder("grouped")
    cache = random(1, 2, 5, 16)
    ids, mask = np.int64([[1, 2]]), np.ones((1, 7), np.int64)
    data = save_data(model, {"ids": ids, "mask": mask, "past.key": cache, "past.value": -cache})
    options = [save_model(model), "--target", "generic", *BOUNDS, *STATE]
    onnxcc("verify", *options, "--data", data)
    assert "seq=70, total=150, past=80" in onnxcc("bench", *options, "--seconds", 0.01).stdout
    assert "state" in onnxcc("inspect", *options).stdout


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (STATE, "--dim past=0..2048"),
        ([*STATE, "--dim", "past=1..9"], "grows from nothing"),
        (["--state", "past.*=future.*"], "pairs no input"),
        (["--state", "past.*=present.key"], "on both sides"),
        ([*BOUNDS, *STATE, "--state", "past.key=y"], "twice"),
        ([*BOUNDS, "--state", "past.key=y"], "one rank"),
        ([*BOUNDS, *STATE, "--last", "present.key=2"], "needs whole"),
        ([*BOUNDS, *STATE, "--io-in-workspace"], "a state that grows"),
        (["--last", "yy=seq"], "did you mean 'y'"),
        (["--last", "y=time"], "float[1,seq,24]"),
    ],
)
def test_mistakes_are_explained(options, words):
    assert words in refusal(decoder("concat"), *options)


def test_last_keeps_what_other_readers_need():
    graph = """g (float[2,n,8] x) => (y, z) {
        h = MatMul(x, w) r = Relu(h) sums = CumSum(r, axis) p = MatMul(r, w) y = Add(p, sums)
        z = Neg(h) }"""
    model, feed = parse_model(graph, w=random(8, 8), axis=np.int64(1)), {"x": random(2, 5, 8)}
    y, z = reference(model, feed)
    check(
        model, feed, options=["--last", "y=1", "--last", "z=2"], expected=[y[:, -1:], z[..., -1:]]
    )


SCATTERING = """g (float[1,2,1,4] x, int64[1] at, int64[1] pick, float[1,2,6,4] a, float[1,2,6,4] b)
    => (y, next_a, next_b) {
    next_a = TensorScatter(a, x, at) mean = ReduceMean(next_a, rows) INDEX
    factor = Gather(factors, index) scaled = Mul(mean, factor)
    next_b = TensorScatter(b, scaled, at) y = ReduceSum<keepdims = 0>(next_b) }"""


@pytest.mark.parametrize("is_known_early", [True, False])
def test_a_scattered_cache_exists_once_and_survives_failure(is_known_early):
    late = "n = ReduceMax<keepdims = 0>(mean) z = IsNaN(n) c = Cast<to = 7>(z) index = Add(pick, c)"
    graph = SCATTERING.replace("INDEX", "index = Identity(pick)" if is_known_early else late)
    model = parse_model(graph, 24, rows=np.int64([2]), factors=np.float32([1, 2]))
    compiled = compile_model(model, "--state", "*=next_*")
    runs = [(0, 0), (1, 1), (6, 0), (0, 2), (2, 1)]
    main = """#include <stdio.h>
        #include <string.h>
        #include "model.h"
        int main(void) {
            static model_workspace workspace;
            static model_state state, before;
            const int64_t runs[][2] = {{0, 0}, {1, 1}, {6, 0}, {0, 2}, {2, 1}};
            for (int i = 0; i < 5; i++) {
                float x[8], y;
                for (int j = 0; j < 8; j++) x[j] = (float)(i + 1);
                before = state;
                if (!model_run(&workspace, &state, x, runs[i], runs[i] + 1, &y)) printf("%f ", y);
                else if (memcmp(&before, &state, sizeof state)) return 1;
            }
            return sizeof state != 2 * 48 * sizeof(float);
        }"""
    caches, expected = [np.zeros((1, 2, 6, 4), np.float32)] * 2, []
    for i in (0, 1, 4):
        x, (at, pick) = np.full((1, 2, 1, 4), i + 1, np.float32), np.int64(runs[i])[:, None]
        y, *caches = reference(
            model, {"x": x, "at": at, "pick": pick, "a": caches[0], "b": caches[1]}
        )
        expected.append(y)
    said = run_c(main, compiled.path, "-I", compiled.path.parent)
    assert_same([np.float32(said.split())], [np.float32(expected)], 1e-5)
    assert ("if (next_a != a)" in compiled.source) == is_known_early
