"""The tuned kernels and their fusions, against ONNX Runtime on awkward sizes."""

import numpy as np
import pytest

from support import check, check_op, compile_model, random
from support.nets import Net, functions_of
from support.targets import emulated_arm, on_all_targets, on_vector_targets  # noqa: F401


def add_random_conv(net: Net, dice: np.random.Generator, op: str, rank: int) -> None:
    groups = int(dice.choice([1, 1, 3]))
    channels, filters = (int(dice.choice([1, 3, 8, 17, 67])) for _ in range(2))
    if dice.integers(4) == 0:
        groups, channels, filters = int(dice.choice([5, 16, 70])), 1, 1

    def some(*choices: int, count: int = rank) -> list[int]:
        return [int(each) for each in dice.choice(choices, count)]

    kernel, strides = some(1, 2, 3, 3, 5), some(1, 1, 2, 3)
    attributes = {"strides": strides, "dilations": some(1, 1, 1, 2), "group": groups}
    attributes["pads"] = some(0, 1, 2, count=2 * rank)
    shape = [groups * filters, channels]
    if op == "ConvTranspose":
        shape = [groups * channels, filters]
        attributes["output_padding"] = [int(dice.integers(stride)) for stride in strides]
    sizes = some(9, 12, 13, 16, 23) if rank < 3 else some(9, 10, 11)
    x = net.input(*some(1, 2, count=1), groups * channels, *sizes)
    w = net.weights(*shape, *kernel, depth=channels * int(np.prod(kernel)))
    y = net.op(op, x, w, net.weights(groups * filters) if dice.integers(2) else "", **attributes)
    net.outputs.append(net.op(str(dice.choice(["Identity", "Relu", "Tanh"])), y))


@on_all_targets
@pytest.mark.parametrize("op", ["Conv", "ConvTranspose"])
def test_convolutions_of_any_geometry(target: str, op: str) -> None:
    net, dice = Net(), np.random.default_rng(list(f"{target} {op}".encode()))
    for _ in range(40):
        add_random_conv(net, dice, op, int(dice.choice([1, 2, 2])))
    assert "conv" in net.check(target)


@on_all_targets
@pytest.mark.parametrize("op", ["Conv", "ConvTranspose"])
def test_convolutions_of_volumes(target: str, op: str) -> None:
    net, dice = Net(), np.random.default_rng(list(f"{target} {op}".encode()))
    for _ in range(8):
        add_random_conv(net, dice, op, 3)
    assert "conv" in net.check(target)


@on_vector_targets
def test_groups_with_few_filters_run_as_depthwise(target: str) -> None:
    net = Net()
    for channels, filters in [(1, 2), (3, 1), (2, 2)]:
        x = net.input(2, 19 * channels, 9, 11)
        y = net.conv(x, 19 * filters, channels, 3, 2, group=19, pads=[1, 0, 2, 1])
        net.outputs.append(net.relu6(y))
    assert "conv" not in net.check(target)


@on_vector_targets
def test_winograd_with_residuals(target: str) -> None:
    net = Net()
    for channels, height, width in [(33, 29, 31), (16, 64, 47), (130, 6, 6), (72, 2, 90)]:
        x = net.input(1, channels, height, width)
        y = net.op("Relu", net.conv(x, channels, channels, 3, 3, pads=[1, 1, 1, 1]))
        y = net.conv(y, channels, channels, 3, 3, pads=[2, 0, 0, 2])
        net.outputs.append(net.op("Relu", net.op("Add", y, x)))
    assert {"winograd_2x2", "winograd_4x4"} <= net.check(target)


@on_vector_targets
def test_few_filters_take_several_pixels_at_once(target: str) -> None:
    net = Net()
    for filters, stride, width in [(1, 1, 28), (2, 2, 23), (3, 1, 15), (8, 1, 12), (16, 1, 10)]:
        x = net.input(2, 3, 7, width)
        y = net.conv(x, filters, 3, 5, 5, strides=[1, stride], pads=[2, 2, 2, 2])
        net.outputs.append(net.op("Mul", y, net.weights(filters, 1, 1)))
    assert "conv" in net.check(target)


