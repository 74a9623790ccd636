//! The MC68901 multi-function peripheral: sixteen interrupt channels, eight input pins, four
//! timers and the keyboard's serial line.
//!
//! It runs at 4 MHz and interrupts at level 6. Timer A's input is V-DISP. Left out: output pins,
//! the timers' outputs, synchronous mode, and serial errors (the keyboard waits for the receiver).

use bitflags::bitflags;
use serde::{Deserialize, Serialize};

use crate::timer::{Timer, TimerMode};

bitflags! {
    /// Interrupt channels. A higher bit has the higher priority, and its number is the low four
    /// bits of the vector. Register A is the high byte.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub struct Channels: u16 {
        const H_SYNC = 1 << 15;
        const RASTER = 1 << 14;
        const TIMER_A = 1 << 13;
        const RECEIVED = 1 << 12;
        const RECEIVE_ERROR = 1 << 11;
        const SENT = 1 << 10;
        const SEND_ERROR = 1 << 9;
        const TIMER_B = 1 << 8;
        const UNUSED_PIN = 1 << 7;
        const V_DISP = 1 << 6;
        const TIMER_C = 1 << 5;
        const TIMER_D = 1 << 4;
        const FM = 1 << 3;
        const POWER_SWITCH = 1 << 2;
        const EXTERNAL_POWER = 1 << 1;
        const ALARM = 1 << 0;
    }

    /// The input pins, as GPIP shows them.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub struct Pins: u8 {
        const H_SYNC = 1 << 7;
        /// Low on the raster line.
        const RASTER = 1 << 6;
        const UNUSED = 1 << 5;
        const V_DISP = 1 << 4;
        /// Low while the YM2151 asks for an interrupt.
        const FM = 1 << 3;
        const POWER_SWITCH = 1 << 2;
        const EXTERNAL_POWER = 1 << 1;
        const ALARM = 1 << 0;
    }
}

impl Pins {
    fn channels(self) -> Channels {
        let pins = u16::from(self.bits());
        Channels::from_bits_retain(pins & 0x0f | (pins & 0x30) << 2 | (pins & 0xc0) << 8)
    }
}

/// Register numbers: the address is `$E88001 + 2n`.
mod register {
    pub const GPIP: u8 = 0;
    pub const AER: u8 = 1;
    pub const DDR: u8 = 2;
    pub const IERA: u8 = 3;
    pub const IERB: u8 = 4;
    pub const IPRA: u8 = 5;
    pub const IPRB: u8 = 6;
    pub const ISRA: u8 = 7;
    pub const ISRB: u8 = 8;
    pub const IMRA: u8 = 9;
    pub const IMRB: u8 = 10;
    pub const VR: u8 = 11;
    pub const TACR: u8 = 12;
    pub const TBCR: u8 = 13;
    pub const TCDCR: u8 = 14;
    pub const TADR: u8 = 15;
    pub const TDDR: u8 = 18;
    pub const SCR: u8 = 19;
    pub const UCR: u8 = 20;
    pub const RSR: u8 = 21;
    pub const TSR: u8 = 22;
    pub const UDR: u8 = 23;
}
use register::*;

const TIMER_CHANNELS: [Channels; 4] = [
    Channels::TIMER_A,
    Channels::TIMER_B,
    Channels::TIMER_C,
    Channels::TIMER_D,
];
const SOFTWARE_END_OF_INTERRUPT: u8 = 1 << 3;
/// In RSR: a byte waits. In TSR: there is room for one.
const BUFFER_FLAG: u8 = 1 << 7;
const LINE_ENABLED: u8 = 1 << 0;
/// Timer B's period, in ticks, that gives the keyboard's 2400 baud.
const KEYBOARD_PERIOD: u64 = 4 * 13;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mfp {
    pins: Pins,
    /// AER: the pins that interrupt on a rising edge.
    rising: Pins,
    direction: u8,
    enabled: Channels,
    pending: Channels,
    in_service: Channels,
    unmasked: Channels,
    vector: u8,
    timers: [Timer; 4],
    sync_character: u8,
    serial_control: u8,
    receiver: u8,
    transmitter: u8,
    received: u8,
    sent: Option<u8>,
    /// The CPU clock that the timers have reached.
    clock: u64,
    #[serde(skip)]
    is_first_release: bool,
}

