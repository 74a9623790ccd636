//! Shows and sounds the world.

use crate::art::{self, Scenery};
use crate::rules::{
    ALARM_TIME, BLOW_UP, BOSS_ENERGY, BOSS_TIME, Look, Particle, Particles, Tally, Vector, World,
    dots, to_dots,
};
use x4k_sdk::prelude::*;

/// How long the stage's name stays up.
const NAME_TIME: u16 = 135;
const FLASH_TIME: u16 = 32;
/// When, in the finale, the verdict goes up.
const VERDICT_TIME: u16 = BLOW_UP + FLASH_TIME;
/// The second loop's scenery is tinted towards this.
const NIGHT: Colour = Colour::hex(0x00_0830);
/// So many bullets and sparks make the screen busy, as a boss does.
const BUSY_PARTICLES: usize = 12;
/// The pieces of a trail with fewer frames left than this are its tail.
const TRAIL_TAIL: u8 = 2;
const GAUGE_CELLS: i16 = 16;
const ENERGY_A_CELL: i16 = BOSS_ENERGY / GAUGE_CELLS;

const STATUS_BAR: Text = text!(
    "{plain}{ink black}{at 0 0}{fill 384 14}{ink navy}{at 0 14}{fill 384 1}{paper black}\
     {ink sky}{at 8 3}1P{at 104 3}HI{at 192 3}▶{at 216 3}×{ink white}{at 32 3}{07}{at 128 3}{07}"
);
/// One rectangle is erased much sooner than a line of letters.
const NO_NAME: Text = text!("{at 80 96}{erase 224 29}");
const SCORE: Text = text!("{plain}{paper black}{at 32 3}{07}");
const HIGH_SCORE: Text = text!("{plain}{paper black}{at 128 3}{07}");
const LIVES_AND_MULTIPLIER: Text =
    text!("{plain}{paper black}{at 200 3}{1}{ink yellow}{at 224 3}{1}");
const SECOND_LOOP: Text = text!("{plain}{at 192 116}{centre}{shadow black}{ink orange}SECOND LOOP");
const LIT_CELL: Text = text!("{plain}{paper black}{ink red}{at 248 3}■");
const DARK_CELL: Text = text!("{plain}{paper black}{ink navy}{at 248 3}■");

pub fn load(scenery: &Scenery) {
    screen::clear();
    for (page, backdrop) in (0..).zip(&scenery.backdrops) {
        backdrop.picture.load_palette();
        Page::new(page).draw(backdrop.picture, 0, backdrop.top);
    }
    Palette::block(art::DAYLIGHT_PALETTE).tint(Palette::PAGES, Colour::WHITE, 0);
    scenery.terrain.load();
    scroll(scenery, 0);
    for sheet in scenery.sheets {
        sheet.load();
    }
    scenery.music.play();
    screen::fade_in();
}

/// Everything that takes too long to draw once the stage is under way.
pub fn prepare_stage(scenery: &Scenery, tally: &Tally, high_score: u32) {
    load(scenery);
    scenery.name.show();
    if tally.is_second_loop {
        SECOND_LOOP.show();
        let daylight = Palette::block(art::DAYLIGHT_PALETTE);
        Palette::PAGES.tint(daylight, NIGHT, 7);
        daylight.tint(Palette::PAGES, NIGHT, 0);
    }
    STATUS_BAR.show().number(tally.score).number(high_score);
}

pub fn scroll(scenery: &Scenery, time: u16) {
    // A new column is drawn a frame early, to keep clear of the beat on which enemies enter.
    Plane::Front.follow(scenery.terrain, time as i16 + 1, 0);
    Plane::Front.scroll(time as i16, 0);
    for (page, backdrop) in (0..).zip(&scenery.backdrops) {
        Page::new(page).scroll((time.wrapping_mul(backdrop.speed) / 8) as i16, 0);
    }
}

pub fn show(world: &World, scenery: &Scenery) {
    scroll(scenery, world.time);
    put_sprites(world);
    show_status(world);
    announce(world, scenery);
    if let Some(effect) = art::EFFECTS.get((world.air.event as usize).wrapping_sub(1)) {
        effect.play();
    }
}

#[inline(always)]
pub fn put(position: Vector, sprite: Sprite) {
    let Vector { x, y } = to_dots(position);
    sprites::put_centred(x, y, sprite);
}

