//! Addresses for variables and assets.
//!
//! They are chosen before any code, so that instruction selection knows which are short.

use std::ops::Range;

use x4k_ir::{Global, GlobalId, Module, Section, Symbol, Table};
use x4k_profile::MemoryLayout;

use crate::code::{Anchor, Constant, RoutineId};
use crate::image::{Areas, short_margin};
use crate::survey::Survey;
use crate::{Error, Target};

/// The first address that a sign-extended word does not reach.
const SHORT_END: u32 = 0x8000;

pub struct Placement {
    pub target: Target,
    pub areas: Areas,
    /// Every address is then long, and is an offset until the program is loaded.
    pub is_relocatable: bool,
    /// How far the code is from both ends of what a short address reaches.
    pub code_margin: i32,
    /// Of the variables and assets that are reached.
    pub addresses: Table<GlobalId, Option<u32>>,
    /// The constants that are reached, those of even size first so that they need no padding.
    pub constants: Vec<GlobalId>,
    pub variables_end: u32,
    pub assets_end: u32,
}

impl Placement {
    /// With no layout, the program is relocatable.
    pub fn new(
        module: &Module,
        survey: &Survey,
        target: Target,
        layout: Option<&MemoryLayout>,
    ) -> Result<Self, Error> {
        let mut areas = layout.map_or(Areas::RELOCATABLE, |layout| target.areas(layout));
        let margin_of = |area: &Range<u32>| {
            short_margin(area).ok_or_else(|| {
                Error::Internal(format!(
                    "short addresses do not reach code at ${:06X}-${:06X}",
                    area.start, area.end
                ))
            })
        };
        let code_margin = match layout {
            Some(layout) => margin_of(&areas.code).and_then(|margin| {
                margin_of(&layout.firmware_code)?;
                Ok(margin)
            })?,
            None => 0,
        };
        let in_section = |section| -> Vec<GlobalId> {
            let is_wanted = |&id: &GlobalId| {
                survey.globals[id].is_some() && module.globals[id].section == section
            };
            module.globals.keys().filter(is_wanted).collect()
        };
        let mut constants = in_section(Section::Constant);
        constants.sort_by_key(|&id| module.globals[id].bytes.len() % 2);
        let assets = in_section(Section::Asset);
        let mut variables = in_section(Section::Variable);
        order_variables(&mut variables, module, survey, areas.variables.start);
        check_contents(module, target, &variables, &assets)?;

        let mut addresses = Table::filled(module.globals.len(), None);
        let variables_end = place(module, &variables, &areas.variables, &mut addresses).map_err(
            |Overflow {
                 bytes,
                 limit,
                 largest,
             }| Error::VariablesTooLarge {
                bytes,
                limit,
                largest,
            },
        )?;
        if layout.is_none() {
            areas.assets.start = variables_end.next_multiple_of(2);
        }
        let assets_end = place(module, &assets, &areas.assets, &mut addresses).map_err(
            |Overflow {
                 bytes,
                 limit,
                 largest,
             }| Error::AssetsTooLarge {
                bytes,
                limit,
                largest,
            },
        )?;
        Ok(Self {
            target,
            areas,
            is_relocatable: layout.is_none(),
            code_margin,
            addresses,
            constants,
            variables_end,
            assets_end,
        })
    }

    pub fn address_of(&self, symbol: Symbol) -> Constant {
        match symbol {
            Symbol::Function(id) => self.at(Anchor::Routine(RoutineId::Function(id))),
            Symbol::Global(id) => match self.addresses[id] {
                Some(address) => self.data_at(address),
                None => self.at(Anchor::Constant(id)),
            },
        }
    }

    /// The address of a part of the program.
    pub fn at(&self, anchor: Anchor) -> Constant {
        Constant {
            is_relocated: self.is_relocatable,
            ..Constant::at(anchor)
        }
    }

    /// An address among the variables or the assets.
    pub fn data_at(&self, address: u32) -> Constant {
        let anchor = if self.is_relocatable {
            Anchor::Data
        } else {
            Anchor::Zero
        };
        self.at(anchor).plus(address as i32)
    }
}

pub fn is_initialised(global: &Global) -> bool {
    !global.relocations.is_empty() || global.bytes.iter().any(|&byte| byte != 0)
}

/// What is copied or filled goes faster at an even address, whatever its own alignment.
pub fn alignment(global: &Global) -> u32 {
    if global.bytes.len() >= 4 {
        2
    } else {
        global.align.max(1)
    }
}

/// Puts the variables with the most mentions for their size within reach of short addresses. Those
/// of them with initial values go together, so that one loop can copy them all.
fn order_variables(variables: &mut [GlobalId], module: &Module, survey: &Survey, base: u32) {
    let size = |id: GlobalId| module.globals[id].bytes.len() as u64;
    variables.sort_by_key(|&id| (size(id) << 8) / u64::from(survey.globals[id].unwrap_or(1)));
    let mut end = u64::from(base);
    let near = variables.iter().take_while(|&&id| {
        end += size(id).next_multiple_of(2);
        end <= SHORT_END.into()
    });
    let near_count = near.count();
    variables[..near_count]
        .sort_by_cached_key(|&id| (!is_initialised(&module.globals[id]), size(id)));
}

fn check_contents(
    module: &Module,
    target: Target,
    variables: &[GlobalId],
    assets: &[GlobalId],
) -> Result<(), Error> {
    for asset in assets.iter().map(|&id| &module.globals[id]) {
        for relocation in &asset.relocations {
            if let Symbol::Function(function) = relocation.symbol {
                return Err(Error::FunctionInAsset {
                    asset: asset.name.clone(),
                    function: module.functions[function].name.clone(),
                });
            }
        }
    }
    let mut variables = variables.iter().map(|&id| &module.globals[id]);
    if target == Target::Firmware
        && let Some(variable) = variables.find(|variable| is_initialised(variable))
    {
        return Err(Error::InitialisedFirmwareVariable {
            variable: variable.name.clone(),
        });
    }
    Ok(())
}

struct Overflow {
    bytes: u64,
    limit: u32,
    largest: String,
}

/// Lays the globals out in order in an area, and returns the address after them.
fn place(
    module: &Module,
    globals: &[GlobalId],
    &Range {
        start: base,
        end: limit,
    }: &Range<u32>,
    addresses: &mut Table<GlobalId, Option<u32>>,
) -> Result<u32, Overflow> {
    let mut end = u64::from(base);
    for &id in globals {
        let global = &module.globals[id];
        end = end.next_multiple_of(alignment(global).into());
        addresses[id] = Some(end as u32);
        end += global.bytes.len() as u64;
    }
    if end <= limit.into() {
        return Ok(end as u32);
    }
    let largest = globals
        .iter()
        .map(|&id| &module.globals[id])
        .max_by_key(|global| global.bytes.len());
    Err(Overflow {
        bytes: end - u64::from(base),
        limit: limit.saturating_sub(base),
        largest: largest
            .map(|global| global.name.clone())
            .unwrap_or_default(),
    })
}