impl Default for Mfp {
    /// The keyboard's line is up, and every interrupt is off.
    fn default() -> Self {
        let mut mfp = Self {
            pins: Pins::RASTER | Pins::UNUSED | Pins::FM | Pins::EXTERNAL_POWER | Pins::ALARM,
            rising: Pins::POWER_SWITCH | Pins::EXTERNAL_POWER,
            direction: 0,
            enabled: Channels::empty(),
            pending: Channels::empty(),
            in_service: Channels::empty(),
            unmasked: Channels::empty(),
            vector: 0x40,
            timers: Default::default(),
            sync_character: 0,
            serial_control: 0x88,
            receiver: LINE_ENABLED,
            transmitter: BUFFER_FLAG | LINE_ENABLED,
            received: 0,
            sent: None,
            clock: 0,
            is_first_release: false,
        };
        mfp.timers[1].set_data(13);
        mfp.timers[1].set_control(1);
        mfp.feed_timer_a();
        mfp
    }
}

/// Two ticks pass in five CPU clocks.
fn ticks_at(clock: u64) -> u64 {
    clock / 5 * 2 + clock % 5 * 2 / 5
}

/// Register A, at the odd numbers, is the high byte of a pair.
fn half_shift(register: u8) -> u8 {
    register % 2 * 8
}

fn half(channels: Channels, register: u8) -> u8 {
    (channels.bits() >> half_shift(register)) as u8
}

fn with_half(channels: Channels, register: u8, value: u8) -> Channels {
    let shift = half_shift(register);
    Channels::from_bits_retain(channels.bits() & !(0xff << shift) | u16::from(value) << shift)
}

impl Mfp {
    /// Goes without the corrections made since x4k's first release, so that its replays play as they
    /// were recorded. This is not saved.
    pub fn behave_as_first_release(&mut self) {
        self.is_first_release = true;
    }

    pub fn pins(&self) -> Pins {
        self.pins
    }

    pub fn enabled(&self) -> Channels {
        self.enabled
    }

    pub fn pending(&self) -> Channels {
        self.pending
    }

    pub fn in_service(&self) -> Channels {
        self.in_service
    }

    pub fn unmasked(&self) -> Channels {
        self.unmasked
    }

    /// Timers A to D.
    pub fn timers(&self) -> &[Timer; 4] {
        &self.timers
    }

    pub fn advance(&mut self, clock: u64) {
        let ticks = ticks_at(clock).saturating_sub(ticks_at(self.clock));
        self.clock = self.clock.max(clock);
        for (timer, channel) in self.timers.iter_mut().zip(TIMER_CHANNELS) {
            if timer.advance(ticks) {
                self.pending |= channel & self.enabled;
            }
        }
    }

    /// When a timer next changes what is pending.
    pub fn next_event(&self) -> Option<u64> {
        let listening = self.enabled - self.pending;
        let ticks = (self.timers.iter().zip(TIMER_CHANNELS))
            .filter(|(_, channel)| listening.contains(*channel))
            .filter_map(|(timer, _)| timer.ticks_to_expiry())
            .min()?;
        Some((ticks_at(self.clock) + ticks).saturating_mul(5).div_ceil(2))
    }

    pub fn set_pins(&mut self, which: Pins, high: bool) {
        let before = self.active_pins();
        self.pins.set(which, high);
        self.detect_edges(before);
    }

    fn active_pins(&self) -> Pins {
        !(self.pins ^ self.rising)
    }

    /// The detector sits behind the comparison with AER, so a write to AER can interrupt too.
    fn detect_edges(&mut self, active_before: Pins) {
        let active = self.active_pins();
        let mut edges = active - active_before;
        // While Timer A measures a pulse, its pin's channel tells of the pulse's end instead.
        if matches!(self.timers[0].mode(), TimerMode::PulseWidth { .. }) && !self.is_first_release {
            edges.set(
                Pins::V_DISP,
                (active_before - active).contains(Pins::V_DISP),
            );
        }
        self.raise(edges.channels());
        self.feed_timer_a();
    }

