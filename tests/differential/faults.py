"""Where a reference departs from the spec. It is not asked about such a node."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from onnx import TensorProto

from .case import Case
from .draft import Draft

RUNTIME, EVALUATOR = "ONNX Runtime", "onnx.reference"


@dataclass
class Fault:
    sources: Sequence[str]
    operators: str
    reason: str
    applies: Callable[[Draft], object] = lambda n: True


def has_short_window(n: Draft) -> bool:
    steps = zip(n["strides"] or [], n["kernel_shape"], strict=False)
    return "SAME" in n["auto_pad"] and any(stride > size for stride, size in steps)


def ends_backwards_at_the_top(n: Draft) -> bool:
    ends, steps = n.arrays.get(2), n.arrays.get(4)
    return ends is not None and steps is not None and any((ends >= 2**31 - 1) & (steps < 0))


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
        [EVALUATOR],
        "Unsqueeze",
        "before opset 13, axes are inserted one by one in the order given",
        lambda n: n["axes"] and len(n["axes"]) > 1,
    ),
    Fault(
        [RUNTIME],
        "Attention",
        "a lone query after a past is not masked by `is_causal`",
        lambda n: n["is_causal"] and 4 in n.arrays and n.arrays[0].shape[-2] == 1,
    ),
    Fault(BOTH, "NonZero", "a scalar gives the shape `[1,N]`", lambda n: n.arrays[0].ndim == 0),
    Fault(
        [RUNTIME],
        "Clip",
        "float16 gets float's default bounds",
        lambda n: n.has_edges and n.dtype() == np.float16,
    ),
    Fault(
        BOTH,
        f"{POOLS} ConvTranspose",
        "`SAME` with a stride above the window's size gives a negative pad or a short output",
        has_short_window,
    ),
    Fault(
        [RUNTIME],
        POOLS,
        "`ceil_mode` rounds up with `VALID`",
        lambda n: n["ceil_mode"] and n["auto_pad"] == "VALID",
    ),
    Fault(
        [RUNTIME],
        "AveragePool",
        "with `ceil_mode`, a dilated window is counted otherwise than in ONNX's own cases",
        lambda n: n["ceil_mode"] and n["count_include_pad"] and n["dilations"],
    ),
    Fault(
        [RUNTIME],
        "Resize",
        "`antialias` gives other values with `tf_crop_and_resize`",
        lambda n: n["antialias"] and "crop" in n["coordinate_transformation_mode"],
    ),
    Fault(
        [RUNTIME],
        "Constant",
        "4-bit floats reach Python still packed",
        lambda n: n.output_type() == TensorProto.FLOAT4E2M1,
    ),
    Fault(
        [RUNTIME],
        "Resize",
        "`roi` is read as float, whatever its type",
        lambda n: (
            1 in n.arrays and n.arrays[1].size and n.dtype(1) != np.float32 and n.version > 10
        ),
    ),
    Fault(
        BOTH,
        "ReduceMean",
        "the mean of nothing, which the spec leaves undefined, is 0 or an arbitrary integer",
        lambda n: n.arrays[0].size == 0,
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
        lambda n: "" in n.arrays[0],
    ),
    Fault(
        [EVALUATOR],
        "Add And Div Equal Greater Less Mul Or Pow Sub Xor",
        "`axis` is ignored before opset 7",
        lambda n: n["axis"] is not None,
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
        lambda n: n.has_edges and "float" in n.dtype().name,
    ),
    Fault(
        [EVALUATOR],
        "CenterCropPad GridSample Pad Trilu",
        'strings are padded with "0"',
        lambda n: n.dtype().kind == "O",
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
    Fault([EVALUATOR], "Optional OptionalGetElement", "the element comes out in a list"),
    Fault(
        [EVALUATOR],
        "QuantizeLinear",
        "the division is not in the scale's type",
        lambda n: n.dtype(0) != n.dtype(1),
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
