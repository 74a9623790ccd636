/* 256x256: graphics in front, their marked dots blended with text and sprites. */
#include "effects.h"

static void scene(void)
{
    draw_crossing_bars();
    VC_PRIORITY = PLANES(1, 2, 0) | PAGES(0, 1, 2, 3);
    VC_ENABLE = EFFECT | TRANSLUCENT | MARK_BY_VALUE | BLEND_TEXT
        | SHOW_SPRITES | SHOW_TEXT | SHOW_PAGES;
}
