"""Where plugins are found, which one wins, and what is said of a broken one."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from support import BUILD, ROOT, check, onnxcc, parse_model, random
from support.program import SANITIZE, execute

PREAMBLE = """
#include <onnxcc/plugin.h>
static void define(occ_node *node) { (void)node; }
static const occ_version versions[] = {{2, "() -> ()"}, {9, 0}, {0}};
static const occ_schema op = {.domain = "test", .name = "Op", .versions = versions};
"""


def claim(*opsets):
    return f"OCC_PLUGIN({', '.join(f'{{&op, {since}, define}}' for since in opsets)})"


def build(path, code, *flags):
    Path(path).parent.mkdir(exist_ok=True)
    Path("plugin.c").write_text(PREAMBLE + code)
    execute("cc", "-shared", "-fPIC", "-I", ROOT / "include", "plugin.c", "-o", path, *flags)


def listed(*options, **environment):
    rows = json.loads(
        onnxcc("ops", "--json", "--no-default-plugins", *options, **environment).stdout
    )
    return [
        (row["first_opset"], row["last_opset"], str(Path(row["plugin"]).relative_to(Path.cwd())))
        for row in rows
    ]


def load_error():
    return onnxcc("ops", "--plugin-dir", "a", status=1).stderr


def test_the_core_alone_provides_nothing():
    build("here.so", claim(1))
    assert listed(ONNXCC_PLUGIN_PATH=":") == []


def test_folder_order_decides_and_then_the_newest_entry():
    build("a/late.so", claim(7))
    build("b/old.so", claim(1))
    build("b/new.so", claim(4, 8))
    assert listed("--plugin-dir", "a", ONNXCC_PLUGIN_PATH="b:a") == [
        (2, 3, "b/old.so"),
        (4, 6, "b/new.so"),
        (7, 8, "a/late.so"),
    ]
    assert listed("--plugin-dir", "b", "--plugin-dir", "a", "--opset", 7) == [(4, 8, "b/new.so")]
    assert listed("--plugin-dir", "b", "--domain", "ai.onnx") == []


def test_other_files_are_ignored():
    build("a/op.so", claim(1))
    for name in ["README", "op.la", "op.so.bak", "._op.so"]:
        Path("a", name).write_text("text")
    Path("a/folder.so").mkdir()
    table = onnxcc("ops", "--plugin-dir", "a", "--domain", "test").stdout
    assert table.splitlines()[1].split()[:2] == ["test::Op", "2-8"]


def test_missing_folders():
    assert "cannot open the plugin folder a: No such file" in load_error()
    assert "warning: cannot open b" in onnxcc("ops", ONNXCC_PLUGIN_PATH="b").stderr


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("", "no entry point"),
        ("void absent(void); void f(void) { absent(); }" + claim(1), "undefined symbol: absent"),
        (
            "const occ_plugin *onnxcc_plugin(void) { static occ_plugin p = {99}; return &p; }",
            "ABI 99",
        ),
        ("const occ_plugin *onnxcc_plugin(void) { return 0; }", "returned NULL"),
        ("OCC_PLUGIN({&op, 1})", "must set one of"),
        (claim(3, 3), "claims test::Op from opset 3"),
    ],
)
def test_a_broken_module(code, cause):
    build("a/op.so", code)
    said = load_error()
    assert "a/op.so" in said and cause in said


def test_a_damaged_file():
    build("a/op.so", claim(1))
    whole = Path("a/op.so").read_bytes()
    for content, cause in [
        (b"text", "not a shared library"),
        (whole[:20], "cut short"),
        (whole[: len(whole) // 2], "cut short"),
    ]:
        Path("a/op.so").write_bytes(content)
        assert cause in load_error()


def test_a_missing_dependency():
    build("libgone.so", "int gone;")
    build("a/op.so", "extern int gone; int *p = &gone;" + claim(1), "-L.", "-lgone")
    assert "libgone.so: cannot open shared object" in load_error()


def test_two_claims_in_one_folder():
    build("a/one.so", claim(1))
    shutil.copy("a/one.so", "a/two.so")
    said = load_error()
    assert "a/one.so" in said and "a/two.so" in said


FAMILIES = """cmake_minimum_required(VERSION 3.20)
project(families C)
find_package(onnxcc REQUIRED)
foreach(family pool signal text)
  onnxcc_add_operators(${family} OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/modules)
