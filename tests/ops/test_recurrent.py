"""RNN, GRU and LSTM."""

import numpy as np
import pytest

from support import check, check_op, op_model, random, reference, refusal
from support.front_ends import add_amplifier, add_cell
from support.nets import Net

GATES = {"RNN": 1, "GRU": 3, "LSTM": 4}
LENGTHS = np.array([4, 0, 2], np.int32)


def operands_of(op, directions=2):
    rows = 5 * GATES[op]
    weights = [random(directions, rows, 2), random(directions, rows, 5) / 2]
    operands = [random(4, 3, 2), *weights, random(directions, 2 * rows), LENGTHS]
    operands.append(random(directions, 3, 5))
    if op == "LSTM":
        operands += [random(directions, 3, 5, seed=1), random(directions, 15)]
    return operands


def settings(op, **others):
    return {"hidden_size": 5, "outputs": 2 + (op == "LSTM"), "constant": [1, 2, 3], **others}


@pytest.mark.parametrize("op", GATES)
@pytest.mark.parametrize("direction", ["reverse", "bidirectional"])
def test_every_operand(op, direction):
    operands = operands_of(op, 1 + (direction == "bidirectional"))
    check_op(op, *operands, atol=1e-5, **settings(op, direction=direction, symbolic=[0], clip=0.9))


@pytest.mark.parametrize(
    ("op", "node"),
    [
        ("GRU", {"linear_before_reset": 1, "opset": 7}),
        ("LSTM", {"input_forget": 1}),
        ("RNN", {"activations": ["Softsign", "Relu"]}),
        (
            "LSTM",
            {
                "activations": [
                    "HardSigmoid",
                    "LeakyRelu",
                    "ScaledTanh",
                    "Sigmoid",
                    "Elu",
                    "Affine",
                ],
                "activation_alpha": [0.3, 0.1, 0.7, 0.9, 0.4],
                "activation_beta": [0.4, 1.2, 0.1],
            },
        ),
    ],
)
def test_attributes(op, node):
    check_op(op, *operands_of(op), atol=1e-5, **settings(op, direction="bidirectional", **node))


def test_batch_first_is_a_transposition():
    operands, node = operands_of("LSTM"), settings("LSTM", direction="bidirectional")
    y, h, c = reference(*op_model("LSTM", *operands, **node))
    for position in 0, 5, 6:
        operands[position] = operands[position].swapaxes(0, 1).copy()
    wanted = [y.transpose(2, 0, 1, 3), h.swapaxes(0, 1), c.swapaxes(0, 1)]
    check_op("LSTM", *operands, layout=1, expected=wanted, atol=1e-5, **node)


@pytest.mark.parametrize("target", ["generic", "native"])
def test_one_build_serves_every_length_and_batch(target):
    operands = random(9, 1, 40), random(1, 144, 40) / 6, random(1, 144, 48) / 6
    model, inputs = op_model("GRU", *operands, hidden_size=48, constant=[1, 2], symbolic=[0])
    check(model, inputs, {"x0": random(2, 5, 40)}, options=["--target", target], atol=1e-5)


@pytest.mark.parametrize(
    ("node", "said"),
    [
        ({}, "W must have the shape [1,15,2]"),
        ({"direction": "bidirectional", "activations": ["Tanh"]}, "needs 4 for 2 directions"),
        ({"direction": "bidirectional", "activations": ["Gelu"] * 4}, "'Gelu'"),
    ],
)
def test_refusals(node, said):
    assert said in refusal(op_model("GRU", *operands_of("GRU"), **settings("GRU", **node))[0])


@pytest.mark.parametrize("target", ["generic", "portable"])
def test_fused_cells(target):
    net = Net()
    for op in ("LSTM", "GRU"):
        net.outputs += add_cell(net, op, ("n", 2, 3), 13, "bidirectional")
        net.outputs += add_cell(net, op, (4, 1, 20), 35, "reverse")[1:]
        add_amplifier(net, op, "n")
        add_amplifier(net, op, 43)
    assert {"lstm_steps", "gru_steps"} <= net.check(target, {"n": 1}, {"n": 21})


@pytest.mark.parametrize("target", ["generic", "native"])
@pytest.mark.parametrize("op", ["LSTM", "GRU"])
def test_fused_cells_with_the_batch_first_and_wild_inputs(op, target):
    rows, last = 12 * GATES[op], {"linear_before_reset": 1} if op == "GRU" else {}
    x = random(20, 2, 1) * np.float32(10.0 ** np.arange(-8, 32, 2))[:, None, None]
    weights = random(1, rows, 1), random(1, rows, 12) / 4
    node = {"hidden_size": 12, "outputs": 2, "constant": [1, 2], **last}
    y, h = reference(*op_model(op, x, *weights, **node))
    expected = [y.transpose(2, 0, 1, 3), h.transpose(1, 0, 2)]
    x = x.transpose(1, 0, 2).copy()
    options = ["--target", target]
    check_op(op, x, *weights, layout=1, expected=expected, options=options, atol=2e-6, **node)
