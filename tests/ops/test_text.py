"""Operators on strings."""

import numpy as np
import pytest
from onnx import TensorProto, helper

from support import check, check_op, compile_model, make_model, op_model, refusal


def text(*strings):
    return np.array(strings, object)


def check_each(op, x, settings, results=1):
    """One model, with a node for each set of attributes."""
    nodes = [
        helper.make_node(op, ["x"], [f"y{i}_{j}" for j in range(results)], **attributes)
        for i, attributes in enumerate(settings)
    ]
    outputs = [name for node in nodes for name in node.output]
    check(make_model(nodes, {"x": x}, outputs, shapes={"x": ["n", *x.shape[1:]]}), {"x": x})


@pytest.mark.parametrize("constant", [[1], [0, 1]])
def test_concat_broadcasts(constant):
    check_op("StringConcat", text(["a"], [""]), text("x", "été", ""), constant=constant)


def test_split():
    settings = [{}, {"delimiter": "--"}, {"delimiter": " ", "maxsplit": 2}, {"maxsplit": 1}]
    check_each("StringSplit", text("a b  c", " --d--e", "f", "g---- h"), settings, results=2)


def test_normalizer():
    x = text("The", "École", "ΔΠλ", "the", "Ⱥ")
    settings = {"stopwords": ["THE", "δπΛ"], "case_change_action": "LOWER"}
    check_op("StringNormalizer", x, symbolic=[0], expected=[text("école", "ⱥ")], **settings)


@pytest.mark.parametrize(
    ("locale", "action", "expected"),
    [
        ("C", "LOWER", "iiÉé"),
        ("tr_TR.UTF-8", "LOWER", "\u0131iéé"),
        ("az-AZ", "UPPER", "IİÉÉ"),
        ("de_DE", "UPPER", "IIÉÉ"),
    ],
)
def test_normalizer_follows_its_locale(locale, action, expected):
    settings = {"locale": locale, "case_change_action": action}
    check_op("StringNormalizer", text("IiÉé"), expected=[text(expected)], **settings)


def test_tf_idf():
    x = np.random.default_rng(0).choice(text("a", "b", "c", "d"), (3, 12))
    pool = {"pool_strings": list("cababbaabc"), "ngram_counts": [0, 3, 7]}
    pool |= {"ngram_indexes": [5, 1, 0, 2, 4, 3], "weights": [0.5, 1.5, 2.0, 3.0, 4.0, 5.0]}
    pool |= {"min_gram_length": 1, "max_gram_length": 3, "max_skip_count": 2}
    check_each("TfIdfVectorizer", x, [pool | {"mode": mode} for mode in ("TF", "IDF", "TFIDF")])


def test_numbers_to_text():
    reals = [0, -0.0, 1, 0.1, -314.15926, 1e-4, 1e-5, 99999999, 1e8, 3e38, 1e-45, np.nan, -np.inf]
    check_op("Cast", np.array(reals, np.float32), to=TensorProto.STRING)
    check_op("Cast", np.array([0, -7, -(2**63), 2**63 - 1]), to=TensorProto.STRING)


def test_text_to_numbers():
    reals = text("0.1", "-1E8", "+.5e-3", "1e300", "nan", "-INF", "12345678901234567890123.5")
    check_op("Cast", reals, to=TensorProto.DOUBLE, rtol=1e-15, atol=0)
    model, inputs = op_model("Cast", text("-9223372036854775807", "100.5"), to=TensorProto.INT64)
    check(model, inputs)
    assert "value" in compile_model(model).run_error([text("1", "one")])


def test_regular_expressions():
    x = text("", "a", "ab", "abab", "aaa", "A_1", "é", "a\nb", "a b", "a{,2}", "]-", "日本")
    patterns = ["", "a*", "(ab)+|a{2,3}?", "(a|b){2,}", r"\w\W\w", "[^a-c]+", ".{1,3}", "(?s).*"]
    patterns += [r"(?i)a[[:punct:]\d]*", r"a\b.\bb", r"(?m)a$\n^b", "a{,2}", "[]-]+", r"\xe9|日."]
    patterns += ["(?P<n>a?)*(?:b|)", r"a\Bb\z", "(?i:A)b", "a{0}"]
    check_each("RegexFullMatch", x, [{"pattern": pattern} for pattern in patterns])


def test_patterns_ignore_the_case_of_any_letter():
    x = text(*"kK\u212as\u017féÉ\u03c3ςΣiI\u0130\u0131ßẞµ\u039cǅ1")
    patterns = ["k", "S", "é", "ς", "i", "\u0131", "ß", "μ", "ǆ", r"\w", r"\W", "[^à-ü]", "[a-ÿ]"]
    check_each("RegexFullMatch", x, [{"pattern": f"(?i){pattern}"} for pattern in patterns])


@pytest.mark.parametrize("pattern", ["(a", "a)", "[a", "*", r"\1", "(?=a)", "a{2,1}", ".*a.{20}"])
def test_bad_patterns(pattern):
    model, _ = op_model("RegexFullMatch", text("a"), pattern=pattern)
    assert "the pattern" in refusal(model)


def test_casts_of_constants():
    check_op("Cast", text("1.5", "-2"), constant=[0], to=TensorProto.FLOAT)
    check_op("Cast", np.array([1.5, -2]), constant=[0], to=TensorProto.STRING)


@pytest.mark.parametrize(
    "settings",
    [
        {"tokenexp": "[a-zA-Z0-9_]+"},
        {"tokenexp": r"\b\w\w+\b", "mark": 1},
        {"tokenexp": r"^.|a|ab|[^ ]*é$", "mincharnum": 1},
        {"tokenexp": r"\S+", "mincharnum": 3},
        {"tokenexp": "."},
        {"separators": [""], "mark": 1},
        {"separators": [" ", "[,+]", r"\n"], "mark": 1},
        {"separators": [r"\s+", "^[aé]"], "mincharnum": 2},
        {"separators": [r"\bc|t|t,"]},
        {"separators": ["^"]},
    ],
)
def test_tokenizer(settings):
    x = np.array([["the cat, a dog", ""], ["été ab café", "x_1\n+yz"]], object)
    attributes = {"mark": 0, "mincharnum": 1, "pad_value": "#"} | settings
    opsets = {"": 21, "com.microsoft": 1}
    model, _ = op_model("com.microsoft::Tokenizer", x, symbolic=[0], opset=opsets, **attributes)
    check(model, {"x0": x}, {"x0": x[:1, 1:]})
