//! The pen: where and how everything is drawn.

use crate::global::Global;
use crate::system;
use x4k_sdk::Ink;

pub(super) const SMALL_FONT: u8 = x4k_sdk::Font::Small as u8;
pub(super) const LARGE_FONT: u8 = x4k_sdk::Font::Large as u8;
pub(super) const ALIGN_LEFT: u8 = 0;
pub(super) const ALIGN_CENTRE: u8 = 1;

#[derive(Clone, Copy)]
pub(crate) struct Pen {
    /// In the encoding of the SDK's `Surface`.
    pub surface: u16,
    pub ink: u16,
    pub paper: u8,
    /// 0 for none.
    pub shadow: u8,
    pub font: u8,
    pub transparent: bool,
    pub alignment: u8,
    pub scale: u8,
    /// The number of inks from top to bottom.
    pub gradient: u8,
}

static PEN: Global<Pen> = Global::new(Pen {
    surface: 0,
    ink: 0,
    paper: 0,
    shadow: 0,
    font: 0,
    transparent: false,
    alignment: 0,
    scale: 0,
    gradient: 0,
});

/// Whether `font` has chosen its way of drawing since the pen last changed.
pub(super) static PREPARED: Global<bool> = Global::new(false);

#[inline(always)]
pub(crate) fn get() -> Pen {
    PEN.get()
}

pub(crate) fn set(pen: Pen) {
    change(|current| *current = pen);
}

#[inline(always)]
pub(super) fn change(edit: impl FnOnce(&mut Pen)) {
    PREPARED.set(false);
    // SAFETY: no edit reaches the pen by another way.
    edit(unsafe { &mut *PEN.as_ptr() });
}

pub(crate) fn reset() {
    set_surface(0);
    set_plain_style();
}

pub(super) fn set_plain_style() {
    set_style(Ink::WHITE.0 as u32);
}

pub fn set_surface(surface: u16) {
    system::start();
    change(|pen| pen.surface = surface);
}

pub fn set_style(style: u32) {
    system::start();
    let [_, layout, face, colours] = style.to_be_bytes();
    change(|pen| {
        pen.ink = (colours & 15) as u16;
        pen.paper = colours >> 4;
        pen.shadow = face & 15;
        pen.font = face >> 4 & 3;
        pen.transparent = face & 0x40 != 0;
        pen.alignment = layout & 3;
        pen.scale = (layout >> 2 & 3) + 1;
        pen.gradient = (layout >> 4) + 1;
    });
}

pub fn set_ink(ink: u8) {
    set_direct_ink(ink as u16);
}

pub fn set_paper(ink: u8) {
    system::start();
    change(|pen| pen.paper = ink);
}

pub fn set_direct_ink(colour: u16) {
    system::start();
    change(|pen| pen.ink = colour);
}
