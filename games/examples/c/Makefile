# Builds game.elf from every C file here, with Debian's gcc-m68k-linux-gnu.

CC = m68k-linux-gnu-gcc
CFLAGS = -Os -g -Wall -Wextra -fomit-frame-pointer
# Without -mstrict-align, gcc reads and writes words at odd addresses, which a 68000 cannot.
MACHINE = -m68000 -mstrict-align -ffreestanding -ffunction-sections -fdata-sections
LINK = -nostdlib -static -Wl,--gc-sections,--build-id=none,-z,noexecstack -T x4k.ld

game.elf: $(wildcard *.c *.h) x4k.ld Makefile
	$(CC) $(MACHINE) $(CFLAGS) $(LINK) $(filter %.c,$^) -o $@

run: game.elf
	x4k run game.elf

clean:
	rm -f game.elf

.PHONY: run clean