endforeach()
"""


@pytest.mark.skipif(SANITIZE, reason="the installed kit would need the sanitizers' flags")
def test_built_in_operators_build_against_the_installed_files_alone():
    prefix = Path.cwd() / "prefix"
    execute("cmake", "--install", BUILD, "--prefix", prefix)
    for family in "pool", "signal", "text":
        shutil.copytree(ROOT / "ops" / family, Path("families", family))
    Path("families/CMakeLists.txt").write_text(FAMILIES)
    execute("cmake", "-GNinja", "-S", "families", "-B", "built", f"-DCMAKE_PREFIX_PATH={prefix}")
    execute("cmake", "--build", "built")
    assert str(BUILD) not in Path("built/build.ninja").read_text()

    search = {"PKG_CONFIG_PATH": str(next(prefix.rglob("pkgconfig")))}
    flags = execute("pkg-config", "--cflags", "--libs", "onnxcc-kit", **search).stdout.split()
    elu = ["-shared", "-fPIC", ROOT / "ops/activation/elu.c", "-o", "built/modules/elu.so"]
    execute("cc", *elu, *flags)

    model = parse_model(
        """g (float[1,8,4] x, string[2] words) => (spectrum, matches, tokens) {
        pooled = MaxPool<kernel_shape = [2], strides = [2]>(x)
        curved = Elu(pooled)
        spectrum = DFT(curved)
        matches = RegexFullMatch<pattern = "a+b">(words)
        tokens = com.microsoft.Tokenizer<mark = 0, mincharnum = 1, pad_value = "#",
                                         tokenexp = "a">(words)
    }""",
        {"": 21, "com.microsoft": 1},
    )
    inputs = {"x": random(1, 8, 4), "words": np.array(["aab", "ba"], object)}
    options = ["--no-default-plugins", "--plugin-dir", "built/modules"]
    check(model, inputs, options=options, atol=1e-5)


def test_an_installed_tree_can_be_moved_and_builds_the_example():
    execute("cmake", "--install", BUILD, "--prefix", Path.cwd() / "first")
    prefix = Path("first").rename("moved").resolve()
    shutil.copytree(ROOT / "plugins/example", "example")
    execute("cmake", "-GNinja", "-S", "example", "-B", "acme", f"-DCMAKE_PREFIX_PATH={prefix}")
    execute("cmake", "--build", "acme")

    rows = json.loads(
        execute(prefix / "bin/onnxcc", "ops", "--json", "--plugin-dir", "acme").stdout
    )
    modules = {row["name"]: Path(row["plugin"]) for row in rows}
    assert modules.pop("Smooth") == Path("acme/acme.so").resolve()
    assert modules["Relu"].is_relative_to(prefix)


def test_a_folder_with_no_module_and_a_fusion_with_no_operator_are_warned_of():
    Path("empty/build").mkdir(parents=True)
    said = onnxcc("ops", "--plugin-dir", "empty").stderr
    assert "warning: the plugin folder empty has no module" in said
    fusions = '{{"Covn", OCC_TARGET, define}, {"ai.onnx::Relu", OCC_TARGET, define}, {0}}'
    build("a/op.so", f"static const occ_fusion all[] = {fusions}; OCC_MODULE(.fusions = all)")
    said = onnxcc("ops", "--plugin-dir", "a").stderr
    assert "op.so has a fusion whose root, 'Covn', is no operator" in said
    assert "did you mean 'Conv'?" in said and "did you mean 'Relu'?" in said
    assert onnxcc("ops").stderr == ""
