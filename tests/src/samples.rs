//! Sound files of each kind, for the property tests to damage and the fuzzer to start from.

use image::ImageFormat;
use x4k_cart::Cartridge;
use x4k_console::{Console, Input, Key, Pad, Replay};

use crate::{Play, assemble, compile, gcc, workspace};

/// Every command.
pub const MML: &str = "t120\n$p = { c4^16 d8.&e%30 }
A: @12 v13 @v121 (3 ) q6 p1 k-12 kr2 @k8 s-60 m25,6,200 o4 l8 c+4_>g < L [ $p [r2 b-]3 / a12 ]2
H: w20 y24,200 c1 w m0 c";

pub const MXDRV: &str = "#title \"x\"\n#octave-rev
@1 = { /* M1 */ 31,4,2,2,0,26,0,1,5,0,0, 15,12,2,9,2,0,0,1,0,0,0,
14,4,2,2,0,36,0,1,1,0,0, 15,12,2,9,2,0,0,1,0,0,0, 4,7,15 }
AB t120 @t200 @1 v9 @v110 ( )2 q6 @q3 p1 k2 D-8 o4 l2^8 c+4_>g & n40,%9 SB W // c
A MP2,4,16 MA0,2,8 MD6 MH2,200,30,40,5,1,1 MPOF MHON L [ c8_D30 [r2~8]3 / a12 ]2 ! d
H w20 y24,200 c1";

pub const OPM: &str = "// A bank\n@:0 Bell\nLFO: 200 10 20 2 0\nCH: 64 6 5 1 2 120 0
M1: 31 2 3 4 5 6 1 7 2 3 128\nC1: 9 0 0 9 0 11 0 1 0 0 0
M2: 10 0 0 9 0 12 0 2 0 0 0\nC2: 31 0 0 9 0 0 0 1 0 0 0\n";

/// One channel of 16 bits. `level` goes from -1 to 1, and is given the time in seconds.
pub fn wav(rate: u32, seconds: f64, level: impl Fn(f64) -> f64) -> Vec<u8> {
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: rate,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut file = std::io::Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut file, spec).unwrap();
    for frame in 0..(seconds * f64::from(rate)) as u32 {
        let level = 32768.0 * level(f64::from(frame) / f64::from(rate));
        writer.write_sample(level as i16).unwrap();
    }
    writer.finalize().unwrap();
    file.into_inner()
}

/// It has types, locals and messages, and is small without its source.
pub fn debug_cartridge() -> Cartridge {
    let file = std::fs::read(workspace("tests/fixtures/cartridge-v2/printing-debug.x4k"));
    let mut cartridge = Cartridge::from_bytes(&file.unwrap()).unwrap();
    cartridge.debug.sources.forget_text();
    cartridge
}

/// Its one sample is the first.
pub fn pdx() -> Vec<u8> {
    [
        &[0, 0, 3, 0, 0, 0, 0, 4][..],
        &[0; 760],
        &[0x77, 0xF3, 0x8C, 0x80],
    ]
    .concat()
}

pub const MARKUP: &str = "{on patterns 64 4}{at 8 120}{ink 3}{paper navy}{scale 2}{gradient 4}かな\n\
    {on page 1}{fill 16 8}{disc 9}{panel 40 30}{06} {3}{}";

pub const PICTURE_OPTIONS: [&str; 5] = [
    "frame 8x4, margin 0, spacing 0, transparent #ff00ff, stream 2, group a",
    "letters A-B !? comma, proportional",
    "at 64, palette 3, frame 16x16, cell 16",
    "at 1, cell 8",
    "colours 256",
];

/// A PNG file of one ink, with five letters of 8x8.
pub fn letters() -> Vec<u8> {
    let ink = |x: u32, y: u32| image::Rgba([255, 255, 255, if x % 8 <= y / 2 { 255 } else { 0 }]);
    let mut file = std::io::Cursor::new(Vec::new());
    (image::RgbaImage::from_fn(40, 8, ink).write_to(&mut file, ImageFormat::Png)).unwrap();
    file.into_inner()
}

