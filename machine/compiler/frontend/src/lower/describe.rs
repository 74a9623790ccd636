//! Writes types, variables and messages into the debug tables.

use rustc_hash::{FxHashMap, FxHashSet};
use x4k_debug_info::{
    Argument, Field, Look, Message, Notation, Record, Shape, Tag, Type, TypeId, Variant,
};
use x4k_ir::{FuncId, Function, Intrinsic, Op, Section, Symbol};

use super::instances::Instance;
use super::layout::{self, Layout, array_length};
use super::{Context, MAX_DEPTH};
use crate::debug::scopes::{self, Extents};
use crate::debug::{Description, NamedLocal, Site};
use crate::defs::{DefId, DefKind};
use crate::diagnostics::Result;
use crate::graph::CrateId;
use crate::intern::Name;
use crate::lang::Lang;
use crate::roots::Roots;
use crate::sources::Span;
use crate::ty::{Args, Ty, TyKind};

/// Behind references, a generic type can lead to ever larger ones.
const MAX_TYPE_SIZE: u32 = 256;

/// The types of `core` whose `Debug` is what the tables make of them.
const FAITHFUL_IN_CORE: &str = "Bound Cell ControlFlow NonZero Option Ordering Range RangeFrom \
    RangeFull RangeInclusive RangeTo RangeToInclusive Result Reverse Saturating UnsafeCell Wrapping";

#[derive(Default)]
pub struct Describer {
    description: Description,
    ids: FxHashMap<Ty, TypeId>,
    /// Those whose `Debug` is not derived.
    custom: FxHashSet<TypeId>,
    numbers: FxHashMap<Args, u32>,
}

impl Context<'_, '_> {
    /// The intrinsic `describe`: the number of a local, or that of a message from 1 on. 0 is a
    /// message that the host cannot format.
    pub fn describe(&mut self, args: Args, span: Span) -> Result<u32> {
        if let Some(&number) = self.describer.numbers.get(&args) {
            return Ok(number);
        }
        let site = args.get(1).and_then(|site| site.as_value());
        let site = site.and_then(|site| self.program.sites.get(site as usize));
        let number = match site.as_deref() {
            Some(Site::Local {
                name,
                function,
                scope,
                is_parameter,
                is_copy,
            }) => {
                let ty = self.describe_type(args.at(0), span)?;
                self.add_local(NamedLocal {
                    name: name.to_string(),
                    ty,
                    function: function.clone(),
                    scope: scope.clone(),
                    is_parameter: *is_parameter,
                    is_copy: *is_copy,
                })
            }
            Some(Site::Message {
                message: Some(message),
                has_fallback,
            }) => self.describe_message(message.clone(), args.at(0), *has_fallback, span)?,
            _ => 0,
        };
        if number > u16::MAX.into() {
            return Err(
                (self.program).error(span, "this program has too many variables or messages")
            );
        }
        self.describer.numbers.insert(args, number);
        Ok(number)
    }

    fn add_local(&mut self, local: NamedLocal) -> u32 {
        let locals = &mut self.describer.description.locals;
        locals.push(local);
        locals.len() as u32 - 1
    }

    fn describe_message(
        &mut self,
        mut message: Message,
        references: Ty,
        has_fallback: bool,
        span: Span,
    ) -> Result<u32> {
        for ty in references.kind().children().filter_map(Ty::pointee) {
            // As `Record::set` in `core::debugging` passes it.
            let layout = self.layout(ty, span)?;
            message.arguments.push(Argument {
                ty: self.describe_type(ty, span)?,
                is_inline: matches!((layout.size, layout.align), (1, _) | (2 | 4, 2)),
            });
        }
        let is_for_host = message.placeholders.iter().all(|placeholder| {
            let ty = message.arguments[placeholder.argument as usize].ty;
            self.describer.can_imitate(ty, placeholder.notation)
        });
        if has_fallback && !is_for_host {
            return Ok(0);
        }
        let messages = &mut self.describer.description.tables.messages;
        messages.push(message);
        Ok(messages.len() as u32)
    }

    fn describe_type(&mut self, ty: Ty, span: Span) -> Result<TypeId> {
        if let Some(&id) = self.describer.ids.get(&ty) {
            return Ok(id);
        }
        let types = &mut self.describer.description.tables.types;
        let id = TypeId(types.len() as u32);
        types.push(Type {
            name: self.program.show(ty),
            size: 0,
            shape: Shape::Opaque,
        });
        self.describer.ids.insert(ty, id);
        if self.depth < MAX_DEPTH / 2 && ty.size() <= MAX_TYPE_SIZE {
            let layout = self.layout(ty, span)?;
            let shape = self.deeper(|context| context.shape(ty, id, &layout, span))?;
            let described = &mut self.describer.description.tables.types[id.0 as usize];
            (described.size, described.shape) = (layout.size, shape);
        }
        Ok(id)
    }

