//! One entry for each reader of other people's files, for property tests and fuzz targets alike.
//!
//! Each takes any bytes, uses what it read as the command would, and returns the refusal if there
//! was one. A panic or a hang in any of them is a bug.

use std::fmt::Display;
use std::fs;
use std::sync::LazyLock;

use x4k_assets::mml;
use x4k_cart::envelope::{self, Kind};
use x4k_cart::{Cartridge, Effort, Firmware, import_elf, steers_terminal};
use x4k_compiler::{Error, Options, Project, build};
use x4k_console::{Console, InputTrack, Replay, Snapshot, parse_script};
use x4k_inspect::{Report, registers};
use x4k_settings::Settings;

use crate::assemble;

pub type Verdict = Result<(), String>;
pub type Reader = fn(&[u8]) -> Verdict;

const FRAMES: u32 = 2;
/// The CRTC's slowest picture takes under a second, and a state may put the beam a second ahead.
const MAX_FRAME_CLOCKS: u64 = 2 * x4k_console::CLOCK_HZ;

fn refusal(error: impl Display) -> String {
    let message = error.to_string();
    assert!(!message.trim().is_empty());
    message
}

/// Runs some frames, each in bounded emulated time, and prints any fault.
pub fn exercise(console: &mut Console, track: &InputTrack, frames: u32) {
    for _ in 0..frames {
        let start = console.clock();
        track.feed(console);
        let result = console.run_frame();
        let (clocks, picture) = (console.clock() - start, console.picture());
        assert!(clocks < MAX_FRAME_CLOCKS, "a frame took {clocks} clocks");
        assert_eq!(picture.pixels().len(), picture.width() * picture.height());
        if let Err(stop) = result {
            let report = stop.to_string();
            assert!(!report.contains(steers_terminal), "{report:?}");
            return;
        }
    }
}

fn power_on(cartridge: Cartridge) {
    let mut console = Console::new(cartridge);
    exercise(&mut console, &InputTrack::default(), FRAMES);
    let variables = x4k_inspect::variables::Variables::of(&console);
    for node in variables.search("", 64) {
        let shown = variables.summary(&node, 200);
        assert!(!shown.contains(steers_terminal), "{shown:?}");
        let _ = (variables.find(&node.path), variables.parse(&node, &shown));
    }
}

/// Decodes every chip, as the inspector does.
fn inspect(console: &Console) {
    serde_json::to_string(&Report::of(console)).unwrap();
    for view in [
        registers::crtc,
        registers::video_controller,
        registers::sprite_controller,
        registers::mfp,
        registers::adpcm,
        |console: &Console| registers::dma_channel(console, 3),
    ] {
        assert!(!view(console).is_empty());
    }
}

fn resume(snapshot: &Snapshot, track: &InputTrack) -> Verdict {
    let mut console = Console::from_snapshot(snapshot).map_err(refusal)?;
    inspect(&console);
    exercise(&mut console, track, FRAMES);
    Ok(())
}

pub fn cartridge(file: &[u8]) -> Verdict {
    Cartridge::from_bytes(file).map(power_on).map_err(refusal)
}

/// What a cartridge holds behind its checksum.
pub fn cartridge_contents(contents: &[u8]) -> Verdict {
    cartridge(&envelope::seal_encoded(Kind::Cartridge, contents))
}

pub fn elf(file: &[u8]) -> Verdict {
    let imported = import_elf("elf", file, Effort::Quick).map_err(refusal)?;
    cartridge(&imported.to_bytes()).expect("an imported cartridge loads");
    Ok(())
}

pub fn state(file: &[u8]) -> Verdict {
    resume(
        &Snapshot::from_bytes(file).map_err(refusal)?,
        &InputTrack::default(),
    )
}

/// What a state holds behind its checksum.
pub fn state_contents(contents: &[u8]) -> Verdict {
    state(&envelope::seal_encoded(Kind::State, contents))
}

/// The part of a state that describes memory, chips and CPU, put in place of that of `sound`.
pub fn machine(sound: &Snapshot, machine: &[u8]) -> Verdict {
    let snapshot = Snapshot {
        cartridge: sound.cartridge.clone(),
        firmware: sound.firmware.clone(),
        machine: machine.to_vec(),
    };
    resume(&snapshot, &InputTrack::default())
}

/// What a state's firmware holds behind its checksum, put in place of that of `sound`.
pub fn firmware_contents(sound: &Snapshot, contents: &[u8]) -> Verdict {
    let file = envelope::seal_encoded(Kind::Firmware, contents);
    let snapshot = Snapshot {
        firmware: Firmware::from_bytes(&file).map_err(refusal)?.into(),
        ..sound.clone()
    };
    resume(&snapshot, &InputTrack::default())
}

pub fn replay(file: &[u8]) -> Verdict {
    let replay = Replay::from_bytes(file).map_err(refusal)?;
    resume(&replay.start, &replay.track)
}

/// What a replay holds behind its checksum.
pub fn replay_contents(contents: &[u8]) -> Verdict {
    replay(&envelope::seal_encoded(Kind::Replay, contents))
}

pub fn script(file: &[u8]) -> Verdict {
    parse_script(file).map(drop).map_err(refusal)
}

pub fn settings(file: &[u8]) -> Verdict {
    let settings = Settings::parse(file).map_err(refusal)?;
    assert!(settings.hotkey_names().all(|(_, name)| !name.is_empty()));
    assert!(!settings.button_keys().contains(steers_terminal));
    Ok(())
}

