//! The ROM: a stub for each call, and the few routines that must be 68000 code.
//!
//! The vector tables point at the stubs, so programs can hook them. A stub asks the host with a
//! line-A opcode. It also holds a loop, in which a call spends its time while interrupts go on.
//!
//! Saved states hold this code and its addresses. Add to it, and move nothing.

use std::ops::Range;

use x4k_cart::debug::{DebugInfo, Symbol, SymbolKind};
use x4k_cart::{Firmware, map};

use crate::calls::{CallId, Family, Service};
use crate::work;

pub const CODE: Range<u32> = map::FIRMWARE_CODE;
const ROUTINE_BYTES: u32 = 0x40;
pub const STUBS: Range<u32> = CODE.start + 0x800..CODE.start + 0x800 + 4 * 256 * STUB_BYTES;
const STUB_BYTES: u32 = 16;

const ASK_HOST: u16 = 0xa000;
const RTS: u16 = 0x4e75;
const RTE: u16 = 0x4e73;
const STUB: [u16; 8] = [
    ASK_HOST, RTS,    //
    0x5397, // subq.l #1,(sp)
    0x66fc, // bne *-2
    0x588f, // addq.l #4,sp
    0x4e77, // rtr
    ASK_HOST, RTS,
];
/// Offsets in a stub. The loop takes a count, the flags and a return address from the stack.
pub const STUB_LOOP: u32 = 4;
pub const STUB_CONTINUATION: u32 = 12;
pub const LOOP_CLOCKS: u64 = 33;

pub fn stub(call: impl Into<CallId>) -> u32 {
    let CallId(family, number) = call.into();
    STUBS.start + (family as u32 * 256 + u32::from(number)) * STUB_BYTES
}

pub fn call_at(address: u32) -> Option<CallId> {
    let index = address.checked_sub(STUBS.start)? / STUB_BYTES;
    Some(CallId(*Family::ALL.get(index as usize / 256)?, index as u8))
}

#[derive(Clone, Copy)]
pub enum Routine {
    Rte,
    Rts,
    Iocs,
    DosReturn,
    FpackReturn,
    Tick,
    Keyboard,
    Mouse,
    AdpcmInterrupt,
    DmaInterrupt,
    /// Calls (a0) with bit 31 of d1 set, as the vertical blank begins.
    AtBlanking,
    /// Reads (a0), for a program that handles bus errors itself.
    Probe,
    Abort,
    Idle,
    MusicInterrupt,
}

/// Where a handler that [`Routine::Iocs`] called returns to.
pub const IOCS_RETURN: u32 = Routine::Iocs.address() + 28;

/// Saves registers, reads a byte into d1 and calls the service.
fn interrupt(port: u32, service: Service) -> Vec<u16> {
    vec![
        0x48e7, // movem.l d0-d1,-(sp)
        0xc000,
        0x1239, // move.b port,d1
        (port >> 16) as u16,
        port as u16,
        0x4eb8, // jsr service.w
        stub(service) as u16,
        0x4cdf, // movem.l (sp)+,d0-d1
        0x0003,
        RTE,
    ]
}

impl Routine {
    const ALL: [(Self, &str); 15] = [
        (Self::Rte, "ignore_interrupt"),
        (Self::Rts, "do_nothing"),
        (Self::Iocs, "iocs"),
        (Self::DosReturn, "dos_return"),
        (Self::FpackReturn, "fpack_return"),
        (Self::Tick, "timer_c_interrupt"),
        (Self::Keyboard, "keyboard_interrupt"),
        (Self::Mouse, "mouse_interrupt"),
        (Self::AdpcmInterrupt, "adpcm_interrupt"),
        (Self::DmaInterrupt, "dma_interrupt"),
        (Self::AtBlanking, "wait_for_blanking"),
        (Self::Probe, "probe"),
        (Self::Abort, "abort"),
        (Self::Idle, "idle"),
        (Self::MusicInterrupt, "music_interrupt"),
    ];

    pub const fn address(self) -> u32 {
        CODE.start + self as u32 * ROUTINE_BYTES
    }

