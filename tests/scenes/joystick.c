/* 256x256: a lamp for each bit of the two joystick ports, bit 0 on the left.
 * It is red while the bit reads 0 (pressed), and otherwise green. */
#include "scene.h"

static void scene(void)
{
    init(&MODE_256x256, GFX_256);
    use_page(0, 512);
    for (u16 lamp = 0; lamp < 16; lamp++)
        gfx_rect(4 + (lamp & 7) * 32, 4 + (lamp >> 3) * 32, 24, 24, 1 + lamp);
    VC_ENABLE = SHOW_PAGES;
    REG8(0xe9a007) = 0x92; /* ports A and B in, C out */
    REG8(0xe9a005) = 0;
    for (;;) {
        wait_fall(GPIP_VDISP);
        u16 bits = REG8(0xe9a001) | REG8(0xe9a003) << 8;
        for (u16 lamp = 0; lamp < 16; lamp++)
            GFX_PALETTE[1 + lamp] = bits >> lamp & 1 ? RGB(0, 31, 0) : RGB(31, 0, 0);
    }
}