def add_inverted_residual(net: Net, x: str, kernel: int, stride: int, silu: bool) -> str:
    activate = net.silu if silu else net.relu6
    wide = activate(net.conv(x, 70, 11, 1, 1))
    window = {"group": 70, "strides": [stride] * 2, "pads": [kernel // 2] * 4}
    y = activate(net.conv(wide, 70, 1, kernel, kernel, **window))
    gate = net.op("Sigmoid", net.conv(net.op("GlobalAveragePool", y), 70, 70, 1, 1))
    net.outputs.append(net.conv(net.op("Mul", y, gate), 11, 70, 1, 1))
    return wide


@on_all_targets
def test_expansions_go_into_their_depthwise_convolutions(target: str) -> None:
    net = Net()
    for kernel, stride, silu in [(3, 1, False), (3, 2, True), (5, 1, True), (7, 1, False)]:
        add_inverted_residual(net, net.input(1, 11, 37, 141), kernel, stride, silu)
    functions = net.check(target)
    assert "expand_depthwise" in functions
    assert "depthwise" not in functions


@on_vector_targets
def test_an_expansion_that_others_read_is_kept(target: str) -> None:
    net = Net()
    for silu in [False, True]:
        net.outputs.append(add_inverted_residual(net, net.input(1, 11, 9, 9), 3, 1, silu))
    assert "expand_depthwise" not in net.check(target)


@on_vector_targets
def test_a_pointwise_convolution_before_a_dense_one(target: str) -> None:
    """The fusion reads the second for a depthwise one, and then has no use for it."""
    net = Net()
    narrow = net.relu6(net.conv(net.input(1, 11, 19, 19), 24, 11, 1, 1))
    net.outputs.append(net.conv(narrow, 8, 24, 3, 3))
    assert "expand_depthwise" not in net.check(target)


@on_all_targets
def test_images_of_any_size(target: str) -> None:
    net = Net()
    x = net.op("Relu", net.conv(net.input("n", 3, "h", "w"), 40, 3, 3, 3, pads=[1] * 4))
    x = net.conv(
        net.conv(x, 40, 40, 3, 3, pads=[1] * 4), 11, 40, 3, 3, pads=[1] * 4, strides=[2, 2]
    )
    add_inverted_residual(net, x, 3, 1, False)
    net.outputs.append(net.op("ConvTranspose", x, net.weights(11, 9, 2, 2), strides=[2, 2]))
    sizes = [(1, 1, 1), (2, 13, 7), (1, 5, 301)]
    assert "conv" in net.check(target, *(dict(zip("nhw", each, strict=True)) for each in sizes))


@on_all_targets
def test_matrix_products(target: str) -> None:
    net = Net()
    for rows, depth, columns in [
        (1, 131, 67),
        (2, 5, 17),
        (7, 700, 65),
        (25, 33, 129),
        (251, 9, 2),
    ]:
        for transposed in range(4):
            first, second = transposed % 2, transposed // 2
            a = net.input(*[rows, depth][:: 1 - 2 * first])
            b = net.weights(*[depth, columns][:: 1 - 2 * second], depth=depth)
            c = net.weights(*[[columns], [1, columns], [rows, 1], [rows, columns]][transposed])
            scales = {"alpha": 0.5, "beta": -2.0} if transposed == 3 else {}
            net.outputs.append(
                net.relu6(net.op("Gemm", a, b, c, transA=first, transB=second, **scales))
            )
        y = net.op("MatMul", net.input(2, rows, depth), net.weights(depth, columns, depth=depth))
        net.outputs.append(net.op("Gelu", net.op("Add", net.weights(columns), y)))
    for left, right in [((3, 1, 13, 21), (2, 21, 19)), ((21,), (2, 21, 19)), ((13, 21), (21,))]:
        net.outputs.append(net.op("MatMul", net.input(*left), net.input(*right)))
        net.outputs.append(net.op("MatMul", net.input(*left), net.weights(*right)))
    assert {"gemm", "gemv"} <= net.check(target)


@on_vector_targets
@pytest.mark.parametrize(
    ("op", "shapes"), [("MatMul", [(7, 33), (33, 19)]), ("Conv", [(1, 5, 9, 9), (19, 5, 3, 3)])]
)
def test_float16_is_summed_as_float(target: str, op: str, shapes: list[list[int]]) -> None:
    x, w = (random(*shape, dtype=np.float16) for shape in shapes)
    compiled = check_op(op, x, w, constant=[1], options=["--target", target], rtol=2e-3)
    assert "multiply_rows" in functions_of(compiled)


def add_attention(net: Net, queries: int | str, keys: int | str, mask: str | None) -> str:
    def heads(length: int | str, order: list[int]) -> str:
        x = net.op("MatMul", net.input(2, length, 20), net.weights(20, 3 * 19, depth=20))
        x = net.op("Reshape", x, net.constant([0, 0, 3, 19], np.int64))
        return net.op("Transpose", x, perm=order)

    q = net.op("Mul", heads(queries, [0, 2, 1, 3]), net.constant(0.5))
    scores = net.op("Div", net.op("MatMul", q, heads(keys, [0, 2, 3, 1])), net.constant(2))
    weights = net.op("Softmax", net.op("Add", scores, mask) if mask else scores)
    y = net.op("MatMul", weights, heads(keys, [0, 2, 1, 3]))
    net.outputs.append(net.op("Transpose", y, perm=[0, 2, 1, 3]))
    return weights


@on_all_targets
def test_attention_with_any_mask(target: str) -> None:
    net = Net()
    add_attention(net, 49, 67, None)
    for mask in [(67,), (2, 1, 1, 67), (3, 49, 67), (49, 1)]:
        add_attention(net, 49, 67, net.input(*mask))
    functions = net.check(target)
    assert "attention" in functions
    assert "softmax_rows" not in functions


@pytest.mark.parametrize("target", ["native"])
def test_attention_with_scores_hidden_by_where(target: str) -> None:
    net = Net()
    least, causal = net.constant(np.finfo(np.float32).min), np.tri(49, 67, -1, dtype=bool)
    for is_shown in (True, False):
        scores = net.op("MatMul", net.input(2, 49, 19), net.input(2, 19, 67))
        condition = net.constant(causal == is_shown, bool)
        scores = net.op("Where", condition, *([scores, least] if is_shown else [least, scores]))
        scores = net.op("Add", scores, net.input(2, 1, 67)) if is_shown else scores
        net.outputs.append(net.op("MatMul", net.op("Softmax", scores), net.input(2, 67, 21)))
    assert "softmax_rows" not in net.check(target)


@pytest.mark.parametrize("target", ["native"])
def test_kernels_write_their_parts_of_a_concat_in_place(target: str) -> None:
    net = Net()
    parts = [net.op("MatMul", net.input(rows, 40), net.weights(40, 33)) for rows in (5, "n", 1)]
    net.outputs.append(net.op("Concat", *parts, axis=0))
    compiled = check(net.model({"n": 3}), net.feed({"n": 3}), options=["--target", target])
    assert "concat" not in compiled.source


@on_vector_targets
def test_attention_of_any_length(target: str) -> None:
    net = Net()
    add_attention(net, "q", "k", net.input(2, 1, "q", "k"))
    assert "attention" in net.check(target, {"q": 1, "k": 1}, {"q": 1, "k": 70}, {"q": 25, "k": 17})


@on_vector_targets
def test_groups_of_queries_share_a_head(target: str) -> None:
    net = Net()

    def repeated(shape: list[int], copies: list[int]) -> str:
        x = net.op("Expand", net.input(*shape), net.constant(copies, np.int64))
        return net.op("Reshape", x, net.constant([2, 6, 17, 19], np.int64))

    side_by_side, in_turn = ([2, 2, 1, 17, 19], [3, 1, 1]), ([2, 1, 2, 17, 19], [3, 1, 1, 1])
    for queries, layout in [(1, side_by_side), (7, side_by_side), (7, in_turn)]:
        keys = net.op("Transpose", repeated(*layout), perm=[0, 1, 3, 2])
        weights = net.op("Softmax", net.op("MatMul", net.input(2, 6, queries, 19), keys))
        net.outputs.append(net.op("MatMul", weights, repeated(*layout)))
    assert "attention" in net.check(target)


@on_vector_targets
def test_attention_whose_weights_are_wanted(target: str) -> None:
    net = Net()
    net.outputs.append(add_attention(net, 13, 17, None))
    assert "softmax_rows" in net.check(target)


@on_vector_targets
def test_threads_do_not_change_results(target: str) -> None:
    net = Net()
    x = net.conv(net.input(1, 33, 29, 31), 40, 33, 3, 3)
    add_inverted_residual(net, net.conv(x, 11, 40, 2, 2), 3, 1, True)
    add_attention(net, 25, 17, None)
    results = [
        compile_model(net.model({}), "--target", target, "--threads", threads).run(net.feed({}))
        for threads in [1, 3]
    ]
    for alone, shared in zip(*results, strict=True):
        np.testing.assert_array_equal(alone, shared)
