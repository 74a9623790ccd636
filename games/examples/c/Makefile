# Builds game.elf from every C file here, with Debian's gcc-m68k-linux-gnu.

CC = m68k-linux-gnu-gcc
CFLAGS = -Os -g -Wall -Wextra -fomit-frame-pointer
# A 68000 cannot use a word at an odd address. gcc for Linux takes no notice of -mstrict-align, so the
# two passes that join bytes into words are switched off too.
MACHINE = -m68000 -mstrict-align -fno-store-merging -fno-expensive-optimizations -ffreestanding
LINK = -ffunction-sections -fdata-sections -nostdlib -static -Wl,--gc-sections,--build-id=none,-z,noexecstack -T x4k.ld

game.elf: $(wildcard *.c *.h) x4k.ld Makefile
	$(CC) $(MACHINE) $(CFLAGS) $(LINK) $(filter %.c,$^) -o $@

run: game.elf
	x4k run game.elf

clean:
	rm -f game.elf

.PHONY: run clean
