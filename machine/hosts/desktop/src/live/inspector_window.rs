//! The second window, which is there for as long as the player's inspector is open.

use std::time::{Duration, Instant};

use anyhow::Result;
use x4k_player::Player;

use crate::window::Window;

const SIZE: (usize, usize) = (1280, 800);

#[derive(Default)]
pub struct InspectorWindow {
    window: Option<Window>,
    /// How long the last drawing took.
    cost: Duration,
}

impl InspectorWindow {
    pub fn window(&mut self) -> Option<&mut Window> {
        self.window.as_mut()
    }

    pub fn pass_events(&mut self, player: &mut Player) {
        if self.window.take_if(|window| !window.is_open()).is_some() {
            player.toggle_inspector();
        }
        let events = self.window.iter_mut().flat_map(Window::take_events);
        events.for_each(|event| player.inspector_event(event));
    }

    pub fn present(&mut self, player: &mut Player) -> Result<()> {
        if !player.is_inspector_open() {
            self.window = None;
        } else if self.window.is_none() {
            match Window::open("Inspector", SIZE) {
                Ok(window) => self.window = Some(window),
                Err(error) => {
                    player.toggle_inspector();
                    player.report(Err(error));
                }
            }
        }
        if let Some(window) = &mut self.window
            && player.is_inspector_due(self.cost)
        {
            let began = Instant::now();
            window.present(|canvas| player.draw_inspector(canvas))?;
            self.cost = began.elapsed();
        }
        Ok(())
    }
}
