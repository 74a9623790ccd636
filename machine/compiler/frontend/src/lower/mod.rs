//! From the mid-level IR to SSA.
//!
//! Each function is lowered once for each set of generic arguments that the entry points reach.
//! A value of up to four scalars travels as IR values, and a larger one is built in place in
//! memory. Constants are lowered like functions, and then run by the IR's interpreter.

mod aggregate;
mod blocks;
mod body;
mod builder;
mod call;
mod constants;
mod describe;
mod drops;
mod floats;
mod globals;
mod initialise;
mod instances;
mod intrinsics;
mod known;
mod layout;
mod objects;
mod operators;
mod origins;
mod overflow;
mod place;
mod values;
mod wide;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use x4k_ir::{Abi, FuncId, MessageId, Module, Symbol};

use crate::debug::Description;
use crate::defs::{DefId, DefKind};
use crate::diagnostics::Result;
use crate::mir::Bodies;
use crate::program::Program;
use crate::roots::Roots;
use crate::sources::Span;
use crate::ty::{Args, Ty, TyKind};
use instances::Instance;

/// How deep types may nest, and constants depend on constants.
const MAX_DEPTH: u32 = 200;

/// The IR of everything that `roots` reach.
pub fn lower(program: &Program, roots: &Roots) -> Result<(Module, Description)> {
    let mut context = Context::new(program);
    for &def in &roots.constants {
        let item = program.def(def);
        if item.kind == DefKind::Const {
            context.constant(def, Args::NONE, item.span)?;
        } else {
            context.static_global(def)?;
        }
    }
    if let Some(def) = roots.main {
        let span = program.def(def).span;
        context.module.entry = Some(context.declare(Instance::function(def, Args::NONE), span)?);
    }
    for &(number, def) in &roots.exports {
        let function = exported_function(&mut context, def)?;
        context.module.functions[function].abi = Abi::Fixed;
        context.module.exports.push((number, function));
    }
    context.define_pending()?;
    context.refuse_floats_at_run_time()?;
    let description = context.description(roots)?;
    context.module.sources.files = program.source_files();
    Ok((context.module, description))
}

/// `export` marks a function, or a constant that points to one and so has its signature checked.
fn exported_function(context: &mut Context, def: DefId) -> Result<FuncId> {
    let item = context.program.def(def);
    if item.kind != DefKind::Const {
        return context.declare(Instance::function(def, Args::NONE), item.span);
    }
    let constant = context.constant(def, Args::NONE, item.span)?;
    match constant.relocations.first().map(|pointer| pointer.symbol) {
        Some(Symbol::Function(function)) => Ok(function),
        _ => Err((context.program).error(item.span, "only a function can be exported")),
    }
}

/// The value of a constant of an integer type, `char` or `bool`, within that type's range.
/// Type checking calls this, at any depth, for what its own small evaluator cannot do.
pub fn evaluate_integer(program: &Program, def: DefId, args: Args, span: Span) -> Result<i128> {
    let constant = Context::new(program).constant(def, args, span)?;
    let bits = constant
        .bytes
        .iter()
        .fold(0, |bits, &byte| bits << 8 | i128::from(byte));
    Ok(match constant.ty.kind() {
        TyKind::Int(int) => int.wrap(bits),
        _ => bits,
    })
}

/// The module as it grows, and all that is remembered from one function to the next.
struct Context<'a, 'host> {
    program: &'a Program<'host>,
    module: Module,
    types: FxHashMap<(Ty, Args), Ty>,
    layouts: FxHashMap<Ty, Rc<layout::Layout>>,
    bodies: Bodies<'a, 'host>,
    messages: FxHashMap<String, MessageId>,
    describer: describe::Describer,
    needs_drop: FxHashMap<Ty, bool>,
    objects: objects::Objects,
    instances: instances::Instances,
    constants: constants::Constants,
    globals: globals::Globals,
    origins: origins::Origins,
    /// How many layouts and constants are waiting for the one at hand.
    depth: u32,
}

impl<'a, 'host> Context<'a, 'host> {
    fn new(program: &'a Program<'host>) -> Self {
        Self {
            program,
            module: Module::default(),
            types: FxHashMap::default(),
            layouts: FxHashMap::default(),
            bodies: Bodies::new(program),
            messages: FxHashMap::default(),
            describer: Default::default(),
            needs_drop: FxHashMap::default(),
            objects: Default::default(),
            instances: Default::default(),
            constants: Default::default(),
            globals: Default::default(),
            origins: Default::default(),
            depth: 0,
        }
    }

    fn monomorphic(&mut self, ty: Ty, args: Args, span: Span) -> Result<Ty> {
        if !(ty.has_params() || ty.has_projections() || ty.has_opaques()) {
            return Ok(ty);
        }
        if let Some(&known) = self.types.get(&(ty, args)) {
            return Ok(known);
        }
        let result = self.program.monomorphic(ty, args, span)?;
        self.types.insert((ty, args), result);
        Ok(result)
    }

    fn message(&mut self, text: &str) -> MessageId {
        if let Some(&message) = self.messages.get(text) {
            return message;
        }
        let message = self.module.messages.push(text.to_owned());
        self.messages.insert(text.to_owned(), message);
        message
    }

    fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }
}
