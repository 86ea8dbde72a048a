"""Each way to install onnxcc or build with it, from one unoptimised build of a git clone."""

import json
import os
import re
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import onnx
import pytest

from support import ROOT, parse_model, random
from support.data import run_c, save_data, small_network
from support.program import execute, save_model

APP = """cmake_minimum_required(VERSION 3.20)
project(app C)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)
{get_onnxcc}
add_executable(app main.c)
onnxcc_add_model(app "my net.onnx" NAME m OPTIONS --self-test data {options})
"""
MAIN = """#include "m.h"
int main(void) { static m_self_test_workspace memory; return m_self_test(&memory); }
"""
FOR_POWERPC = [
    "-DCMAKE_SYSTEM_NAME=Linux",
    "-DCMAKE_C_COMPILER=powerpc-linux-gnu-gcc",
    "-DCMAKE_EXE_LINKER_FLAGS=-static",
]


def build(source, *options, **environment):
    execute("cmake", "-GNinja", "-S", source, "-B", f"{source}/build", *options, **environment)
    execute("cmake", "--build", f"{source}/build")


def write_app(get_onnxcc, options=""):
    model, inputs = small_network()
    Path("app").mkdir()
    save_data(model, inputs).rename("app/data")
    onnx.save(model, "app/my net.onnx", save_as_external_data=True, location="weights.data")
    Path("app/main.c").write_text(MAIN)
    Path("app/CMakeLists.txt").write_text(APP.format(get_onnxcc=get_onnxcc, options=options))


def commit_the_sources(repository):
    for entry in ["cmake", "core", "docs", "include", "ops", "plugins", "python"]:
        shutil.copytree(ROOT / entry, repository / entry)
    for entry in ["CHANGELOG.md", "CMakeLists.txt", "README.md", "pyproject.toml"]:
        shutil.copy(ROOT / entry, repository)
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in ["init -b main", "add .", "commit -m sources"]:
        execute(*git, *command.split())


@dataclass
class Installed:
    prefixes: dict[str, Path]
    cross_compiled_app: Path


def install_everywhere():
    here = Path.cwd()
    commit_the_sources(here / "repository")
    write_app(f"""include(FetchContent)
        FetchContent_Declare(onnxcc GIT_REPOSITORY file://{here}/repository GIT_TAG main)
        FetchContent_MakeAvailable(onnxcc)""")
    build("app", *FOR_POWERPC, "-DONNXCC_HOST_OPTIONS=-DCMAKE_BUILD_TYPE=None")
    source, host = here / "app/build/_deps/onnxcc-src", here / "app/build/_deps/onnxcc-build/host"

    execute("cmake", "--install", host, "--prefix", here / "first")
    execute("cpack", "--config", host / "CPackConfig.cmake", "-B", here / "packages")
    execute("dpkg-deb", "--extract", *here.glob("packages/*.deb"), "deb")
    Path("tar").mkdir()
    execute("tar", "-xf", *here.glob("packages/*.tar.gz"), "-C", "tar", "--strip-components=1")
    pip = [sys.executable, "-m", "pip"]
    reusing = [f"-Cbuild-dir={host}", "-Ccmake.build-type=None"]
    execute(*pip, "wheel", "--no-deps", "-w", "packages", source, *reusing)
    audit = [sys.executable, "-m", "auditwheel", "repair", "--patcher", "none", "-w", "."]
    execute(*audit, *here.glob("packages/*.whl"))
    (wheel,) = here.glob("onnxcc-*-py3-none-manylinux*.whl")
    execute(sys.executable, "-m", "venv", "--without-pip", "venv")
    execute(*pip, "--python", "venv/bin/python", "install", "--no-compile", wheel)

    prefixes = {"deb": here / "deb/usr", "tar": here / "tar", "wheel": here / "venv"}
    prefixes["clone"] = Path("first").rename(here / "moved here")
    app = Path("app/build/app").rename(here / "for-powerpc")
    for folder in ["repository", "app", "packages"]:
        shutil.rmtree(folder)
    return Installed(prefixes, app)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("installed"))
        return install_everywhere()


