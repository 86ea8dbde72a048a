"""Text operators, and those of ai.onnx.ml."""

import numpy as np
from onnx import TensorProto, numpy_helper

from ..case import Case
from ..draft import WORDS, Draft
from .table import Operands, generates

PATTERNS = r"a* [a-c]+ (a|the).* .?at \w+\s\w+ [^,]*(,[^,]*){2,} (?i)cat a{2}b?"
TREE_MODES = ["LEQ", "LT", "GTE", "GT", "EQ", "NEQ"]


def reals(c: Case, count: int) -> list[float]:
    return [float(each) for each in c.floats(count)]


@generates("RegexFullMatch StringConcat StringSplit")
def text(c: Case, n: Draft) -> Operands:
    shape = c.shape(1, 2)
    n.choose(pattern=PATTERNS, delimiter=[",", "a"], maxsplit=[None, 1])
    return [shape, c.stretching_to(shape)]


@generates("StringNormalizer")
def string_normalizer(c: Case, n: Draft) -> Operands:
    n.choose(case_change_action="LOWER UPPER NONE", stopwords=[None, ["cat", "the"]], locale="C")
    return [
        np.array([c.pick(WORDS[1:6]) for _ in range(c.size())]).reshape(c.pick([(-1,), (1, -1)]))
    ]


@generates("TfIdfVectorizer")
def tf_idf(c: Case, n: Draft) -> Operands:
    n.types["T"] = c.pick([TensorProto.INT32, TensorProto.INT64])
    n.give(pool_int64s=[1, 2, 3, 1, 2, 3, 0], ngram_counts=[0, 3], ngram_indexes=list(range(5)))
    n.choose(
        mode="TF IDF TFIDF", min_gram_length=[1, 2], max_gram_length=[2], max_skip_count=[0, 2]
    )
    n.give(weights=c.maybe(reals(c, 5)))
    return [n.integers(c.sizes(c.between(1, 2)), 0, 3)]


@generates("ArrayFeatureExtractor")
def feature_extractor(c: Case, n: Draft) -> Operands:
    shape = c.sizes(2)
    return [shape, c.several(c.size(), 0, shape[1] - 1)]


@generates("Binarizer FeatureVectorizer Normalizer Scaler")
def preprocessing(c: Case, n: Draft) -> Operands:
    shape = c.sizes(2)
    count = c.pick([1, shape[1]])
    n.give(scale=reals(c, count), offset=reals(c, count), inputdimensions=[shape[1]] * 2)
    n.choose(norm="MAX L1 L2")
    return [n.uniform(shape, 1, 5) if n.op == "Normalizer" else shape, shape]


@generates("", edges="Imputer")
def imputer(c: Case, n: Draft) -> Operands:
    shape = c.sizes(2)
    count = c.pick([1, shape[1]])
    if "int" in n.dtype().name:
        n.give(imputed_value_int64s=c.several(count, 0, 9), replaced_value_int64=1)
    else:
        n.give(imputed_value_floats=reals(c, count), replaced_value_float=c.pick([np.nan, 0.0]))
    return [shape]


@generates("CategoryMapper LabelEncoder OneHotEncoder")
def encoder(c: Case, n: Draft) -> Operands:
    source = n.types[n.schema.inputs[0].type_str] = c.pick([TensorProto.STRING, TensorProto.INT64])
    words, numbers, reads_text = WORDS[1:5], [3, -2, 0, 7], source == TensorProto.STRING
    if reads_text or n.op == "CategoryMapper":
        n.give(cats_strings=words, keys_strings=words, values_int64s=numbers)
    if not reads_text or n.op == "CategoryMapper":
        n.give(cats_int64s=numbers, keys_int64s=numbers, values_strings=words)
    n.give(classes_strings=words)
    n.give(**{"default_int64": 5} if reads_text else {"default_string": "none"})
    return [c.sizes(c.between(1, 2))]


@generates("LinearClassifier LinearRegressor")
def linear_model(c: Case, n: Draft) -> Operands:
    (rows, width), count = c.sizes(2), c.between(3, 5)
    n.give(coefficients=reals(c, count * width), intercepts=reals(c, count), targets=count)
    n.give(classlabels_ints=c.permutation(count))
    if n.op == "LinearClassifier":
        n.choose(post_transform="NONE SOFTMAX LOGISTIC")
    return [(rows, width)]


