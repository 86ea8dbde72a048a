"""Convolutions, pooling, resampling and signals."""

import numpy as np

from ..case import Case, Shape
from ..draft import Draft, Operand
from .table import Operands, generates


def window(c: Case, n: Draft, rank: int) -> tuple[Shape, Shape]:
    """Gives the node a sliding window. Returns its shape, and that of an image that it fits in."""
    kernel = c.pick([c.several(rank, 1, 4), [3] * rank, [1] * rank])
    n.give(kernel_shape=kernel, strides=c.maybe(c.several(rank, 1, 3)))
    if n.takes("auto_pad") and c.chance(0.25):
        n.choose(auto_pad="SAME_UPPER SAME_LOWER VALID")
    else:
        n.give(pads=c.maybe([c.between(0, size - 1) for size in kernel * 2]))
        n.give(dilations=c.several(rank, 1, 2) if c.chance(0.3) else None)
    spans = [
        (size - 1) * step for size, step in zip(kernel, n["dilations"] or [1] * rank, strict=True)
    ]
    return tuple(kernel), tuple(int(size) for size in np.add(spans, c.sizes(rank, 100)))


@generates("Conv ConvTranspose")
def conv(c: Case, n: Draft) -> Operands:
    kernel, image = window(c, n, c.pick([1, 2, 2, 2, 3]))
    group = c.pick([1, 1, 1, 2, 3, 17])
    reads, writes = c.sizes(2, 600 // group**2)
    n.give(group=group)
    n.give(output_padding=c.maybe([c.between(0, step - 1) for step in n["strides"] or []]) or None)
    filters = (group * reads, writes) if n.op == "ConvTranspose" else (group * writes, reads)
    x, bias = (c.between(1, 2), group * reads, *image), c.maybe((group * writes,))
    return [x, (*filters, *kernel), bias]


@generates("DeformConv")
def deform_conv(c: Case, n: Draft) -> Operands:
    kernel, places = c.several(2, 1, 3), c.several(2, 1, 4)
    group, offsets, batch = c.several(3, 1, 2)
    n.give(group=group, offset_group=offsets, kernel_shape=kernel)
    x = (batch, 2 * group, *(a + b - 1 for a, b in zip(kernel, places, strict=True)))
    taps = offsets * kernel[0] * kernel[1]
    bias, mask = c.maybe((3 * group,)), c.maybe((batch, taps, *places))
    return [x, (3 * group, 2, *kernel), (batch, 2 * taps, *places), bias, mask]


@generates("AveragePool LpPool MaxPool")
def pool(c: Case, n: Draft) -> Operands:
    return [(*c.sizes(2, 20), *window(c, n, c.between(1, 3))[1])]


@generates("GlobalAveragePool GlobalLpPool GlobalMaxPool")
def global_pool(c: Case, n: Draft) -> Operands:
    return [c.sizes(c.between(3, 5))]


@generates("MaxUnpool")
def max_unpool(c: Case, n: Draft) -> Operands:
    shape, kernel = c.sizes(4, 200), c.several(2, 1, 3)
    n.give(kernel_shape=kernel, strides=kernel)
    count = int(np.prod(shape))
    return [shape, np.reshape(c.permutation(count * kernel[0] * kernel[1])[:count], shape)]


@generates("Col2Im")
def col2im(c: Case, n: Draft) -> Operands:
    kernel, image = window(c, n, 2)
    if n.dtype().kind == "O":  # strings have no sum, so blocks must not overlap
        n.give(strides=[2 * size - c.between(0, 1) for size in kernel])
    padded = np.add(image, np.reshape(n["pads"] or [0] * 4, (2, 2)).sum(0))
    places = (padded - np.subtract(kernel, 1) * (n["dilations"] or 1) - 1) // (
        n["strides"] or 1
    ) + 1
    columns = (c.between(1, 2), c.between(1, 3) * kernel[0] * kernel[1], int(places.prod()))
    return [columns, list(image), list(kernel)]


@generates("MaxRoiPool RoiAlign")
def regions(c: Case, n: Draft) -> Operands:
    shape, count = (2, c.between(1, 3), *c.several(2, 5, 9)), c.between(1, 4)
    corners = np.sort(n.uniform((count, 2, 2), 0, 4), 1).reshape(count, 4)
    images = n.integers((count,), 0, 1)
    n.give(pooled_shape=c.several(2, 1, 3), sampling_ratio=c.between(0, 2))
    n.choose(output_height=[1, 2, 3], output_width=[1, 2, 3], mode="avg max")
    n.choose(coordinate_transformation_mode="half_pixel output_half_pixel")
    return [shape, corners if n.op == "RoiAlign" else np.column_stack([images, corners]), images]


