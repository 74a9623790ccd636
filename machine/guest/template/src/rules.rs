//! The rules. They neither draw nor read the pad, so `cargo test` can play them.

use x4k_sdk::{Fixed, HitBox, random};

pub const SHIP_Y: i16 = 232;
const SHIP_SPEED: i16 = 4;
const REACH: HitBox = HitBox::new(32, 24);
const LEFT_EDGE: i16 = 16;
const RIGHT_EDGE: i16 = 368;
/// Stars fall from above the screen to below it.
const TOP: i16 = -8;
const BOTTOM: i16 = 264;

#[derive(Debug, PartialEq)]
pub enum Event {
    Caught,
    Missed,
}

pub struct Star {
    pub x: i16,
    pub y: Fixed,
}

impl Star {
    fn new(y: i16) -> Self {
        Self {
            x: random::between(LEFT_EDGE, RIGHT_EDGE),
            y: Fixed::new(y),
        }
    }
}

pub struct Game {
    pub ship_x: i16,
    pub stars: [Star; 3],
    pub score: u16,
    pub lives: u8,
    fall_speed: Fixed,
}

impl Game {
    pub fn new() -> Self {
        Self {
            ship_x: 192,
            stars: [Star::new(TOP), Star::new(TOP - 80), Star::new(TOP - 160)],
            score: 0,
            lives: 3,
            fall_speed: Fixed::ONE,
        }
    }

    /// Plays one frame. `steer` is -1, 0 or 1.
    pub fn step(&mut self, steer: i16) -> Option<Event> {
        self.ship_x = (self.ship_x + steer * SHIP_SPEED).clamp(LEFT_EDGE, RIGHT_EDGE);
        let mut event = None;
        for star in &mut self.stars {
            star.y += self.fall_speed;
            if REACH.contains(star.x - self.ship_x, star.y.floor() - SHIP_Y) {
                self.score += 1;
                self.fall_speed += Fixed::ratio(1, 32);
                event = Some(Event::Caught);
            } else if star.y.floor() >= BOTTOM {
                self.lives = self.lives.saturating_sub(1);
                event = Some(Event::Missed);
            } else {
                continue;
            }
            *star = Star::new(TOP);
        }
        event
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Lets the first star fall this far to the side of the ship.
    fn drop_star(beside: i16) -> (Game, Option<Event>) {
        let mut game = Game::new();
        game.stars[0].x = game.ship_x + beside;
        let event = (0..300).find_map(|_| game.step(0));
        (game, event)
    }

    #[test]
    fn a_star_that_meets_the_ship_scores() {
        let (game, event) = drop_star(15);
        assert_eq!((event, game.score, game.lives), (Some(Event::Caught), 1, 3));
    }

    #[test]
    fn a_star_that_gets_away_costs_a_life() {
        let (game, event) = drop_star(16);
        assert_eq!((event, game.score, game.lives), (Some(Event::Missed), 0, 2));
    }
}