@pytest.fixture
def prefix(installed):
    return installed.prefixes["clone"]


def test_fetch_content_serves_a_cross_compiled_app_with_lto(installed):
    execute("qemu-ppc", installed.cross_compiled_app)


@pytest.mark.parametrize("way", ["deb", "tar", "wheel", "clone"])
def test_it_runs_a_model_and_a_new_plugin(installed, way):
    program = installed.prefixes[way] / "bin/onnxcc"
    execute(program, "new-plugin", "com.acme::Copy", "copy")
    build("copy")
    assert "100% tests passed" in execute("ctest", "--test-dir", "copy/build").stdout

    x, opsets = {"x": random(5)}, {"": 21, "com.acme": 1}
    model = parse_model("g (float[5] x) => (y) { r = Relu(x) y = com.acme.Copy(r) }", opsets)
    data = save_data(parse_model("g (float[5] x) => (y) { y = Relu(x) }"), x)
    execute(program, "verify", save_model(model), "--data", data, "--plugin-dir", "copy/build")


@pytest.mark.parametrize("way", ["deb", "tar", "wheel", "clone"])
def test_it_has_the_changelog_and_the_notices(installed, way):
    (docs,) = installed.prefixes[way].glob("**/share/doc/onnxcc")
    assert (docs / "CHANGELOG.md").read_text() == (ROOT / "CHANGELOG.md").read_text()
    licences = re.findall(r"\((notices/.*?)\)", (docs / "notices.md").read_text())
    assert licences and all((docs / each).stat().st_size for each in licences)


def test_the_wheel_needs_only_the_c_library(installed):
    (package,) = installed.prefixes["wheel"].glob("lib/*/site-packages/onnxcc")
    for program in ("bin/onnxcc", "libexec/onnxcc-embed", "lib/onnxcc/plugins/cpu.so"):
        found = re.findall(r"(\S+) => (\S+)", execute("ldd", package / program).stdout)
        outside = {name for name, path in found if not path.startswith(str(package))}
        assert found and outside <= {"libc.so.6", "libm.so.6", "libdl.so.2", "libgcc_s.so.1"}


@pytest.mark.parametrize("language", ["python", "sh", "cmake"])
def test_the_readmes_ways_in(installed, language, monkeypatch):
    code = re.search(f"(?s)```{language}\n(.*?)```", (ROOT / "README.md").read_text())[1]
    shutil.copytree(ROOT / "examples/digits", ".", dirs_exist_ok=True)
    monkeypatch.setenv("PATH", f"{installed.prefixes['wheel']}/bin:{os.environ['PATH']}")
    monkeypatch.setenv("ONNXCC_CACHE", "cache")
    monkeypatch.setenv("CFLAGS", "-O0")
    if language == "cmake":
        start = "cmake_minimum_required(VERSION 3.20)\nproject(digits C)\n"
        Path("CMakeLists.txt").write_text(start + code)
        build(".")
        language, code = "sh", "build/digits < sample.txt"
    assert "The digit is 8" in execute(language, "-c", code).stdout


def test_find_package_with_lto_rebuilds_when_external_data_changes(prefix):
    write_app("find_package(onnxcc 0.1 REQUIRED)", "--weights embed --target native")
    build("app", f"-DCMAKE_PREFIX_PATH={prefix}")
    execute("app/build/app")
    assert "no work to do" in execute("cmake", "--build", "app/build").stdout
    Path("app/weights.data").write_bytes(bytes(Path("app/weights.data").stat().st_size))
    execute("cmake", "--build", "app/build")
    execute("app/build/app", status=255)