/// Compiles with the verifier on, and runs what comes of it.
pub fn source(file: &[u8]) -> Verdict {
    let project = Project::from_source("a", "").with_file("a.rs", file);
    let options = Options {
        verify: true,
        ..Options::default()
    };
    match build(&project, options).and_then(|build| build.cartridge(Effort::Quick)) {
        Err(error @ Error::Internal(_)) => panic!("{error}"),
        built => built.map(power_on).map_err(refusal),
    }
}

pub fn manifest(file: &[u8]) -> Verdict {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("Cargo.toml"), file).unwrap();
    Project::open(folder.path()).map(drop).map_err(refusal)
}

/// Gives the file to each of these macros, and succeeds if any takes it.
fn asset(calls: &[(&str, &[&str])], file: &[u8]) -> Verdict {
    let verdicts: Vec<Verdict> = (calls.iter())
        .map(|(name, arguments)| {
            let expansion = x4k_assets::expand(name, arguments, &mut |_| Ok(file.to_vec()));
            expansion.map(drop).map_err(refusal)
        })
        .collect();
    verdicts.into_iter().reduce(Result::or).unwrap()
}

pub fn mml(file: &[u8]) -> Verdict {
    if let Ok(score) = mml::compile(file, mml::Kind::Music) {
        assert!(score.seconds().is_normal());
    }
    asset(&[("music", &["a.mml"]), ("effect", &["a.mml"])], file)
}

/// Also plays the tune's start, as the driver trusts what it is given.
pub fn mxdrv(file: &[u8]) -> Verdict {
    let score =
        x4k_assets::expand("music", &["a.mus"], &mut |_| Ok(file.to_vec())).map_err(refusal)?;
    static PLAYER: LazyLock<Cartridge> =
        LazyLock::new(|| assemble("move.l #0x400000,%a0; jsr 0xff80c0; 1: bra 1b"));
    let mut cartridge = PLAYER.clone();
    cartridge.assets = score.bytes;
    let mut console = Console::new(cartridge);
    (0..8).for_each(|_| console.run_frame().unwrap());
    Ok(())
}

pub fn wav(file: &[u8]) -> Verdict {
    asset(&[("effect", &["a.wav"])], file)
}

pub fn opm(file: &[u8]) -> Verdict {
    asset(&[("mml_music", &["#voices \"a.opm\" H: @0 c"])], file)
}

pub fn pdx(file: &[u8]) -> Verdict {
    asset(
        &[(
            "mml_music",
            &["#pcmfile \"a\"\nP n0 n1 n95", "dialect mxdrv"],
        )],
        file,
    )
}

pub fn png(file: &[u8]) -> Verdict {
    let calls: [(&str, &[&str]); 5] = [
        ("patterns", &["a.png"]),
        ("map", &["a.png", "cell 8"]),
        ("picture", &["a.png"]),
        ("picture", &["a.png", "colours 65536"]),
        ("colours", &["a.png"]),
    ];
    asset(&calls, file)
}

/// Gives each whole chunk of a PNG file the checksum of what it now holds.
fn with_mended_chunks(png: &[u8]) -> Vec<u8> {
    let (mut png, mut at) = (png.to_vec(), 8);
    while let Some(length) = png.get(at..).and_then(<[u8]>::first_chunk) {
        let end = at + 8 + u32::from_be_bytes(*length) as usize;
        if end + 4 > png.len() {
            break;
        }
        let checksum = crc32fast::hash(&png[at + 4..end]);
        png[end..end + 4].copy_from_slice(&checksum.to_be_bytes());
        at = end + 4;
    }
    png
}

/// What a picture holds behind its checksums.
pub fn png_contents(contents: &[u8]) -> Verdict {
    png(&with_mended_chunks(contents))
}

/// An Aseprite, GIF, BMP or JPEG file.
pub fn sheet(file: &[u8]) -> Verdict {
    let calls: [(&str, &[&str]); 4] = [
        ("patterns", &["a"]),
        ("animation", &["a", "run"]),
        ("font", &["a", "proportional"]),
        ("picture", &["a", "colours 65536"]),
    ];
    asset(&calls, file)
}

/// The JSON file that Aseprite exports, beside a sound picture.
pub fn exported_sheet(json: &[u8]) -> Verdict {
    let read = &mut |path: &str| match path {
        "a.json" => Ok(json.to_vec()),
        _ => Ok(include_bytes!("../sheets/hero.png").to_vec()),
    };
    let _ = x4k_assets::expand("animation", &["a.json", "run"], read);
    (x4k_assets::expand("patterns", &["a.json"], read).map(drop)).map_err(refusal)
}

pub fn demo(file: &[u8]) -> Verdict {
    asset(&[("demo", &["a.txt"])], file)
}

pub fn markup(text: &[u8]) -> Verdict {
    asset(&[("text", &[&String::from_utf8_lossy(text)])], &[])
}

/// The options of the picture macros, on a sound picture.
pub fn picture_options(text: &[u8]) -> Verdict {
    let arguments: &[&str] = &["a.png", &String::from_utf8_lossy(text)];
    let sheet = include_bytes!("../fixtures/v1/homebrew/assets/sprites.png");
    let coloured = asset(
        &["patterns", "map", "picture"].map(|name| (name, arguments)),
        sheet,
    );
    coloured.or(asset(&[("font", arguments)], &crate::samples::letters()))
}
