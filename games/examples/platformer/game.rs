//! One run through the level.

use x4k_sdk::prelude::*;

use crate::fox::Fox;
use crate::level::{Class, LEVEL, SPAWNS, SQUARE};
use crate::things::Thing;
use crate::{scenery, sounds};

const SCREEN_WIDTH: i16 = 384;
const SCREEN_HEIGHT: i16 = 256;
/// How near a thing's centre must come to the fox's.
const REACH: HitBox = HitBox::new(24, 28);

pub struct Game {
    pub fox: Fox,
    pub stars: u32,
    pub ticks: u16,
    pub is_home: bool,
    all_stars: u32,
    things: [Thing; SPAWNS.len()],
    splinters: Thing,
    checkpoint: (i16, i16),
    camera: (i16, i16),
}

impl Game {
    pub fn new() -> Self {
        LEVEL.restore();
        let mut things = [Thing::GONE; SPAWNS.len()];
        let (mut checkpoint, mut all_stars) = ((0, 0), 0);
        for (thing, spawn) in things.iter_mut().zip(SPAWNS) {
            *thing = Thing::new(spawn.class, (spawn.x, spawn.y));
            thing.body.velocity.x = -spawn.speed;
            match spawn.class {
                Class::Fox => checkpoint = (spawn.x, spawn.y),
                Class::Star => all_stars += 1,
                _ => {}
            }
        }
        Self {
            fox: Fox::new(checkpoint),
            stars: 0,
            ticks: 0,
            is_home: false,
            all_stars,
            things,
            splinters: Thing::GONE,
            checkpoint,
            camera: (0, LEVEL.height() - SCREEN_HEIGHT),
        }
    }

    pub fn play_frame(&mut self) {
        if let Some(corner) = self.fox.travel() {
            self.splinters = Thing::new(Class::Puff, corner);
        }
        if self.fox.body.y() > LEVEL.height() + 2 * SQUARE {
            self.fox = Fox::new(self.checkpoint);
            self.fox.shelter = 100;
        }
        self.move_camera();
        self.fox.draw(self.camera, self.ticks);
        self.splinters.animate(self.camera);
        let near = self.camera.0 - 64..self.camera.0 + SCREEN_WIDTH + 48;
        for (index, spawn) in SPAWNS.iter().enumerate() {
            if near.contains(&self.things[index].body.x()) {
                self.things[index].roam(spawn);
                self.meet(index);
                self.things[index].animate(self.camera);
            }
        }
        self.ticks = self.ticks.saturating_add(1);
        frame::present();
    }

    /// Glides after the fox, and shows more of what is ahead of it than behind.
    fn move_camera(&mut self) {
        let (x, y) = &mut self.camera;
        let wanted_x = (self.fox.body.x() - 150).clamp(0, LEVEL.width() - SCREEN_WIDTH);
        let wanted_y = (self.fox.body.y() - 112).clamp(0, LEVEL.height() - SCREEN_HEIGHT);
        *x += ((wanted_x - *x) / 6).clamp(-SQUARE, SQUARE);
        *y += (wanted_y - *y) / 12;
        Plane::Front.follow(LEVEL, *x, *y);
        scenery::scroll(*x, *y);
    }

    fn meet(&mut self, index: usize) {
        let (fox, thing) = (&mut self.fox, &mut self.things[index]);
        let (dx, dy) = (thing.body.x() - fox.body.x(), thing.body.y() - fox.body.y());
        if fox.is_hurt || !REACH.contains(dx + 3, dy) {
            return;
        }
        match thing.class {
            Class::Star => {
                thing.turn_into(Class::Sparkle);
                self.stars += 1;
                self.show_stars();
                sounds::TWINKLE.play();
            }
            Class::Beetle | Class::Bat if dy < 6 && fox.shelter == 0 => fox.hurt(),
            Class::Beetle | Class::Bat if fox.body.velocity.y > Fixed::ZERO => {
                thing.turn_into(Class::Puff);
                fox.leap();
                sounds::CRUNCH.play();
            }
            Class::Lamp => {
                thing.turn_into(Class::LitLamp);
                self.checkpoint = (thing.body.x(), thing.body.y());
                sounds::CHIME.play();
            }
            Class::Door => self.is_home = true,
            _ => {}
        }
    }

    pub fn show_stars(&self) {
        let line = text!("{plain}{at 8 8}{shadow black}{ink yellow}★{ink white}{3}/{}");
        line.show().number(self.stars).number(self.all_stars);
    }
}
