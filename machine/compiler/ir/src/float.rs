//! What [`Intrinsic::Float`](crate::Intrinsic::Float) computes.

/// Operands and results are the bits of an `f64`, unless a variant says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    /// The comparisons give a `bool`.
    Eq,
    Ne,
    Lt,
    Le,
    /// From an `f32`.
    Widen,
    /// To an `f32`.
    Narrow,
    /// The conversions take the number of bits in their result as the second operand.
    FromSigned,
    FromUnsigned,
    ToSigned,
    ToUnsigned,
}

impl FloatOp {
    pub fn numbered(number: u32) -> Option<Self> {
        use FloatOp::*;
        let all = [
            Add,
            Sub,
            Mul,
            Div,
            Rem,
            Eq,
            Ne,
            Lt,
            Le,
            Widen,
            Narrow,
            FromSigned,
            FromUnsigned,
            ToSigned,
            ToUnsigned,
        ];
        all.into_iter().find(|&op| op as u32 == number)
    }

    pub fn evaluate(self, left: u128, right: u128) -> u128 {
        let (a, b) = (f64::from_bits(left as u64), f64::from_bits(right as u64));
        // Hosts differ in the bits of a NaN, and a build must not.
        let double = |value: f64| {
            if value.is_nan() {
                0x7ff8 << 48
            } else {
                value.to_bits().into()
            }
        };
        let single = |value: f32| {
            if value.is_nan() {
                0x7fc0 << 16
            } else {
                value.to_bits().into()
            }
        };
        let spare = 128 - right.clamp(1, 128);
        match self {
            Self::Add => double(a + b),
            Self::Sub => double(a - b),
            Self::Mul => double(a * b),
            Self::Div => double(a / b),
            Self::Rem => double(a % b),
            Self::Eq => (a == b).into(),
            Self::Ne => (a != b).into(),
            Self::Lt => (a < b).into(),
            Self::Le => (a <= b).into(),
            Self::Widen => double(f32::from_bits(left as u32).into()),
            Self::Narrow => single(a as f32),
            Self::FromSigned if right == 32 => single(left.cast_signed() as f32),
            Self::FromSigned => double(left.cast_signed() as f64),
            Self::FromUnsigned if right == 32 => single(left as f32),
            Self::FromUnsigned => double(left as f64),
            Self::ToSigned => (a as i128)
                .clamp(i128::MIN >> spare, i128::MAX >> spare)
                .cast_unsigned(),
            Self::ToUnsigned => (a as u128).min(u128::MAX >> spare),
        }
    }
}
