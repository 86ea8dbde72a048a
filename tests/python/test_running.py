"""`onnxcc.load` beside ONNX Runtime's InferenceSession."""

import gc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import ml_dtypes
import numpy as np
import onnxruntime
import pytest

import onnxcc
from support import assert_same, parse_model, random

TWO_OUTPUTS = parse_model(
    """g (float[batch,3] x, int64[batch,?] ids) => (float[batch,2] y, int64[batch,?] next) {
        y = MatMul(x, w)  next = Add(ids, one)
    }""",
    w=random(3, 2),
    one=np.array(1),
)


def load(model, **options):
    return onnxcc.load(model, **{"target": "generic", **options})


def outline(values):
    return [(each.name, each.type, each.shape) for each in values]


def compare(model, *feeds):
    ours, theirs = load(model), onnxruntime.InferenceSession(model.SerializeToString())
    assert outline(ours.get_inputs()) == outline(theirs.get_inputs())
    assert outline(ours.get_outputs()) == outline(theirs.get_outputs())
    for feed in feeds:
        got, expected = ours.run(None, feed), theirs.run(None, feed)
        assert list(map(type, got)) == list(map(type, expected))
        assert_same(got, expected)
    return ours


def test_shapes_layouts_and_lists():
    x, ids = random(4, 3), np.arange(20).reshape(4, 5)
    unaligned = np.frombuffer(bytearray(b"." + x.tobytes()), np.float32, offset=1).reshape(4, 3)
    model = compare(
        TWO_OUTPUTS,
        {"x": x, "ids": ids},
        {"x": -x, "ids": ids * 2},
        {"x": np.asfortranarray(x), "ids": ids},
        {"x": x[::2], "ids": np.asfortranarray(ids[:2])},
        {"x": unaligned, "ids": ids},
        {"x": x, "ids": ids[:, :0]},
        {"x": [[1, 2.5, 3]], "ids": [[7]]},
    )
    feed = {"x": x.astype(">f4"), "ids": ids}
    assert_same(model.run(["next", "y"], feed), [ids + 1, model.run([], {**feed, "x": x})[0]])


def test_arrays_that_fit_are_not_copied():
    Path("where.c").write_text("""#include <stddef.h>
        #include <stdint.h>
        void where(const int64_t *x, const ptrdiff_t *shape, int rank, int64_t *y) {
            (void)shape, (void)rank, y[0] = (int64_t)x;
        }""")
    graph = "g (int64[1] x) => (int64[1] y) { y = test.Where(x) }"
    model = load(
        parse_model(graph, {"test": 1}),
        extern_op={"test::Where": "where"},
        cflags=str(Path("where.c").absolute()),
    )
    x = np.array([0])
    for is_writeable in (True, True, False):
        x.flags.writeable = is_writeable
        assert model.run(None, {"x": x})[0][0] == x.ctypes.data


def test_what_is_wrong_is_named():
    model = load(TWO_OUTPUTS, dim={"batch": (1, 8)})
    x, ids = random(2, 3), np.ones((2, 1), np.int64)
    model.run(None, {"x": x, "ids": ids})
    for names, feed, words in [
        (None, {"x": x}, "the input 'ids' is missing"),
        (None, {"x": x, "idz": ids}, "no input 'idz'; it takes 'x', 'ids'"),
        (None, {"x": x, "ids": ids, "more": x}, "no input 'more'"),
        (["z"], {"x": x, "ids": ids}, "no output 'z'; it has 'y', 'next'"),
        ("y", {"x": x, "ids": ids}, "are a list"),
        (None, [x, ids], "a dict by name"),
        (None, {"x": x.astype(float), "ids": ids}, "'x' takes float, but got float64"),
        (None, {"x": x, "ids": [[0.5], [1]]}, "'ids' takes int64"),
        (None, {"x": [["1", "2", "3"]], "ids": ids}, "'x' takes float"),
        (None, {"x": x[0], "ids": ids}, "'x' has the shape [3], but the model takes [batch, 3]"),
        (None, {"x": x[:, :2], "ids": ids}, "'x' has the shape [2, 2]"),
        (None, {"x": x, "ids": ids[:1]}, "'ids' has the shape [1, 1], but batch is 2 in 'x'"),
        (None, {"x": random(9, 3), "ids": ids}, "batch must be from 1 to 8"),
    ]:
        with pytest.raises(onnxcc.InputError) as raised:
            model.run(names, feed)
        assert words in str(raised.value)


