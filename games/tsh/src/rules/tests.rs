extern crate std;

use super::weapons::{MOST_MARKS, TOP_MULTIPLIER, damage, strike};
use super::*;
use crate::kinds;
use crate::stages::{STAGES, troops};
use std::vec::Vec;
use x4k_sdk::Random;

static EMPTY_SKY: Stage = Stage {
    waves: &[],
    gaps: [Gap {
        top: 0,
        bottom: i16::MAX,
    }; COLUMNS],
};

fn holding(buttons: Buttons) -> Controls {
    Controls {
        stick: Vector::ZERO,
        buttons,
    }
}

fn run(world: &mut World, frames: u16, buttons: Buttons) {
    for _ in 0..frames {
        world.step(holding(buttons));
    }
}

/// A world in which `troop` has flown in for some frames, leader in slot 0, and the ship is safe.
fn facing(troop: &Troop, frames: u16) -> World {
    let mut world = World::new(&EMPTY_SKY, Tally::NEW_GAME);
    world.ship.position = dots(40, 24);
    world.enter(troop, CENTRE.y);
    for _ in 0..frames {
        world.ship.shield = 2;
        world.step(holding(Buttons::NONE));
    }
    world
}

fn actor(world: &World, slot: usize) -> &Actor {
    world.actors[slot].as_ref().expect("it is alive")
}

fn shoot(world: &mut World, slot: Slot, times: i16) {
    for _ in 0..times {
        strike(
            &mut world.actors,
            slot,
            Look::Shot,
            &mut world.air,
            &mut world.tally,
        );
    }
}

/// Shows `check` the world before and after each frame of every stage, as shielded ships wander
/// through it at random. The first never fires, so the screen is as full as it can get.
fn wander(mut check: impl FnMut(&World, &World)) {
    for (stage, seed) in STAGES
        .iter()
        .flat_map(|stage| (0..3).map(move |seed| (stage, seed)))
    {
        let mut random = Random::new(seed);
        let mut world = World::new(stage, Tally::NEW_GAME);
        let mut controls = holding(Buttons::NONE);
        while world.time < 4000 && world.finale == 0 {
            if random.below(20) == 0 {
                controls.stick =
                    Vector::new(random.below(3) as i16 - 1, random.below(3) as i16 - 1);
                controls.buttons = Buttons(if seed == 0 { 0 } else { random.below(64) as u8 });
            }
            world.ship.shield = world.ship.shield.max(2);
            let before = world.clone();
            world.step(controls);
            check(&before, &world);
        }
    }
}

fn newcomers<'a>(before: &'a World, after: &'a World) -> impl Iterator<Item = &'a Actor> {
    let pairs = before.actors.iter().zip(&after.actors);
    pairs.filter_map(|(old, new)| new.as_ref().filter(|_| old.is_none()))
}

#[test]
fn no_velocity_changes_faster_than_its_kinds_acceleration() {
    let mut kinds_seen = Vec::new();
    wander(|before, after| {
        for pair in before.actors.iter().zip(&after.actors) {
            let (Some(old), Some(new)) = pair else {
                continue;
            };
            let (kind, change) = (new.kind(), new.velocity() - old.velocity());
            assert!(change.x.abs().max(change.y.abs()) <= kind.acceleration);
            assert!(new.velocity().x.abs().max(new.velocity().y.abs()) <= kind.top_speed);
            let carried =
                (new.carrier).map_or(Vector::ZERO, |slot| actor(after, slot.into()).velocity());
            assert_eq!(new.position() - old.position(), new.velocity() + carried);
            if !kinds_seen.contains(&core::ptr::from_ref(kind)) {
                kinds_seen.push(kind);
            }
        }
    });
    assert_eq!(kinds_seen.len(), 25);
}

