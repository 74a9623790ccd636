//! MXDRV's software LFOs, as `x4k_sdk::sound::format::mxdrv` describes them.

use x4k_sdk::sound::format::mxdrv;

use super::score::Cursor;

/// The work area is small, so what never changes is read from the score when it is needed.
#[derive(Clone, Copy)]
pub struct Wave {
    definition: Cursor,
    /// 0 while the wave is switched off.
    ticks_to_turn: i16,
    /// 16.16 bits.
    pub value: i32,
    step: i32,
}

impl Wave {
    pub const NONE: Self = Self {
        definition: Cursor::NOWHERE,
        ticks_to_turn: 0,
        value: 0,
        step: 0,
    };

    pub fn choose(&mut self, definition: Cursor) {
        self.definition = definition;
        self.switch(true);
    }

    #[inline(never)]
    pub fn switch(&mut self, on: bool) {
        self.ticks_to_turn = 0;
        self.value = 0;
        if on && self.definition != Cursor::NOWHERE {
            let mut start = self.definition.plus(mxdrv::WAVE_START);
            self.ticks_to_turn = start.word();
            self.value = start.long();
            self.step = start.long();
        }
    }

    pub fn is_on(&self) -> bool {
        self.ticks_to_turn != 0
    }

    /// Only for a wave that is on.
    #[inline(never)]
    pub fn tick(&mut self, random: &mut u16) {
        let mut definition = self.definition;
        let shape = definition.byte();
        if shape == mxdrv::SAWTOOTH || shape == mxdrv::TRIANGLE {
            self.value = self.value.wrapping_add(self.step);
        }
        self.ticks_to_turn -= 1;
        if self.ticks_to_turn != 0 {
            return;
        }
        self.ticks_to_turn = definition.word();
        match shape {
            mxdrv::TRIANGLE => self.step = -self.step,
            mxdrv::SAWTOOTH => self.value = definition.long(),
            mxdrv::SQUARE => {
                self.value = self.step;
                self.step = definition.long() - self.step;
            }
            _ => {
                *random = random.wrapping_mul(25_173).wrapping_add(13_849);
                self.value = definition.long() + self.step * (*random >> 8) as i32;
            }
        }
    }

    pub fn whole(&self) -> i16 {
        (self.value >> 16) as i16
    }
}
