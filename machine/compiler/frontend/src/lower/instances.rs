//! Monomorphisation: which functions exist, and when each is lowered.

use rustc_hash::{FxHashMap, FxHashSet};
use x4k_ir::{
    Abi, Callee, FuncId, Function, Inline, Intrinsic, MessageId, Op, Section, Symbol, Type, UnaryOp,
};

use super::{Context, MAX_DEPTH, body};
use crate::defs::DefId;
use crate::diagnostics::Result;
use crate::sources::Span;
use crate::syntax::attributes::InlineHint;
use crate::tree::ClosureId;
use crate::ty::{Args, Signature, Ty, TyKind, list};

const MAX_INSTANCES: usize = 50_000;
/// Counted in the nodes of a type as it is written out.
const MAX_ARGUMENT_SIZE: u32 = 1 << 16;

/// A function, or a closure inside it, with monomorphic arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Instance {
    pub def: DefId,
    pub closure: Option<ClosureId>,
    pub args: Args,
    /// For a function that shows its caller's message, what that is.
    pub message: Option<MessageId>,
}

impl Instance {
    pub fn function(def: DefId, args: Args) -> Self {
        Self {
            def,
            closure: None,
            args,
            message: None,
        }
    }

    pub fn closure_type(self) -> Option<Ty> {
        Some(Ty::new(TyKind::Closure(self.def, self.closure?, self.args)))
    }
}

#[derive(Clone, Copy)]
enum State {
    /// With the number of generic functions on the way to it.
    Declared(Instance, u32),
    BeingLowered,
}

#[derive(Default)]
pub struct Instances {
    ids: FxHashMap<Instance, FuncId>,
    /// Functions leave this table when they are complete.
    states: FxHashMap<FuncId, State>,
    resolved: FxHashMap<Ty, Instance>,
    pending: Vec<FuncId>,
    /// Of the function being lowered.
    generic_depth: u32,
}

impl Instances {
    /// The functions and closures that are not generic, in order.
    pub fn plain(&self) -> Vec<(FuncId, Instance)> {
        let plain = self
            .ids
            .iter()
            .filter(|(instance, _)| instance.args.is_empty());
        let mut plain: Vec<_> = plain.map(|(&instance, &id)| (id, instance)).collect();
        plain.sort_by_key(|&(id, _)| id);
        plain
    }
}

/// What running a function at compile time could come to.
#[derive(Clone, Copy, Default)]
pub struct Reach {
    /// A function that waits for the outcome.
    pub is_circular: bool,
    /// What only the console knows: a variable, the hardware, or the number of an address.
    pub is_impure: bool,
}

impl Context<'_, '_> {
    /// What a value of a function's or closure's own type calls.
    pub fn instance_of(&mut self, ty: Ty, span: Span) -> Result<Instance> {
        if let Some(&instance) = self.instances.resolved.get(&ty) {
            return Ok(instance);
        }
        let instance = match ty.kind() {
            TyKind::FnDef(def, args) => {
                let (def, args) = self.program.resolve(def, args, span)?;
                Instance::function(def, args)
            }
            TyKind::Closure(def, closure, args) => Instance {
                closure: Some(closure),
                ..Instance::function(def, args)
            },
            _ => {
                let message = format!("`{}` is not a function", self.program.show(ty));
                return Err(self.program.error(span, message));
            }
        };
        self.instances.resolved.insert(ty, instance);
        Ok(instance)
    }

    pub fn signature(&mut self, instance: Instance, span: Span) -> Result<Signature> {
        let Signature { inputs, output } = match instance.closure {
            Some(closure) => self.program.body(instance.def)?.closure_signature(closure),
            None => self.program.signature(instance.def)?,
        };
        let inputs = inputs
            .iter()
            .map(|ty| self.monomorphic(ty, instance.args, span));
        Ok(Signature {
            inputs: list(&inputs.collect::<Result<Vec<_>>>()?),
            output: self.monomorphic(output, instance.args, span)?,
        })
    }

    /// Whether the compiler writes the function, and no body is lowered.
    pub fn is_supplied(&self, instance: Instance) -> Result<bool> {
        let def = self.program.def(instance.def);
        Ok(def.attributes.is_supplied()
            || instance.closure.is_none()
                && self
                    .program
                    .is_virtual(instance.def, instance.args, def.span)?)
    }

    /// Whether the instance takes a pointer to what a closure has captured.
    pub fn has_environment(&mut self, instance: Instance, span: Span) -> Result<bool> {
        match instance.closure_type() {
            Some(ty) => Ok(self.layout(ty, span)?.size > 0),
            None => Ok(false),
        }
    }

    /// The parameters are where to put a result that lives in memory, a closure's environment, and
    /// then each argument as its scalars or by pointer.
    fn ir_signature(&mut self, instance: Instance, span: Span) -> Result<x4k_ir::Signature> {
        let signature = self.signature(instance, span)?;
        let output = self.layout(signature.output, span)?;
        let mut params = Vec::new();
        params.extend(output.is_in_memory().then_some(Type::Ptr));
        params.extend(self.has_environment(instance, span)?.then_some(Type::Ptr));
        for input in signature.inputs {
            let layout = self.layout(input, span)?;
            params.extend(layout.is_in_memory().then_some(Type::Ptr));
            params.extend(layout.leaves().iter().map(|leaf| leaf.ty));
        }
        let results = output.leaves().iter().map(|leaf| leaf.ty).collect();
        Ok(x4k_ir::Signature { params, results })
    }

