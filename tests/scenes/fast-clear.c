/* 256x256: a fast clear of pages 0 and 2 at scroll (64, 96). The pages are
 * then scrolled back, so that the cleared area's corner is in the picture. */
#include "scene.h"

static void scene(void)
{
    init(&MODE_256x256, GFX_16);
    for (u16 page = 0; page < 4; page++) {
        use_page(page, 512);
        for (u16 n = 0; n < 16; n++)
            gfx_rect(n * 16 + page * 4, 0, 3, 256, 1 + page);
    }
    scroll_gfx(0, 4, 64, 96);
    CRTC_ACCESS = 5;
    CRTC_OPERATION = 2;
    for (u16 n = 0; n < 3; n++)
        wait_fall(GPIP_VDISP);
    scroll_gfx(0, 4, 0, 0);
    VC_ENABLE = SHOW_PAGES;
}
