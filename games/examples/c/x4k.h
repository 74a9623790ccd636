/* The x4k console for GNU C: its hardware, and its firmware's calls (see docs/firmware.md). */
#ifndef X4K_H
#define X4K_H

typedef unsigned char x4k_u8;
typedef unsigned short x4k_u16;
typedef unsigned long x4k_u32;

/* Two numbers with 16 bits of fraction. */
struct x4k_vector { long x, y; };
/* For x4k_set_crtc. */
struct x4k_crtc { x4k_u16 timing[9]; x4k_u8 r20, hrl, small_cells; };
/* For x4k_draw_picture_part. */
struct x4k_rect { short x, y, width, height; };
/* For x4k_put_sprites. */
struct x4k_placed { short x, y; x4k_u32 sprite; };
/* The size of the array of x4k_u16 that the per-line effects keep their tables in. */
#define X4K_ROWS_MEMORY_WORDS 8704

/* Puts a constant in the asset bank, outside the budget. */
#define X4K_ASSET __attribute__((section(".assets"), aligned(2)))
/* gcc copies any struct by words, so one of bytes alone needs this: struct X4K_EVEN cell { char x, y, z; }; */
#define X4K_EVEN __attribute__((aligned(2)))

#define X4K_BYTES(address) ((volatile x4k_u8 *)(address))
#define X4K_WORDS(address) ((volatile x4k_u16 *)(address))
#define X4K_SHORTS(address) ((volatile short *)(address))
#define X4K_LONGS(address) ((volatile x4k_u32 *)(address))

/* The hardware. */
#define X4K_GRAPHIC_MEMORY   X4K_WORDS(0xC00000) /* a word a dot; 512 x 512 to a page */
#define X4K_TEXT_MEMORY      X4K_WORDS(0xE00000) /* four planes of 1024 rows of 64 words */
#define X4K_CRTC             X4K_WORDS(0xE80000) /* [n] is Rn */
#define X4K_CRTC_OPERATION (*X4K_WORDS(0xE80480))
#define X4K_GRAPHIC_PALETTE  X4K_WORDS(0xE82000)
#define X4K_SPRITE_PALETTE   X4K_WORDS(0xE82200) /* 16 blocks of 16; the text plane uses the first */
#define X4K_VIDEO_LAYOUT   (*X4K_WORDS(0xE82400))
#define X4K_VIDEO_PRIORITY (*X4K_WORDS(0xE82500))
#define X4K_VIDEO_ENABLE   (*X4K_WORDS(0xE82600))
#define X4K_MFP(number)    (*X4K_BYTES(0xE88001 + 2 * (number)))
#define X4K_CONTRAST       (*X4K_BYTES(0xE8E001))
#define X4K_SYSTEM_CONTROL (*X4K_BYTES(0xE8E007)) /* bit 1 is HRL */
#define X4K_SAVE_UNLOCK    (*X4K_BYTES(0xE8E00D))
#define X4K_OPM_ADDRESS    (*X4K_BYTES(0xE90001))
#define X4K_OPM_DATA       (*X4K_BYTES(0xE90003))
#define X4K_MOUSE_CONTROL  (*X4K_BYTES(0xE98001))
#define X4K_MOUSE_DATA     (*X4K_BYTES(0xE98003))
#define X4K_JOYSTICK(port) (*X4K_BYTES(0xE9A001 + 2 * (port)))
#define X4K_SPRITE_TABLE     X4K_WORDS(0xEB0000) /* X, Y, tile and priority of each */
#define X4K_BG_SCROLL        X4K_WORDS(0xEB0800)
#define X4K_BG_CONTROL     (*X4K_WORDS(0xEB0808))
#define X4K_SPRITE_MODE      X4K_WORDS(0xEB080A) /* H-TOTAL, H-DISP, V-DISP, RES */
#define X4K_PATTERNS         X4K_WORDS(0xEB8000)
#define X4K_MAPS             X4K_WORDS(0xEBC000)
#define X4K_TRACE          (*X4K_LONGS(0xEC0000))
#define X4K_EXIT           (*X4K_WORDS(0xEC0004))
#define X4K_CHARACTER      (*X4K_BYTES(0xEC0006))
#define X4K_SEED           (*X4K_LONGS(0xEC0008))
#define X4K_TYPING         (*X4K_BYTES(0xEC000D))
#define X4K_SAVE_MEMORY      X4K_BYTES(0xED0000)

/* gcc 12 takes any address below 4096 for a null pointer. */
#pragma GCC diagnostic ignored "-Warray-bounds"

