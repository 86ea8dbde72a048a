"""The operators of ai.onnx.ml."""

import re

import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper

from support import check, compile_model, make_model, op_model, random, refusal

OPSETS = {"": 21, "ai.onnx.ml": 3}
MODES = [f"BRANCH_{name}" for name in ("LEQ", "LT", "GTE", "GT", "EQ", "NEQ")]
EDGES = [-np.inf, -1, 0, 0.5, 1, np.inf]
X = random(9, 4)


def floats(*shape, seed=1):
    return random(*shape, seed=seed).ravel().tolist()


def side_by_side(x, *operators, opset=OPSETS):
    """A model with a node for each (name, attributes), which all read rows of `x`."""
    nodes = [
        helper.make_node(
            op,
            ["x"],
            [f"y{i}", f"z{i}"][: 1 + op.endswith("Classifier")],
            domain="ai.onnx.ml",
            **attributes,
        )
        for i, (op, attributes) in enumerate(operators)
    ]
    outputs = [name for node in nodes for name in node.output]
    return make_model(nodes, {"x": x}, outputs, shapes={"x": ["n", *x.shape[1:]]}, opset=opset)


def check_all(x, *operators, opset=OPSETS):
    check(side_by_side(x, *operators, opset=opset), {"x": x})


def forest(prefix, targets_of, modes=MODES[:4], least_weight=-1.0):
    """Eleven trees of uneven shapes, of which the first is a lone leaf."""
    generator = np.random.default_rng(0)
    nodes, votes = [], []
    for tree in range(11):
        count, node = 1, 0
        while node < count:
            splits = count < 3 * tree and (node == 0 or generator.random() < 0.8)
            mode = str(generator.choice(modes)) if splits else "LEAF"
            test = (int(generator.integers(4)), float(generator.choice(EDGES)), node % 2)
            nodes.append((tree, node, mode, *test, count * splits, (count + 1) * splits))
            if not splits:
                weights = generator.uniform(least_weight, 1, 3) / 11
                votes += [(tree, node, each, weights[each]) for each in targets_of(tree)]
            count, node = count + 2 * splits, node + 1
    names = ["treeids", "nodeids", "modes", "featureids", "values", "missing_value_tracks_true"]
    names = [f"nodes_{name}" for name in (*names, "truenodeids", "falsenodeids")]
    names += [f"{prefix}_{name}" for name in ("treeids", "nodeids", "ids", "weights")]
    columns = [*zip(*nodes, strict=True), *zip(*votes, strict=True)]
    return dict(zip(names, map(list, columns), strict=True))


def edge_rows(dtype=np.float32):
    return np.random.default_rng(1).choice([*EDGES, np.nan, 0.25], (60, 4)).astype(dtype)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_tree_regressors(dtype):
    boosted = forest("target", lambda tree: [tree % 3], MODES) | {"base_values": floats(3)}
    dense = forest("target", lambda _: [0, 1, 2])
    settings = [boosted, *(dense | {"aggregate_function": f} for f in ("AVERAGE", "MIN", "MAX"))]
    check_all(
        edge_rows(dtype), *[("TreeEnsembleRegressor", s | {"n_targets": 3}) for s in settings]
    )


def test_tree_classifiers():
    two, three = {"classlabels_int64s": [4, 7]}, {"classlabels_strings": ["a", "b", "c"]}
    margins = forest("class", lambda _: [0]) | two
    boosted = forest("class", lambda tree: [tree % 3]) | three
    settings = [
        forest("class", lambda _: [0], least_weight=0) | two,
        margins,
        margins | {"post_transform": "LOGISTIC", "base_values": [0.1]},
        boosted | {"post_transform": "SOFTMAX", "base_values": floats(3)},
        boosted | {"post_transform": "SOFTMAX_ZERO"},
        forest("class", lambda _: [0, 1, 2], least_weight=0) | three | {"post_transform": "PROBIT"},
    ]
    x = edge_rows()
    model = side_by_side(x, *[("TreeEnsembleClassifier", each) for each in settings])
    check(model, {"x": x}, atol=1e-3)  # the probit's formula cancels near 0


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        ("nodes_truenodeids", 0, "cycle"),
        ("nodes_falsenodeids", 99, "no node 99"),
        ("nodes_featureids", 4, "feature 4"),
        ("target_ids", 1, "target 1"),
    ],
)
def test_broken_trees(name, value, said):
    trees = forest("target", lambda _: [0]) | {"n_targets": 1}
    trees[name][1] = value
    assert said in refusal(side_by_side(X, ("TreeEnsembleRegressor", trees)))


def test_linear_models_and_scaling():
    one = {"coefficients": floats(4), "intercepts": [0.5]}
    three = {"coefficients": floats(3, 4), "intercepts": floats(3)}
    check_all(
        X,
        ("LinearRegressor", one),
        ("LinearClassifier", one | {"classlabels_ints": [0, 1]}),
        ("LinearRegressor", three | {"targets": 3}),
        ("LinearClassifier", three | {"classlabels_ints": [3, 1, 2], "post_transform": "LOGISTIC"}),
        ("Scaler", {"offset": floats(4), "scale": floats(4, seed=2)}),
        ("Binarizer", {"threshold": 0.3}),
        ("FeatureVectorizer", {"inputdimensions": [6]}),
        *[("Normalizer", {"norm": norm}) for norm in ("MAX", "L1", "L2")],
    )