    fn feed_timer_a(&mut self) {
        let active = self.active_pins().contains(Pins::V_DISP);
        if self.timers[0].set_input(active) {
            self.raise(Channels::TIMER_A);
        }
    }

    fn raise(&mut self, channels: Channels) {
        self.pending |= channels & self.enabled;
    }

    /// The highest channel that is pending, unmasked and above all that are in service.
    fn requesting_channel(&self) -> Option<u32> {
        let channel = (self.pending & self.unmasked).bits().checked_ilog2()?;
        (self.in_service.bits() >> channel == 0).then_some(channel)
    }

    pub fn requests_interrupt(&self) -> bool {
        self.requesting_channel().is_some()
    }

    /// The vector of the interrupt that the CPU takes, unless the request has gone.
    pub fn acknowledge(&mut self) -> Option<u8> {
        let number = self.requesting_channel()?;
        let channel = Channels::from_bits_retain(1 << number);
        self.pending -= channel;
        if self.vector & SOFTWARE_END_OF_INTERRUPT != 0 {
            self.in_service |= channel;
        }
        Some(self.vector & 0xf0 | number as u8)
    }

    fn line_runs_at_keyboard_speed(&self) -> bool {
        let timer = &self.timers[1];
        matches!(timer.mode(), TimerMode::Delay { prescaler }
            if prescaler * u64::from(timer.reload()) == KEYBOARD_PERIOD)
    }

    /// Whether a byte from the keyboard would arrive whole.
    pub fn can_receive(&self) -> bool {
        self.receiver & (BUFFER_FLAG | LINE_ENABLED) == LINE_ENABLED
            && self.line_runs_at_keyboard_speed()
    }

    pub fn receive(&mut self, byte: u8) {
        self.received = byte;
        self.receiver |= BUFFER_FLAG;
        self.raise(Channels::RECEIVED);
    }

    /// The byte that the last write sent to the keyboard.
    pub fn take_sent(&mut self) -> Option<u8> {
        self.sent.take()
    }

    /// What a read of register 0-23 would give.
    pub fn peek(&self, register: u8) -> u8 {
        match register {
            GPIP => self.pins.bits(),
            AER => self.rising.bits(),
            DDR => self.direction,
            IERA | IERB => half(self.enabled, register),
            IPRA | IPRB => half(self.pending, register),
            ISRA | ISRB => half(self.in_service, register),
            IMRA | IMRB => half(self.unmasked, register),
            VR => self.vector,
            TACR | TBCR => self.timers[usize::from(register - TACR)].control(),
            TCDCR => self.timers[2].control() << 4 | self.timers[3].control(),
            TADR..=TDDR => self.timers[usize::from(register - TADR)].count(),
            SCR => self.sync_character,
            UCR => self.serial_control,
            RSR => self.receiver,
            TSR => self.transmitter,
            UDR => self.received,
            _ => 0xff,
        }
    }

    pub fn read(&mut self, register: u8) -> u8 {
        if register == UDR {
            self.receiver &= !BUFFER_FLAG;
        }
        self.peek(register)
    }

