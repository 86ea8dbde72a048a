"""The C compiler that builds a model, and the machine that it builds for."""

import importlib.util
import os
import platform
import shlex
import shutil
from pathlib import Path

from ._errors import Error


def c_compiler() -> str:
    """A command in the form of $CC: that variable, the system's compiler, or Zig's."""
    if os.environ.get("CC", "").strip():
        return os.environ["CC"]
    for name in ("cc", "gcc", "clang"):
        if shutil.which(name):
            return name
    zig = importlib.util.find_spec("ziglang")
    if zig and zig.origin:
        return shlex.join([str(Path(zig.origin).with_name("zig")), "cc"])
    raise Error(
        "building a model needs a C compiler, and none was found\n"
        "hint: pip install 'onnxcc[cc]' brings one; or install gcc or clang, or set CC"
    )


def words_of(command: str) -> list[str]:
    try:
        return shlex.split(command)
    except ValueError as fault:
        raise Error(f"cannot split {command!r} into words: {fault}") from None


def machine() -> list[str]:
    """What a build may depend on. A home folder can be shared by machines that differ in it."""
    with open("/proc/cpuinfo") as lines:
        features = next((line for line in lines if line.startswith(("flags", "Features"))), "")
    return [platform.machine(), features, *platform.libc_ver()]
