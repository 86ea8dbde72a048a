"""What ONNX Runtime's optimiser and quantisers make of small networks reaches the tuned kernels."""

import re

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx.helper import make_node
from onnxruntime import quantization

from support import assert_same, check, compile_model, make_model, parse_model, random, reference
from support.nets import Net, functions_of
from support.program import save_model
from support.targets import VECTOR_TARGETS, emulated_arm  # noqa: F401

pytestmark = pytest.mark.parametrize("target", ["generic", VECTOR_TARGETS[0]])
INTEGER_KERNELS = {"integer_conv", "plain_conv"}
OPSETS = {"": 21, "com.microsoft": 1}


def optimised(model):
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.optimized_model_filepath = "optimised.onnx"
    onnxruntime.InferenceSession(model.SerializeToString(), options)
    return onnx.load("optimised.onnx")


def operators_of(model):
    return {node.op_type for node in model.graph.node}


def has_kernel(compiled, name):
    return any(name in each for each in functions_of(compiled))


def dense(net, x, depth, columns):
    product = net.op("MatMul", x, net.weights(depth, columns, depth=depth))
    return net.op("Add", product, net.weights(columns))


def feed_forward(net):
    """As PyTorch exports it at opset 13, with Gelu and LayerNorm in pieces."""
    x = net.input(1, 48, 128)
    wide = dense(net, x, 128, 256)
    erf = net.op("Erf", net.op("Div", wide, net.constant(np.sqrt(2))))
    gelu = net.op(
        "Mul", net.op("Mul", wide, net.op("Add", erf, net.constant(1))), net.constant(0.5)
    )
    y = net.op("Add", dense(net, gelu, 256, 128), x)
    y = net.op("Sub", y, net.op("ReduceMean", y, axes=[-1]))
    variance = net.op("ReduceMean", net.op("Pow", y, net.constant(2)), axes=[-1])
    y = net.op("Div", y, net.op("Sqrt", net.op("Add", variance, net.constant(1e-5))))
    return net.op("Add", net.op("Mul", y, net.weights(128)), net.weights(128))


def classifier(net):
    x = net.op("LeakyRelu", net.conv(net.input(1, 16, 24, 24), 32, 16, 3, 3, pads=[1] * 4))
    x = net.op("Add", x, net.silu(net.conv(x, 32, 32, 1, 1)))
    x = net.op("Concat", x, net.op("AveragePool", x, kernel_shape=[3, 3], pads=[1] * 4), axis=1)
    x = net.op("Flatten", net.op("GlobalAveragePool", x))
    x = net.op("Relu", net.op("Gemm", x, net.weights(10, 64, depth=64), net.weights(10), transB=1))
    return net.op("Softmax", x)


def network(*parts):
    net = Net()
    net.outputs = [part(net) for part in parts]
    model = net.model({})
    model.opset_import[0].version = 13
    return onnx.shape_inference.infer_shapes(model), net.feed({})


def test_optimised(target):
    model, feed = network(feed_forward, classifier)
    model = optimised(model)
    assert {"FusedConv", "FusedGemm", "QuickGelu", "SkipLayerNormalization"} <= operators_of(model)
    compiled = check(model, feed, options=["--target", target], atol=5e-5)
    assert has_kernel(compiled, "gemm")


def test_quantised_dynamically(target):
    model, feed = network(lambda net: dense(net, net.input(1, 48, 128), 128, 256))
    quantization.quantize_dynamic(save_model(model), "quantised.onnx", reduce_range=True)
    model = optimised(onnx.load("quantised.onnx"))
    assert operators_of(model) == {"DynamicQuantizeMatMul"}
    compiled = check(model, feed, options=["--target", target])
    assert functions_of(compiled) & INTEGER_KERNELS


def test_an_lstm_quantised_dynamically(target):
    def lstm(net):
        w, r = (net.weights(1, 512, 128, depth=128) for _ in range(2))
        return net.op("LSTM", net.input(5, 1, 128), w, r, hidden_size=128)

    model, feed = network(lstm)
    quantization.quantize_dynamic(save_model(model), "quantised.onnx", reduce_range=True)
    model = onnx.load("quantised.onnx")
    assert operators_of(model) == {"DynamicQuantizeLSTM"}
    compiled = check(model, feed, options=["--target", target])
    assert functions_of(compiled) & INTEGER_KERNELS