/* The firmware's status block. The pads' entries are arrays of two. */
#define X4K_FRAME_COUNT    (*X4K_WORDS(0x300))
#define X4K_DROPPED_FRAMES (*X4K_WORDS(0x302))
#define X4K_SCREEN_WIDTH   (*X4K_SHORTS(0x304))
#define X4K_SCREEN_HEIGHT  (*X4K_SHORTS(0x306))
#define X4K_PAD_HELD         X4K_BYTES(0x310)
#define X4K_PAD_PRESSED      X4K_BYTES(0x312)
#define X4K_PAD_REPEATED     X4K_BYTES(0x314)
#define X4K_PAD_RELEASED     X4K_BYTES(0x316)
#define X4K_PAD_X            X4K_SHORTS(0x318)
#define X4K_PAD_Y            X4K_SHORTS(0x31C)
#define X4K_PAD_STEP_X       X4K_SHORTS(0x320)
#define X4K_PAD_STEP_Y       X4K_SHORTS(0x324)
#define X4K_DEMO_PLAYING   (*X4K_BYTES(0x328))
#define X4K_ANY_PRESSED    (*X4K_BYTES(0x329))
#define X4K_KEY_PRESSED    (*X4K_BYTES(0x330))
#define X4K_KEY_REPEATED   (*X4K_BYTES(0x331))
#define X4K_KEY_TYPED      (*X4K_BYTES(0x332))
#define X4K_MOUSE_X        (*X4K_SHORTS(0x340))
#define X4K_MOUSE_Y        (*X4K_SHORTS(0x342))
#define X4K_MOUSE_HELD     (*X4K_BYTES(0x344))
#define X4K_MOUSE_PRESSED  (*X4K_BYTES(0x345))
#define X4K_MOUSE_RELEASED (*X4K_BYTES(0x346))
#define X4K_MOUSE_MOVED    (*X4K_BYTES(0x347))
#define X4K_KEY_HELD         X4K_BYTES(0x380)

enum { X4K_UP = 1, X4K_DOWN = 2, X4K_LEFT = 4, X4K_RIGHT = 8, X4K_A = 16, X4K_B = 32, X4K_START = 64, X4K_SELECT = 128 };
enum {
    X4K_CLEAR, X4K_BLACK, X4K_NAVY, X4K_BLUE, X4K_SKY, X4K_WHITE, X4K_YELLOW, X4K_ORANGE,
    X4K_RED, X4K_MAROON, X4K_PURPLE, X4K_PINK, X4K_LIME, X4K_GREEN, X4K_SILVER, X4K_SLATE
};

/* An opaque colour, from channels of 0 to 31. */
#define X4K_RGB(red, green, blue) ((green) << 11 | (red) << 6 | (blue) << 1 | 1)
#define X4K_SURFACE_TEXT 0
#define X4K_SURFACE_PAGE(page) (1 + (page))
#define X4K_SURFACE_PATTERNS(first, across) ((across) << 8 | (first))

/* Makes a call, after the assignments to its registers that follow its number. */
#define X4K_CALL(number, ...) X4K_CALL_FOR(d0, number, __VA_ARGS__)
#define X4K_CALL_FOR(result, number, ...) __extension__({                                    \
    register long d0 __asm__("d0"), d1 __asm__("d1"), d2 __asm__("d2");                      \
    register long d3 __asm__("d3"), d4 __asm__("d4"), d5 __asm__("d5");                      \
    register const void *a0 __asm__("a0"), *a1 __asm__("a1");                                \
    __asm__ volatile("" : X4K_REGISTERS("="));                                               \
    __VA_ARGS__;                                                                             \
    __asm__ volatile("jsr %c[entry].w" : X4K_REGISTERS("+")                                  \
                     : [entry] "i"(-0x8000L + 4 * (number)) : "memory", "cc");               \
    result;                                                                                  \
})
#define X4K_REGISTERS(use) \
    use "d"(d0), use "d"(d1), use "d"(d2), use "d"(d3), use "d"(d4), use "d"(d5), use "a"(a0), use "a"(a1)

/* Generated by `cargo xtask calls`: begin */

/* Frames */
static inline void x4k_take_charge(void) { X4K_CALL(0); }
static inline void x4k_present(void) { X4K_CALL(1); }
static inline void x4k_wait(x4k_u16 frames) { X4K_CALL(2, d0 = frames); }
static inline _Bool x4k_wait_for_press(x4k_u16 frames) { return (x4k_u8)X4K_CALL(3, d0 = frames); }
static inline _Bool x4k_pause_on_start(const void *notice) { return (x4k_u8)X4K_CALL(4, a0 = notice); }

