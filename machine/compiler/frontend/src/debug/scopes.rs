//! Which part of the source can see each local.

use rustc_hash::FxHashMap;
use x4k_ir::Table;

use crate::program::Program;
use crate::tree::{Body, ClosureId, ExprId, ExprKind, LocalId, PatId, PatKind, Stmt};

/// A file, a line and a column, as in an origin.
pub type Point = (u32, u32, u32);

/// From the start of the first expression to that of the last.
pub type Extent = std::ops::RangeInclusive<Point>;

/// Where the locals of a pattern can be seen.
pub enum Binder {
    /// All of this expression.
    Before(ExprId),
    /// A block's statements from this one on, and its tail.
    Within(ExprId, usize),
}

impl Binder {
    /// Whether it is a `let` without a value.
    pub fn is_late(&self, body: &Body) -> bool {
        matches!(*self, Self::Within(block, next)
            if matches!(&body.exprs[block].kind, ExprKind::Block(statements, _)
                if matches!(statements[next - 1], Stmt::Let { value: None, .. })))
    }
}

pub struct Binding {
    pub locals: Vec<LocalId>,
    pub binder: Binder,
    /// The innermost one around it.
    pub closure: Option<ClosureId>,
}

impl Binding {
    pub fn is_parameter(&self, body: &Body) -> bool {
        let code = self
            .closure
            .map_or(body.value, |it| body.closures[it].value);
        matches!(self.binder, Binder::Before(value) if value == code)
    }
}

/// Every expression that runs, each before those inside it, with the closure around it.
pub fn walk(body: &Body) -> Vec<(ExprId, Option<ClosureId>)> {
    let (mut order, mut waiting) = (Vec::new(), vec![(body.value, None)]);
    while let Some((id, around)) = waiting.pop() {
        order.push((id, around));
        let around = match body.exprs[id].kind {
            ExprKind::Closure(closure) => Some(closure),
            _ => around,
        };
        waiting.extend(body.children(id).into_iter().rev().map(|it| (it, around)));
    }
    order
}

fn bound_by(body: &Body, pats: impl IntoIterator<Item = PatId>) -> Vec<LocalId> {
    let kinds = pats.into_iter().flat_map(|pat| body.patterns_in(pat));
    let mut locals = Vec::from_iter(kinds.filter_map(|kind| match *kind {
        PatKind::Binding { local, .. } => Some(local),
        _ => None,
    }));
    // The compiler's own have such names.
    locals.retain(|&it| {
        body.locals[it].name != "_" && !body.locals[it].name.text().starts_with("__")
    });
    locals.sort_unstable();
    locals.dedup();
    locals
}

fn patterns_of_condition(body: &Body, condition: ExprId) -> Vec<PatId> {
    let (mut pats, mut waiting) = (Vec::new(), vec![condition]);
    while let Some(id) = waiting.pop() {
        match body.exprs[id].kind {
            ExprKind::Let(pat, _) => pats.push(pat),
            ExprKind::And(left, right) => waiting.extend([left, right]),
            _ => {}
        }
    }
    pats
}

/// Those of a block come in order.
pub fn bindings(body: &Body) -> Vec<Binding> {
    let mut found = Vec::new();
    let mut add = |pats: Vec<PatId>, binder, closure| {
        let locals = bound_by(body, pats);
        if !locals.is_empty() {
            found.push(Binding {
                locals,
                binder,
                closure,
            });
        }
    };
    add(body.params.clone(), Binder::Before(body.value), None);
    for (id, around) in walk(body) {
        match &body.exprs[id].kind {
            &ExprKind::Closure(id) => {
                let closure = &body.closures[id];
                add(
                    closure.params.clone(),
                    Binder::Before(closure.value),
                    Some(id),
                );
            }
            &ExprKind::For { pat, body, .. } => add(vec![pat], Binder::Before(body), around),
            &ExprKind::If(condition, then, _) => add(
                patterns_of_condition(body, condition),
                Binder::Before(then),
                around,
            ),
            ExprKind::Match(_, arms) => {
                for arm in arms {
                    let guarded = arm.guard.map(|guard| patterns_of_condition(body, guard));
                    let pats = [vec![arm.pat], guarded.unwrap_or_default()].concat();
                    add(pats, Binder::Before(arm.value), around);
                }
            }
            ExprKind::Block(statements, _) => {
                for (index, statement) in statements.iter().enumerate() {
                    if let &Stmt::Let { pat, .. } = statement {
                        add(vec![pat], Binder::Within(id, index + 1), around);
                    }
                }
            }
            _ => {}
        }
    }
    found
}

/// The extent of each expression with all that is inside it.
pub struct Extents {
    exprs: Table<ExprId, Option<Extent>>,
    /// Of what follows each statement of a block, by the number of statements before it.
    rests: FxHashMap<(ExprId, usize), Extent>,
}

fn covering(extents: impl Iterator<Item = Extent>) -> Option<Extent> {
    extents.reduce(|a, b| *a.start().min(b.start())..=*a.end().max(b.end()))
}

impl Extents {
    pub fn of(program: &Program, body: &Body) -> Self {
        let mut extents = Table::filled(body.exprs.len(), None);
        for (id, _) in walk(body).into_iter().rev() {
            let inner = body.children(id).into_iter();
            let inner = inner.filter_map(|it| Option::clone(&extents[it]));
            extents[id] = covering(inner.chain([point(program, body.exprs[id].span)]));
        }
        let mut rests = FxHashMap::default();
        for (block, expr) in body.exprs.iter() {
            let ExprKind::Block(statements, tail) = &expr.kind else {
                continue;
            };
            let mut rest = tail.and_then(|tail| extents[tail].clone());
            for (index, statement) in statements.iter().enumerate().rev() {
                rests.extend(rest.clone().map(|rest| ((block, index + 1), rest)));
                // The code of a `let` has the origin of its pattern.
                let pattern = match *statement {
                    Stmt::Let { pat, .. } => Some(point(program, body.pats[pat].span)),
                    Stmt::Expr(_) => None,
                };
                let values = statement.operands().filter_map(|it| extents[it].clone());
                rest = covering(values.chain(pattern).chain(rest));
            }
        }
        Self {
            exprs: extents,
            rests,
        }
    }

    /// `None` if nothing follows the binding.
    pub fn scope(&self, binder: &Binder) -> Option<Extent> {
        match *binder {
            Binder::Before(value) => self.exprs[value].clone(),
            Binder::Within(block, first) => self.rests.get(&(block, first)).cloned(),
        }
    }
}

fn point(program: &Program, span: crate::sources::Span) -> Extent {
    let at = program.position(span);
    (at.file, at.line, at.column)..=(at.file, at.line, at.column)
}
