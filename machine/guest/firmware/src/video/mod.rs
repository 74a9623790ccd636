//! The video hardware: modes, layers, palettes, patterns, sprites, BG planes and pictures.

pub mod bg;
pub mod collision;
pub mod layers;
pub mod maps;
pub mod mode;
pub mod pages;
pub mod palettes;
pub mod patterns;
mod sheets;
pub mod sprites;

use crate::draw::{pen, surface};
use crate::{rows, system};
use x4k_sdk::screen::Order;

pub(crate) fn start() {
    mode::start();
    layers::set_order(Order::TextSpritesPages as u8);
    layers::find_scroll_registers();
    palettes::start();
}

pub fn clear_screen() {
    system::start();
    rows::stop_rows();
    sprites::hide_all();
    layers::reset();
    surface::clear_all();
    pen::reset();
}
