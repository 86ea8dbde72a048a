"""Where a reference departs from the spec. It is not asked about such a node."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from onnx import TensorProto

from support.models import Array

from .case import Case
from .draft import Draft

RUNTIME, EVALUATOR = "ONNX Runtime", "onnx.reference"


@dataclass
class Fault:
    sources: Sequence[str]
    operators: str
    reason: str
    applies: Callable[[Draft], object] = lambda n: True


def per_axis(n: Draft, name: str, default: int) -> Array:
    return np.array(n[name] or [default] * len(n["kernel_shape"]))


def slack(n: Draft) -> Array:
    """By how much each padded axis is longer than the window."""
    spans = (per_axis(n, "kernel_shape", 1) - 1) * per_axis(n, "dilations", 1) + 1
    pads = np.reshape(n["pads"], (2, -1)).sum(0) if n["pads"] else 0
    return np.asarray(n.arrays[0].shape[2:] - spans + pads)


def overhang(n: Draft) -> int:
    """The farthest that `ceil_mode` could take a last window beyond the pads."""
    return int(max(-slack(n) % per_axis(n, "strides", 1))) if n["ceil_mode"] else 0


def needs_a_negative_pad(n: Draft) -> bool:
    if "SAME" not in n["auto_pad"]:
        return False
    kernel, strides = per_axis(n, "kernel_shape", 1), per_axis(n, "strides", 1)
    if n.op == "ConvTranspose":
        return any(strides > kernel + per_axis(n, "output_padding", 0))
    return any(np.subtract(n.arrays[0].shape[2:], 1) % strides >= kernel)


def takes_single_steps(n: Draft) -> bool:
    return all(per_axis(n, "strides", 1) * per_axis(n, "dilations", 1) == 1)


def omits_a_bound(n: Draft) -> bool:
    return any(n[name] is None and i not in n.arrays for i, name in [(1, "min"), (2, "max")])


def pads_strings(n: Draft) -> bool:
    has_filler = n.op == "Pad" and (n["mode"] != "constant" or 2 in n.arrays)
    return n.dtype().kind == "O" and not has_filler and n["padding_mode"] in (None, "zeros")


def widens_the_scale(n: Draft) -> bool:
    is_exact = n.dtype(0).itemsize == 2 and n.dtype(1) == np.float32
    return n.dtype(0) != n.dtype(1) and not is_exact


def ends_backwards_at_the_top(n: Draft) -> bool:
    ends, steps = n.arrays.get(2), n.arrays.get(4)
    return ends is not None and steps is not None and any((ends >= 2**31 - 1) & (steps < 0))


def starts_backwards_below_zero(n: Draft) -> bool:
    if 4 not in n.arrays:
        return False
    starts, steps = n.arrays[1], n.arrays[4]
    lengths = np.take(n.arrays[0].shape, n.arrays.get(3, range(len(starts))))
    return any((starts < -lengths) & (steps < 0))


def rounds_past_a_tie(n: Draft) -> bool:
    """Whether float moves a position that is exactly on a pixel, or half-way between two."""
    if n["mode"] != "nearest" or 3 not in n.arrays:
        return False
    shape, shift = n.arrays[0].shape, 0.5 * ("half_pixel" in n["coordinate_transformation_mode"])
    for axis, size in zip(n["axes"] or range(len(shape)), n.arrays[3], strict=True):
        at = np.arange(size) + shift
        exact = at * shape[axis] / size
        rounded = at.astype(np.float32) / np.float32(size / shape[axis])
        if any((exact % 0.5 == 0) & (rounded != exact)):
            return True
    return False


def is_tuned(n: Draft) -> bool:
    settings = [n.attributes.get(name) for name in ("activations", "clip", "input_forget")]
    return any(settings) or 4 in n.arrays


POOLS = "AveragePool LpPool MaxPool"
BOTH = (RUNTIME, EVALUATOR)


def crops_to_the_same_size(n: Draft) -> bool:
    is_crop = n["coordinate_transformation_mode"] == "tf_crop_and_resize"
    return is_crop and any(n.arrays[3][2:] == n.arrays[0].shape[2:])


FAULTS = [
    Fault(
        [RUNTIME],
        "Gather",
        "only the first of each run of strings is copied",
        lambda n: n.dtype().kind == "O" and n["axis"] not in (-1, n.arrays[0].ndim - 1),
    ),
    Fault(
        [RUNTIME],
        "Resize",
        "`roi` is ignored on an axis that keeps its size",
        crops_to_the_same_size,
    ),
    Fault(
        [RUNTIME],
        "Resize",
        "a position that is exactly on a pixel can be rounded to its neighbour",
        rounds_past_a_tie,
    ),
    Fault(
        [RUNTIME],
        "Sign",
        "a float16 NaN gives 0, where a float one stays NaN",
        lambda n: n.dtype().name.endswith("float16") and np.isnan(n.arrays[0]).any(),
    ),
    Fault(
        [EVALUATOR],
        "Slice",
        "with a negative step, a start before the first element is not clamped to it",
        starts_backwards_below_zero,
    ),
    Fault(
        [EVALUATOR],
        "Unsqueeze",
        "before opset 13, axes are inserted one by one in the order given",
        lambda n: len(axes := n["axes"] or []) > 1 and axes != sorted(map(abs, axes)),
    ),
    Fault(
        [RUNTIME],
        "Attention",
        "a lone query after a past is not masked by `is_causal`",
        lambda n: (
            n["is_causal"] and 4 in n.arrays and n.arrays[0].shape[-2] == 1 < n.arrays[1].shape[-2]
        ),
    ),
    Fault(
        [EVALUATOR],
        "Attention",
        "the raw scores of `qk_matmul_output_mode = 0` come after `softcap`",
        lambda n: n["softcap"] and n.output_count == 4 and not n["qk_matmul_output_mode"],
    ),
    Fault(
        [RUNTIME],
        "BatchNormalization",
        "in training, a lone sample does not quite cancel its own mean",
        lambda n: n["training_mode"] and n.arrays[0].size == n.arrays[1].size,
    ),
    Fault(
        [RUNTIME], "NonZero", "a scalar gives the shape `[1,N]`", lambda n: n.arrays[0].ndim == 0
    ),
    Fault(
        [RUNTIME],
        "Clip",
        "at opsets 1 and 11, float16 gets float's default bounds",
        lambda n: n.dtype() == np.float16 and n.version in (1, 11) and omits_a_bound(n),
    ),
    Fault(
        BOTH,
        f"{POOLS} ConvTranspose",
        "`SAME` with a stride above the window's size gives a negative pad or a short output",
        needs_a_negative_pad,
    ),
    Fault(
        [RUNTIME],
        POOLS,
        "`ceil_mode` rounds up with `VALID`",
        lambda n: n["auto_pad"] == "VALID" and overhang(n),
    ),
    Fault(
        [RUNTIME],
        "AveragePool",
        "with `ceil_mode`, a dilated window is counted otherwise than in ONNX's own cases",
        lambda n: n["count_include_pad"] and max(per_axis(n, "dilations", 1)) > 1 and overhang(n),
    ),
    Fault(
        [EVALUATOR],
        "AveragePool LpPool",
        "half of the room that `ceil_mode` adds goes before the input, and shifts the windows",
        lambda n: overhang(n) > 1,
    ),
    Fault(
        [EVALUATOR],
        "MaxPool",
        "the indices are wrong where every stride and dilation is 1",
        lambda n: len(n.case.outputs) > 1 and takes_single_steps(n),
    ),
    Fault(
        [RUNTIME],
        "Constant",
        "4-bit floats reach Python still packed",
        lambda n: n.output_type() == TensorProto.FLOAT4E2M1,
    ),
    Fault(
        [RUNTIME],
        "ReduceMean",
        "the mean of no floats, which the spec leaves undefined, is 0",
        lambda n: n.arrays[0].size == 0 and "float" in n.dtype().name,
    ),
    Fault(
        [EVALUATOR],
        "ReduceMean",
        "the mean of no integers, which the spec leaves undefined, is arbitrary",
        lambda n: n.arrays[0].size == 0 and "int" in n.dtype().name,
    ),
    Fault(
        [RUNTIME],
        "Slice",
        "with a negative step, the largest integer as an end is taken for the smallest",
        ends_backwards_at_the_top,
    ),
    Fault(
        [RUNTIME],
        "StringSplit",
        "an empty string has no pieces, even with a delimiter",
        lambda n: n["delimiter"] and "" in n.arrays[0],
    ),
    Fault(
        [EVALUATOR],
        "Add And Div Equal Greater Less Mul Or Pow Sub Xor",
        "`axis` is ignored before opset 7",
        lambda n: n["axis"] not in (None, n.arrays[0].ndim - n.arrays[1].ndim),
    ),
    Fault(
        [EVALUATOR],
        "Cast CastLike",
        'a whole float is written as "1.0", where ONNX Runtime has "1"',
        lambda n: "float" in n.dtype().name and n.output_type() == TensorProto.STRING,
    ),
    Fault(
        [EVALUATOR],
        "Clip",
        "an omitted bound lets an infinity through",
        lambda n: n.has_edges and "float" in n.dtype().name and omits_a_bound(n),
    ),
    Fault(
        [EVALUATOR],
        "CenterCropPad GridSample Pad Trilu",
        'strings are padded with "0"',
        pads_strings,
    ),
    Fault(
        [EVALUATOR],
        "GRU LSTM RNN",
        "`activations`, `clip`, `input_forget` and `sequence_lens` are ignored",
        is_tuned,
    ),
    Fault(
        [EVALUATOR],
        "LinearRegressor SVMRegressor TreeEnsembleRegressor",
        "the result takes an integer input's type",
        lambda n: n.dtype().kind == "i",
    ),
    Fault(
        [EVALUATOR],
        "Selu",
        "opset 1 gets the more precise defaults of opset 6",
        lambda n: n.version == 1 and not {"alpha", "gamma"} <= n.attributes.keys(),
    ),
    Fault([EVALUATOR], "Optional OptionalGetElement", "the element comes out in a list"),
    Fault(
        [EVALUATOR],
        "QuantizeLinear",
        "the division is not in the scale's type",
        widens_the_scale,
    ),
    Fault(
        [EVALUATOR], "Resize Upsample", "imaginary parts are lost", lambda n: n.dtype().kind == "c"
    ),
]


def known_fault(case: Case, source: str) -> Fault | None:
    n = case.subject
    for fault in FAULTS if n else []:
        if source in fault.sources and n.op in fault.operators.split() and fault.applies(n):
            return fault
    return None
