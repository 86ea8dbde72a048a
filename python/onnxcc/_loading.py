"""`load`: finds a model's library in the cache, or builds it there."""

import contextlib
import hashlib
import json
import os
import shutil
import time
from pathlib import Path
from typing import IO, Any

from ._cache import Cache, key_of, stamp_of
from ._compiler import (
    LIBRARY,
    ModelSource,
    compile_to,
    name_of,
    options_for,
    path_or_bytes,
    warn_of,
)
from ._errors import Error
from ._library import Library
from ._model import Model
from ._options import Option
from ._toolchain import c_compiler, machine, words_of

# The code runs where it is built, and weights that are mapped need no pass through the assembler.
DEFAULTS = {"target": "native", "weights": "external"}
SEARCH_PATHS = ("CPATH", "C_INCLUDE_PATH", "LIBRARY_PATH", "LD_RUN_PATH")


def modules_in(folder: str | Path) -> list[Path]:
    return sorted(Path(folder).glob("*.so"))


def recipe_for(cache: Cache, model: Path | bytes, options: list[Option]) -> str:
    """A hash of all that decides the library, apart from the model's external data."""
    given = {name: value or "" for name, value in options}
    compiler, flags = words_of(given["--cc"]), words_of(given["--cflags"])
    folders = [value or "" for name, value in options if name == "--plugin-dir"]
    folders += os.environ.get("ONNXCC_PLUGIN_PATH", "").split(":")
    installed = [LIBRARY, *modules_in(LIBRARY.parent / "onnxcc/plugins")]
    return key_of(
        [
            cache.digest(model) if isinstance(model, Path) else hashlib.sha256(model).hexdigest(),
            sorted(options, key=lambda option: option[0]),
            [[[each.name, cache.digest(each)] for each in modules_in(at)] for at in folders if at],
            [stamp_of(each) for each in installed],
            [stamp_of(shutil.which(word) or word) for word in compiler],
            [cache.digest(Path(word)) for word in flags],  # such as the source for --extern-op
            [os.environ.get(name) for name in SEARCH_PATHS],
            machine(),
        ]
    )


def data_files(model: Path | bytes, locations: list[str]) -> list[Path]:
    return [model.parent / each for each in locations] if isinstance(model, Path) else []


def entry_for(cache: Cache, recipe: str, data: list[Path]) -> Path:
    return cache.folder / f"{recipe}-{key_of([cache.digest(each) for each in data])}"


def sizes_in(entry: Path) -> dict[str, int]:
    return {each.name: each.stat().st_size for each in entry.glob("model*")}


def look_up(cache: Cache, recipe: str, lock: IO[str], model: Path | bytes) -> Path | None:
    """None also for an entry that a crash or a full disk has left incomplete."""
    with contextlib.suppress(FileNotFoundError, ValueError):
        lock.seek(0)
        entry = entry_for(cache, recipe, data_files(model, json.load(lock)))
        if json.loads((entry / "about.json").read_text())["sizes"] == sizes_in(entry):
            os.utime(entry)
            return entry
    return None


def build(
    cache: Cache, recipe: str, lock: IO[str], model: Path | bytes, options: list[Option]
) -> Path:
    draft, start = cache.folder / f"{recipe}-draft", time.time_ns()
    shutil.rmtree(draft, ignore_errors=True)
    outcome = compile_to(model, draft / "model.so", options)
    about = {"sizes": sizes_in(draft), "warnings": outcome.warnings}
    (draft / "about.json").write_text(json.dumps(about))

    data = data_files(model, outcome.external_data)
    entry = entry_for(cache, recipe, data)
    # If a file changed meanwhile, it is unknown which content was built, so that serves only once.
    if recipe != recipe_for(cache, model, options) or any(
        stamp and start <= stamp[-1] <= time.time_ns() for stamp in map(stamp_of, data)
    ):
        return draft
    lock.truncate(0)
    lock.write(json.dumps(outcome.external_data))
    lock.flush()
    shutil.rmtree(entry, ignore_errors=True)
    return draft.rename(entry)


def library_for(model: Path | bytes, options: list[Option]) -> tuple[Library, list[str]]:
    cache = Cache()
    recipe = recipe_for(cache, model, options)
    with cache.lock(recipe, name_of(model)) as lock:
        found = look_up(cache, recipe, lock, model)
        entry = found or build(cache, recipe, lock, model, options)
        library = Library(entry / "model.so")
        about = json.loads((entry / "about.json").read_text())
    if not found:
        cache.trim()
    return library, about["warnings"]


def load(model: ModelSource, *, providers: object = None, **options: Any) -> Model:
    """Compiles and builds a model, or finds it in the cache, and gives it ready to run.

    The keywords are the command line's options. A path that ends in ".so" is a library that
    `compile` or the command line wrote, and needs no compiler. `providers` is ignored, so that a
    call of onnxruntime.InferenceSession can stay as it is.
    """
    source = path_or_bytes(model)
    if isinstance(source, Path) and source.suffix == ".so":
        if options:
            raise Error(f"{next(iter(options))} needs a model, but {source} is already compiled")
        return Model(Library(source))
    for keyword in ("depfile", "dump"):
        if options.get(keyword):
            raise Error(
                f"{keyword} is only for onnxcc.compile, since a cached model is not compiled"
            )
    chosen = DEFAULTS | {"cflags": os.environ.get("CFLAGS", "")}
    chosen |= {keyword: value for keyword, value in options.items() if value is not None}
    chosen["cc"] = chosen.get("cc") or c_compiler()
    for keyword in ("cc", "cflags"):
        if not isinstance(chosen[keyword], str | os.PathLike):
            raise Error(f"{keyword} takes one string, as the variable {keyword.upper()} does")
    try:
        if isinstance(source, Path) and not stamp_of(source):
            source = source.read_bytes()  # a pipe can only be read once
        library, warnings = library_for(source, options_for(chosen))
    except OSError as fault:
        raise Error(
            f"cannot open {fault.filename or 'the cache'}: {fault.strerror or fault}"
        ) from None
    warn_of(warnings)
    return Model(library)
