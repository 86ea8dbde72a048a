"""Whatever ONNX Runtime runs on a CPU is provided, or else named as left out."""

import json
import re

from onnxruntime.capi import _pybind_state

from support.program import ROOT, onnxcc


def test_the_docs_name_each_kernel_that_is_left_out():
    provided = {(row["domain"], row["name"]) for row in json.loads(onnxcc("ops", "--json").stdout)}
    missing = {
        kernel.op_name
        for kernel in _pybind_state.get_all_opkernel_def()
        if kernel.provider == "CPUExecutionProvider"
        and kernel.domain != "com.microsoft.nchwc"
        and (kernel.domain, kernel.op_name) not in provided
    }
    page = (ROOT / "docs/operators.md").read_text()
    table = page.split("these are not provided:")[1].split("\n\n")[1]
    assert missing == set(re.findall(r"[A-Z]\w+", "".join(re.findall(r"(?m)^\|[^|]*", table))))
