"""The targets for microcontrollers, on emulated boards."""

import json
import os
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

from support import ROOT, Compiled, check, compile_model, onnxcc, parse_model, random, refusal
from support.data import save_data
from support.front_ends import add_amplifier, add_cell, add_mfcc
from support.nets import Net, QuantisedNet, functions_of
from support.program import STRICT_FLAGS, execute, save_model
from support.quantised_layers import (
    add_convs,
    add_dense_layers,
    add_qoperators,
    add_shared_products,
    add_stack,
    random_chain,
)

BOARD = ROOT / "examples/firmware"
MACHINES = {"cortex-m0plus": "mps2-an385", "cortex-m4": "mps2-an386", "cortex-m55": "mps3-an547"}
MAIN = """#include "m.h"
int main(void) { static m_self_test_workspace memory; return m_self_test(&memory); }
"""
HOOKS = """#define HOOK __attribute__((no_instrument_function, no_stack_protector)) void
unsigned long __stack_chk_guard = 0x5a5a5a00;
HOOK __stack_chk_fail(void) { __builtin_trap(); }
HOOK __cyg_profile_func_enter(void *to, void *from) { (void)to, (void)from; }
HOOK __cyg_profile_func_exit(void *to, void *from) { (void)to, (void)from; }
"""
GCC = ["arm-none-eabi-gcc", "-O2"]
CLANG = [
    "clang",
    "--target=arm-none-eabi",
    "-isystem",
    "/usr/include/newlib",
    "-fshort-enums",
    "-O1",
]
on_both_cores = pytest.mark.parametrize("target", ["cortex-m4", "cortex-m55"])
on_arm_cores = pytest.mark.parametrize("target", MACHINES)
on_all_cores = pytest.mark.parametrize("target", [*MACHINES, "rv32"])
SMALL = parse_model("g (float[n,40] x) => (y) { h = MatMul(x, w) y = Relu(h) }", w=random(40, 30))


def run_on_board(net, target, *options, cc=GCC, sizes=None):
    """Runs the self-test. Gives the functions that the code defines, and the symbols it needs."""
    model, data = net.model(sizes or {}), net.feed(sizes or {})
    options = ["--target", target, "--self-test", save_data(model, data), *options]
    onnxcc(save_model(model), "-o", "m.c", *options)
    Path("main.c").write_text(MAIN)
    cpu = re.search(r'CFLAGS "(.*)"', Path("m.h").read_text())[1].split()
    execute(*cc, *STRICT_FLAGS.split(), *cpu, "-c", "m.c")
    linking = ["-nostartfiles", "-T", BOARD / "board.ld", "-lm"]
    execute(*GCC, *cpu, "main.c", BOARD / "board.c", "m.o", *linking, "-o", "main.elf")
    execute(
        *f"qemu-system-arm -M {MACHINES[target]} -nic none -display none -monitor none".split(),
        *[
            "-serial",
            "none",
            "-semihosting-config",
            "enable=on,target=native",
            "-kernel",
            "main.elf",
        ],
    )
    return functions_of(Compiled(Path("m.c"))), execute("arm-none-eabi-nm", "-u", "m.o").stdout


def add_layers(net):
    add_convs(net, 12, widths=(1, 3, 8, 17, 35), groups=(1, 1, 1, 1, 2))
    add_dense_layers(net, largest=70)
    add_shared_products(net, 3)
    for dtype in (np.int8, np.uint8) if 8 in net.bits else (np.int16, np.uint16):
        x = net.op("DequantizeLinear", *net.coded_input(1, 19, 6, 5, dtype=dtype))
        net.output(net.conv(x, 19, 1, 3, 3, group=19, pads=[1, 1, 1, 1]))


@on_all_cores
@pytest.mark.parametrize("bits", [8, 16])
def test_layers_are_within_one_step(target, bits):
    net = QuantisedNet(symmetric=True, bits=[bits])
    add_layers(net)
    functions = functions_of(net.check_steps("--target", target))
    suffix = "_16" if bits == 16 else ""
    assert {
        f"mcu_conv{suffix}",
        f"mcu_dense{suffix}",
    } <= functions or "mcu_dense_folded" in functions
    assert {f"mcu_depthwise_int{bits}", f"mcu_depthwise_uint{bits}"} <= functions


@on_arm_cores
def test_layers_under_clang(target):
    net = QuantisedNet(1)
    add_layers(net)
    add_qoperators(net)
    functions, _ = run_on_board(net, target, "--atol", 1, cc=CLANG)
    assert {"mcu_conv", "plain_conv"} <= functions


@on_all_cores
def test_products_at_the_ends_of_their_range(target):
    """Cores that put two products into one word have no bit to spare for these."""
    net = QuantisedNet()
    for pattern in ([-128], [127], [-127], [127, -128, -128, 127], [-128, 5, 127]):
        w = np.resize(np.int8(pattern), (5, 600)).T
        for rows in (1, 5):
            x = net.input(rows, 600)
            net.types[x] = np.int8
            x = net.op("DequantizeLinear", x, net.constant(1))
            y = net.op(
                "MatMul", x, net.op("DequantizeLinear", net.constant(w, np.int8), net.constant(1))
            )
            net.outputs.append(
                net.op("QuantizeLinear", y, net.constant(83001), net.constant(0, np.int8))
            )
    feeds = [
        {name: np.resize(np.int8(codes), x.shape) for name, x in net.feed({}).items()}
        for codes in ([-128], [127], [-128, 127, 127, -128, -128, 0, 3])
    ]
    check(net.model({}), *feeds, options=["--target", target], atol=0, rtol=0)