/* The screen and its layers */
static inline void x4k_set_mode(x4k_u8 mode) { X4K_CALL(5, d0 = mode); }
static inline void x4k_set_crtc(const void *mode) { X4K_CALL(6, a0 = mode); }
static inline void x4k_set_depth(x4k_u8 depth) { X4K_CALL(7, d0 = depth); }
static inline void x4k_set_order(x4k_u8 order) { X4K_CALL(8, d0 = order); }
static inline void x4k_set_backdrop(x4k_u16 colour) { X4K_CALL(9, d0 = colour); }
static inline void x4k_clear_screen(void) { X4K_CALL(10); }
static inline void x4k_fade_out(void) { X4K_CALL(11); }
static inline void x4k_fade_in(void) { X4K_CALL(12); }
static inline void x4k_set_brightness(x4k_u8 level) { X4K_CALL(13, d0 = level); }
static inline void x4k_scroll(x4k_u8 layer, short x, short y) { X4K_CALL(14, d0 = layer, d1 = x, d2 = y); }
static inline void x4k_scroll_now(x4k_u8 layer, short x, short y) { X4K_CALL(15, d0 = layer, d1 = x, d2 = y); }
static inline void x4k_set_visible(x4k_u8 layer, _Bool visible) { X4K_CALL(16, d0 = layer, d1 = visible); }

/* Sprites */
static inline void x4k_put_sprite(short x, short y, x4k_u32 sprite) { X4K_CALL(17, d0 = x, d1 = y, d2 = sprite); }
static inline void x4k_put_sprite_centred(short x, short y, x4k_u32 sprite)
{
    X4K_CALL(18, d0 = x, d1 = y, d2 = sprite);
}
static inline void x4k_put_sprites(const void *sprites, x4k_u32 count) { X4K_CALL(123, a0 = sprites, d0 = count); }
static inline void x4k_put_any_sprite(short x, short y, x4k_u32 sprite) { X4K_CALL(118, d0 = x, d1 = y, d2 = sprite); }

/* Patterns */
static inline void x4k_load_patterns(const void *set) { X4K_CALL(19, a0 = set); }
static inline void x4k_load_some_patterns(const void *set, x4k_u16 from, x4k_u8 count, x4k_u8 to)
{
    X4K_CALL(20, a0 = set, d0 = from, d1 = count, d2 = to);
}

/* BG planes and maps */
static inline void x4k_put_tile(x4k_u8 plane, short column, short row, x4k_u16 tile)
{
    X4K_CALL(21, d0 = plane, d1 = column, d2 = row, d3 = tile);
}
static inline x4k_u16 x4k_get_tile(x4k_u8 plane, short column, short row)
{
    return X4K_CALL(22, d0 = plane, d1 = column, d2 = row);
}
static inline void x4k_fill_tiles(x4k_u8 plane, short column, short row, x4k_u8 across, x4k_u8 down, x4k_u16 tile)
{
    X4K_CALL(23, d0 = plane, d1 = column, d2 = row, d3 = across, d4 = down, d5 = tile);
}
static inline void x4k_put_tile_block(x4k_u8 plane, short column, short row, x4k_u8 across, x4k_u8 down, x4k_u16 first)
{
    X4K_CALL(24, d0 = plane, d1 = column, d2 = row, d3 = across, d4 = down, d5 = first);
}
static inline void x4k_clear_plane(x4k_u8 plane) { X4K_CALL(25, d0 = plane); }
static inline void x4k_show_map(x4k_u8 plane, const void *map) { X4K_CALL(26, d0 = plane, a0 = map); }
static inline void x4k_draw_map(x4k_u8 plane, const void *map, short column, short row)
{
    X4K_CALL(27, d0 = plane, a0 = map, d1 = column, d2 = row);
}
static inline void x4k_follow_map(x4k_u8 plane, const void *map, short x, short y)
{
    X4K_CALL(28, d0 = plane, a0 = map, d1 = x, d2 = y);
}
static inline x4k_u16 x4k_map_tile(const void *map, short column, short row)
{
    return X4K_CALL(29, a0 = map, d0 = column, d1 = row);
}
static inline x4k_u32 x4k_map_square(const void *map, short column, short row)
{
    return X4K_CALL(125, a0 = map, d0 = column, d1 = row);
}
static inline x4k_u32 x4k_map_square_at(const void *map, short x, short y)
{
    return X4K_CALL(126, a0 = map, d0 = x, d1 = y);
}
static inline x4k_u32 x4k_lone_tile(const void *map, x4k_u16 id) { return X4K_CALL(127, a0 = map, d0 = id); }
static inline void x4k_set_square(const void *map, short column, short row, const void *kind)
{
    X4K_CALL(128, a0 = map, d0 = column, d1 = row, a1 = kind);
}
static inline void x4k_remove_tile(const void *map, short column, short row)
{
    X4K_CALL(129, a0 = map, d0 = column, d1 = row);
}
static inline void x4k_restore_map(const void *map) { X4K_CALL(130, a0 = map); }
static inline x4k_u8 x4k_move_body(const void *map, void *body) { return X4K_CALL(131, a0 = map, a1 = body); }
static inline short x4k_measure_map(const void *map, x4k_u8 measure) { return X4K_CALL(132, a0 = map, d0 = measure); }

