/* 512x480 at 15 kHz, interlaced. */
#include "television.h"

static void scene(void)
{
    static const struct mode mode = { { 75, 3, 5, 69 }, 0x05, 0 };
    draw_at_15_khz(&mode, 8);
}
