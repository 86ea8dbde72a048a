"""How graphs are put together, and what is said of broken ones."""

import numpy as np
import pytest
from onnx import helper

from support import check, compile_model, make_model, onnxcc, op_model, parse_model, random, refusal
from support.program import save_model

X = {"x": random(2, 3)}


def node(op, inputs, output, name=None, **attributes):
    return helper.make_node(op, inputs.split(), [output], name, **attributes)


def test_nodes_in_any_order():
    nodes = [node("Add", "a b", "y"), node("Neg", "a", "b"), node("Exp", "x", "a")]
    check(make_model(nodes, X, ["y"]), X)


def test_outputs_that_are_an_input_a_weight_and_an_operand():
    graph = "g (float[2,3] x) => (x, k, a, y) { a = Relu(x) y = Add(a, k) }"
    k, a = random(3), np.maximum(X["x"], 0)
    check(parse_model(graph, k=k), X, expected=[X["x"], k, a, a + k])


def test_an_initializer_listed_as_an_input_is_a_constant():
    model = parse_model("g (float[2,3] x, float[3] k) => (y) { y = Mul(x, k) }", k=random(3))
    assert "float *k" not in check(model, X).header


@pytest.mark.parametrize(
    ("nodes", "words"),
    [
        ([node("Add", "x y", "a", "first"), node("Relu", "a", "y", "second")], ["cycle", "second"]),
        ([node("Relu", "x", "y", "one"), node("Neg", "x", "y", "two")], ["twice", "one", "two"]),
        ([node("Add", "x ghost", "y", "sum")], ["'sum'", "'ghost'"]),
        ([node("Relu", "x", "a")], ["nothing produces 'y'"]),
        ([node("Relu", "x", "y", "odd", domain="com.acme")], ["com.acme", "opset_import"]),
        ([node("Relu", "x x", "y", "greedy")], ["'greedy' (Relu, opset 21)", "at most 1"]),
        ([node("Relu", "x", "y", alpha=1.0)], ["no attribute 'alpha'"]),
        ([node("Softmax", "x", "y", axis="last")], ["'axis'", "int"]),
        ([node("Concat", "x", "y")], ["'axis' is required"]),
        ([node("Shape", "x", "s"), node("Add", "x s", "y")], ["float[2,3]", "int64[2]"]),
        ([node("Not", "x", "y")], ["must be bool"]),
    ],
)
def test_the_culprit_is_named(nodes, words):
    said = refusal(make_model(nodes, X, ["y"]))
    assert all(word in said for word in words), said


def test_independent_errors_come_together_and_follow_on_errors_do_not():
    nodes = [
        node("Transpose", "x", "a", "bad_perm", perm=[0, 0]),
        node("Softmax", "x", "b", "bad_axis", axis=5),
        node("Add", "a b", "y", "innocent"),
    ]
    said = refusal(make_model(nodes, X))
    assert "bad_perm" in said
    assert "bad_axis" in said
    assert "innocent" not in said


def test_missing_operators_are_reported_once_each_and_sorted():
    graph = """g (float[2,3] x, bool c) => (y) {
        [first] a = acme.Zed(x)
        b = acme.Zed(a)
        [late] d = Gelu(b)
        y = If<then_branch = t () => (p) { [inner] p = acme.Alpha(d) },
               else_branch = e () => (q) { q = Neg(d) }>(c)
    }"""
    lines = refusal(parse_model(graph, {"": 17, "acme": 1})).splitlines()
    assert "3 operators that no plugin provides" in lines[0]
    assert [" ".join(line.split()) for line in lines[1:4]] == [
        "Gelu opset 17 1 node: 'late' (provided from opset 20)",
        "acme::Alpha opset 1 1 node: 'inner'",
        "acme::Zed opset 1 2 nodes, first 'first'",
    ]


def test_an_opset_from_the_future_is_said_so():
    model, _ = op_model("Relu", random(2), opset=99)
    assert "opset 99" in onnxcc(save_model(model), "-o", "model.c").stderr


FUNCTIONS = """
<domain: "f", opset_import: ["": 21, "f": 1]>
Outer <slope: float = 0.5> (a) => (b) { b = f.Inner<alpha: float = @slope>(a) }
<domain: "f", opset_import: ["": 21]>
Inner <alpha> (a) => (b) { b = LeakyRelu<alpha: float = @alpha>(a) }
<domain: "f", overload: "negated", opset_import: ["": 21]>
Inner (a) => (b) { b = Neg(a) }
"""


def test_functions_pass_attributes_on_and_have_overloads():
    graph = """g (float[2,3] x) => (p, q, r, s) {
        p = f.Outer(x)  q = f.Outer<slope = 2.0>(x)  r = f.Inner(x)  s = f.Inner:negated(x)
    }"""
    x = X["x"]
    expected = [np.where(x < 0, x * np.float32(slope), x) for slope in (0.5, 2, 0.01)]
    check(parse_model(graph + FUNCTIONS, {"": 21, "f": 1}), X, expected=[*expected, -x])


def test_a_graph_passed_to_a_function_keeps_its_own_attributes():
    head = '<domain: "f", opset_import: ["": 21, "f": 1]>'
    text = f"""g (bool c, float[2,3] x) => (float[2,3] y) {{ y = f.Outer<gain = 2.0>(c, x) }}
        {head} Outer <gain> (c, x) => (y) {{
            y = f.Choose<gain = 100.0, yes = own () => (float[2,3] a) {{
                a = LeakyRelu<alpha: float = @gain>(x)
            }}>(c, x)
        }}
        {head} Choose <gain, yes> (c, z) => (y) {{
            y = If<then_branch: graph = @yes, else_branch = other () => (float[2,3] b) {{
                b = LeakyRelu<alpha: float = @gain>(z)
            }}>(c)
        }}"""
    compiled, x = compile_model(parse_model(text, {"": 21, "f": 1})), X["x"]
    for condition, gain in (True, 2), (False, 100):
        assert np.allclose(compiled.run([np.array(condition), x])[0], np.where(x < 0, x * gain, x))


def test_recursion_and_runaway_expansion_are_refused():
    head = '<domain: "f", opset_import: ["": 21, "f": 1]>'
    graph = "g (float[2,3] x) => (y) { y = f.F0(x) }"
    recursive = f"{graph} {head} F0 (a) => (b) {{ b = f.F0(a) }}"
    assert "calls itself" in refusal(parse_model(recursive, {"": 21, "f": 1}))
    for i in range(40):
        graph += f"{head} F{i} (a) => (b) {{ c = f.F{i + 1}(a) b = f.F{i + 1}(c) }}"
    graph += f"{head} F40 (a) => (b) {{ b = Neg(a) }}"
    assert "limit" in refusal(parse_model(graph, {"": 21, "f": 1}))


def test_a_long_chain_compiles():
    nodes = [node("Neg", f"t{i}", f"t{i + 1}") for i in range(5_001)]
    inputs = {"t0": random(3)}
    assert np.array_equal(compile_model(make_model(nodes, inputs)).run(inputs)[0], -inputs["t0"])