@generates("SVMClassifier SVMRegressor")
def support_vectors(c: Case, n: Draft) -> Operands:
    rows, width = c.between(1, 9), c.between(1, 5)
    n.choose(kernel_type="LINEAR POLY RBF SIGMOID")
    n.give(kernel_params=[0.125, 0.5, 2.0], support_vectors=reals(c, 6 * width), n_supports=6)
    n.give(vectors_per_class=[1, 3, 2], classlabels_ints=[4, 5, 6])
    is_classifier = n.op == "SVMClassifier"
    n.give(
        coefficients=reals(c, 12 if is_classifier else 6), rho=reals(c, 3 if is_classifier else 1)
    )
    return [(rows, width)]


def random_tree(c: Case) -> list[tuple[int, int]]:
    """The children of each node, or (0, 0) for a leaf."""
    children: list[tuple[int, int]] = []
    count, most = 1, c.size()
    while len(children) < count:
        splits = not children or (count < most and c.chance(0.8))
        children.append((count, count + 1) if splits else (0, 0))
        count += 2 * splits
    return children


@generates("", edges="TreeEnsembleClassifier TreeEnsembleRegressor")
def numbered_trees(c: Case, n: Draft) -> Operands:
    (rows, width), targets = c.sizes(2), c.between(3, 4)
    nodes = [(t, i, *pair) for t in range(c.size()) for i, pair in enumerate(random_tree(c))]
    trees, ids, if_true, if_false = map(list, zip(*nodes, strict=True))
    modes = TREE_MODES[: c.pick([1, 4, 6])]
    n.give(
        nodes_treeids=trees,
        nodes_nodeids=ids,
        nodes_truenodeids=if_true,
        nodes_falsenodeids=if_false,
    )
    n.give(nodes_modes=[f"BRANCH_{c.pick(modes)}" if child else "LEAF" for child in if_true])
    n.give(nodes_featureids=c.several(len(ids), 0, width - 1))
    n.give(nodes_values=[each / 2 for each in c.several(len(ids), -3, 3)])
    n.give(nodes_missing_value_tracks_true=c.maybe(c.several(len(ids), 0, 1)))
    votes = [(t, i, each) for t, i, child, _ in nodes if not child for each in range(targets)]
    prefix = "class" if n.takes("class_ids") else "target"
    for name, column in zip(("treeids", "nodeids", "ids"), zip(*votes, strict=True), strict=True):
        n.give(**{f"{prefix}_{name}": list(column)})
    n.give(**{f"{prefix}_weights": reals(c, len(votes))}, base_values=c.maybe(reals(c, targets)))
    n.give(n_targets=targets, classlabels_int64s=c.permutation(targets))
    n.choose(aggregate_function="SUM AVERAGE MIN MAX", post_transform="NONE SOFTMAX LOGISTIC")
    return [(rows, width)]


@generates("", edges="TreeEnsemble")
def tree_ensemble(c: Case, n: Draft) -> Operands:
    (rows, width), tree = c.sizes(2), random_tree(c)
    inner = [i for i, pair in enumerate(tree) if pair[0]]
    for side, name in enumerate(("true", "false")):
        children = [tree[i][side] for i in inner]
        n.give(**{f"nodes_{name}leafs": [int(child not in inner) for child in children]})
        n.give(**{f"nodes_{name}nodeids": [inner.index(i) if i in inner else i for i in children]})
    splits, weights = n.integers((len(inner),), -3, 3) / 2, c.floats(len(tree))
    n.give(nodes_splits=numpy_helper.from_array(splits.astype(n.dtype())))
    n.give(leaf_weights=numpy_helper.from_array(weights.astype(n.dtype())))
    n.give(nodes_modes=numpy_helper.from_array(n.integers(splits.shape, 0, 5).astype(np.uint8)))
    n.give(nodes_featureids=c.several(len(inner), 0, width - 1), tree_roots=[0], n_targets=2)
    n.give(nodes_missing_value_tracks_true=c.several(len(inner), 0, 1))
    n.give(leaf_targetids=c.several(len(tree), 0, 1))
    return [(rows, width)]
