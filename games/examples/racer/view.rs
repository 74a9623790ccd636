//! Draws the race: the sky on two pages, the road on the BG plane, and the rest as sprites.

use crate::road::{self, Road};
use crate::rules::{Race, SECOND};
use crate::track::{self, PALM_SPACING};
use x4k_sdk::prelude::*;

/// How far the camera is behind the car.
const CAMERA: u16 = 262;
const CAR_ROW: i16 = 230;
/// The row of the pages that stays on the road's horizon.
const SKYLINE: i16 = 152;

const CAR: Patterns = patterns!("assets/racer/car.aseprite");
const STRAIGHT: Animation = animation!("assets/racer/car.aseprite", "straight");
const TURN: Animation = animation!("assets/racer/car.aseprite", "turn");
const SMOKE: Patterns = patterns!("assets/racer/smoke.png", "auto");

/// The rivals share a block, and [`PAINTS`] puts other colours in those after it.
const FIRST_PAINT: u8 = 12;
const PAINTS: &[Colour] = colours!("assets/racer/paints.png");

/// The hardware cannot scale a sprite, so each thing is drawn in several sizes, largest first.
/// With each sheet go its frames' height, and the least scale that each frame is for.
type Sizes = [(Patterns, i16, &'static [u8])];

#[rustfmt::skip]
const RIVAL: &Sizes = &[
    (patterns!("assets/racer/rival-64.png", "frame 64x32, palette 12, auto"), 32, &[116, 100]),
    (patterns!("assets/racer/rival-48.png", "frame 48x32, palette 12, auto"), 32, &[85, 71]),
    (patterns!("assets/racer/rival-32.png", "frame 32x16, palette 12, auto"), 16, &[59, 49, 40, 33]),
    (patterns!("assets/racer/rival-16.png", "frame 16x16, palette 12, auto"), 16, &[27, 21, 15, 0]),
];

#[rustfmt::skip]
const PALM: &Sizes = &[
    (patterns!("assets/racer/palm-96.png", "frame 48x96, auto"), 96, &[66]),
    (patterns!("assets/racer/palm-80.png", "frame 48x80, auto"), 80, &[54]),
    (patterns!("assets/racer/palm-64.png", "frame 32x64, auto"), 64, &[44, 36]),
    (patterns!("assets/racer/palm-48.png", "frame 32x48, auto"), 48, &[28]),
    (patterns!("assets/racer/palm-32.png", "frame 16x32, auto"), 32, &[22, 17, 13]),
    (patterns!("assets/racer/palm-16.png", "frame 16x16, auto"), 16, &[10, 0]),
];

/// For each scale, a sprite and the height of its centre above the ground.
type Looks = [(Sprite, i16); 256];

const fn looks(sizes: &Sizes) -> Looks {
    let mut looks = [(Sprite::new(0), 0); 256];
    let (mut sheet, mut frame, mut scale) = (0, 0, 256);
    while scale > 0 {
        scale -= 1;
        let (patterns, height, least) = sizes[sheet];
        looks[scale] = (patterns.sprite(frame as u8), height / 2);
        if scale == least[frame] as usize {
            frame = (frame + 1) % least.len();
            sheet += (frame == 0) as usize;
        }
    }
    looks
}

in_assets! {
    static SIZES: [&Sizes; 2] = [RIVAL, PALM];
    static RIVAL_LOOKS: Looks = looks(RIVAL);
    static PALM_LOOKS: Looks = looks(PALM);
}

pub fn load() {
    screen::set_depth(screen::Depth::Colours256);
    screen::set_brightness(0);
    Page::new(1).show(picture!("assets/racer/sky.png", "colours 256"));
    Page::new(0).draw(
        picture!("assets/racer/hills.png", "colours 256"),
        0,
        SKYLINE - 48,
    );
    road::load();
    CAR.load();
    SMOKE.load();
    for sizes in &SIZES {
        sizes.iter().for_each(|(sheet, ..)| sheet.load());
    }
    Palette::block(FIRST_PAINT).load(PAINTS);
    screen::fade_in();
}

/// Shows one frame.
pub fn present(race: &Race, road: &mut Road) {
    let camera = race.position.wrapping_sub(CAMERA);
    road.show(camera, race.across);
    Page::new(0).scroll(race.heading.floor(), SKYLINE - road.horizon);
    Page::new(1).scroll(race.heading.floor() >> 1, SKYLINE - road.horizon);
    put_car(race);

    // Earlier sprites are in front, so this works away from the camera, a palm at a time.
    let mut distance = PALM_SPACING - camera % PALM_SPACING;
    while distance < road::VIEW_DISTANCE {
        for (rival, paint) in race.rivals.iter().zip(FIRST_PAINT..) {
            let ahead = rival.position.wrapping_sub(camera);
            if distance.wrapping_sub(ahead) < PALM_SPACING {
                put(road, &RIVAL_LOOKS, ahead, rival.across, paint);
            }
        }
        put(
            road,
            &PALM_LOOKS,
            distance,
            track::palm_at(camera.wrapping_add(distance)),
            0,
        );
        distance += PALM_SPACING;
    }
    frame::present();
}

/// Stands a thing on the ground. A `paint` of 0 leaves it in its own colours.
fn put(road: &Road, looks: &Looks, distance: u16, across: i16, paint: u8) {
    if let Some((x, y, scale)) = road.project(distance, across) {
        let (sprite, height) = looks[usize::from(scale)];
        sprites::put_centred(x, y - height + 1, sprite.palette(paint));
    }
}

fn put_car(race: &Race) {
    let pose = if race.steering.abs() > 6 {
        TURN
    } else {
        STRAIGHT
    };
    let sprite = CAR
        .frame(pose.at(race.position / 24))
        .flip_x(race.steering < -6);
    let bump = if race.is_on_grass() {
        race.position as i16 >> 4 & 3
    } else {
        0
    };
    if race.is_skidding || race.is_on_grass() && race.speed != Fixed::ZERO {
        let puff = SMOKE.sprite(frame::count() as u8 / 2 % 4);
        sprites::put_centred(192 - 26, CAR_ROW + 11, puff);
        sprites::put_centred(192 + 26, CAR_ROW + 11, puff.flip_x(true));
    }
    sprites::put_centred(192, CAR_ROW - bump, sprite);
}

/// Text is slow to draw, so the figures take turns.
pub fn show_figures(race: &Race) {
    let (field, value) = match frame::count() % 8 {
        0 => (
            text!("{plain}{shadow navy}{large}{ink yellow}{at 184 18}{02}"),
            race.frames_left.div_ceil(SECOND).into(),
        ),
        1 | 5 => (
            text!("{plain}{shadow navy}{at 16 20}{3}"),
            (race.speed * 10).floor() as u32,
        ),
        2 | 6 => (text!("{plain}{shadow navy}{at 328 20}{5}"), race.metres()),
        _ => return,
    };
    field.show().number(value);
}
