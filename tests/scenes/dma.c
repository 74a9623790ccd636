/* Bands of a picture that only DMA draws: each size, both directions, counting
 * up, down and not at all, both rates, and both kinds of chain. */
#include "dma.h"

struct entry { const u16 *address; u16 count; } __attribute__((packed, aligned(2)));
struct link { struct entry entry; const struct link *next; } __attribute__((packed, aligned(2)));

static u16 ramp[256];
static const struct entry array[] = {{ramp + 200, 56}, {ramp, 100}, {ramp + 50, 100}};
static const struct link last = {{ramp + 10, 156}, 0}, first = {{ramp + 150, 100}, &last};

static void scene(void)
{
    volatile struct channel *dma = &DMA[2];
    init(&MODE_256x256, GFX_256);
    for (u16 i = 0; i < 256; i++) {
        ramp[i] = i;
        GFX_PALETTE[i] = RGB(i & 31, i >> 3, 31 - (i >> 3));
    }
    for (u16 y = 0; y < 256; y++) {
        volatile u16 *row = GFX_PAGE(0) + ((u32)y << 9);
        switch (y >> 5) {
        case 0: start(dma, 8, 0x11, 5, ramp, row, 256); break;
        case 1: start(dma, 8, 0x21, 9, ramp + 254, row, 128); break;
        case 2: start(dma, 8, 0x01, 5, ramp + y, row, 300); break;
        case 3: start(dma, 8, 0x11, 1, ramp + y, row, y); break;
        case 4: start(dma, 8, 0x91, 6, row, ramp + 255, 256); break;
        case 5: start(dma, 0x88, 0x20, 5, ramp, row + y - 160, 100); break;
        case 6:
            dma->base = array;
            dma->base_count = 3;
            start(dma, 8, 0x19, 5, 0, row, 0);
            break;
        case 7:
            dma->base = &first;
            start(dma, 8, 0x1d, 5, 0, row, 0);
            break;
        }
        finish(dma);
    }
    use_page(0, 256);
    VC_ENABLE = SHOW_PAGES;
}