@generates("NonMaxSuppression")
def suppression(c: Case, n: Draft) -> Operands:
    batch, classes, boxes = c.between(1, 2), c.between(1, 3), c.size()
    limits: Operands = [[c.between(0, 9)], [c.pick([0.1, 0.5])], c.maybe([0.3])]
    return [n.uniform((batch, boxes, 4), 0, 2), n.uniform((batch, classes, boxes), 0, 1), *limits]


@generates("Resize Upsample")
def resize(c: Case, n: Draft) -> Operands:
    shape = (*c.sizes(2, 6), *c.sizes(2, 100))
    scales = [1.0, 1.0, *(c.pick([1.0, 1.5, 2.0, 3.0]) for _ in "hw")]
    is_float = n.dtype().name.count("float") > 0
    linear = "bilinear" if n.version == 1 else "linear"
    n.choose(mode="nearest" + f" {linear}" * is_float + " cubic" * (is_float and n.version >= 11))
    n.give(height_scale=scales[2], width_scale=scales[3])
    if n.version < 11:
        n.give(scales=scales)
        return [shape]
    n.choose(
        coordinate_transformation_mode="half_pixel pytorch_half_pixel align_corners asymmetric"
        + " tf_crop_and_resize" * is_float
        + " half_pixel_symmetric" * (n.version >= 19),
        nearest_mode="round_prefer_floor round_prefer_ceil floor ceil",
        cubic_coeff_a=[-0.75, -0.5],
    )
    if n["mode"] == "nearest":
        n.give(antialias=0)
    if n["mode"] != "cubic":
        n.give(exclude_outside=0)
    unused: Operand = [] if n.version == 11 else None
    if n["coordinate_transformation_mode"] == "tf_crop_and_resize":
        return [
            shape,
            [0, 0, 0.1307, -0.2113, 1, 1, 0.8341, 1.1729],  # no position is half-way
            unused,
            [*shape[:2], *c.several(2, 2, 9)],
        ]
    if c.chance():
        return [shape, unused, [*scales[:3], c.pick([scales[3], 0.5 if shape[3] > 1 else 1])]]
    if n.takes("axes") and c.chance():
        n.give(axes=[3, 2], keep_aspect_ratio_policy=c.pick(["stretch", "not_smaller"]))
        return [shape, None, None, c.several(2, 1, 9)]
    return [shape, unused, unused, [*shape[:2], *c.several(2, 1, 12)]]


@generates("GridSample")
def grid_sample(c: Case, n: Draft) -> Operands:
    rank, batch = 2 if n.version == 16 else c.between(2, 3), c.between(1, 2)
    prefix = "bi" * (n.version == 16)
    modes = f"nearest {prefix}linear" + f" {prefix}cubic" * (rank == 2)
    n.choose(
        mode=modes if "float" in n.dtype().name else "nearest",
        padding_mode="zeros border reflection",
    )
    grid = n.uniform((batch, *c.several(rank, 1, 4), rank), -1.5, 1.5)
    return [(batch, c.between(1, 3), *c.several(rank, 2, 6)), grid]


@generates("AffineGrid")
def affine_grid(c: Case, n: Draft) -> Operands:
    rank, batch = c.between(2, 3), c.between(1, 3)
    return [(batch, rank, rank + 1), [batch, 2, *c.several(rank, 2, 6)]]


@generates("BlackmanWindow HammingWindow HannWindow")
def taper(c: Case, n: Draft) -> Operands:
    return [c.size() + 1]


@generates("DFT")
def dft(c: Case, n: Draft) -> Operands:
    shape, parts = c.sizes(c.between(2, 3), 300), c.between(1, 2)
    n.give(axis=c.between(1, len(shape) - 1), dft_length=c.maybe(c.size()))
    n.give(onesided=parts == 1 and not n["inverse"] and c.chance())
    return [(*shape, parts)]


@generates("STFT")
def stft(c: Case, n: Draft) -> Operands:
    frame, parts = c.size(), c.between(1, 2)
    n.give(onesided=parts == 1 and c.chance())
    return [(c.between(1, 2), frame + c.size(), parts), c.between(1, 5), c.maybe((frame,)), frame]


@generates("MelWeightMatrix")
def mel_weights(c: Case, n: Draft) -> Operands:
    return [c.between(1, 9), c.pick([16, 50, 64]), 8192, c.pick([0, 100]), c.pick([3000, 4000])]
