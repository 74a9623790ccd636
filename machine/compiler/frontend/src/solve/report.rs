//! Explains why an obligation does not hold.

use super::{Failure, Inference};
use crate::diagnostics::{Error, Reported};
use crate::graph::CrateId;
use crate::items::{Predicate, TraitRef};
use crate::lang::Lang;
use crate::sources::Span;
use crate::ty::{Ty, TyKind};

const DERIVABLE: [&str; 9] = [
    "Debug",
    "Hash",
    "Clone",
    "Copy",
    "Default",
    "PartialEq",
    "Eq",
    "PartialOrd",
    "Ord",
];

/// The operator that a trait of `core` stands for.
fn operator_of(name: &str) -> Option<String> {
    let plain = name.strip_suffix("Assign");
    let symbol = match plain.unwrap_or(name) {
        "Add" => "+",
        "Sub" => "-",
        "Mul" => "*",
        "Div" => "/",
        "Rem" => "%",
        "BitAnd" => "&",
        "BitOr" => "|",
        "BitXor" => "^",
        "Shl" => "<<",
        "Shr" => ">>",
        _ => return None,
    };
    Some(format!("{symbol}{}", plain.map_or("", |_| "=")))
}

impl Inference<'_> {
    pub(super) fn report_failure(&self, failure: &Failure) -> Reported {
        let (solver, span) = (self.solver, failure.span);
        if let Err(reported) = self.check_type_sizes(span) {
            return reported;
        }
        match (failure.predicate, failure.found) {
            (Predicate::Implements(goal), _) => self.report_unimplemented(goal, span),
            (Predicate::Equals(item, args, _), None) => {
                self.report_unimplemented(TraitRef::new(solver.parent_of(item), &args.all()), span)
            }
            // Only `str` asks what a `SliceIndex` gives.
            (Predicate::Equals(item, ..), Some(found))
                if solver.is_lang(item, Lang::SliceIndexOutput)
                    && self.variables.is_integral(found) =>
            {
                let help = "index `as_bytes()`, or use `chars().nth(..)`";
                solver.error_with_help(span, "a `str` cannot be indexed by a number", help)
            }
            (Predicate::Equals(item, args, wanted), Some(found)) => {
                let subject = if solver.is_fn_trait(solver.parent_of(item)) {
                    "the result of this function".to_owned()
                } else {
                    format!("`{}`", self.show(Ty::new(TyKind::Projection(item, args))))
                };
                let (wanted, found) = (self.show(wanted), self.show(found));
                let error = Error::new(span, format!("mismatched types in {subject}"));
                solver.report(error.label(format!("expected `{wanted}`, found `{found}`")))
            }
        }
    }

    pub fn report_unimplemented(&self, goal: TraitRef, span: Span) -> Reported {
        let solver = self.solver;
        let def = solver.def(goal.def);
        let subject = self.show(goal.args.at(0));
        let other = self.show(goal.args.at(goal.args.len() - 1));
        let bound = solver.show_trait(goal.map(|ty| self.presentable(ty)));
        let text = def.name.text();
        let name = if def.krate == CrateId::CORE {
            &*text
        } else {
            ""
        };
        let message = match (name, operator_of(name)) {
            (_, Some(operator)) => format!("no implementation for `{subject} {operator} {other}`"),
            ("Neg", _) => format!("cannot apply unary operator `-` to type `{subject}`"),
            ("Not", _) => format!("cannot apply unary operator `!` to type `{subject}`"),
            ("PartialEq" | "PartialOrd", _) => format!("can't compare `{subject}` with `{other}`"),
            ("Iterator" | "IntoIterator", _) => format!("`{subject}` is not an iterator"),
            ("Fn" | "FnMut" | "FnOnce", _) => format!("expected a `{bound}`, found `{subject}`"),
            ("SliceIndex", _) => format!("`{other}` cannot be indexed by `{subject}`"),
            ("Index" | "IndexMut", _) => format!("`{subject}` cannot be indexed by `{other}`"),
            _ => format!("the trait bound `{subject}: {bound}` is not satisfied"),
        };
        let is_integer = |ty| self.variables.is_integral(ty);
        let help = match self.variables.shallow(goal.args.at(0)).kind() {
            TyKind::Param(..) | TyKind::Projection(..) => {
                Some(format!("add the bound `{subject}: {bound}`"))
            }
            TyKind::Adt(adt, _) if solver.def(adt).krate == CrateId::MAIN => {
                let adt = solver.def(adt).name;
                Some(if DERIVABLE.contains(&name) {
                    format!("annotate `{adt}` with `#[derive({name})]`")
                } else {
                    format!("implement `{bound}` for `{adt}`")
                })
            }
            TyKind::Array(..) if name == "FromIterator" => {
                Some("an array cannot be collected: make it with `core::array::from_fn`".into())
            }
            _ if name.contains("Index") && goal.args.iter().any(is_integer) => {
                Some("an index is a `usize`: convert with `as usize`".into())
            }
            _ if goal.args.len() == 2 && goal.args.iter().all(is_integer) => {
                Some(format!("convert with `as {subject}`"))
            }
            _ => None,
        };
        let label = format!("the trait `{bound}` is not implemented for `{subject}`");
        solver.report(Error::new(span, message).label(label).maybe_help(help))
    }
}
