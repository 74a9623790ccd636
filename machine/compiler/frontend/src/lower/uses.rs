//! How a body uses its locals: which need memory, and what its closures capture.

use std::rc::Rc;

use x4k_ir::Table;

use super::captures::{Captures, Mode, Path, Step, Use};
use crate::defs::DefId;
use crate::graph::Edition;
use crate::program::Program;
use crate::tree::{Body, ClosureId, ExprId, ExprKind, LocalId, PatId, PatKind, Stmt};
use crate::ty::{Mutability, Ty, TyKind};

#[derive(Clone, Copy, Debug, Default)]
pub struct LocalFacts {
    /// It changes, or its address is taken.
    pub needs_memory: bool,
    /// Its value may change after it is bound, other than through a cell.
    pub changes: bool,
    /// It is assigned as a whole.
    pub is_replaced: bool,
    /// It is bound at several points, one for each alternative of a pattern.
    pub has_alternatives: bool,
    /// The number of closures around its binding.
    depth: u32,
}

/// What holds for a body whatever its generic arguments are, unless it drops something.
pub struct Facts {
    pub body: Rc<Body>,
    pub locals: Table<LocalId, LocalFacts>,
    pub captures: Table<ClosureId, Captures>,
    /// The values of the `return`s outside closures.
    pub returned: Vec<ExprId>,
    pub expr_count: usize,
    pub call_count: usize,
    pub has_loop: bool,
    /// The locals that the body drops, perhaps where they were never given a value.
    pub dropped: Vec<LocalId>,
}

impl Facts {
    fn blank(body: Rc<Body>) -> Self {
        Self {
            locals: Table::filled(body.locals.len(), LocalFacts::default()),
            captures: Table::filled(body.closures.len(), Captures::default()),
            body,
            returned: Vec::new(),
            expr_count: 0,
            call_count: 0,
            has_loop: false,
            dropped: Vec::new(),
        }
    }

    /// For a function that the compiler writes itself.
    pub fn without_body() -> Self {
        Self::blank(Rc::new(Body {
            params: Vec::new(),
            value: ExprId(0),
            exprs: Table::default(),
            pats: Table::default(),
            locals: Table::default(),
            closures: Table::default(),
        }))
    }

    /// Drops change nothing of what closures capture, so a body with drops is given `captures`.
    pub fn of(
        program: &Program,
        def: DefId,
        body: Rc<Body>,
        captures: Option<&Table<ClosureId, Captures>>,
    ) -> Self {
        let mut walker = Walker {
            captures,
            program,
            def,
            body: &body,
            facts: Self::blank(body.clone()),
            closures: Vec::new(),
            in_alternative: false,
            is_guarded: false,
        };
        for &param in &body.params {
            walker.arm(param, None, None);
        }
        walker.consume(body.value);
        walker.facts
    }
}

/// The pattern and all that are inside it.
pub fn patterns_in(body: &Body, pat: PatId) -> impl Iterator<Item = &PatKind> {
    let mut waiting = vec![pat];
    std::iter::from_fn(move || {
        let kind = &body.pats[waiting.pop()?].kind;
        match kind {
            PatKind::Wild | PatKind::Range(..) | PatKind::Equals { .. } => {}
            PatKind::Binding { subpattern, .. } => waiting.extend(subpattern),
            PatKind::Deref(target) => waiting.push(*target),
            PatKind::Variant(_, fields) => waiting.extend(fields.iter().map(|&(_, field)| field)),
            PatKind::Slice {
                before,
                rest,
                after,
            } => waiting.extend(before.iter().chain(rest).chain(after)),
            PatKind::Or(alternatives) => waiting.extend(alternatives),
        }
        Some(kind)
    })
}

struct Walker<'a, 'host> {
    program: &'a Program<'host>,
    def: DefId,
    body: &'a Body,
    captures: Option<&'a Table<ClosureId, Captures>>,
    facts: Facts,
    /// For each closure around the walk, its uses of locals from outside it.
    closures: Vec<Vec<Use>>,
    in_alternative: bool,
    /// The pattern being walked has a guard.
    is_guarded: bool,
}

impl Walker<'_, '_> {
    fn is_captured(&self, local: LocalId) -> bool {
        (self.facts.locals[local].depth as usize) < self.closures.len()
    }

    fn record(&mut self, path: Option<Path>, mode: Mode) {
        let Some(path) = path else { return };
        if self.is_captured(path.local) {
            let uses = self.closures.last_mut().expect("only a closure captures");
            uses.push(Use { path, mode });
        } else if matches!(mode, Mode::Borrow | Mode::Write) && !path.steps.contains(&Step::Deref) {
            self.facts.locals[path.local].needs_memory = true;
        }
    }

