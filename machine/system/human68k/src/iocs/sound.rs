//! The FM and ADPCM chips.

use super::dma::{ADPCM, Blocks, Transfer};
use crate::calls::{Calls, FAILED, Outcome, Unusual};
use crate::machine::Machine;
use crate::work;

const FM_ADDRESS: u32 = 0xe9_0001;
const FM_DATA: u32 = 0xe9_0003;
/// Its top bit halves the ADPCM chip's clock.
const FM_OUTPUTS: u8 = 0x1b;
const ADPCM_COMMAND: u32 = 0xe9_2001;
const ADPCM_DATA: u32 = 0xe9_2003;
const PORT_C: u32 = 0xe9_a005;

const STOP: u8 = 1;
const PLAY: u8 = 2;
const RECORD: u8 = 4;

pub const CALLS: Calls = &[
    (
        "60 _ADPCMOUT 61 _ADPCMINP 62 _ADPCMAOT 63 _ADPCMAIN 64 _ADPCMLOT 65 _ADPCMLIN",
        transfer,
    ),
    ("66 _ADPCMSNS", |m| Ok(m.byte(work::ADPCM_STATE).into())),
    ("67 _ADPCMMOD", |m| {
        match m.d_byte(1) {
            0 => stop(m),
            mode @ (1 | 2) => ADPCM.pause(m, mode == 1),
            _ => return Err(FAILED),
        }
        Ok(0)
    }),
    ("68 _OPMSET", |m| {
        let (register, value) = (m.d_byte(1), m.d_byte(2));
        match register {
            FM_OUTPUTS => set_outputs(m, 0x3f, value),
            _ => set_register(m, register, value),
        }
        Ok(0)
    }),
    ("69 _OPMSNS", |m| Ok(m.byte(FM_DATA).into())),
];

/// Single bytes through an 8-bit port, as the chip asks for them.
fn adpcm_transfer(blocks: Blocks, records: bool) -> Transfer {
    Transfer {
        blocks,
        device_control: 0x80,
        operation: u8::from(records) << 7 | 0x32,
        sequence: 0x04,
        device: ADPCM_DATA,
    }
}

pub fn start(m: &mut Machine) {
    ADPCM.prepare(m, &adpcm_transfer(Blocks::One, false));
    m.set_byte(PORT_C, 0x0b);
}

pub fn set_register(m: &mut Machine, register: u8, value: u8) {
    m.set_byte(FM_ADDRESS, register);
    m.set_byte(FM_DATA, value);
    // The chip is busy for so long, and would miss a key that went off and on meanwhile.
    m.cpu().clock += 160;
}

pub fn set_outputs(m: &mut Machine, mask: u8, bits: u8) {
    m.change_byte(work::FM_REGISTER_1B, mask, bits);
    let outputs = m.byte(work::FM_REGISTER_1B);
    set_register(m, FM_OUTPUTS, outputs);
}

/// It waits for the last one to end.
fn transfer(m: &mut Machine) -> Outcome {
    let (kind, records) = ((m.number - 0x60) / 2, m.number % 2 == 1);
    let blocks = Blocks::numbered(kind);
    if m.progress == 0 {
        if m.byte(work::ADPCM_STATE) != 0 {
            return Err(Unusual::Wait);
        }
        let [rate, sides] = m.d_word(1).to_be_bytes();
        let (is_slow, divider) =
            [(1, 0), (1, 1), (1, 2), (0, 1), (0, 2)][usize::from(rate & 0x7f).min(4)];
        if ADPCM.start(m, adpcm_transfer(blocks, records)) {
            let command = if records { RECORD } else { PLAY };
            set_outputs(m, 0x80, is_slow << 7);
            m.change_byte(PORT_C, 0x0f, divider << 2 | !sides & 3);
            m.set_byte(work::ADPCM_STATE, kind << 4 | command);
            m.set_byte(ADPCM_COMMAND, command);
        }
    }
    ADPCM.await_last_block(m, blocks)
}

fn stop(m: &mut Machine) {
    ADPCM.stop(m);
    m.set_byte(ADPCM_COMMAND, STOP);
    m.set_byte(work::ADPCM_STATE, 0);
}

pub fn finish(m: &mut Machine) -> Outcome {
    let error = m.d_byte(1);
    m.set_byte(work::ADPCM_STATE + 1, error);
    ADPCM.acknowledge(m);
    if !ADPCM.is_active(m) {
        stop(m);
    }
    Ok(0)
}
