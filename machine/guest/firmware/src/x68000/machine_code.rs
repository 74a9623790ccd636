//! The few instructions that our compiler has no way to write, as routines in the fixed convention.

use core::mem::transmute;

const RTS: u16 = 0x4E75;

/// `trap #15`
static IOCS: [u16; 2] = [0x4E4F, RTS];

/// `move.l sp,usp`, `movea.l d0,sp`, `andi.w #$DFFF,sr`
static USER_MODE: [u16; 5] = [0x4E67, 0x2E40, 0x027C, 0xDFFF, RTS];

/// An IOCS call with arguments in d1, d2, d3 and a1.
pub fn iocs_with_memory(number: u8, arguments: [u32; 3], memory: *mut u8) -> u32 {
    type Routine = fn(u32, u32, u32, u32, *mut u8, *mut u8) -> u32;
    // SAFETY: it is code, and changes only the registers of its arguments.
    let routine = unsafe { transmute::<*const u16, Routine>(IOCS.as_ptr()) };
    let [first, second, third] = arguments;
    routine(number as u32, first, second, third, memory, memory)
}

pub fn iocs(number: u8, first: u32, second: u32) -> u32 {
    iocs_with_memory(number, [first, second, 0], core::ptr::null_mut())
}

/// Goes on in user mode with the same stack, and gives the supervisor another.
pub fn enter_user_mode(supervisor_stack: u32) {
    // SAFETY: it is code, and changes no register that the compiler knows of.
    (unsafe { transmute::<*const u16, fn(u32)>(USER_MODE.as_ptr()) })(supervisor_stack);
}

/// A call of Human68k's.
#[repr(transparent)]
pub struct Dos([u16; 9]);

impl Dos {
    /// `move.l 8(a0),-(sp)`, `move.l 4(a0),-(sp)`, `move.l (a0),-(sp)`, the call, `lea 12(sp),sp`
    pub const fn new(number: u8) -> Self {
        Self([
            0x2F28,
            8,
            0x2F28,
            4,
            0x2F10,
            0xFF00 | number as u16,
            0x4FEF,
            12,
            RTS,
        ])
    }

    /// The arguments are up to six words, in the order of the stack. Errors are negative.
    pub fn call(&'static self, arguments: &[u16]) -> i32 {
        let mut words = [0; 6];
        words[..arguments.len()].copy_from_slice(arguments);
        // SAFETY: it is code, and changes only d0.
        (unsafe { transmute::<*const u16, fn(&[u16; 6]) -> i32>(self.0.as_ptr()) })(&words)
    }
}

/// A pointer as two arguments of a [`Dos`] call.
pub fn halves<T>(pointer: *const T) -> [u16; 2] {
    [(pointer as usize >> 16) as u16, pointer as usize as u16]
}

/// An exception's handler that passes on its number and its stack frame.
#[repr(C)]
pub struct Catcher {
    code: [u16; 3],
    handler: fn(u8, *const u16),
}

impl Catcher {
    /// `moveq #vector,d0`, `movea.l sp,a0`, `jmp handler`
    pub const fn new(vector: u8, handler: fn(u8, *const u16)) -> Self {
        Self {
            code: [0x7000 | vector as u16, 0x204F, 0x4EF9],
            handler,
        }
    }

    pub fn install(&'static self) {
        // SAFETY: it is code.
        let code = unsafe { transmute::<*const Self, fn()>(self) };
        crate::system::set_vector(self.code[0] as u8, code);
    }
}