    /// Takes a value of type `ty` from the path.
    fn record_taking(&mut self, path: Option<Path>, ty: Ty) {
        let is_captured = path
            .as_ref()
            .is_some_and(|path| self.is_captured(path.local));
        let moves = is_captured && !self.is_copy(ty);
        self.record(path, if moves { Mode::Move } else { Mode::Read });
    }

    fn is_copy(&self, ty: Ty) -> bool {
        self.program.may_be_copy(self.def, ty) && self.are_closures_copy(ty)
    }

    /// Whether the closures that a value of this type may hold are all `Copy`.
    fn are_closures_copy(&self, ty: Ty) -> bool {
        match ty.kind() {
            TyKind::Ref(..) | TyKind::Ptr(..) | TyKind::FnDef(..) | TyKind::FnPtr(_) => true,
            TyKind::Closure(def, closure, _) => {
                def == self.def && self.facts.captures[closure].is_copy
            }
            kind => kind.children().all(|child| self.are_closures_copy(child)),
        }
    }

    fn record_writing(&mut self, path: Option<Path>) {
        if let Some(path) = &path
            && !path.steps.contains(&Step::Deref)
        {
            let facts = &mut self.facts.locals[path.local];
            facts.changes = true;
            facts.is_replaced |= path.steps.is_empty() && !path.is_sealed;
        }
        self.record(path, Mode::Write);
    }

    fn record_borrowing(&mut self, path: Option<Path>, mutability: Mutability) {
        match mutability {
            Mutability::Shared => self.record(path, Mode::Borrow),
            Mutability::Mutable => self.record_writing(path.map(Path::sealed)),
        }
    }

    /// A path ends at a raw pointer, and at a reference that it cannot name.
    fn dereference(&mut self, path: Option<Path>, pointer: Ty) -> Option<Path> {
        match (path, pointer.kind()) {
            (Some(path), TyKind::Ref(_, target)) if !path.is_sealed => {
                Some(path.then(Step::Deref, target))
            }
            // To write through it, a closure needs the whole array or enum to itself.
            (Some(path), TyKind::Ref(Mutability::Mutable, _)) if self.is_captured(path.local) => {
                self.record(Some(path.clone()), Mode::Read);
                Some(path)
            }
            (path, _) => {
                self.record(path, Mode::Read);
                None
            }
        }
    }

    /// Walks an expression that stands for a place, and gives its path if that starts at a local.
    fn place(&mut self, id: ExprId) -> Option<Path> {
        let expr = &self.body.exprs[id];
        match expr.kind {
            ExprKind::Local(local) => Some(Path::of(local, self.body.locals[local].ty)),
            ExprKind::Static(_) => None,
            ExprKind::Field(base, field) => {
                Some(self.place(base)?.then(Step::Field(field), expr.ty))
            }
            ExprKind::Deref(pointer) => {
                let path = self.place(pointer);
                self.dereference(path, self.body.exprs[pointer].ty)
            }
            ExprKind::Index(base, index) => {
                let path = self.place(base).map(Path::sealed);
                self.record(path.clone(), Mode::Borrow);
                self.consume(index);
                path
            }
            _ => {
                self.consume(id);
                None
            }
        }
    }

    fn pattern(&mut self, id: PatId, path: Option<Path>) {
        let pat = &self.body.pats[id];
        match &pat.kind {
            PatKind::Wild => {}
            &PatKind::Binding {
                local,
                by_ref,
                subpattern,
            } => {
                let facts = &mut self.facts.locals[local];
                facts.depth = self.closures.len() as u32;
                facts.changes |= self.body.locals[local].is_mutable;
                facts.has_alternatives |= self.in_alternative;
                facts.needs_memory |= facts.changes || facts.has_alternatives;
                match by_ref {
                    Some(mutability) => self.record_borrowing(path.clone(), mutability),
                    // A guard sees the value where it lies, and may change a cell in it.
                    None if self.is_guarded && !self.is_copy(pat.ty) => {
                        self.record(path.clone(), Mode::Borrow);
                        self.record_taking(path.clone(), pat.ty);
                    }
                    None => self.record_taking(path.clone(), pat.ty),
                }
                subpattern
                    .into_iter()
                    .for_each(|inner| self.pattern(inner, path.clone()));
            }
            &PatKind::Deref(target) => {
                let path = self.dereference(path, pat.ty);
                self.pattern(target, path);
            }
            PatKind::Range(..) => self.record(path, Mode::Read),
            &PatKind::Equals { value, .. } => {
                self.record(path, Mode::Read);
                self.consume(value);
            }
            PatKind::Variant(_, fields) => {
                let path = if self.has_variants(pat.ty) {
                    self.inspect(path)
                } else {
                    path
                };
                for &(field, inner) in fields {
                    let ty = self.body.pats[inner].ty;
                    self.pattern(
                        inner,
                        path.clone().map(|path| path.then(Step::Field(field), ty)),
                    );
                }
            }
            PatKind::Slice {
                before,
                rest,
                after,
            } => {
                let path = self.inspect(path);
                for &inner in before.iter().chain(rest).chain(after) {
                    self.pattern(inner, path.clone());
                }
            }
            PatKind::Or(alternatives) => {
                alternatives
                    .iter()
                    .for_each(|&inner| self.pattern(inner, path.clone()));
            }
        }
    }

