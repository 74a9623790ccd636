//! The fuzz targets: for each kind of input, its readers and the sound files to start from.

use std::fs;
use std::sync::LazyLock;

use x4k_cart::envelope::{Kind, open_encoded};
use x4k_cart::{Cartridge, Firmware};
use x4k_console::Snapshot;

use crate::readers::{self, Reader, Verdict};
use crate::samples::{self, fixture};
use crate::{assemble, human68k, maps, workspace};

type Seeds = fn() -> Vec<Vec<u8>>;

/// The first byte of an input chooses among the target's readers, and the rest is the file.
#[derive(Clone, Copy)]
pub struct Target {
    pub name: &'static str,
    readers: &'static [(Reader, Seeds)],
}

impl Target {
    pub fn read(&self, input: &[u8]) -> Verdict {
        let (&choice, file) = input.split_first().unwrap_or((&0, &[]));
        let (read, _) = self.readers[usize::from(choice) % self.readers.len()];
        read(&restore_zeros(file))
    }

    pub fn seeds(&self) -> Vec<Vec<u8>> {
        let of_reader = |(choice, (_, seeds)): (u8, &(Reader, Seeds))| {
            (seeds().into_iter()).map(move |file| [vec![choice], elide_zeros(&file)].concat())
        };
        (0..).zip(self.readers).flat_map(of_reader).collect()
    }
}

/// Followed by a 16-bit count, it stands for so many zeros. Without it, nearly every change to a
/// state would fall in its empty video memories.
const ZEROS: &[u8; 4] = b"\xf0\x9f\x00\xf1";
const MIN_ELIDED: usize = 256;
const MAX_RESTORED: usize = 4 << 20;

fn elide_zeros(file: &[u8]) -> Vec<u8> {
    let runs = file.chunk_by(|&a, &b| a == 0 && b == 0);
    let pieces = runs.flat_map(|run| run.chunks(u16::MAX.into()));
    (pieces.flat_map(|piece| match piece.len() {
        ..MIN_ELIDED => piece.to_vec(),
        count => [&ZEROS[..], &(count as u16).to_be_bytes()].concat(),
    }))
    .collect()
}

fn restore_zeros(mut input: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    while let [first, rest @ ..] = input {
        input = match input.strip_prefix(ZEROS) {
            Some([high, low, rest @ ..]) if file.len() < MAX_RESTORED => {
                let count = u16::from_be_bytes([*high, *low]);
                file.resize(file.len() + usize::from(count), 0);
                rest
            }
            _ => {
                file.push(*first);
                rest
            }
        };
    }
    file
}

static BUSY: LazyLock<Snapshot> = LazyLock::new(|| samples::busy_console().snapshot());

/// Its program calls the firmware, which then faults, so that its debug tables are read.
static CALLER: LazyLock<Snapshot> =
    LazyLock::new(|| x4k_console::Console::new(assemble("jsr 0xff8000")).snapshot());

fn small_firmware() -> Vec<u8> {
    let Cartridge { debug, .. } = samples::cartridge();
    let (code, data) = (vec![0x4a, 0xfc], vec![1; 8]);
    contents(Kind::Firmware, &Firmware { code, data, debug }.to_bytes())
}

fn contents(kind: Kind, file: &[u8]) -> Vec<u8> {
    open_encoded(kind, file).unwrap()
}

fn assets(names: &[&str]) -> Vec<Vec<u8>> {
    let read = |name| fixture(&format!("homebrew/assets/{name}"));
    names.iter().map(read).collect()
}

fn programs() -> Vec<Vec<u8>> {
    let paths = fs::read_dir(workspace("tests/programs")).unwrap();
    (paths.map(|entry| entry.unwrap().path()))
        .filter(|path| path.extension().is_some_and(|extension| extension == "rs"))
        .map(|path| fs::read(path).unwrap())
        .collect()
}

