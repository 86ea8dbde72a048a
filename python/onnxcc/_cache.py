"""The folder that keeps built models between processes.

    RECIPE.lock        is held while RECIPE is looked up or built, and lists its external data
    RECIPE-DATA/       has the library for those contents of the external data
    RECIPE-draft/      is one that is being built
    STAMP.digest       is the hash of a large file, for as long as that file is not touched

A folder is renamed into place when it is complete, and is removed only under its lock.
"""

import contextlib
import fcntl
import hashlib
import json
import os
import re
import shutil
import stat
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from ._errors import Error
from ._progress import Progress

DEFAULT_SIZE = "4G"
UNITS = {"": 1, "K": 1 << 10, "M": 1 << 20, "G": 1 << 30}
LARGE_FILE = 1 << 20
# A file's times may count in steps this long, so a younger one could change and keep them.
COARSEST_CLOCK_NS = 2_000_000_000
OWN_NAME = re.compile(r"([0-9a-f]{32})(\.lock|\.digest|-draft|-[0-9a-f]{32})")


def key_of(facts: Any) -> str:
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:32]


def stamp_of(path: str | Path) -> list[int] | None:
    """It differs after any change to the file. None unless that is a regular file."""
    try:
        now = os.stat(path)
    except (OSError, ValueError):
        return None
    stamp = [now.st_dev, now.st_ino, now.st_size, now.st_mtime_ns, now.st_ctime_ns]
    return stamp if stat.S_ISREG(now.st_mode) else None


def size_limit() -> int:
    given = os.environ.get("ONNXCC_CACHE_SIZE") or DEFAULT_SIZE
    number = re.fullmatch(r"([0-9]+)([KMG]?)", given)
    if not number:
        raise Error(f"ONNXCC_CACHE_SIZE takes a number of bytes, such as 500M, not {given!r}")
    return int(number[1]) * UNITS[number[2]]


def made_private(folder: Path) -> Path:
    """What is in the folder gets run, so nobody else may be able to put anything there."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = folder.resolve()
    hint = "hint: set ONNXCC_CACHE to a folder that only you can write to"
    own = folder.stat()
    if own.st_uid != os.geteuid() or own.st_mode & (stat.S_IWGRP | stat.S_IWOTH):
        raise Error(f"others can write to the cache {folder}\n{hint}, or run chmod go-w on this")
    for parent in folder.parents:
        if parent.stat().st_mode & (stat.S_IWOTH | stat.S_ISVTX) == stat.S_IWOTH:
            fault = f"anyone can replace the cache {folder}, through {parent}"
            raise Error(f"{fault}\n{hint}, or run chmod +t on that")
    if not os.access(folder, os.W_OK):
        raise PermissionError(f"{folder} is read-only")
    return folder


def cache_folder() -> Path:
    if os.environ.get("ONNXCC_CACHE"):
        return made_private(Path(os.environ["ONNXCC_CACHE"]))
    try:
        home = os.environ.get("XDG_CACHE_HOME", "")
        return made_private(Path(home if os.path.isabs(home) else Path.home() / ".cache", "onnxcc"))
    except (OSError, RuntimeError):  # a service often has no home that it can write to
        shared = Path(tempfile.gettempdir(), f"onnxcc-cache-{os.geteuid()}")
        if shared.is_symlink():
            raise Error(f"the cache {shared} is a link\nhint: set ONNXCC_CACHE") from None
        return made_private(shared)


def is_locked(file: IO[str], path: Path) -> bool:
    """False if another holds the lock, or has removed its file."""
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return os.path.samestat(os.fstat(file.fileno()), path.stat())
    except (BlockingIOError, FileNotFoundError):
        return False


def bytes_in(path: Path) -> int:
    files = [path, *path.iterdir()] if path.is_dir() else [path]
    return sum(max(each.stat().st_size, 4096) for each in files)


class Cache:
    def __init__(self) -> None:
        self.limit = size_limit()
        self.folder = cache_folder()

    def digest(self, path: Path) -> str | None:
        """Of a file's content; None unless it is a regular file."""
        stamp = stamp_of(path)
        if not stamp:
            return None
        memo = self.folder / f"{key_of(stamp)}.digest"
        content = hashlib.sha256()
        with contextlib.suppress(FileNotFoundError):
            if len(known := memo.read_text()) == 2 * content.digest_size:
                memo.touch()
                return known
        _, _, size, _, changed = stamp
        is_settled = time.time_ns() - changed > COARSEST_CLOCK_NS
        with path.open("rb") as file:
            while block := file.read(LARGE_FILE):
                content.update(block)
        if size > LARGE_FILE and is_settled and stamp_of(path) == stamp:
            memo.write_text(content.hexdigest())
        return content.hexdigest()

    @contextlib.contextmanager
    def try_lock(self, recipe: str) -> Iterator[IO[str] | None]:
        path = self.folder / f"{recipe}.lock"
        with path.open("a+") as file:
            try:
                yield file if is_locked(file, path) else None
            finally:
                fcntl.flock(file, fcntl.LOCK_UN)  # closing would not do if a child has the file too

    @contextlib.contextmanager
    def lock(self, recipe: str, subject: str) -> Iterator[IO[str]]:
        progress = Progress(subject)
        while True:
            with self.try_lock(recipe) as file:
                if file:
                    progress.finish()
                    os.utime(file.fileno())
                    yield file
                    return
            progress.show("waiting for another build of it")
            time.sleep(0.02)

    def remove(self, path: Path, recipe: str) -> bool:
        """False if it is in use. A process that has loaded the library keeps its own mapping."""
        if path.suffix == ".digest":
            path.unlink(missing_ok=True)
            return True
        with self.try_lock(recipe) as held:
            if held and path.is_dir():
                shutil.rmtree(path, ignore_errors=True)
            if held and not any(self.folder.glob(f"{recipe}-*")):
                (self.folder / f"{recipe}.lock").unlink()
            return not path.exists()

    def trim(self) -> None:
        """Removes what was used longest ago, until the rest fits. Other files are left alone."""
        entries = []
        for path in self.folder.iterdir():
            with contextlib.suppress(FileNotFoundError):
                if own := OWN_NAME.fullmatch(path.name):
                    entries.append((path.stat().st_mtime_ns, bytes_in(path), path, own[1]))
        excess = sum(size for _, size, _, _ in entries) - self.limit
        for _, size, path, recipe in sorted(entries):
            if excess > 0 and self.remove(path, recipe):
                excess -= size
