/* 256x256: the marked dots of the front graphic page blended with the second. */
#include "effects.h"

static void scene(void)
{
    draw_crossing_bars();
    /* As programs do: no holes in the rear page, and colours in equal pairs.
     * The channels are even, because MAME halves them before it adds them. */
    use_page(1, 512);
    for (u16 n = 0; n < 14; n++)
        gfx_rect(0, n * 18, 256, 18, 2 + n);
    for (u16 n = 2; n < 16; n += 2)
        GFX_PALETTE[n] = GFX_PALETTE[n + 1] = GFX_PALETTE[n] & RGB(30, 30, 30);
    VC_ENABLE = EFFECT | TRANSLUCENT | MARK_BY_VALUE | BLEND_GRAPHICS
        | SHOW_SPRITES | SHOW_TEXT | SHOW_PAGES;
}
