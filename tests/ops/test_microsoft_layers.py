"""The com.microsoft experts, recurrences and gates of language models."""

import numpy as np
import pytest

from ops.microsoft_cases import Cases
from support import random

SWIGLU = {"activation_type": "swiglu", "activation_alpha": 1.7, "activation_beta": 1.0}


def test_mixture_of_experts():
    net = Cases()
    x, scores = random(2, 3, 8), random(6, 4)
    up, down = (random(4, 5, 8), random(4, 5)), (random(4, 8, 5), random(4, 8))
    for k, name in enumerate(("relu", "gelu", "silu", "identity"), 1):
        net.add("MoE", x, scores, *up, *down, k=k, activation_type=name)
    older = net.weights(4, 8, 5), None, net.weights(4, 5, 8)
    net.add("MoE", x[0], np.zeros((3, 4), np.float32), *older, k=2, normalize_routing_weights=1)
    both = random(4, 10, 8), random(4, 10)
    for limit in ({}, {"swiglu_limit": 1.5}):
        net.add("MoE", x, scores, *both, *down, k=2, swiglu_fusion=1, **SWIGLU, **limit)
    net.compare()


def test_other_layouts_of_gated_experts_are_like_the_interleaved_one():
    ours, interleaved = Cases(), Cases()
    given, up, down = (random(3, 8), random(3, 4)), random(4, 10, 8), random(4, 8, 5)
    gate, linear = up[:, ::2], up[:, 1::2]
    ours.add("MoE", *given, np.hstack([gate, linear]), None, down, swiglu_fusion=2, **SWIGLU)
    ours.add("MoE", *given, gate, None, down, None, linear, **SWIGLU)
    ours.add("MoE", *given, gate, None, down, None, linear, activation_type="silu")
    for settings in (SWIGLU, SWIGLU, {"activation_type": "swiglu"}):
        interleaved.add("MoE", *given, up, None, down, swiglu_fusion=1, **settings)
    ours.compare(like=interleaved)


