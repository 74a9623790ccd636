//! Looks for a value that no pattern matches.
//!
//! The patterns are rows of a table with a column for each part of the value. The first column's
//! type is split into the forms that its patterns tell apart, and each form is followed with the
//! rows that accept it.

use crate::defs::Shape;
use crate::diagnostics::Result;
use crate::program::Program;
use crate::sources::Span;
use crate::tree::{Body, PatId, PatKind};
use crate::ty::{Ty, TyKind};

/// The problem is NP-hard, so the number of table cells looked at is bounded.
const MAX_WORK: usize = 30_000_000;
const SURROGATES: (i128, i128) = (0xd800, 0xdfff);

/// `None` matches anything. The first column is kept last.
type Row = Vec<Option<PatId>>;

#[derive(Clone, Copy)]
enum Form {
    Reference,
    /// The variant, and how many fields it has.
    Variant(usize, usize),
    Range(i128, i128),
    Length(usize),
    /// Any length from the sum up, of which so many first and last elements are looked at.
    AtLeast(usize, usize),
    /// A value that no pattern names, like any string.
    Unlisted,
}

impl Form {
    fn arity(self) -> usize {
        match self {
            Self::Reference => 1,
            Self::Variant(_, count) | Self::Length(count) => count,
            Self::AtLeast(first, last) => first + last,
            Self::Range(..) | Self::Unlisted => 0,
        }
    }
}

/// The least and greatest rank of an integer, a `char` or a `bool`.
pub fn scalar_range(ty: Ty) -> Option<(i128, i128)> {
    match ty.kind() {
        TyKind::Int(int) => Some((int.rank(int.min()), int.rank(int.max()))),
        TyKind::Char => Some((0, u32::from(char::MAX).into())),
        TyKind::Bool => Some((0, 1)),
        _ => None,
    }
}

/// A value of type `ty` that none of the patterns matches, written as a pattern.
pub fn missing(
    program: &Program,
    body: &Body,
    patterns: &[PatId],
    ty: Ty,
    span: Span,
) -> Result<Option<String>> {
    let mut search = Search {
        program,
        body,
        span,
        work: 0,
    };
    if patterns.is_empty() && search.is_uninhabited(ty, 0) {
        return Ok(None);
    }
    let rows = patterns
        .iter()
        .map(|&pattern| vec![Some(pattern)])
        .collect();
    Ok(search
        .witness(rows, 1)?
        .and_then(|mut columns| columns.pop()))
}

struct Search<'a> {
    program: &'a Program<'a>,
    body: &'a Body,
    span: Span,
    work: usize,
}

