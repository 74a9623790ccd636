/* 256x256: graphics at the back, but for their marked dots. */
#include "effects.h"

static void scene(void)
{
    draw_crossing_bars();
    VC_ENABLE = EFFECT | MARK_BY_VALUE | SHOW_SPRITES | SHOW_TEXT | SHOW_PAGES;
}