#[test]
fn enemies_enter_off_the_screen_away_from_the_ship_and_out_of_its_line_of_fire() {
    let mut entries = 0;
    wander(|before, after| {
        for enemy in newcomers(before, after) {
            let entry = enemy.position() - enemy.velocity();
            let from_ship = entry - before.ship.position;
            assert!(entry.x - enemy.reach.x >= 380 * DOT);
            assert!(from_ship.x - enemy.reach.x >= 60 * DOT);
            assert!(from_ship.y.abs() - enemy.reach.y >= 12 * DOT);
            entries += 1;
        }
    });
    assert!(entries > 700, "{entries}");
}

#[test]
fn there_is_always_room_for_the_largest_troop_that_is_due() {
    wander(|before, after| {
        assert!(
            after.actors.iter().any(Option::is_none),
            "at {}",
            after.time
        );
        if after.time == BOSS_TIME {
            let boss = after.stage.waves.last().unwrap().troop;
            assert_eq!(newcomers(before, after).count(), boss.parts.len());
            assert!(after.boss().is_some());
        }
    });
}

#[test]
fn every_burst_comes_after_a_full_warning() {
    let mut world = facing(&troops::BATTLESHIP, 0);
    let mut warned = [0; SLOTS as usize];
    let mut bursts = 0;
    for _ in 0..600 {
        world.ship.shield = 2;
        world.step(holding(Buttons::NONE));
        for (actor, warned) in world.actors.iter().flatten().zip(&mut warned) {
            *warned += u8::from(actor.warning().is_some());
            if actor.reload + 1 == actor.tactic.gun.unwrap().burst {
                assert_eq!(core::mem::take(warned), Gun::WARNING);
                bursts += 1;
            }
        }
    }
    assert!(bursts >= 14);
}

#[test]
fn no_bullet_is_fired_from_point_blank_range() {
    wander(|_, after| {
        for bullet in after
            .air
            .bullets
            .all()
            .iter()
            .filter(|bullet| bullet.life == u8::MAX)
        {
            let offset = to_dots(bullet.position - after.ship.position);
            assert!(offset.x.abs().max(offset.y.abs()) >= 48);
        }
    });
}

#[test]
fn a_wings_damage_comes_out_of_the_head() {
    let mut world = facing(&troops::KESTREL, 200);
    shoot(&mut world, 1, 7);
    shoot(&mut world, 2, 3);
    assert_eq!(actor(&world, 0).energy, kinds::KESTREL.energy - 20);
    assert_eq!(actor(&world, 1).energy, kinds::WING.energy);

    shoot(&mut world, 1, kinds::KESTREL.energy);
    run(&mut world, 1, Buttons::NONE);
    assert!(world.actors.iter().all(Option::is_none));
    assert_eq!(world.tally.score, kinds::KESTREL.score.into());
}

#[test]
fn a_turret_rides_on_its_ship_but_dies_on_its_own() {
    let mut world = facing(&troops::BATTLESHIP, 200);
    let mounting = actor(&world, 1).position() - actor(&world, 0).position();
    assert_eq!(mounting, troops::BATTLESHIP.parts[1].offset);

    shoot(&mut world, 1, kinds::RED_TURRET.energy);
    run(&mut world, 1, Buttons::NONE);
    assert!(world.actors[1].is_none());
    assert_eq!(actor(&world, 0).energy, kinds::BATTLESHIP.energy);
    assert_eq!(actor(&world, 2).energy, kinds::RED_TURRET.energy);
}

#[test]
fn limbs_and_satellites_keep_their_places_through_a_long_fight() {
    let places = |world: &World| -> Vec<Vector> {
        let from_heart = |part: &Actor| part.position() - actor(world, 0).position();
        world.actors.iter().flatten().map(from_heart).collect()
    };
    let (early, late) = (
        facing(&troops::HEART, 256),
        facing(&troops::HEART, 40 * 256),
    );
    assert_eq!(places(&early).len(), 8);
    assert_eq!(places(&early), places(&late));
}

