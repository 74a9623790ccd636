//! Sizes and addressing modes as types, by which handlers are specialised.

use super::step::{Step, Transfer};
use super::{A0, Outcome};
use crate::Memory;
use crate::instruction::Mode;

/// An operand's size. Values travel as `u32`, zero-extended.
pub trait Width {
    const BYTES: u32;
    const BITS: u32 = Self::BYTES * 8;
    /// The bits of a `u32` above the value.
    const SPARE_BITS: u32 = 32 - Self::BITS;
    const MASK: u32 = u32::MAX >> Self::SPARE_BITS;
    const IS_LONG: bool = Self::BYTES == 4;
    /// The clocks that one access takes.
    const CLOCKS: u32 = if Self::IS_LONG { 8 } else { 4 };

    fn load(memory: &Memory, address: u32) -> u32;
    fn store(memory: &mut Memory, address: u32, value: u32);

    #[inline(always)]
    fn sign_extend(value: u32) -> u32 {
        ((value << Self::SPARE_BITS) as i32 >> Self::SPARE_BITS) as u32
    }

    #[inline(always)]
    fn is_negative(value: u32) -> bool {
        ((value << Self::SPARE_BITS) as i32) < 0
    }

    /// How far `(An)+` and `-(An)` move. The stack pointer stays even.
    #[inline(always)]
    fn stride(register: usize) -> u32 {
        if Self::BYTES == 1 && register == 7 {
            2
        } else {
            Self::BYTES
        }
    }
}

macro_rules! width {
    ($name:ident, $integer:ty, $load:ident, $store:ident) => {
        pub struct $name;

        impl Width for $name {
            const BYTES: u32 = size_of::<$integer>() as u32;

            #[inline(always)]
            fn load(memory: &Memory, address: u32) -> u32 {
                memory.$load(address).into()
            }

            #[inline(always)]
            fn store(memory: &mut Memory, address: u32, value: u32) {
                memory.$store(address, value as $integer);
            }
        }
    };
}

width!(Byte, u8, byte, set_byte);
width!(Word, u16, word, set_word);
width!(Long, u32, long, set_long);

/// An operand that can be read. `register` is the opcode's three-bit field for it.
pub trait Source {
    const IN_MEMORY: bool = false;

    fn read<W: Width>(step: &mut Step, register: usize) -> Outcome<u32>;
}

/// An operand that can be read and then written back.
pub trait Destination: Source {
    /// Gives the value, and the place to pass to `write_back`.
    fn open<W: Width>(step: &mut Step, register: usize) -> Outcome<(u32, u32)>;
    fn write_back<W: Width>(step: &mut Step, place: u32, value: u32) -> Outcome;
}

/// A mode that names an address.
pub trait Address {
    /// Computes the address, with the clocks and the change to the register that this takes.
    fn locate<W: Width>(step: &mut Step, register: usize) -> Location;
}

#[derive(Clone, Copy)]
pub struct Location {
    pub address: u32,
    pub mode: Mode,
}

impl Location {
    #[inline(always)]
    pub fn is_pc_relative(self) -> bool {
        matches!(self.mode, Mode::PcDisplacement | Mode::PcIndexed)
    }

    #[inline(always)]
    pub fn is_indexed(self) -> bool {
        matches!(self.mode, Mode::Indexed | Mode::PcIndexed)
    }
}

pub struct DataRegister;

impl Source for DataRegister {
    #[inline(always)]
    fn read<W: Width>(step: &mut Step, register: usize) -> Outcome<u32> {
        Ok(step.register(register) & W::MASK)
    }
}

impl Destination for DataRegister {
    #[inline(always)]
    fn open<W: Width>(step: &mut Step, register: usize) -> Outcome<(u32, u32)> {
        Ok((step.register(register) & W::MASK, register as u32))
    }

    #[inline(always)]
    fn write_back<W: Width>(step: &mut Step, place: u32, value: u32) -> Outcome {
        step.set_register::<W>(place as usize, value);
        Ok(())
    }
}

pub struct AddressRegister;

impl Source for AddressRegister {
    #[inline(always)]
    fn read<W: Width>(step: &mut Step, register: usize) -> Outcome<u32> {
        Ok(step.register(A0 | register) & W::MASK)
    }
}

