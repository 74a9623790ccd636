//! Registers, and sets of them and of their parts.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use super::Size;

/// d0-d7 are 0-7, a0-a7 are 8-15, and the rest are virtual.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Reg(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Data,
    Address,
}

impl Reg {
    pub const FIRST_VIRTUAL: u32 = 16;
    pub const STACK: Self = Self::address(7);

    pub const fn data(number: u32) -> Self {
        Self(number)
    }

    pub const fn address(number: u32) -> Self {
        Self(8 + number)
    }

    pub const fn is_data(self) -> bool {
        self.0 < 8
    }

    pub const fn is_address(self) -> bool {
        !self.is_data() && !self.is_virtual()
    }

    pub const fn is_virtual(self) -> bool {
        self.0 >= Self::FIRST_VIRTUAL
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

macro_rules! set_operators {
    ($set:ident) => {
        impl $set {
            pub const NONE: Self = Self(0);

            pub const fn is_empty(self) -> bool {
                self.0 == 0
            }
        }

        impl BitOr for $set {
            type Output = Self;

            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }

        impl BitOrAssign for $set {
            fn bitor_assign(&mut self, other: Self) {
                self.0 |= other.0;
            }
        }

        impl BitAnd for $set {
            type Output = Self;

            fn bitand(self, other: Self) -> Self {
                Self(self.0 & other.0)
            }
        }

        impl Sub for $set {
            type Output = Self;

            fn sub(self, other: Self) -> Self {
                Self(self.0 & !other.0)
            }
        }
    };
}

/// Real registers, a bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct RegSet(pub u16);

set_operators!(RegSet);

impl RegSet {
    pub const DATA: Self = Self(0x00FF);
    /// All but the stack pointer.
    pub const ALLOCATABLE: Self = Self(0x7FFF);
    /// d0, d1, a0 and a1, which any callee may change.
    pub const SCRATCH: Self = Self(0x0303);

    pub const fn of(reg: Reg) -> Self {
        Self(1 << reg.0)
    }

    pub const fn len(self) -> u32 {
        self.0.count_ones()
    }

    pub fn iter(self) -> impl Iterator<Item = Reg> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let lowest = (rest != 0).then(|| Reg(rest.trailing_zeros()))?;
            rest &= rest - 1;
            Some(lowest)
        })
    }
}

/// Parts of the processor's state that can be written separately: the low byte, second byte and
/// high word of each real register, and two pairs of flags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Lanes(u64);

set_operators!(Lanes);

impl Lanes {
    /// The negative and zero flags.
    pub const SIGN_FLAGS: Self = Self(1 << 48);
    /// The overflow and carry flags.
    pub const CARRY_FLAGS: Self = Self(1 << 49);
    pub const FLAGS: Self = Self(3 << 48);

    /// The parts of a register that an operation of this size works on.
    pub const fn of(reg: Reg, size: Size) -> Self {
        let lanes: u64 = match size {
            Size::Byte => 1,
            Size::Word => 1 | 1 << 16,
            Size::Long => 1 | 1 << 16 | 1 << 32,
        };
        Self(lanes << reg.0)
    }

    pub const fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub const fn whole(reg: Reg) -> Self {
        Self::of(reg, Size::Long)
    }

    /// The parts that writing at this size changes: all, for an address register.
    pub const fn changed(reg: Reg, size: Size) -> Self {
        Self::of(reg, if reg.is_address() { Size::Long } else { size })
    }

    /// The parts that an operation of this size leaves alone.
    pub fn above(reg: Reg, size: Size) -> Self {
        Self::whole(reg) - Self::of(reg, size)
    }

    pub const fn all_of(registers: RegSet) -> Self {
        Self(registers.0 as u64 * Self::whole(Reg(0)).0)
    }

    pub const fn registers(self) -> RegSet {
        RegSet((self.0 | self.0 >> 16 | self.0 >> 32) as u16)
    }
}
