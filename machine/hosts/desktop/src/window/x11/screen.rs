//! The X server's screen: its size, its density, and whether it can show our pixels.

use anyhow::{Context, Result, bail};
use x4k_player::ui::Rect;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{self, AtomEnum, ConnectionExt};

use crate::window::layout::Screen;

const MILLIMETRES_AN_INCH: f64 = 25.4;

/// The bits of each of red, green and blue. minifb crashes on a screen that this refuses.
pub fn colour_bits(setup: &xproto::Setup, screen: &xproto::Screen) -> Result<u32> {
    let depth = screen.root_depth;
    let mut visuals = screen
        .allowed_depths
        .iter()
        .flat_map(|depth| &depth.visuals);
    let red = visuals
        .find(|visual| visual.visual_id == screen.root_visual)
        .map(|it| it.red_mask);
    let is_whole = |format: &xproto::Format| (format.depth, format.bits_per_pixel) == (depth, 32);
    match red.filter(|_| setup.pixmap_formats.iter().any(is_whole)) {
        Some(0xff_0000) => Ok(8),
        Some(0x3ff0_0000) => Ok(10),
        _ => bail!("the X display has a depth of {depth} bits, and x4k needs RGB in 24 or 30"),
    }
}

pub fn measure() -> Result<Screen> {
    let (x, number) = x11rb::connect(None).context("the X display does not answer")?;
    let screen = &x.setup().roots[number];
    colour_bits(x.setup(), screen)?;
    let resources = x.get_property(
        false,
        screen.root,
        AtomEnum::RESOURCE_MANAGER,
        AtomEnum::STRING,
        0,
        1 << 16,
    )?;
    let resources = resources.reply()?.value;
    // Desktops keep the user's choice of scale here.
    let chosen = (String::from_utf8_lossy(&resources).lines())
        .find_map(|line| line.strip_prefix("Xft.dpi:")?.trim().parse().ok())
        .filter(|dpi: &f64| dpi.is_finite());
    let inches = f64::from(screen.height_in_millimeters) / MILLIMETRES_AN_INCH;
    let measured = (inches > 0.0).then(|| (f64::from(screen.height_in_pixels) / inches).round());
    Ok(Screen {
        area: Some(Rect::new(
            0,
            0,
            screen.width_in_pixels.into(),
            screen.height_in_pixels.into(),
        )),
        dpi: chosen.or(measured).unwrap_or(Screen::UNKNOWN.dpi),
    })
}