    fn shape(&mut self, ty: Ty, id: TypeId, layout: &Layout, span: Span) -> Result<Shape> {
        Ok(match ty.kind() {
            TyKind::Bool => Shape::Bool,
            TyKind::Char => Shape::Char,
            TyKind::Int(int) if int.is_signed() => Shape::Signed,
            TyKind::Int(_) => Shape::Unsigned,
            TyKind::Float(_) => Shape::Float,
            TyKind::Str => Shape::Str,
            TyKind::Array(element, _) => Shape::Array(
                self.describe_type(element, span)?,
                array_length(ty).unwrap_or(0),
            ),
            TyKind::Slice(element) => Shape::Slice(self.describe_type(element, span)?),
            TyKind::Ref(_, target) => Shape::Reference(self.describe_type(target, span)?),
            // A type that is only pointed at may be too large to be laid out.
            TyKind::Ptr(_, target) if self.layouts.contains_key(&target) => {
                Shape::Pointer(Some(self.describe_type(target, span)?))
            }
            TyKind::Ptr(..) | TyKind::FnPtr(_) => Shape::Pointer(None),
            TyKind::Tuple(_) => Shape::Record(Record {
                look: Look::Struct,
                tag: Tag::None,
                variants: vec![self.describe_variant("", &[], layout, 0, span)?],
            }),
            TyKind::Adt(def, _) if !layout.is_union && self.tail(ty, span)?.is_none() => {
                Shape::Record(self.describe_adt(def, id, layout, span)?)
            }
            _ => Shape::Opaque,
        })
    }

    fn describe_adt(
        &mut self,
        def: DefId,
        id: TypeId,
        layout: &Layout,
        span: Span,
    ) -> Result<Record> {
        let (item, adt) = (self.program.def(def), self.program.adt(def)?);
        let (tag, kept) = match layout.tag {
            layout::Tag::Only(only) => (Tag::None, only..adt.variants.len().min(only + 1)),
            layout::Tag::Stored(int) => (
                Tag::Stored(layout::int_type(int).bytes() as u8),
                0..adt.variants.len(),
            ),
            layout::Tag::ZeroIsNone(ty) => (Tag::ZeroIsFirst(ty.bytes() as u8), 0..2),
        };
        let mut variants = Vec::new();
        for index in kept {
            let declared = &adt.variants[index];
            let names = Vec::from_iter(declared.fields.iter().map(|field| field.name));
            let name = self.program.def(declared.def).name;
            variants.push(self.describe_variant(&name.text(), &names, layout, index, span)?);
        }
        variants.sort_by_key(|variant| variant.discriminant);
        let is_core = item.krate == CrateId::CORE;
        let is_faithful = FAITHFUL_IN_CORE
            .split_whitespace()
            .any(|it| item.name == it);
        if !(item.attributes.derives_debug || is_core && is_faithful) {
            self.describer.custom.insert(id);
        }
        let look = match &*item.name.text() {
            _ if adt.is_enum => Look::Enum,
            "Fixed" if self.program.graph[item.krate].is_built_in => Look::Fixed,
            _ if !is_core => Look::Struct,
            "Atomic" | "NonNull" | "NonZero" | "Saturating" | "UnsafeCell" | "Wrapping" => {
                Look::Transparent
            }
            "Cell" | "ManuallyDrop" | "RefCell" => {
                let fields = &mut variants[0].fields;
                fields.drain(..fields.len() - 1);
                fields[0].name = "value".into();
                Look::Struct
            }
            name if name.starts_with("Range") => Look::Range {
                is_inclusive: name.ends_with("Inclusive"),
            },
            _ => Look::Struct,
        };
        Ok(Record {
            look,
            tag,
            variants,
        })
    }

    fn describe_variant(
        &mut self,
        name: &str,
        field_names: &[Name],
        layout: &Layout,
        index: usize,
        span: Span,
    ) -> Result<Variant> {
        let mut fields = Vec::new();
        for (position, field) in layout.variants[index].fields.iter().enumerate() {
            let name = field_names.get(position);
            fields.push(Field {
                name: name.map_or_else(|| position.to_string(), Name::to_string),
                ty: self.describe_type(field.ty, span)?,
                offset: field.offset,
            });
        }
        Ok(Variant {
            name: name.to_owned(),
            discriminant: layout.tag_of(index).map_or(0, |(_, bits)| bits),
            fields,
        })
    }

