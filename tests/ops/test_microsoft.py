"""The com.microsoft operators, each against ONNX Runtime's own kernel."""

import ml_dtypes
import numpy as np
import pytest

from ops.microsoft_cases import OPSETS, Cases, flags, ints
from support import check, check_op, op_model, random, reference, refusal


def test_attention():
    net = Cases()
    x, w, bias = random(2, 3, 8), random(8, 24) / 3, random(24)
    for mask in (
        None,
        ints(3, 0),
        ints(3, 2, 1, 0),
        ints(3, 2, 0, 3, 6, 0, 3, 6),
        flags(2, 3),
        flags(2, 3, 3),
    ):
        net.add("Attention", x, w, bias, mask, num_heads=2)
    net.add(
        "Attention",
        x,
        w,
        bias,
        None,
        None,
        random(1, 2, 3, 3),
        num_heads=2,
        scale=0.3,
        qkv_hidden_sizes=[6, 6, 12],
    )
    net.add(
        "Attention",
        x,
        w,
        bias,
        flags(2, 7),
        random(2, 2, 2, 4, 4),
        outputs=(0, 1),
        num_heads=2,
        unidirectional=1,
        mask_filter_value=-3.0,
    )
    codes = net.codes((2, 3, 8), np.uint8), net.constant(net.codes((8, 24), np.int8, 64), np.int8)
    scales = net.constant(0.01), net.constant(abs(random(24)) / 200)
    net.add("QAttention", *codes, bias, *scales, ints(2, 3), np.array(120, np.uint8), num_heads=2)
    net.compare()


def test_multi_head_attention():
    net = Cases()
    q, k, v, bias = random(2, 3, 8), random(2, 5, 8), random(2, 5, 12), random(28)
    for mask in (None, ints(4, 2), flags(2, 5), flags(2, 3, 5)):
        net.add("MultiHeadAttention", q, k, v, bias, mask, random(2, 1, 3, 5), num_heads=2)
    cached = random(2, 2, 5, 4), random(2, 2, 5, 4, seed=1)
    net.add("MultiHeadAttention", q, *cached, random(24), num_heads=2, scale=0.2)
    net.add("MultiHeadAttention", q, k, v, num_heads=2, unidirectional=1)
    fresh = random(2, 3, 8, seed=1), random(2, 3, 8, seed=2)
    net.add(
        "MultiHeadAttention",
        q,
        *fresh,
        None,
        None,
        None,
        *cached,
        outputs=(0, 1, 2),
        num_heads=2,
        unidirectional=1,
    )
    net.add(
        "MultiHeadAttention",
        q,
        *fresh,
        None,
        ints(3, 2),
        random(2, 2, 3, 3),
        *[random(2, 2, 0, 4)] * 2,
        outputs=(0, 1, 2, 3),
        num_heads=2,
    )
    net.compare()


def test_packed_operands_are_like_separate_ones():
    packed, separate = Cases(), Cases()
    qkv = random(2, 3, 2, 3, 4)
    q, k, v = (qkv[:, :, :, i].reshape(2, 3, 8) for i in range(3))
    packed.add("MultiHeadAttention", qkv, None, None, random(24), num_heads=2)
    separate.add("MultiHeadAttention", q, k, v, random(24), num_heads=2)
    packed.add("MultiHeadAttention", q, qkv[:, :, :, 1:], num_heads=2)
    separate.add("MultiHeadAttention", q, k, v, num_heads=2)
    packed.compare(like=separate)


def test_attention_over_a_buffer_of_fixed_size():
    net = Cases()
    x, past = random(4, 3, 8), [random(4, 2, 6, 4, seed=i) for i in range(2)]
    token, beams = [x[:, i : i + 1] for i in range(3)], flags(2, 2, 6)
    every = {"outputs": (0, 1, 2), "num_heads": 2}
    net.add("MultiHeadAttention", x, x, -x, None, None, None, *past, ints(2), **every)
    net.add("MultiHeadAttention", *token, None, None, None, *past, ints(4), beams, **every)
    op, every["past_present_share_buffer"] = "DecoderMaskedMultiHeadAttention", 1
    masks = flags(4, 5) | np.eye(5, dtype=np.int32)[4], random(1, 2, 1, 5)
    net.add(op, *token, *masks, *past, ints(4), ints(2), beams, random(24), **every)
    net.add(op, token[0], *past, num_heads=2, scale=0.3)
    net.compare()