def test_support_vector_machines():
    parameters = {"kernel_params": [0.3, 0.5, 3.0]}
    vectors = parameters | {"support_vectors": floats(6, 4)}
    one = vectors | {"coefficients": floats(6), "rho": [0.1]}
    three = vectors | {"coefficients": floats(2, 6), "rho": floats(3), "kernel_type": "RBF"}
    three |= {"vectors_per_class": [1, 3, 2], "classlabels_strings": ["a", "b", "c"]}
    check_all(
        X,
        *[("SVMRegressor", one | {"n_supports": 6, "kernel_type": k}) for k in ("POLY", "SIGMOID")],
        ("SVMRegressor", parameters | {"coefficients": floats(4), "rho": [0.1], "one_class": 1}),
        ("SVMClassifier", one | {"vectors_per_class": [2, 4], "classlabels_ints": [5, 6]}),
        ("SVMClassifier", three),
        ("SVMClassifier", three | {"prob_a": floats(3), "prob_b": floats(3, seed=2)}),
    )


def test_encoders_of_numbers():
    keys = {"keys_floats": [1.0, np.nan, 0.0]}
    check_all(
        edge_rows(),
        ("Imputer", {"imputed_value_floats": floats(4), "replaced_value_float": np.nan}),
        ("LabelEncoder", keys | {"values_strings": ["one", "none", "zero"]}),
        opset={"ai.onnx.ml": 4},
    )


def test_encoders_of_strings():
    x = np.array([["b", ""], ["é", "zz"], ["a", "b"]], object)
    cats = {"cats_strings": ["é", "b", "a"]}
    values = numpy_helper.from_array(np.array([0.5, 2], np.float32))
    default = numpy_helper.from_array(np.array([9], np.float32))
    encoder = {"keys_strings": ["b", ""], "values_tensor": values, "default_tensor": default}
    check_all(
        x,
        ("OneHotEncoder", cats),
        ("CategoryMapper", cats | {"cats_int64s": [5, 6, 7]}),
        ("LabelEncoder", encoder),
        opset={"ai.onnx.ml": 4},
    )
    strict = side_by_side(x, ("OneHotEncoder", cats | {"zeros": 0}))
    assert "index" in compile_model(strict).run_error([x])


@pytest.mark.parametrize(
    ("op", "attributes"),
    [
        ("DictVectorizer", {"int64_vocabulary": [3, 9, 0]}),
        ("CastMap", {}),
        ("CastMap", {"map_form": "SPARSE", "max_map": 6, "cast_to": "TO_INT64"}),
    ],
)
def test_map_inputs(op, attributes):
    model, _ = op_model(f"ai.onnx.ml::{op}", X, opset=1, **attributes)
    values = helper.make_tensor_type_proto(TensorProto.FLOAT, [])
    model.graph.input[0].type.CopyFrom(helper.make_map_type_proto(TensorProto.INT64, values))
    check(model, {"x0": dict(zip([3, 0, 4], np.array([1.5, -2, 7], np.float32), strict=True))})


def test_a_set_written_as_a_chain_of_equalities():
    chain = {
        "nodes_treeids": [0] * 5,
        "nodes_nodeids": list(range(5)),
        "nodes_modes": ["BRANCH_EQ"] * 3 + ["LEAF"] * 2,
        "nodes_featureids": [1, 1, 2, 0, 0],
        "nodes_values": [0.5, -1.0, 1.0, 0.0, 0.0],
        "nodes_truenodeids": [3, 3, 3, 0, 0],
        "nodes_falsenodeids": [1, 2, 4, 0, 0],
    }
    votes = {"treeids": [0, 0], "nodeids": [3, 4], "ids": [0, 0], "weights": [1.0, 2.0]}
    chain |= {f"target_{name}": values for name, values in votes.items()}
    check_all(edge_rows(), ("TreeEnsembleRegressor", chain | {"n_targets": 1}))


def full_tree(splits, width):
    count = 2 * splits + 1
    tree = {
        "nodes_treeids": [0] * count,
        "nodes_nodeids": list(range(count)),
        "nodes_modes": ["BRANCH_LEQ"] * splits + ["LEAF"] * (splits + 1),
        "nodes_featureids": [i % width for i in range(count)],
        "nodes_values": [0.0] * count,
        "nodes_truenodeids": [2 * i + 1 if i < splits else 0 for i in range(count)],
        "nodes_falsenodeids": [2 * i + 2 if i < splits else 0 for i in range(count)],
        "target_treeids": [0] * (splits + 1),
        "target_nodeids": list(range(splits, count)),
        "target_ids": [0] * (splits + 1),
        "target_weights": floats(splits + 1),
    }
    return "TreeEnsembleRegressor", tree | {"n_targets": 1}


def test_trees_too_large_for_a_link_to_hold_the_feature():
    check_all(random(3, 2**16), full_tree(2**16 - 1, 2**16))


def test_an_inner_node_takes_eight_bytes():
    summary = compile_model(side_by_side(X, full_tree(4095, 4))).summary
    leaves, other_tables = 4096 * 4, 256
    assert int(re.search(r"weights +(\d+)", summary)[1]) <= 4095 * 8 + leaves + other_tables
