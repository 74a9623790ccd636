//! The tables that are packed with the assets, as the firmware's `x68000::plan` reads them.

use std::collections::BTreeMap;

use x4k_cart::printable;
use x4k_compiler::Relocatable;

/// In place of a stack depth, which is even.
const END_OF_BACKTRACE: u32 = 1;
/// The screen has room for no more.
const MOST_TEXT_CHARACTERS: usize = 400;

#[derive(Clone, Copy)]
pub(super) struct List {
    /// From the start of the assets.
    pub offset: u32,
    pub count: u32,
}

pub(super) struct Tables {
    /// The pointers, the rows, the panics and the texts.
    pub lists: [List; 4],
}

/// Each text once.
#[derive(Default)]
struct Texts {
    bytes: Vec<u8>,
    offsets: BTreeMap<String, u32>,
}

impl Texts {
    fn offset_of(&mut self, text: &str) -> u32 {
        let text = printable(text).chars().take(MOST_TEXT_CHARACTERS).collect();
        *self.offsets.entry(text).or_insert_with_key(|text| {
            let offset = self.bytes.len() as u32;
            self.bytes.extend(text.bytes().chain([0]));
            offset
        })
    }
}

impl Tables {
    pub fn append_to(assets: &mut Vec<u8>, program: &Relocatable) -> Self {
        let debug = &program.image.debug;
        let mut texts = Texts::default();
        let in_assets = program
            .relocations
            .iter()
            .filter(|&&it| it >= program.assets_start);
        let pointers: Vec<_> = in_assets.map(|&offset| [offset]).collect();
        let mut rows: Vec<_> = (debug.rows.iter())
            .map(|row| {
                let position = row.origin.and_then(|it| debug.sources.author_position(it));
                let place = (position.filter(|it| !it.file.is_library))
                    .map_or(String::new(), |it| format!("{}:{}", it.file.path, it.line));
                let depth = row.stack_depth.unwrap_or(END_OF_BACKTRACE);
                [row.address, depth, texts.offset_of(&place)]
            })
            .collect();
        rows.dedup_by_key(|&mut [_, depth, place]| (depth, place));
        let panics: Vec<_> = (debug.panics.iter())
            .map(|site| [site.address, texts.offset_of(&site.message)])
            .collect();

        assets.resize(assets.len().next_multiple_of(2), 0);
        let lists = [
            append(assets, &pointers),
            append(assets, &rows),
            append(assets, &panics),
            List {
                offset: assets.len() as u32,
                count: texts.bytes.len() as u32,
            },
        ];
        assets.extend(texts.bytes);
        Self { lists }
    }
}

fn append<const LONGS: usize>(assets: &mut Vec<u8>, entries: &[[u32; LONGS]]) -> List {
    let offset = assets.len() as u32;
    assets.extend(
        entries
            .as_flattened()
            .iter()
            .flat_map(|long| long.to_be_bytes()),
    );
    List {
        offset,
        count: entries.len() as u32,
    }
}
