/* 256x256: text, graphics and sprites at contrast 6. */
#include "scene.h"

static void scene(void)
{
    init(&MODE_256x256, GFX_16);
    SYS_CONTRAST = 6;
    make_patterns_16(0, 15);
    use_page(0, 512);
    draw_chart(gfx_rect, 4, 4, 0, 0);
    for (u16 n = 0; n < 15; n++) {
        text_rect(8 + n * 16, 180, 12, 30, 1 + n);
        put_sprite(n, 8 + n * 16, 100 + n, CELL(n, n, 0), 3);
    }
    BG_CONTROL = BG_DISPLAY;
    VC_ENABLE = SHOW_SPRITES | SHOW_TEXT | SHOW_PAGES;
}
