//! The `.X` file.
//!
//! Its text is a few instructions, the firmware's `x68000::plan::Plan` and the code. Its data is the
//! packed assets, which the program moves out of the way before it runs. Then memory holds, in order:
//! the text, the variables, the assets, the tables, a margin for unpacking, and the stack.

use x4k_cart::map;
use x4k_compiler::Standalone;

use super::tables::Tables;
use super::{Error, Medium, lz4};

/// `lea stack,sp`, `lea plan(pc),a1` and `jmp start`
const ENTRY_BYTES: u32 = 16;
const PLAN_LONGS: u32 = 17;
pub(super) const HEAD_BYTES: u32 = ENTRY_BYTES + 4 * PLAN_LONGS;
const HEADER_BYTES: usize = 64;
const STACK_BYTES: u32 = map::STACK.end - map::STACK.start;

/// Its addresses count from the start of the text.
pub(super) struct Program<'a> {
    built: &'a Standalone,
    /// The assets, then the tables.
    unpacked: Vec<u8>,
    tables: Tables,
    variables: u32,
    assets: u32,
    stack: u32,
}

/// Bytes, and which long words among them are addresses.
#[derive(Default)]
struct Text {
    bytes: Vec<u8>,
    addresses: Vec<u32>,
}

impl Text {
    fn words(&mut self, words: &[u16]) {
        self.bytes
            .extend(words.iter().flat_map(|word| word.to_be_bytes()));
    }

    fn number(&mut self, number: u32) {
        self.bytes.extend(number.to_be_bytes());
    }

    fn address(&mut self, address: u32) {
        self.addresses.push(self.bytes.len() as u32);
        self.number(address);
    }
}

impl<'a> Program<'a> {
    pub fn lay_out(built: &'a Standalone) -> Result<Self, Error> {
        let (program, image) = (&built.program, &built.program.image);
        if let Some(&odd) = program.relocations.iter().find(|&offset| offset % 2 != 0) {
            let name = image.debug.symbol_at(odd).map(|symbol| symbol.name.clone());
            return Err(Error::OddPointer(name.unwrap_or_default()));
        }
        let mut unpacked = image.assets.clone();
        let tables = Tables::append_to(&mut unpacked, program);
        let assets = HEAD_BYTES + program.assets_start;
        let room = unpacked.len() + lz4::margin(unpacked.len());
        Ok(Self {
            built,
            unpacked,
            tables,
            variables: HEAD_BYTES + image.code.len() as u32,
            assets,
            stack: (assets + room as u32).next_multiple_of(4),
        })
    }

    pub fn memory_bytes(&self) -> usize {
        (self.stack + STACK_BYTES) as usize
    }

    pub fn check_fits(&self, medium: Medium, room: usize) -> Result<(), Error> {
        if self.memory_bytes() <= room {
            return Ok(());
        }
        Err(Error::TooLargeForMemory {
            medium,
            needed: self.memory_bytes(),
            room,
            code: self.variables as usize,
            variables: (self.assets - self.variables) as usize,
            assets: (self.stack - self.assets) as usize,
            stack: STACK_BYTES as usize,
        })
    }

    pub fn executable(&self) -> Vec<u8> {
        let mut packed = lz4::pack(&self.unpacked);
        packed.resize(packed.len().next_multiple_of(4), 0);
        let text = self.text(packed.len() as u32);
        let relocations = relocation_table(&text.addresses);
        let bss = self.memory_bytes() - text.bytes.len() - packed.len();

        let mut file = b"HU\0\0".to_vec();
        let (base, entry) = (0, 0);
        for number in [
            base,
            entry,
            text.bytes.len(),
            packed.len(),
            bss,
            relocations.len(),
        ] {
            file.extend((number as u32).to_be_bytes());
        }
        file.resize(HEADER_BYTES, 0);
        [file, text.bytes, packed, relocations].concat()
    }

    fn text(&self, packed_bytes: u32) -> Text {
        let (program, image) = (&self.built.program, &self.built.program.image);
        let stack_end = self.stack + STACK_BYTES;
        let mut text = Text::default();
        text.words(&[0x4FF9]);
        text.address(stack_end);
        text.words(&[0x43FA, 8, 0x4EF9]);
        text.address(HEAD_BYTES + self.built.start);

        text.address(HEAD_BYTES);
        text.address(HEAD_BYTES + image.entry);
        text.address(self.variables);
        // Half a long word too many falls on the assets, which are not there yet.
        text.number((self.assets - self.variables).div_ceil(4));
        text.address(self.stack - packed_bytes);
        text.number(packed_bytes / 4);
        text.address(self.assets);
        text.number(self.unpacked.len() as u32);
        for list in self.tables.lists {
            text.address(self.assets + list.offset);
            text.number(list.count);
        }
        text.address(stack_end);
        assert_eq!(text.bytes.len(), HEAD_BYTES as usize);

        let mut copied = 0;
        let code = &image.code;
        for &offset in program
            .relocations
            .iter()
            .take_while(|&&it| (it as usize) < code.len())
        {
            let (before, rest) = code.split_at(offset as usize);
            let address = u32::from_be_bytes(*rest.first_chunk().expect("it is within the code"));
            text.bytes.extend(&before[copied..]);
            text.address(address.wrapping_add(HEAD_BYTES));
            copied = before.len() + 4;
        }
        text.bytes.extend(&code[copied..]);
        text
    }
}

/// The distance to each from the one before: a word, or else 1 and a long word.
fn relocation_table(offsets: &[u32]) -> Vec<u8> {
    let mut table = Text::default();
    for (offset, before) in offsets.iter().zip([0].iter().chain(offsets)) {
        match u16::try_from(offset - before) {
            Ok(distance) => table.words(&[distance]),
            Err(_) => {
                table.words(&[1]);
                table.number(offset - before);
            }
        }
    }
    table.bytes
}
