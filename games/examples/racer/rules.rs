//! The race. It touches no hardware.

use crate::track::{self, EDGE, LANE, PALM_SPACING};
use x4k_sdk::{Fixed, math, random};

pub const TOP_SPEED: Fixed = Fixed::new(28);
const GRASS_SPEED: Fixed = Fixed::new(9);
const TRAFFIC_SPEED: u16 = 13;
const HARDEST_STEERING: i16 = 12;
/// How close a car or a palm must come to be hit, across the road and along it.
const CAR_WIDTH: u16 = 118;
const CAR_LENGTH: u16 = 44;
/// Traffic that has dropped this far behind comes back on the horizon.
const OUT_OF_SIGHT: u16 = 3600;
const CHECKPOINT_SPACING: u16 = 0x4000;
pub const SECOND: u16 = 55;

#[derive(Clone, Copy)]
pub struct Controls {
    /// -1, 0 or 1.
    pub steering: i16,
    pub accelerator: bool,
    pub brake: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Event {
    Crash,
    Checkpoint,
}

#[derive(Clone, Copy)]
pub struct Rival {
    pub position: u16,
    pub across: i16,
    lane: i16,
}

pub struct Race {
    /// Along the track, and from the middle of the road.
    pub position: u16,
    pub across: i16,
    pub speed: Fixed,
    /// The wheel, which takes a moment to follow the stick.
    pub steering: i16,
    /// The bend is nearly too sharp for the tyres.
    pub is_skidding: bool,
    /// Which way the car points, in dots of the far hills.
    pub heading: Fixed,
    pub frames_left: u16,
    /// What the next checkpoint adds. Each gives less than the last.
    bonus: u16,
    distance: u32,
    pub rivals: [Rival; 4],
}

impl Race {
    pub fn new() -> Self {
        let mut position = 0;
        Self {
            position: 0,
            across: 0,
            speed: Fixed::ZERO,
            steering: 0,
            is_skidding: false,
            heading: Fixed::ZERO,
            frames_left: 20 * SECOND,
            bonus: 14 * SECOND,
            distance: 0,
            rivals: [(); 4].map(|()| {
                position += OUT_OF_SIGHT / 4;
                Rival {
                    position,
                    across: LANE,
                    lane: LANE,
                }
            }),
        }
    }

    pub fn metres(&self) -> u32 {
        self.distance / 16
    }

    /// Out of time, a car may still roll through a checkpoint.
    pub fn is_over(&self) -> bool {
        self.frames_left == 0 && self.speed == Fixed::ZERO
    }

    pub fn is_on_grass(&self) -> bool {
        self.across.abs() > EDGE
    }

    /// How the car drives itself behind the title: in the middle lane, unless that is taken.
    pub fn autopilot(&self) -> Controls {
        let is_in_the_way =
            |rival: &Rival| rival.lane == 0 && rival.position.wrapping_sub(self.position) < 900;
        let lane = if self.rivals.iter().any(is_in_the_way) {
            -LANE
        } else {
            0
        };
        Controls {
            steering: ((lane - self.across - 4 * self.steering) / 32).signum(),
            accelerator: self.speed < Fixed::new(22),
            brake: false,
        }
    }

    /// Plays one frame.
    pub fn step(&mut self, controls: Controls) -> Option<Event> {
        self.frames_left = self.frames_left.saturating_sub(1);
        self.work_pedals(controls);
        self.steer(controls.steering);
        let mut event = None;

        let travel = self.speed.floor() as u16;
        self.position = self.position.wrapping_add(travel);
        self.distance += u32::from(travel);
        let has_passed = |spacing: u16| self.position % spacing < travel;
        let passes_checkpoint = has_passed(CHECKPOINT_SPACING);
        if has_passed(PALM_SPACING)
            && self.across.abs_diff(track::palm_at(self.position)) < CAR_WIDTH / 2
        {
            self.speed = Fixed::ZERO;
            event = Some(Event::Crash);
        }
        if self.move_traffic() {
            self.speed = Fixed::new(TRAFFIC_SPEED as i16 / 2);
            event = Some(Event::Crash);
        }
        if passes_checkpoint {
            self.frames_left += self.bonus;
            self.bonus -= self.bonus / 20;
            event = Some(Event::Checkpoint);
        }
        event
    }

    fn work_pedals(&mut self, controls: Controls) {
        let (wanted, rate) = if controls.brake || self.is_on_grass() && self.speed > GRASS_SPEED {
            (Fixed::ZERO, Fixed::ratio(1, 3))
        } else if controls.accelerator && self.frames_left != 0 {
            // The engine pulls less as the car gathers speed.
            (TOP_SPEED, Fixed::ratio(1, 4) - (self.speed >> 7))
        } else {
            (Fixed::ZERO, Fixed::ratio(1, 8))
        };
        self.speed = self.speed.approach(wanted, rate);
    }

    fn steer(&mut self, stick: i16) {
        let speed = self.speed.floor();
        self.steering = math::approach(self.steering, stick * HARDEST_STEERING, 2);
        let turn = track::segment_at(self.position).bend * speed;
        self.heading += turn << 1;
        // The push to the outside grows with the square of the speed.
        let push = ((turn * speed) * Fixed::ratio(5, 8)).round();
        let grip = self.steering * speed.min(8) / 8;
        self.across = (self.across + grip - push).clamp(-2 * EDGE, 2 * EDGE);
        self.is_skidding = push.abs() >= HARDEST_STEERING - 2 && stick != 0;
    }

    /// Returns whether the player has run into the back of a car.
    fn move_traffic(&mut self) -> bool {
        let mut has_crashed = false;
        for rival in &mut self.rivals {
            rival.position = rival.position.wrapping_add(TRAFFIC_SPEED);
            rival.across = math::approach(rival.across, rival.lane, 2);
            let ahead = rival.position.wrapping_sub(self.position);
            if (ahead as i16) < -(CAR_LENGTH as i16) {
                rival.position = rival.position.wrapping_add(OUT_OF_SIGHT);
                rival.lane = LANE * random::between(-1, 1);
            } else if ahead as i16 > 2 * OUT_OF_SIGHT as i16 {
                // It waits for a player who has stopped.
                rival.position = rival.position.wrapping_sub(OUT_OF_SIGHT);
            }
            has_crashed |= ahead < CAR_LENGTH && rival.across.abs_diff(self.across) < CAR_WIDTH;
        }
        has_crashed && self.speed.floor() > TRAFFIC_SPEED as i16
    }
}
