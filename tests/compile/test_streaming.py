"""--stream, against ONNX Runtime on the whole signal. ONNXCC_STREAM_SEEDS=200 makes a long run."""

import json
import math
import os
import re

import numpy as np
import pytest

from support import assert_same, compile_model, onnxcc, parse_model, random, reference, refusal
from support.program import execute, save_inputs, save_model
from support.signals import random_stream

SEEDS = int(os.environ.get("ONNXCC_STREAM_SEEDS", "8"))


def timings(compiled):
    """The axis, rate and delay of each output."""
    listed = re.search(r"_STREAM_TENSORS (.*)", compiled.header)[1]
    return json.loads(listed.replace("{", "[").replace("}", "]"))[-len(compiled.graph.output) :]


def check_stream(model, inputs, block, *options, atol=2e-5, longer=None):
    """`longer` has inputs that go on, for a model whose last steps depend on where it ends."""
    compiled = compile_model(model, "--stream", f"time={block}", *options)
    outputs = zip(
        compiled.run(inputs), reference(model, longer or inputs), timings(compiled), strict=True
    )
    for got, wanted, (axis, _, _) in outputs:
        shared = np.arange(min(got.shape[axis], wanted.shape[axis]))
        assert len(shared) > wanted.shape[axis] // 3
        assert_same([got.take(shared, axis)], [wanted.take(shared, axis)], 1e-3, atol)
    return compiled


def delays_needed(model, x, stride, rates):
    """By the first output step that changes when all of the input changes from some stride on."""
    wholes, strides = reference(model, {"x": x}), x.shape[2] // stride * 2 // 3
    changed = x.copy()
    changed[:, :, strides * stride :] += 3
    parts = zip(wholes, reference(model, {"x": changed}), rates, strict=True)
    return [max(strides * r - np.argmax((a != b).any((0, 1))), 0) for a, b, r in parts]