def test_layers_that_share_weights_store_them_once():
    def weight_bytes(count):
        net = QuantisedNet(symmetric=True)
        add_shared_products(net, count)
        return int(
            re.search(r"weights +(\d+)", compile_model(net.model({}), "--target", "m4").summary)[1]
        )

    assert weight_bytes(12) <= weight_bytes(3) + 3 * 4 * 70  # each third has a bias


@on_arm_cores
def test_pools_sums_and_coarse_scales(target):
    net = QuantisedNet(symmetric=True)
    window = {"kernel_shape": [3, 2], "strides": [2, 1], "pads": [1, 1, 1, 0]}
    for channels in (8, 13):
        for dtype in (np.int8, np.uint8):
            x = net.coded_input(1, channels, 7, 6, dtype=dtype)[0]
            net.outputs.append(net.op("MaxPool", x, **window))
        for counts_pads in (0, 1):
            x = net.real_input(2, channels, 7, 6)
            net.output(net.op("AveragePool", x, count_include_pad=counts_pads, **window), 0.009)
        net.output(net.op("GlobalAveragePool", net.real_input(1, channels, 5, 9)), 0.05)
        for op in ("Add", "Sub"):
            y = net.op(op, net.real_input(1, channels, 3, 5), net.real_input(1, channels, 3, 5))
            net.output(net.op("Relu", y) if channels > 8 else y)
        for group in (1, channels):  # factors above a half
            w = net.constant(net.codes((channels, channels // group, 1, 1), np.int8, 2), np.int8)
            w = net.op("DequantizeLinear", w, net.constant(0.9))
            net.output(net.op("Conv", net.real_input(1, channels, 4, 4), w, group=group))
    functions, _ = run_on_board(net, target, "--atol", 1, cc=[GCC[0], "-O0"])
    assert {"mcu_max_pool", "mcu_average_pool", "mcu_add"} <= functions


@on_both_cores
@pytest.mark.parametrize("cc", [GCC, CLANG], ids=["gcc", "clang"])
def test_guards_and_probes_leave_the_assembly_alone(target, cc):
    net = QuantisedNet(symmetric=True)
    net.output(net.conv(net.real_input(1, 8, 6, 6), 8, 8, 3, 3))
    net.outputs.append(net.op("Softmax", net.op("Sigmoid", net.input(3, 40))))
    Path("hooks.h").write_text(HOOKS)
    probes = ["-fstack-protector-all", "-finstrument-functions", "-fno-omit-frame-pointer"]
    flags = [*probes, "-ffast-math", "-include", "hooks.h"]
    functions, _ = run_on_board(net, target, "--atol", 1, cc=[*cc, *flags])
    assert "mcu_conv" in functions
    cpu = re.search(r'CFLAGS "(.*)"', Path("m.h").read_text())[1].split()
    assert "need little-endian" in execute(*cc, *cpu, "-mbig-endian", "-E", "m.c", status=1).stderr


@on_both_cores
def test_a_network_in_little_ram(target):
    net = QuantisedNet(symmetric=True)
    add_stack(net)
    run_on_board(net, target, "--io-in-workspace", "--max-ram", 6500, "--atol", 2)
    assert int(re.search(r"M_WORKSPACE_BYTES (\d+)", Path("m.h").read_text())[1]) <= 6500


@on_arm_cores
@pytest.mark.parametrize("seed", range(int(os.environ.get("ONNXCC_CHAINS", "2"))))
def test_random_chains_in_place(target, seed):
    run_on_board(random_chain(seed), target, "--io-in-workspace", "--atol", 2)


@on_both_cores
def test_floats_use_kernels_and_no_doubles(target):
    net = Net()
    x = net.relu6(net.conv(net.input(1, 5, "h", 18), 19, 5, 3, 3, pads=[1, 1, 1, 1]))
    y = net.silu(net.conv(x, 19, 1, 5, 5, group=19, pads=[2, 2, 2, 2]))
    y = net.op("AveragePool", net.op("Add", x, y), kernel_shape=[2, 2], strides=[2, 2])
    y = net.op("GlobalAveragePool", net.op("MaxPool", y, kernel_shape=[3, 3]))
    y = net.op("Gemm", net.op("Flatten", y), net.weights(19, 70, depth=19), net.weights(70))
    net.outputs.append(net.op("Softmax", net.op("Gelu", net.op("Tanh", y))))
    net.outputs.append(net.op("LayerNormalization", y, net.weights(70)))
    halves = net.op(
        "Cast", net.constant(net.feed({"h": 50})["x0"].reshape(90, 50), np.float16), to=1
    )
    net.outputs.append(net.op("MatMul", net.input(1, 90), halves))
    functions, needed = run_on_board(net, target, "--dim", "h=1..40", sizes={"h": 17})
    assert {"conv", "depthwise", "gemv", "narrow_gemm"} <= functions
    assert not re.search(r"__aeabi_(d|\w+2d)", needed)


@pytest.mark.parametrize("target", ["cortex-m4", "cortex-m55", "rv32"])
def test_front_ends_cells_and_pools_of_floats(target):
    net = Net()
    add_mfcc(net, 64, 500)
    add_amplifier(net, "LSTM", 20)
    net.outputs += add_cell(net, "GRU", (5, 1, 4), 7)
    x = net.input(1, 6, 1, 100)
    for channels, filters in ((6, 16), (16, 32)):
        x = net.op("Relu", net.conv(x, filters, channels, 1, 3, pads=[0, 1, 0, 1]))
        x = net.op("MaxPool", x, kernel_shape=[1, 2], strides=[1, 2])
    net.outputs.append(x)
    functions = {name.removeprefix("scalar_") for name in net.check(target)}
    assert {"occ_float_fft", "lstm_steps", "gru_steps", "move_floats"} <= functions


@on_all_cores
def test_clang_builds_wide_codes_and_cells_without_a_warning(target):
    net = QuantisedNet(symmetric=True, bits=[16])
    add_convs(net, 4, widths=(8,), groups=(1,))
    add_shared_products(net, 2)
    add_amplifier(net, "GRU", 20)
    compiled = compile_model(net.model({}), "--target", target)
    riscv = [
        "clang",
        "--target=riscv32",
        "-isystem",
        "/usr/lib/picolibc/riscv64-unknown-elf/include",
    ]
    execute(
        *(riscv if target == "rv32" else CLANG), *compiled.flags("-O0").split(), "-c", compiled.path
    )


def test_the_cores_own_exp_and_tanh():
    sizes = np.concatenate([np.geomspace(1e-30, 200, 3000), np.linspace(0, 104, 3000), [np.inf]])
    x = np.float32(np.concatenate([sizes, -sizes, [np.nan]]))
    model = parse_model(f"g (float[{len(x)}] x) => (a, b) {{ a = Exp(x) b = Tanh(x) }}")
    with np.errstate(over="ignore"):
        expected = [np.float32(f(x.astype(float))) for f in (np.exp, np.tanh)]
    options = ["--target", "cortex-m4"]
    compiled = check(model, {"x": x}, options=options, expected=expected, rtol=4e-7, atol=2e-45)
    assert {"scalar_exp", "scalar_tanh"} <= functions_of(compiled)


@pytest.mark.parametrize(
    "target", ["cortex-m3", "cortex-m7", "cortex-m23", "cortex-m33", "cortex-m85"]
)
def test_verify_finds_a_board_for_each_core(target):
    data = save_data(SMALL, {"x": random(3, 40)})
    options = ["--target", target, "--weights", "external"]
    done = onnxcc("verify", save_model(SMALL), "--data", data, *options)
    assert " ok " in done.stdout and not done.stderr


@pytest.mark.parametrize("target", ["cortex-m4", "rv32"])
def test_bench_counts_instructions_whatever_the_optimisation(target):
    net = QuantisedNet(symmetric=True)
    add_stack(net)
    arguments = ["bench", save_model(net.model({})), "--target", target]
    usual = json.loads(onnxcc(*arguments, "--json").stdout)
    assert usual["instructions"] == sum(step["instructions"] for step in usual["steps"])
    assert 0.5 < usual["instructions"] / usual["macs"] < 8
    said = onnxcc(*arguments, CFLAGS="-Og").stdout
    assert int(re.search(r"(\d+) instructions under QEMU", said)[1]) < 1.2 * usual["instructions"]


def test_a_missing_tool_is_named_with_its_package():
    arguments = ["bench", save_model(SMALL), "--target", "rv32"]
    assert "picolibc-riscv64-unknown-elf" in onnxcc(*arguments, status=1, PATH="").stderr
    compiler = shutil.which("riscv64-unknown-elf-gcc")
    said = onnxcc(*arguments, status=1, PATH="", ONNXCC_CROSS_CC=compiler).stderr
    assert "qemu-system-misc" in said


def test_chips_name_their_cores():
    names = {"RP2040": "cortex-m0plus", "Cortex_M4F": "cortex-m4", "stm32f103c8": "cortex-m3"}
    for name, core in {**names, "esp32-c3": "rv32", "esp32": "generic"}.items():
        assert f"for target {core}\n" in compile_model(SMALL, "--target", name).summary
    assert "did you mean 'cortex-m4'" in refusal(SMALL, "--target", "cortx-m4")
    assert "name the chip's core" in refusal(SMALL, "--target", "cortex-m5")


@pytest.mark.parametrize(("target", "word"), [("cortex-m0plus", "no"), ("cortex-m4", "left")])
def test_the_firmware_example(target, word):
    said = execute(BOARD / "run", target, word, EXAMPLE_FOLDER=str(Path.cwd())).stdout
    assert f'The word is "{word}", with a probability of ' in said
