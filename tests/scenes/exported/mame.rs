//! Boots a floppy in MAME, through its disk controller and our stand-in for the ROM.

use std::fs;
use std::path::Path;
use std::process::Command;

use image::RgbImage;
use serde::Deserialize;
use x4k_compiler::Standalone;
use x4k_console::{Input, MouseButtons, Pad};
use x4k_export::x68000::{Medium, package};
use x4k_tests::pictures::rgb;
use x4k_tests::x68000::address_of;
use x4k_tests::{gcc, workspace};

const TEXT_ADDRESS: u32 = 0x4040;
const SAMPLE_RATE: usize = 62_500;

pub struct Run<'a> {
    /// In order, each at a frame of the game's.
    pub inputs: &'a [(u64, Input)],
    pub frames: u64,
    pub megabytes: u32,
    pub most_seconds_to_start: f64,
}

impl Run<'_> {
    pub const USUAL: Self = Self {
        inputs: &[],
        frames: 30,
        megabytes: 2,
        most_seconds_to_start: 60.0,
    };
}

pub struct Outcome {
    pub picture: RgbImage,
    /// Left and right, from the game's start.
    pub samples: Vec<[i16; 2]>,
    pub seconds_to_start: Option<f64>,
}

#[derive(Deserialize)]
struct Report {
    width: usize,
    height: usize,
    doubled: bool,
    seconds_to_start: f64,
    sram_writes: u32,
}

fn write_roms(folder: &Path) {
    let script = "SECTIONS { . = 0xff0000; .text : { *(.head) *(.text*) *(.rodata*) } /DISCARD/ : { *(*) } }";
    fs::write(folder.join("rom.ld"), script).unwrap();
    let source = workspace("tests/scenes/exported/boot-rom.c");
    let arguments = [
        "-mstrict-align",
        "-Os",
        "-fno-pic",
        "--param=min-pagesize=0",
        "-Wl,--oformat=binary",
        "-T",
        "rom.ld",
        source.to_str().unwrap(),
    ];
    let mut rom = [vec![0; 0x1_0000], gcc(folder, &arguments)].concat();
    rom.resize(0x2_0000, 0);
    fs::create_dir(folder.join("x68000")).unwrap();
    fs::write(folder.join("x68000/iplrom.dat"), rom).unwrap();
    fs::write(folder.join("x68000/cgrom.dat"), vec![0; 0xC_0000]).unwrap();
}

/// Values for MAME's inputs, each of which is found by a Lua pattern for its port, mask and name.
fn fields_of(input: Input) -> Vec<(String, i32)> {
    match input {
        Input::Pad { port, held } => [
            ("Up", Pad::UP),
            ("Down", Pad::DOWN),
            ("Left", Pad::LEFT),
            ("Right", Pad::RIGHT),
            ("A", Pad::A),
            ("B", Pad::B),
            ("Run", Pad::START),
            ("Select", Pad::SELECT),
        ]
        .map(|(name, button)| {
            (
                format!("joy{}.* {name}$", port + 1),
                held.contains(button).into(),
            )
        })
        .into(),
        Input::Key { key, down } => {
            let code = key.scan_code();
            vec![(
                format!("LINE{:X} {} ", code / 8, 1 << (code % 8)),
                down.into(),
            )]
        }
        Input::Pointer { x, y } => vec![("Mouse X".into(), x.into()), ("Mouse Y".into(), y.into())],
        Input::MouseButtons(held) => vec![(
            "Left mouse".into(),
            held.contains(MouseButtons::LEFT).into(),
        )],
        _ => unreachable!("MAME has no {input:?}"),
    }
}

/// It also checks that the machine's SRAM is neither unlocked nor written.
pub fn boot(built: &Standalone, run: &Run) -> Outcome {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    write_roms(folder);
    fs::write(
        folder.join("disk.xdf"),
        package(built, "game", Medium::Floppy, &[]).unwrap().file,
    )
    .unwrap();
    let mut inputs = String::new();
    for &(frame, input) in run.inputs {
        for (pattern, value) in fields_of(input) {
            inputs += &format!("{{{frame}, {pattern:?}, {value}}},");
        }
    }
    let plan = format!(
        "return {{ inputs = {{{inputs}}}, frames = {}, frame_count = {}, ram_bytes = {}, most_seconds_to_start = {} }}",
        run.frames,
        address_of(built, TEXT_ADDRESS, "STATUS"),
        run.megabytes << 20,
        run.most_seconds_to_start,
    );
    fs::write(folder.join("plan.lua"), plan).unwrap();

    let options = format!(
        "x68000 -noreadconfig -rompath . -bios ipl10 -ramsize {}M -flop1 disk.xdf -video none -sound none \
         -noplugins -skip_gameinfo -nothrottle -seconds_to_run 290 -samplerate {SAMPLE_RATE} -autoboot_delay 0",
        run.megabytes
    );
    let output = Command::new("mame")
        .current_dir(folder)
        .env("PATH", std::env::var("PATH").unwrap() + ":/usr/games")
        .envs([
            ("HOME", folder.to_str().unwrap()),
            ("SDL_VIDEODRIVER", "dummy"),
            ("SDL_AUDIODRIVER", "dummy"),
        ])
        .args(options.split_whitespace())
        .arg("-autoboot_script")
        .arg(workspace("tests/scenes/exported/drive.lua"))
        .arg("-wavwrite")
        .arg(folder.join("sound.wav"))
        .output()
        .expect("mame is installed, as ./check does");
    let report = fs::read(folder.join("report.json")).unwrap_or_else(|_| panic!("{output:?}"));
    let report: Report = serde_json::from_slice(&report).unwrap();
    assert_eq!(report.sram_writes, 0);

    let pixels = fs::read(folder.join("pixels")).unwrap();
    let (pixels, _) = pixels.as_chunks::<4>();
    // A doubled row is taken from its second line, as the console does.
    let step = 1 + usize::from(report.doubled);
    let pixel = |x, y| {
        rgb(u32::from_ne_bytes(
            pixels[(y as usize * step + step - 1) * report.width + x as usize],
        ))
    };
    // MAME is stopped before it finishes the file's header, of 44 bytes.
    let sound = fs::read(folder.join("sound.wav")).unwrap();
    let samples = sound[44..].as_chunks::<4>().0.iter();
    Outcome {
        picture: RgbImage::from_fn(report.width as u32, (report.height / step) as u32, pixel),
        samples: (samples.skip((report.seconds_to_start * SAMPLE_RATE as f64) as usize))
            .map(|&[a, b, c, d]| [i16::from_le_bytes([a, b]), i16::from_le_bytes([c, d])])
            .collect(),
        seconds_to_start: Some(report.seconds_to_start).filter(|&seconds| seconds >= 0.0),
    }
}
