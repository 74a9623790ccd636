//! What the driver costs the game and its handlers.

use x4k_console::{Console, EventKind};
use x4k_tests::traces_of;

use crate::cartridge;

/// Eight new voices sixty times a second, which keeps the driver at work most of the time.
const HEAVY_TUNE: &str = "t150 ABCDEFGH: m50,9 L @bell c%2 @saw e%2";

/// Two melodies with vibrato, a bass, a pad and drums.
const ORDINARY_TUNE: &str = "t140 AB: @lead m20,6 q7 l8 L cegb C: @bass o2 l8 L cc>c<c \
    D: @pad L c1 E: l8 L @kick c @hat c @snare c @hat c";

const OPM_DATA: u32 = 0xE9_0003;
const FIRST_SPRITE: u32 = 0xEB_0000;
const GRAPHIC_PALETTE: u32 = 0xE8_2000;

/// One line of the default screen mode is longer than this.
const LINE_CLOCKS: u64 = 320;

/// The clocks of the writes to each address.
fn writes<const N: usize>(statements: &str, frames: u32, addresses: [u32; N]) -> [Vec<u64>; N] {
    let mut console = Console::new(cartridge(statements));
    console.observe(true);
    let mut clocks = addresses.map(|_| Vec::new());
    for _ in 0..frames {
        console.run_frame().unwrap_or_else(|stop| panic!("{stop}"));
        for event in console.events() {
            if let EventKind::Write { address, .. } = event.kind
                && let Some(index) = addresses.iter().position(|&wanted| wanted == address)
            {
                clocks[index].push(event.clock);
            }
        }
    }
    clocks
}

/// How much later than the promptest the tardiest of some once-a-frame events came.
fn spread(clocks: &[u64], frame_clocks: f64) -> u64 {
    let lateness = |&clock: &u64| {
        let frames = (clock - clocks[0]) as f64 / frame_clocks;
        ((frames - frames.round()) * frame_clocks) as i64
    };
    let lateness = Vec::from_iter(clocks.iter().map(lateness));
    lateness
        .iter()
        .max()
        .unwrap()
        .abs_diff(*lateness.iter().min().unwrap())
}

#[test]
fn raster_handlers_and_the_sprite_flush_interrupt_the_driver() {
    let program = |tune: &str| {
        format!(
            r#"fn split() {{ unsafe {{ ({GRAPHIC_PALETTE} as *mut u16).write_volatile(1) }} }}
            interrupts::on_raster(100, split);
            {tune}
            loop {{ sprites::put(frame::count() as i16 & 63, 9, Sprite::new(1)); frame::present(); }}"#
        )
    };
    let [quiet] = writes(&program(""), 600, [GRAPHIC_PALETTE]);
    let frame_clocks = (quiet[590] - quiet[10]) as f64 / 580.0;

    let noisy = program(&format!(r#"mml_music!("{HEAVY_TUNE}").play();"#));
    let [splits, flushes, sound] = writes(&noisy, 600, [GRAPHIC_PALETTE, FIRST_SPRITE, OPM_DATA]);
    assert!(splits.len() >= 598);
    for (name, clocks) in [
        ("raster handler", &splits[10..]),
        ("sprite flush", &flushes[10..]),
    ] {
        let driver_was_writing = |&&clock: &&u64| {
            let before = sound.partition_point(|&write| write < clock);
            clock - sound[before - 1] < 2500
        };
        let collisions = clocks.iter().filter(driver_was_writing).count();
        let spread = spread(clocks, frame_clocks);
        println!(
            "{name}: {collisions} of {} inside the driver, spread {spread} clocks",
            clocks.len()
        );
        assert!(collisions > 100 && spread < LINE_CLOCKS);
    }
}

#[test]
fn the_driver_catches_up_after_its_timer_expires_again_under_it() {
    // The handler takes 10 ms, so the timer always expires under any run that it interrupts.
    let statements = format!(
        r#"fn dawdle() {{ while x4k_sdk::registers::mfp::PINS.read() & 0x10 != 0 {{}} }}
        interrupts::on_raster(90, dawdle);
        mml_music!("{HEAVY_TUNE}").play();
        loop {{ frame::present(); }}"#
    );
    let [sound] = writes(&statements, 200, [OPM_DATA]);
    assert!(
        *sound.last().unwrap() > 199 * 180_000,
        "the driver has stopped"
    );
}

#[test]
fn an_ordinary_tune_takes_a_small_share_of_the_cpu() {
    let traces = traces_of(cartridge(&format!(
        r#"fn spin() {{
            frame::present();
            let (start, mut turns) = (frame::dropped(), 0);
            while frame::dropped().wrapping_sub(start) < 190 {{ turns += 1; }}
            trace(turns);
        }}
        spin();
        sound::stop_music();
        spin();
        mml_music!("{ORDINARY_TUNE}").play();
        spin();"#
    )));
    let [idle, playing] =
        [1, 2].map(|case| 100.0 * (1.0 - f64::from(traces[case]) / f64::from(traces[0])));
    println!("the driver takes {idle:.1}% of the CPU in silence, {playing:.1}% with a tune");
    assert!(idle < 3.0 && playing < 8.0);
}
