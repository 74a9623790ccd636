//! The code as text, beside the source lines that it came from.

use std::fmt::{self, Display, Formatter};

use x4k_cpu::{Flow, disassemble};
use x4k_debug_info::{Symbol, SymbolKind};

use crate::Image;

const DATA_BYTES_A_LINE: usize = 16;

impl Image {
    /// Each function disassembled, with the constants, and then where the variables and assets are.
    pub fn listing(&self) -> String {
        Listing(self).to_string()
    }

    fn code_from(&self, address: u32) -> &[u8] {
        let offset = address.wrapping_sub(self.code_base()) as usize;
        self.code.get(offset..).unwrap_or_default()
    }
}

struct Listing<'a>(&'a Image);

impl Display for Listing<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for symbol in &self.0.debug.symbols {
            let Symbol {
                name,
                address,
                size,
                ..
            } = symbol;
            match symbol.kind {
                SymbolKind::Function | SymbolKind::Constant => {
                    writeln!(f, "{name}:  ; {size} bytes")?
                }
                SymbolKind::Variable => {
                    writeln!(f, "{address:06x}  variable {name}, {size} bytes")?
                }
                SymbolKind::Asset => writeln!(f, "{address:06x}  asset {name}, {size} bytes")?,
            }
            match symbol.kind {
                SymbolKind::Function => self.function(f, symbol)?,
                SymbolKind::Constant => self.data(f, *address, *size)?,
                SymbolKind::Variable | SymbolKind::Asset => continue,
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

impl Listing<'_> {
    fn function(&self, f: &mut Formatter<'_>, symbol: &Symbol) -> fmt::Result {
        let Self(image) = self;
        let mut shown = None;
        let mut address = symbol.address;
        while address < symbol.address + symbol.size {
            if let Some(table) = image
                .jump_tables
                .iter()
                .find(|table| table.start == address)
            {
                self.data(f, address, table.end - address)?;
                address = table.end;
                continue;
            }
            if let Some(position) = image.debug.position_at(address) {
                let line = (&position.file.path, position.line);
                if shown.replace(line) != Some(line) {
                    writeln!(
                        f,
                        "        ; {}:{}  {}",
                        line.0,
                        line.1,
                        position.text().unwrap_or_default().trim()
                    )?;
                }
            }
            let bytes = image.code_from(address);
            let instruction = disassemble(address, bytes);
            let length = instruction.length.max(2);
            let words: Vec<String> = bytes.chunks(2).take(length as usize / 2).map(hex).collect();
            let line = format!(
                "{address:06x}  {:24}  {}",
                words.join(" "),
                instruction.text
            );
            let leaves = |target: &u32| {
                instruction.flow == Flow::Call || target.wrapping_sub(symbol.address) >= symbol.size
            };
            let callee = instruction
                .target
                .filter(leaves)
                .and_then(|target| image.debug.symbol_at(target));
            match (image.debug.panic_at(address), callee) {
                (Some(message), _) => {
                    writeln!(f, "{line:64}  ; panic: {}", message.escape_debug())?
                }
                (None, Some(callee)) => writeln!(f, "{line:64}  ; {}", callee.name)?,
                (None, None) => writeln!(f, "{line}")?,
            }
            address += length;
        }
        Ok(())
    }

    fn data(&self, f: &mut Formatter<'_>, address: u32, size: u32) -> fmt::Result {
        let bytes = self.0.code_from(address);
        for (row, bytes) in bytes[..bytes.len().min(size as usize)]
            .chunks(DATA_BYTES_A_LINE)
            .enumerate()
        {
            let words: Vec<String> = bytes.chunks(2).map(hex).collect();
            writeln!(
                f,
                "{:06x}  {}",
                address as usize + row * DATA_BYTES_A_LINE,
                words.join(" ")
            )?;
        }
        Ok(())
    }
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