/* Pictures */
static inline void x4k_load_picture_palette(const void *picture) { X4K_CALL(30, a0 = picture); }
static inline void x4k_show_picture(x4k_u8 page, const void *picture) { X4K_CALL(31, d0 = page, a0 = picture); }
static inline void x4k_draw_picture(x4k_u8 page, const void *picture, short x, short y)
{
    X4K_CALL(32, d0 = page, a0 = picture, d1 = x, d2 = y);
}
static inline void x4k_overlay_picture(x4k_u8 page, const void *picture, short x, short y)
{
    X4K_CALL(33, d0 = page, a0 = picture, d1 = x, d2 = y);
}
static inline void x4k_draw_picture_part(x4k_u8 page, const void *picture, const void *part, short x, short y)
{
    X4K_CALL(34, d0 = page, a0 = picture, a1 = part, d1 = x, d2 = y);
}

/* Palettes */
static inline void x4k_set_colour(x4k_u8 block, x4k_u8 index, x4k_u16 colour)
{
    X4K_CALL(35, d0 = block, d1 = index, d2 = colour);
}
static inline x4k_u16 x4k_get_colour(x4k_u8 block, x4k_u8 index) { return X4K_CALL(36, d0 = block, d1 = index); }
static inline void x4k_load_colours(x4k_u8 block, const void *colours, x4k_u32 count)
{
    X4K_CALL(37, d0 = block, a0 = colours, d1 = count);
}
static inline void x4k_ramp_colours(x4k_u8 block, x4k_u8 first, x4k_u8 last, x4k_u16 from, x4k_u16 to)
{
    X4K_CALL(38, d0 = block, d1 = first, d2 = last, d3 = from, d4 = to);
}
static inline void x4k_rotate_colours(x4k_u8 block, x4k_u8 first, x4k_u8 last)
{
    X4K_CALL(39, d0 = block, d1 = first, d2 = last);
}
static inline void x4k_tint_colours(x4k_u8 block, x4k_u8 source, x4k_u16 colour, x4k_u8 sixteenths)
{
    X4K_CALL(40, d0 = block, d1 = source, d2 = colour, d3 = sixteenths);
}
static inline x4k_u16 x4k_mix_colours(x4k_u16 from, x4k_u16 to, x4k_u8 sixteenths)
{
    return X4K_CALL(41, d0 = from, d1 = to, d2 = sixteenths);
}

/* Handlers */
static inline void x4k_on_raster(short y, void (*handler)(void)) { X4K_CALL(42, d0 = y, a0 = handler); }
static inline void x4k_stop_raster(void) { X4K_CALL(43); }
static inline void x4k_on_timer(x4k_u8 period, void (*handler)(void)) { X4K_CALL(44, d0 = period, a0 = handler); }
static inline void x4k_stop_timer(void) { X4K_CALL(45); }
static inline void x4k_on_vertical_blank(void (*handler)(void)) { X4K_CALL(46, a0 = handler); }
static inline void x4k_stop_vertical_blank(void) { X4K_CALL(47); }

/* Per-line effects */
static inline void x4k_scroll_rows_x(void *memory, x4k_u8 layer, short top, const void *xs, x4k_u32 count)
{
    X4K_CALL(124, a0 = memory, d0 = layer, d1 = top, a1 = xs, d2 = count);
}
static inline void x4k_scroll_rows_y(void *memory, x4k_u8 plane, short top, const void *ys, x4k_u32 count)
{
    X4K_CALL(120, a0 = memory, d0 = plane, d1 = top, a1 = ys, d2 = count);
}
static inline void x4k_colour_rows(void *memory, x4k_u8 block, x4k_u8 index, short top, const void *colours, x4k_u32 count)
{
    X4K_CALL(121, a0 = memory, d0 = block, d1 = index, d2 = top, a1 = colours, d3 = count);
}
static inline void x4k_stop_rows(void) { X4K_CALL(122); }

