//! The hero.

use x4k_sdk::maps::Body;
use x4k_sdk::prelude::*;

use crate::level::{LEVEL, SQUARE, ground_at};
use crate::sounds;

pub const SHEET: Patterns = patterns!("platformer/fox.aseprite");
const IDLE: Animation = animation!("platformer/fox.aseprite", "idle");
const RUN: Animation = animation!("platformer/fox.aseprite", "run");
const JUMP: Animation = animation!("platformer/fox.aseprite", "jump");
const FALL: Animation = animation!("platformer/fox.aseprite", "fall");
const HURT: Animation = animation!("platformer/fox.aseprite", "hurt");

const WIDTH: i16 = 10;
const HEIGHT: i16 = 18;
const GRAVITY: Fixed = Fixed::ratio(9, 32);
const FASTEST_FALL: Fixed = Fixed::new(6);
const TOP_SPEED: Fixed = Fixed::ratio(9, 4);
const GRIP: Fixed = Fixed::ratio(1, 4);
const LEAP: Fixed = Fixed::ratio(-45, 8);
/// A jump may come this many frames after leaving a ledge, or before landing.
const GRACE: u8 = 6;

#[derive(Default)]
pub struct Fox {
    pub body: Body,
    pub is_hurt: bool,
    /// The frames for which beasts cannot hurt it, after it comes back.
    pub shelter: u8,
    faces_left: bool,
    /// These count down from `GRACE`: since it stood on something, and since A was pressed.
    footing: u8,
    urge: u8,
    /// It is rising in a jump, which letting go of A cuts short.
    is_leaping: bool,
}

impl Fox {
    /// Stands it in the square at a dot.
    pub fn new((x, y): (i16, i16)) -> Self {
        Self {
            body: Body::new(x, y + SQUARE - HEIGHT, WIDTH, HEIGHT),
            ..Self::default()
        }
    }

    pub fn steer(&mut self) {
        let velocity = &mut self.body.velocity;
        velocity.x += (TOP_SPEED * pad::x() - velocity.x).limit(GRIP);
        if pad::x() != 0 {
            self.faces_left = pad::x() < 0;
        }
        self.is_leaping &= velocity.y < Fixed::ZERO;
        if self.is_leaping && !pad::held(Buttons::A) {
            velocity.y += GRAVITY + GRAVITY;
        }
        self.footing = self.footing.saturating_sub(1);
        self.urge = self.urge.saturating_sub(1);
        if pad::pressed(Buttons::A) {
            self.urge = GRACE;
        }
        if self.footing > 0 && self.urge > 0 {
            self.leap();
            sounds::HOP.play();
        }
    }

    pub fn leap(&mut self) {
        (self.body.velocity.y, self.is_leaping) = (LEAP, true);
        (self.footing, self.urge) = (0, 0);
    }

    /// Returns the corner of the crate that its head broke, if any.
    pub fn travel(&mut self) -> Option<(i16, i16)> {
        self.shelter = self.shelter.saturating_sub(1);
        let body = &mut self.body;
        body.velocity.y = (body.velocity.y + GRAVITY).min(FASTEST_FALL);
        if self.is_hurt {
            body.position.y += body.velocity.y;
            return None;
        }
        let contacts = LEVEL.move_body(body);
        let last = Fixed::new(LEVEL.width() - WIDTH);
        body.position.x = body.position.x.max(Fixed::ZERO).min(last);

        let (middle, top) = (body.x() + WIDTH / 2, body.y());
        for x in [middle, body.x(), body.x() + WIDTH - 1] {
            if contacts.ceiling() && ground_at(x, top - 1).breaks {
                let (column, row) = (x / SQUARE, (top - 1) / SQUARE);
                LEVEL.remove(column, row);
                sounds::CRUNCH.play();
                return Some((column * SQUARE, row * SQUARE));
            }
            if contacts.floor() {
                self.footing = GRACE;
                let bounce = ground_at(x, top + HEIGHT).bounce;
                if bounce != 0 {
                    (body.velocity.y, self.footing) = (Fixed::new(-bounce), 0);
                    sounds::BOING.play();
                    break;
                }
            }
        }
        if ground_at(middle, top + HEIGHT / 2).hurts || top > LEVEL.height() {
            self.hurt();
        }
        None
    }

    pub fn hurt(&mut self) {
        (self.body.velocity.y, self.is_hurt) = (Fixed::new(-5), true);
        sounds::OUCH.play();
    }

    pub fn draw(&self, (left, top): (i16, i16), ticks: u16) {
        // It blinks while it is sheltered.
        if self.shelter & 4 != 0 {
            return;
        }
        let velocity = self.body.velocity;
        let animation = match self.footing {
            _ if self.is_hurt => HURT,
            GRACE if velocity.x == Fixed::ZERO => IDLE,
            GRACE => RUN,
            _ if velocity.y < Fixed::ZERO => JUMP,
            _ => FALL,
        };
        let sprite = SHEET.frame(animation.at(ticks)).flip_x(self.faces_left);
        // Its frames are 24x24, with its feet at the bottom.
        sprites::put(self.body.x() - 7 - left, self.body.y() - 6 - top, sprite);
    }
}
