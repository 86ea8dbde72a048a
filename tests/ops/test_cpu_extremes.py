"""The kernels on inputs that are not finite, and on very long sums."""

import numpy as np
import pytest

from support import assert_same, compile_model, reference
from support.nets import Net, functions_of
from support.targets import FEATURES, emulated_arm, on_all_targets  # noqa: F401


@on_all_targets
def test_what_is_not_finite_stays_in_its_own_windows(target):
    net = Net()
    pads = {"pads": [1, 1, 1, 1]}
    net.outputs += [
        net.conv(net.input(2, 16, 21, 22), 35, 16, 3, 3, **pads),
        net.op("Relu", net.conv(net.input(1, 16, 21, 22), 32, 16, 3, 3)),
        net.op("Neg", net.conv(net.input(1, 5, 9, 24), 1, 5, 3, 5, pads=[1, 2, 1, 2])),
    ]
    for weights, attributes in [
        ((16, 9, 3, 3), {"strides": [2, 2], **pads}),
        ((16, 16, 5, 5), {"strides": [2, 2]}),
        ((16, 1, 3, 3), {"strides": [2, 2], "group": 16}),
        ((16, 5, 2, 3), {"strides": [3, 2], "dilations": [1, 2], "group": 2}),
        ((16, 1, 4, 3), {"strides": [2, 1]}),
        ((4, 6, 3, 2, 2), {"strides": [2, 2, 2]}),
    ]:
        x = net.input(1, weights[0], *[11] * (len(weights) - 2))
        net.outputs.append(
            net.op("ConvTranspose", x, net.weights(*weights, depth=50), **attributes)
        )
    for w in net.constants.values():
        w.flat[::7] = -0.0  # the model's own zeros still make NaN of an infinity
    feed = net.feed({})
    for x in feed.values():
        x.flat[[0, x.size // 3, x.size // 2 + 5, -9]] = [np.inf, np.nan, -np.inf, np.inf]
    model = net.model({})
    compiled = compile_model(model, "--target", target)
    assert "mend_output" in functions_of(compiled)
    assert_same(compiled.run(feed), reference(model, feed), atol=5e-5)


@on_all_targets
@pytest.mark.parametrize("queries", [1, 30])
def test_hidden_scores_may_be_anything(target, queries):
    net = Net()
    keys, seen = net.input(2, 17, 67), net.constant(np.arange(67) < 60, bool)
    for bias in (None, net.input(queries, 67)):
        scores = net.op("Mul", net.op("MatMul", net.input(2, queries, 17), keys), net.constant(0.3))
        scores = net.op("Where", seen, scores, net.constant(-1e30))
        weights = net.op("Softmax", net.op("Add", scores, bias) if bias else scores)
        net.outputs.append(net.op("MatMul", weights, net.input(2, 67, 18)))
    model, feed = net.model({}), net.feed({})
    feed[keys][:, 0, 60:64] = [np.nan, np.inf, -np.inf, 1e36]
    compiled = compile_model(model, "--target", target)
    assert "attention" in functions_of(compiled) or target == "generic"
    assert_same(compiled.run(feed), reference(model, feed), atol=5e-5)


@on_all_targets
def test_long_sums_do_not_drift(target):
    net, length = Net(), 60_003
    w = np.full((length, 9), 0.5, np.float16)
    for weights in (net.constant(w), net.op("Cast", net.constant(w, np.float16), to=1)):
        net.outputs += [net.op("MatMul", net.input(rows, length), weights) for rows in (1, 3)]
    for queries in (1, 2):
        scores = net.op("MatMul", net.input(queries, 4), net.input(4, "n"))
        net.outputs.append(net.op("MatMul", net.op("Softmax", scores), net.input("n", 9)))
    logits = net.input(1, "n")
    net.outputs.append(net.op("Softmax", logits))
    tenth = np.float32(0.1)
    feed = {name: np.full_like(x, tenth) for name, x in net.feed({"n": length}).items()}
    feed[logits][0, 0] = 2
    powers = np.exp(feed[logits].astype(np.float64))
    wanted = [*[length * 0.5 * float(tenth)] * 4, tenth, tenth, powers / powers.sum()]
    results = compile_model(net.model({"n": length}), "--target", target).run(feed)
    for ours, exact in zip(results, wanted, strict=True):
        np.testing.assert_allclose(ours, exact, rtol=2e-5)


@pytest.mark.parametrize("target", ["generic", *(["x86-64"] if "sse2" in FEATURES else [])])
def test_a_long_row_gets_its_bias_and_clamp_once(target):
    net = Net()
    w = net.weights(9001, 75, depth=9001)
    net.outputs.append(net.relu6(net.op("Gemm", net.input(1, 9001), w, net.weights(75))))
    assert "gemv" in net.check(target)
