"""GroupQueryAttention and its kinds of cache, against ONNX Runtime's own kernel."""

import numpy as np
import pytest

from ops.microsoft_cases import Cases, ints
from support import assert_same, compile_model, random, reference

ANGLES = random(24, 8), random(24, 8, seed=1)


def group_query(net, length, room, totals, *more, packed=False, keys=None, past=None, **attributes):
    batch = len(totals)
    fresh = [random(batch, length, 32 * n, seed=i) for i, n in enumerate((2, 1, 1))]
    fresh[1:] = [x[:, :keys] for x in fresh[1:]]
    if packed:
        fresh = [np.concatenate(fresh, -1), None, None]
    past = past or [None if room is None else random(batch, 2, room, 16, seed=i) for i in range(2)]
    lengths = ints(*totals) - 1, np.array(max(totals), np.int32)
    net.add(
        "GroupQueryAttention",
        *fresh,
        *past,
        *lengths,
        *more,
        num_heads=4,
        kv_num_heads=2,
        **{"outputs": (0, 1, 2)} | attributes,
    )


def test_group_query_attention():
    net = Cases()
    caches = ANGLES
    group_query(net, 4, None, [4, 4], *caches, do_rotary=1, local_window_size=2)
    group_query(net, 4, 0, [4, 2])
    group_query(net, 4, 0, [4, 4], softcap=1.5, scale=0.4, smooth_softmax=1)
    group_query(net, 1, 5, [6, 3], *caches, packed=True, do_rotary=1, rotary_interleaved=1)
    group_query(
        net, 3, 9, [7], None, None, None, random(1, 4, 3, 7), random(4), local_window_size=4
    )
    group_query(net, 1, 5, [6, 6], *caches, np.array([[2], [9]]), do_rotary=1)
    net.compare()


def test_attention_in_float16():
    net = Cases()
    group_query(net, 1, 5, [6, 3], random(12, 8), random(12, 8, seed=1), do_rotary=1)
    net.given = {
        name: x.astype(np.float16) if x.dtype.kind == "f" else x for name, x in net.given.items()
    }
    net.compare(tolerance=5e-3)


@pytest.mark.parametrize("last_key", [-1, 1, 7])
def test_a_sequence_length_outside_the_cache_fails_the_run(last_key):
    net = Cases()
    group_query(net, 3, 4, [7])
    assert "index" in compile_model(net.model()).run_error({**net.given, "x5": ints(last_key)})


def test_a_first_prompt_counts_on_from_its_first_position():
    net = Cases()
    positions = np.array([[2, 9, 4], [7, 1, 1]])
    group_query(net, 3, None, [3, 3], *ANGLES, positions, do_rotary=1)
    group_query(net, 1, 4, [1, 1], *ANGLES, positions[:, :1], do_rotary=1)
    group_query(net, 3, 4, [7], *ANGLES, positions[:1], do_rotary=1)
    group_query(net, 2, 4, [6], *ANGLES, positions[:1], do_rotary=1)
    net.compare()


def test_other_masks_and_the_scores():
    net = Cases()
    group_query(net, 3, 4, [7], causal=0)
    group_query(net, 3, None, [3, 2], causal=0)
    group_query(net, 4, None, [4, 1], local_window_size=2)
    bias = None, None, None, random(1, 4, 2, 4)
    for stage in (1, 2):
        shown = {"qk_output": stage, "outputs": (0, 1, 2, 3)}
        group_query(net, 2, 5, [4], *bias, softcap=1.0, local_window_size=3, **shown)
        group_query(net, 1, 5, [4, 2], None, None, None, None, random(4), **shown)
    net.compare()


def test_a_layer_that_shares_a_cache_has_no_keys():
    net = Cases()
    group_query(net, 3, 7, [7], *ANGLES, keys=0, do_rotary=1)
    group_query(net, 3, 3, [3, 3], keys=0, local_window_size=2)
    group_query(net, 1, 6, [6, 4], keys=0, outputs=(0,))
    net.compare()


def test_padded_chunks():
    """What the padding's own queries give is not specified."""
    net, counts = Cases(), ints(2, 2, 0)
    group_query(net, 3, 9, [5, 2, 4], *ANGLES, *[None] * 7, counts, do_rotary=1)
    positions = np.array([[2, 9, 4]])
    group_query(net, 3, 5, [3], *ANGLES, positions, *[None] * 6, ints(3), do_rotary=1)
    ours, theirs = compile_model(net.model()).run(net.given), reference(net.model(), net.given)
    theirs[0][np.arange(3) >= counts[:, None]] = 0
    assert_same(ours, theirs)


