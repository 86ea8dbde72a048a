/* What mps2-an385 (Cortex-M3), mps2-an386 (M4) and mps3-an547 (M55) all have. */
MEMORY {
    FLASH (rx) : ORIGIN = 0, LENGTH = 512K
    RAM (rw) : ORIGIN = 0x20000000, LENGTH = 512K
}

ENTRY(reset)

SECTIONS {
    .vectors : { KEEP(*(.vectors)) } > FLASH
    .text : { *(.text .text.*) } > FLASH
    .rodata : { *(.rodata .rodata.*) } > FLASH
    .ARM.exidx : { *(.ARM.exidx*) } > FLASH
    .data : ALIGN(4) {
        data_start = .;
        *(.data .data.*)
        data_end = ALIGN(4);
    } > RAM AT > FLASH
    data_load = LOADADDR(.data);
    .bss (NOLOAD) : ALIGN(4) {
        zeros_start = .;
        *(.bss .bss.* COMMON)
        zeros_end = ALIGN(4);
    } > RAM
    stack_top = ORIGIN(RAM) + LENGTH(RAM);
}
