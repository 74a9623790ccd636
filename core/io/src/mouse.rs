//! The mouse, which reports only when asked.
//!
//! It follows a position instead of a movement: its reports add up to that position, counted from
//! (0, 0). A program that sums them keeps its pointer under the host's, and none is ever lost.

use bitflags::bitflags;
use serde::{Deserialize, Serialize};

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
    pub struct MouseButtons: u8 {
        const LEFT = 1 << 0;
        const RIGHT = 1 << 1;
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mouse {
    pub position: [i16; 2],
    reported: [i16; 2],
    buttons: MouseButtons,
    /// Presses since the last report, so that a click between two reports still shows.
    clicked: MouseButtons,
}

impl Mouse {
    pub fn buttons(&self) -> MouseButtons {
        self.buttons
    }

    pub fn set_buttons(&mut self, buttons: MouseButtons) {
        self.clicked |= buttons - self.buttons;
        self.buttons = buttons;
    }

    /// Status, then the movement in x and in y.
    pub fn report(&mut self) -> [u8; 3] {
        let [dx, dy] = [0, 1].map(|axis| {
            let step = self.position[axis]
                .saturating_sub(self.reported[axis])
                .clamp(-127, 127);
            self.reported[axis] += step;
            step as u8
        });
        // A new press waits until the pointer has caught up, so that it lands where it was made.
        let shown = if self.reported == self.position {
            self.buttons | std::mem::take(&mut self.clicked)
        } else {
            self.buttons - self.clicked
        };
        [shown.bits() & 3, dx, dy]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_far_click_arrives_after_the_movement() {
        let mut mouse = Mouse {
            position: [300, -5],
            ..Mouse::default()
        };
        mouse.set_buttons(MouseButtons::LEFT);
        mouse.set_buttons(MouseButtons::empty());
        let reports = [(); 4].map(|()| mouse.report());
        assert_eq!(reports, [[0, 127, 251], [0, 127, 0], [1, 46, 0], [0, 0, 0]]);
    }
}
