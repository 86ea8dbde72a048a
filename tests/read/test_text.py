"""The text forms must give the model that the onnx package makes of them."""

import codecs

import numpy as np
import onnx
import pytest
from google.protobuf import json_format, text_format
from onnx import helper, numpy_helper

from support.probe import probe, read_error, shown

ONNX_SYNTAX = r"""
<ir_version: 10, opset_import: ["" : 21, "a.b": 1], producer_name: "p", metadata_props: ["k": "v"]>
"the graph" (float[n, ?, 3, "a b"] x, int64 k = {-9223372036854775808}, float[] any, untyped)
    => (seq(map(int64, float[1])) y, optional(sparse_tensor(bool[2])) z)
    <uint64[1] big = {18446744073709551615}, string[2] s = {"é\"\\", "😀"}, double[2] known,
     float16[1] h = {15360}, double[2] d = {1e-300, -inf}, int8[1] e = ["location": "e.bin"]>
{
    # A comment.
    ["node/1"] p, "" = a.b.F:v2 <i = -1, f = 1e3, g: float = 2, inf = inf, l = [1.5, 2]> ("", x)
    q = Op(p) <ints = [1, 2], none: ints = [], ss = ["a"], t = float[2] {1, 2}, tp = float[2]>
    y = If(q) <then_branch = t () => (r) { r = Constant <value = int32 c = {7}> () }>
}
<domain: "a.b", overload: "v2", opset_import: ["" : 21]>
F <i, f: float = 0.5> (float[2] a, b) => (c) <bool inner> { c = Elu <alpha: float = @f> (a) }
"""
MODEL = onnx.parser.parse_model(ONNX_SYNTAX)
MODEL.graph.initializer.append(numpy_helper.from_array(np.arange(256).astype(np.uint8), "\n\t'"))


def read_text(content):
    wire = probe("wire", content.encode() if isinstance(content, str) else content)
    return onnx.load_from_string(bytes.fromhex(wire))


def test_onnx_syntax():
    assert read_text(ONNX_SYNTAX) == onnx.parser.parse_model(ONNX_SYNTAX)


def test_onnx_syntax_as_printed():
    printed = onnx.printer.to_text(onnx.parser.parse_model(ONNX_SYNTAX))
    assert read_text(printed) == onnx.parser.parse_model(printed)


@pytest.mark.parametrize(
    "style",
    ["as_utf8", "as_one_line", "pointy_brackets", "use_short_repeated_primitives", "force_colon"],
)
def test_text_format(style):
    assert read_text(text_format.MessageToString(MODEL, **{"as_utf8": False, style: True})) == MODEL


def test_text_format_by_hand():
    written = r"""ir_version: 0x0A; model_version: 010, producer_name: 'a' "\x62\143\u00e9"
        graph: { node: [{}, <attribute { f: 1.5f floats: [-Infinity, .5, 1] type: 1 }>] }"""
    assert read_text(written) == text_format.Parse(written.replace(";", ","), onnx.ModelProto())


@pytest.mark.parametrize("style", ["preserving_proto_field_name", "use_integers_for_enums"])
def test_json(style):
    assert read_text(json_format.MessageToJson(MODEL, **{style: True})) == MODEL


def test_json_whole_numbers():
    assert read_text('{"irVersion": 10.0}').ir_version == 10
    assert "a whole number" in read_error(b'{"irVersion": 10.05}')


SAVED_AS = {
    "plain": str.encode,
    "notepad": lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
    "powershell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "big-endian": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "tabs": lambda text: ("\n\n" + text.replace("  ", "\t")).encode(),
}


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize(
    "write", [text_format.MessageToString, json_format.MessageToJson, onnx.printer.to_text]
)
def test_any_form_is_recognised_however_it_is_saved(write, saved_as):
    weight = np.float32([1.5, -2])
    graph = helper.make_graph([], "gé", [], [], [numpy_helper.from_array(weight, "w")])
    assert probe("weights", SAVED_AS[saved_as](write(helper.make_model(graph)))) == shown(weight)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('graph {\r\n  nmae: "g" }', ":2:3: GraphProto has no field 'nmae'; did you mean 'name'?"),
        ('graph { name: "é" node { ', ":1:26: expected a field's name, but the text ends"),
        ('graph { name: "g\n" }', ":1:15: this string has no closing quote"),
        ('graph { name: "\\q" }', "escape is not valid"),
        ("graph {} graph {}", "'graph' is given more than once"),
        ("ir_version: 1.5", "expected a whole number, but found '1.5'"),
        ("ir_version: 9223372036854775808", "out of its field's range"),
        ("graph { node { attribute { type: INTZ } } }", "a value of AttributeType"),
        ("graph {" + "node { attribute { g {" * 40, "nested too deeply"),
        ('{"graph": {"name": "\\ud800"}}', "not a Unicode character"),
        ('{"graph": {"initializer": [{"rawData": "a*=="}]}}', "not valid base64"),
        ('{"graph": null} {}', ":1:17: text is left over"),
        ("g (x) => (y) { y = Relu(x }", ":1:27: expected ',' or ')'"),
        ("g (" + "seq(" * 60, "nested too deeply"),
        ("g () => () { y = Op <a = []> () }", "needs its kind"),
    ],
)
def test_a_mistake_is_placed(content, words):
    assert words in read_error(content.encode())
