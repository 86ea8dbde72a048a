#include "tools/run/boards.h"

#include <string.h>

#include "tools/run/program.h"

/* All but the vectors goes into the board's largest RAM. Its counter ticks `ticks` times in 100
 * instructions, each of which takes 128 ns. */
#define ARM_BOARD(name, ram, ram_end, counter, ticks)                                              \
    {                                                                                              \
        .compiler = "arm-none-eabi-gcc",                                                           \
        .compiler_packages = "gcc-arm-none-eabi and libnewlib-arm-none-eabi",                      \
        .flags =                                                                                   \
            "--specs=rdimon.specs -nostartfiles -Wl,--section-start=.vectors=0,-e,board_vectors "  \
            "-Wl,-Ttext-segment=" ram " -DBOARD_STACK=" ram_end " -DBOARD_COUNTER=" counter        \
            " -DBOARD_TICKS=" ticks,                                                               \
        .emulator = "qemu-system-arm", .emulator_package = "qemu-system-arm",                      \
        .machine = "-M " name " -icount shift=7,align=off,sleep=off"                               \
    }
#define MPS2(name, ram, ram_end) ARM_BOARD(name, ram, ram_end, "0x40028018", "320")

static const board m3 = MPS2("mps2-an385", "0x21000000", "0x22000000");
static const board m4 = MPS2("mps2-an386", "0x21000000", "0x22000000");
static const board m7 = MPS2("mps2-an500", "0x60000000", "0x61000000");
static const board m55 = ARM_BOARD("mps3-an547", "0x60000000", "0x70000000", "0x49302018", "256");
static const board riscv = {
    .compiler = "riscv64-unknown-elf-gcc",
    .compiler_packages = "gcc-riscv64-unknown-elf and picolibc-riscv64-unknown-elf",
    .flags = "--specs=picolibc.specs --oslib=semihost --crt0=semihost -DBOARD_TICKS=100 "
             "-Wl,--defsym=__flash=0x80000000,--defsym=__flash_size=0x2000000 "
             "-Wl,--defsym=__ram=0x82000000,--defsym=__ram_size=0x6000000 "
             "-Wl,--defsym=__stack_size=0x10000",
    .emulator = "qemu-system-riscv32",
    .emulator_package = "qemu-system-misc",
    .machine = "-M virt -bios none -icount shift=0,align=off,sleep=off"};

/* A core with no board of its own runs on one that has all its instructions. */
const board *board_for(const char *target_flags) {
    static const struct {
        const char *flag;
        const board *where;
    } boards[] = {{"-mcpu=cortex-m23", &m55}, {"-mcpu=cortex-m33", &m55},
                  {"-mcpu=cortex-m35", &m55}, {"-mcpu=cortex-m5", &m55},
                  {"-mcpu=cortex-m85", &m55}, {"-march=armv8.1-m", &m55},
                  {"-mcpu=cortex-m4", &m4},   {"-mcpu=cortex-m7", &m7},
                  {"-mcpu=cortex-m", &m3},    {"-march=rv32", &riscv}};
    for (size_t i = 0; i < COUNT_OF(boards); i++)
        if (strstr(target_flags, boards[i].flag))
            return boards[i].where;
    return NULL;
}

void run_on_board(const scratch *folder, const board *where, const char *program,
                  word_list arguments) {
    context *ctx = folder->ctx;
    const char *hosting = "enable=on,target=native,arg=program";
    EACH (each, arguments)
        hosting = format(ctx, "%s,arg=%s", hosting, *each);
    word_list command = {0};
    add_words(ctx, &command,
              format(ctx,
                     "%s %s -nic none -display none -monitor none -serial none "
                     "-semihosting-config %s -kernel %s",
                     where->emulator, where->machine, hosting, basename(program)));
    /* The emulator warns that the board's network chip is not connected. */
    execute_quietly(folder, command,
                    format(ctx, "the model under QEMU (Debian's %s)", where->emulator_package));
}