/* Sound */
static inline void x4k_play_music(const void *score) { X4K_CALL(48, a0 = score); }
static inline void x4k_stop_music(void) { X4K_CALL(49); }
static inline void x4k_pause_music(_Bool paused) { X4K_CALL(50, d0 = paused); }
static inline void x4k_fade_music(x4k_u8 tenths) { X4K_CALL(51, d0 = tenths); }
static inline _Bool x4k_music_is_playing(void) { return (x4k_u8)X4K_CALL(52); }
static inline void x4k_set_music_tempo(x4k_u8 tempo) { X4K_CALL(53, d0 = tempo); }
static inline void x4k_set_music_volume(x4k_u8 volume) { X4K_CALL(54, d0 = volume); }
static inline void x4k_play_effect(const void *score) { X4K_CALL(55, a0 = score); }
static inline void x4k_play_effect_transposed(const void *score, signed char semitones)
{
    X4K_CALL(56, a0 = score, d0 = semitones);
}
static inline void x4k_stop_effects(void) { X4K_CALL(57); }
static inline _Bool x4k_effect_is_playing(void) { return (x4k_u8)X4K_CALL(58); }

/* Shapes */
static inline void x4k_set_surface(x4k_u16 surface) { X4K_CALL(64, d0 = surface); }
static inline void x4k_set_style(x4k_u32 style) { X4K_CALL(65, d0 = style); }
static inline void x4k_set_ink(x4k_u8 ink) { X4K_CALL(66, d0 = ink); }
static inline void x4k_set_paper(x4k_u8 ink) { X4K_CALL(67, d0 = ink); }
static inline void x4k_set_direct_ink(x4k_u16 colour) { X4K_CALL(68, d0 = colour); }
static inline void x4k_clear_surface(void) { X4K_CALL(69); }
static inline void x4k_fill(short x, short y, short width, short height)
{
    X4K_CALL(70, d0 = x, d1 = y, d2 = width, d3 = height);
}
static inline void x4k_erase(short x, short y, short width, short height)
{
    X4K_CALL(71, d0 = x, d1 = y, d2 = width, d3 = height);
}
static inline void x4k_outline(short x, short y, short width, short height)
{
    X4K_CALL(72, d0 = x, d1 = y, d2 = width, d3 = height);
}
static inline void x4k_panel(short x, short y, short width, short height)
{
    X4K_CALL(73, d0 = x, d1 = y, d2 = width, d3 = height);
}
static inline void x4k_dot(short x, short y) { X4K_CALL(74, d0 = x, d1 = y); }
static inline void x4k_line(short x, short y, short to_x, short to_y)
{
    X4K_CALL(75, d0 = x, d1 = y, d2 = to_x, d3 = to_y);
}
static inline void x4k_disc(short x, short y, x4k_u8 radius) { X4K_CALL(76, d0 = x, d1 = y, d2 = radius); }
static inline void x4k_icon(short x, short y, const void *rows) { X4K_CALL(77, d0 = x, d1 = y, a0 = rows); }

/* Text */
static inline void x4k_show_text(const void *text) { X4K_CALL(78, a0 = text); }
static inline void x4k_show_text_at(short x, short y, const void *text) { X4K_CALL(79, d0 = x, d1 = y, a0 = text); }
static inline void x4k_erase_text(const void *text) { X4K_CALL(80, a0 = text); }
static inline void x4k_blink_text(const void *text) { X4K_CALL(81, a0 = text); }
static inline void x4k_print(short x, short y, const char *string, x4k_u32 length)
{
    X4K_CALL(82, d0 = x, d1 = y, a0 = string, d2 = length);
}
static inline void x4k_print_character(short x, short y, x4k_u32 character)
{
    X4K_CALL(83, d0 = x, d1 = y, d2 = character);
}
static inline void x4k_print_number(short x, short y, x4k_u32 value, x4k_u8 format)
{
    X4K_CALL(84, d0 = x, d1 = y, d2 = value, d3 = format);
}
static inline void x4k_append_number(x4k_u32 value) { X4K_CALL(85, d0 = value); }
static inline void x4k_append_signed(long value) { X4K_CALL(86, d0 = value); }
static inline void x4k_append_character(x4k_u32 character) { X4K_CALL(87, d0 = character); }
static inline void x4k_append_string(const char *string, x4k_u32 length) { X4K_CALL(88, a0 = string, d0 = length); }
static inline void x4k_append_text(const void *text) { X4K_CALL(89, a0 = text); }
static inline void x4k_append_choice(const void *list, x4k_u8 line) { X4K_CALL(90, a0 = list, d0 = line); }
static inline void x4k_select_font(const void *font) { X4K_CALL(119, a0 = font); }

