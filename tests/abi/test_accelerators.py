"""Subgraphs, plugins' options and what kernels keep, through the accelerator in relay.c."""

import json
from pathlib import Path

import numpy as np
import pytest

from support import (
    BUILD,
    ROOT,
    assert_same,
    check,
    compile_model,
    onnxcc,
    parse_model,
    random,
    refusal,
)
from support.data import run_c
from support.decoders import BOUNDS, STATE, Feed, decoder, drive, stateless_results
from support.program import execute, save_model

HERE = Path(__file__).parent
CLAIMED, OTHERS = ["Add", "Tanh", "Neg"], ["Sub", "Sin", "Abs"]


@pytest.fixture(scope="module")
def relay(tmp_path_factory):
    """Gives the options that load it, with its own as keywords."""
    folder = tmp_path_factory.mktemp("relay")
    embed = BUILD / "libexec/onnxcc-embed"
    execute(embed, "KERNELS", folder / "relay_kernel.h", HERE / "relay_kernel.c")
    flags = [
        "-shared",
        "-fPIC",
        "-Wall",
        "-Wextra",
        "-Werror",
        "-I",
        folder,
        "-I",
        ROOT / "include",
    ]
    execute("cc", *flags, HERE / "relay.c", "-o", folder / "relay.so")
    return lambda **own: [
        f"--plugin-dir={folder}",
        *(f"--plugin-option=relay.{name}={value}" for name, value in own.items()),
    ]


def subgraphs(model, options):
    report = json.loads(onnxcc("inspect", save_model(model), "--json", *options).stdout)
    return sorted(sorted(each["nodes"]) for each in report["subgraphs"])


def test_a_path_through_another_node_parts_them(relay):
    model = parse_model("""g (float[n,99] x) => (y, b) {
        a = Neg(x)  b = Tanh(a)  s = Sin(b)  c = Add(s, a)  y = Neg(c)
    }""")
    options = relay(ops="Add,Tanh,Neg")
    assert subgraphs(model, options) == [["a", "b"], ["c", "y"]]
    compiled = check(model, {"x": random(2, 99)}, options=options)
    assert "and 3 more: runs on the accelerator relay" in compiled.summary
    assert "1 Neg, 1 Tanh" in onnxcc("inspect", save_model(model), *options).stdout


def test_steps_between_its_nodes_move_before_and_after(relay):
    model = parse_model("""g (float[99] x) => (y, later) {
        a = Neg(x)  later = Sin(a)  earlier = Abs(x)  y = Add(a, earlier)
    }""")
    assert subgraphs(model, relay(ops="Add,Neg")) == [["a", "y"]]
    check(model, {"x": random(99)}, options=[*relay(ops="Add,Neg"), "-O0"])


def random_graph(seed):
    """Gives the model, and each node's operator and operands."""
    choose, nodes = np.random.default_rng(seed), {}
    for i in range(60):
        op = choose.choice([*CLAIMED, *CLAIMED, "Add", "Add", *OTHERS])
        recent = ["x", *nodes][-8:]
        nodes[f"v{i}"] = (op, choose.choice(recent, 2 if op in ("Add", "Sub") else 1).tolist())
    read = {name for _, operands in nodes.values() for name in operands}
    body = " ".join(f"{name} = {op}({', '.join(ins)})" for name, (op, ins) in nodes.items())
    outputs = ", ".join(name for name in nodes if name not in read)
    return parse_model(f"g (float[99] x) => ({outputs}) {{ {body} }}"), nodes


def has_cycle(nodes, group_of):
    edges = {
        (group_of.get(source, source), group_of.get(name, name))
        for name, (_, operands) in nodes.items()
        for source in operands
    }
    edges = {(a, b) for a, b in edges if a != b}
    while len(rest := {(a, b) for a, b in edges if any(a == end for _, end in edges)}) < len(edges):
        edges = rest
    return bool(edges)


@pytest.mark.parametrize("seed", range(4))
def test_random_graphs_give_subgraphs_that_cannot_grow(relay, seed):
    model, nodes = random_graph(seed)
    groups = subgraphs(model, relay(ops=",".join(CLAIMED)))
    group_of = {name: i for i, group in enumerate(groups) for name in group}
    assert set(group_of) == {name for name, (op, _) in nodes.items() if op in CLAIMED}
    assert len(groups) > 1 and not has_cycle(nodes, group_of)
    for name in group_of:
        for source in nodes[name][1]:
            a, b = group_of[name], group_of.get(source, group_of[name])
            joined = {each: a if group == b else group for each, group in group_of.items()}
            assert a == b or has_cycle(nodes, joined)
    options = relay(ops="Add,Neg", stated="Tanh,Sub", mode="fussy" if seed % 2 else "")
    check(model, {"x": random(99)}, options=options, atol=1e-4)


def test_within_loops_and_branches_and_around_sizes_from_data(relay):
    model = parse_model(
        """g (float[n] x, bool c) => (y, z) {
            a = Neg(x)  keep = Greater(a, zero)  few = Compress(a, keep)  b = Tanh(few)
            both = Concat<axis = 0>(b, a)  d = Neg(both)
            y = If<then_branch = t () => (p) { e = Tanh(d) s = Sin(e) p = Add(e, d) },
                   else_branch = f () => (q) { q = Abs(d) }>(c)
            z = Loop<body = l (int64 i, bool go, float[n] v) => (go_on, w) {
                go_on = Identity(go)  t1 = Tanh(v)  t2 = Sin(t1)  t3 = Add(t1, a)  w = Sub(t3, t2)
            }>(three, c, x)
        }""",
        zero=np.float32(0),
        three=np.array(3),
    )
    options = relay(ops="Add,Tanh,Neg,Compress,If,Loop")
    assert subgraphs(model, options) == [["a"], ["b"], ["d"], ["e", "p"], ["t1", "t3"]]
    check(model, *({"x": random(99), "c": np.array(c)} for c in (True, False)), options=options)


