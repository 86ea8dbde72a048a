"""The order of the steps, working in place, --io-in-workspace and --max-ram."""

import os
import re

import numpy as np
import pytest

from support import assert_same, check, compile_model, parse_model, random, reference, refusal
from support.data import run_c
from support.nets import Net, QuantisedNet
from support.quantised_layers import add_stack, random_chain


def workspace_of(compiled):
    return int(re.search(r"WORKSPACE_BYTES (\d+)", compiled.header)[1])


def test_each_branch_is_finished_before_the_next_is_begun():
    wide = " ".join(f"w{i} = MatMul(x, up{i})" for i in range(4))
    narrow = " ".join(f"n{i} = MatMul(w{i}, down)" for i in range(4))
    ups = {f"up{i}": random(4, 2000, seed=i) for i in range(4)}
    graph = f"g (float[8,4] x) => (n0, n1, n2, n3) {{ {wide} {narrow} }}"
    model = parse_model(graph, down=random(2000, 4) / np.float32(50), **ups)
    compiled = check(model, {"x": random(8, 4)}, options=["--target", "native"], atol=1e-4)
    assert workspace_of(compiled) < 1.1 * 8 * 2000 * 4


def test_a_formula_works_in_place():
    model = parse_model("g (float[1000] x) => (y) { s = Sin(x) y = Add(x, s) }")
    compiled = check(model, {"x": random(1000)}, options=["--io-in-workspace"])
    assert workspace_of(compiled) == 4000


def test_one_that_reads_other_elements_does_not():
    model = parse_model("g (float[30,30] x) => (y) { t = Transpose(x) y = Add(x, t) }")
    compiled = check(model, {"x": random(30, 30)}, options=["--io-in-workspace"])
    assert workspace_of(compiled) == 7200


@pytest.mark.parametrize("target", ["generic", "native"])
def test_tensors_at_the_headers_offsets(target):
    model = parse_model(
        "g (int32[3] a, int32[3] unread) => (y, same) { y = Mul(a, a) same = Identity(a) }"
    )
    compiled = compile_model(model, "--io-in-workspace", "--target", target)
    main = """#include <stdio.h>
        #include "model.h"
        int main(void) {
            static model_workspace memory;
            int32_t *a = (int32_t *)(memory.bytes + MODEL_A_OFFSET);
            a[0] = 2, a[1] = 3, a[2] = 4;
            if (model_run_in_place(&memory)) return 1;
            printf("%d %d", ((int32_t *)(memory.bytes + MODEL_Y_OFFSET))[2],
                   ((int32_t *)(memory.bytes + MODEL_SAME_OFFSET))[1]);
        }"""
    assert run_c(main, compiled.path, "-I", compiled.path.parent) == "16 3"


def test_less_ram_gives_the_same_codes():
    net = QuantisedNet(symmetric=True)
    add_stack(net)
    model, feed = net.model({}), net.feed({})
    builds = [[], ["--io-in-workspace"], ["--io-in-workspace", "--max-ram", 6500]]
    compiled = [compile_model(model, *options) for options in builds]
    widest, next_to_it = 24 * 20 * 24, 24 * 20 * 8
    assert workspace_of(compiled[1]) < widest + next_to_it / 2
    assert workspace_of(compiled[2]) <= 6500
    results = [each.run(feed)[0].astype(int) for each in compiled]
    assert abs(results[0] - reference(model, feed)[0]).max() <= 2
    assert_same(results[1:], [results[0]] * 2, 0, 0)


@pytest.mark.parametrize("target", ["generic", "native"])
def test_float_rows_are_streamed(target):
    net = Net()
    x = net.relu6(net.conv(net.input(2, 3, 37, 21), 40, 3, 3, 3, auto_pad="SAME_UPPER"))
    x = net.op("Tanh", net.conv(x, 40, 1, 3, 2, group=40, dilations=[2, 1], pads=[1, 0, 3, 1]))
    x = net.op("AveragePool", x, kernel_shape=[3, 3], strides=[2, 2], pads=[1, 1, 1, 1])
    net.outputs.append(net.op("Relu", net.conv(x, 2, 40, 1, 1)))
    options = ["--target", target, "--max-ram", "180K"]
    compiled = check(net.model({}), net.feed({}), options=options, atol=5e-5)
    assert workspace_of(compiled) < 180 * 1024 < 2 * 40 * 37 * 21 * 4


