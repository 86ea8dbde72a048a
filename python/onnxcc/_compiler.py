"""Calls libonnxcc, whose interface is include/onnxcc/onnxcc.h."""

import contextlib
import ctypes
import functools
import itertools
import os
import signal
import tempfile
import threading
import warnings
from collections.abc import Iterator, Mapping
from ctypes import POINTER, c_bool, c_char_p, c_double, c_int, c_size_t, c_void_p
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from ._errors import Error, ModelWarning
from ._options import Option, options_from
from ._progress import Progress
from ._toolchain import c_compiler

PREFIX = Path(__file__).absolute().parent
"""The installed tree, with bin/, include/ and lib/; give it to CMAKE_PREFIX_PATH."""

LIBRARY = PREFIX / "lib/libonnxcc.so.0"


class Serialisable(Protocol):
    def SerializeToString(self) -> bytes: ...


ModelSource = str | os.PathLike[str] | bytes | bytearray | memoryview | Serialisable
"""A path, the bytes of a file, or an onnx.ModelProto."""


class OptionRow(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("value", c_char_p), ("about", c_char_p), ("group", c_int))


class Message(ctypes.Structure):
    _fields_ = (("is_error", c_bool), ("text", c_char_p))


Listener = ctypes.CFUNCTYPE(None, c_void_p, c_char_p, c_double)
SIGNATURES: dict[str, tuple[Any, ...]] = {
    "version": (c_char_p,),
    "new": (c_void_p,),
    "free": (None, c_void_p),
    "set": (c_int, c_void_p, c_char_p, c_char_p),
    "option_at": (POINTER(OptionRow), c_size_t),
    "on_progress": (None, c_void_p, Listener, c_void_p),
    "compile": (c_int, c_void_p, c_char_p, c_char_p),
    "report": (c_char_p, c_void_p),
    "message_count": (c_size_t, c_void_p),
    "message_at": (Message, c_void_p, c_size_t),
    "external_data_at": (c_char_p, c_void_p, c_size_t),
}
FOR_COMPILING = 1 << 0 | 1 << 1 | 1 << 5 | 1 << 6  # models, plugins, files and comparing

# The library serves one thread at a time. A fork waits its turn, or the child could never have one.
turn = threading.Lock()
os.register_at_fork(before=turn.acquire, after_in_parent=turn.release, after_in_child=turn.release)


@functools.cache
def library() -> ctypes.CDLL:
    loaded = ctypes.CDLL(str(LIBRARY))
    for name, (result, *parameters) in SIGNATURES.items():
        function = getattr(loaded, f"onnxcc_{name}")
        function.restype, function.argtypes = result, parameters
    return loaded


def version() -> str:
    return os.fsdecode(library().onnxcc_version())


@functools.cache
def option_rows() -> list[OptionRow]:
    rows = map(library().onnxcc_option_at, itertools.count())
    return [row.contents for row in itertools.takewhile(bool, rows)]


def options_for(keywords: Mapping[str, Any]) -> list[Option]:
    rows = {row.name.decode(): row for row in option_rows()}
    forms = {name: row.value.decode() if row.value else None for name, row in rows.items()}
    options = options_from(keywords, forms)
    for name, _ in options:
        if name in rows and not rows[name].group & FOR_COMPILING:
            raise Error(f"{name} is not an option for compiling a model")
    return options


class Outcome(NamedTuple):
    summary: str
    warnings: list[str]
    external_data: list[str]  # as paths from the model's folder


def messages_of(job: int, are_errors: bool) -> list[str]:
    count = library().onnxcc_message_count(job)
    messages = [library().onnxcc_message_at(job, i) for i in range(count)]
    return [each.text.decode(errors="replace") for each in messages if each.is_error == are_errors]


@contextlib.contextmanager
def interrupts_deferred() -> Iterator[None]:
    """Python would raise KeyboardInterrupt in the progress listener, where ctypes drops it."""
    is_main = threading.current_thread() is threading.main_thread()
    handler = signal.getsignal(signal.SIGINT)
    if not is_main or not callable(handler):
        yield
        return
    arrived = []

    def pass_on(number: int, frame: Any) -> None:
        arrived.append(frame)
        if len(arrived) == 1:  # the library waits for it on this thread, and stops the C compiler
            signal.pthread_kill(threading.get_ident(), number)

    signal.signal(signal.SIGINT, pass_on)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if arrived:
            handler(signal.SIGINT, arrived[0])


def run_job(model: Path, output: Path, options: list[Option], progress: Progress) -> Outcome:
    def listen(_: int, activity: bytes | None, fraction: float) -> None:
        if activity:
            progress.show(activity.decode(), fraction)

    if "\0" in f"{model}{output}":
        raise Error("a path has a NUL character in it")
    api, listener = library(), Listener(listen)
    with turn, interrupts_deferred(), contextlib.ExitStack() as cleanup:
        job = api.onnxcc_new()
        if not job:
            raise MemoryError
        cleanup.callback(api.onnxcc_free, job)
        cleanup.callback(progress.finish)
        api.onnxcc_on_progress(job, listener, None)
        if any(
            api.onnxcc_set(job, os.fsencode(name), None if value is None else os.fsencode(value))
            for name, value in options
        ) or api.onnxcc_compile(job, bytes(model), bytes(output)):
            raise Error("\n".join(messages_of(job, are_errors=True)))
        paths = (api.onnxcc_external_data_at(job, i) for i in itertools.count())
        return Outcome(
            api.onnxcc_report(job).decode(errors="replace"),
            messages_of(job, are_errors=False),
            [os.fsdecode(path) for path in itertools.takewhile(bool, paths)],
        )


def path_or_bytes(model: ModelSource) -> Path | bytes:
    if isinstance(model, str | os.PathLike):
        return Path(model)
    if isinstance(model, bytes | bytearray | memoryview):
        return bytes(model)
    if not hasattr(model, "SerializeToString"):
        raise TypeError(f"a model is a path, bytes or a ModelProto, not {type(model).__name__}")
    return model.SerializeToString()


def name_of(model: Path | bytes) -> str:
    return model.name if isinstance(model, Path) else "model.onnx"


def compile_to(model: Path | bytes, output: Path, options: list[Option]) -> Outcome:
    progress = Progress(name_of(model))
    if isinstance(model, Path):
        return run_job(model, output, options, progress)
    # The folder is empty, so that a model from a stranger finds no files to take for its data.
    with tempfile.TemporaryDirectory(prefix="onnxcc-") as folder:
        path = Path(folder, name_of(model))
        path.write_bytes(model)
        try:
            return run_job(path, output, options, progress)
        except Error as refusal:
            raise Error(str(refusal).replace(str(path), "the model")) from None


def warn_of(messages: list[str]) -> None:
    for each in messages:
        warnings.warn(each, ModelWarning, stacklevel=3)


def compile(model: ModelSource, output: str | os.PathLike[str], **options: Any) -> str:
    """Does what `onnxcc MODEL -o OUTPUT` does, and gives the summary that it prints.

    `output` is NAME.c, or NAME.so for a shared library that `load` takes. The keywords are the
    command line's options.
    """
    if Path(output).suffix == ".so" and not options.get("cc"):
        options["cc"] = c_compiler()
    outcome = compile_to(path_or_bytes(model), Path(output), options_for(options))
    warn_of(outcome.warnings)
    return outcome.summary
