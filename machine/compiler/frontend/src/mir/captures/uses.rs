//! Walks a body for the uses that its closures make of the variables outside them.

use x4k_ir::Table;

use super::{Captures, Mode, Path, Step, Use};
use crate::defs::DefId;
use crate::graph::Edition;
use crate::program::Program;
use crate::tree::{Body, ClosureId, ExprId, ExprKind, LocalId, PatId, PatKind, Stmt};
use crate::ty::{Mutability, Ty, TyKind};

pub fn find(program: &Program, def: DefId, body: &Body) -> Table<ClosureId, Captures> {
    if body.closures.is_empty() {
        return Table::default();
    }
    let mut walker = Walker {
        program,
        def,
        body,
        captures: Table::filled(body.closures.len(), Captures::default()),
        depths: Table::filled(body.locals.len(), 0),
        closures: Vec::new(),
        is_guarded: false,
    };
    walker.consume(body.value);
    walker.captures
}

struct Walker<'a, 'host> {
    program: &'a Program<'host>,
    def: DefId,
    body: &'a Body,
    captures: Table<ClosureId, Captures>,
    /// The number of closures around each variable's binding.
    depths: Table<LocalId, usize>,
    /// For each closure around the walk, its uses of locals from outside it.
    closures: Vec<Vec<Use>>,
    /// The pattern being walked has a guard.
    is_guarded: bool,
}

impl Walker<'_, '_> {
    fn is_captured(&self, local: LocalId) -> bool {
        self.depths[local] < self.closures.len()
    }

    fn record(&mut self, path: Option<Path>, mode: Mode) {
        let Some(path) = path else { return };
        if self.is_captured(path.local) {
            let uses = self.closures.last_mut().expect("only a closure captures");
            uses.push(Use { path, mode });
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
            TyKind::Closure(def, closure, _) => def == self.def && self.captures[closure].is_copy,
            kind => kind.children().all(|child| self.are_closures_copy(child)),
        }
    }

    fn record_borrowing(&mut self, path: Option<Path>, mutability: Mutability) {
        match mutability {
            Mutability::Shared => self.record(path, Mode::Borrow),
            Mutability::Mutable => self.record(path, Mode::Write),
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
                self.depths[local] = self.closures.len();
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

    /// Walks a whole pattern and its guard.
    fn arm(&mut self, pat: PatId, path: Option<Path>, guard: Option<ExprId>) {
        self.is_guarded = guard.is_some();
        self.pattern(pat, path);
        self.consume_all(guard);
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
                self.arm(pat, path, None);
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
        let captures = self.captures_of(uses, closure.is_move);
        let writes_outside = captures.writes && !closure.is_move;
        for field in &captures.fields {
            match field.is_borrowed {
                true if writes_outside => self.record(Some(field.path.clone()), Mode::Write),
                true => self.record(Some(field.path.clone()), Mode::Borrow),
                false => self.record_taking(Some(field.path.clone()), field.path.ty()),
            }
        }
        self.captures[id] = captures;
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
            } = self.captures[closure];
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
            | ExprKind::Loop(_, operand)
            | ExprKind::Labelled(_, operand)) => self.consume(operand),
            &ExprKind::For {
                pat,
                iterator,
                body,
                ..
            } => {
                self.consume(iterator);
                self.arm(pat, None, None);
                self.consume(body);
            }
            &(ExprKind::Binary(_, left, right)
            | ExprKind::And(left, right)
            | ExprKind::Or(left, right)) => {
                self.consume_all([left, right]);
            }
            &(ExprKind::Assign(place, value) | ExprKind::AssignOp(_, place, value)) => {
                self.consume(value);
                let path = self.place(place);
                self.record(path, Mode::Write);
            }
            ExprKind::Call(callee, args) => {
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
            &(ExprKind::Break(_, value) | ExprKind::Return(value)) => self.consume_all(value),
        }
    }
}
