"""Products, normalisation, recurrent layers, attention, losses and optimisers."""

from onnx import TensorProto

from ..case import Case
from ..draft import Draft
from .table import Operands, generates

EQUATIONS = """ij,jk->ik bij,bkj->bik ii->i ij->ji ij-> i,j ij,ij->j ...ij,...jk->...ik
    ij,jk,kl->il bii->b kj,ji"""
ACTIVATIONS = "Relu Tanh Sigmoid Softsign Softplus"
TUNED_ACTIVATIONS = "Affine LeakyRelu ScaledTanh HardSigmoid Elu"


@generates("MatMul")
def matmul(c: Case, n: Draft) -> Operands:
    rows, inner, columns = (*c.shape(1, 1), *c.shape(1, 1), c.size())
    batch = c.sizes(c.between(0, 2), 8)
    a, b = (*c.stretching_to(batch), rows, inner), (*c.stretching_to(batch), inner, columns)
    return [(inner,) if c.chance(0.1) else a, (inner,) if c.chance(0.1) else b]


@generates("Gemm")
def gemm(c: Case, n: Draft) -> Operands:
    rows, inner, columns = c.sizes(3, 40000)
    if "int" in n.dtype().name:
        n.choose(alpha=[1, 2], beta=[1, 2])
    n.give(broadcast=1)
    bias = (
        c.pick([(columns,), (rows, columns)]) if n.version < 7 else c.stretching_to((rows, columns))
    )
    a, b = (rows, inner)[:: -1 if n["transA"] else 1], (inner, columns)[:: -1 if n["transB"] else 1]
    return [a, b, c.maybe(bias) if n.version >= 11 else bias]


@generates("GroupedMatMul")
def grouped_matmul(c: Case, n: Draft) -> Operands:
    (rows, inner, columns), groups = c.sizes(3), c.between(1, 4)
    weights = (groups, columns, inner) if n["transB"] else (groups, inner, columns)
    chosen = n.integers((rows, c.between(1, 3)), 0, groups - 1)
    return [(rows, inner), weights, chosen, c.maybe((groups, columns))]


@generates("Einsum")
def einsum(c: Case, n: Draft) -> Operands:
    n.choose(equation=EQUATIONS)
    sizes = dict(zip("bijkl.", c.sizes(6, 5000), strict=True))
    terms = n["equation"].replace("...", ".").partition("->")[0].split(",")
    return [tuple(sizes[letter] for letter in term) for term in terms]


@generates("BatchNormalization")
def batch_normalization(c: Case, n: Draft) -> Operands:
    shape = c.sizes(c.between(2, 4))
    n.give(is_test=1, training_mode=c.chance(0.3), consumed_inputs=[0, 0, 0, 1, 1])
    n.output_count = 3 if n["training_mode"] else 1
    return [shape, *[shape[1:2]] * 3, n.uniform(shape[1:2], 0.2, 2)]


@generates("GroupNormalization InstanceNormalization LRN MeanVarianceNormalization")
def channel_normalization(c: Case, n: Draft) -> Operands:
    groups = c.between(1, 3)
    channels = groups * c.between(1, 4)
    n.give(num_groups=groups, size=c.pick([1, 3, 5]), axes=c.pick([None, [2, 3], [1, -1]]))
    return [(c.between(1, 3), channels, c.size() + 2, c.between(3, 5)), (channels,), (channels,)]


@generates("LayerNormalization RMSNormalization")
def layer_normalization(c: Case, n: Draft) -> Operands:
    shape = c.sizes(c.between(1, 4))
    n.types["V"] = n.type_of("T")
    row = shape[n.axis(len(shape)) :]
    return [shape, row, c.maybe(row)]


@generates("GRU LSTM RNN")
def recurrent(c: Case, n: Draft) -> Operands:
    steps, batch, width, hidden = c.between(1, 4), c.between(1, 3), *c.sizes(2, 200)
    gates, functions = {"RNN": (1, 1), "GRU": (3, 2), "LSTM": (4, 3)}[n.op]
    n.choose(direction="forward reverse bidirectional", clip=[None, None, 0.5])
    ways = 1 + (n["direction"] == "bidirectional")
    n.give(hidden_size=hidden, output_sequence=1)
    n.output_count = len(n.schema.outputs)
    if c.chance(0.3):
        n.give(activations=[c.pick(ACTIVATIONS.split()) for _ in range(ways * functions)])
    elif c.chance(0.3):
        n.give(activations=[c.pick(TUNED_ACTIVATIONS.split())] * (ways * functions))
        n.give(
            activation_alpha=[0.5] * (ways * functions), activation_beta=[0.25] * (ways * functions)
        )
    x = (batch, steps, width) if n["layout"] else (steps, batch, width)
    state = (batch, ways, hidden) if n["layout"] else (ways, batch, hidden)
    weights = [
        c.floats(ways, gates * hidden, size, scale=0.5 / size**0.5) for size in (width, hidden)
    ]
    bias, lengths = c.floats(ways, 2 * gates * hidden, scale=0.3), c.several(batch, 1, steps)
    peepholes = c.floats(ways, 3 * hidden, scale=0.1)
    return [x, *weights, *map(c.maybe, (bias, lengths, state, state, peepholes))]


