//! Arithmetic written in a constant must not overflow, although that of a release build wraps.

use x4k_ir::{BinaryOp as Ir, Condition, Value};

use super::body::Lowering;
use super::builder::{Flow, Join};
use super::operators::arithmetic;
use crate::tree::BinaryOp;
use crate::ty::IntTy;

impl Lowering<'_, '_, '_> {
    pub fn check_overflow(
        &mut self,
        op: BinaryOp,
        int: IntTy,
        left: Value,
        right: Value,
    ) -> Flow<()> {
        if !self.checks_overflow {
            return Ok(());
        }
        match op {
            BinaryOp::Add => self.check_sum(op, int, left, right, "add"),
            BinaryOp::Sub => self.check_sum(op, int, left, right, "subtract"),
            BinaryOp::Mul => {
                let done = self.builder.join();
                let flow = self.check_product(int, left, right, done);
                self.builder.arrive_after(done, flow.map(|()| Vec::new()))?;
                self.builder.resume(done).map(drop)
            }
            BinaryOp::Shl | BinaryOp::Shr => {
                let fits = self.builder.compare_with(Condition::LtU, right, int.bits());
                self.require_fit(fits, "shift")
            }
            _ => Ok(()),
        }
    }

    pub fn check_negation(&mut self, int: IntTy, operand: Value) -> Flow<()> {
        if !self.checks_overflow {
            return Ok(());
        }
        let fits = self
            .builder
            .compare_with(Condition::Ne, operand, int.min() as u32);
        self.require_fit(fits, "negate")
    }

    /// A result that has wrapped lies on the wrong side of `left`.
    fn check_sum(
        &mut self,
        op: BinaryOp,
        int: IntTy,
        left: Value,
        right: Value,
        action: &str,
    ) -> Flow<()> {
        let below = if int.is_signed() {
            Condition::LtS
        } else {
            Condition::LtU
        };
        let result = self.builder.binary(arithmetic(op, int), left, right);
        let went_back = match op {
            BinaryOp::Add => self.builder.compare(below, result, left),
            _ => self.builder.compare(below, left, result),
        };
        let is_negative = self.builder.compare_with(below, right, 0);
        let fits = self.builder.compare(Condition::Eq, went_back, is_negative);
        self.require_fit(fits, action)
    }

    /// Dividing undoes a product that fits. That cannot be tried with 0 or -1, which leave for `done`.
    fn check_product(&mut self, int: IntTy, left: Value, right: Value, done: Join) -> Flow<()> {
        let is_zero = self.builder.compare_with(Condition::Eq, left, 0);
        self.builder.leave_if(is_zero, true, done)?;
        if int.is_signed() {
            let negates = self.builder.compare_with(Condition::Eq, left, u32::MAX);
            let is_least = self
                .builder
                .compare_with(Condition::Eq, right, int.min() as u32);
            let overflows = self.builder.binary(Ir::And, negates, is_least);
            let fits = self.builder.compare_with(Condition::Eq, overflows, 0);
            self.require_fit(fits, "multiply")?;
            self.builder.leave_if(negates, true, done)?;
        }
        let product = self.builder.binary(Ir::Mul, left, right);
        let undone = self
            .builder
            .binary(arithmetic(BinaryOp::Div, int), product, left);
        let fits = self.builder.compare(Condition::Eq, undone, right);
        self.require_fit(fits, "multiply")
    }

    fn require_fit(&mut self, fits: Value, action: &str) -> Flow<()> {
        let message = self
            .context
            .message(&format!("attempt to {action} with overflow"));
        let no = self.builder.constant(self.builder.ty(fits), 0);
        self.builder.check(Condition::Ne, fits, no, message)
    }
}
