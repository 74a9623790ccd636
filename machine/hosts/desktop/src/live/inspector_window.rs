//! The second window, which is there for as long as the player's inspector is open.

use std::time::{Duration, Instant};

use anyhow::Result;
use x4k_player::Player;
use x4k_player::ui::Rect;

use super::desk::Desk;
use crate::window::Window;

pub struct InspectorWindow {
    pub window: Window,
    /// How long the last drawing took.
    cost: Duration,
    /// Where the game's window was, and where it went to make room.
    game_places: (Rect, Rect),
}

impl InspectorWindow {
    pub fn open(desk: &mut Desk) -> Result<Self> {
        let before = desk.window.place();
        let (own, game) = desk.screen.with_inspector(before);
        let size = (own.width.max(1) as usize, own.height.max(1) as usize);
        let mut window = Window::open("Inspector", size, &desk.screen)?;
        window.move_to(own);
        desk.window.move_to(game);
        Ok(Self {
            window,
            cost: Duration::ZERO,
            game_places: (before, game),
        })
    }

    /// Puts the game's window back, unless the user has resized it since.
    pub fn close(self, desk: &mut Desk) {
        let ((before, aside), now) = (self.game_places, desk.window.place());
        if (now.width, now.height) == (aside.width, aside.height) {
            desk.window.move_to(before);
        }
    }

    pub fn pass_events(&mut self, player: &mut Player) {
        (self.window.take_events().into_iter()).for_each(|event| player.inspector_event(event));
        if !self.window.is_open() && player.is_inspector_open() {
            player.toggle_inspector();
        }
    }

    pub fn present(&mut self, player: &mut Player) {
        if player.is_inspector_due(self.cost) {
            let began = Instant::now();
            self.window.present(|canvas| player.draw_inspector(canvas));
            self.cost = began.elapsed();
        }
    }
}
