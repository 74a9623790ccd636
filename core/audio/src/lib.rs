//! The Yamaha YM2151 (OPM) FM synthesiser, clocked at 4 MHz, and its YM3012 converter. The
//! X68000's other sound chip is the [`Msm6258`].
//!
//! | Signal | Here |
//! |---|---|
//! | Address and data ports | [`Ym2151::write_address`], [`Ym2151::write_data`], [`Ym2151::status`] |
//! | IRQ | [`Ym2151::interrupt`], foretold by [`Ym2151::next_interrupt`] |
//! | Serial sound output | [`Ym2151::run_until`]: 62,500 stereo samples a second |
//!
//! Time is the console's 10 MHz clock. The chip is lazy: it makes samples only when it is written
//! to or asked for them, and the result does not depend on how often that is.
//!
//! Left out: the test register but for its LFO reset, the CT2 output pin, and the order in which
//! the real chip visits its 32 operators within one sample. A write made while the chip is busy
//! takes effect, where a real one may lose it; [`Ym2151::writes_while_busy`] counts them.
//!
//! ```
//! let mut chip = x4k_audio::Ym2151::default();
//! let mut samples = Vec::new();
//! // Channel 0: both speakers, four carriers, instant attack on the first, key on.
//! for (register, value) in [(0x20, 0xC7), (0x28, 0x48), (0x80, 0x1F), (0x08, 0x08)] {
//!     chip.write_address(register);
//!     chip.write_data(0, value, &mut samples);
//! }
//! chip.run_until(10_000_000, &mut samples);
//! assert_eq!(samples.len(), 62_500);
//! assert!(samples.iter().any(|&[left, _]| left > 8000));
//! ```

#![forbid(unsafe_code)]

mod adpcm;
mod channel;
mod chip;
mod coupling;
mod envelope;
mod modulation;
mod pitch;
mod registers;
mod timers;
mod view;
mod wave;

pub use adpcm::{AdpcmActivity, AdpcmControls, AdpcmDecoder, Msm6258, mix_into};
pub use chip::Ym2151;
pub use coupling::Coupling;
pub use envelope::EnvelopeStage;
pub use registers::{ChannelSettings, LfoShape, OperatorSettings, Status, TimerControl};
pub use view::{ChannelView, OperatorView};

/// One instant of sound: left, then right.
pub type Sample = [i16; 2];

/// Samples in a second.
pub const SAMPLE_RATE: u32 = 62_500;

/// Ticks of the console's 10 MHz clock in one sample.
pub const CLOCKS_PER_SAMPLE: u64 = 160;

/// The most samples that one call makes, so that a damaged snapshot cannot ask for years of them.
const LONGEST_RUN: u64 = 60 * SAMPLE_RATE as u64;

/// Ticks for which a data write keeps the chip busy: 64 of its own clocks.
pub const BUSY_CLOCKS: u64 = 160;

/// How many notes the chip plays at once.
pub const CHANNELS: usize = 8;
