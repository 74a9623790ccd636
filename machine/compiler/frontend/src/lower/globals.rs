//! Statics, and the nameless globals that hold constants.

use rustc_hash::{FxHashMap, FxHashSet};
use x4k_ir::{Global, GlobalId, Relocation, Section, Symbol};

use super::Context;
use super::constants::{Constant, Source};
use crate::defs::{DefId, DefKind};
use crate::diagnostics::Result;
use crate::mir::Part;
use crate::sources::Span;
use crate::ty::{Args, Mutability, TyKind};

/// A longer constant of all zeros lies in RAM, where it costs no program bytes.
const MAX_STORED_ZEROS: usize = 32;

#[derive(Default)]
pub struct Globals {
    statics: FxHashMap<DefId, GlobalId>,
    static_ids: FxHashSet<GlobalId>,
    unevaluated: Vec<(GlobalId, DefId)>,
    being_evaluated: Vec<GlobalId>,
    by_contents: FxHashMap<(Section, Vec<u8>, Vec<Relocation>), GlobalId>,
    asset_copies: FxHashMap<GlobalId, GlobalId>,
}

impl Globals {
    pub fn next_unevaluated(&self) -> Option<GlobalId> {
        self.unevaluated.last().map(|&(global, _)| global)
    }
}

fn section_for(section: Section, bytes: &[u8], relocations: &[Relocation]) -> Section {
    let is_blank = relocations.is_empty() && bytes.iter().all(|&byte| byte == 0);
    if section == Section::Constant && is_blank && bytes.len() > MAX_STORED_ZEROS {
        return Section::Variable;
    }
    section
}

impl Context<'_, '_> {
    /// A global that is only read. Those with the same contents are one.
    pub fn intern_global(&mut self, mut global: Global) -> GlobalId {
        global.section = section_for(global.section, &global.bytes, &global.relocations);
        let contents = (
            global.section,
            global.bytes.clone(),
            global.relocations.clone(),
        );
        let align = global.align;
        let known = self.globals.by_contents.entry(contents);
        let id = *known.or_insert_with(|| self.module.globals.push(global));
        self.module.globals[id].align = self.module.globals[id].align.max(align);
        id
    }

    pub fn constant_global(&mut self, constant: &Constant, align: u32) -> GlobalId {
        self.intern_global(Global {
            name: constant.name.clone(),
            section: constant.section,
            bytes: constant.bytes.clone(),
            align,
            relocations: constant.relocations.clone(),
        })
    }

    /// The global of a static. Its contents come later, so that statics may point to each other.
    pub fn static_global(&mut self, def: DefId) -> Result<GlobalId> {
        if let Some(&id) = self.globals.statics.get(&def) {
            return Ok(id);
        }
        let item = self.program.def(def);
        let ty = self.monomorphic(self.program.type_of(def)?, Args::NONE, item.span)?;
        let layout = self.layout(ty, item.span)?;
        let can_change = layout.has_cell || item.kind == DefKind::Static { is_mutable: true };
        let section = match (can_change, item.attributes.in_assets) {
            (true, true) => {
                return Err(self.program.error_with_help(
                    item.span,
                    format!(
                        "`{}` can change, but the asset bank is read-only",
                        item.name
                    ),
                    "move it out of `in_assets!`",
                ));
            }
            (true, false) => Section::Variable,
            (false, true) => Section::Asset,
            (false, false) => Section::Constant,
        };
        let is_free_to_align = section != Section::Constant && layout.size > 1;
        let id = self.module.globals.push(Global {
            name: self.program.path_of(def),
            section,
            bytes: vec![0; layout.size as usize],
            align: if is_free_to_align { 2 } else { layout.align },
            relocations: Vec::new(),
        });
        self.globals.statics.insert(def, id);
        self.globals.static_ids.insert(id);
        self.globals.unevaluated.push((id, def));
        Ok(id)
    }

    /// Gives a static its contents if it lacks them, and says whether the global has them now.
    pub fn evaluate_static(&mut self, id: GlobalId) -> Result<bool> {
        let waiting = &mut self.globals.unevaluated;
        let Some(index) = waiting.iter().rposition(|&(global, _)| global == id) else {
            return Ok(!self.globals.being_evaluated.contains(&id));
        };
        let (_, def) = waiting.remove(index);
        let item = self.program.def(def);
        let section = self.module.globals[id].section;
        let temporaries = match section {
            Section::Variable if self.holds_mutable_pointer(def)? => section,
            _ => Section::Constant,
        };
        self.globals.being_evaluated.push(id);
        let value = self.evaluate(
            Source {
                def,
                args: Args::NONE,
                part: Part::Whole,
            },
            temporaries,
            item.span,
        )?;
        self.globals.being_evaluated.pop();
        let global = &mut self.module.globals[id];
        global.section = section_for(section, &value.bytes, &value.relocations);
        global.bytes = value.bytes;
        global.relocations = value.relocations;
        Ok(true)
    }

    /// Whether a static may lead to a temporary that can be changed.
    fn holds_mutable_pointer(&mut self, def: DefId) -> Result<bool> {
        let span = self.program.def(def).span;
        let mut waiting = vec![self.monomorphic(self.program.type_of(def)?, Args::NONE, span)?];
        let mut seen = FxHashSet::default();
        while let Some(ty) = waiting.pop() {
            match ty.kind() {
                _ if !seen.insert(ty) => {}
                TyKind::Ref(Mutability::Mutable, _) | TyKind::Ptr(Mutability::Mutable, _) => {
                    return Ok(true);
                }
                TyKind::Array(element, _) => waiting.push(element),
                TyKind::Adt(..) | TyKind::Tuple(_) => {
                    let layout = self.layout(ty, span)?;
                    let fields = layout.variants.iter().flat_map(|variant| &variant.fields);
                    waiting.extend(fields.map(|field| field.ty));
                }
                _ => {}
            }
        }
        Ok(false)
    }

    /// Puts a constant in the asset bank, with all the nameless constants that it points to.
    pub fn move_to_assets(&mut self, constant: &mut Constant, span: Span) -> Result<()> {
        constant.section = Section::Asset;
        let mut next = self.module.globals.len();
        self.point_to_assets(&mut constant.relocations, &constant.name, span)?;
        while next < self.module.globals.len() {
            let copy = GlobalId(next as u32);
            let mut relocations = std::mem::take(&mut self.module.globals[copy].relocations);
            self.point_to_assets(&mut relocations, &constant.name, span)?;
            self.module.globals[copy].relocations = relocations;
            next += 1;
        }
        Ok(())
    }

    /// New copies are added to the module, with their own pointers yet to be moved.
    fn point_to_assets(
        &mut self,
        relocations: &mut [Relocation],
        name: &str,
        span: Span,
    ) -> Result<()> {
        for relocation in relocations {
            let is_table =
                matches!(relocation.symbol, Symbol::Global(id) if self.objects.is_table(id));
            let (Symbol::Global(target), false) = (&mut relocation.symbol, is_table) else {
                return Err(self.program.error_with_help(
                    span,
                    format!("`{name}` holds a function, but the asset bank holds only data"),
                    "store an enum and `match` on it, or move the table out of `in_assets!`",
                ));
            };
            let globals = &mut self.module.globals;
            if globals[*target].section == Section::Asset
                || self.globals.static_ids.contains(target)
            {
                continue;
            }
            *target = *self.globals.asset_copies.entry(*target).or_insert_with(|| {
                let original = globals[*target].clone();
                globals.push(Global {
                    name: name.to_owned(),
                    section: Section::Asset,
                    ..original
                })
            });
        }
        Ok(())
    }
}