@pytest.mark.parametrize(
    ("setting", "levels"),
    [
        ("", ["-O2"]),
        ("set(CMAKE_BUILD_TYPE Debug)", []),
        ("set(CMAKE_C_FLAGS -O1)", ["-O1"]),
        ("add_compile_options(-Os)", ["-Os"]),
    ],
)
def test_the_model_is_optimised_unless_the_project_chooses(prefix, setting, levels):
    write_app(f"find_package(onnxcc REQUIRED)\n{setting}")
    options = [f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
    execute("cmake", "-GNinja", "-S", "app", "-B", "built", *options, CFLAGS="")
    entries = json.loads(Path("built/compile_commands.json").read_text())
    (command,) = (each["command"] for each in entries if each["file"].endswith("/m.c"))
    command = re.sub(r"@(\S+)", lambda found: Path(found[1]).read_text(), command)
    assert re.findall(r"(?<= )-O\w*", command) == levels


def test_a_cxx_project_whose_weights_file_gets_another_name(prefix):
    write_app("find_package(onnxcc REQUIRED)", "--weights embed")
    onnx.save(small_network()[0], "app/my net.onnx", save_as_external_data=True, location="m.bin")
    Path("app/main.c").rename("app/main.cpp")
    script = Path("app/CMakeLists.txt")
    script.write_text(script.read_text().replace("app C", "app CXX").replace("main.c", "main.cpp"))
    build("app", f"-DCMAKE_PREFIX_PATH={prefix}")
    assert Path("app/build/app.models/m.weights.bin").exists()
    execute("app/build/app")


def test_a_build_folder_whose_name_make_would_misread(prefix):
    write_app("find_package(onnxcc REQUIRED)")
    execute("cmake", "-GNinja", "-S", "app", "-B", "a%2Fb=c", f"-DCMAKE_PREFIX_PATH={prefix}")
    execute("cmake", "--build", "a%2Fb=c")
    assert "no work to do" in execute("cmake", "--build", "a%2Fb=c").stdout


def test_find_package_for_bare_metal(prefix):
    write_app("find_package(onnxcc REQUIRED)", "--program-memory")
    avr = ["-DCMAKE_SYSTEM_NAME=Generic", "-DCMAKE_C_COMPILER=avr-gcc", "-Werror=dev"]
    build("app", f"-DCMAKE_PREFIX_PATH={prefix}", *avr, CFLAGS="-mmcu=atmega1284p")
    assert "elf32-avr" in execute("avr-objdump", "-f", "app/build/app").stdout


def test_pkg_config_links_the_library(installed):
    library = installed.prefixes["tar"] / "lib"
    query = ["pkg-config", "--cflags", "--libs", "onnxcc"]
    flags = execute(*query, PKG_CONFIG_PATH=f"{library}/pkgconfig").stdout.split()
    main = f"""#include <onnxcc/onnxcc.h>
        int main(void) {{
            return onnxcc_compile(onnxcc_new(), "{save_model(small_network()[0])}", "m.c");
        }}"""
    run_c(main, *flags, f"-Wl,-rpath,{library}")
    assert "m_run(" in Path("m.h").read_text()


def test_the_man_page(prefix):
    done = execute("man", "--warnings", "-l", prefix / "share/man/man1/onnxcc.1", LC_ALL="C")
    assert "--state IN=OUT" in done.stdout and done.stderr == ""


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("ver", "verify"), ("bench --se", "--seconds"), ("m --se", "--self-test")],
)
def test_completion(prefix, typed, offered):
    bash = f"""source "$0"; COMP_WORDS=(onnxcc {typed}); COMP_CWORD={len(typed.split())}
        _onnxcc; echo "${{COMPREPLY[@]}}" """
    script = prefix / "share/bash-completion/completions/onnxcc"
    assert execute("bash", "-c", bash, script).stdout.split() == [offered]

    zsh = f"""zmodload zsh/zpty
        zpty shell zsh -fi
        zpty -w shell 'fpath=("$FUNCTIONS" $fpath); autoload compinit; compinit -uD'
        zpty -w shell $'onnxcc {typed}\\t\\C-aecho completed: \\nexit'
        zpty -r shell"""
    functions = os.fspath(prefix / "share/zsh/site-functions")
    line = f"completed: onnxcc {' '.join([*typed.split()[:-1], offered])}"
    assert line in execute("zsh", "-fc", zsh, FUNCTIONS=functions, TERM="vt100").stdout