def between_convolutions(net, kind, x):
    per_channel = [net.constant(random(32, seed=i) ** 2 + 0.5) for i in range(4)]
    match kind:
        case "silu":
            return net.silu(x)
        case "mish":
            return net.op("Mul", x, net.op("Tanh", net.op("Softplus", x)))
        case "normalised":
            return net.op("BatchNormalization", net.op("Selu", x), *per_channel)
        case "reflected":
            return net.op("Pad", x, net.constant([0, 0, 2, 1] * 2, np.int64), mode="reflect")
        case "doubled":
            return net.op("Resize", x, "", net.constant([1, 1, 2, 1]))
        case "gated":
            return net.op("Mul", x, net.input(1, 1, 60, 20))
        case "ceiling":
            window = {"kernel_shape": [3, 3], "strides": [2, 1], "pads": [1, 1, 1, 1]}
            return net.op("AveragePool", x, ceil_mode=1, count_include_pad=1, **window)
    return net.op(kind, x)


KINDS = "Selu silu mish normalised reflected doubled gated ceiling"


@pytest.mark.parametrize("kind", KINDS.split())
def test_any_formula_between_layers_is_streamed(kind):
    net = Net()
    wide = net.conv(net.input(1, 1, 60, 20), 32, 1, 3, 3, pads=[1, 1, 1, 1])
    net.outputs.append(net.conv(between_convolutions(net, kind, wide), 1, 32, 3, 3))
    compiled = check(net.model({}), net.feed({}), options=["--max-ram", "70K"], atol=5e-5)
    assert workspace_of(compiled) < 32 * 60 * 20 * 4 / 2


def test_a_signal_is_streamed_along_time():
    net = Net()
    wide = net.op("Elu", net.conv(net.input(1, 1, 1000), 32, 1, 5, pads=[4, 0]))
    net.outputs.append(net.conv(wide, 1, 32, 3, dilations=[4], pads=[8, 0]))
    compiled = check(net.model({}), net.feed({}), options=["--max-ram", "30K"], atol=5e-5)
    assert workspace_of(compiled) < 32 * 1000 * 4 / 4


def test_what_does_not_fit_is_explained():
    model = parse_model(
        "g (float[9,4] x) => (y) { wide = MatMul(x, w) y = MatMul(wide, v) }",
        w=random(4, 9000),
        v=random(9000, 4),
    )
    said = refusal(model, "--max-ram", 1000)
    assert re.search(r"needs \d+ bytes of RAM.*--max-ram is 1000", said)
    assert "324000 bytes: 'wide'" in said
    assert "288 bytes: the inputs and outputs" in said
    open_ended = parse_model("g (float[n] x) => (y) { y = Relu(x) }")
    assert "--dim" in refusal(open_ended, "--max-ram", 1000)
    assert "--dim" in refusal(open_ended, "--io-in-workspace")
    compile_model(open_ended, "--max-ram", 800, "--dim", "n=1..99")
    assert "needs" in refusal(open_ended, "--max-ram", 800, "--dim", "n=1..101")


@pytest.mark.parametrize("seed", range(int(os.environ.get("ONNXCC_CHAINS", "3"))))
def test_no_plan_changes_a_random_chains_codes(seed):
    net = random_chain(seed)
    model, feed = net.model({}), net.feed({})
    apart = compile_model(model, "--threads", 2)  # whose results never overlap
    tight = compile_model(model, "--io-in-workspace", "--channels-last", "x0")
    codes = [feed["x0"].transpose(0, 2, 3, 1)]
    assert_same(tight.run(codes), apart.run(feed), 0, 0)
    options = ["--io-in-workspace", "--channels-last", "x0", "--max-ram"]
    least = re.search(r"needs (\d+) bytes", refusal(model, *options, 900))[1]
    assert_same(compile_model(model, *options, least).run(codes), apart.run(feed), 0, 0)
