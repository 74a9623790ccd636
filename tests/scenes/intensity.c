/* 256x256: a ramp of each channel and of grey, without and then with the
 * intensity bit. Compared on all eight bits of each channel. */
#include "scene.h"

static void scene(void)
{
    static const u16 steps[4] = { RGB(1, 0, 0), RGB(0, 1, 0), RGB(0, 0, 1), RGB(1, 1, 1) };

    init(&MODE_256x256, GFX_256);
    use_page(0, 512);
    for (u16 row = 0; row < 8; row++)
        for (u16 level = 0, colour = row & 1; level < 32; level++, colour += steps[row >> 1]) {
            GFX_PALETTE[row << 5 | level] = colour;
            gfx_rect(level << 3, row << 5, 8, 32, row << 5 | level);
        }
    VC_ENABLE = SHOW_PAGES;
}
