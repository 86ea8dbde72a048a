"""Plugins built against the headers of ABI 1, as frozen/ keeps them, work with the core."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

from support import BUILD, ROOT, check, compile_model, onnxcc, parse_model, random, refusal
from support.nets import functions_of
from support.program import SANITIZE, execute, save_model

HERE = Path(__file__).parent
FROZEN, CURRENT, EXAMPLE = HERE / "frozen", ROOT / "include", ROOT / "plugins/example"
PLUGINS = ["--plugin-dir", "plugins"]
# ASan cannot intercept exceptions from a C++ runtime that is loaded after it.
CXX = [
    pytest.param(name, marks=pytest.mark.skipif(SANITIZE or not shutil.which(name), reason=name))
    for name in ("g++", "clang++")
]

BOARD_MODEL = parse_model(
    """g (float[n,1,40] x, float[1,32,24,24] image) => (filtered, padded, wide, root) {
        filtered = Conv(x, w)
        padded = Conv<pads = [1, 1]>(x, w)
        wide = Conv(image, filters)
        size = Abs(filtered)
        half = Sqrt(size)
        root = Reciprocal(half)
    }""",
    w=random(1, 1, 5),
    filters=random(32, 32, 3, 3) / 17,
)
BOARD_FEED = {"x": random(2, 1, 40), "image": random(1, 32, 24, 24)}


def build(source, headers=FROZEN, compiler="cc"):
    Path("plugins").mkdir(exist_ok=True)
    kernel = source.with_name(f"{source.stem}_kernel.c")
    if kernel.exists():
        execute(BUILD / "libexec/onnxcc-embed", "KERNELS", f"{kernel.stem}.h", kernel)
    language = ["-x", "c++", "-std=c++20"] if "++" in compiler else ["-std=c11"]
    flags = ["-shared", "-fPIC", "-Wall", "-Wextra", "-Werror", "-I.", "-I", headers]
    execute(compiler, *flags, *language, source, "-o", f"plugins/{source.stem}.so", "-lm")


def edited_headers(name, pattern, replacement):
    shutil.copytree(FROZEN, "edited", dirs_exist_ok=True)
    text, count = re.subn(pattern, replacement, (FROZEN / "onnxcc" / name).read_text())
    assert count
    Path("edited/onnxcc", name).write_text(text)
    return Path("edited")


def check_board():
    compiled = check(BOARD_MODEL, BOARD_FEED, options=[*PLUGINS, "--target", "board"], atol=5e-5)
    assert {"board_filter", "board_inverse_root", "conv"} <= functions_of(compiled)
    assert '_LIBS "-lm"' in compiled.header and '_CFLAGS "-fno-math-errno"' in compiled.header


def test_an_operator():
    build(EXAMPLE / "smooth.c")
    graph = "g (float[1,2] x) => (y) { y = com.acme.Smooth<decay = 0.5>(x) }"
    x = random(1, 2)
    expected = [x @ [[0.5, 0.25], [0, 0.5]]]
    model = parse_model(graph, {"com.acme": 1})
    check(model, {"x": x}, options=PLUGINS, expected=[each.astype("f") for each in expected])


@pytest.mark.parametrize(
    ("compiler", "headers"),
    [("cc", FROZEN), *(pytest.param(*each.values, CURRENT, marks=each.marks) for each in CXX)],
)
def test_an_override_a_fusion_a_target_and_a_library(compiler, headers):
    build(EXAMPLE / "board.c", headers, compiler)
    check_board()


def test_the_plugin_that_won_is_shown():
    build(EXAMPLE / "board.c")
    rows = json.loads(onnxcc("ops", "--json", *PLUGINS).stdout)
    assert {Path(row["plugin"]).name for row in rows if row["name"] == "Conv"} == {"board.so"}
    report = onnxcc("inspect", save_model(BOARD_MODEL), *PLUGINS).stdout
    assert re.search(r"Conv .* 1 .*board", report) and re.search(r"Conv .* 2 .*conv", report), (
        report
    )


def test_tuned_kernels_leave_an_override_alone():
    build(EXAMPLE / "board.c")
    model = parse_model("g (float[n,1,9000] x) => (y) { y = Conv(x, w) }", w=random(1, 1, 64))
    assert "board_filter" in functions_of(compile_model(model, *PLUGINS, "--target", "avx2"))


def test_the_microsoft_pack_needs_only_the_installed_headers():
    shutil.copytree(CURRENT / "onnxcc", "installed/onnxcc")
    execute("cc", "-fsyntax-only", "-Werror", "-Iinstalled", *ROOT.glob("plugins/microsoft/*.c"))


def test_a_fusion_may_read_only_what_precedes_the_value_that_it_replaces():
    build(HERE / "late_fusion.c")
    graph = "g (float[2000] x) => (y) {{ {} {} y = Add(a, b) }}"
    early, late = "a = Neg(x)", "b = CumSum(x, axis)"
    constants = {"axis": np.array(0), "one": np.float32([1]), "length": np.array([2000])}
    assert "only made after" in refusal(
        parse_model(graph.format(early, late), **constants), *PLUGINS
    )
    too_large_to_store = "ones = Expand(one, length)  b = CumSum(ones, axis)"
    for nodes in (late, early), (early, too_large_to_store):
        model = parse_model(graph.format(*nodes), **constants)
        check(model, {"x": random(2000)}, options=PLUGINS, atol=1e-3)


def said_without_checks_between_passes(model):
    arguments = [save_model(model), "-o", "model.c", *PLUGINS]
    return onnxcc(*arguments, status=1, ONNXCC_VERIFY_PASSES="0").stderr


def test_a_plugins_mistake_is_an_error_that_names_it():
    build(HERE / "mistakes.c")
    stray, opsets = "an index variable is used outside", {"": 21, "test": 1}
    faults = [stray, stray, "nothing has written it", "two loops run", "not an integer"]
    for kind, fault in enumerate(faults):
        graph = f"g (float[99] x) => (y) {{ y = test.Mistake<kind = {kind}>(x) }}"
        said = said_without_checks_between_passes(parse_model(graph, opsets))
        assert fault in said and "test::Mistake" in said and "mistakes.so" in said

    said = said_without_checks_between_passes(parse_model("g (float[99] x) => (y) { y = Neg(x) }"))
    assert stray in said and "(Neg" in said and "mistakes.so" in said

    in_a_branch = """g (float[99] x, bool c) => (y) {
        y = If<then_branch = a () => (p) { p = test.Mistake<kind = 0>(x) },
               else_branch = b () => (q) { q = Abs(x) }>(c)
    }"""
    assert stray in said_without_checks_between_passes(parse_model(in_a_branch, opsets))


def test_the_order_of_steps_is_verified_between_passes_and_dumped():
    build(HERE / "mistakes.c")
    model = save_model(parse_model("g (float[99] x) => (y) { y = test.Early(x) }", {"test": 1}))
    done = onnxcc(model, "-o", "model.c", "--dump", "resolve", *PLUGINS, status=1)
    assert "after the pass 'resolve', float[99] is read before it is written" in done.stderr
    assert "## after resolve" in done.stdout and not Path("model.c").exists()


def test_a_third_partys_kernel_is_called_for_each_node():
    build(EXAMPLE / "smooth.c")
    graph = """g (float[1,99] x) => (y) {
        a = com.acme.Smooth<decay = 0.5>(x)  b = com.acme.Smooth<decay = 0.5>(x)  y = Add(a, b)
    }"""
    model = save_model(parse_model(graph, {"": 21, "com.acme": 1}))
    steps = json.loads(onnxcc("inspect", model, "--json", *PLUGINS).stdout)["steps"]
    assert sum("Smooth" in step["operators"] for step in steps) == 2


def test_structs_may_grow():
    """Headers whose structs lack their last members stand for older ones."""
    headers = edited_headers("plugin.h", r".*(\(\*elementwise\)|int newest_opset).*\n", "")
    target = headers / "onnxcc/target.h"
    target.write_text(
        re.sub(r"(?s)(\*base OCC_OR_ZERO;).*(} occ_target;)", r"\1\2", target.read_text())
    )
    build(EXAMPLE / "board.c", headers)
    check_board()


@pytest.mark.parametrize(
    ("pattern", "replacement", "cause"),
    [
        (
            "OCC_ABI_VERSION = 1",
            "OCC_ABI_VERSION = 0",
            "built for ABI 0, but this onnxcc has ABI 1",
        ),
        ("OCC_ABI_REVISION = 0", "OCC_ABI_REVISION = 999", "built for ABI 1.999"),
        ("} occ_operator;", "char more[999]; } occ_operator;", "bytes for a struct"),
    ],
)
def test_other_versions_are_refused(pattern, replacement, cause):
    build(EXAMPLE / "smooth.c", edited_headers("plugin.h", pattern, replacement))
    said = onnxcc("ops", *PLUGINS, status=1).stderr
    assert "smooth.so" in said and cause in said


def preprocessed(headers):
    includes = (f"#include <onnxcc/{each.name}>\n" for each in sorted(FROZEN.glob("onnxcc/*.h")))
    Path("all.c").write_text("".join(includes))
    return " ".join(execute("cc", "-E", "-P", "-I", headers, "all.c").stdout.split())


def functions_in(code):
    return dict.fromkeys(re.findall(r'visibility\("default"\)\)\) ([^;]*);', code))


def test_every_function_is_still_exported_with_its_type():
    declarations = functions_in(preprocessed(FROZEN))
    names = {re.search(r"\b((occ|onnxcc)_\w+)\(", each)[1] for each in declarations}
    exported = execute("nm", "-D", "--defined-only", BUILD / "lib/libonnxcc.so").stdout.split()
    assert len(names) > 150 and names - set(exported) == {"onnxcc_plugin"}
    Path("again.c").write_text(
        '#include "all.c"\n' + "".join(f"{each};\n" for each in declarations)
    )
    execute("cc", "-fsyntax-only", "-Werror", "-I", CURRENT, "again.c")


def test_constants_keep_their_values_and_structs_their_members():
    frozen, current = preprocessed(FROZEN), preprocessed(CURRENT)
    constant = r"\b(?!OCC_ABI_REVISION|OCC_LAST)((?:OCC|ONNXCC)_\w+ = [^,}]*?) ?[,}]"
    assert set(re.findall(constant, frozen)) <= set(re.findall(constant, current))
    struct = r"typedef (?:struct|union) [\w ]*\{([^{}]*)\} ((?:occ|onnxcc)_\w+);"
    now = {name: members for members, name in re.findall(struct, current)}
    may_grow = "plugin operator schema version fusion target variant kernel member loop"
    for members, name in re.findall(struct, frozen):
        grows = name.removeprefix("occ_") in may_grow.split()
        assert now[name].startswith(members) if grows else now[name] == members, name


@pytest.mark.parametrize("compiler", CXX)
def test_cxx_destructors_run_and_exceptions_become_refusals(compiler):
    build(HERE / "cleanup.cpp", FROZEN, compiler)

    def repeat(attributes):
        graph = f"g (float[2] x) => (y) {{ y = test.Repeat<{attributes}>(x) }}"
        return parse_model(graph, {"test": 1})

    done = onnxcc(save_model(repeat('op = "Neg"')), "-o", "model.c", *PLUGINS)
    assert "destroyed on declining" in done.stderr
    check(repeat('op = "Neg"'), {"x": random(2)}, options=PLUGINS, expected=[-random(2)])
    said = refusal(repeat('op = "Absent"'), *PLUGINS)
    assert "destroyed in the body\ndestroyed in the definition" in said and "Absent" in said
    said = refusal(repeat('op = "Abs", result = 5'), *PLUGINS)
    assert "its plugin threw an exception: vector" in said


@pytest.mark.parametrize(
    ("members", "cause"),
    [("", None), (', .base = "own"', "based on itself"), (', .base = "genric"', "'generic'?")],
)
def test_a_target_from_nothing(members, cause):
    Path("own.c").write_text(f"""#include <onnxcc/plugin.h>
        static const occ_target targets[] = {{{{.name = "own"{members}}}, {{0}}}};
        OCC_MODULE(.targets = targets)""")
    build(Path("own.c"))
    options = [*PLUGINS, "--target", "own"]
    if cause:
        assert cause in refusal(BOARD_MODEL, *options)
    else:
        check(BOARD_MODEL, BOARD_FEED, options=options, atol=5e-5)
