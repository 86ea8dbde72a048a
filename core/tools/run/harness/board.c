/* What comes before harness.c on an emulated board: start-up, the command line and a count of the
 * instructions. The C library reaches the host's files through semihosting. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ON_BOARD

int harness_main(int argc, char **argv);

#ifdef __riscv
static uint32_t board_ticks(void) {
    uint32_t retired;
    __asm__ volatile(".insn i 0x73, 2, %0, x0, 0xc02 - 0x1000" : "=r"(retired)); /* rdinstret */
    return retired;
}

int sys_semihost_get_cmdline(char *line, int size);
#define get_command_line sys_semihost_get_cmdline
#else
static uint32_t board_ticks(void) {
    return *(volatile uint32_t *)BOARD_COUNTER;
}

static void get_command_line(char *line, int size) {
    const uintptr_t block[] = {(uintptr_t)line, (uintptr_t)size};
    register int operation __asm__("r0") = 0x15;
    register const void *argument __asm__("r1") = block;
    __asm__ volatile("bkpt 0xab" : "+r"(operation) : "r"(argument) : "memory");
}

void initialise_monitor_handles(void);
int main(void);

static void fault(void) {
    (void)fputs("the CPU faulted\n", stderr);
    _Exit(1);
}

/* The emulator has loaded the data and cleared the rest. */
static void reset(void) {
#if __ARM_ARCH_ISA_THUMB < 2
    *(volatile uint32_t *)0xe000ed14 |= 8; /* a larger core stands in, and must trap as they do */
#endif
#ifdef __ARM_FP
    *(volatile uint32_t *)0xe000ed88 |= UINT32_C(0xf) << 20; /* the FPU, and Helium */
#endif
    __asm__ volatile("dsb\n isb" ::: "memory");
    initialise_monitor_handles();
    _Exit(main());
}

/* The C library would take this from the start-up files. */
void _fini(void) {}

__attribute__((section(".vectors"))) const struct {
    uintptr_t stack;
    void (*handlers[6])(void);
} board_vectors = {BOARD_STACK, {reset, fault, fault, fault, fault, fault}};
#endif

int main(void) {
    static char line[256];
    char *words[8];
    int count = 0;
    get_command_line(line, sizeof line);
    for (char *word = strtok(line, " "); word && count < 8; word = strtok(NULL, " "))
        words[count++] = word;
    return harness_main(count, words);
}

#define main harness_main
#define posix_memalign(to, alignment, size) (!(*(to) = malloc(size)))
