/* What the scenes of special priority and translucency share. */
#include "scene.h"

enum { EFFECT = 0x1000, TRANSLUCENT = 0x0800, MARK_BY_VALUE = 0x0400 };
enum { BLEND_GRAPHICS = 0x0200, BLEND_TEXT = 0x0100 };

/* Upright bars of the values 2-15 on page 0, whose odd values are marked.
 * They cross level bars of page 1 at the top, then of text, then sprites. */
static void draw_crossing_bars(void)
{
    init(&MODE_256x256, GFX_16);
    make_patterns_16(0, 15);
    for (u16 n = 0; n < 14; n++) {
        use_page(0, 512);
        gfx_rect(16 + n * 16, 8, 12, 240, 2 + n);
        use_page(1, 512);
        gfx_rect(8, 16 + n * 6, 240, 5, 2 + n);
        text_rect(8, 112 + n * 6, 240, 5, 1 + n);
        put_sprite(n, 20 + n * 16, 210 + n, CELL(n, n, 0), 3);
    }
    BG_CONTROL = BG_DISPLAY;
}
