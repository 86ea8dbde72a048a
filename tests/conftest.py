import os
from collections.abc import Iterator
from pathlib import Path

import pytest

pytest.register_assert_rewrite("support")


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[None]:
    """Every test runs in an empty folder, so the helpers need no paths."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("ONNXCC_PLUGIN_PATH", raising=False)
    yield


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """A sanitized build takes several times as long to test, so it gets every fourth model."""
    if os.environ.get("ONNXCC_SANITIZE") == "ON":
        items[:] = [
            item
            for i, item in enumerate(items)
            if item.path.parent.name not in ("ops", "compile", "differential") or i % 4 == 0
        ]
