//! The firmware's calls that need the hardware, by number. docs/firmware.md describes them.
//!
//! The x4k compiler ignores the bodies. The calls that also work natively are declared where they
//! are used, in `math` and `random`.

#![allow(unused_variables)]

use crate::host::console_only;
use crate::screen::Crtc;
use crate::{Colour, Rect};

#[cfg_attr(target_arch = "m68k", firmware(0))]
pub fn take_charge() {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(1))]
pub fn present() {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(2))]
pub fn wait(frames: u16) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(3))]
pub fn wait_for_press(frames: u16) -> bool {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(4))]
pub fn pause_on_start(notice: &u8) -> bool {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(5))]
pub fn set_mode(mode: u8) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(6))]
pub fn set_crtc(crtc: &Crtc) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(7))]
pub fn set_depth(depth: u8) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(8))]
pub fn set_order(order: u8) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(9))]
pub fn set_backdrop(colour: u16) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(10))]
pub fn clear_screen() {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(11))]
pub fn fade_out() {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(12))]
pub fn fade_in() {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(13))]
pub fn set_brightness(level: u8) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(14))]
pub fn scroll(layer: u8, x: i16, y: i16) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(15))]
pub fn scroll_now(layer: u8, x: i16, y: i16) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(16))]
pub fn set_visible(layer: u8, visible: bool) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(17))]
pub fn put_sprite(x: i16, y: i16, sprite: u32) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(18))]
pub fn put_sprite_centred(x: i16, y: i16, sprite: u32) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(19))]
pub fn load_patterns(patterns: &u8) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(20))]
pub fn load_some_patterns(patterns: &u8, from: u16, count: u8, to: u8) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(21))]
pub fn put_tile(plane: u8, column: i16, row: i16, tile: u16) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(22))]
pub fn get_tile(plane: u8, column: i16, row: i16) -> u16 {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(23))]
pub fn fill_tiles(plane: u8, column: i16, row: i16, across: u8, down: u8, tile: u16) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(24))]
pub fn put_tile_block(plane: u8, column: i16, row: i16, across: u8, down: u8, first: u16) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(25))]
pub fn clear_plane(plane: u8) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(26))]
pub fn show_map(plane: u8, map: &u8) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(27))]
pub fn draw_map(plane: u8, map: &u8, column: i16, row: i16) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(28))]
pub fn follow_map(plane: u8, map: &u8, x: i16, y: i16) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(29))]
pub fn map_tile(map: &u8, column: i16, row: i16) -> u16 {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(30))]
pub fn load_picture_palette(picture: &u8) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(31))]
pub fn show_picture(page: u8, picture: &u8) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(32))]
pub fn draw_picture(page: u8, picture: &u8, x: i16, y: i16) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(33))]
pub fn overlay_picture(page: u8, picture: &u8, x: i16, y: i16) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(34))]
pub fn draw_picture_part(page: u8, picture: &u8, part: &Rect, x: i16, y: i16) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(35))]
pub fn set_colour(palette: u8, index: u8, colour: u16) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(36))]
pub fn get_colour(palette: u8, index: u8) -> u16 {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(37))]
pub fn load_colours(palette: u8, colours: &[Colour]) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(38))]
pub fn ramp_colours(palette: u8, first: u8, last: u8, from: u16, to: u16) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(39))]
pub fn rotate_colours(palette: u8, first: u8, last: u8) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(40))]
pub fn tint_colours(palette: u8, source: u8, colour: u16, sixteenths: u8) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(41))]
pub fn mix_colours(from: u16, to: u16, sixteenths: u8) -> u16 {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(42))]
pub fn on_raster(y: i16, handler: fn()) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(43))]
pub fn stop_raster() {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(44))]
pub fn on_timer(period: u8, handler: fn()) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(45))]
pub fn stop_timer() {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(46))]
pub fn on_vertical_blank(handler: fn()) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(47))]
pub fn stop_vertical_blank() {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(48))]
pub fn play_music(score: &'static u8) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(49))]
pub fn stop_music() {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(50))]
pub fn pause_music(paused: bool) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(51))]
pub fn fade_music(tenths: u8) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(52))]
pub fn music_is_playing() -> bool {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(53))]
pub fn set_music_tempo(tempo: u8) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(54))]
pub fn set_music_volume(volume: u8) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(55))]
pub fn play_effect(score: &'static u8) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(56))]
pub fn play_effect_transposed(score: &'static u8, semitones: i8) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(57))]
pub fn stop_effects() {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(58))]
pub fn effect_is_playing() -> bool {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(64))]
pub fn set_surface(surface: u16) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(65))]
pub fn set_style(style: u32) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(66))]
pub fn set_ink(ink: u8) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(67))]
pub fn set_paper(ink: u8) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(68))]
pub fn set_direct_ink(colour: u16) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(69))]
pub fn clear_surface() {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(70))]
pub fn fill(x: i16, y: i16, width: i16, height: i16) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(71))]
pub fn erase(x: i16, y: i16, width: i16, height: i16) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(72))]
pub fn outline(x: i16, y: i16, width: i16, height: i16) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(73))]
pub fn panel(x: i16, y: i16, width: i16, height: i16) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(74))]
pub fn dot(x: i16, y: i16) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(75))]
pub fn line(from_x: i16, from_y: i16, to_x: i16, to_y: i16) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(76))]
pub fn disc(x: i16, y: i16, radius: u8) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(77))]
pub fn icon(x: i16, y: i16, rows: &[u8; 8]) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(78))]
pub fn show_text(text: &u8) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(79))]
pub fn show_text_at(x: i16, y: i16, text: &u8) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(80))]
pub fn erase_text(text: &u8) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(81))]
pub fn blink_text(text: &u8) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(82))]
pub fn print(x: i16, y: i16, string: &str) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(83))]
pub fn print_character(x: i16, y: i16, character: char) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(84))]
pub fn print_number(x: i16, y: i16, value: u32, format: u8) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(85))]
pub fn append_number(value: u32) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(86))]
pub fn append_signed(value: i32) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(87))]
pub fn append_character(character: char) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(88))]
pub fn append_string(string: &str) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(89))]
pub fn append_text(text: &u8) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(90))]
pub fn append_choice(list: &u8, line: u8) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(91))]
pub fn choose_x(choice: u8, count: u8) -> u8 {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(92))]
pub fn choose_y(choice: u8, count: u8) -> u8 {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(93))]
pub fn choose_cell(cell: u8, columns: u8, rows: u8) -> u8 {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(94))]
pub fn set_repeat(delay: u8, interval: u8) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(95))]
pub fn play_demo(demo: &u8) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(96))]
pub fn mouse_cell(left: i16, top: i16, size: u8, columns: u8, rows: u8) -> i8 {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(97))]
pub fn store_data(data: *const u8, length: u16) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(98))]
pub fn load_data(data: *mut u8, length: u16) -> bool {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(99))]
pub fn get_record(number: u8) -> u32 {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(100))]
pub fn set_record(number: u8, value: u32) {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(101))]
pub fn raise_record(number: u8, value: u32) -> u32 {
    console_only()
}

#[cfg_attr(target_arch = "m68k", firmware(102))]
pub fn lower_record(number: u8, value: u32) -> u32 {
    console_only()
}
