"""The `onnxcc` command: starts the program that the package holds."""

import contextlib
import os
import signal
import sys

from ._compiler import PREFIX
from ._errors import Error
from ._toolchain import c_compiler


def main() -> None:
    with contextlib.suppress(Error):  # most commands need no C compiler
        os.environ["CC"] = c_compiler()
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and so would the program
    os.execv(PREFIX / "bin/onnxcc", sys.argv)


if __name__ == "__main__":
    main()
