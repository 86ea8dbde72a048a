"""A vocoder's chain of convolutions runs in bands, and a caller asks for the room that it needs."""

import numpy as np
import pytest

from support import check, compile_model, parse_model, random
from support.data import run_c
from support.nets import Net


def vocoder(net, x, pads):
    """Two stages that each lengthen the signal, with residual blocks side by side."""
    channels = 8
    for stride, wider in ((4, 16), (8, 32)):
        w = net.weights(channels, wider, 2 * stride, depth=2 * channels)
        x = net.op("ConvTranspose", x, w, strides=[stride], pads=[stride // 2] * 2)
        active, channels = net.op("LeakyRelu", x), wider
        near = net.conv(active, wider, wider, 3, pads=pads)
        far = net.conv(active, wider, wider, 3, dilations=[3], pads=[3 * pad for pad in pads])
        x = net.op("Add", net.op("Mul", near, net.weights(wider, 1)), net.op("Add", far, x))
    return x, net.op("Tanh", net.conv(x, 1, channels, 7, auto_pad="SAME_UPPER"))


def check_vocoder(net, *lengths):
    feeds = [net.feed({"n": length}) for length in lengths]
    compiled = check(net.model({"n": 1}), *feeds, options=["--target", "native"], atol=5e-5)
    return "for (;;)" in compiled.source, "for target generic" not in compiled.summary


@pytest.mark.parametrize("pads", [[1, 1], [2, 0]])
def test_bands_give_what_the_whole_signal_gives(pads):
    net = Net()
    net.outputs.append(vocoder(net, net.input(2, 8, "n"), pads)[1])
    has_loop, is_computer = check_vocoder(net, 1, 256, 259, 700)
    assert has_loop == is_computer


def test_a_tensor_that_is_needed_whole_ends_the_chain():
    net = Net()
    net.outputs += vocoder(net, net.input(1, 8, "n"), [1, 1])
    assert not check_vocoder(net, 300)[0]


def test_make_room_finds_what_an_input_needs():
    graph = """g (int64[1] length) => (audio) {
        n = Squeeze(length) "/Range_output_0" = Range(zero, n, one)
        frames = Cast<to = 1>("/Range_output_0") column = Unsqueeze(frames, axis)
        samples = Mul(column, window) audio = Reshape(samples, flat) }"""
    numbers = {
        "zero": np.int64(0),
        "one": np.int64(1),
        "axis": np.int64([1]),
        "flat": np.int64([-1]),
    }
    compiled = compile_model(parse_model(graph, window=random(4), **numbers))
    main = """#include <stdio.h>
        #include <stdlib.h>
        #include "model.h"
        int main(void) {
            const int64_t lengths[] = {5000, 7, 0};
            for (int i = 0; i < 3; i++) {
                model_dims dims = {0};
                int status = MODEL_BAD_CAPACITY;
                while (status == MODEL_BAD_CAPACITY && model_make_room(&dims)) {
                    void *workspace = malloc(model_workspace_bytes(&dims));
                    float *audio = malloc(model_audio_count(&dims) * sizeof *audio);
                    status = model_run(workspace, &dims, lengths + i, audio);
                    free(workspace), free(audio);
                }
                printf("%d %zu %zu,", status, dims.audio_frames, dims.max_audio_frames);
            }
        }"""
    assert run_c(main, compiled.path, "-I", compiled.path.parent) == "0 5000 5000,0 7 7,0 0 1,"