def test_runs_that_fail():
    model = load(
        parse_model("g (float[a] x, float[b] z, int64 i) => (y) { s = Add(x, z) y = Gather(s, i) }")
    )
    with pytest.raises(onnxcc.Error, match="an index in the data is out of range"):
        model.run(None, {"x": random(2), "z": random(2), "i": 2})
    with pytest.raises(onnxcc.InputError, match=r"together: 'x' \[2\], 'z' \[3\]"):
        model.run(None, {"x": random(2), "z": random(3), "i": 0})
    assert model.run(None, {"x": [1], "z": [2, 3], "i": np.int64(1)})[0] == np.float32(4)


def test_capacities_grow():
    model = parse_model(
        """g (int64 count) => (int64[?] all, int64[1,?] where) {
            all = Range(zero, count, one)  odd = Mod(all, two)  where = NonZero(odd)
        }""",
        zero=np.array(0),
        one=np.array(1),
        two=np.array(2),
    )
    ours = load(model)
    for count in (3, 70000, 0, 5):
        every, where = ours.run(None, {"count": np.array(count)})
        assert_same([every, where], [np.arange(count), np.arange(1, count, 2)[None]])


def test_strings_sequences_and_optionals():
    model = parse_model(
        """
        g (string[n] words, seq(float[?,2]) items, optional(float[m]) maybe)
        => (string[n] twice, seq(float[?,2]) more, bool has, optional(float[m]) same) {
            twice = StringConcat(words, words)
            first = SequenceAt(items, zero)  more = SequenceInsert(items, first)
            has = OptionalHasElement(maybe)  same = Identity(maybe)
        }""",
        zero=np.array(0),
    )
    feed = {"words": np.array(["né", ""]), "items": [random(1, 2), random(3, 2)]}
    ours = compare(model, {**feed, "maybe": random(4)}, {**feed, "maybe": None})
    assert ours.run(["has", "same"], feed) == [False, None]
    for wrong in ({"words": ["a\0b"]}, {"words": [1]}, {"items": random(1, 2)}):
        with pytest.raises(onnxcc.InputError, match=next(iter(wrong))):
            ours.run(None, feed | wrong)


def test_maps():
    graph = """g (map(string, float) counts) => (seq(map(int64, float)) scores) {
        row = ai.onnx.ml.DictVectorizer<string_vocabulary = ["a", "b"]>(counts)
        scores = ai.onnx.ml.ZipMap<classlabels_int64s = [7, 9]>(row)
    }"""
    model = parse_model(graph, {"": 21, "ai.onnx.ml": 3})
    ours, theirs = load(model), onnxruntime.InferenceSession(model.SerializeToString())
    feed = {"counts": {"b": 2.0, "c": 5.0}}
    assert ours.run(None, feed) == theirs.run(None, feed) == [[{7: 0.0, 9: 2.0}]]
    assert outline(ours.get_inputs()) == outline(theirs.get_inputs())
    assert outline(ours.get_outputs()) == outline(theirs.get_outputs())


def test_types_that_numpy_lacks():
    graph = """g (int4[n] x, bfloat16[n] z) => (y, w) {
        y = Cast<to = 16>(x)  w = Cast<to = 22>(z)
    }"""
    numbers = np.array([-8, 7, -1])
    x, z = numbers.astype(ml_dtypes.int4), numbers.astype(ml_dtypes.bfloat16)
    y, w = load(parse_model(graph)).run(None, {"x": x, "z": z})
    assert (y.dtype, w.dtype) == (z.dtype, x.dtype) and y.tolist() == w.tolist() == [-8, 7, -1]