def test_quantised_experts():
    net = Cases()

    def add(bits, blocks=(), zeros=False, shares=None, **settings):
        layers, zero_points = [], []
        for rows in (64, 32):
            scales = net.constant(random(4, rows, *blocks) / 2**bits / 2)
            layers += net.some_bytes(4, rows, 4 * bits), scales, net.weights(4, rows)
            shape = (rows, 1) if blocks else (rows * bits // 8,)
            zero_points.append(net.some_bytes(4, *shape) if zeros else None)
        operands = random(3, 32), random(3, 4), *layers, *[None] * 3, *zero_points, None, shares
        settings |= {"block_size": 16} if blocks else {}
        net.add(
            "QMoE", *operands, k=2, expert_weight_bits=bits, swiglu_fusion=1, **SWIGLU, **settings
        )

    for bits in (2, 4, 8):
        add(bits, zeros=bits == 4)
    add(4, [2], swiglu_limit=1.0)
    add(4, [2], zeros=True)
    for normalises in (0, 1):
        add(8, shares=abs(random(3, 4, seed=1)), normalize_routing_weights=normalises)
    net.compare()


def test_group_router():
    net, op = Cases(), "MoEGroupRouter"
    net.add(op, random(2, 3, 12), random(12) / 4, n_group=4, topk_group=2, top_k=3)
    net.add(op, random(3, 6), random(6), top_k=2, router_sentinel=-9.0)
    net.add(op, random(3, 256), random(6), random(6, 256) / 16, outputs=(1, 2), top_k=2)
    net.compare()


def test_ngram_hashes():
    net, op = Cases(), "NGramHashMapping"
    ids, past = (
        np.array([[5, 2, 7, 9, 2, 2, 4], [1, 3, 8, 6, 4, 7, 9]]),
        np.array([[3, 2, 6], [2, 4, 1]]),
    )
    tables = ids, np.array([2**62 + 11, -77, 1000003, 31]), np.array([11, 13, 17, 19, 23, 29])
    settings = {"max_ngram_size": 4, "n_head_per_ngram": 2, "pad_id": 99, "outputs": (0, 1)}
    segments = np.int32([[0, 0, 0, 1, 1, 1, 1], [0, 1, 1, 1, 2, 2, 2]])
    net.add(op, *tables, **settings)
    net.add(op, *tables, past, np.arange(6) * 100, np.array(2), reset_on_eos=1, **settings)
    net.add(op, *tables, past, None, None, segments, **settings)
    net.add(op, *tables, None, None, np.array(2), segments, **settings)
    net.compare()


def test_causal_conv():
    net, op = Cases(), "CausalConvWithState"
    w, bias = random(6, 1, 3), random(6)
    net.add(op, random(2, 6, 5), w, outputs=(0, 1))
    net.add(op, random(2, 6, 1), w, bias, random(2, 6, 4), outputs=(0, 1), dilation=2)
    x, past = random(2, 5, 2, 3), random(2, 2, 2, 3)
    net.add(op, x, w, bias, past, outputs=(0, 1), channels_last=1, activation="silu")
    net.compare()


def test_linear_attention():
    net = Cases()
    for rule, q_heads, k_heads, v_heads in (
        ("linear", 2, 2, 2),
        ("gated", 4, 2, 2),
        ("delta", 2, 4, 4),
        ("gated_delta", 2, 2, 4),
    ):
        q, k = random(2, 3, 4 * q_heads), random(2, 3, 4 * k_heads, seed=1) / 2
        decay = -abs(random(2, 3, v_heads * (4 if rule == "gated" else 1)))
        operands = (
            q,
            k,
            random(2, 3, 5 * v_heads),
            random(2, v_heads, 4, 5),
            decay,
            random(2, 3, v_heads),
        )
        heads = {"q_num_heads": q_heads, "kv_num_heads": v_heads}
        net.add("LinearAttention", *operands, outputs=(0, 1), update_rule=rule, **heads)
    gates = random(2, 3, 4), random(4), random(4, seed=1), random(2, 3, 4, seed=1)
    net.add("LinearAttentionGate", *gates, outputs=(0, 1))
    net.compare()


def test_gated_delta_net():
    net = Cases()

    def add(*operands, **settings):
        given = [x if x is None else net.constant(x) for x in operands]
        net.add(
            "GatedDeltaNet",
            *given[:3],
            None,
            *operands[3:5],
            *given[5:],
            outputs=(0, 1),
            **settings,
        )

    q, k, v = random(2, 3, 2, 4), random(2, 3, 2, 4, seed=1) / 2, random(2, 3, 4, 5)
    decay, beta, state = -abs(random(2, 3, 4)), random(2, 3, 4, seed=1), random(2, 4, 5, 4)
    add(q, k, v, decay, beta, state, scale=0.3)
    flat = [x.reshape(6, *x.shape[2:]) for x in (q, k, v, random(2, 3, 4, 4), beta)]
    add(*flat, state, random(4), random(4, 4), gate_activation="sigmoid", qk_l2_norm=1)
    packed = np.concatenate([x.reshape(2, 3, -1) for x in (q, k, v)], 2)
    activations = {"gate_activation": "softplus", "beta_activation": "sigmoid"}
    add(
        packed,
        None,
        None,
        decay,
        beta,
        state,
        random(4),
        random(4, seed=1),
        **activations,
    )
    net.compare()


@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float32, 2e-5), (np.float16, 4e-3)])
def test_gates(dtype, tolerance):
    net = Cases()

    def some(*shape):
        return random(*shape, dtype=dtype, seed=len(net.given) + net.dice.integers(1000))

    x, streams = some(2, 12), some(2, 3, 4)
    net.add("GatedAdd", x, some(2, 12), some(2, 1))
    net.add("ScaledSiLU", x, alpha=0.5)
    net.add("ScaledSiLU", x, np.array(1.5, dtype), alpha=0.5)
    for name in ("silu", "sigmoid"):
        net.add("GatedRMSNorm", x, some(4), some(2, 12), activation=name, epsilon=0.1)
    for scale in (None, some(12), some(3, 4), some(4)):
        net.add("BranchwiseRMSNorm", streams, scale)
    net.add("BranchwiseRMSNorm", x, some(12), num_branches=3)
    for gates in (some(2, 3), some(2, 3, 1), some(2, 3, 4)):
        net.add("HyperConnectionPreMix", streams, gates, reduction_scale=0.5)
        net.add("HyperConnectionPostMix", streams, some(2, 4), gates, some(2, 3, 3))
    net.add("HyperConnectionPreMix", x, some(2, 12), num_branches=3)
    net.add("HyperConnectionPostMix", x, some(2, 4), some(2, 3), num_branches=3)
    operands = some(1, 2, 3, 4), some(1, 2, 3, 4), some(1, 2, 4), some(3, 4), some(3, 4), some(3, 4)
    net.add("EngramGate", *operands, outputs=(0, 1))
    net.compare(tolerance=tolerance)