#[test]
fn shots_cannot_hurt_a_mine() {
    let mut world = facing(&troops::MINE, 60);
    shoot(&mut world, 0, 500);
    strike(
        &mut world.actors,
        0,
        Look::Laser,
        &mut world.air,
        &mut world.tally,
    );
    assert_eq!(world.air.event, Event::Deflected);
    assert_eq!(actor(&world, 0).energy, kinds::MINE.energy);
}

#[test]
fn a_puffer_swells_when_hit_and_takes_revenge() {
    let mut world = facing(&troops::PUFFER, 100);
    let beside = actor(&world, 0).position() + dots(0, 12);
    assert!(!actor(&world, 0).covers(beside));
    shoot(&mut world, 0, 6);
    assert!(actor(&world, 0).covers(beside));
    shoot(&mut world, 0, 9);
    run(&mut world, 1, Buttons::NONE);
    assert_eq!(world.air.bullets.all().len(), 8);
}

#[test]
fn a_chaser_catches_a_ship_that_stays_still() {
    let mut world = facing(&troops::CHASER, 0);
    world.ship.position.x = 200 * DOT;
    world.ship.shield = 0;
    run(&mut world, 200, Buttons::NONE);
    assert_eq!(world.tally.lives, 2);
}

#[test]
fn the_beam_marks_without_harm_and_then_lasers_curve_to_the_marks() {
    let mut world = facing(&troops::CRUISER, 160);
    world.ship.position = dots(100, 128);
    run(&mut world, 40, Buttons::B);
    assert_eq!(actor(&world, 0).marks, MOST_MARKS);
    assert_eq!(actor(&world, 0).energy, kinds::CRUISER.energy);

    world.ship.position.y = 244 * DOT;
    for _ in 0..90 {
        let before = world.lasers.clone();
        world.ship.shield = 2;
        world.step(holding(Buttons::NONE));
        if let ([old], [new]) = (before.all(), world.lasers.all()) {
            let turn = new.velocity - old.velocity;
            assert_eq!(turn, turn.limit(DOT));
        }
    }
    let harm = i16::from(MOST_MARKS) * damage(Look::Laser);
    assert_eq!(actor(&world, 0).energy, kinds::CRUISER.energy - harm);
    assert_eq!(actor(&world, 0).marks, 0);
}

#[test]
fn a_kill_by_laser_scores_double() {
    let mut world = facing(&troops::DART, 10);
    strike(
        &mut world.actors,
        0,
        Look::Laser,
        &mut world.air,
        &mut world.tally,
    );
    assert_eq!(world.tally.score, 200);
}

#[test]
fn a_couriers_capsule_strengthens_the_gun_until_a_ship_is_lost() {
    let mut world = facing(&troops::COURIER, 128);
    world.ship.position = dots(100, 128);
    run(&mut world, 200, Buttons::A);
    assert_eq!((world.tally.power, world.tally.score), (1, 1100));
    assert_eq!(world.shots.all()[0].look, Look::TwinShot);
    world.lose_ship();
    assert_eq!(world.tally.power, 0);
}

#[test]
fn bunkers_stand_on_level_ground() {
    for stage in &STAGES {
        for wave in stage.waves.iter().filter(|wave| wave.troop.is_grounded) {
            let down = if wave.troop.parts[0].is_mirrored {
                -1
            } else {
                1
            };
            for x in [-16, 0, 16] {
                let is_solid = |y: i16| {
                    let point = Vector::new(wave.troop.column, wave.row) + dots(x, y * down);
                    stage.is_solid(point, wave.beat * BEAT)
                };
                assert!(is_solid(7) && !is_solid(5), "on beat {}", wave.beat);
            }
        }
    }
}

#[test]
fn the_ground_is_deadly() {
    let mut world = World::new(&STAGES[0], Tally::NEW_GAME);
    for _ in 0..190 {
        world.step(Controls {
            stick: Vector::new(0, 1),
            buttons: Buttons::NONE,
        });
    }
    assert_eq!(world.tally.lives, 2);
}

