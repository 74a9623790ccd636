//! Where a run begins.

use std::sync::Arc;

use x4k_cart::Cartridge;
use x4k_console::{Console, InputTrack, Setup};

use crate::session::Session;
use crate::x68000::Boot;

/// What a game is given as it is powered on.
#[derive(Clone, Default)]
pub struct Opening {
    /// With none, a player takes a fresh one.
    pub seed: Option<u32>,
    pub script: InputTrack,
    /// In place of the user's own records, which are then left alone.
    pub save_ram: Option<Vec<u8>>,
}

impl Opening {
    /// With seed 0 and empty save RAM, unless it has others.
    pub fn power_on(self, cartridge: impl Into<Arc<Cartridge>>) -> (Console, InputTrack) {
        let setup = Setup {
            seed: self.seed.unwrap_or(0),
            save_ram: self.save_ram.unwrap_or_default(),
            ..Setup::default()
        };
        (Console::with_setup(cartridge, setup), self.script)
    }
}

pub enum Start {
    PowerOn(Cartridge, Opening),
    /// An X68000 program, with a script.
    Boot(Boot, InputTrack),
    State(Session),
    Replay(Session),
}

impl Start {
    pub fn cartridge(&self) -> &Cartridge {
        match self {
            Self::PowerOn(cartridge, _) => cartridge,
            Self::Boot(boot, _) => boot.cartridge(),
            Self::State(session) | Self::Replay(session) => session.console().cartridge(),
        }
    }

    /// For a run with no player, and so with none of the user's records.
    pub fn into_session(self) -> Session {
        match self {
            Self::PowerOn(cartridge, opening) => {
                let (console, script) = opening.power_on(cartridge);
                Session::new(console, script)
            }
            Self::Boot(boot, script) => Session::new(boot.power_on(), script),
            Self::State(session) | Self::Replay(session) => session,
        }
    }
}
