"""Sequences and optionals: as lists in the compiler, at run time, and at the interface."""

import numpy as np
import pytest

from support import check, parse_model, random, refusal

YES = np.array(True)


def test_a_sequence_of_known_length_costs_nothing():
    graph = """g (float[n,3,4] x) => (y) {
        parts = SplitToSequence<axis = 1, keepdims = 0>(x)
        last = SequenceAt(parts, back)  fewer = SequenceErase(parts)
        turned = SequenceInsert(fewer, last, front)
        y = ConcatFromSequence<axis = 0, new_axis = 1>(turned)
    }"""
    model = parse_model(graph, back=np.array(-1), front=np.array(0))
    compiled = check(model, {"x": random(2, 3, 4)}, {"x": random(5, 3, 4)})
    assert "(void)workspace;" in compiled.source


@pytest.mark.parametrize("options", [[], ["-O0"]])
def test_positions_and_lengths_from_data(options):
    graph = """g (float[n,2] x, int64 size, int64 at) => (seq(float[]) edited, y, count) {
        parts = SplitToSequence(x, size)  item = SequenceAt(parts, at)  other = Neg(item)
        more = SequenceInsert(parts, other, at)  edited = SequenceErase(more, front)
        y = ConcatFromSequence<axis = 0>(edited)  count = SequenceLength(edited)
    }"""
    cases = [(7, 3, -1), (7, 3, 1), (1, 5, 0), (900, 2, 17)]
    sets = [{"x": random(n, 2), "size": np.array(s), "at": np.array(at)} for n, s, at in cases]
    compiled = check(parse_model(graph, front=np.array(0)), *sets, options=options)
    assert compiled.run_error({**sets[0], "at": np.array(3)})
    assert compiled.run_error({**sets[0], "size": np.array(0)})


def test_a_loop_collects_items_of_different_sizes():
    graph = """g (int64 turns) => (y) {
        empty = SequenceEmpty<dtype = 7>()
        all = Loop<body = b (int64 i, bool go, seq(int64[]) s) => (on, seq(int64[]) t) {
            on = Identity(go)  item = Range(zero, i, one)  t = SequenceInsert(s, item)
        }>(turns, yes, empty)
        y = ConcatFromSequence<axis = 0>(all)
    }"""
    model = parse_model(graph, yes=YES, zero=np.array(0), one=np.array(1))
    check(model, {"turns": np.array(1)}, {"turns": np.array(60)})


def test_sequences_at_the_interface():
    graph = """g (seq(float[n,2]) s, float[2] k) => (seq(float[]) t) {
        t = SequenceMap<body = b (float[n,2] p, float[2] q) => (float[n,2] r) {
            r = Mul(p, q) }>(s, k)
    }"""
    items = [random(3, 2), random(0, 2), random(1, 2)]
    compiled = check(parse_model(graph), {"s": items, "k": random(2)})
    assert compiled.run({"s": [], "k": random(2)}) == [[]]
    assert compiled.run_error({"s": [random(2, 3)], "k": random(2)})


def test_an_optional_input_with_a_default():
    graph = """g (optional(float[n]) maybe) => (y) {
        has = OptionalHasElement(maybe)
        y = If<then_branch = t () => (p) { p = OptionalGetElement(maybe) },
               else_branch = e () => (q) { q = Identity(k) }>(has)
    }"""
    compiled = check(parse_model(graph, k=random(2)), {"maybe": random(5)})
    assert np.array_equal(compiled.run([None])[0], random(2))


def test_an_optional_output():
    graph = """g (float[2,3] x, bool c) => (optional(float[2,3]) y) {
        y = If<then_branch = t () => (p) { p = Optional(x) },
               else_branch = e () => (q) { q = Optional<type: type_proto = float[2,3]>() }>(c)
    }"""
    compiled = check(parse_model(graph), {"x": random(2, 3), "c": YES})
    assert compiled.run([random(2, 3), ~YES]) == [None]


@pytest.mark.parametrize(
    ("nodes", "words"),
    [
        ("y = SequenceAt(s, two)", "position 2 is outside"),
        ("y = SequenceInsert(s, two)", "cannot hold"),
        ("y = Relu(s)", "seq(float)"),
        ("k = Cast<to = 1>(two)  t = SequenceInsert(s, k)  y = SequenceAt(t, at)", "rank"),
    ],
)
def test_refusals(nodes, words):
    graph = f"g (float[3] x, int64 at) => (y) {{ s = SequenceConstruct(x, x) {nodes} }}"
    assert words in refusal(parse_model(graph, two=np.array(2)))
