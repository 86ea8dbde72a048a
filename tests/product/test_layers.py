"""Each folder of the core depends only on those before it, and plugins on the installed headers."""

import re

import pytest

from support import ROOT

ORDER = ["base", "ir", "registry", "front", "resolve", "optimise", "plan", "emit", "tools"]
CORE = ROOT / "core"


def sources(folder):
    return sorted(folder.rglob("*.[ch]"))


def included(path):
    """The project's own files that it includes by a quoted name, directly."""
    names = re.findall(r'^#include "(.*)"', path.read_text(), re.MULTILINE)
    places = [folder / name for name in names for folder in (path.parent, CORE)]
    return [each.resolve() for each in places if each.exists()]


def layer_of(path):
    return ORDER.index(path.relative_to(CORE).parts[0])


def test_every_folder_has_its_place():
    assert {each.name for each in CORE.iterdir() if each.is_dir()} == set(ORDER)


@pytest.mark.parametrize("name", ORDER)
def test_a_folder_includes_only_those_before_it(name):
    pairs = [(path, header) for path in sources(CORE / name) for header in included(path)]
    assert pairs
    assert [pair for pair in pairs if layer_of(pair[1]) > ORDER.index(name)] == []


def sees_protobuf(path, seen):
    if path not in seen:
        seen[path] = bool(re.search(r"Onnx__|ONNX__|ProtobufC|\.pb-c\.h", path.read_text()))
        seen[path] |= any(sees_protobuf(header, seen) for header in included(path))
    return seen[path]


def test_protobuf_stops_at_the_front():
    seen = {}
    assert {ORDER[layer_of(path)] for path in sources(CORE) if sees_protobuf(path, seen)} == {
        "front"
    }


@pytest.mark.parametrize("name", ["ops", "plugins"])
def test_a_family_or_plugin_includes_nothing_of_another(name):
    for folder in (ROOT / name).iterdir():
        headers = [header for path in sources(folder) for header in included(path)]
        assert [each for each in headers if not each.is_relative_to(folder)] == []