#[test]
fn a_beaten_boss_ends_the_stage_with_a_bonus_and_a_ship() {
    let mut world = facing(&troops::KESTREL, 200);
    world.time = BOSS_TIME;
    shoot(&mut world, 0, kinds::KESTREL.energy);
    run(&mut world, CURTAIN - 1, Buttons::NONE);
    assert!(world.boss().is_none());
    assert_eq!(world.step(holding(Buttons::NONE)), Outcome::Cleared);
    assert_eq!((world.tally.score, world.tally.lives), (15_000, 4));
}

const BOSSES: [&Troop; 3] = [&troops::KESTREL, &troops::BATTLESHIP, &troops::HEART];

/// Shows `check` each frame of 20 seconds of every phase of a boss.
fn watch_phases(boss: &Troop, mut check: impl FnMut(&World)) {
    let mut world = facing(boss, 0);
    world.time = BOSS_TIME;
    for phase in 0..PHASES as u8 {
        for _ in 0..1100 {
            world.ship.shield = 2;
            world.step(holding(Buttons::NONE));
            assert_eq!(world.phase, phase);
            check(&world);
        }
        shoot(&mut world, 0, PHASE_ENERGY / damage(Look::Shot));
    }
}

#[test]
fn each_phase_of_a_boss_has_its_own_gun_and_the_later_ones_cross_the_screen() {
    for boss in BOSSES {
        let mut leftmost = [i16::MAX; PHASES];
        let mut guns = Vec::new();
        watch_phases(boss, |world| {
            let (head, reached) = (actor(world, 0), &mut leftmost[usize::from(world.phase)]);
            *reached = (*reached).min((head.position().x - head.reach.x) / DOT);
            guns.push(core::ptr::from_ref(head.tactic.gun.unwrap()));
        });
        guns.dedup();
        assert_eq!(guns.len(), PHASES);
        assert!(
            leftmost[0] > 190 && leftmost[1] < 190 && leftmost[2] < 150,
            "{leftmost:?}"
        );
    }
}

#[test]
fn a_boss_always_leaves_a_place_for_the_ship_at_the_left() {
    for (boss, stage) in BOSSES.into_iter().zip(&STAGES) {
        watch_phases(boss, |world| {
            let is_free = |y| {
                let point = dots(40, y);
                !stage.is_solid(point, world.time) && actor_at(&world.actors, point).is_none()
            };
            let has_room = |top| (top..top + 48).step_by(4).all(is_free);
            assert!((24..196).step_by(4).any(has_room), "at {}", world.time);
        });
    }
}

#[test]
fn every_gun_has_time_for_its_warning() {
    let waves = STAGES.iter().flat_map(|stage| stage.waves);
    let parts = waves.flat_map(|wave| wave.troop.parts);
    for tactic in parts.flat_map(|part| &part.tactics) {
        if let Some(gun) = tactic.gun {
            assert!(gun.hurried_cycle().min(tactic.first_reload) >= gun.burst + Gun::WARNING);
        }
    }
}

#[test]
fn each_stage_has_two_enemies_of_its_own() {
    let kinds_in = |stage: &Stage| -> Vec<*const Kind> {
        let waves = stage.waves.iter().filter(|wave| wave.beat != BOSS_BEAT);
        waves
            .map(|wave| core::ptr::from_ref(wave.troop.parts[0].kind))
            .collect()
    };
    let natives = [
        [&kinds::GULL, &kinds::SKIPPER],
        [&kinds::LANCER, &kinds::SENTRY],
        [&kinds::GRUB, &kinds::MEDUSA],
    ];
    for (number, stage) in STAGES.iter().enumerate() {
        for (home, kinds) in natives.iter().enumerate() {
            for &kind in kinds {
                assert_eq!(
                    kinds_in(stage).contains(&core::ptr::from_ref(kind)),
                    home == number
                );
            }
        }
    }
}

