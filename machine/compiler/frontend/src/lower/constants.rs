//! Evaluates constants by lowering them to functions and interpreting those.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use x4k_ir::interpret::{self, Evaluated, Fault, FaultKind, Limits};
use x4k_ir::{FuncId, Relocation, Section, Type, big_endian};

use super::builder::Known;
use super::instances::Instance;
use super::layout::{Layout, Leaf, Tag, VariantLayout, array_length, element_of, int_type};
use super::{Context, MAX_DEPTH, body};
use crate::defs::DefId;
use crate::diagnostics::{Reported, Result};
use crate::mir::Part;
use crate::sources::Span;
use crate::ty::{Args, Ty};

/// What may be spent on code that could as well run on the console.
const OPTIONAL_STEPS: u64 = 200_000;
/// How many evaluations may be waiting for an optional one.
const OPTIONAL_DEPTH: u32 = 32;

#[derive(Clone, Debug)]
pub struct Constant {
    pub ty: Ty,
    pub name: String,
    pub section: Section,
    pub bytes: Vec<u8>,
    /// In order of offset.
    pub relocations: Vec<Relocation>,
}

impl Constant {
    /// The leaves are in order. What lies between them is zero.
    pub fn of_leaves(ty: Ty, name: String, leaves: impl Iterator<Item = (Leaf, Known)>) -> Self {
        let (mut bytes, mut relocations) = (Vec::new(), Vec::new());
        for (Leaf { offset, ty }, value) in leaves {
            bytes.resize(offset as usize, 0);
            bytes.extend(&value.bits.to_be_bytes()[4 - ty.bytes() as usize..]);
            relocations.extend(value.symbol.map(|symbol| Relocation { offset, symbol }));
        }
        Self {
            ty,
            name,
            section: Section::Constant,
            bytes,
            relocations,
        }
    }

    pub fn read(&self, leaf: Leaf) -> Known {
        let bytes = self.bytes[leaf.offset as usize..leaf.end() as usize].iter();
        let found = self
            .relocations
            .binary_search_by_key(&leaf.offset, |at| at.offset);
        Known {
            symbol: found.ok().map(|index| self.relocations[index].symbol),
            bits: big_endian(bytes.copied()),
        }
    }

    /// The variant of the value at `offset`, if that has fields and is not told by a zero payload.
    fn variant<'l>(&self, layout: &'l Layout, offset: u32) -> Option<&'l VariantLayout> {
        match layout.tag {
            Tag::Only(variant) => layout.variants.get(variant),
            Tag::ZeroIsNone(_) => None,
            Tag::Stored(int) => {
                let ty = int_type(int);
                let discriminant = int.wrap(self.read(Leaf { offset, ty }).bits.into());
                let mut variants = layout.variants.iter();
                variants.find(|variant| variant.discriminant == discriminant)
            }
        }
    }
}

/// The code of a constant, with monomorphic arguments.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Source {
    pub def: DefId,
    pub args: Args,
    pub part: Part,
}

#[derive(Default)]
pub struct Constants {
    /// `None` while it is being evaluated.
    required: FxHashMap<Source, Option<Rc<Constant>>>,
    /// `None` if it is left to run time.
    promoted: FxHashMap<Source, Option<Rc<Constant>>>,
    calls: FxHashMap<Instance, Option<Rc<Constant>>>,
}

impl Context<'_, '_> {
    /// The value of a constant item.
    pub fn constant(&mut self, def: DefId, args: Args, span: Span) -> Result<Rc<Constant>> {
        let (def, args) = self.program.resolve(def, args, span)?;
        self.required_constant(
            Source {
                def,
                args,
                part: Part::Whole,
            },
            span,
        )
    }

    /// The value of an expression that must be constant.
    pub fn required_constant(&mut self, source: Source, span: Span) -> Result<Rc<Constant>> {
        match self.constants.required.get(&source) {
            Some(Some(constant)) => return Ok(constant.clone()),
            Some(None) => return Err(self.circular(source.def, span)),
            None => {}
        }
        self.constants.required.insert(source, None);
        let constant = Rc::new(self.evaluate(source, Section::Constant, span)?);
        self.constants
            .required
            .insert(source, Some(constant.clone()));
        Ok(constant)
    }

    /// Evaluates an expression. The temporaries that it points to go to `section`.
    pub fn evaluate(&mut self, source: Source, section: Section, span: Span) -> Result<Constant> {
        if self.depth > MAX_DEPTH {
            let message = format!("constants depend on each other more than {MAX_DEPTH} deep");
            return Err(self.program.error(span, message));
        }
        self.deeper(|context| {
            let (function, ty) = body::lower_constant(context, source, true)?;
            if context.prepare_to_run(function, false)?.is_circular {
                return Err(context.circular(source.def, span));
            }
            let size = context.layout(ty, span)?.size;
            match interpret::evaluate(&context.module, function, size, Limits::default()) {
                Ok(value) => {
                    let mut constant = context.install(value, ty, source.def, section);
                    if context.program.def(source.def).attributes.in_assets {
                        context.move_to_assets(&mut constant, span)?;
                    }
                    Ok(constant)
                }
                Err(fault) => Err(context.report_fault(&fault, source.def, span)),
            }
        })
    }

