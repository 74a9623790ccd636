//! Where a program's bytes went.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::Serialize;
use x4k_backend::Image;
use x4k_cart::debug::{DebugInfo, Symbol, SymbolKind};
use x4k_cart::{BUDGET, Cartridge, OverBudget, map, packed_costs, printable};

/// A function or a constant. Inlined code counts for the author's function that it was written in.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Item {
    pub name: String,
    /// `function`, `constant`, or `other` for bytes that have no name.
    pub kind: &'static str,
    pub raw: usize,
    /// Its share of the stored bytes. Code that repeats shares the cost of its first copy.
    pub packed: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Line {
    pub file: String,
    pub line: u32,
    pub text: String,
    pub raw: usize,
    pub packed: f32,
}

/// In bytes. The lists have the most costly first.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SizeReport {
    pub budget: usize,
    pub stored: usize,
    pub raw: usize,
    pub assets: usize,
    pub items: Vec<Item>,
    pub lines: Vec<Line>,
}

#[derive(Clone, Copy, Default)]
struct Share {
    raw: usize,
    packed: f32,
}

impl Share {
    fn add(&mut self, cost: f32) {
        self.raw += 1;
        self.packed += cost;
    }

    fn rounded(self) -> f32 {
        (self.packed * 10.0).round() / 10.0
    }
}

impl SizeReport {
    pub fn of(cartridge: &Cartridge) -> Self {
        let program = &cartridge.program;
        Self::new(
            map::PROGRAM.start,
            &program.costs(),
            program.stored_size(),
            cartridge.assets.len(),
            &cartridge.debug,
        )
    }

    pub(crate) fn over_budget(image: &Image, over: OverBudget) -> Self {
        // Packing megabytes would take many seconds, and it is the unpacked bytes that must go.
        let (costs, stored) = match over {
            OverBudget::Stored { stored } => (packed_costs(&image.code), stored),
            OverBudget::Unpacked { raw } => (vec![1.0; raw], raw),
        };
        Self::new(
            image.code_base(),
            &costs,
            stored,
            image.assets.len(),
            &image.debug,
        )
    }

    fn new(base: u32, costs: &[f32], stored: usize, assets: usize, debug: &DebugInfo) -> Self {
        let scale = stored as f32 / costs.iter().sum::<f32>();
        let mut items = BTreeMap::<_, Share>::new();
        let mut lines = BTreeMap::<_, (Share, &str)>::new();
        let mut texts = BTreeMap::<&str, Vec<&str>>::new();
        let mut symbol: Option<&Symbol> = None;
        for (address, cost) in (base..).zip(costs) {
            symbol = symbol.filter(|symbol| symbol.contains(address));
            symbol = symbol.or_else(|| debug.symbol_at(address));
            let is_code = symbol.is_some_and(|symbol| symbol.kind == SymbolKind::Function);
            let position = debug.position_at(address).filter(|_| is_code);
            let item = match (position, symbol) {
                (Some(position), _) => (position.function, "function"),
                (None, Some(symbol)) => (
                    symbol.name.as_str(),
                    if is_code { "function" } else { "constant" },
                ),
                (None, None) => ("(unnamed)", "other"),
            };
            items.entry(item).or_default().add(cost * scale);
            if let Some(position) = position {
                let entry = lines.entry((position.file.path.as_str(), position.line));
                let (share, _) = entry.or_insert_with(|| {
                    let file = texts.entry(&position.file.path);
                    let file = file.or_insert_with(|| position.file.lines().collect());
                    let text = file.get((position.line as usize).wrapping_sub(1));
                    (Share::default(), text.copied().unwrap_or(""))
                });
                share.add(cost * scale);
            }
        }
        let mut items: Vec<_> = (items.into_iter())
            .map(|((name, kind), share)| Item {
                name: name.to_owned(),
                kind,
                raw: share.raw,
                packed: share.rounded(),
            })
            .collect();
        let mut lines: Vec<_> = (lines.into_iter())
            .map(|((file, line), (share, text))| Line {
                file: file.to_owned(),
                line,
                text: text.trim().to_owned(),
                raw: share.raw,
                packed: share.rounded(),
            })
            .collect();
        items.sort_by(|a, b| b.packed.total_cmp(&a.packed));
        lines.sort_by(|a, b| b.packed.total_cmp(&a.packed));
        Self {
            budget: BUDGET,
            stored,
            raw: costs.len(),
            assets,
            items,
            lines,
        }
    }

    /// A sentence on the source file whose code takes most, unless constants take more.
    pub(crate) fn biggest_file(&self) -> String {
        let mut files = BTreeMap::<&str, f32>::new();
        for line in &self.lines {
            *files.entry(&line.file).or_default() += line.packed;
        }
        let constants = self.items.iter().filter(|item| item.kind == "constant");
        let constants: f32 = constants.map(|item| item.packed).sum();
        match files.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((file, bytes)) if bytes >= constants => {
                format!("The code of {} takes {bytes:.0} of them. ", printable(file))
            }
            _ => format!(
                "Constants take {constants:.0} of them; `in_assets!` moves one out of the budget. "
            ),
        }
    }

    /// The `count` most costly items, as lines of text.
    pub fn item_table(&self, count: usize) -> String {
        let rows = self.items.iter().map(|item| {
            (
                item.packed,
                item.raw,
                format!("{:<8}  {}", item.kind, item.name),
            )
        });
        table("item", rows.take(count))
    }

    /// The `count` most costly source lines, as lines of text.
    pub fn line_table(&self, count: usize) -> String {
        let rows = self.lines.iter().map(
            |Line {
                 file,
                 line,
                 text,
                 raw,
                 packed,
             }| {
                (
                    *packed,
                    *raw,
                    format!("{:<22}  {text}", format!("{file}:{line}")),
                )
            },
        );
        table("line", rows.take(count))
    }
}

fn table(heading: &str, rows: impl Iterator<Item = (f32, usize, String)>) -> String {
    rows.fold(
        format!("  stored    raw  {heading}\n"),
        |mut table, (packed, raw, what)| {
            writeln!(table, "{packed:8.1} {raw:6}  {}", printable(&what))
                .expect("writing to memory cannot fail");
            table
        },
    )
}