def test_an_operand_that_has_either_of_two_ranks(relay):
    model = parse_model("""g (float[99] x, float one, float[1] row, bool c) => (y) {
        either = If<then_branch = t () => (p) { p = Abs(one) },
                    else_branch = f () => (q) { q = Sin(row) }>(c)
        y = Add(x, either)
    }""")
    feed = {"x": random(99), "one": np.array(2, np.float32), "row": random(1)}
    check(model, *({**feed, "c": np.array(c)} for c in (True, False)), options=relay(ops="Add"))


def test_a_check_is_made_before_the_call_that_needs_it(relay):
    model = parse_model(
        """g (float[99] x, int64[1] k) => (y) {
            a = Neg(x)  part = Slice(x, zero, k)  y = Add(a, part)
        }""",
        zero=np.array([0]),
    )
    compiled = check(model, {"x": random(99), "k": np.array([99])}, options=relay(ops="Add,Neg"))
    assert "disagree" in compiled.run_error({"x": random(99), "k": np.array([5])})


def test_quantised_layers_reach_it_as_layers(relay):
    model = parse_model(
        """g (uint8[1,4,6,6] x) => (y) {
            real = DequantizeLinear(x, scale, zero)  w = DequantizeLinear(codes, small)
            sums = Conv(real, w)  middle = QuantizeLinear(sums, scale, zero)
            again = DequantizeLinear(middle, scale, zero)
            most = MaxPool<kernel_shape = [2, 2]>(again)  y = QuantizeLinear(most, scale, zero)
        }""",
        scale=np.float32(0.125),
        small=np.float32(1 / 256),
        zero=np.uint8(128),
        codes=(random(4, 4, 3, 3) * 20).astype(np.int8),
    )
    options = relay(ops="Conv,Pool,MaxPool", mode="tell")
    said = onnxcc(save_model(model), "-o", "m.c", *options).stderr
    assert "sums is 'onnxcc' Conv from 'real'" in said and ", of codes" in said
    ((*names,),) = subgraphs(model, options)
    assert {"sums", "most"} <= set(names)
    check(model, {"x": (random(1, 4, 6, 6) * 20 + 128).astype(np.uint8)}, options=options, atol=1)


def test_around_a_cache_that_grows_in_place(relay):
    model = decoder("concat", depth=4)
    feeds = [Feed(start, np.array([ids])) for start, ids in [(0, [1, 2, 3]), (3, [4]), (2, [5, 6])]]
    options = [*BOUNDS, *STATE, *relay(ops="Product,Add,Reshape,Transpose,Concat,Identity")]
    compiled = compile_model(model, *options)
    assert "runs on the accelerator" in compiled.summary
    expected = np.concatenate([y.ravel() for y in stateless_results(model, feeds)])
    assert_same([drive(compiled, feeds, "-O0")[1]], [expected], 1e-4, 2e-5)


def test_names_and_attributes_of_the_stated_nodes(relay):
    graph = "g (float[1,2,9] x) => (y) { [filter] y = Conv<pads = [1, 1]>(x, w) }"
    model = save_model(parse_model(graph, w=random(2, 2, 3)))
    said = onnxcc(model, "-o", "m.c", *relay(stated="Conv", mode="tell")).stderr
    assert "node 'early_1'" in said and "filter is '' Conv from 'x', pads: ints" in said


NEGATE = parse_model("g (float[99] x) => (y) { y = Neg(x) }")


def test_what_is_kept_lasts_until_it_is_released(relay):
    options = relay(ops="Neg", most_calls=4)
    onnxcc(save_model(NEGATE), "-o", "m.c", *options)
    assert "--plugin-option relay.most_calls=4" in Path("m.h").read_text()
    main = """#include "m.h"
        int main(void) {
            static m_workspace workspace;
            static float x[99] = {1}, y[99];
            int failed = m_run(&workspace, x, y) || m_run(&workspace, x, y) ||
                         m_run(&workspace, x, y) != M_BAD_DEVICE;
            m_release();
            failed |= m_run(&workspace, x, y) || y[0] != -1;
            m_release();
            return failed;
        }"""
    run_c(main, "m.c")


@pytest.mark.parametrize(
    ("own", "words"),
    [
        ({"mode": "forget"}, "gives nothing for 'y' float[99]"),
        ({"mode": "cheat"}, "reads 'y' float[99], which is its own to work out"),
        ({"most_call": 1}, "did you mean 'relay.most_calls'?"),
        ({"most_calls": "2KB"}, "takes a number, such as 4 or 512K, not '2KB'"),
        ({"most_calls": f"{2**60}G"}, "takes a number"),
    ],
)
def test_mistakes(relay, own, words):
    assert words in refusal(NEGATE, *relay(ops="Neg", **own))


def test_accelerators_and_options_are_listed(relay):
    listing = " ".join(onnxcc("ops", *relay(ops="a=b")).stdout.split())
    assert "relay for tests" in listing and "relay.ops a=b with commas" in listing
    rows = json.loads(onnxcc("ops", "--kind=accelerators", "--json", *relay()).stdout)
    assert [row["name"] for row in rows] == ["relay", "early"]
