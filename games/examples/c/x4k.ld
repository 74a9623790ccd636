/* Code, constants and initial values count against the budget. The console loads each section
 * where it is linked, zeroes the rest of RAM, and calls _start. */
ENTRY(_start)
SECTIONS {
    . = 0x2000;
    .text : { *(.text*) *(.rodata*) }
    . = 0x6000;
    .data : { *(.data*) }
    .bss : { *(.bss*) *(COMMON) }
    . = 0x400000;
    .assets : { KEEP(*(.assets*)) }
    /DISCARD/ : { *(.note*) *(.comment) *(.eh_frame*) }
}