    /// Walks a whole pattern and its guard, which are lowered once for each alternative.
    fn arm(&mut self, pat: PatId, path: Option<Path>, guard: Option<ExprId>) {
        let outer = self.in_alternative;
        self.in_alternative |=
            patterns_in(self.body, pat).any(|kind| matches!(kind, PatKind::Or(_)));
        self.is_guarded = guard.is_some();
        self.pattern(pat, path);
        self.consume_all(guard);
        self.in_alternative = outer;
    }

    /// Enums, arrays and slices are captured whole.
    fn inspect(&mut self, path: Option<Path>) -> Option<Path> {
        self.record(path.clone(), Mode::Read);
        path.map(Path::sealed)
    }

    fn has_variants(&self, ty: Ty) -> bool {
        matches!(ty.kind(), TyKind::Adt(def, _) if self.program.adt(def).is_ok_and(|adt| adt.variants.len() > 1))
    }

    fn statement(&mut self, statement: &Stmt) {
        match *statement {
            Stmt::Expr(expr) => self.consume(expr),
            Stmt::Let {
                pat,
                value,
                otherwise,
            } => {
                let path = value.and_then(|value| self.place(value));
                // What is declared without a value may be assigned on several paths.
                let outer = self.in_alternative;
                self.in_alternative |= value.is_none();
                self.arm(pat, path, None);
                self.in_alternative = outer;
                self.consume_all(otherwise);
            }
        }
    }

    fn captures_of(&self, mut uses: Vec<Use>, is_move: bool) -> Captures {
        let takes_wholes =
            self.program.graph[self.program.def(self.def).krate].edition < Edition::Rust2021;
        let stays_whole = |ty: Ty| matches!(ty.kind(), TyKind::Adt(def, _) if self.program.has_destructor(def) || self.program.def(def).attributes.is_packed);
        for Use { path, mode } in &mut uses {
            // Nothing is moved out of a value that has a destructor.
            if (is_move || *mode == Mode::Move) && !path.steps.is_empty() {
                let is_copied =
                    path.steps.iter().all(|&step| step != Step::Deref) && self.is_copy(path.ty());
                path.end_at(|ty| takes_wholes || !is_copied && stays_whole(ty));
            }
        }
        let mut captures = Captures::of(uses, is_move, self.closures.is_empty());
        captures.is_copy = (is_move || !captures.writes)
            && (captures.fields.iter())
                .all(|field| field.is_borrowed || self.is_copy(field.path.ty()));
        captures
    }

    fn closure(&mut self, id: ClosureId) {
        let closure = &self.body.closures[id];
        self.closures.push(Vec::new());
        for &param in &closure.params {
            self.arm(param, None, None);
        }
        self.consume(closure.value);
        let uses = self.closures.pop().unwrap_or_default();
        let captures = match self.captures {
            Some(known) => known[id].clone(),
            None => self.captures_of(uses, closure.is_move),
        };
        let writes_outside = captures.writes && !closure.is_move;
        for field in &captures.fields {
            match field.is_borrowed {
                true if writes_outside => self.record(Some(field.path.clone()), Mode::Write),
                true => self.record(Some(field.path.clone()), Mode::Borrow),
                false => self.record_taking(Some(field.path.clone()), field.path.ty()),
            }
        }
        self.facts.captures[id] = captures;
    }

    /// A closure is called where it lies, unless the call uses it up.
    fn callee(&mut self, id: ExprId) {
        let exprs = &self.body.exprs;
        if let ExprKind::Borrow(_, place) = exprs[id].kind
            && let TyKind::Closure(def, closure, _) = exprs[place].ty.kind()
            && def == self.def
        {
            let Captures {
                is_called_once,
                writes,
                ..
            } = self.facts.captures[closure];
            let path = self.place(place);
            if is_called_once {
                self.record(path.clone(), Mode::Move);
            }
            match is_called_once || writes {
                true => self.record_borrowing(path, Mutability::Mutable),
                false => self.record_borrowing(path, Mutability::Shared),
            }
        } else {
            self.consume(id);
        }
    }

