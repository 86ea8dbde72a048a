"""Small decoders in each form that exporters give a cache, and a program that drives them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnx

from .checks import reference
from .data import run_c
from .models import Array, parse_model, random
from .program import Compiled

HEADS, KEY_HEADS, TOKENS, ROOM = 4, 2, 50, 150
BOUNDS = ["--dim", "seq=1..70", "--dim", f"past=0..{ROOM}", "--dim", f"total=1..{ROOM}"]
STATE = ["--state", "past.*=present.*"]
OPSETS = {"": 24, "com.microsoft": 1}

BY_HEADS = """
    q4 = Reshape(q, by_heads) qh = Transpose<perm = [0, 2, 1, 3]>(q4)
    k4 = Reshape(k, by_heads) kh = Transpose<perm = [0, 2, 1, 3]>(k4)
    v4 = Reshape(v, by_heads) vh = Transpose<perm = [0, 2, 1, 3]>(v4)"""
JOINED = "oh = Transpose<perm = [0, 2, 1, 3]>(heads) o = Reshape(oh, joined)"
WRITTEN_OUT = f"""
    ku = Unsqueeze(keys, two) ke = Expand(ku, twice) kr = Reshape(ke, repeated)
    vu = Unsqueeze(values, two) ve = Expand(vu, twice) vr = Reshape(ve, repeated)
    kt = Transpose<perm = [0, 1, 3, 2]>(kr) raw = MatMul(qh, kt) scaled = Mul(raw, scale)
    length = Shape<start = 2, end = 3>(keys) count = Squeeze(length)
    places = Range(zero, count, one)
    fresh = Shape<start = 1, end = 2>(ids) first = Sub(length, fresh)
    own = Slice(places, first, length)
    column = Unsqueeze(own, ones) causal = LessOrEqual(places, column)
    bias = Where(causal, nothing, lowest) masked = Add(scaled, bias) soft = Softmax(masked)
    blind = IsNaN(soft) weights = Where(blind, nothing, soft) heads = MatMul(weights, vr)
    {JOINED}"""
APPENDED = """ "present.key" = Concat<axis = 2>("past.key", kh)
    "present.value" = Concat<axis = 2>("past.value", vh)"""
OF_PRESENT = 'keys = Identity("present.key") values = Identity("present.value")'
LENGTHS = """sum = ReduceSum<keepdims = 0>(mask, ones) last = Sub(sum, ones)
    lasts = Cast<to = 6>(last)
    size = Shape<start = 1>(mask) scalar = Squeeze(size) total = Cast<to = 6>(scalar)"""


def grouped(settings: str) -> str:
    return f"""{LENGTHS}
    o, "present.key", "present.value" = com.microsoft.GroupQueryAttention<num_heads = {HEADS},
        kv_num_heads = {KEY_HEADS}{settings}>(q, k, v, "past.key", "past.value", lasts, total)"""


FORMS = {
    "concat": f"{BY_HEADS} {APPENDED} {OF_PRESENT} {WRITTEN_OUT}",
    "attention": f"""o, "present.key", "present.value" = Attention<is_causal = 1,
        q_num_heads = {HEADS}, kv_num_heads = {KEY_HEADS}>(q, k, v, , "past.key", "past.value")""",
    "grouped": grouped(""),
    "window": grouped(", local_window_size = 20"),
    "multi_head": f"""half = MatMul(q, halving)
        narrow, "present.key", "present.value" = com.microsoft.MultiHeadAttention<
            unidirectional = 1, num_heads = {KEY_HEADS}>(half, k, v, , , , "past.key", "past.value")
        o = Concat<axis = 2>(narrow, narrow)""",
    # The present is not just the past and more, so it must be copied.
    "fading": f"""{BY_HEADS} keys = Concat<axis = 2>("past.key", kh)
        values = Concat<axis = 2>("past.value", vh) "present.key" = Mul(keys, scale)
        "present.value" = Neg(values) {WRITTEN_OUT}""",
    "merged": f"""{BY_HEADS} before = Shape<start = 2, end = 3>("past.key")
        has_past = Less(zero, before)
        y, "present.key", "present.value" = If(has_past) <
            then_branch = later () => (y1, k1, v1) {{
                k1 = Concat<axis = 2>("past.key", kh) v1 = Concat<axis = 2>("past.value", vh)
                keys = Identity(k1) values = Identity(v1) {WRITTEN_OUT} y1 = MatMul(o, wo) }},
            else_branch = first () => (y0, k0, v0) {{
                k0 = Identity(kh) v0 = Identity(vh)
                keys = Identity(k0) values = Identity(v0) {WRITTEN_OUT} y0 = MatMul(o, wo) }}>""",
}


def decoder(form: str, depth: int = 16, batch: int = 1) -> onnx.ModelProto:
    """Token TOKENS fails before the cache is updated, and the one below it after that."""
    cache = f"float[{batch},{KEY_HEADS},past,{depth}]"
    width = HEADS * depth
    ending = (
        "" if form == "merged" else "z = MatMul(o, wo) late = Gather(short, ids) y = Add(z, late)"
    )
    graph = f"""g (int64[{batch},seq] ids, int64[{batch},total] mask, {cache} "past.key",
        {cache} "past.value") => (y, "present.key", "present.value") {{
        x = Gather(table, ids) q = MatMul(x, wq) k = MatMul(x, wk) v = MatMul(x, wv)
        {FORMS[form]} {ending} }}"""
    shapes = {"wq": (24, width), "wk": (24, width // 2), "wv": (24, width // 2), "wo": (width, 24)}
    constants: dict[str, Any] = {
        **{name: random(*shape, seed=ord(name[1])) / 5 for name, shape in shapes.items()},
        "table": random(TOKENS, 24),
        "short": random(TOKENS - 1, 24),
        "halving": random(width, width // 2) / 8,
        "by_heads": np.array([0, 0, -1, depth]),
        "joined": np.array([0, 0, -1]),
        "twice": np.array([1, 1, 2, 1, 1]),
        "repeated": np.array([0, HEADS, -1, depth]),
        "two": np.array([2]),
        "ones": np.array([1]),
        "zero": np.int64(0),
        "one": np.int64(1),
        "scale": np.float32(0.5),
        "nothing": np.float32(0),
        "lowest": np.float32(-np.inf),
    }
    used = {name: value for name, value in constants.items() if re.search(rf"\b{name}\b", graph)}
    return parse_model(graph, OPSETS, **used)


@dataclass
class Feed:
    """Lowers the state's length to `start`, and then runs on `ids`."""

    start: int
    ids: Array
    mask: Array | None = None

    def mask_or_ones(self) -> Array:
        ones = np.ones((len(self.ids), self.start + self.ids.shape[1]), np.int64)
        return ones if self.mask is None else self.mask


