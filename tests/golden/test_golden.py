"""The dump and the C of a few small models, as they were last reviewed. After a deliberate change,
`ONNXCC_REFRESH=1 pytest golden` rewrites them, and `git diff` shows what it did."""

import os
import re
from pathlib import Path

import pytest

from support import onnxcc

HERE = Path(__file__).parent
MODELS = sorted((HERE / "models").glob("*.onnxtxt"))


def dump_of(model, name):
    arguments = [model, "-o", f"{model.stem}.c", "--target", "generic", "--dump", name]
    return onnxcc(*arguments).stdout.rpartition("\n\n")[0] + "\n"


@pytest.mark.parametrize("model", MODELS, ids=lambda path: path.stem)
def test_the_output_is_as_reviewed(model):
    made = {f"{name}.txt": dump_of(model, name) for name in ("resolve", "sums")}
    source = Path(f"{model.stem}.c").read_text()
    # The header's hash covers the version of onnxcc.
    made["c.txt"] = re.sub(r"(HEADER_HASH != )\w+", r"\1...", source)
    for ending, text in made.items():
        golden = HERE / "expected" / f"{model.stem}.{ending}"
        if os.environ.get("ONNXCC_REFRESH") == "1":
            golden.write_text(text)
        assert text == golden.read_text()