def test_rotary_embedding():
    net = Cases()
    caches, positions = (
        (random(10, 4), random(10, 4, seed=1)),
        random(2, 3, dtype=np.uint8).astype(np.int64),
    )
    net.add("RotaryEmbedding", random(2, 3, 16), positions, *caches)
    net.add("RotaryEmbedding", random(2, 2, 3, 8), np.array([4]), *caches, interleaved=1)
    net.add(
        "RotaryEmbedding", random(2, 3, 24), positions, *caches, num_heads=2, rotary_embedding_dim=8
    )
    net.add("RotaryEmbedding", random(2, 3, 16), positions, *caches, scale=2.0)
    streams = random(3, 2, 3, dtype=np.uint8).astype(np.int64)
    caches = random(10, 8), random(10, 8, seed=1)
    for layout, x in enumerate([random(2, 3, 32), random(2, 2, 3, 16)]):
        settings = {"mrope_layout": layout, "interleaved": layout, "mrope_section": [4, 3, 1]}
        net.add("MRotaryEmbedding", x, streams, *caches, num_heads=2, scale=1.5, **settings)
    net.compare()


@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float32, 2e-5), (np.float16, 4e-3)])
def test_layer_norms(dtype, tolerance):
    net = Cases()
    x, skip = (random(2, 3, 8, dtype=dtype, seed=i) for i in range(2))
    gamma, beta, bias = (random(8, dtype=dtype, seed=i) for i in range(3))
    net.add("SkipLayerNormalization", x, skip, gamma, beta, bias, outputs=(0, 3))
    net.add("SkipLayerNormalization", x, skip[0], gamma, epsilon=0.1)
    net.add(
        "SkipSimplifiedLayerNormalization", x, skip, gamma, bias, outputs=(0, 1, 2, 3), epsilon=0.1
    )
    net.add("SimplifiedLayerNormalization", x, skip[0], domain="", outputs=(0, 1), axis=1)
    ids = random(2, 3, dtype=np.uint8).astype(np.int32)
    words, places, segments = (random(n, 8, dtype=dtype) for n in (10, 11, 2))
    net.add(
        "EmbedLayerNormalization",
        ids,
        flags(2, 3),
        words,
        places,
        segments,
        gamma,
        beta,
        flags(2, 3),
        outputs=(0, 1, 2),
    )
    net.add(
        "EmbedLayerNormalization",
        ids,
        None,
        words,
        places,
        None,
        gamma,
        beta,
        None,
        ids[1:],
        outputs=(0, 1),
    )
    net.compare(tolerance=tolerance)


def test_quantised_embeddings():
    net = Cases()
    shapes = (10, 8), (5, 8), (2, 8), (8,), (8,)
    weights = [net.constant(net.codes(shape, np.uint8), np.uint8) for shape in shapes]
    scales, zeros = zip(*(net.coding(0.01 * (i + 1), np.uint8) for i in range(5)), strict=True)
    ids = random(2, 3, dtype=np.uint8).astype(np.int32)
    net.add(
        "QEmbedLayerNormalization",
        ids,
        flags(2, 3),
        *weights,
        flags(2, 3),
        *scales,
        *zeros,
        outputs=(0, 1),
        epsilon=1e-5,
    )
    net.compare()


def test_fused_layers():
    net = Cases()
    x, image, w = random(3, 5), random(1, 4, 5, 5), random(4, 2, 3, 3)
    for op, bias in (("Gelu", []), ("BiasGelu", [x[0]]), ("FastGelu", []), ("FastGelu", [x[0]])):
        net.add(op, x, *bias)
    net.add("QuickGelu", x)
    net.add("QuickGelu", x, alpha=1.0)
    net.add("FusedConv", image, w, random(4), image, group=2, pads=[1] * 4, activation="Relu")
    for name, given in (
        ("HardSwish", [0.0]),
        ("LeakyRelu", [0.2]),
        ("Clip", [-1.0, np.inf]),
        ("HardSigmoid", [0.1, 0.4]),
    ):
        net.add(
            "FusedConv",
            image,
            w,
            group=2,
            strides=[2, 1],
            auto_pad="SAME_UPPER",
            activation=name,
            activation_params=given,
        )
    net.add(
        "FusedGemm", x, random(4, 5), random(4), transB=1, alpha=0.5, beta=2.0, activation="Tanh"
    )
    net.add(
        "FusedGemm", x, x, transA=1, activation="Selu", activation_alpha=1.5, activation_gamma=2.0
    )
    net.add(
        "FusedGemm", x, x, transA=1, activation="Elu", activation_alpha=0.5, activation_beta=3.0
    )
    for name in ("ScaledTanh", "ParametricSoftplus", "Celu"):
        net.add("FusedGemm", x, x.T, activation=name, activation_alpha=0.5, activation_beta=0.3)
    net.add("TransposeMatMul", x, x, transB=1, alpha=2.0)
    net.add("FusedMatMul", random(2, 5, 3), random(4, 5), transA=1, transB=1, alpha=0.25)
    net.add(
        "FusedMatMul",
        random(3, 2, 6, 5),
        random(4, 2, 6, 5),
        transBatchA=1,
        transBatchB=1,
        transB=1,
    )
    net.add("FusedMatMul", random(5), random(5, 2), transA=1)
    net.compare()


