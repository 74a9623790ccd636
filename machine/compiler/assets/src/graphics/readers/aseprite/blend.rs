//! Putting one dot over another. The modes are those of the W3C's Compositing and Blending, and
//! three of Aseprite's own.

use crate::graphics::image::Rgba;
use aseprite_loader::binary::blend_mode::BlendMode;
use std::array::from_fn;

/// Red, green and blue, from 0 to 1.
type Colour = [f32; 3];

/// The product of two fractions of 255.
pub fn scale(a: u8, b: u8) -> u8 {
    ((u32::from(a) * u32::from(b) + 127) / 255) as u8
}

pub fn blend(mode: BlendMode, below: Rgba, above: Rgba, opacity: u8) -> Rgba {
    let cover = scale(above[3], opacity);
    if cover == 0 {
        return below;
    }
    let fraction = |level: u8| f32::from(level) / 255.0;
    let mut paint = above;
    if mode != BlendMode::Normal {
        let colour = |dot: Rgba| from_fn(|channel| fraction(dot[channel]));
        let mixed = mix(mode, colour(below), colour(above));
        // Over a faint dot the mode counts for less, though for more than the W3C would have it.
        let backing = fraction(below[3]);
        let weight = backing + (1.0 - backing) * backing * fraction(cover);
        for (level, mixed) in paint.iter_mut().zip(mixed) {
            *level = (255.0 * (fraction(*level) * (1.0 - weight) + mixed * weight)).round() as u8;
        }
    }
    let alpha = below[3] + (cover - scale(below[3], cover));
    let over = |channel: usize| {
        let (from, to) = (i32::from(below[channel]), i32::from(paint[channel]));
        (from + (to - from) * i32::from(cover) / i32::from(alpha)) as u8
    };
    [over(0), over(1), over(2), alpha]
}

fn mix(mode: BlendMode, below: Colour, above: Colour) -> Colour {
    match mode {
        BlendMode::Hue => relit(resaturated(above, below), below),
        BlendMode::Saturation => relit(resaturated(below, above), below),
        BlendMode::Color => relit(above, below),
        BlendMode::Luminosity => relit(below, above),
        _ => from_fn(|channel| mix_channel(mode, below[channel], above[channel]).clamp(0.0, 1.0)),
    }
}

fn mix_channel(mode: BlendMode, below: f32, above: f32) -> f32 {
    let screen = |a: f32, b: f32| a + b - a * b;
    let ratio = |a: f32, b: f32| if a == 0.0 { 0.0 } else { a / b };
    match mode {
        BlendMode::Multiply => below * above,
        BlendMode::Screen => screen(below, above),
        BlendMode::Overlay => mix_channel(BlendMode::HardLight, above, below),
        BlendMode::Darken => below.min(above),
        BlendMode::Lighten => below.max(above),
        BlendMode::ColorDodge => ratio(below, 1.0 - above),
        BlendMode::ColorBurn => 1.0 - ratio(1.0 - below, above),
        BlendMode::HardLight if above <= 0.5 => below * 2.0 * above,
        BlendMode::HardLight => screen(below, 2.0 * above - 1.0),
        BlendMode::SoftLight => {
            let reach = match below {
                _ if above <= 0.5 => below * (1.0 - below),
                ..=0.25 => ((16.0 * below - 12.0) * below + 3.0) * below,
                _ => below.sqrt() - below,
            };
            below + (2.0 * above - 1.0) * reach
        }
        BlendMode::Difference => (below - above).abs(),
        BlendMode::Exclusion => below + above - 2.0 * below * above,
        BlendMode::Addition => below + above,
        BlendMode::Subtract => below - above,
        BlendMode::Divide => ratio(below, above),
        _ => above,
    }
}

fn extremes([red, green, blue]: Colour) -> (f32, f32) {
    (red.min(green).min(blue), red.max(green).max(blue))
}

/// A colour with the saturation of `model`.
fn resaturated(colour: Colour, model: Colour) -> Colour {
    let ((low, high), (model_low, model_high)) = (extremes(colour), extremes(model));
    let gain = if high > low {
        (model_high - model_low) / (high - low)
    } else {
        0.0
    };
    colour.map(|level| (level - low) * gain)
}

/// A colour with the luminosity of `model`, made paler if it would not fit otherwise.
fn relit(colour: Colour, model: Colour) -> Colour {
    let luminosity = |[red, green, blue]: Colour| 0.3 * red + 0.59 * green + 0.11 * blue;
    let (grey, own) = (luminosity(model), luminosity(colour));
    let tint = colour.map(|level| level - own);
    let (low, high) = extremes(tint);
    let room = (grey / low.abs())
        .min((1.0 - grey).abs() / high.abs())
        .min(1.0);
    tint.map(|level| grey + level * room)
}