impl Search<'_> {
    fn spend(&mut self, work: usize) -> Result<()> {
        self.work += work;
        if self.work > MAX_WORK {
            let message = "these patterns are too complex to check";
            return Err(self.program.error_with_help(
                self.span,
                message,
                "add a `_` arm, or split the match",
            ));
        }
        self.program.check_stack(self.span)
    }

    /// Values for the columns, first column last, that no row matches.
    fn witness(&mut self, rows: Vec<Row>, width: usize) -> Result<Option<Vec<String>>> {
        if rows.is_empty() {
            return Ok(Some(vec!["_".to_owned(); width]));
        }
        self.spend(rows.len() * (width + 1))?;
        if rows
            .iter()
            .any(|row| row.iter().all(|&cell| self.bare(cell).is_none()))
        {
            return Ok(None);
        }
        let mut split = Vec::new();
        for mut row in rows {
            let head = row.pop().flatten();
            self.expand(head, &row, &mut split)?;
        }
        let heads: Vec<PatId> = split.iter().filter_map(|(head, _)| *head).collect();
        let ty = heads.first().map(|&head| self.body.pats[head].ty);
        let forms = ty.map_or(Ok(vec![Form::Unlisted]), |ty| self.forms(ty, &heads))?;
        let (mut wild, mut named) = (Vec::new(), vec![Vec::new(); forms.len()]);
        for (head, tail) in &split {
            let Some(head) = *head else {
                wild.push(tail);
                continue;
            };
            let candidates = self.candidates(head, &forms);
            self.spend(candidates.len())?;
            for index in candidates {
                named[index].extend(self.parts(head, forms[index]).map(|parts| (tail, parts)));
            }
        }
        // A form that only wildcards accept has the fewest rows, so it alone need be followed.
        let unnamed = named.iter().position(Vec::is_empty);
        for index in unnamed.map_or(0..forms.len(), |index| index..index + 1) {
            let form = forms[index];
            let arity = if unnamed.is_some() { 0 } else { form.arity() };
            let wild = wild.iter().map(|&tail| (tail, vec![None; arity]));
            let narrowed =
                (std::mem::take(&mut named[index]).into_iter().chain(wild)).map(|(tail, parts)| {
                    tail.iter()
                        .copied()
                        .chain(parts.into_iter().rev())
                        .collect()
                });
            if let Some(mut columns) = self.witness(narrowed.collect(), width - 1 + arity)? {
                let mut parts = columns.split_off(width - 1);
                parts.reverse();
                parts.resize(form.arity().min(64).max(parts.len()), "_".to_owned());
                columns.push(self.show(form, ty, &parts)?);
                return Ok(Some(columns));
            }
        }
        Ok(None)
    }

    /// The pattern without its bindings, or `None` if it matches anything.
    fn bare(&self, cell: Option<PatId>) -> Option<PatId> {
        match self.body.pats[cell?].kind {
            PatKind::Wild => None,
            PatKind::Binding { subpattern, .. } => self.bare(subpattern),
            _ => cell,
        }
    }

    /// Adds a row for each alternative of `head`.
    fn expand(
        &mut self,
        head: Option<PatId>,
        tail: &Row,
        rows: &mut Vec<(Option<PatId>, Row)>,
    ) -> Result<()> {
        let (body, head) = (self.body, self.bare(head));
        if let Some(PatKind::Or(cases)) = head.map(|head| &body.pats[head].kind) {
            self.spend(cases.len() * tail.len())?;
            return cases
                .iter()
                .try_for_each(|&case| self.expand(Some(case), tail, rows));
        }
        rows.push((head, tail.clone()));
        Ok(())
    }

    /// Divides the values of `ty` so that each head accepts a form wholly or not at all.
    fn forms(&self, ty: Ty, heads: &[PatId]) -> Result<Vec<Form>> {
        let kinds = || heads.iter().map(|&head| &self.body.pats[head].kind);
        if let Some((least, most)) = scalar_range(ty) {
            let mut starts = vec![least];
            let gap = (ty.kind() == TyKind::Char).then_some(SURROGATES);
            let ranges = kinds().filter_map(|kind| match *kind {
                PatKind::Range(start, end) => Some((start, end)),
                _ => None,
            });
            let edges = ranges
                .chain(gap)
                .flat_map(|(start, end)| [Some(start), (end < most).then(|| end + 1)]);
            starts.extend(edges.flatten());
            starts.sort_unstable();
            starts.dedup();
            let ends = starts[1..].iter().map(|next| next - 1).chain([most]);
            let exists = |&(&start, _): &(&i128, i128)| gap.is_none_or(|(first, _)| start != first);
            return Ok(starts
                .iter()
                .zip(ends)
                .filter(exists)
                .map(|(&start, end)| Form::Range(start, end))
                .collect());
        }
        Ok(match ty.kind() {
            TyKind::Ref(..) => vec![Form::Reference],
            TyKind::Tuple(fields) => vec![Form::Variant(0, fields.len())],
            TyKind::Adt(def, args) => {
                let adt = self.program.adt(def)?;
                let inhabited = adt.variants.iter().enumerate().filter(|(_, variant)| {
                    !variant
                        .fields
                        .iter()
                        .any(|field| self.is_uninhabited(field.ty.substitute(args), 0))
                });
                inhabited
                    .map(|(index, variant)| Form::Variant(index, variant.fields.len()))
                    .collect()
            }
            TyKind::Array(..) | TyKind::Slice(_) => {
                let (mut first, mut last, mut past_fixed) = (0, 0, 0);
                for kind in kinds() {
                    match kind {
                        PatKind::Slice {
                            before, rest: None, ..
                        } => past_fixed = past_fixed.max(before.len() + 1),
                        PatKind::Slice { before, after, .. } => {
                            (first, last) = (first.max(before.len()), last.max(after.len()))
                        }
                        _ => {}
                    }
                }
                let open = (first + last).max(past_fixed);
                let longer = Form::AtLeast(open - last, last);
                match ty.kind() {
                    TyKind::Array(_, length) => {
                        let length = length.as_value().map(|length| length as usize);
                        vec![
                            length
                                .filter(|&length| length <= open)
                                .map_or(longer, Form::Length),
                        ]
                    }
                    _ => (0..open).map(Form::Length).chain([longer]).collect(),
                }
            }
            _ => vec![Form::Unlisted],
        })
    }

    /// The forms that a head may accept. They are in order, so a long `match` need not try them all.
    fn candidates(&self, head: PatId, forms: &[Form]) -> std::ops::Range<usize> {
        let (low, high) = match self.body.pats[head].kind {
            PatKind::Range(start, end) => (start, end),
            PatKind::Variant(variant, _) => (variant as i128, variant as i128),
            _ => return 0..forms.len(),
        };
        let start = |form: &Form| match *form {
            Form::Range(start, _) => start,
            Form::Variant(variant, _) => variant as i128,
            _ => low,
        };
        forms.partition_point(|form| start(form) < low)
            ..forms.partition_point(|form| start(form) <= high)
    }

    /// The patterns that `head` has for the parts of a value of this form, if it accepts one.
    fn parts(&self, head: PatId, form: Form) -> Option<Row> {
        match (&self.body.pats[head].kind, form) {
            (&PatKind::Deref(inner), Form::Reference) => Some(vec![Some(inner)]),
            (&PatKind::Range(start, end), Form::Range(from, to)) => {
                (start <= from && to <= end).then(Vec::new)
            }
            (PatKind::Variant(own, fields), Form::Variant(variant, count)) if *own == variant => {
                let mut parts = vec![None; count];
                for &(index, field) in fields {
                    parts[index] = Some(field);
                }
                Some(parts)
            }
            (
                PatKind::Slice {
                    before,
                    rest,
                    after,
                },
                Form::Length(_) | Form::AtLeast(..),
            ) => {
                let middle = form.arity().checked_sub(before.len() + after.len())?;
                let fits = rest.is_some() || middle == 0 && matches!(form, Form::Length(_));
                let parts = before
                    .iter()
                    .copied()
                    .map(Some)
                    .chain(std::iter::repeat_n(None, middle));
                fits.then(|| parts.chain(after.iter().copied().map(Some)).collect())
            }
            _ => None,
        }
    }

    /// Whether the type plainly has no values, as with `!` or `Infallible`.
    fn is_uninhabited(&self, ty: Ty, depth: u32) -> bool {
        match ty.kind() {
            TyKind::Never => true,
            _ if depth > 2 => false,
            TyKind::Tuple(fields) => fields
                .iter()
                .any(|field| self.is_uninhabited(field, depth + 1)),
            TyKind::Adt(def, args) => self.program.adt(def).is_ok_and(|adt| {
                adt.variants.iter().all(|variant| {
                    variant
                        .fields
                        .iter()
                        .any(|field| self.is_uninhabited(field.ty.substitute(args), depth + 1))
                })
            }),
            _ => false,
        }
    }

    fn show(&self, form: Form, ty: Option<Ty>, parts: &[String]) -> Result<String> {
        let kind = ty.map(Ty::kind);
        let scalar = |value: i128| match kind {
            Some(TyKind::Bool) => (value != 0).to_string(),
            Some(TyKind::Char) => format!("{:?}", char::from_u32(value as u32).unwrap_or_default()),
            Some(TyKind::Int(int)) => int.show(int.rank(value)),
            _ => value.to_string(),
        };
        Ok(match (form, kind) {
            (Form::Unlisted, _) => "_".to_owned(),
            (Form::Reference, _) => format!("&{}", parts[0]),
            (Form::Range(start, end), _) if start == end => scalar(start),
            (Form::Range(start, end), _) => format!("{}..={}", scalar(start), scalar(end)),
            (Form::Length(_), _) => format!("[{}]", parts.join(", ")),
            (Form::AtLeast(first, _), _) => {
                let (before, after) = parts.split_at(first.min(parts.len()));
                format!(
                    "[{}]",
                    [before, &["..".to_owned()], after].concat().join(", ")
                )
            }
            (Form::Variant(index, _), Some(TyKind::Adt(def, _))) => {
                let (adt, owner) = (self.program.adt(def)?, self.program.def(def).name);
                let variant = &adt.variants[index];
                let is_qualified = adt.is_enum && !matches!(&*owner.text(), "Option" | "Result");
                let name = if is_qualified {
                    format!("{owner}::{}", variant.name)
                } else {
                    variant.name.to_string()
                };
                let named = variant
                    .fields
                    .iter()
                    .zip(parts)
                    .filter(|(_, part)| *part != "_");
                match variant.shape {
                    Shape::Unit => name,
                    Shape::Tuple => format!("{name}({})", parts.join(", ")),
                    Shape::Named => {
                        let fields: Vec<String> = named
                            .map(|(field, part)| format!("{}: {part}, ", field.name))
                            .collect();
                        format!("{name} {{ {}.. }}", fields.concat())
                    }
                }
            }
            (Form::Variant(..), _) => format!("({})", parts.join(", ")),
        })
    }
}
