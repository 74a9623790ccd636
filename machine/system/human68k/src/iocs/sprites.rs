//! Sprites and BG.

use x4k_console::video::address::{
    BG_CONTROL, BG_MAPS, BG_SCROLL, CONTROLLER_ENABLE, PATTERNS, SPRITE_PALETTE, SPRITE_TABLE,
};

use super::screen::SIXTEEN_COLOURS;
use crate::calls::{CallId, Calls, FAILED, Family, Outcome, Unusual};
use crate::machine::Machine;
use crate::rom::{self, Routine};

const SHOW_SPRITES: u16 = 0x40;
const CONTROLLER_ON: u16 = 0x200;

pub const CALLS: Calls = &[
    ("C0 _SP_INIT", |m| {
        check_mode(m)?;
        m.set_words(BG_SCROLL, [0; 5]);
        fill(m, SPRITE_TABLE, 128 * 4, 0)?;
        reset_palettes(m);
        fill(m, PATTERNS, 0x4000, 0)
    }),
    ("C1 _SP_ON", |m| {
        check_mode(m).and_then(|()| show(m, 0xffff))
    }),
    ("C2 _SP_OFF", |m| show(m, 0)),
    ("C3 _SP_CGCLR", |m| {
        let address = PATTERNS + 128 * u32::from(m.d_byte(1));
        fill(m, address, 64, 0)
    }),
    ("C4 _SP_DEFCG C5 _SP_GTPCG", copy_pattern),
    ("C6 _SP_REGST", |m| set_registers(m, sprite, 4)),
    ("C7 _SP_REGGT", |m| get_registers(m, sprite, 4)),
    ("C8 _BGSCRLST", |m| set_registers(m, scroll, 2)),
    ("C9 _BGSCRLGT", |m| get_registers(m, scroll, 2)),
    ("CA _BGCTRLST", |m| {
        check_mode(m)?;
        let shift = 3 * (m.d_byte(1) & 1);
        for (register, mask, place) in [(2, 6, 1), (3, 1, 0)] {
            if let Some(value) = setting(m, register) {
                m.change_word(BG_CONTROL, mask << shift, (value & 1) << place << shift);
            }
        }
        Ok(0)
    }),
    ("CB _BGCTRLGT", |m| {
        check_mode(m)?;
        Ok((m.word(BG_CONTROL) >> (3 * (m.d_byte(1) & 1)) & 7).into())
    }),
    ("CC _BGTEXTCL", |m| {
        let (map, cell) = (map(m), m.d_word(2));
        fill(m, map, 64 * 64, cell)
    }),
    ("CD _BGTEXTST", |m| {
        let (address, cell) = (cell(m), m.d_word(4));
        fill(m, address, 1, cell)
    }),
    ("CE _BGTEXTGT", |m| {
        check_mode(m)?;
        let address = cell(m);
        Ok(m.word(address).into())
    }),
    ("CF _SPALET", palette),
];

/// It is also done at the start, for programs such as XSP's samples that never set a palette.
pub fn reset_palettes(m: &mut Machine) {
    m.set_words(SPRITE_PALETTE + 32, SIXTEEN_COLOURS.repeat(15));
}

fn check_mode(m: &mut Machine) -> Result<(), Unusual> {
    m.spend(1, 100);
    let has_sprites = m.console.chips().video.timing().mode().has_sprites();
    has_sprites.then_some(()).ok_or(FAILED)
}

/// Unless bit 31 of d1 is set, the call is put off until the vertical blank begins.
fn wait_for_blanking(m: &mut Machine) -> Result<(), Unusual> {
    if m.cpu().d[1] >> 31 != 0 {
        return Ok(());
    }
    m.cpu().a[0] = rom::stub(CallId(Family::Iocs, m.number));
    m.cpu().pc = Routine::AtBlanking.address();
    Err(Unusual::Jumped)
}

fn fill(m: &mut Machine, address: u32, words: usize, word: u16) -> Outcome {
    check_mode(m)?;
    m.set_words(address, std::iter::repeat_n(word, words));
    m.spend(words, 14);
    Ok(0)
}

fn show(m: &mut Machine, bits: u16) -> Outcome {
    m.change_word(CONTROLLER_ENABLE, SHOW_SPRITES, bits);
    m.change_word(BG_CONTROL, CONTROLLER_ON, bits);
    Ok(0)
}

fn sprite(number: u32) -> u32 {
    SPRITE_TABLE + 8 * (number % 128)
}

fn scroll(bg: u32) -> u32 {
    BG_SCROLL + 4 * (bg % 2)
}

fn map(m: &mut Machine) -> u32 {
    BG_MAPS[usize::from(m.d_byte(1) & 1)]
}

fn cell(m: &mut Machine) -> u32 {
    let (map, x, y) = (map(m), m.d_byte(2) % 64, m.d_byte(3) % 64);
    map + 128 * u32::from(y) + 2 * u32::from(x)
}

/// A -1 leaves things alone.
fn setting(m: &mut Machine, register: usize) -> Option<u16> {
    let value = m.d(register);
    (value != u32::MAX).then_some(value as u16)
}

/// From d2 on.
fn set_registers(m: &mut Machine, address_of: fn(u32) -> u32, count: u32) -> Outcome {
    check_mode(m)?;
    wait_for_blanking(m)?;
    let address = address_of(m.d(1));
    for index in 0..count {
        if let Some(value) = setting(m, 2 + index as usize) {
            let mask = if index == 3 { 3 } else { 0xffff };
            m.set_word(address + 2 * index, value & mask);
        }
    }
    Ok(0)
}

fn get_registers(m: &mut Machine, address_of: fn(u32) -> u32, count: u32) -> Outcome {
    check_mode(m)?;
    let address = address_of(m.d(1));
    for index in 0..count {
        m.cpu().d[2 + index as usize] = m.word(address + 2 * index).into();
    }
    Ok(0)
}

fn copy_pattern(m: &mut Machine) -> Outcome {
    check_mode(m)?;
    let (number, bytes) = (m.d(1), if m.d_byte(2) & 1 == 0 { 32 } else { 128 });
    let (pattern, buffer) = (PATTERNS + number % 256 * bytes, m.a(1));
    let (from, to) = if m.number == 0xc4 {
        (buffer, pattern)
    } else {
        (pattern, buffer)
    };
    let dots = m.bytes(from, bytes);
    m.set_bytes(to, &dots);
    m.spend(bytes, 9);
    Ok(0)
}

fn palette(m: &mut Machine) -> Outcome {
    let (code, block, colour) = (m.d(1), m.d(2) % 16, m.d(3));
    let entry = if block == 0 {
        code % 256
    } else {
        16 * block + code % 16
    };
    if entry < 16 {
        return Err(Unusual::Error(-2));
    }
    wait_for_blanking(m)?;
    let old = m.word(SPRITE_PALETTE + 2 * entry);
    if colour >> 31 == 0 {
        m.set_word(SPRITE_PALETTE + 2 * entry, colour as u16);
    }
    Ok(old.into())
}
