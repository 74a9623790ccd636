/* 256x240 at 15 kHz. */
#include "television.h"

static void scene(void)
{
    static const struct mode mode = { { 37, 1, 0, 32 }, 0x00, 0 };
    draw_at_15_khz(&mode, 4);
}
