//! Everything else that moves: stars, beasts, lamps and puffs of dust.

use x4k_sdk::maps::Body;
use x4k_sdk::prelude::*;

use crate::level::{Class, LEVEL, SQUARE, Spawn, ground_at};

pub const SHEET: Patterns = patterns!("platformer/things.aseprite");

#[derive(Clone, Copy)]
pub struct Thing {
    pub class: Class,
    pub body: Body,
    /// The frames that it has spent near the screen, as what it is now.
    age: u16,
}

impl Thing {
    pub const GONE: Self = Self::new(Class::Gone, (0, 0));

    pub const fn new(class: Class, (x, y): (i16, i16)) -> Self {
        Self {
            class,
            body: Body::new(x, y, SQUARE, SQUARE),
            age: 0,
        }
    }

    pub fn turn_into(&mut self, class: Class) {
        (self.class, self.age) = (class, 0);
    }

    pub fn roam(&mut self, spawn: &Spawn) {
        let body = &mut self.body;
        match self.class {
            Class::Beetle => {
                let speed = body.velocity.x;
                let has_hit_wall = LEVEL.move_body(body).wall();
                let nose = body.x() + if speed < Fixed::ZERO { 0 } else { SQUARE - 1 };
                let is_at_edge = !LEVEL.square_at(nose, body.y() + SQUARE).is_solid();
                if has_hit_wall || is_at_edge || ground_at(nose, body.y()).hurts {
                    body.velocity.x = -speed;
                }
            }
            Class::Bat => {
                let x = spawn.x + Angle(self.age as u8).wave(spawn.across);
                let y = spawn.y + Angle((self.age as u8).wrapping_mul(2)).wave(spawn.down);
                body.position = Vector::from_dots(x, y);
            }
            _ => {}
        }
    }

    pub fn animate(&mut self, (left, top): (i16, i16)) {
        let animation = match self.class {
            Class::Star => animation!("platformer/things.aseprite", "star"),
            Class::Beetle => animation!("platformer/things.aseprite", "beetle"),
            Class::Bat => animation!("platformer/things.aseprite", "bat"),
            Class::Lamp => animation!("platformer/things.aseprite", "lamp"),
            Class::LitLamp => animation!("platformer/things.aseprite", "lit"),
            Class::Sparkle => animation!("platformer/things.aseprite", "sparkle"),
            Class::Puff => animation!("platformer/things.aseprite", "puff"),
            Class::Fox | Class::Door | Class::Gone => return,
        };
        let sprite = SHEET.frame(animation.at(self.age));
        let sprite = sprite.flip_x(self.body.velocity.x < Fixed::ZERO);
        sprites::put(self.body.x() - left, self.body.y() - top, sprite);
        self.age = self.age.wrapping_add(1);
        if matches!(self.class, Class::Sparkle | Class::Puff) && self.age == animation.duration() {
            self.class = Class::Gone;
        }
    }
}
