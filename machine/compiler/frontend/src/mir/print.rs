//! Bodies as text, for `x4k build --emit mir` and for tests.

use std::fmt::Write;

use super::{
    Base, Bodies, Body, Constant, Local, Operand, Part, Place, Projection, Ranges, Role, Rvalue,
    SourceScope, StatementKind, Subject, Terminator,
};
use crate::defs::{DefId, Syntax};
use crate::diagnostics::Result;
use crate::graph::CrateId;
use crate::program::Program;
use crate::ty::{Args, Mutability, Ty, TyKind};

/// A longer string is shown only by its length.
const MAX_SHOWN_BYTES: usize = 64;

impl Bodies<'_, '_> {
    /// The functions that a crate's author wrote, each followed by its closures.
    pub fn listing(&mut self, krate: CrateId) -> Result<String> {
        let (program, mut text) = (self.program, String::new());
        for def in (0..program.next_def().0).map(DefId) {
            let item = program.def(def);
            let is_written = matches!(item.syntax, Syntax::Function(_, Some(_)))
                && !(item.attributes.is_supplied() || item.attributes.derived);
            if item.krate != krate || !is_written {
                continue;
            }
            let (name, closures) = (program.path_of(def), program.body(def)?.closures.keys());
            let closures = closures.map(|id| (format!("{name}::{{{id}}}"), Part::Closure(id)));
            for (name, part) in [(name.clone(), Part::Whole)].into_iter().chain(closures) {
                let body = self.get(def, part)?;
                // Writing to a string cannot fail.
                let _ = Printer {
                    program,
                    body: &body,
                }
                .function(&name, &mut text);
            }
        }
        Ok(text)
    }
}

struct Printer<'a, 'host> {
    program: &'a Program<'host>,
    body: &'a Body,
}

fn listed<T>(items: impl IntoIterator<Item = T>, show: impl FnMut(T) -> String) -> String {
    Vec::from_iter(items.into_iter().map(show)).join(", ")
}

impl Printer<'_, '_> {
    fn function(&self, name: &str, out: &mut String) -> std::fmt::Result {
        let body = self.body;
        let declared = |local: Local| {
            format!(
                "{}: {}",
                self.local(local),
                self.program.show(body.locals[local].ty)
            )
        };
        let output = self.program.show(body.locals[Body::RESULT].ty);
        writeln!(
            out,
            "fn {name}({}) -> {output} {{",
            listed(body.params(), declared)
        )?;
        for (scope, data) in body.scopes.iter() {
            if let Some(parent) = data.parent {
                writeln!(
                    out,
                    "    {scope} in {parent}, line {}",
                    self.program.position(data.span).line
                )?;
            }
        }
        for (local, data) in body.locals.iter().skip(body.param_count as usize + 1) {
            match data.scope {
                SourceScope(0) => writeln!(out, "    let {}", declared(local))?,
                scope => writeln!(out, "    let {} in {scope}", declared(local))?,
            }
        }
        for (block, data) in body.blocks.iter() {
            writeln!(out, "{block}:")?;
            for statement in &data.statements {
                writeln!(out, "    {}", self.statement(&statement.kind))?;
            }
            writeln!(out, "    {}", self.terminator(&data.terminator))?;
        }
        writeln!(out, "}}\n")
    }

    fn local(&self, local: Local) -> String {
        match self.body.locals[local].role {
            Role::Variable(name) => format!("{name}{local}"),
            Role::Temporary => local.to_string(),
            Role::DropFlag(_) => format!("flag{local}"),
        }
    }

    fn place(&self, place: &Place) -> String {
        let base = match place.base {
            Base::Local(local) => self.local(local),
            Base::Static(def) => self.program.path_of(def),
        };
        place
            .projections
            .iter()
            .fold(base, |text, projection| match *projection {
                Projection::Deref => format!("(*{text})"),
                Projection::Field {
                    variant: 0, field, ..
                } => format!("{text}.{field}"),
                Projection::Field { variant, field, .. } => {
                    format!("({text} as {variant}).{field}")
                }
                Projection::Index(index) => format!("{text}[{}]", self.local(index)),
                Projection::Element(index) => format!("{text}[{index}]"),
                Projection::FromEnd(count) => format!("{text}[end - {count}]"),
                Projection::Middle { before, after, .. } => {
                    format!("{text}[{before}..end - {after}]")
                }
            })
    }

    fn constant(&self, constant: &Constant, ty: Ty) -> String {
        let program = self.program;
        match (constant, ty.kind()) {
            (Constant::Int(value), TyKind::Int(int)) => {
                format!("{}{}", int.show(*value), int.name())
            }
            (Constant::Int(value), TyKind::Bool) => (*value != 0).to_string(),
            (Constant::Int(value), _) => {
                format!("{:?}", char::from_u32(*value as u32).unwrap_or_default())
            }
            (Constant::Float(digits), _) => format!("{digits}{}", program.show(ty)),
            (Constant::Param(param), _) => program.show(*param),
            (Constant::Bytes(bytes, ..), _) if bytes.len() > MAX_SHOWN_BYTES => {
                format!("{{{} bytes}}", bytes.len())
            }
            (Constant::Bytes(bytes, ..), _) => format!("\"{}\"", bytes.escape_ascii()),
            (&Constant::Item(def, args), _) | (Constant::Function, TyKind::FnDef(def, args)) => {
                match args {
                    Args::NONE => program.path_of(def),
                    _ => format!(
                        "{}::<{}>",
                        program.path_of(def),
                        listed(args, |ty| program.show(ty))
                    ),
                }
            }
            (Constant::Promoted(_), _) => format!("{{promoted {}}}", program.show(ty)),
            _ => format!("{{const {}}}", program.show(ty)),
        }
    }

