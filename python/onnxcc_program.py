"""The `onnxcc` command. It lies outside the package, so that it starts without importing NumPy."""

import contextlib
import os
import signal
import sys


def main() -> None:
    if not any(os.access(os.path.join(each, "cc"), os.X_OK) for each in os.get_exec_path()):
        from onnxcc import Error
        from onnxcc._toolchain import c_compiler

        with contextlib.suppress(Error):  # most commands need no C compiler
            os.environ["CC"] = c_compiler()
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and so would the program
    os.execv(os.path.join(os.path.dirname(__file__), "onnxcc/bin/onnxcc"), sys.argv)
