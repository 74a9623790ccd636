//! The games that a host has at hand, for the launcher.

use x4k_cart::Cartridge;

pub trait Library {
    fn games(&mut self) -> Vec<Cartridge>;
}

impl Library for Vec<Cartridge> {
    fn games(&mut self) -> Vec<Cartridge> {
        self.clone()
    }
}