    pub fn write(&mut self, register: u8, value: u8) {
        match register {
            AER => {
                let before = self.active_pins();
                self.rising = Pins::from_bits_retain(value);
                self.detect_edges(before);
            }
            DDR => self.direction = value,
            IERA | IERB => {
                self.enabled = with_half(self.enabled, register, value);
                self.pending &= self.enabled;
            }
            IPRA | IPRB => self.pending &= with_half(Channels::all(), register, value),
            ISRA | ISRB => self.in_service &= with_half(Channels::all(), register, value),
            IMRA | IMRB => self.unmasked = with_half(self.unmasked, register, value),
            VR => {
                self.vector = value & 0xf8;
                if value & SOFTWARE_END_OF_INTERRUPT == 0 {
                    self.in_service = Channels::empty();
                }
            }
            TACR | TBCR => self.timers[usize::from(register - TACR)].set_control(value & 0x0f),
            TCDCR => {
                self.timers[2].set_control(value >> 4 & 7);
                self.timers[3].set_control(value & 7);
            }
            TADR..=TDDR => self.timers[usize::from(register - TADR)].set_data(value),
            SCR => self.sync_character = value,
            UCR => self.serial_control = value & 0xfe,
            RSR if value & LINE_ENABLED == 0 => self.receiver = 0,
            RSR => self.receiver = self.receiver & BUFFER_FLAG | value & 3,
            TSR => self.transmitter = BUFFER_FLAG | value & 0x2f,
            UDR if self.transmitter & LINE_ENABLED != 0 && self.line_runs_at_keyboard_speed() => {
                self.sent = Some(value);
                self.raise(Channels::SENT);
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listening() -> Mfp {
        let mut mfp = Mfp::default();
        for (register, value) in [(IERA, 0xfe), (IERB, 0xff), (IMRA, 0xff), (IMRB, 0xff)] {
            mfp.write(register, value);
        }
        mfp
    }

    #[test]
    fn timer_c_ticks_at_100_hz() {
        let mut mfp = listening();
        mfp.write(TADR + 2, 200);
        mfp.write(TCDCR, 0x70);
        for tick in 1..=3 {
            assert_eq!(mfp.next_event(), Some(tick * 100_000));
            mfp.advance(tick * 100_000 - 1);
            assert!(!mfp.requests_interrupt());
            assert_eq!(mfp.peek(TADR + 2), 1);
            mfp.advance(tick * 100_000);
            assert_eq!(mfp.acknowledge(), Some(0x45));
        }
    }

    #[test]
    fn one_long_advance_equals_many_short_ones() {
        let mut stepped = listening();
        stepped.write(TDDR, 0);
        stepped.write(TCDCR, 0x02);
        stepped.write(TDDR, 7);
        let mut leaped = stepped.clone();
        (0..=9_999)
            .step_by(3)
            .for_each(|clock| stepped.advance(clock));
        leaped.advance(9_999);
        assert_eq!(stepped, leaped);
        // 3,999 ticks are 399 counts: 256, then 20 periods of 7, then 3.
        assert_eq!(leaped.peek(TDDR), 4);
    }

    #[test]
    fn timer_a_counts_the_chosen_edge_of_v_disp() {
        let mut mfp = listening();
        mfp.write(IERB, 0);
        mfp.write(TADR, 2);
        mfp.write(TACR, 8);
        let mut vectors = Vec::new();
        for high in [true, false].repeat(4) {
            mfp.set_pins(Pins::V_DISP, high);
            vectors.push(mfp.acknowledge());
        }
        assert_eq!(vectors, [None, None, None, Some(0x4d)].repeat(2));
    }

    #[test]
    fn a_measured_pulse_interrupts_as_it_ends() {
        let mut mfp = listening();
        mfp.write(AER, 0x16);
        mfp.write(TACR, 9);
        let vectors = [true, false].map(|high| {
            mfp.set_pins(Pins::V_DISP, high);
            mfp.acknowledge()
        });
        assert_eq!(vectors, [None, Some(0x46)]);
    }

    #[test]
    fn a_channel_in_service_holds_back_itself_and_lower_ones() {
        let mut mfp = listening();
        mfp.write(VR, 0x48);
        mfp.receive(1);
        mfp.set_pins(Pins::FM, false);
        assert_eq!(mfp.acknowledge(), Some(0x4c));
        assert_eq!(mfp.acknowledge(), None);
        mfp.set_pins(Pins::RASTER, false);
        assert_eq!(mfp.acknowledge(), Some(0x4e));
        mfp.write(ISRA, 0);
        assert_eq!(mfp.acknowledge(), Some(0x43));
    }

    #[test]
    fn masking_keeps_a_request_and_disabling_drops_it() {
        let mut mfp = listening();
        mfp.write(IMRB, 0);
        mfp.set_pins(Pins::FM, false);
        assert!(!mfp.requests_interrupt());
        mfp.write(IPRB, 0xff);
        assert_eq!(mfp.peek(IPRB), 0x08);
        mfp.write(IERB, 0);
        assert_eq!(mfp.peek(IPRB), 0);
    }

    #[test]
    fn changing_timer_b_kills_the_keyboard() {
        let mut mfp = Mfp::default();
        assert!(mfp.can_receive());
        mfp.write(TADR + 1, 14);
        assert!(!mfp.can_receive());
    }
}
