/* What the 15 kHz scenes share. */
#include "scene.h"

/* Sets a mode of 240 lines a field, and draws graphics, text and sprites in it. */
static void draw_at_15_khz(const struct mode *mode, u16 cells)
{
    static const u16 vertical[4] = { 259, 2, 16, 256 };

    init(mode, GFX_16);
    for (u16 i = 0; i < 4; i++)
        CRTC[4 + i] = vertical[i];
    BG_VDISP = vertical[2];
    if (mode->r20 == 0)
        BG_HTOTAL = mode->horizontal[0];

    make_patterns_16(0, 15);
    use_page(0, 512);
    draw_chart(gfx_rect, cells, cells, 0, 0);
    scroll_gfx(0, 1, 0, 3);
    for (u16 n = 0; n < 14; n++) {
        text_rect(8 + n * 17, 180 + n, 12, 1 + n, 1 + n);
        put_sprite(n, 8 + n * 17, 100 + n, CELL(n, n, n), 3);
    }
    BG_CONTROL = BG_DISPLAY;
    VC_ENABLE = SHOW_SPRITES | SHOW_TEXT | SHOW_PAGES;
}