pub const TARGETS: [Target; 15] = [
    Target {
        name: "cartridge",
        readers: &[
            (readers::cartridge, || vec![samples::cartridge().to_bytes()]),
            (readers::cartridge_contents, || {
                let busy = Cartridge::clone(&BUSY.cartridge);
                let cartridges = [samples::cartridge(), samples::debug_cartridge(), busy];
                (cartridges.map(|cartridge| contents(Kind::Cartridge, &cartridge.to_bytes())))
                    .into()
            }),
        ],
    },
    Target {
        name: "elf",
        readers: &[(readers::elf, || vec![samples::elf()])],
    },
    Target {
        name: "state",
        readers: &[
            (readers::state, || vec![samples::replay().start.to_bytes()]),
            (readers::state_contents, || {
                vec![contents(Kind::State, &samples::replay().start.to_bytes())]
            }),
            (
                |machine| readers::machine(&BUSY, machine),
                || vec![BUSY.machine.clone(), CALLER.machine.clone()],
            ),
            (
                |firmware| readers::firmware_contents(&CALLER, firmware),
                || vec![small_firmware()],
            ),
        ],
    },
    Target {
        name: "replay",
        readers: &[
            (readers::replay, || vec![samples::replay().to_bytes()]),
            (readers::replay_contents, || {
                vec![contents(Kind::Replay, &samples::replay().to_bytes())]
            }),
        ],
    },
    Target {
        name: "human68k",
        readers: &[
            (human68k::readers::executable, || {
                vec![human68k::readers::sample_executable()]
            }),
            (human68k::readers::calls, human68k::readers::sample_calls),
            (human68k::readers::system_state, || {
                vec![human68k::readers::sample_system_state()]
            }),
        ],
    },
    Target {
        name: "script",
        readers: &[
            (readers::script, || vec![samples::script()]),
            (readers::demo, || assets(&["demo.txt"])),
        ],
    },
    Target {
        name: "settings",
        readers: &[
            (readers::settings, || vec![fixture("settings.toml")]),
            (readers::manifest, || vec![fixture("homebrew/Cargo.toml")]),
        ],
    },
    Target {
        name: "mml",
        readers: &[(readers::mml, || {
            [
                assets(&["theme.mml", "chime.mml"]),
                vec![samples::MML.into()],
            ]
            .concat()
        })],
    },
    Target {
        name: "mxdrv",
        readers: &[
            (readers::mxdrv, || vec![samples::MXDRV.into()]),
            (readers::opm, || vec![samples::OPM.into()]),
        ],
    },
    Target {
        name: "samples",
        readers: &[
            (readers::wav, || {
                vec![samples::wav(8000, 0.005, |time| 200.0 * time)]
            }),
            (readers::pdx, || vec![samples::pdx()]),
        ],
    },
    Target {
        name: "assets",
        readers: &[
            (readers::png_contents, || {
                assets(&["sprites.png", "hills.png", "town.png"])
            }),
            (readers::markup, || vec![samples::MARKUP.into()]),
            (readers::picture_options, || {
                samples::PICTURE_OPTIONS.map(Vec::from).into()
            }),
        ],
    },
    Target {
        name: "tiled",
        readers: &[
            (maps::tiled_map, || {
                maps::TILED_MAPS.map(maps::sample).into()
            }),
            (maps::tiled_tileset, || {
                ["art/spaced.tsx", "art/spaced.tsj"]
                    .map(maps::sample)
                    .into()
            }),
            (maps::tiled_template, || vec![maps::sample("chest.tx")]),
        ],
    },
    Target {
        name: "ldtk",
        readers: &[
            (maps::ldtk_project, || vec![maps::sample("world.ldtk")]),
            (maps::ldtk_level, || vec![maps::sample("world/Cave.ldtkl")]),
        ],
    },
    Target {
        name: "sheets",
        readers: &[
            (readers::sheet, samples::sheets),
            (readers::exported_sheet, || {
                vec![samples::EXPORTED_SHEET.into()]
            }),
        ],
    },
    Target {
        name: "source",
        readers: &[(readers::source, programs)],
    },
];