#[test]
fn the_terrain_narrows_into_passages_with_gentle_slopes_and_opens_for_the_boss() {
    for stage in &STAGES {
        let height = |gap: &Gap| (gap.bottom - gap.top) / DOT;
        let narrowest = stage.gaps.iter().map(height).min().unwrap();
        assert!((64..=96).contains(&narrowest), "{narrowest}");
        for pair in stage.gaps.windows(2) {
            assert!((pair[0].top - pair[1].top).abs() <= 16 * DOT);
            assert!((pair[0].bottom - pair[1].bottom).abs() <= 16 * DOT);
        }
        let arena = &stage.gaps[usize::from(ALARM_TIME / BEAT)..];
        assert!(arena.iter().all(|gap| height(gap) >= 192));
    }
}

#[test]
fn full_lock_ons_raise_the_multiplier_and_a_short_one_or_a_lost_ship_ends_it() {
    let mut world = facing(&troops::BATTLESHIP, 200);
    let lock_on = |world: &mut World, marks: u8| {
        while world.marks_left > MOST_MARKS - marks {
            world.ship.position = Vector::new(40 * DOT, actor(world, 0).position().y);
            world.ship.shield = 2;
            world.step(holding(Buttons::B));
        }
        world.shots.clear();
        while world.marks_left != MOST_MARKS {
            world.ship.shield = 2;
            world.step(holding(Buttons::NONE));
        }
        world.tally.multiplier
    };
    let multipliers = [(); 8].map(|()| lock_on(&mut world, MOST_MARKS));
    assert_eq!(
        multipliers,
        [2, 3, 4, 5, 6, 7, TOP_MULTIPLIER, TOP_MULTIPLIER]
    );

    let mut wrecked = world.clone();
    wrecked.tally.score = 0;
    shoot(&mut wrecked, 0, BOSS_ENERGY);
    assert_eq!(wrecked.tally.score, 40_000);
    wrecked.lose_ship();
    assert_eq!(wrecked.tally.multiplier, 1);

    assert_eq!(lock_on(&mut world, 2), 1);
}

#[test]
fn in_the_second_loop_bullets_are_faster_and_every_enemy_takes_revenge() {
    let parting_shot = |troop, is_second_loop| {
        let mut world = facing(troop, 30);
        world.air.is_second_loop = is_second_loop;
        shoot(&mut world, 0, 2);
        run(&mut world, 1, Buttons::NONE);
        world
            .air
            .bullets
            .all()
            .first()
            .map(|bullet| -bullet.velocity.x)
    };
    assert_eq!(parting_shot(&troops::DART, false), None);
    let first_loop = parting_shot(&troops::RED_DART, false);
    assert!(first_loop.is_some() && parting_shot(&troops::DART, true) > first_loop);
}

#[test]
fn in_the_second_loop_guns_fire_more_often() {
    let volleys = |is_second_loop| {
        let mut world = facing(&troops::KESTREL, 0);
        world.air.is_second_loop = is_second_loop;
        let fires = |_: &u16| {
            world.ship.shield = 2;
            world.step(holding(Buttons::NONE));
            world.air.event == Event::Volley
        };
        (0..2400).filter(fires).count()
    };
    assert!(volleys(true) > volleys(false) * 5 / 4);
}

#[test]
fn particles_that_end_make_way_for_the_rest_which_move_once() {
    let mut particles = Particles::new();
    for (row, life) in (0..).zip([0, 5, 0, 0, 5, 5, 0]) {
        particles.add(Particle::new(
            Look::Spark,
            life,
            Vector::new(0, row),
            Vector::new(3, 0),
        ));
    }
    particles.advance();
    let mut left: Vec<_> = particles
        .all()
        .iter()
        .map(|it| (it.position.y, it.position.x))
        .collect();
    left.sort();
    assert_eq!(left, [(1, 3), (4, 3), (5, 3)]);
}
