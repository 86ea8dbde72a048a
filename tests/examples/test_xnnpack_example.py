"""The example accelerator, built against the installed files alone."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from support import check, onnxcc, parse_model, random
from support.program import BUILD, ROOT, SANITIZE, execute, save_model

NETWORK = parse_model(
    """g (float[2,3,21,18] x) => (scores, features, odd) {
        stem = Conv<pads = [2, 1, 0, 1], strides = [2, 1]>(x, w1, b1)  active = Relu(stem)
        pooled = MaxPool<kernel_shape = [3, 2], strides = [2, 2], pads = [1, 0, 1, 0],
                         ceil_mode = 1>(active)
        odd = Sin(pooled)
        thin = Conv<pads = [2, 2, 2, 2], group = 8, dilations = [2, 2]>(pooled, w2)
        soft = HardSwish(thin)  shifted = Add(b2, soft)  sum = Add(shifted, pooled)
        limited = Clip(sum, low, high)
        features = AveragePool<kernel_shape = [2, 3], pads = [1, 1, 0, 1]>(limited)
        gate = Sigmoid(odd)  gated = Mul(features, gate)
        mean = GlobalAveragePool(gated)  flat = Flatten(mean)
        scores = Gemm<transB = 1>(flat, w3, b3)
    }""",
    w1=random(8, 3, 3, 3),
    b1=random(8),
    w2=random(8, 1, 3, 3),
    b2=random(8, 1, 1),
    w3=random(5, 8),
    b3=random(5),
    low=np.float32(-1),
    high=np.float32(4),
)


@pytest.mark.skipif(SANITIZE or not Path("/usr/include/xnnpack.h").exists(), reason="no XNNPACK")
def test_it_takes_the_subgraphs_on_both_sides_of_a_node_that_it_lacks():
    prefix = Path.cwd() / "prefix"
    execute("cmake", "--install", BUILD, "--prefix", prefix)
    shutil.copytree(ROOT / "examples/xnnpack", "xnnpack")
    configure = [
        "cmake",
        "-GNinja",
        "-S",
        "xnnpack",
        "-B",
        "built",
        f"-DCMAKE_PREFIX_PATH={prefix}",
    ]
    execute(*configure, CFLAGS="-Wall -Wextra -Werror")
    execute("cmake", "--build", "built")

    options = ["--plugin-dir", "built", "--plugin-option", "xnnpack.threads=2"]
    report = json.loads(onnxcc("inspect", save_model(NETWORK), "--json", *options).stdout)
    taken = [name for each in report["subgraphs"] for name in each["nodes"]]
    assert len(report["subgraphs"]) == 2
    assert sorted([*taken, "odd"]) == sorted(node.output[0] for node in NETWORK.graph.node)
    assert (
        report["macs"]
        == json.loads(onnxcc("inspect", save_model(NETWORK), "--json", "-O0").stdout)["macs"]
    )
    compiled = check(NETWORK, {"x": random(2, 3, 21, 18)}, options=options, atol=2e-5)
    assert '_LIBS "-lXNNPACK -lpthreadpool -lpthread"' in compiled.header
