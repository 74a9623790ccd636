//! From the typed tree to blocks.
//!
//! Each expression is built as a place, as an operand, as an rvalue, or into a local. Code after a
//! jump goes to a block that nothing leads to.

mod closures;
mod control;
mod extension;
mod matching;
mod patterns;
mod places;
mod promotion;
mod scopes;
mod values;

use rustc_hash::FxHashMap;
use x4k_ir::Table;

use super::{
    Block, BlockData, Bodies, Body, Captures, Constant, Local, LocalData, Operand, Part, Place,
    Role, Rvalue, ScopeData, SourceScope, Statement, StatementKind, Terminator,
};
use crate::defs::{DefId, DefKind};
use crate::diagnostics::Result;
use crate::graph::Edition;
use crate::program::Program;
use crate::sources::Span;
use crate::tree::{self, ClosureId, ExprId, LocalId, PatId};
use crate::ty::Ty;

struct Builder<'b, 'a, 'host> {
    bodies: &'b mut Bodies<'a, 'host>,
    program: &'a Program<'host>,
    def: DefId,
    edition: Edition,
    /// False in a constant, and where `core` treats values as mere bits.
    has_drops: bool,
    tree: &'b tree::Body,
    captures: &'b Table<ClosureId, Captures>,

    body: Body,
    block: Block,
    span: Span,
    scopes: Vec<scopes::Scope>,
    targets: Vec<control::Target>,
    variables: FxHashMap<LocalId, Local>,
    /// While a guard runs, what its pattern would move is seen where it lies.
    unmoved: FxHashMap<LocalId, Place>,
    /// The temporaries that `let` keeps, each with the scope of its block.
    extended: FxHashMap<ExprId, usize>,
    copy_types: FxHashMap<Ty, bool>,
    /// Takes the value of every statement of type `()`.
    unit: Option<Local>,
}

pub fn build(bodies: &mut Bodies, def: DefId, part: Part) -> Result<Body> {
    let (program, captures) = (bodies.program, bodies.captures(def)?);
    let (item, tree) = (program.def(def), program.body(def)?);
    let (params, value, span) = match part {
        Part::Whole => (&tree.params[..], tree.value, item.span),
        Part::Closure(id) => {
            let closure = &tree.closures[id];
            (&closure.params[..], closure.value, closure.span)
        }
        Part::Constant(value) => (&[][..], value, tree.exprs[value].span),
    };
    let mut builder = Builder {
        bodies,
        program,
        def,
        edition: program.graph[item.krate].edition,
        has_drops: match part {
            Part::Whole => item.kind == DefKind::Function && !item.attributes.without_drops,
            Part::Closure(_) => !item.attributes.without_drops,
            Part::Constant(_) => false,
        },
        tree: &tree,
        captures: &captures,
        body: Body::default(),
        block: Body::ENTRY,
        span,
        scopes: Vec::new(),
        targets: Vec::new(),
        variables: FxHashMap::default(),
        unmoved: FxHashMap::default(),
        extended: FxHashMap::default(),
        copy_types: FxHashMap::default(),
        unit: None,
    };
    builder.function(part, params, value)?;
    Ok(builder.body)
}

impl Builder<'_, '_, '_> {
    fn function(&mut self, part: Part, params: &[PatId], value: ExprId) -> Result<()> {
        self.new_block();
        self.body.scopes.push(ScopeData {
            parent: None,
            span: self.tree.exprs[value].span,
        });
        self.enter_scope(false);
        self.new_local(match part {
            Part::Closure(id) => self.tree.closures[id].output,
            _ if self.program.def(self.def).kind == DefKind::Function && part == Part::Whole => {
                self.program.signature(self.def)?.output
            }
            _ => self.tree.exprs[value].ty,
        });
        if let Part::Closure(id) = part {
            self.add_environment(id)?;
        }
        let locals = Vec::from_iter(params.iter().map(|&pat| match self.plain_binding(pat) {
            Some(variable) => self.variable(variable),
            None => self.new_local(self.tree.pats[pat].ty),
        }));
        self.body.param_count = self.body.locals.len() as u32 - 1;
        let captured = match part {
            Part::Closure(id) => self.open_environment(id)?,
            _ => Vec::new(),
        };
        for (&pat, local) in params.iter().zip(locals) {
            self.schedule_drop(local, 0)?;
            if self.plain_binding(pat).is_none() {
                self.match_place(pat, local.into(), None)?;
                self.declare_variables(pat, 0)?;
            }
        }
        self.within_target(None, Body::RESULT, None, |this| {
            this.terminating(Body::RESULT, value)
        })?;
        self.leave_scope();
        self.end(Terminator::Return);
        self.redirect_captures(&captured);
        Ok(())
    }

    fn new_local(&mut self, ty: Ty) -> Local {
        self.body.locals.push(LocalData {
            role: Role::Temporary,
            ty,
            span: self.span,
            scope: SourceScope(0),
            usage: Default::default(),
        })
    }

    fn variable(&mut self, id: LocalId) -> Local {
        if let Some(&local) = self.variables.get(&id) {
            return local;
        }
        let declared = &self.tree.locals[id];
        let local = self.new_local(declared.ty);
        let data = &mut self.body.locals[local];
        data.span = declared.span;
        if declared.name != "_" {
            data.role = Role::Variable(declared.name);
        }
        self.variables.insert(id, local);
        local
    }

    fn unit(&mut self) -> Local {
        let unit = self.unit.unwrap_or_else(|| self.new_local(Ty::unit()));
        *self.unit.insert(unit)
    }

    fn new_block(&mut self) -> Block {
        self.body.blocks.push(BlockData {
            statements: Vec::new(),
            terminator: Terminator::Unreachable,
            span: self.span,
            is_header: false,
        })
    }

    fn push(&mut self, kind: StatementKind) {
        let span = self.span;
        self.body.blocks[self.block]
            .statements
            .push(Statement { kind, span });
    }

    fn assign(&mut self, place: impl Into<Place>, value: Rvalue) {
        self.push(StatementKind::Assign(place.into(), value));
    }

    /// Ends the current block. Another must be entered next.
    fn end(&mut self, terminator: Terminator) {
        let block = &mut self.body.blocks[self.block];
        (block.terminator, block.span) = (terminator, self.span);
    }

    /// Ends the current block, and goes on where nothing leads.
    fn diverge(&mut self, terminator: Terminator) {
        self.end(terminator);
        self.block = self.new_block();
    }

    /// Ends the current block with a jump, and goes on at its target.
    fn go_on_at(&mut self, block: Block) {
        self.end(Terminator::Jump(block));
        self.block = block;
    }

    /// Does some work with `span` as the origin of its statements.
    fn at<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.program.check_stack(span)?;
        let outer = std::mem::replace(&mut self.span, span);
        let outcome = work(self);
        self.span = outer;
        outcome
    }
}

fn integer(value: i128, ty: Ty) -> Operand {
    Operand::Constant(Constant::Int(value), ty)
}