@pytest.mark.parametrize(
    ("bits", "kind"), [(8, "PER_TENSOR"), (8, "PER_CHANNEL"), (4, "PER_CHANNEL")]
)
def test_quantised_caches(bits, kind):
    net = Cases()
    shape = (1,) if kind == "PER_TENSOR" else (1, 2, 1, 16)
    scales = [(abs(random(*shape, seed=i)) + 3) / 2**bits for i in range(2)]
    settings = {"k_quant_type": kind, "v_quant_type": kind, "kv_cache_bit_width": bits}
    for length, room, total in ((2, 4, 6), (1, 4, 5), (3, 0, 3)):
        past = [net.codes((1, 2, room, 2 * bits), np.int8 if bits == 8 else np.uint8) for _ in "kv"]
        group_query(net, length, room, [total], *[None] * 5, *scales, past=past, **settings)
    net.compare()


def test_norms_of_queries_and_keys_are_like_separate_ones():
    fused, separate = Cases(), Cases()
    gains = random(16), random(16, seed=1)
    settings = {"do_rotary": 1, "q_norm_epsilon": 0.5, "qk_norm_epsilon": 0.1}
    group_query(fused, 3, 2, [5], *ANGLES, *[None] * 5, *gains, **settings)
    group_query(separate, 3, 2, [5], *ANGLES, do_rotary=1)
    for name, gain, epsilon in zip(("x0", "x1"), gains, (0.5, 0.1), strict=True):
        x = separate.given[name].reshape(3, -1, 16)
        y = x / np.sqrt((x * x).mean(-1, keepdims=True) + epsilon) * gain
        separate.given[name] = y.reshape(1, 3, -1)
    fused.compare(like=separate)


@pytest.mark.parametrize("room", [4, 6])
def test_a_sliding_cache(room):
    """The rows past those that hold tokens are not specified."""
    net, window = Cases(), 4
    steps = [(3, [3, 3]), (9, [9]), (1, [4, 7, 8, 20]), (2, [10]), (8, [19])]
    for length, totals in steps:
        bias = random(1, 4, length, max(totals))
        settings = {"local_window_size": window, "sliding_window_cache": 1, "do_rotary": 1}
        group_query(net, length, room, totals, *ANGLES, None, bias, **settings)
    steps.append((3, [9, 5]))
    group_query(net, 3, room, [9, 5], *ANGLES, *[None] * 7, ints(2, 3), **settings)
    ours, theirs = compile_model(net.model()).run(net.given), reference(net.model(), net.given)
    ours = [x.copy() for x in ours]
    theirs[-3][0, 2:] = 0  # the padding
    for i, (_, totals) in enumerate(steps):
        for sequence, rows in enumerate(totals):
            while rows > room:
                rows -= room - window + 1
            for cache in (*ours[3 * i + 1 : 3 * i + 3], *theirs[3 * i + 1 : 3 * i + 3]):
                cache[sequence, :, rows:] = 0
    assert_same(ours, theirs)


@pytest.mark.parametrize(("length", "total"), [(50, 50), (1, 58)])
def test_sparse_attention_is_attention_under_a_mask_of_blocks(length, total):
    """ONNX Runtime's own kernel needs its past and present to be one buffer."""
    sparse, dense = Cases(), Cases()
    starts = ints([0, 1, 3, 5, 8], [0, 1, 3, 6, 9])
    columns = ints([0, 0, 1, 1, 2, 1, 2, 3, -1], [0, 0, 1, 0, 1, 2, 0, 2, 3])
    blocks = np.zeros((2, 4, 4), bool)
    for layout, row in np.ndindex(2, 4):
        blocks[layout, row, columns[layout, slice(*starts[layout, row : row + 2])]] = True
    seen = np.kron(blocks[[0, 1, 0, 1]], np.ones((16, 16)))[None, :, total - length : total, :total]
    angles = random(64, 8), random(64, 8, seed=1)
    group_query(dense, length, 64, [total], *angles, None, np.float32(seen - 1) * 1e9, do_rotary=1)
    operands = *list(dense.given.values())[:5], starts, columns, ints(total), ints(total), *angles
    settings = {"num_heads": 4, "kv_num_heads": 2, "sparse_block_size": 16, "do_rotary": 1}
    sparse.add("SparseAttention", *operands, outputs=(0, 1, 2), **settings)
    sparse.compare(like=dense)