def test_weights_in_blocks():
    net = Cases()
    x, depth, columns, blocks = random(2, 3, 40), 40, 6, 3

    some_bytes = net.some_bytes

    def product(bits, *more):
        scales = net.constant(random(columns * blocks) / 2**bits)
        net.add(
            "MatMulNBits",
            x,
            some_bytes(columns, blocks, 2 * bits),
            scales,
            *more,
            K=depth,
            N=columns,
            bits=bits,
            block_size=16,
        )

    for bits in (2, 4, 8):
        product(bits)
        product(bits, some_bytes(columns, -(-blocks * bits // 8)), None, net.weights(columns))
    product(4, net.weights(columns, blocks))
    weights = some_bytes(6, 2, 8), net.weights(12), None
    in_order = np.arange(32) // 16
    for groups in (in_order, net.dice.permutation(in_order), np.arange(32) % 3 // 2):
        for given in (net.constant(groups, np.int32), groups.astype(np.int32)):
            net.add("MatMulNBits", random(3, 32), *weights, given, K=32, N=6, block_size=16)
    for kind in (0, 1):
        weights = some_bytes(103), net.weights(13)
        net.add("MatMulBnb4", random(2, 41), *weights, K=41, N=5, block_size=16, quant_type=kind)

    rows, scales = np.array([[4, -1, 5], [0, 2, -6]]), net.weights(5, 3)
    for bits, zeros in ((4, None), (4, some_bytes(5, 2)), (8, None)):
        net.add(
            "GatherBlockQuantized",
            some_bytes(5, 6 * bits),
            rows,
            scales,
            zeros,
            bits=bits,
            block_size=16,
        )
    for dtype in (ml_dtypes.int4, ml_dtypes.uint4):
        data, zeros = (net.constant(net.dice.integers(8, size=(5, n)), dtype) for n in (40, 3))
        net.add("GatherBlockQuantized", data, rows, scales, zeros, block_size=16)
        net.add("GatherBlockQuantized", data, rows, scales, block_size=16, gather_axis=1)
    for dtype in (ml_dtypes.float8_e4m3fn, ml_dtypes.float4_e2m1fn):
        data = net.constant(random(5, 40) * 2, dtype)
        net.add("GatherBlockQuantized", data, rows, scales, block_size=16)
        net.add("GatherBlockQuantized", data, rows, net.weights(1, 1), block_size=0)
    net.compare()


def test_empty_weights_leave_only_the_bias():
    x, scales, bias = random(2, 32), random(4, 2), random(4)
    full = x, random(4, 2, 8, dtype=np.uint8), scales, None, None, bias
    empty = x * np.inf, full[1][:0], scales[:0], None, None, bias
    op, settings = (
        "com.microsoft::MatMulNBits",
        {"K": 32, "N": 4, "block_size": 16, "opset": OPSETS},
    )
    check_op(op, *empty, constant=[1, 2], **settings)
    model, inputs = op_model(op, *full, symbolic=[1, 2], **settings)
    check(model, inputs, op_model(op, *empty, **settings)[1])


def test_bnb4_weights_that_are_not_transposed():
    """ONNX Runtime's CPU kernel transposes them whatever transB says, so it gives the weights."""
    op, settings = "com.microsoft::MatMulBnb4", {"K": 8, "N": 4, "block_size": 16, "opset": OPSETS}
    x, weights = random(3, 4), (random(16, dtype=np.uint8) * 27, random(2))
    identity = np.eye(8, dtype=np.float32)
    [transposed] = reference(*op_model(op, identity, *weights, quant_type=1, **settings))
    check_op(op, x, *weights, quant_type=1, transB=0, expected=[x @ transposed.T], **settings)


@pytest.mark.parametrize(
    "types", [(np.float16, np.float32), (np.float64, np.float32), (np.float32, np.float16)]
)
def test_early_layer_norm_has_the_type_of_its_scale(types):
    x, scale, shift = random(2, 8, dtype=types[0]), *random(2, 8, dtype=types[1], seed=1)
    real = x.astype(float)
    y = (real - real.mean(1, keepdims=True)) / np.sqrt(real.var(1, keepdims=True) + 1e-5)
    expected = [(y * scale + shift).astype(types[1])]
    check_op("LayerNormalization", x, scale, shift, opset=14, expected=expected, rtol=1e-3)


def seven_bit_weights(net, shape, each, dtype):
    """ONNX Runtime's sums may saturate with 8 bits. Gives the codes, scales and zero points."""
    zero = np.full(each, 0 if dtype is np.int8 else 125)
    codes, scales = net.codes(shape, dtype, 64), net.dice.uniform(0.002, 0.004, each)
    return net.constant(codes, dtype), net.constant(scales), net.constant(zero, dtype)


def test_products_of_codes():
    net = Cases()
    for each, dtype in (((), np.uint8), ((6,), np.int8)):
        a, (scale, zero) = net.codes((4, 9), np.uint8), net.coding(0.02, np.uint8)
        w, w_scale, w_zero = seven_bit_weights(net, (9, 6), each, dtype)
        net.add("MatMulIntegerToFloat", a, w, scale, w_scale, zero, w_zero, random(6))
        net.add("DynamicQuantizeMatMul", random(2, 4, 9), w, w_scale, w_zero, random(6))
        bias = net.constant(random(6) * 9000, np.int32)
        net.add("QGemm", a.T, scale, zero, w, w_scale, w_zero, bias, transA=1, alpha=0.5)
        flipped = seven_bit_weights(net, (6, 9), each, dtype)
        net.add(
            "QGemm",
            a,
            scale,
            zero,
            *flipped,
            bias,
            *net.coding(0.01, np.uint8),
            transB=1,
            alpha=0.5,
        )
    net.compare()


def test_dynamically_quantised_lstm():
    net = Cases()

    def lstm(passes, each, dtype, *more, **attributes):
        w, *w_coding = seven_bit_weights(net, (passes, 5, 16), (passes, *each), dtype)
        r, *r_coding = seven_bit_weights(net, (passes, 4, 16), (passes, *each), dtype)
        net.add(
            "DynamicQuantizeLSTM",
            random(4, 3, 5) * 3,
            w,
            r,
            *[*more, *[None] * 5][:5],
            *w_coding,
            *r_coding,
            outputs=(0, 1, 2),
            hidden_size=4,
            **attributes,
        )

    lstm(1, (), np.uint8)
    lstm(1, (), np.int8, random(1, 32), direction="reverse", input_forget=1, clip=0.8)
    names = ["HardSigmoid", "LeakyRelu", "ScaledTanh"]
    lstm(
        1,
        (),
        np.int8,
        activations=names,
        activation_alpha=[0.3, 0.1, 2.0],
        activation_beta=[0.4, 0.5],
    )
    states = random(2, 3, 4), random(2, 3, 4, seed=1)
    lstm(
        2,
        (16,),
        np.int8,
        random(2, 32),
        ints(3, 1, 2),
        *states,
        random(2, 12),
        direction="bidirectional",
    )
    net.compare()


@pytest.mark.parametrize("dtype", [np.uint8, np.int8])
def test_qlinear_family(dtype):
    net = Cases()

    def coded(*shape):
        return net.codes(shape, dtype), *net.coding(net.dice.uniform(0.015, 0.025), dtype)

    result, image = net.coding(0.02, dtype), coded(1, 4, 5, 6)
    for op in ("QLinearAdd", "QLinearMul"):
        net.add(op, *image, *coded(6), *result)
    net.add("QLinearSigmoid", *image[:2], None, net.constant(0.01), None)
    net.add("QLinearLeakyRelu", *image, *result, alpha=0.3)
    chances = net.constant(1 / 256), net.constant(np.iinfo(dtype).min, dtype)
    for opset, axis in ((13, -1), (13, 1), (11, 2)):
        net.add("QLinearSoftmax", *image, *chances, opset=opset, axis=axis)
    net.add("QLinearSoftmax", *image, *chances, opset=11)
    net.add("QLinearConcat", *result, *image, *coded(1, 2, 5, 6), axis=1)
    net.add("QLinearWhere", random(5, 6, dtype=bool), *image, *coded(1, 6), *result)
    for last in (0, 1):
        net.add("QLinearGlobalAveragePool", *image, *result, channels_last=last)
        net.add(
            "QLinearAveragePool",
            *image,
            *result,
            channels_last=last,
            kernel_shape=[3, 2],
            pads=[1, 0, 1, 1],
            strides=[2, 1],
            count_include_pad=last,
        )
        w = seven_bit_weights(net, (4, 2 + last, 3, 3), (4,), np.int8)
        net.add(
            "QLinearConv",
            *image,
            *w,
            *result,
            net.constant([900, 0, -900, 5], np.int32),
            channels_last=last,
            group=2,
            pads=[1] * 4,
        )
    net.add("NhwcMaxPool", image[0], kernel_shape=[2, 2], strides=[2, 2], ceil_mode=1)
    net.add("QuantizeLinear", random(3, 4), *result)
    net.add("DequantizeLinear", *image)
    net.add("DequantizeLinear", net.codes((3, 4), np.int16), net.weights(3), axis=0)
    net.compare()


def test_qlinear_reduce_mean_is_the_mean_of_what_the_codes_stand_for():
    ours, standard = Cases(), Cases()
    x, before, after = ours.codes((3, 4, 5), np.uint8), (0.02, 100), (0.01, 120)

    def coding(net, scale, zero):
        return net.constant(scale), net.constant(zero, np.uint8)

    ours.add(
        "QLinearReduceMean",
        x,
        *coding(ours, *before),
        *coding(ours, *after),
        axes=[0, -1],
        keepdims=0,
    )
    real = standard.op("DequantizeLinear", standard.operand(x), *coding(standard, *before))
    mean = standard.op("ReduceMean", real, standard.constant([0, -1], np.int64), keepdims=0)
    standard.add("QuantizeLinear", mean, *coding(standard, *after), domain="")
    ours.compare(like=standard)


X, W = random(2, 3, 8), random(8, 24)


@pytest.mark.parametrize(
    ("op", "operands", "attributes", "message"),
    [
        ("Attention", [X, W], {"num_heads": 0}, "num_heads is 0"),
        ("Attention", [X, W], {"num_heads": 3}, "multiple of the number of heads of"),
        ("Attention", [X, W], {"num_heads": 2, "do_rotary": 1}, "do_rotary is 1, but only 0"),
        ("Attention", [X, W, None, flags(7)], {"num_heads": 2}, "one or two entries"),
        ("Attention", [X, W, None, flags(2, 1, 3, 3)], {"num_heads": 2}, "only ranks 1 to 3"),
        ("MultiHeadAttention", [X], {"num_heads": 2}, "without key, query must have rank 5"),
        ("MultiHeadAttention", [X, X, X, W[0, :20]], {"num_heads": 2}, "ends before the value"),
        ("FusedGemm", [W, W.T], {"activation": "Relu<"}, "activation"),
        ("FusedConv", [X, X], {"activation": "Clip"}, "Clip needs 2 activation_params"),
        ("MatMulNBits", [X, np.zeros(9, np.uint8), W], {"K": 8, "N": 2, "block_size": 16}, "B is"),
        ("CDist", [W, W], {"metric": "cosine"}, "metric"),
        ("CDist", [W, W.T], {}, "as many columns"),
        ("MoE", [X, W[:6, :2], X, None, X], {"use_sparse_mixer": 1}, "use_sparse_mixer"),
        ("MoE", [X, W[:5, :2], X, None, X], {}, "one for each token"),
        ("CausalConvWithState", [X, X], {"state_window": 2}, "state_window"),
        ("UnfoldTensor", [X], {"size": 9}, "size is 9"),
    ],
)
def test_refusals(op, operands, attributes, message):
    model, _ = op_model(f"com.microsoft::{op}", *operands, opset=1, **attributes)
    assert message in refusal(model)