    /// The function for an instance. Its body is lowered later.
    pub fn declare(&mut self, instance: Instance, span: Span) -> Result<FuncId> {
        if let Some(&id) = self.instances.ids.get(&instance) {
            return Ok(id);
        }
        let depth = match instance.args {
            Args::NONE => 0,
            _ => self.instances.generic_depth + 1,
        };
        if depth > MAX_DEPTH
            || self.instances.ids.len() > MAX_INSTANCES
            || instance
                .args
                .iter()
                .any(|arg| arg.size() > MAX_ARGUMENT_SIZE)
        {
            return Err(self.program.error_with_help(
                span,
                format!(
                    "`{}` needs more and more copies, for ever larger generic arguments",
                    self.program.path_of(instance.def)
                ),
                "make the recursive call pass the same types that it was given",
            ));
        }
        let scope = self.scope(instance.def, instance.closure.is_some());
        let mut function =
            Function::new(self.scope_name(scope), self.ir_signature(instance, span)?);
        if instance.closure.is_none() {
            let def = self.program.def(instance.def);
            function.inline = match def.attributes.inline {
                InlineHint::Always => Inline::Always,
                InlineHint::Never => Inline::Never,
                _ => Inline::Auto,
            };
            if def.attributes.interrupt {
                if function.signature != x4k_ir::Signature::default() {
                    let message = "an interrupt handler takes and returns nothing";
                    return Err(self.program.error(def.span, message));
                }
                function.abi = Abi::Interrupt;
            }
        }
        let id = self.module.functions.push(function);
        self.instances.ids.insert(instance, id);
        self.instances
            .states
            .insert(id, State::Declared(instance, depth));
        self.instances.pending.push(id);
        Ok(id)
    }

    /// Declares a function that will be called through a pointer.
    pub fn declare_by_address(&mut self, instance: Instance, span: Span) -> Result<FuncId> {
        let id = self.declare(instance, span)?;
        let abi = &mut self.module.functions[id].abi;
        if *abi == Abi::Internal {
            *abi = Abi::Fixed;
        }
        Ok(id)
    }

    /// Lowers a function, unless that is done or under way.
    fn define(&mut self, id: FuncId) -> Result<()> {
        let Some(&State::Declared(instance, depth)) = self.instances.states.get(&id) else {
            return Ok(());
        };
        self.instances.states.insert(id, State::BeingLowered);
        let outer_depth = std::mem::replace(&mut self.instances.generic_depth, depth);
        let function = body::lower_function(self, instance, self.module.functions[id].clone())?;
        self.instances.generic_depth = outer_depth;
        // Its address may have been taken meanwhile.
        let abi = self.module.functions[id].abi;
        self.module.functions[id] = Function { abi, ..function };
        self.instances.states.remove(&id);
        Ok(())
    }

    /// Goes depth first, so that endless generic recursion soon meets its limit.
    pub fn define_pending(&mut self) -> Result<()> {
        loop {
            if let Some(id) = self.instances.pending.pop() {
                self.define(id)?;
            } else if let Some(global) = self.globals.next_unevaluated() {
                self.evaluate_static(global)?;
            } else {
                return Ok(());
            }
        }
    }

    /// Completes the functions and statics that running `root` may need. With `gives_up`, it stops
    /// at the first sign that `root` is not pure.
    pub fn prepare_to_run(&mut self, root: FuncId, gives_up: bool) -> Result<Reach> {
        let mut reach = Reach::default();
        let mut seen = FxHashSet::default();
        let mut waiting = vec![Symbol::Function(root)];
        while let Some(symbol) = waiting.pop() {
            if !seen.insert(symbol) {
                continue;
            }
            let mut addressed = Vec::new();
            match symbol {
                Symbol::Function(id) => {
                    self.define(id)?;
                    reach.is_circular |= self.instances.states.contains_key(&id);
                    for inst in self.module.functions[id].insts.values() {
                        match inst.op {
                            Op::Call(Callee::Direct(id), _) => waiting.push(Symbol::Function(id)),
                            Op::Address(symbol) => addressed.push(symbol),
                            Op::Intrinsic(
                                Intrinsic::Fence | Intrinsic::IsConstant | Intrinsic::Unshared,
                                _,
                            ) => {}
                            Op::Call(..) | Op::Intrinsic(..) | Op::Unary(UnaryOp::PtrToInt, _) => {
                                reach.is_impure = true
                            }
                            Op::Load { volatile, .. } | Op::Store { volatile, .. } => {
                                reach.is_impure |= volatile;
                            }
                            _ => {}
                        }
                    }
                }
                Symbol::Global(id) => {
                    reach.is_impure |= !self.evaluate_static(id)?;
                    let global = &self.module.globals[id];
                    reach.is_impure |= global.section == Section::Variable;
                    addressed.extend(
                        global
                            .relocations
                            .iter()
                            .map(|relocation| relocation.symbol),
                    );
                }
            }
            addressed.retain(|symbol| matches!(symbol, Symbol::Global(_)));
            waiting.append(&mut addressed);
            if gives_up && (reach.is_impure || reach.is_circular) {
                break;
            }
        }
        Ok(reach)
    }
}