pub struct Immediate;

impl Source for Immediate {
    #[inline(always)]
    fn read<W: Width>(step: &mut Step, _: usize) -> Outcome<u32> {
        Ok(step.fetch::<W>())
    }
}

/// The field itself, from 1 to 8.
pub struct Quick;

impl Source for Quick {
    #[inline(always)]
    fn read<W: Width>(_: &mut Step, field: usize) -> Outcome<u32> {
        Ok(((field as u32).wrapping_sub(1) & 7) + 1)
    }
}

impl<A: Address> Source for A {
    const IN_MEMORY: bool = true;

    #[inline(always)]
    fn read<W: Width>(step: &mut Step, register: usize) -> Outcome<u32> {
        Ok(Self::open::<W>(step, register)?.0)
    }
}

impl<A: Address> Destination for A {
    #[inline(always)]
    fn open<W: Width>(step: &mut Step, register: usize) -> Outcome<(u32, u32)> {
        let location = A::locate::<W>(step, register);
        let pc_lead = match location.mode {
            Mode::PreDecrement if !W::IS_LONG => 2,
            Mode::Displacement | Mode::Indexed | Mode::PcDisplacement | Mode::PcIndexed => -2,
            _ => 0,
        };
        let transfer = Transfer {
            program_space: location.is_pc_relative(),
            ..Transfer::at(location.address)
        };
        let outcome = step.read::<W>(transfer.leading(pc_lead));
        if W::IS_LONG && outcome.is_err() && matches!(location.mode, Mode::PostIncrement) {
            step.set_register::<Long>(A0 | register, location.address);
        }
        Ok((outcome?, location.address))
    }

    #[inline(always)]
    fn write_back<W: Width>(step: &mut Step, place: u32, value: u32) -> Outcome {
        step.prefetch();
        step.write::<W>(Transfer::at(place).descending().leading(2), value)
    }
}

/// Defines each mode's type from the expression for its address, and `AnyMemory` from them all.
macro_rules! addresses {
    ($step:ident, $register:ident, $width:ident; $($mode:ident => $address:expr,)*) => {
        $(
            pub struct $mode;

            impl Address for $mode {
                #[inline(always)]
                #[allow(unused_variables, reason = "some modes have no register")]
                fn locate<$width: Width>($step: &mut Step, $register: usize) -> Location {
                    Location { address: $address, mode: Mode::$mode }
                }
            }
        )*

        /// Whichever mode the opcode's low six bits name: for instructions too rare to specialise.
        pub struct AnyMemory;

        impl Address for AnyMemory {
            fn locate<W: Width>(step: &mut Step, register: usize) -> Location {
                match Mode::from_fields(step.opcode as u16) {
                    $(Some(Mode::$mode) => $mode::locate::<W>(step, register),)*
                    _ => unreachable!("the table chooses this type only for modes in memory"),
                }
            }
        }
    };
}

addresses! {
    step, register, W;
    Indirect => step.register(A0 | register),
    PostIncrement => {
        let address = step.register(A0 | register);
        step.offset_register(A0 | register, W::stride(register));
        address
    },
    PreDecrement => {
        step.idle(2);
        step.offset_register(A0 | register, W::stride(register).wrapping_neg());
        step.register(A0 | register)
    },
    Displacement => displaced(step, step.register(A0 | register)),
    Indexed => indexed(step, step.register(A0 | register)),
    AbsoluteShort => displaced(step, 0),
    AbsoluteLong => step.fetch::<Long>(),
    PcDisplacement => displaced(step, step.pc),
    PcIndexed => indexed(step, step.pc),
}

#[inline(always)]
pub fn displaced(step: &mut Step, base: u32) -> u32 {
    base.wrapping_add(Word::sign_extend(step.fetch::<Word>()))
}

#[inline(always)]
fn indexed(step: &mut Step, base: u32) -> u32 {
    step.idle(2);
    let extension = step.fetch::<Word>();
    let index = step.register((extension >> 12) as usize);
    let index = if extension & 0x800 == 0 {
        Word::sign_extend(index)
    } else {
        index
    };
    base.wrapping_add(index)
        .wrapping_add(Byte::sign_extend(extension))
}