/// From front to back. Nothing may hide a bullet.
fn put_sprites(world: &World) {
    let flicker = world.time as u8 / 2 % 2;
    put_particles(&world.air.bullets);
    let is_blinking_on = world.time % 64 < 48;
    let is_alarm = (ALARM_TIME..BOSS_TIME).contains(&world.time) && world.finale == 0;
    if world.finale > VERDICT_TIME || (is_alarm && is_blinking_on) {
        sprites::put_centred(192, 88, art::BANNER);
    }
    let ship = &world.ship;
    // It flickers while it is shielded.
    if ship.shield % 4 < 2 {
        put(ship.position, art::SHIP.sprite((ship.bank + 1) as u8));
        // A boss crowds the ship's own lines most, so the exhaust gives way in alternate frames.
        if world.time < BOSS_TIME || world.time.is_multiple_of(2) {
            put(ship.position - dots(23, 0), art::EXHAUST.offset(flicker));
        }
    }
    put_particles(&world.air.capsules);
    put_decoration(world, &world.air.sparks);
    put_decoration(world, &world.shots);
    for actor in world.actors.iter().rev().flatten() {
        if actor.marks != 0 {
            put(actor.position(), art::MARK.offset(flicker));
        }
        if let Some(frames) = actor.warning() {
            put(actor.position(), art::CHARGE.offset(frames / 8));
        }
        (actor.kind().put)(actor);
    }
}

fn put_particles(particles: &Particles) {
    particles.all().iter().for_each(put_particle);
}

/// A line holds only 32 patterns. To leave room on a busy screen for what is deadly, a laser's
/// trail loses its tail, and sparks and the beam's pieces show in alternate frames.
fn put_decoration(world: &World, particles: &Particles) {
    let is_busy = world.time >= BOSS_TIME
        || world.air.bullets.all().len() + world.air.sparks.all().len() >= BUSY_PARTICLES;
    let mut is_resting = world.time.is_multiple_of(2);
    for particle in particles.all() {
        let takes_turns = match particle.look {
            Look::Laser if is_busy && particle.life < TRAIL_TAIL => continue,
            Look::Beam | Look::Spark => is_busy,
            // The ring in which a boss blows up.
            Look::Explosion => particle.velocity.y != 0,
            _ => false,
        };
        is_resting ^= takes_turns;
        if !(takes_turns && is_resting) {
            put_particle(particle);
        }
    }
}

#[inline(always)]
fn put_particle(particle: &Particle) {
    let animation = &art::ANIMATIONS[particle.look as usize];
    put(
        particle.position,
        animation[usize::from(particle.life % 16)],
    );
}

/// Text is slow to draw, so the figures take turns, on frames when nothing is fired.
fn show_status(world: &World) {
    let tally = &world.tally;
    match world.time % 16 {
        1 | 9 => _ = SCORE.show().number(tally.score),
        3 | 11 => {
            let figures = LIVES_AND_MULTIPLIER.show();
            figures
                .number(tally.lives.into())
                .number(tally.multiplier.into());
        }
        5 | 13 => Palette::block(art::TERRAIN_PALETTE).rotate(13, 14),
        7 if !pad::demo_playing() => {
            _ = HIGH_SCORE
                .show()
                .number(crate::HIGH_SCORE.raise(tally.score))
        }
        time if time % 4 == 2 => show_gauge(world),
        _ => {}
    }
}

/// Draws one cell of the boss's energy gauge, a different one each time.
fn show_gauge(world: &World) {
    let cell = (world.time / 4) as i16 % GAUGE_CELLS;
    let is_lit = world
        .boss()
        .is_some_and(|boss| boss.energy > cell * ENERGY_A_CELL);
    let look = if is_lit { LIT_CELL } else { DARK_CELL };
    look.show_at(8 * cell, 0);
}

/// The scenery pulses red during the alarm, and flashes white as the boss blows up. Palettes
/// change at once, so this belongs at the very start of a frame.
pub fn light(world: &World) {
    let alarm = world.time.wrapping_sub(ALARM_TIME);
    let flash = world.finale.wrapping_sub(BLOW_UP);
    let (colour, sixteenths) = if alarm <= BOSS_TIME - ALARM_TIME {
        (Colour::hex(0xd0_0010), 8 - (alarm / 4 % 16).abs_diff(8))
    } else if flash <= FLASH_TIME && world.tally.lives != 0 {
        (Colour::WHITE, (FLASH_TIME - flash) / 2)
    } else {
        return;
    };
    Palette::PAGES.tint(
        Palette::block(art::DAYLIGHT_PALETTE),
        colour,
        sixteenths as u8,
    );
}

fn announce(world: &World, scenery: &Scenery) {
    if world.time == NAME_TIME {
        NO_NAME.show();
    } else if world.time == ALARM_TIME && world.finale == 0 {
        art::WARNING.load();
        scenery.boss_music.play();
    }
    let (verdict, music) = match world.tally.lives {
        0 => (art::GAME_OVER, art::DEFEAT_MUSIC),
        _ => (art::CLEARED, art::VICTORY_MUSIC),
    };
    if world.finale == 1 {
        music.play();
    } else if world.finale == VERDICT_TIME {
        verdict.load();
    }
}
