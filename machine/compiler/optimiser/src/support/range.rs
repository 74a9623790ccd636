//! Sets of integers as strided intervals, which may wrap around the width of their type.

use x4k_ir::{BinaryOp, Condition, Type, UnaryOp};

use super::bits::fill_down;

/// `low`, `low + stride` and so on up to `high`, each taken modulo the size of the type.
/// It is never empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub low: i64,
    pub high: i64,
    /// 0 for a constant.
    pub stride: u32,
    pub ty: Type,
}

pub fn gcd(mut a: u64, mut b: u64) -> u64 {
    if a == 1 || b == 1 {
        return 1;
    }
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

/// The least and greatest value of a type.
pub fn limits(ty: Type, signed: bool) -> (i64, i64) {
    let least = if signed { -(1 << (ty.bits() - 1)) } else { 0 };
    (least, least + i64::from(ty.mask()))
}

impl Range {
    /// `stride` divides `high - low`. Bounds that span the whole type give all of it.
    pub fn strided(ty: Type, low: i64, high: i64, stride: u64) -> Self {
        let span = high.saturating_sub(low);
        if span >= i64::from(ty.mask()) {
            return Self::full(ty);
        }
        let low = i64::from(ty.signed(low as u32));
        Self {
            low,
            high: low + span,
            stride: if span == 0 { 0 } else { stride.max(1) as u32 },
            ty,
        }
    }

    pub fn between(ty: Type, low: i64, high: i64) -> Self {
        Self::strided(ty, low, high, 1)
    }

    pub fn constant(ty: Type, bits: u32) -> Self {
        Self::between(ty, bits.into(), bits.into())
    }

    pub fn full(ty: Type) -> Self {
        let (low, high) = limits(ty, true);
        let stride = 1;
        Self {
            low,
            high,
            stride,
            ty,
        }
    }

    pub fn span(self) -> i64 {
        self.high - self.low
    }

    pub fn is_full(self) -> bool {
        self.span() == i64::from(self.ty.mask())
    }

    pub fn as_constant(self) -> Option<u32> {
        (self.low == self.high).then_some(self.low as u32 & self.ty.mask())
    }

    /// The least and greatest member and the stride, when the bits are read as signed or not.
    pub fn view(self, signed: bool) -> (i64, i64, u64) {
        let (least, greatest) = limits(self.ty, signed);
        let shift = i64::from(self.low < least) << self.ty.bits();
        if self.high + shift > greatest {
            return (least, greatest, 1);
        }
        (self.low + shift, self.high + shift, self.stride.into())
    }

    pub fn bounds(self, signed: bool) -> (i64, i64) {
        let (low, high, _) = self.view(signed);
        (low, high)
    }

    /// Whether truncating to `ty` and extending again loses nothing.
    pub fn fits(self, ty: Type, signed: bool) -> bool {
        let ((low, high), (least, greatest)) = (self.bounds(signed), limits(ty, signed));
        least <= low && high <= greatest
    }

    /// The extension that restores it from `ty`, preferring the sign's, which is cheaper.
    pub fn extension_from(self, ty: Type) -> Option<UnaryOp> {
        if self.fits(ty, true) {
            return Some(UnaryOp::SignExtend);
        }
        self.fits(ty, false).then_some(UnaryOp::ZeroExtend)
    }

    pub fn contains(self, bits: u32) -> bool {
        let distance = (i64::from(bits) - self.low) & i64::from(self.ty.mask());
        distance <= self.span() && (self.stride <= 1 || distance % i64::from(self.stride) == 0)
    }

    fn smaller(self, other: Self) -> Self {
        if other.span() < self.span() {
            other
        } else {
            self
        }
    }

    pub fn join(self, other: Self) -> Self {
        if self == other {
            return self;
        }
        let hull = |signed| {
            let (low, high, stride) = self.view(signed);
            let (other_low, other_high, other_stride) = other.view(signed);
            let stride = gcd(gcd(stride, other_stride), low.abs_diff(other_low));
            Self::strided(self.ty, low.min(other_low), high.max(other_high), stride)
        };
        hull(true).smaller(hull(false))
    }

    /// The members from `least` to `greatest`, or more.
    pub fn clamp(self, signed: bool, least: i64, greatest: i64) -> Option<Self> {
        let (size, stride) = (1 << self.ty.bits(), i64::from(self.stride.max(1)));
        let (type_least, type_greatest) = limits(self.ty, signed);
        let (least, greatest) = (least.max(type_least), greatest.min(type_greatest));
        if least <= self.low && self.high <= greatest {
            return Some(self);
        }
        // In either reading the members form at most two runs.
        let runs = [-size, 0, size].into_iter().filter_map(|shift| {
            let (mut low, mut high) = (self.low + shift, self.high + shift);
            if high < least || low > greatest {
                return None;
            }
            if low < least {
                low += (least - low + stride - 1) / stride * stride;
            }
            if high > greatest {
                high -= (high - greatest + stride - 1) / stride * stride;
            }
            (low <= high).then(|| Self::strided(self.ty, low, high, stride as u64))
        });
        runs.reduce(Self::join).map(|kept| kept.smaller(self))
    }

    /// The members that are in both, or more.
    pub fn meet(self, other: Self) -> Option<Self> {
        if let Some(bits) = other.as_constant() {
            return self.contains(bits).then_some(other);
        }
        [true, false].into_iter().try_fold(self, |kept, signed| {
            let (low, high) = other.bounds(signed);
            kept.clamp(signed, low, high)
        })
    }

    /// The members for which `member condition right` can hold, or more.
    pub fn satisfying(self, condition: Condition, right: Self) -> Option<Self> {
        let signed = condition.is_signed();
        let (low, high) = right.bounds(signed);
        match condition {
            Condition::Eq => self.meet(right),
            Condition::Ne => right
                .as_constant()
                .map_or(Some(self), |bits| self.without(bits)),
            Condition::LtU | Condition::LtS => self.clamp(signed, i64::MIN, high - 1),
            Condition::LeU | Condition::LeS => self.clamp(signed, i64::MIN, high),
            Condition::GtU | Condition::GtS => self.clamp(signed, low + 1, i64::MAX),
            Condition::GeU | Condition::GeS => self.clamp(signed, low, i64::MAX),
        }
    }

    fn without(self, bits: u32) -> Option<Self> {
        let is = |end: i64| end as u32 & self.ty.mask() == bits;
        let step = i64::from(self.stride);
        let (low, high) = match (is(self.low), is(self.high)) {
            (true, true) => return None,
            _ if self.is_full() && bits == 0 => (1, self.ty.mask().into()),
            (true, _) => (self.low + step, self.high),
            (_, true) => (self.low, self.high - step),
            _ => return Some(self),
        };
        Some(Self::strided(self.ty, low, high, step as u64))
    }

    /// The comparison's result, if it is the same for all members.
    pub fn decide(self, condition: Condition, right: Self) -> Option<bool> {
        if self.satisfying(condition, right).is_none() {
            return Some(false);
        }
        let can_fail = self.satisfying(condition.negated(), right).is_some();
        (!can_fail).then_some(true)
    }

    pub fn plus(self, other: Self) -> Self {
        let stride = gcd(self.stride.into(), other.stride.into());
        Self::strided(
            self.ty,
            self.low + other.low,
            self.high + other.high,
            stride,
        )
    }

    /// The sum of up to `count` members.
    pub fn repeated(self, count: i64) -> Self {
        let (low, high, stride) = self.view(true);
        let (least, greatest) = (
            low.min(0).saturating_mul(count),
            high.max(0).saturating_mul(count),
        );
        Self::strided(self.ty, least, greatest, gcd(stride, low.unsigned_abs()))
    }

    pub fn negated(self) -> Self {
        Self::strided(self.ty, -self.high, -self.low, self.stride.into())
    }

    pub fn unary(self, op: UnaryOp, to: Type) -> Self {
        let (low, high, stride) = match op {
            UnaryOp::Neg => return self.negated(),
            UnaryOp::Not => (!self.high, !self.low, self.stride.into()),
            UnaryOp::ZeroExtend => self.view(false),
            UnaryOp::SignExtend => self.view(true),
            _ => (self.low, self.high, self.stride.into()),
        };
        Self::strided(to, low, high, stride)
    }

    fn times(self, other: Self) -> Self {
        let corners =
            [self.low, self.high].map(|a| [other.low, other.high].map(|b| a.checked_mul(b)));
        let [[Some(a), Some(b)], [Some(c), Some(d)]] = corners else {
            return Self::full(self.ty);
        };
        let stride = match (self.stride, other.stride) {
            (stride, 0) => u64::from(stride) * other.low.unsigned_abs(),
            (0, stride) => u64::from(stride) * self.low.unsigned_abs(),
            _ => 1,
        };
        Self::strided(
            self.ty,
            a.min(b).min(c).min(d),
            a.max(b).max(c).max(d),
            stride,
        )
    }

    pub fn binary(self, op: BinaryOp, right: Self) -> Self {
        let ty = self.ty;
        let full = Self::full(ty);
        if let (Some(left), Some(right)) = (self.as_constant(), right.as_constant()) {
            return (op.evaluate(ty, left, right)).map_or(full, |bits| Self::constant(ty, bits));
        }
        let ((low, high), (right_low, right_high)) = (self.bounds(false), right.bounds(false));
        let last_bit = i64::from(ty.bits() - 1);
        let (fewest, most) = (right_low.min(last_bit), right_high.min(last_bit));
        match op {
            BinaryOp::Add => self.plus(right),
            BinaryOp::Sub => self.plus(right.negated()),
            BinaryOp::Mul => self.times(right),
            BinaryOp::Shl => self.times(Self::between(ty, 1 << fewest, 1 << most)),
            BinaryOp::ShrU | BinaryOp::ShrS => {
                let (low, high) = self.bounds(op == BinaryOp::ShrS);
                let least = (low >> fewest).min(low >> most);
                Self::between(ty, least, (high >> fewest).max(high >> most))
            }
            BinaryOp::DivU => Self::between(ty, low / right_high.max(1), high / right_low.max(1)),
            BinaryOp::RemU if high < right_low => self,
            BinaryOp::RemU => Self::between(ty, 0, high.min(right_high.max(1) - 1)),
            BinaryOp::DivS | BinaryOp::RemS => self.divided_signed(op, right),
            BinaryOp::And => {
                let zeros = right
                    .as_constant()
                    .map_or(0, |mask| mask.trailing_zeros().min(31));
                Self::strided(ty, 0, high.min(right_high) >> zeros << zeros, 1 << zeros)
            }
            BinaryOp::Or | BinaryOp::Xor => {
                let least = if op == BinaryOp::Or {
                    low.max(right_low)
                } else {
                    0
                };
                let ones = i64::from(fill_down((high | right_high) as u32));
                Self::between(ty, least, ones.min(high + right_high))
            }
            BinaryOp::RotateLeft | BinaryOp::RotateRight => full,
        }
    }

    fn divided_signed(self, op: BinaryOp, divisor: Self) -> Self {
        let ((low, high), (least, most)) = (self.bounds(true), divisor.bounds(true));
        let (low, high) = if op == BinaryOp::RemS {
            let largest = least.abs().max(most.abs()).max(1) - 1;
            (low.clamp(-largest, 0), high.clamp(0, largest))
        } else if least >= 0 {
            let (least, most) = (least.max(1), most.max(1));
            (
                (low / least).min(low / most),
                (high / least).max(high / most),
            )
        } else {
            let largest = low.abs().max(high.abs());
            (-largest, largest)
        };
        Self::between(self.ty, low, high)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use BinaryOp::*;
    use Condition::*;

    fn samples() -> Vec<Range> {
        let shapes = [(0, 1), (3, 1), (4, 6), (2, 100), (9, 16), (130, 1)];
        let mut ranges = vec![Range::full(Type::I8)];
        for low in [-128, -70, -2, 0, 1, 7, 125] {
            ranges.extend(shapes.map(|(steps, stride)| {
                Range::strided(Type::I8, low, low + steps * stride, stride as u64)
            }));
        }
        ranges
    }

    /// Both ends, and a few between.
    fn members(range: Range) -> Vec<u32> {
        let all = (range.low..=range.high).step_by(range.stride.max(1) as usize);
        let picked = all.filter(|n| n - range.low < 40 && n % 5 < 2 || n % 64 == 0);
        let ends = [range.low, range.high];
        picked.chain(ends).map(|n| n as u32 & 0xff).collect()
    }

    #[test]
    fn every_result_is_in_the_computed_range() {
        let ops = [
            Add, Sub, Mul, DivU, DivS, RemU, RemS, And, Or, Xor, Shl, ShrU, ShrS,
        ];
        let conditions = [Eq, Ne, LtU, LeU, GtU, GeU, LtS, LeS, GtS, GeS];
        let samples = samples();
        for (&left, &right) in samples
            .iter()
            .flat_map(|a| samples.iter().map(move |b| (a, b)))
        {
            let results = ops.map(|op| (op, left.binary(op, right)));
            let kept = conditions.map(|condition| (condition, left.satisfying(condition, right)));
            let (joined, others) = (left.join(right), members(right));
            for (a, &b) in members(left)
                .into_iter()
                .flat_map(|a| others.iter().map(move |b| (a, b)))
            {
                assert!(joined.contains(a) && joined.contains(b));
                for (op, range) in results {
                    let inside = op
                        .evaluate(Type::I8, a, b)
                        .is_none_or(|n| range.contains(n));
                    assert!(inside, "{a} {op:?} {b} from {left:?}, {right:?}");
                }
                for (condition, range) in kept {
                    let lost =
                        condition.holds(Type::I8, a, b) && !range.is_some_and(|r| r.contains(a));
                    assert!(!lost, "{a} {condition:?} {b} from {left:?}, {right:?}");
                }
            }
        }
    }
}
