//! The functions of `core::intrinsics`, and the SDK's processor instructions.

use x4k_ir::{
    BinaryOp as Ir, Condition, Intrinsic, MessageId, Op, Symbol, Terminator, Type, Value,
};

use super::body::Lowering;
use super::builder::{Flow, Known, Scalars};
use super::layout::{Leaf, int_of};
use super::operators::arithmetic;
use super::place::{Address, Location, Place, memory_destination};
use crate::diagnostics::Result;
use crate::lang::Lang;
use crate::tree::{BinaryOp, UnaryOp};
use crate::ty::{Args, Ty, TyKind};

fn operator_named(name: &str) -> Option<BinaryOp> {
    Some(match name {
        "add" => BinaryOp::Add,
        "sub" => BinaryOp::Sub,
        "mul" => BinaryOp::Mul,
        "div" => BinaryOp::Div,
        "rem" => BinaryOp::Rem,
        "bitand" => BinaryOp::BitAnd,
        "bitor" => BinaryOp::BitOr,
        "bitxor" => BinaryOp::BitXor,
        "shl" => BinaryOp::Shl,
        "shr" => BinaryOp::Shr,
        _ => return None,
    })
}

impl Lowering<'_, '_, '_> {
    pub fn intrinsic(
        &mut self,
        name: &str,
        types: Args,
        arguments: &[Place],
        output: Ty,
        destination: Option<Address>,
    ) -> Flow<Scalars> {
        let destination = memory_destination(&*self.layout(output)?, destination);
        if let ("call_with", [callee, packed]) = (name, arguments) {
            return self.call_unpacked(callee, packed, output, destination);
        }
        let mut values = Vec::new();
        for argument in arguments {
            values.extend(self.load(argument)?);
        }
        let value = match (name, &*types.all(), arguments, &values[..]) {
            (_, _, [left, right], _) if let Some(op) = operator_named(name) => {
                return self.binary_on_places(op, left, right);
            }
            ("neg", ..) => return self.unary(UnaryOp::Neg, output, values),
            ("not", ..) => return self.unary(UnaryOp::Not, output, values),
            ("unchecked_div" | "unchecked_rem", _, [left, right], _)
                if int_of(output).is_wide() =>
            {
                let op = if name == "unchecked_div" {
                    BinaryOp::Div
                } else {
                    BinaryOp::Rem
                };
                return self.binary_on_places(op, left, right);
            }
            ("needs_drop", &[ty], ..) => {
                let needs_drop = self.context.needs_drop(ty, self.span)?;
                self.builder.constant(Type::I8, needs_drop.into())
            }
            ("drop_in_place", _, [pointer], _) => {
                let place = self.dereference(pointer)?;
                return self.drop_place(&place).map(|()| Vec::new());
            }
            ("type_id", &[ty], ..) => {
                let id = self.context.objects.type_id(ty);
                self.builder.constant(Type::I16, id)
            }
            ("type_name", &[ty], ..) => {
                let name = self.context.program.show(ty);
                return Ok(self.byte_string(name.as_bytes(), x4k_ir::Section::Constant, 1, output));
            }
            ("unchecked_div", .., &[left, right]) => {
                self.builder
                    .binary(arithmetic(BinaryOp::Div, int_of(output)), left, right)
            }
            ("unchecked_rem", .., &[left, right]) => {
                self.builder
                    .binary(arithmetic(BinaryOp::Rem, int_of(output)), left, right)
            }
            ("rotate_left", .., &[value, count]) => {
                self.builder.binary(Ir::RotateLeft, value, count)
            }
            ("rotate_right", .., &[value, count]) => {
                self.builder.binary(Ir::RotateRight, value, count)
            }
            ("cast", _, [operand], _) => return Ok(self.cast(operand, output)?),
            ("transmute", _, [from], _) => return Ok(self.transmute(from, output, destination)?),
            // It is only a hint, so of a wide integer the lowest long is asked.
            ("is_constant", .., &[.., lowest]) => {
                let hint = Op::Intrinsic(Intrinsic::IsConstant, vec![lowest]);
                self.builder.emit(hint, Type::I8)
            }
            ("size_of", &[ty], ..) | ("size_of_val", &[ty], _, [_]) => {
                let size = self.layout(ty)?.size;
                self.usize(size)
            }
            ("size_of_val", &[ty], _, &[_, extent]) => self.dynamic_size(ty, extent)?,
            ("align_of_val", &[ty], _, &[_, extent]) => self.dynamic_align(ty, extent)?,
            ("align_of" | "align_of_val", &[ty], ..) => {
                let align = self.layout(ty)?.align;
                self.usize(align)
            }
            ("uninitialised" | "zeroed", ..) => {
                return Ok(self.blank(output, name == "zeroed", destination)?);
            }
            ("duplicate", _, [pointer], _) => return self.duplicate(pointer, destination),
            ("is_copy", &[ty], ..) => {
                let is_copy = self.context.program.may_be_copy(self.instance.def, ty)
                    && !ty.contains(&|part| matches!(part.kind(), TyKind::Closure(..)));
                self.builder.constant(Type::I8, is_copy.into())
            }
            ("discriminant", _, [pointer], _) => {
                let place = self.dereference(pointer)?;
                let (tag, int) = self.discriminant(&place)?;
                self.builder.convert(tag, Type::I32, int.is_signed())
            }

            ("slice", .., [_, _]) => return Ok(values),
            ("slice_len", .., &[_, len]) => len,
            ("element", &[ty], _, &[first, index]) | ("item", &[ty], _, &[first, _, index]) => {
                self.advance(first, ty, index)?
            }
            ("part", &[ty], _, &[first, _, start, len]) => {
                return Ok(vec![self.advance(first, ty, start)?, len]);
            }
            ("volatile_load", _, [pointer], _) => {
                return Ok(self.volatile_load(pointer, destination)?);
            }
            ("volatile_store", _, [pointer, value], _) => {
                return Ok(self.volatile_store(pointer, value).map(|()| Vec::new())?);
            }

            ("check", .., &[holds, text, len]) => {
                return self.check(holds, text, len).map(|()| Vec::new());
            }
            ("panic", .., &[text, len]) => {
                let message = self.message_at(text, len);
                return Err(self.builder.end(Terminator::Panic(message)));
            }
            ("unreachable", ..) => return Err(self.builder.leave(None)),
            ("describe", ..) => {
                let number = self.context.describe(types, self.span)?;
                self.builder.constant(Type::I16, number)
            }
            ("fence", .., []) | ("mark", .., [_, _]) => {
                return Ok(self.instruction(Intrinsic::Fence, values));
            }
            ("wait_for_interrupt", .., []) => {
                return Ok(self.instruction(Intrinsic::WaitForInterrupt, values));
            }
            ("write_status", .., [_]) => {
                return Ok(self.instruction(Intrinsic::WriteStatus, values));
            }
            ("read_status", .., []) => self
                .builder
                .emit(Op::Intrinsic(Intrinsic::ReadStatus, values), Type::I16),
            _ => {
                let message = format!("there is no intrinsic `{name}` with these parameters");
                return Err(self.context.program.error(self.span, message).into());
            }
        };
        Ok(vec![value])
    }

    fn instruction(&mut self, intrinsic: Intrinsic, operands: Scalars) -> Scalars {
        self.builder
            .emit_many(Op::Intrinsic(intrinsic, operands), &[])
    }

    /// A closure clones each value that it holds, and shares those that it borrows.
    fn duplicate(&mut self, pointer: &Place, destination: Option<Address>) -> Flow<Scalars> {
        let original = self.dereference(pointer)?;
        if !matches!(original.ty.kind(), TyKind::Closure(..)) {
            return Ok(self.take(&original, destination)?);
        }
        let mut fields = Vec::new();
        for index in 0..self.layout(original.ty)?.variants[0].fields.len() {
            let mut field = self.field(&original, 0, index)?;
            if !matches!(field.ty.kind(), TyKind::Ref(..)) {
                let receiver = self.borrow(&field)?;
                field = self.call_method(Lang::CloneMethod, field.ty, receiver)?;
            }
            fields.push(field);
        }
        Ok(self.record(original.ty, &fields, destination)?)
    }

    fn advance(&mut self, first: Value, element: Ty, count: Value) -> Result<Value> {
        let size = self.layout(element)?.size;
        let bytes = self.builder.binary_with(Ir::Mul, count, size);
        Ok(self.builder.offset(first, bytes))
    }

    /// The text of a `&str` if it is known now, so that it need not be in the program.
    pub fn message_at(&mut self, text: Value, len: Value) -> MessageId {
        let bytes = match (self.builder.known(text), self.builder.bits_of(len)) {
            (
                Some(Known {
                    symbol: Some(Symbol::Global(global)),
                    bits,
                }),
                Some(len),
            ) => {
                let bytes = &self.context.module.globals[global].bytes;
                bytes.get(bits as usize..bits as usize + len as usize)
            }
            _ => None,
        };
        if let (None, Some(message)) = (bytes, self.instance.message) {
            return message;
        }
        let text =
            String::from_utf8_lossy(bytes.unwrap_or(b"an expected value is missing")).into_owned();
        self.context.message(&text)
    }

    fn check(&mut self, holds: Value, text: Value, len: Value) -> Flow<()> {
        let message = self.message_at(text, len);
        let (condition, left, right) = match self.builder.function.op_of(holds) {
            Some(&Op::Compare(condition, left, right)) => (condition, left, right),
            _ => (Condition::Ne, holds, self.builder.constant(Type::I8, 0)),
        };
        self.builder.check(condition, left, right, message)
    }

    fn blank(&mut self, ty: Ty, is_zeroed: bool, destination: Option<Address>) -> Result<Scalars> {
        let layout = self.layout(ty)?;
        if is_zeroed && let Some(address) = destination {
            let zero = self.builder.constant(Type::I8, 0);
            self.fill(address, zero, layout.size);
        }
        let value = |leaf: &Leaf| match is_zeroed {
            true => self.builder.constant(leaf.ty, 0),
            false => self.builder.undefined(leaf.ty),
        };
        Ok(layout.leaves().iter().map(value).collect())
    }

    fn volatile_load(&mut self, pointer: &Place, destination: Option<Address>) -> Result<Scalars> {
        let place = self.dereference(pointer)?;
        if let Some(to) = destination {
            return self.fenced_copy(&place, to).map(|()| Vec::new());
        }
        let (layout, from) = (self.layout(place.ty)?, self.address(&place)?);
        let load = |leaf: &Leaf| {
            let address = self.pointer(from.plus(leaf.offset));
            self.builder.emit(
                Op::Load {
                    address,
                    volatile: true,
                },
                leaf.ty,
            )
        };
        Ok(layout.leaves().iter().map(load).collect())
    }

    fn volatile_store(&mut self, pointer: &Place, value: &Place) -> Result<()> {
        let place = self.dereference(pointer)?;
        let (layout, to) = (self.layout(place.ty)?, self.address(&place)?);
        if layout.is_in_memory() {
            return self.fenced_copy(value, to);
        }
        for (leaf, value) in layout.leaves().iter().zip(self.load(value)?) {
            let address = self.pointer(to.plus(leaf.offset));
            self.builder.perform(Op::Store {
                address,
                value,
                volatile: true,
            });
        }
        Ok(())
    }

    fn fenced_copy(&mut self, from: &Place, to: Address) -> Result<()> {
        self.instruction(Intrinsic::Fence, Vec::new());
        self.copy_place(from, to)?;
        self.instruction(Intrinsic::Fence, Vec::new());
        Ok(())
    }

    fn transmute(&mut self, from: &Place, ty: Ty, destination: Option<Address>) -> Result<Scalars> {
        let (source, target) = (self.layout(from.ty)?, self.layout(ty)?);
        if source.size != target.size {
            let program = self.context.program;
            let (from, to) = (program.show(from.ty), program.show(ty));
            let (from_size, to_size) = (source.size, target.size);
            let message = format!(
                "cannot transmute `{from}` ({from_size} bytes here) to `{to}` ({to_size} bytes here)"
            );
            return Err(program.error(self.span, message));
        }
        if let (Location::Values(values), None) = (&from.at, destination) {
            let leaves = target.leaves().iter();
            return Ok(leaves
                .map(|&leaf| self.extract(leaf, source.leaves(), values))
                .collect());
        }
        let mut address = self.address(from)?;
        if address.align() < target.align {
            let aligned = self.temporary(&target);
            self.copy_bytes(address, aligned, target.size);
            address = aligned;
        }
        self.take(&Place::memory(ty, address), destination)
    }

    /// Puts a leaf together from the big-endian bytes of other leaves.
    fn extract(&mut self, wanted: Leaf, leaves: &[Leaf], values: &[Value]) -> Value {
        if let Ok(index) = leaves.binary_search(&wanted) {
            return values[index];
        }
        let ty = wanted.ty.min(Type::I32);
        let mut result = self.builder.constant(ty, 0);
        for (leaf, &value) in leaves.iter().zip(values) {
            if leaf.offset < wanted.end() && wanted.offset < leaf.end() {
                let piece = self.builder.convert(value, leaf.ty.min(Type::I32), false);
                let piece = self.builder.binary_with(
                    Ir::ShrU,
                    piece,
                    8 * leaf.end().saturating_sub(wanted.end()),
                );
                let piece = self.builder.convert(piece, ty, false);
                let piece = self.builder.binary_with(
                    Ir::Shl,
                    piece,
                    8 * wanted.end().saturating_sub(leaf.end()),
                );
                result = self.builder.binary(Ir::Or, result, piece);
            }
        }
        self.builder.convert(result, wanted.ty, false)
    }
}
