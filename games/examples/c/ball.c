/* A ball that the stick moves. A prints its position; Start ends the run. */
#include "x4k.h"

static const char title[] X4K_ASSET = "HELLO FROM C";

void _start(void)
{
    short x = 184, y = 120;

    x4k_print(144, 16, title, sizeof title - 1);
    x4k_set_surface(X4K_SURFACE_PATTERNS(1, 1));
    x4k_set_ink(X4K_ORANGE);
    x4k_disc(8, 8, 7);
    X4K_SPRITE_PALETTE[X4K_ORANGE] = X4K_RGB(31, 16, 0);

    while (!(X4K_PAD_PRESSED[0] & X4K_START)) {
        x += X4K_PAD_X[0];
        y += X4K_PAD_Y[0];
        if (X4K_PAD_PRESSED[0] & X4K_A)
            X4K_TRACE = (x4k_u32)x << 16 | (x4k_u16)y;
        x4k_put_sprite(x, y, 1);
        x4k_present();
    }
    X4K_EXIT = 0;
}
