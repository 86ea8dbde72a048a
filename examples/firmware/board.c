/* Start-up, and output through semihosting. The program ends with the status that main gives. */
#include "board.h"

enum { WRITE_TEXT = 0x04, EXIT_WITH_STATUS = 0x20, APPLICATION_EXIT = 0x20026, CRASHED = 99 };

extern uint32_t data_load[], data_start[], data_end[], zeros_start[], zeros_end[], stack_top[];
int main(void);
void reset(void);

static void ask_host(int operation, const void *argument) {
    register int r0 __asm__("r0") = operation;
    register const void *r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

void board_print(const char *text) {
    ask_host(WRITE_TEXT, text);
}

void board_print_number(uint32_t number) {
    char digits[11] = "", *first = digits + 10;
    do
        *--first = (char)('0' + number % 10);
    while (number /= 10);
    board_print(first);
}

uint32_t board_ticks(void) {
#ifdef __ARM_FEATURE_MVE
    return *(volatile uint32_t *)0x49302018;
#else
    return *(volatile uint32_t *)0x40028018;
#endif
}

static void stop(int status) {
    const int32_t reason[] = {APPLICATION_EXIT, status};
    ask_host(EXIT_WITH_STATUS, reason);
}

static void fault(void) {
    board_print("the CPU faulted\n");
    stop(CRASHED);
}

void reset(void) {
#ifdef __ARM_FP
    volatile uint32_t *const coprocessor_access = (volatile uint32_t *)0xe000ed88;
    *coprocessor_access |= UINT32_C(0xf) << 20; /* the FPU, and Helium */
    __asm__ volatile("dsb\n isb" ::: "memory");
#endif
    for (volatile uint32_t *to = data_start, *from = data_load; to < data_end;)
        *to++ = *from++;
    for (volatile uint32_t *to = zeros_start; to < zeros_end;)
        *to++ = 0;
    stop(main());
}

__attribute__((section(".vectors"), used)) static const struct {
    uint32_t *stack;
    void (*handlers[6])(void);
} vectors = {stack_top, {reset, fault, fault, fault, fault, fault}};
