"""Operators that make, move or pick elements."""

import numpy as np
from onnx import helper, numpy_helper

from ..case import Case, Shape
from ..draft import Draft, limits
from .table import Operands, generates

INT64_MIN, INT64_MAX = limits(np.dtype(np.int64))


def resized(shape: Shape, axis: int, size: int) -> Shape:
    return (*shape[:axis], size, *shape[axis + 1 :])


@generates("Constant ConstantOfShape")
def constant(c: Case, n: Draft) -> Operands:
    shape = c.shape()
    dtype = helper.tensor_dtype_to_np_dtype(n.output_type())
    value = n.integers(shape if n.op == "Constant" else (1,), 0, 1)
    value = value.astype(str) if dtype.kind == "O" else value
    n.give(value=numpy_helper.from_array(value.astype(dtype)))
    return [list(shape)]


@generates("Shape")
def shape_of(c: Case, n: Draft) -> Operands:
    n.give(start=c.maybe(c.between(-5, 5)), end=c.maybe(c.between(-5, 5)))
    return [c.shape()]


@generates("Range")
def numbers(c: Case, n: Draft) -> Operands:
    step = c.pick([1, 2, -1, -3] if "int" in n.dtype().name else [0.5, 1.25, -0.75])
    return [c.between(-9, 9), c.between(-9, 20), step]


@generates("EyeLike Trilu")
def diagonal(c: Case, n: Draft) -> Operands:
    n.give(k=c.maybe(c.between(-8, 8)))
    if n.op == "EyeLike":
        n.give(dtype=c.maybe(n.output_type()))
    return [c.shape(2, 2 if n.op == "EyeLike" else 4)]


@generates("", edges="Transpose")
def transpose(c: Case, n: Draft) -> Operands:
    shape = c.shape(1, 5)
    n.give(perm=c.maybe(c.permutation(len(shape))))
    return [shape]


@generates("Reshape")
def reshape(c: Case, n: Draft) -> Operands:
    shape = c.shape(1)
    sizes = [shape[axis] for axis in c.permutation(len(shape))]
    if 0 in shape:
        n.give(allowzero=1, shape=sizes if n.takes("allowzero") else list(shape))
        return [shape]
    sizes[:2] = c.pick([sizes[:2], [int(np.prod(sizes[:2]))], [1, *sizes[:2]]])
    sizes = [
        0 if shape[i : i + 1] == (size,) and c.chance() else size for i, size in enumerate(sizes)
    ]
    if c.chance():
        sizes[c.between(0, len(sizes) - 1)] = -1
    n.give(shape=sizes)
    return [shape]


@generates("Flatten")
def flatten(c: Case, n: Draft) -> Operands:
    shape = c.shape(1)
    n.axis(len(shape))
    return [shape]


@generates("Squeeze Unsqueeze")
def squeeze(c: Case, n: Draft) -> Operands:
    shape = c.shape(1, 5)
    axes = n.axes(len(shape))
    if n.op == "Squeeze":
        return [tuple(1 if axis in axes else size for axis, size in enumerate(shape))]
    return [tuple(size for axis, size in enumerate(shape) if axis not in axes)]


@generates("Expand")
def expand(c: Case, n: Draft) -> Operands:
    shape = c.shape()
    return [c.stretching_to(shape), list(c.stretching_to(shape))]


@generates("Tile")
def tile(c: Case, n: Draft) -> Operands:
    shape = c.shape(1, 3)
    if n.version == 1:
        return [shape, c.between(1, 3), c.between(0, len(shape) - 1)]
    return [shape, c.several(len(shape), 1 - c.may_be_empty, 3)]


@generates("", edges="Concat")
def concat(c: Case, n: Draft) -> Operands:
    shape = c.shape(1)
    axis = n.axis(len(shape))
    return [resized(shape, axis, c.between(0, 9)) for _ in range(c.between(1, 4))]


@generates("Split")
def split(c: Case, n: Draft) -> Operands:
    shape, n.output_count = c.shape(1, 3), c.between(1, 4)
    axis, parts = n.axis(len(shape)), c.several(n.output_count, 0, 6)
    if c.chance():
        n.give(split=parts)
        return [resized(shape, axis, sum(parts))]
    n.give(num_outputs=n.output_count)
    return [resized(shape, axis, n.output_count * c.between(2, 5) - (n.version >= 18) * c.chance())]


@generates("Slice")
def slice_of(c: Case, n: Draft) -> Operands:
    shape = c.shape(1)
    axes = n.axes(len(shape))
    far = [INT64_MIN, INT64_MAX] if n.version == 1 else limits(n.dtype(1))

    def bounds() -> list[int]:
        return [
            c.pick(far) if c.chance(0.25) else c.between(-shape[a] - 1, shape[a] + 1) for a in axes
        ]

    n.give(starts=bounds(), ends=bounds(), steps=c.maybe([c.pick([1, 2, 3, -1, -2]) for _ in axes]))
    return [shape]