    /// The value of an expression made of constants, unless it panics.
    pub fn promoted_constant(
        &mut self,
        source: Source,
        checks_overflow: bool,
        span: Span,
    ) -> Result<Option<Rc<Constant>>> {
        if let Some(known) = self.constants.promoted.get(&source) {
            return Ok(known.clone());
        }
        let constant = self.deeper(|context| {
            let (function, ty) = body::lower_constant(context, source, checks_overflow)?;
            context.prepare_to_run(function, false)?;
            context.try_running(function, ty, source.def, Limits::default(), span)
        })?;
        self.constants.promoted.insert(source, constant.clone());
        Ok(constant)
    }

    /// The result of a function without arguments, such as `default()`, if it is quick to find and
    /// always the same.
    pub fn constant_result(
        &mut self,
        instance: Instance,
        span: Span,
    ) -> Result<Option<Rc<Constant>>> {
        if let Some(known) = self.constants.calls.get(&instance) {
            return Ok(known.clone());
        }
        if self.depth > OPTIONAL_DEPTH {
            return Ok(None);
        }
        self.constants.calls.insert(instance, None);
        let constant = self.deeper(|context| {
            let (function, ty) = body::lower_constant_call(context, instance, span)?;
            let reach = context.prepare_to_run(function, true)?;
            if reach.is_circular || reach.is_impure {
                return Ok(None);
            }
            let limits = Limits {
                steps: OPTIONAL_STEPS,
                ..Limits::default()
            };
            context.try_running(function, ty, instance.def, limits, span)
        })?;
        self.constants.calls.insert(instance, constant.clone());
        Ok(constant)
    }

    fn try_running(
        &mut self,
        function: FuncId,
        ty: Ty,
        def: DefId,
        limits: Limits,
        span: Span,
    ) -> Result<Option<Rc<Constant>>> {
        let size = self.layout(ty, span)?.size;
        let value = interpret::evaluate(&self.module, function, size, limits).ok();
        let globals = self.module.globals.len();
        let constant = value.map(|value| self.install(value, ty, def, Section::Constant));
        // A temporary that it points to may hold a cell, and so cannot be made read-only.
        Ok(constant
            .filter(|_| self.module.globals.len() == globals)
            .map(Rc::new))
    }

    fn install(&mut self, value: Evaluated, ty: Ty, def: DefId, section: Section) -> Constant {
        let name = self.program.path_of(def);
        let (bytes, relocations) = value.install(&mut self.module, &name, section);
        Constant {
            ty,
            name,
            section: Section::Constant,
            bytes,
            relocations,
        }
    }

    fn circular(&self, def: DefId, span: Span) -> Reported {
        let name = self.program.path_of(def);
        self.program
            .error(span, format!("the value of `{name}` depends on itself"))
    }

    fn report_fault(&self, fault: &Fault, def: DefId, span: Span) -> Reported {
        let span = self.author_span(&fault.backtrace).unwrap_or(span);
        let name = self.program.path_of(def);
        let message = format!("evaluating `{name}` at compile time {fault}");
        let help = match fault.kind {
            FaultKind::TooManySteps => "check that each loop ends",
            FaultKind::TooDeep => "check that the recursion ends",
            FaultKind::NeedsConsole => "compute this value while the game runs",
            _ => return self.program.error(span, message),
        };
        self.program.error_with_help(span, message, help)
    }

    /// Lists the scalars of a part of a constant, leaving out padding and absent variants.
    pub fn constant_leaves(
        &mut self,
        constant: &Constant,
        (ty, offset): (Ty, u32),
        leaves: &mut Vec<Leaf>,
        span: Span,
    ) -> Result<()> {
        let layout = self.layout(ty, span)?;
        if layout.size == 0 {
            return Ok(());
        }
        if let Some(length) = array_length(ty) {
            for index in 0..length {
                let element = (element_of(ty), offset + index * (layout.size / length));
                self.constant_leaves(constant, element, leaves, span)?;
            }
            return Ok(());
        }
        if layout.is_union {
            let mut at = offset;
            while at < offset + layout.size {
                let is_pointer = constant.relocations.iter().any(|found| found.offset == at);
                let leaf = Leaf {
                    offset: at,
                    ty: if is_pointer { Type::Ptr } else { Type::I8 },
                };
                leaves.push(leaf);
                at = leaf.end();
            }
            return Ok(());
        }
        let variant = constant.variant(&layout, offset);
        if let Tag::Stored(int) = layout.tag {
            let ty = int_type(int);
            leaves.push(Leaf { offset, ty });
            if variant.is_none() {
                return Ok(());
            }
        }
        let Some(variant) = variant else {
            leaves.extend(layout.leaves().iter().map(|leaf| leaf.moved(offset)));
            return Ok(());
        };
        for field in &variant.fields {
            self.constant_leaves(constant, (field.ty, offset + field.offset), leaves, span)?;
        }
        Ok(())
    }
}
