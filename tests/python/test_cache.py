"""When `onnxcc.load` builds again, and what it keeps."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest

import onnxcc
from support import BUILD, parse_model


@pytest.fixture(autouse=True)
def counting_compiler(own_cache, in_own_folder, monkeypatch):
    Path("cc").write_text(f'#!/bin/sh\necho >>"{Path.cwd()}/builds"\nexec cc "$@"\n')
    Path("cc").chmod(0o755)
    Path("builds").touch()
    monkeypatch.setenv("CC", str(Path("cc").absolute()))


def builds():
    return len(Path("builds").read_text())


def times(factor):
    return parse_model("g (float[1] x) => (y) { y = Mul(x, w) }", w=np.float32([factor]))


def factor_of(model, **options):
    return onnxcc.load(model, target="generic", **options).run(None, {"x": [1]})[0].item()


def test_a_model_is_known_by_its_content():
    onnx.save(times(2), "a.onnx")
    shutil.copy("a.onnx", "b.onnx")
    sources = ["a.onnx", Path("b.onnx"), times(2), times(2).SerializeToString()]
    assert list(map(factor_of, sources)) == [2] * 4 and builds() == 1
    onnx.save(times(3), "a.onnx")
    assert factor_of("a.onnx") == 3 and builds() == 2


def test_external_data_counts():
    for folder, factor in (("a", 2), ("b", 3)):
        Path(folder).mkdir()
        onnx.save(
            times(factor),
            f"{folder}/m.onnx",
            save_as_external_data=True,
            location="w",
            size_threshold=0,
        )
    assert Path("a/m.onnx").read_bytes() == Path("b/m.onnx").read_bytes()
    assert [factor_of(f"{folder}/m.onnx") for folder in "abab"] == [2, 3, 2, 3] and builds() == 2
    before = os.stat("a/w")
    Path("a/w").write_bytes(np.float32(5).tobytes())
    os.utime("a/w", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert factor_of("a/m.onnx") == 5
    with pytest.raises(onnxcc.Error, match="keeps its data in 'w'"):
        factor_of(Path("b/m.onnx").read_bytes())


def test_options_plugins_the_compiler_and_the_cpu_count(monkeypatch):
    Path("plugins").mkdir()
    shutil.copy(BUILD / "plugins/example/acme.so", "plugins")
    options = {"plugin_dir": "plugins"}
    changes = [
        lambda: None,
        lambda: options.update(O0=True),
        lambda: shutil.copy(BUILD / "plugins/example/board/board.so", "plugins/acme.so"),
        lambda: Path("cc").write_text(Path("cc").read_text() + "\n"),
        lambda: monkeypatch.setenv("CFLAGS", "-O0"),
        lambda: monkeypatch.setattr("onnxcc._loading.machine", lambda: ["another"]),
    ]
    for count, change in enumerate(changes, 1):
        change()
        assert [factor_of(times(2), **options) for _ in range(2)] == [2, 2] and builds() == count


def test_processes_that_start_together_build_once():
    onnx.save(times(2), "m.onnx")
    script = (
        "import onnxcc; assert onnxcc.load('m.onnx', target='generic').run(None, {'x': [1]}) == [2]"
    )
    children = [subprocess.Popen([sys.executable, "-c", script]) for _ in range(3)]
    assert [each.wait(100) for each in children] == [0] * 3 and builds() == 1


def test_a_damaged_entry_is_built_again():
    factor_of(times(2))
    (library,) = Path("cache").glob("*/model.so")
    library.unlink()
    library.write_bytes(b"\x7fELF")
    assert factor_of(times(2)) == 2 and builds() == 2


def test_what_was_used_longest_ago_goes_first(monkeypatch):
    first = onnxcc.load(times(1), target="generic")
    one = sum(max(each.stat().st_size, 4096) for each in Path("cache").rglob("*"))
    monkeypatch.setenv("ONNXCC_CACHE_SIZE", str(one * 5 // 2))
    Path("cache/notes.txt").write_bytes(bytes(one * 3))
    assert [factor_of(times(each)) for each in (2, 3, 2, 4, 2)] == [2, 3, 2, 4, 2] and builds() == 4
    assert len(list(Path("cache").glob("*/model.so"))) == 2 and Path("cache/notes.txt").exists()
    assert first.run(None, {"x": [1]}) == [1]
    monkeypatch.setenv("ONNXCC_CACHE_SIZE", "0")
    assert factor_of(times(5)) == 5 and os.listdir("cache") == ["notes.txt"]


def test_only_the_user_may_write_to_it(monkeypatch):
    monkeypatch.delenv("ONNXCC_CACHE")
    monkeypatch.setenv("XDG_CACHE_HOME", str(Path("home").absolute()))
    factor_of(times(2))
    assert Path("home/onnxcc").stat().st_mode & 0o777 == 0o700
    for folder, words in (("home", "anyone can replace"), ("home/onnxcc", "others can write")):
        Path(folder).chmod(0o777)
        with pytest.raises(onnxcc.Error, match=words):
            factor_of(times(2))