@generates("Attention FlexAttention")
def attention(c: Case, n: Draft) -> Operands:
    batch, shared, each = c.several(3, 1, 2)
    (queries, keys), (depth, width) = c.sizes(2, 300), c.sizes(2, 300)
    heads, past = shared * each, c.pick([0, 0, 3]) * n.takes("past_key")
    operands = [
        (batch, heads, queries, depth),
        (batch, shared, keys, depth),
        (batch, shared, keys, width),
    ]
    if n.op == "FlexAttention":
        return operands
    n.types["T2"] = n.type_of("T1")
    n.types["U"] = c.pick([n.type_of("T1"), TensorProto.BOOL])
    n.choose(qk_matmul_output_mode=[0, 3], left_window_size=[None, 2], right_window_size=[None, 1])
    n.output_count = c.pick([3, 4]) if past else 1
    if past:
        n.give(past_key=(batch, shared, past, depth), past_value=(batch, shared, past, width))
    elif c.chance(0.3):
        n.give(nonpad_kv_seqlen=c.several(batch, min(queries, keys), keys))
    n.give(attn_mask=c.maybe((*c.pick([(), (batch, 1), (1, heads)]), queries, past + keys)))
    if c.chance():
        return operands
    n.give(q_num_heads=heads, kv_num_heads=shared)
    return [(b, length, h * size) for b, h, length, size in operands]


@generates("LinearAttention")
def linear_attention(c: Case, n: Draft) -> Operands:
    batch, shared, each = c.several(3, 1, 2)
    steps, depth, width = c.several(3, 1, 5)
    n.types["S"] = n.type_of("T")
    n.give(q_num_heads=shared * each, kv_num_heads=shared)
    n.choose(update_rule="linear gated delta gated_delta")
    if "gated" in n["update_rule"]:
        n.give(decay=n.uniform((batch, steps, shared * c.pick([1, depth])), -1, 0))
    n.give(
        beta=n.uniform((batch, steps, c.pick([1, shared])), 0, 1)
        if "delta" in n["update_rule"]
        else None
    )
    keys, state = c.floats(batch, steps, shared * depth, scale=0.4), (batch, shared, depth, width)
    return [
        (batch, steps, shared * each * depth),
        keys,
        (batch, steps, shared * width),
        c.maybe(state),
    ]


@generates("CausalConvWithState")
def causal_conv(c: Case, n: Draft) -> Operands:
    (batch, channels, length), taps = c.sizes(3), c.between(1, 4)
    n.choose(activation="none silu swish", dilation=[1, 2])
    past = (batch, channels, (taps - 1) * (n["dilation"] or 1))
    return [(batch, channels, length), (channels, 1, taps), c.maybe((channels,)), c.maybe(past)]


@generates("RotaryEmbedding")
def rotary_embedding(c: Case, n: Draft) -> Operands:
    batch, heads, length, half = c.sizes(4, 300)
    turned = c.pick([half, c.between(1, half)])
    n.give(num_heads=heads, rotary_embedding_dim=2 * turned if turned < half else None)
    x = c.pick([(batch, heads, length, 2 * half), (batch, length, heads * 2 * half)])
    if c.chance():
        return [x, *[(batch, length, turned)] * 2]
    return [x, *[(length + 2, turned)] * 2, n.integers((batch, length), 0, length + 1)]


@generates("NegativeLogLikelihoodLoss SoftmaxCrossEntropyLoss")
def loss(c: Case, n: Draft) -> Operands:
    batch, classes, *rest = shape = c.sizes(c.between(2, 4), 300)
    n.choose(reduction="none sum mean", ignore_index=[None, 1, -1])
    labels = n.integers((batch, *rest), 0, classes - 1)
    labels.flat[0] = 0  # a mean of nothing is not defined
    return [shape, labels, c.maybe(n.uniform((classes,), 0.5, 2))]


@generates("Adagrad Adam Momentum")
def optimiser(c: Case, n: Draft) -> Operands:
    shape, states = c.sizes(c.between(1, 3)), 1 + (n.op == "Adam")
    n.types["T1"] = n.type_of("T3")
    n.output_count = 1 + states
    n.choose(mode="standard nesterov", alpha=[0.5, 0.9], beta=[0.5, 0.9], epsilon=[1e-3])
    return [0.1, c.between(0, 3), shape, shape, *[n.uniform(shape, 0.1, 1) for _ in range(states)]]