@generates("Pad")
def pad(c: Case, n: Draft) -> Operands:
    shape = c.sizes(c.between(1, 4), 300)
    axes = n.axes(len(shape)) if n.takes("axes") and c.chance() else range(len(shape))
    n.choose(mode="constant reflect edge" + " wrap" * (n.version >= 19))
    crops = n["mode"] == "constant" and n.version > 1
    pads = [c.between(-(crops and shape[a] > 2), min(3, shape[a] - 1)) for a in [*axes, *axes]]
    n.give(pads=pads, paddings=pads, value=c.maybe(1.5), constant_value=c.maybe(()))
    return [shape]


@generates("CenterCropPad")
def center_crop_pad(c: Case, n: Draft) -> Operands:
    shape = c.sizes(c.between(1, 3))
    return [shape, c.several(len(n.axes(len(shape)) if c.chance() else shape), 1, 9)]


@generates("DepthToSpace SpaceToDepth")
def blocks(c: Case, n: Draft) -> Operands:
    block, (batch, depth, height, width) = c.between(1, 3), c.sizes(4, 200)
    n.give(blocksize=block, mode=c.pick(["DCR", "CRD"]))
    if n.op == "DepthToSpace":
        return [(batch, depth * block * block, height, width)]
    return [(batch, depth, height * block, width * block)]


@generates("ReverseSequence")
def reverse_sequence(c: Case, n: Draft) -> Operands:
    shape, time = c.sizes(c.between(2, 4)), c.between(0, 1)
    n.give(time_axis=time, batch_axis=1 - time)
    return [shape, c.several(shape[1 - time], 1, shape[time])]


@generates("", edges="Gather")
def gather(c: Case, n: Draft) -> Operands:
    shape = c.sizes(c.between(1, 3), 300)
    size = shape[n.axis(len(shape))]
    return [shape, n.integers(c.shape(0, 2), -size * (n.version >= 11), size - 1)]


def choose_reduction(n: Draft) -> None:
    if n.dtype().kind not in "Obc":
        n.choose(reduction="none add mul" + " max min" * (n.version >= 18))


@generates("GatherElements Scatter ScatterElements")
def by_element(c: Case, n: Draft) -> Operands:
    shape = c.sizes(c.between(1, 3))
    axis = n.axis(len(shape))
    choose_reduction(n)
    order = np.argsort(n.uniform(shape, 0, 1), axis)  # so that no element is written twice
    indices = order[tuple(slice(c.between(1, size)) for size in shape)]
    if n["reduction"] in ("add", "max", "min"):
        indices = indices // 2
    return [shape, indices - shape[axis] * (n.version >= 11 and c.chance()), indices.shape]


@generates("GatherND")
def gather_nd(c: Case, n: Draft) -> Operands:
    shape = c.sizes(c.between(1, 4), 300)
    batch = c.between(0, len(shape) - 1) if n.takes("batch_dims") else 0
    n.give(batch_dims=batch)
    outer = (*shape[:batch], *c.sizes(c.between(0, 2), 20))
    sizes = shape[batch : c.between(batch + 1, len(shape))]
    return [shape, np.stack([n.integers(outer, -size, size - 1) for size in sizes], -1)]


@generates("ScatterND")
def scatter_nd(c: Case, n: Draft) -> Operands:
    shape = c.sizes(c.between(1, 4))
    depth = c.between(1, len(shape))
    choose_reduction(n)
    places = c.permutation(int(np.prod(shape[:depth])))[: c.between(1, 9)]
    indices = np.stack(np.unravel_index(places, shape[:depth]), -1)
    return [shape, indices - np.array(shape[:depth]) * c.chance(), (len(places), *shape[depth:])]


@generates("TensorScatter")
def tensor_scatter(c: Case, n: Draft) -> Operands:
    shape = c.sizes(c.between(2, 4))
    axis = c.between(1, len(shape) - 1)
    length = c.between(1, shape[axis])
    n.give(axis=c.signed(axis, len(shape)), mode=c.pick(["linear", "circular"]))
    last = shape[axis] - length if n["mode"] == "linear" else 2 * shape[axis]
    return [shape, resized(shape, axis, length), c.maybe(c.several(shape[0], 0, last))]


@generates("OneHot")
def one_hot(c: Case, n: Draft) -> Operands:
    shape, depth = c.shape(0, 2), c.between(1, 9)
    n.axis(len(shape) + 1)
    low = -depth - 1 if n.version >= 11 and n.dtype().kind != "u" else 0
    return [n.integers(shape, low, depth + 1), depth, n.elements((2,), 2)]
