"""new-plugin. tests/install has it build against each kind of installation."""

import re
from pathlib import Path

import pytest

from support import ROOT, check, compile_model, onnxcc, parse_model, random
from support.program import SANITIZE, execute, save_model

MODEL = parse_model(
    """g (float[n,3] x) => (y, z) {
        whole = Cast<to = 6>(x)
        y, extra = acme.TopMix<gain = 0.5, sizes = [1, 2], mode = "a \\"b\\"">(whole, x)
        z = acme.TopMix<gain = 2.0, k = 3, table = float[1] {1}>(whole)
    }""",
    {"": 21, "acme": 3},
)


@pytest.mark.skipif(SANITIZE, reason="the build of a third party has no sanitizer")
def test_a_plugin_from_a_model_builds_passes_its_test_and_serves_the_model():
    onnxcc("new-plugin", "acme::TopMix", "mix", "--from", save_model(MODEL))
    signature = (
        '<gain: float, sizes?: ints, mode: string = \\"\\", k: int = 0, table?: tensor> '
        "(x0: int32, x1?: float) -> (y0: int32, y1?: int32)"
    )
    assert signature in Path("mix/acme_top_mix.c").read_text()
    execute("cmake", "-GNinja", "-S", "mix", "-B", "build", CFLAGS="-Wall -Wextra -Werror")
    execute("cmake", "--build", "build")
    execute("build/acme_top_mix_test")
    assert "acme_top_mix(" in compile_model(MODEL, "--plugin-dir", "build").source

    kernel = Path("mix/acme_top_mix_kernel.c")
    kernel.write_text(kernel.read_text().replace("x0[i];", "x0[i] + 1;"))
    execute("cmake", "--build", "build")
    assert "y0[0] is 2, but 1 is expected" in execute("build/acme_top_mix_test", status=1).stdout


def test_refusals_write_nothing():
    said = onnxcc("new-plugin", "acme::TopMax", "mix", "--from", save_model(MODEL), status=1).stderr
    assert "did you mean 'acme::TopMix'?" in said and not Path("mix").exists()
    Path("CMakeLists.txt").write_text("mine")
    assert "exists already" in onnxcc("new-plugin", "acme::Op", ".", status=1).stderr
    assert not list(Path().glob("*.c")) and Path("CMakeLists.txt").read_text() == "mine"


@pytest.mark.skipif(SANITIZE, reason="the build of a third party has no sanitizer")
def test_the_code_in_the_manual_works():
    page = (ROOT / "docs/plugins.md").read_text()
    element, formula = re.findall(r"```c\n((?:#include <onnxcc|static ).*?)```", page, re.DOTALL)
    Path("element.c").write_text(element)
    Path("formula.c").write_text(f"""#include <onnxcc/plugin.h>
        {formula}
        static const occ_schema schema = {{"com.acme", "RowSums", "(x: float) -> (y: float)"}};
        OCC_PLUGIN({{&schema, 1, .define = row_sums}})""")
    for stem in ("element", "formula"):
        execute("cc", "-shared", "-fPIC", "-I", ROOT / "include", f"{stem}.c", "-o", f"{stem}.so")
    graph = "g (float[2,3] x) => (y) { s = com.acme.Softsign(x) y = com.acme.RowSums(s) }"
    x = random(2, 3)
    expected = [(x / (1 + abs(x))).sum(axis=1)]
    check(
        parse_model(graph, {"com.acme": 1}),
        {"x": x},
        options=["--plugin-dir", "."],
        expected=expected,
    )


@pytest.mark.skipif(SANITIZE, reason="the build of a third party has no sanitizer")
def test_a_model_in_a_cmake_project_links_the_library_that_its_kernel_needs():
    onnxcc("new-plugin", "acme::Copy", "a folder")
    Path("vendor.c").write_text("int vendor_zero(void) { return 0; }")
    execute("cc", "-c", "vendor.c")
    execute("ar", "rcs", "libvendor.a", "vendor.o")
    kernel, build = Path("a folder/acme_copy_kernel.c"), Path("a folder/CMakeLists.txt")
    code = kernel.read_text().replace("x0[i];", "x0[i] + vendor_zero();")
    kernel.write_text(f"#pragma onnxcc library vendor\nint vendor_zero(void);\n{code}")
    build.write_text(build.read_text().replace("KERNELS", "TEXT_KERNELS"))
    execute("cmake", "-GNinja", "-S", "a folder", "-B", "a build", LDFLAGS=f"-L{Path.cwd()}")
    execute("cmake", "--build", "a build")
    execute("a build/acme_copy_test")