    /// Ends lowering.
    pub fn description(&mut self, roots: &Roots) -> Result<Description> {
        let is_debug = self.program.is_debug(CrateId::MAIN);
        let reached = is_debug.then(|| self.module.reached());
        for &def in &roots.constants {
            let item = self.program.def(def);
            if item.kind == DefKind::Const {
                continue;
            }
            let global = self.static_global(def)?;
            let ty = self.monomorphic(self.program.type_of(def)?, Args::NONE, item.span)?;
            let ty = self.describe_type(ty, item.span)?;
            self.describer.description.statics.push((global, ty));
            if let (Some(reached), Some(main)) = (&reached, self.module.entry)
                && (self.module.globals[global].section == Section::Variable
                    || reached.contains(&Symbol::Global(global)))
            {
                keep(&mut self.module.functions[main], Symbol::Global(global));
            }
        }
        if is_debug {
            let record = self.program.lang(Lang::PanicRecord)?;
            self.describer.description.panic_record = Some(self.static_global(record)?);
        } else {
            for (id, instance) in self.instances.plain() {
                if self.program.def(instance.def).krate == CrateId::MAIN {
                    self.number_slots(id, instance)?;
                }
            }
        }
        self.describer.description.tables.is_debug_build = is_debug;
        Ok(std::mem::take(&mut self.describer.description))
    }

    /// A release build marks nothing, so its code is as small as ever. The slot of a local gets
    /// the local's number after its name, by which the optimiser reports what became of it.
    fn number_slots(&mut self, id: FuncId, Instance { def, closure, .. }: Instance) -> Result<()> {
        let slots = self.module.functions[id].slots.clone();
        if slots.values().all(|slot| slot.name.is_empty()) {
            return Ok(());
        }
        let (program, body) = (self.program, self.program.body(def)?);
        let mut bindings = scopes::bindings(&body);
        bindings.retain(|binding| binding.closure == closure);
        let extents = Extents::of(program, &body);
        let mut namesakes: FxHashMap<Name, Vec<_>> = FxHashMap::default();
        for binding in &bindings {
            for local in binding.locals.iter().map(|&local| &body.locals[local]) {
                namesakes
                    .entry(local.name)
                    .or_default()
                    .push((local, binding));
            }
        }
        for (slot, data) in slots.iter() {
            if let Some(&[(local, binding)]) =
                namesakes.get(&Name::new(&data.name)).map(Vec::as_slice)
                && let Some(scope) = extents.scope(&binding.binder)
                && !binding.binder.is_late(&body)
                && let ty = self.monomorphic(local.ty, Args::NONE, local.span)?
                && self
                    .layouts
                    .get(&ty)
                    .is_some_and(|it| it.size == data.bytes)
            {
                let ty = self.describe_type(ty, local.span)?;
                let number = self.add_local(NamedLocal {
                    name: data.name.clone(),
                    ty,
                    function: program.function_name(def, closure.is_some()),
                    scope,
                    is_parameter: binding.is_parameter(&body),
                    is_copy: false,
                });
                self.module.functions[id].slots[slot].number(number);
            }
        }
        Ok(())
    }
}

/// Makes a static part of the program, and one that may be read or changed at any fence.
fn keep(main: &mut Function, global: Symbol) {
    let address = main.make_inst(Op::Address(global), &[x4k_ir::Type::Ptr], None);
    let operands = main.insts[address].results.clone();
    let fence = main.make_inst(Op::Intrinsic(Intrinsic::Fence, operands), &[], None);
    main.blocks[Function::ENTRY]
        .insts
        .splice(0..0, [address, fence]);
}

impl Describer {
    /// Whether the host shows a type just as its impl would.
    fn can_imitate(&self, ty: TypeId, notation: Notation) -> bool {
        let (mut waiting, mut seen) = (vec![ty], FxHashSet::default());
        while let Some(id) = waiting.pop() {
            let described = &self.description.tables.types[id.0 as usize];
            match (&described.shape, notation) {
                _ if !seen.insert(id) => {}
                (Shape::Reference(_), Notation::Pointer) => {}
                (&Shape::Reference(target), _) => waiting.push(target),
                (Shape::Opaque, _) => return false,
                (&(Shape::Array(element, _) | Shape::Slice(element)), _) => waiting.push(element),
                (Shape::Record(record), Notation::Display) if record.look == Look::Fixed => {}
                (Shape::Record(record), Notation::Debug) if !self.custom.contains(&id) => {
                    let fields = record.variants.iter().flat_map(|variant| &variant.fields);
                    waiting.extend(fields.map(|field| field.ty));
                }
                (Shape::Record(_), _) => return false,
                _ => {}
            }
        }
        true
    }
}