    fn consume_all(&mut self, exprs: impl IntoIterator<Item = ExprId>) {
        exprs.into_iter().for_each(|expr| self.consume(expr));
    }

    /// Walks an expression whose value is taken.
    fn consume(&mut self, id: ExprId) {
        let expr = &self.body.exprs[id];
        self.facts.expr_count += 1;
        match &expr.kind {
            ExprKind::Int(_)
            | ExprKind::Float(_)
            | ExprKind::Bytes(..)
            | ExprKind::Blob(..)
            | ExprKind::Function
            | ExprKind::Const(..)
            | ExprKind::ConstParam(_)
            | ExprKind::Continue(_)
            | ExprKind::Panic(_) => {}
            ExprKind::Local(_)
            | ExprKind::Static(_)
            | ExprKind::Deref(_)
            | ExprKind::Field(..)
            | ExprKind::Index(..) => {
                let path = self.place(id);
                self.record_taking(path, expr.ty);
            }
            &ExprKind::Closure(closure) => self.closure(closure),
            &ExprKind::Borrow(mutability, place) => {
                let path = self.place(place);
                self.record_borrowing(path, mutability);
            }
            ExprKind::Construct { fields, base, .. } => {
                self.consume_all(fields.iter().map(|&(_, value)| value));
                let path = base.and_then(|base| self.place(base));
                if let (Some(path), TyKind::Adt(def, args)) = (path, expr.ty.kind())
                    && let Ok(adt) = self.program.adt(def)
                {
                    for (index, field) in adt.variants[0].fields.iter().enumerate() {
                        if fields.iter().all(|&(given, _)| given != index) {
                            let ty = field.ty.substitute(args);
                            self.record_taking(Some(path.clone().then(Step::Field(index), ty)), ty);
                        }
                    }
                }
            }
            ExprKind::Array(elements) => self.consume_all(elements.iter().copied()),
            &(ExprKind::ConstBlock(operand)
            | ExprKind::Repeat(operand)
            | ExprKind::Unary(_, operand)
            | ExprKind::Cast(operand)
            | ExprKind::Unsize(operand)
            | ExprKind::ToFnPtr(operand)
            | ExprKind::NeverToAny(operand)
            | ExprKind::Labelled(_, operand)) => self.consume(operand),
            &ExprKind::For {
                pat,
                iterable,
                body,
                ..
            } => {
                self.facts.has_loop = true;
                self.consume(iterable);
                self.arm(pat, None, None);
                self.consume(body);
            }
            &ExprKind::Loop(_, body) => {
                self.facts.has_loop = true;
                self.consume(body);
            }
            &(ExprKind::Binary(_, left, right)
            | ExprKind::Then(left, right)
            | ExprKind::And(left, right)
            | ExprKind::Or(left, right)) => {
                self.consume_all([left, right]);
            }
            &(ExprKind::Assign(place, value) | ExprKind::AssignOp(_, place, value)) => {
                self.consume(value);
                let path = self.place(place);
                self.record_writing(path);
            }
            ExprKind::Call(callee, args) => {
                self.facts.call_count += usize::from(!self.is_intrinsic(*callee));
                self.callee(*callee);
                self.consume_all(args.iter().copied());
            }
            ExprKind::Block(statements, tail) => {
                statements
                    .iter()
                    .for_each(|statement| self.statement(statement));
                self.consume_all(*tail);
            }
            &ExprKind::Let(pat, value) => {
                let path = self.place(value);
                self.arm(pat, path, None);
            }
            &ExprKind::If(condition, then, otherwise) => {
                self.consume_all([condition, then].into_iter().chain(otherwise));
            }
            ExprKind::Match(scrutinee, arms) => {
                let path = self.place(*scrutinee);
                for arm in arms {
                    self.arm(arm.pat, path.clone(), arm.guard);
                    self.consume(arm.value);
                }
            }
            &ExprKind::Break(_, value) => self.consume_all(value),
            &ExprKind::Return(value) => {
                if self.closures.is_empty() {
                    self.facts.returned.extend(value);
                }
                self.consume_all(value);
            }
        }
    }

    fn is_intrinsic(&self, callee: ExprId) -> bool {
        let kind = self.body.exprs[callee].ty.kind();
        matches!(kind, TyKind::FnDef(def, _) if self.program.def(def).attributes.intrinsic)
    }
}