def stateless_results(model: onnx.ModelProto, feeds: Sequence[Feed]) -> list[Array | None]:
    """ONNX Runtime's, with the cache passed by hand. None for a run that must fail."""
    dims = [dim.dim_value for dim in model.graph.input[2].type.tensor_type.shape.dim]
    cache = [np.zeros(dims, np.float32)] * 2
    results: list[Array | None] = []
    for feed in feeds:
        cache = [each[:, :, : feed.start] for each in cache]
        if feed.ids.max() >= TOKENS - 1 or feed.start + feed.ids.shape[1] > ROOM:
            results.append(None)
            continue
        values = [feed.ids, feed.mask_or_ones(), *cache]
        y, *cache = reference(
            model, {x.name: v for x, v in zip(model.graph.input, values, strict=True)}
        )
        results.append(y)
    return results


DRIVER = """#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "model.h"

static int64_t *block(FILE *file, size_t count) {
    int64_t *numbers = malloc(count * sizeof *numbers);
    if (fread(numbers, sizeof *numbers, count, file) == count)
        return numbers;
    free(numbers);
    return NULL;
}

int main(void) {
    FILE *script = fopen("script", "rb"), *results = fopen("results", "wb");
    model_state *state = memset(malloc(sizeof *state), 0xff, sizeof *state);
    void *workspace = malloc(MODEL_WORKSPACE_BYTES);
    model_reset(state);
    printf("%zu", state->past);
    for (int64_t *head; (head = block(script, 3));) {
        const size_t batch = head[0], seq = head[2];
        state->past = head[1];
        model_dims dims = {.seq = seq, .total = state->past + seq};
        int64_t *ids = block(script, batch * seq), *mask = block(script, batch * dims.total);
        const size_t count = model_y_count(&dims);
        float *y = calloc(count + 1, sizeof *y);
        memset(workspace, 0xff, MODEL_WORKSPACE_BYTES);
        const int status = model_run(workspace, &dims, state, ids, mask, y);
        printf(" %d %zu", status, state->past);
        fwrite(y, sizeof *y, status ? 0 : count, results);
        free(head), free(ids), free(mask), free(y);
    }
    free(state), free(workspace);
    return fclose(script) || fclose(results);
}"""


def drive(compiled: Compiled, feeds: Sequence[Feed], *flags: str) -> tuple[list[int], Array]:
    """Gives each run's status, and all the results end to end. Checks the state's length."""
    script = [
        part.ravel()
        for feed in feeds
        for part in (
            np.array([len(feed.ids), feed.start, feed.ids.shape[1]]),
            feed.ids,
            feed.mask_or_ones(),
        )
    ]
    np.concatenate(script).tofile("script")
    said = run_c(
        DRIVER, compiled.path, "-I", compiled.path.parent, *compiled.flags().split(), *flags
    )
    at_first, *numbers = map(int, said.split())
    statuses = numbers[::2]
    assert at_first == 0
    lengths = [
        f.start + (0 if status else f.ids.shape[1])
        for f, status in zip(feeds, statuses, strict=True)
    ]
    assert numbers[1::2] == lengths
    return statuses, np.fromfile(Path("results"), np.float32)
