"""The targets that this machine runs. A test file that uses them imports `emulated_arm` too."""

import shutil
from pathlib import Path
from typing import Any

import pytest

from .program import SANITIZE

CPU_INFO = Path("/proc/cpuinfo")
FEATURES = set(CPU_INFO.read_text().split()) if CPU_INFO.exists() else set()


def needs(target: str, *features: str) -> Any:
    missing = not FEATURES.issuperset(features)
    return pytest.param(target, marks=pytest.mark.skipif(missing, reason=f"no {target} here"))


ARM_TOOLS = ["aarch64-linux-gnu-gcc", "qemu-aarch64"]
# A C compiler for `onnxcc run`, whose programs start themselves under the emulator.
ARM_COMPILER = """#!/bin/sh
aarch64-linux-gnu-gcc -static "$@" || exit
while [ "$1" != -o ]; do shift; done
mv "$2" "$2.arm"
echo '#!/bin/sh
exec qemu-aarch64 "$0.arm" "$@"' > "$2"
chmod +x "$2"
"""
RUNS_ARM = "asimd" in FEATURES
EMULATES_ARM = not RUNS_ARM and not SANITIZE and all(map(shutil.which, ARM_TOOLS))


@pytest.fixture(autouse=True)
def emulated_arm(target: str, monkeypatch: pytest.MonkeyPatch, tmp_path: Path) -> None:
    if target == "neon" and EMULATES_ARM:
        compiler = tmp_path / "arm-cc"
        compiler.write_text(ARM_COMPILER)
        compiler.chmod(0o755)
        monkeypatch.setenv("CC", str(compiler))


VECTOR_TARGETS = [
    needs("avx2", "avx2", "fma"),
    needs("avx512", "avx512dq", "avx512vl"),
    "neon" if EMULATES_ARM else needs("neon", "asimd"),
]
on_vector_targets = pytest.mark.parametrize("target", VECTOR_TARGETS)
on_all_targets = pytest.mark.parametrize("target", ["generic", *VECTOR_TARGETS])