    #[rustfmt::skip]
    fn code(self) -> Vec<u16> {
        let current_call = work::CURRENT_IOCS_CALL as u16;
        match self {
            Self::Rte => vec![RTE],
            Self::Rts => vec![RTS],
            Self::Iocs => vec![
                0x2f08,                             // move.l a0,-(sp)
                0x3f38, current_call,               // move.w current_call.w,-(sp)
                0x0280, 0x0000, 0x00ff,             // andi.l #$ff,d0
                0x31c0, current_call,               // move.w d0,current_call.w
                0x3040,                             // movea.w d0,a0
                0xd0c8, 0xd0c8,                     // adda.w a0,a0, twice
                0x2068, work::IOCS_VECTORS as u16,  // movea.l IOCS_VECTORS(a0),a0
                0x4e90,                             // jsr (a0)
                0x31df, current_call,               // move.w (sp)+,current_call.w
                0x205f,                             // movea.l (sp)+,a0
                RTE,
            ],
            Self::DosReturn => vec![
                0x5378, work::DOS_DEPTH as u16,     // subq.w #1,DOS_DEPTH.w
                0x4cdf, 0x7ffe,                     // movem.l (sp)+,d1-d7/a0-a6
                RTE,
            ],
            Self::FpackReturn => vec![
                0x2c5f,                             // movea.l (sp)+,a6
                0x40e7,                             // move.w sr,-(sp)
                0x1f6f, 0x0001, 0x0003,             // move.b 1(sp),3(sp)
                0x548f,                             // addq.l #2,sp
                RTE,
            ],
            Self::Tick => vec![
                0x48e7, 0xc0c0,                     // movem.l d0-d1/a0-a1,-(sp)
                0x43f8, work::TICK_JOBS as u16 + 2, // lea TICK_JOBS+2.w,a1
                0x7203,                             // moveq #3,d1
                0x5351,                             // 1: subq.w #1,(a1)
                0x6612,                             // bne 2f
                0x32a9, 0xfffe,                     // move.w -2(a1),(a1)
                0x2069, 0x0002,                     // movea.l 2(a1),a0
                0x48e7, 0x4040,                     // movem.l d1/a1,-(sp)
                0x4e90,                             // jsr (a0)
                0x4cdf, 0x0202,                     // movem.l (sp)+,d1/a1
                0x5089,                             // 2: addq.l #8,a1
                0x51c9, 0xffe6,                     // dbra d1,1b
                0x4cdf, 0x0303,                     // movem.l (sp)+,d0-d1/a0-a1
                RTE,
            ],
            Self::Keyboard => interrupt(0xe8_802f, Service::KeyByte),
            Self::Mouse => interrupt(0xe9_8003, Service::MouseByte),
            Self::AdpcmInterrupt => interrupt(0xe8_40c1, Service::AdpcmDone),
            Self::DmaInterrupt => interrupt(0xe8_4081, Service::DmaDone),
            Self::MusicInterrupt => interrupt(0xe9_0003, Service::MusicTick),
            Self::AtBlanking => vec![
                0x0839, 0x0004, 0x00e8, 0x8001,     // btst #V_DISP,GPIP
                0x67f6,                             // beq *-8
                0x0839, 0x0004, 0x00e8, 0x8001,     // btst #V_DISP,GPIP
                0x66f6,                             // bne *-8
                0x08c1, 0x001f,                     // bset #31,d1
                0x4e90,                             // jsr (a0)
                0x0881, 0x001f,                     // bclr #31,d1
                RTS,
            ],
            Self::Probe => vec![
                0x4a10,                             // tst.b (a0)
                RTS,
            ],
            Self::Abort => vec![
                0x3f3c, 0x0001,                     // move.w #1,-(sp)
                0xff4c,                             // DOS _EXIT2
            ],
            Self::Idle => vec![
                0x4e72, 0x2000,                     // stop #$2000
                0x60fa,                             // bra *-4
            ],
        }
    }
}

pub fn firmware(font: Vec<u8>) -> Firmware {
    let mut code = vec![0; (STUBS.end - CODE.start) as usize];
    let mut symbols = Vec::new();
    let mut put = |address: u32, words: &[u16], name: Option<&str>| {
        let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_be_bytes()).collect();
        code[(address - CODE.start) as usize..][..bytes.len()].copy_from_slice(&bytes);
        symbols.extend(name.map(|name| Symbol {
            name: name.to_owned(),
            kind: SymbolKind::Function,
            address,
            size: bytes.len() as u32,
        }));
    };
    for (routine, name) in Routine::ALL {
        put(routine.address(), &routine.code(), Some(name));
    }
    for call in Family::ALL.into_iter().flat_map(Family::calls) {
        put(stub(call), &STUB, call.name());
    }
    Firmware {
        code,
        data: font,
        debug: DebugInfo {
            symbols,
            ..DebugInfo::default()
        },
    }
}
