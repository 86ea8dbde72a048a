"""The Cortex-M targets on emulated boards. Each program is the model's own self-test."""

import os
import re
from pathlib import Path

import numpy as np
import pytest

from support import ROOT, Compiled, onnxcc
from support.data import save_data
from support.nets import Net, QuantisedNet, functions_of
from support.program import STRICT_FLAGS, execute, save_model
from support.quantised_layers import (
    add_convs,
    add_dense_layers,
    add_qoperators,
    add_stack,
    random_chain,
)

BOARD = ROOT / "examples/firmware"
MACHINES = {"cortex-m4": "mps2-an386", "cortex-m55": "mps3-an547"}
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
on_both_cores = pytest.mark.parametrize("target", MACHINES)


def run_on_board(net, target, *options, cc=GCC, sizes=None):
    """Gives the functions that the code defines, and the symbols that it needs."""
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


@on_both_cores
@pytest.mark.parametrize("seed", [0, 1])
def test_layers_are_within_one_step(target, seed):
    net = QuantisedNet(seed, symmetric=seed > 0)
    add_convs(net, 12, widths=(1, 3, 8, 17, 35), groups=(1, 1, 1, 1, 2))
    add_dense_layers(net, largest=70)
    add_qoperators(net)
    functions, _ = run_on_board(net, target, "--atol", 1, cc=[GCC, CLANG][seed])
    assert {"cortex_conv", "cortex_dense", "cortex_depthwise"} <= functions


@on_both_cores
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
    assert {"cortex_max_pool", "cortex_average_pool", "cortex_add"} <= functions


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
    assert "cortex_conv" in functions
    cpu = re.search(r'CFLAGS "(.*)"', Path("m.h").read_text())[1].split()
    assert "need little-endian" in execute(*cc, *cpu, "-mbig-endian", "-E", "m.c", status=1).stderr


@on_both_cores
def test_a_network_in_little_ram(target):
    net = QuantisedNet(symmetric=True)
    add_stack(net)
    run_on_board(net, target, "--io-in-workspace", "--max-ram", 6500, "--atol", 2)
    assert int(re.search(r"M_WORKSPACE_BYTES (\d+)", Path("m.h").read_text())[1]) <= 6500


@on_both_cores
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


@on_both_cores
def test_the_firmware_example(target):
    said = execute(BOARD / "run", target, EXAMPLE_FOLDER=str(Path.cwd())).stdout
    assert "The digit is 8, with a probability of " in said