def test_random_numbers_differ_unless_seeded():
    model = load(parse_model("g (float[9] x) => (y) { y = RandomUniformLike(x) }"))
    draws = []
    for _ in range(2):
        model.seed(5)
        draws += [model.run(None, {"x": random(9)})[0].tolist() for _ in range(2)]
    assert draws[0] != draws[1] and draws[:2] == draws[2:]


def test_a_state_grows_and_is_rewound():
    graph = """g (float[n] x, float[past] seen) => (y, all) {
        all = Concat<axis = 0>(seen, x)  y = Neg(all)
    }"""
    model = load(parse_model(graph), state={"seen": "all"}, dim={"past": (0, 4)})
    assert [model.run(None, {"x": x})[0].tolist() for x in ([1], [2, 3])] == [[-1], [-1, -2, -3]]
    with pytest.raises(onnxcc.Error, match="the state is full"):
        model.run(None, {"x": [4, 5]})
    assert dict(model.state) == {"past": 3}
    model.state["past"] = 1
    assert model.run(None, {"x": [6]})[0].tolist() == [-1, -6]


def test_states():
    graph = """g (float[n] x, float[1] sum) => (y, new) {
        s = ReduceSum(x)  new = Add(sum, s)  y = Neg(new)
    }"""
    model = load(parse_model(graph), state={"sum": "new"})
    assert [each.name for each in model.get_inputs() + model.get_outputs()] == ["x", "y"]

    def add(*numbers, **state):
        return -model.run(None, {"x": list(numbers)}, **state)[0].item()

    other = model.new_state()
    assert [add(1, 2), add(4), add(10, state=other), add(1)] == [3, 7, 10, 8]
    fork = other.copy()
    model.reset()
    assert [add(1), add(1, state=other), add(2, state=fork)] == [1, 11, 12]
    with pytest.raises(onnxcc.InputError, match="another model's"):
        load(TWO_OUTPUTS).run(None, {}, state=other)


def test_threads_share_a_model_and_run_at_once():
    Path("meet.c").write_text("""#include <stddef.h>
        #include <time.h>
        static _Atomic int arrived;
        /* Gives whether another run came meanwhile, which it cannot while this one has the GIL. */
        void meet(const float *x, const ptrdiff_t *shape, int rank, float *y) {
            (void)rank, arrived++;
            for (time_t end = time(NULL) + 20; arrived < 2 && time(NULL) < end;) {}
            for (ptrdiff_t i = 0; i < shape[0]; i++) y[i] = arrived > 1 ? x[i] : 0;
        }""")
    graph = "g (float[n] x) => (y) <float[n] b> { a = Neg(x) b = test.Meet(a) y = Sub(x, b) }"
    model = load(
        parse_model(graph, {"": 21, "test": 1}),
        extern_op={"test::Meet": "meet"},
        cflags=str(Path("meet.c").absolute()),
    )
    inputs = [random(1 + i % 7) + i for i in range(200)]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda x: model.run(None, {"x": x})[0], inputs))
    assert_same(results, [2 * x for x in inputs])


def test_a_library_from_the_command_line_needs_no_compiler(monkeypatch):
    models = []
    for op in ("Neg", "Abs"):
        graph = parse_model(
            f"g (float[2] x) => (y) {{ a = Mul(x, w) y = {op}(a) }}", w=np.float32([2, 3])
        )
        onnxcc.compile(graph, "net.so", weights="external", name="own", target="generic")
        with monkeypatch.context() as patch:
            patch.setenv("CC", "absent")
            models.append(onnxcc.load("net.so"))
    assert [each.run(None, {"x": [1, 1]})[0].tolist() for each in models] == [[-2, -3], [2, 3]]
    models.clear()
    gc.collect()
    assert str(Path("net.so").absolute()) not in Path("/proc/self/maps").read_text()
    Path("net.bin").write_bytes(b"short")
    with pytest.raises(onnxcc.Error, match=r"net\.bin has 5 bytes"):
        onnxcc.load("net.so")