/* Input */
static inline x4k_u8 x4k_choose_x(x4k_u8 choice, x4k_u8 count) { return X4K_CALL(91, d0 = choice, d1 = count); }
static inline x4k_u8 x4k_choose_y(x4k_u8 choice, x4k_u8 count) { return X4K_CALL(92, d0 = choice, d1 = count); }
static inline x4k_u8 x4k_choose_cell(x4k_u8 cell, x4k_u8 columns, x4k_u8 rows)
{
    return X4K_CALL(93, d0 = cell, d1 = columns, d2 = rows);
}
static inline void x4k_set_repeat(x4k_u8 delay, x4k_u8 interval) { X4K_CALL(94, d0 = delay, d1 = interval); }
static inline void x4k_play_demo(const void *recording) { X4K_CALL(95, a0 = recording); }
static inline signed char x4k_mouse_cell(short left, short top, x4k_u8 size, x4k_u8 columns, x4k_u8 rows)
{
    return X4K_CALL(96, d0 = left, d1 = top, d2 = size, d3 = columns, d4 = rows);
}

/* Saving */
static inline void x4k_store_data(const void *data, x4k_u16 length) { X4K_CALL(97, a0 = data, d0 = length); }
static inline _Bool x4k_load_data(void *data, x4k_u16 length) { return (x4k_u8)X4K_CALL(98, a0 = data, d0 = length); }
static inline x4k_u32 x4k_get_record(x4k_u8 number) { return X4K_CALL(99, d0 = number); }
static inline void x4k_set_record(x4k_u8 number, x4k_u32 value) { X4K_CALL(100, d0 = number, d1 = value); }
static inline x4k_u32 x4k_raise_record(x4k_u8 number, x4k_u32 value) { return X4K_CALL(101, d0 = number, d1 = value); }
static inline x4k_u32 x4k_lower_record(x4k_u8 number, x4k_u32 value) { return X4K_CALL(102, d0 = number, d1 = value); }

/* Random numbers */
static inline x4k_u16 x4k_random_from(void *state, x4k_u16 limit) { return X4K_CALL(103, a0 = state, d0 = limit); }
static inline void x4k_seed_random(x4k_u32 seed) { X4K_CALL(104, d0 = seed); }
static inline void x4k_stir_random(void) { X4K_CALL(105); }
static inline x4k_u16 x4k_random_below(x4k_u16 limit) { return X4K_CALL(106, d0 = limit); }
static inline short x4k_random_between(short low, short high) { return X4K_CALL(107, d0 = low, d1 = high); }

/* Arithmetic */
static inline x4k_u16 x4k_distance(short x, short y) { return X4K_CALL(108, d0 = x, d1 = y); }
static inline short x4k_approach(short value, short target, short step)
{
    return X4K_CALL(109, d0 = value, d1 = target, d2 = step);
}
static inline long x4k_multiply(long left, long right) { return X4K_CALL(110, d0 = left, d1 = right); }
static inline long x4k_divide(long left, long right) { return X4K_CALL(111, d0 = left, d1 = right); }
static inline long x4k_limit(long value, long limit) { return X4K_CALL(112, d0 = value, d1 = limit); }
static inline long x4k_sine(x4k_u8 angle) { return X4K_CALL(113, d0 = angle); }
static inline short x4k_wave(x4k_u8 angle, short amplitude) { return X4K_CALL(114, d0 = angle, d1 = amplitude); }
static inline x4k_u8 x4k_arctangent(short x, short y) { return X4K_CALL(115, d0 = x, d1 = y); }
static inline struct x4k_vector x4k_polar(x4k_u8 angle, long length)
{
    return X4K_CALL_FOR(((struct x4k_vector){ d0, d1 }), 116, d0 = angle, d1 = length);
}
static inline x4k_u8 x4k_direction(long x, long y) { return X4K_CALL(117, d0 = x, d1 = y); }

/* Generated by `cargo xtask calls`: end */

#endif
