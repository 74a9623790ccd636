//! The condition codes, one to a byte, so that the host sets each with a single store.

use super::operand::Width;

#[derive(Clone, Copy)]
pub struct Flags {
    pub carry: bool,
    pub overflow: bool,
    pub zero: bool,
    pub negative: bool,
    pub extend: bool,
}

impl Flags {
    pub fn from_bits(bits: u16) -> Self {
        let [carry, overflow, zero, negative, extend] =
            [0, 1, 2, 3, 4].map(|bit| bits >> bit & 1 != 0);
        Self {
            carry,
            overflow,
            zero,
            negative,
            extend,
        }
    }

    pub fn bits(self) -> u16 {
        u16::from(self.carry)
            | u16::from(self.overflow) << 1
            | u16::from(self.zero) << 2
            | u16::from(self.negative) << 3
            | u16::from(self.extend) << 4
    }

    /// Sets N and Z by `value` and clears V and C, as moves and logic do.
    #[inline(always)]
    pub fn test<W: Width>(&mut self, value: u32) {
        self.negative = W::is_negative(value);
        self.zero = value & W::MASK == 0;
        self.overflow = false;
        self.carry = false;
    }

    /// Evaluates a condition field. Each odd condition is the opposite of the one before it.
    #[inline(always)]
    pub fn satisfy(&self, condition: u8) -> bool {
        let even = match condition >> 1 {
            0 => true,
            1 => !self.carry & !self.zero,
            2 => !self.carry,
            3 => !self.zero,
            4 => !self.overflow,
            5 => !self.negative,
            6 => self.negative == self.overflow,
            _ => (self.negative == self.overflow) & !self.zero,
        };
        even != (condition & 1 != 0)
    }
}