pub const EXPORTED_SHEET: &str = include_str!("../sheets/hero.json");

/// An Aseprite file, then a GIF, a BMP and a JPEG.
pub fn sheets() -> Vec<Vec<u8>> {
    let picture = image::load_from_memory(include_bytes!("../sheets/hero.png")).unwrap();
    let picture = picture.crop_imm(0, 0, 16, 16).into_rgb8();
    let saved = [ImageFormat::Gif, ImageFormat::Bmp, ImageFormat::Jpeg].map(|format| {
        let mut file = std::io::Cursor::new(Vec::new());
        picture.write_to(&mut file, format).unwrap();
        file.into_inner()
    });
    let aseprite = include_bytes!("../sheets/hero.aseprite").to_vec();
    [aseprite].into_iter().chain(saved).collect()
}

/// Keeps the timers, the sound chips, DMA, the mouse and the interrupts going, and then sleeps. It leaves
/// the memories empty, so that damage falls on the chips' registers and counters.
const BUSY: &str = "
    lea 0x100,a0\nmoveq #63,d0\n1: move.l #9f,(a0)+\ndbra d0,1b
    move.w #0x7f,0xe82600\nmove.w #0x209,0xeb0808
    move.b #0x77,0xe8801d\nmove.b #0x78,0xe88009\nmove.b #0x78,0xe88015
    move.b #0x14,0xe90001\nmove.b #0x8f,0xe90003\nmove.b #8,0xe90001\nmove.b #0x78,0xe90003
    move.w #0x803e,0xe840c4\nmove.l #0xe92003,0xe840d4\nmove.l #8f,0xe840dc
    move.w #0x488,0xe840c6\nmove.b #2,0xe92001
    2: move.b #0x41,0xe8802f\nmove.b #0x40,0xe8802f\nmove.b 0xe98003,d0\nmove.b 0xe8802f,d0
    move.b #0x78,0xe90003\nstop #0x2000\nbra 2b
    9: rte
    8: .long 0x2000\n.word 40\n.long 8b";

pub fn busy_console() -> Console {
    let mut console = Console::new(assemble(BUSY));
    console.play("wait 2\npress key:a\npoint 300 9");
    console
}

/// A file of the first release.
pub fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(workspace("tests/fixtures/v1").join(name)).unwrap()
}

pub fn cartridge() -> Cartridge {
    let mut cartridge = compile(
        "fn pick(at: usize) -> u8 { [1, 2][at] }\npub fn main() { for at in 0..9 { x4k_sdk::trace(pick(at).into()) } }",
    );
    // Texts would take most of the damage.
    (cartridge.debug.sources.files.iter_mut()).for_each(|file| file.text.truncate(40));
    cartridge
}

pub fn elf() -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let source = "int count = 5, total; void _start(void) { while (count--) total += count; }";
    std::fs::write(folder.path().join("a.c"), source).unwrap();
    let linking = "-Wl,-n,-Ttext=0x2000,-Tdata=0x6000,-Tbss=0x8000";
    gcc(folder.path(), &[linking, "a.c"])
}

pub fn replay() -> Replay {
    let mut replay = Replay::begin(&busy_console());
    replay.start.firmware = Default::default();
    let key = Key::named("z").unwrap();
    for frame in 2..200 {
        let (port, held) = (frame as u8 % 2, Pad::from_bits_retain(frame as u8));
        replay.track.push(frame / 50, Input::Pad { port, held });
        replay.track.push(
            frame / 50,
            Input::Key {
                key,
                down: port == 0,
            },
        );
    }
    replay
}

pub fn script() -> Vec<u8> {
    let more = b"hold left b for 1.5s\ntap up times 3\ntype hi 2\nclick 3 4";
    [&fixture("input.txt"), &more[..]].concat()
}