    fn operand(&self, operand: &Operand) -> String {
        match operand {
            Operand::Copy(place) => self.place(place),
            Operand::Move(place) => format!("move {}", self.place(place)),
            Operand::Constant(constant, ty) => self.constant(constant, *ty),
        }
    }

    fn rvalue(&self, value: &Rvalue) -> String {
        let applied = |name: &str, operand| format!("{name}({})", self.operand(operand));
        match value {
            Rvalue::Use(operand) => self.operand(operand),
            Rvalue::Borrow(Mutability::Shared, place) => format!("&{}", self.place(place)),
            Rvalue::Borrow(Mutability::Mutable, place) => format!("&mut {}", self.place(place)),
            Rvalue::BorrowConstant(constant, ty) => format!("&{}", self.constant(constant, *ty)),
            Rvalue::Length(place) => format!("Length({})", self.place(place)),
            Rvalue::Record {
                ty,
                variant,
                fields,
            } => {
                let name = match ty.kind() {
                    TyKind::Adt(def, _) if let Ok(adt) = self.program.adt(def) => {
                        adt.variants[*variant].name.to_string()
                    }
                    TyKind::Closure(_, id, _) => id.to_string(),
                    _ => "tuple".to_owned(),
                };
                let fields = listed(fields, |(field, value)| {
                    format!("{field}: {}", self.rvalue(value))
                });
                format!("{name} {{{fields}}}")
            }
            Rvalue::Array(elements) => {
                format!("[{}]", listed(elements, |value| self.rvalue(value)))
            }
            Rvalue::Repeat(element) => format!("[{}; _]", self.rvalue(element)),
            Rvalue::Unary(op, operand) => applied(&format!("{op:?}"), operand),
            Rvalue::Binary(op, left, right) => {
                format!("{op:?}({}, {})", self.operand(left), self.operand(right))
            }
            Rvalue::Cast(operand) => applied("Cast", operand),
            Rvalue::Unsize(operand) => applied("Unsize", operand),
            Rvalue::ToFnPtr(operand) => applied("ToFnPtr", operand),
            Rvalue::Call(callee, arguments) => {
                let arguments = listed(arguments, |argument| self.operand(argument));
                format!("call {}({arguments})", self.operand(callee))
            }
        }
    }

    fn statement(&self, statement: &StatementKind) -> String {
        match statement {
            StatementKind::Live(local) => format!("live {}", self.local(*local)),
            StatementKind::Dead(local) => format!("dead {}", self.local(*local)),
            StatementKind::Assign(place, value) => {
                format!("{} = {}", self.place(place), self.rvalue(value))
            }
            StatementKind::Update(place, op, operand) => {
                format!("{} {op:?}= {}", self.place(place), self.operand(operand))
            }
            StatementKind::CheckIndex(index, length) => {
                format!("check {} < {}", self.local(*index), self.operand(length))
            }
            StatementKind::Drop { place, flag: None } => format!("drop {}", self.place(place)),
            StatementKind::Drop {
                place,
                flag: Some(flag),
            } => {
                format!("drop {} if {}", self.place(place), self.local(*flag))
            }
        }
    }

    fn terminator(&self, terminator: &Terminator) -> String {
        match terminator {
            Terminator::Jump(block) => format!("jump {block}"),
            Terminator::Branch {
                condition,
                then,
                otherwise,
            } => {
                format!(
                    "if {} then {then} else {otherwise}",
                    self.operand(condition)
                )
            }
            Terminator::Switch {
                place,
                subject,
                cases,
                otherwise,
            } => {
                let subject = match subject {
                    Subject::Value => "",
                    Subject::Variant => "variant of ",
                    Subject::Length => "length of ",
                };
                let cases = cases
                    .iter()
                    .map(|(ranges, block)| format!("{} => {block}", alternatives(ranges)));
                let otherwise = otherwise.map(|block| format!("_ => {block}"));
                let cases = listed(cases.chain(otherwise), |case| case);
                format!("switch {subject}{} {{{cases}}}", self.place(place))
            }
            Terminator::Return => "return _0".to_owned(),
            Terminator::Panic(message) => format!("panic {message:?}"),
            Terminator::Unreachable => "unreachable".to_owned(),
        }
    }
}

fn alternatives(ranges: &Ranges) -> String {
    let shown = ranges.iter().map(|(low, high)| match low == high {
        true => low.to_string(),
        false => format!("{low}..={high}"),
    });
    Vec::from_iter(shown).join(" | ")
}