@pytest.mark.parametrize("seed", range(SEEDS))
def test_random_graphs_stream_with_the_least_delay(seed):
    is_even = seed % 4 == 3
    model, outputs = random_stream(seed, chains=4, even=is_even)
    said = onnxcc("inspect", save_model(model), "--stream", "time=1..5184", "--json").stdout
    stride = json.loads(said)["inputs"][1]["steps_in_stride"]
    assert stride % math.lcm(*(each.rate.denominator for each in outputs)) == 0
    blocks = [stride, 3 * stride, f"1..{7 * stride}", ["64..90", 32][seed // 4 % 2]]
    options = [["--target", "native"], [], ["-O0"]][0 if is_even else seed % 3]
    x = random(1, 2, 2600 // stride * stride, seed=seed)
    longer = np.concatenate([x, x[:, :, : 600 // stride * stride]], 2)
    compiled = check_stream(
        model, {"x": x}, blocks[seed % 4], *options, atol=2e-4, longer={"x": longer}
    )
    _, rates, delays = zip(*timings(compiled), strict=True)
    for each, delay, needed in zip(
        outputs, delays, delays_needed(model, x, stride, rates), strict=True
    ):
        assert delay == needed if each.is_tight else delay >= needed


def stream_model(body, inputs="", **constants):
    return parse_model(f"g (float[1,2,time] x{inputs}) => (y) {{ {body} }}", **constants)


def ints(*numbers):
    return np.array(numbers, np.int64)


def test_padding_before_a_stack_gives_it_a_history_and_no_delay():
    model = stream_model(
        """p = Pad(x, pads) k = Mul(p, knob) a = Conv<dilations = [9]>(k, w, b) t = Tanh(a)
           y = Conv<dilations = [5]>(t, w, b)""",
        ", float[1] knob",
        pads=ints(0, 0, 28, 0, 0, 0),
        w=random(2, 2, 3),
        b=random(2),
    )
    assert (
        "Y_DELAY 0\n" in check_stream(model, {"x": random(1, 2, 90), "knob": random(1)}, 4).header
    )


def test_a_centred_spectrogram_waits_half_a_frame():
    model = parse_model(
        'g (float[1,time,1] x) => (y) { p = Pad<mode = "reflect">(x, pads) y = STFT(p, hop, w) }',
        pads=ints(0, 16, 0, 0, 16, 0),
        hop=np.int64(8),
        w=random(32),
    )
    assert "Y_DELAY 2\n" in check_stream(model, {"x": random(1, 200, 1)}, "8..32").header


def test_frames_by_gather_go_through_a_dft_and_a_running_mean():
    model = parse_model(
        """g (float[time] x) => (y) {
            shape = Shape(x) n = Squeeze(shape) end = Sub(n, seven) starts = Range(zero, end, four)
            column = Unsqueeze(starts, axis) row = Range(zero, eight, one) at = Add(column, row)
            frames = Gather(x, at) real = Reshape(frames, lines) s = DFT<onesided = 1>(real)
            total = CumSum(s, zero) count = Add(starts, four) c = Cast<to = 1>(count)
            d = Unsqueeze(c, axes) y = Div(total, d) }""",
        **{
            k: np.int64(v)
            for k, v in {"zero": 0, "one": 1, "four": 4, "seven": 7, "eight": 8}.items()
        },
        axis=ints(1),
        axes=ints(1, 2),
        lines=ints(-1, 8, 1),
    )
    check_stream(model, {"x": random(120)}, 8)


def test_a_model_that_needs_an_odd_length_streams():
    model = stream_model(
        "d = Conv<strides = [2]>(x, w) u = ConvTranspose<strides = [2]>(d, w) y = Add(u, x)",
        w=random(2, 2, 3),
    )
    check_stream(model, {"x": random(1, 2, 61)}, 2)


def test_frames_by_reshape_and_back():
    model = stream_model(
        "f = Reshape(x, frames) m = MatMul(f, w) r = Reshape(m, flat) y = Conv(r, taps)",
        frames=ints(1, 2, -1, 4),
        flat=ints(1, 2, -1),
        w=random(4, 6),
        taps=random(2, 2, 3),
    )
    check_stream(model, {"x": random(1, 2, 80)}, "4..12")


@pytest.mark.parametrize(("op", "gates", "features"), [("LSTM", 4, 1), ("GRU", 3, 20)])
def test_a_cell_of_whole_vectors_carries_its_state(op, gates, features):
    more = ", linear_before_reset = 1" * (op == "GRU")
    model = parse_model(
        f"g (float[time,1,{features}] x) => (y) {{ y = {op}<hidden_size = 64{more}>(x, w, r, b) }}",
        w=random(1, gates * 64, features) / 4,
        r=random(1, gates * 64, 64) / 8,
        b=random(1, gates * 128),
    )
    check_stream(model, {"x": random(30, 1, features)}, "1..5", "--target", "native")


def test_a_scan_carries_its_state():
    model = parse_model(
        """g (float[time,3] x, float[3] first) => (y) { last, y = Scan<num_scan_inputs = 1,
            body = b (float[3] s, float[3] v) => (float[3] n, float[3] o) {
                m = Mul(s, k) n = Add(m, v) o = Neg(n) }>(first, x) }""",
        k=np.float32(0.9),
    )
    check_stream(model, {"x": random(40, 3), "first": random(3)}, "1..5")


@pytest.mark.parametrize("target", ["generic", "native"])
def test_a_quantised_model_streams_in_codes(target):
    model = stream_model(
        """q = QuantizeLinear(x, s, z) d = DequantizeLinear(q, s, z) w = DequantizeLinear(codes, ws)
           c = Conv<dilations = [7], pads = [7, 7]>(d, w) cq = QuantizeLinear(c, s, z)
           cd = DequantizeLinear(cq, s, z) m = MaxPool<kernel_shape = [3], pads = [2, 0]>(cd)
           mq = QuantizeLinear(m, s, z) y = DequantizeLinear(mq, s, z)""",
        s=np.float32(0.05),
        ws=np.float32(0.05),
        z=np.int8(-9),
        codes=random(16, 2, 3, dtype=np.int8),
    )
    compiled = check_stream(model, {"x": random(1, 2, 100)}, 4, "--target", target, atol=0.051)
    assert "float" not in re.search(r"typedef struct {([^}]*)} model_state", compiled.header)[1]


@pytest.mark.parametrize(
    ("body", "op"),
    [
        ("m = ReduceMean(x, last) y = Sub(x, m)", "ReduceMean"),
        ("y = Softmax(x)", "Softmax"),
        ("y = CumSum<reverse = 1>(x, two)", "CumSum"),
        ("r = Slice(x, last, start, last, last) y = Relu(r)", "Slice"),
        ("y = Concat<axis = 2>(x, x)", "Concat"),
        ("t = Transpose<perm = [0, 2, 1]>(x) s = MatMul(t, x) y = MatMul(x, s)", "MatMul"),
        ('t = Transpose<perm = [2, 0, 1]>(x) y = RNN<direction = "reverse">(t, w, w)', "RNN"),
        ("t = Transpose<perm = [2, 0, 1]>(x) all, y = RNN(t, w, w)", "RNN"),
    ],
)
def test_what_needs_all_of_time_is_refused(body, op):
    constants = {
        "last": ints(-1),
        "start": ints(-(2**62)),
        "two": np.int64(2),
        "w": random(1, 2, 2),
    }
    said = refusal(stream_model(body, **constants), "--stream", "time=4")
    assert f"({op}, " in said
    assert "all of 'time'" in said


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--stream", "time=6", "--dim", "n=1"], "--stream time=8"),
        (["--stream", "time=8"], "--dim n=1"),
        (["--stream", "steps=8"], "only these dimensions: 'n', 'time'"),
        (["--stream", "time=8", "--dim", "time=8"], "both name 'time'"),
        (["--stream", "time=8", "--last", "y=2"], "--last"),
    ],
)
def test_options_that_do_not_fit_are_explained(options, words):
    graph = "g (float[n,2,time] x) => (y) { y = Conv<strides = [4]>(x, w) }"
    assert words in refusal(parse_model(graph, w=random(2, 2, 4)), *options)


def test_a_decaying_state_ends_at_zero_and_not_in_subnormals():
    model = parse_model(
        "g (float[time,1,1] x) => (y) { y = RNN<hidden_size = 1>(x, w, r) }",
        w=np.ones((1, 1, 1), np.float32),
        r=np.full((1, 1, 1), 0.9, np.float32),
    )
    impulse = np.zeros((1600, 1, 1), np.float32)
    impulse[0] = 1
    [y] = check_stream(model, {"x": impulse}, 16).run([impulse])
    assert y[-1] == 0
    assert np.abs(y[y != 0]).min() > 1e-30


def test_the_commands_know_the_delay_and_the_histories():
    model = stream_model(
        "a = Conv<dilations = [9]>(x, w) y = Conv<pads = [2, 0]>(a, w)", w=random(2, 2, 3)
    )
    path, x = save_model(model), random(1, 2, 70)
    report = json.loads(onnxcc("inspect", path, "--stream", "time=4", "--json").stdout)
    assert (report["outputs"][0]["delay"], report["outputs"][0]["receptive_field"]) == (18, 21)
    assert [(each["name"], each["steps"]) for each in report["histories"]] == [("x", 18), ("a", 2)]
    assert re.search(r"y +1 +18 +21\n", onnxcc("inspect", path, "--stream", "time=4").stdout)

    data, options = save_inputs([x]), ["--stream", "time=4", "--target", "generic"]
    [y] = reference(model, {"x": x})
    np.save(data / "output_0.npy", y)
    onnxcc("verify", path, "--data", data, *options)
    times = json.loads(onnxcc("bench", path, *options, "--seconds", 0, "--json").stdout)
    assert 0 < times["mean_block_seconds"] <= times["worst_block_seconds"]
    y[0, 0, 40] += 1
    np.save(data / "output_0.npy", y)
    assert "1 WRONG" in onnxcc("verify", path, "--data", data, *options, status=1).stdout


def amplifier(seed, dilation=3, scale=1.0):
    return stream_model(
        f"""a = Conv<dilations = [{dilation}]>(x, w, b) t = Tanh(a) c = Conv(t, w2, b2)
            m = Mul(c, gain) n = Mul(c, gain2) y = Add(m, n)""",
        w=random(2, 2, 3, seed=seed),
        b=random(2, seed=seed),
        w2=random(2, 2, 3, seed=seed * 2),
        b2=random(2, seed=seed * 2),
        gain=np.float32(scale),
        gain2=np.float32(1),
    )


@pytest.mark.parametrize("options", [["--stream", "time=4", "--target", "portable"], []])
def test_swappable_weights_leave_the_code_alone(options):
    """The first model has equal weights and factors of 1, which other modes make use of."""
    models = [amplifier(0), amplifier(1, scale=0.3), amplifier(1, dilation=2)]
    first, second, other = (compile_model(m, "--weights", "swappable", *options) for m in models)
    assert (first.source, first.header) == (second.source, second.header)
    x, weights = random(1, 2, 40), first.path.with_suffix(".bin")
    execute("cp", second.path.with_suffix(".bin"), weights)
    assert_same(first.run([x]), reference(models[1], {"x": x}), 1e-3, 1e-5)
    if not options:
        execute("cp", other.path.with_suffix(".bin"), weights)
        assert "not this model's" in first.run_error([x])