class Samples(quantization.CalibrationDataReader):
    def __init__(self, feed):
        self.feeds = iter([feed])

    def get_next(self):
        return next(self.feeds, None)


def test_quantised_statically(target):
    model, feed = network(classifier)
    quantization.quantize_static(
        save_model(model),
        "quantised.onnx",
        Samples(feed),
        quantization.QuantFormat.QOperator,
        activation_type=quantization.QuantType.QUInt8,
        reduce_range=True,
    )
    model = onnx.load("quantised.onnx")
    family = "Add Mul Sigmoid LeakyRelu Concat AveragePool GlobalAveragePool Softmax"
    assert {"QGemm", *(f"QLinear{op}" for op in family.split())} <= operators_of(model)
    compiled = compile_model(model, "--target", target)
    assert_same(compiled.run(feed), reference(model, feed), atol=1.01 / 255)
    assert functions_of(compiled) & INTEGER_KERNELS
    assert target != "generic" or "stays in float" not in compiled.summary


def test_four_bit_weights_stay_that_small(target):
    depth, columns, block = 256, 192, 32
    blocks = depth // block
    codes, scales = (
        np.zeros((columns, blocks, block // 2), np.uint8),
        np.zeros((columns, blocks), np.float32),
    )
    zeros = np.zeros((columns, blocks // 2), np.uint8)
    onnxruntime.capi._pybind_state.quantize_matmul_4bits(
        codes, random(depth, columns) / 16, scales, zeros, block, columns, depth, False
    )
    constants = {"codes": codes, "scales": scales, "zeros": zeros}
    node = make_node(
        "MatMulNBits",
        ["x", *constants],
        ["y"],
        domain="com.microsoft",
        K=depth,
        N=columns,
        block_size=block,
    )
    feeds = [{"x": random(1, rows, depth)} for rows in (1, 29)]
    model = make_model(
        [node], feeds[0], constants=constants, shapes={"x": [1, "n", depth]}, opset=OPSETS
    )
    compiled = check(model, *feeds, options=["--target", target])
    assert has_kernel(compiled, "narrow")
    assert int(re.search(r"weights +(\d+)", compiled.summary)[1]) < 0.7 * depth * columns


def test_encoder_attention(target):
    model = parse_model(
        """g (float[b, n, 64] x, int32[b] ends) => (float[b, n, 64] y) {
            y = com.microsoft.Attention<num_heads = 2>(x, w, bias, ends)
        }""",
        OPSETS,
        w=random(64, 192) / 8,
        bias=random(192),
    )
    feed = {"x": random(2, 31, 64), "ends": np.array([31, 9], np.int32)}
    assert "attention" in functions_of(check(model, feed, options=["--target", target]))


def test_decoder_attention(target):
    """The lengths come from the mask, as in the models that ONNX Runtime's builder exports."""
    model = parse_model(
        """g (float[b, n, 256] qkv, float[b, 2, past, 32] k, float[b, 2, past, 32] v,
              int64[b, total] mask)
            => (float[b, n, 128] y, float[b, 2, total, 32] k2, float[b, 2, total, 32] v2) {
            counts = ReduceSum(mask, axes)
            lasts = Sub(counts, one)
            lasts32 = Cast<to = 6>(lasts)
            shape = Shape(mask)
            length = Gather(shape, one)
            length32 = Cast<to = 6>(length)
            y, k2, v2 = com.microsoft.GroupQueryAttention
                <num_heads = 4, kv_num_heads = 2, do_rotary = 1>
                (qkv, "", "", k, v, lasts32, length32, cosines, sines)
        }""",
        OPSETS,
        axes=np.array([1]),
        one=np.array(1),
        cosines=np.cos(random(40, 16)),
        sines=np.sin(random(40, 16)),
    )
    feeds = [
        {
            "qkv": random(1, n, 256),
            "k": random(1, 2, past, 32),
            "v": random(1, 2, past, 32, seed=1),
            "mask": np.ones((1, past + n), np.int64),
        }
        for past, n in ((0, 27), (27, 1), (28, 5))
    ]
    compiled = check(model, *feeds, options=["--target", target])
    assert "attention" in functions_of(compiled)
    assert "capacity" not in compiled.summary
