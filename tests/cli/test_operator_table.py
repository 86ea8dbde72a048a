"""The list of operators in the docs."""

import shutil
import sys
from pathlib import Path

from support import BUILD, ROOT
from support.program import execute


def test_it_is_current():
    page = ROOT / "docs/operators.md"
    copy = Path(shutil.copy(page, "."))
    execute(sys.executable, ROOT / "scripts/operator_table.py", BUILD / "bin/onnxcc", copy)
    assert page.read_text() == copy.read_text(), "run scripts/operator_table.py"
