import sys

import pytest

from support import BUILD

sys.path.insert(0, str(BUILD / "python"))


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ONNXCC_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PYTHONPATH", str(BUILD / "python"))
    monkeypatch.setenv("CFLAGS", "-O0 -Wall -Wextra -Werror")
    monkeypatch.delenv("CC", raising=False)
