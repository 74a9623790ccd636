//! The in-game menu: what can be done, the state slots, and every hotkey.

use std::time::Duration;

use x4k_cart::Label;
use x4k_settings::Hotkey;

use crate::context::Context;
use crate::controls::Command;
use crate::game::Game;
use crate::slots::Slot;
use crate::storage::{SLOTS, Storage};
use crate::thumbnail::Thumbnail;
use crate::ui::{Canvas, Font, Rect, colour};

#[derive(Clone, Copy, PartialEq)]
pub enum Choice {
    Resume,
    Hotkey(Hotkey),
    Slot(usize),
    Settings,
    Quit,
}

const ITEMS: [Choice; 12] = [
    Choice::Resume,
    Choice::Hotkey(Hotkey::SaveState),
    Choice::Hotkey(Hotkey::LoadState),
    Choice::Hotkey(Hotkey::Screenshot),
    Choice::Hotkey(Hotkey::Gif),
    Choice::Hotkey(Hotkey::ScanLines),
    Choice::Hotkey(Hotkey::Fullscreen),
    Choice::Hotkey(Hotkey::Mute),
    Choice::Settings,
    Choice::Hotkey(Hotkey::Reset),
    Choice::Hotkey(Hotkey::Library),
    Choice::Quit,
];

/// In less, a row of the hotkeys has no room for its text.
const MIN_HOTKEYS_HEIGHT: i32 = 21 * 17;

pub struct Menu {
    /// Those that the host can do.
    items: Vec<Choice>,
    item: usize,
    /// What each slot holds, and its age.
    saved: [Option<(Thumbnail, Duration)>; SLOTS],
    /// What was drawn where.
    targets: Vec<(Rect, Choice)>,
}

fn age(age: Duration) -> String {
    match age.as_secs() / 60 {
        0 => "just now".into(),
        minutes @ ..120 => format!("{minutes} min ago"),
        minutes @ ..2880 => format!("{} hours ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1440),
    }
}

impl Menu {
    pub fn new(game: &Game, context: &Context) -> Self {
        let is_offered = |choice: &Choice| match choice {
            Choice::Hotkey(hotkey) => context.offers(*hotkey),
            Choice::Quit => context.host.can_quit,
            _ => true,
        };
        let mut menu = Self {
            items: ITEMS.into_iter().filter(is_offered).collect(),
            item: 0,
            saved: Default::default(),
            targets: Vec::new(),
        };
        (0..SLOTS).for_each(|index| menu.refresh(game, index, &*context.host.storage));
        menu
    }

    pub fn refresh(&mut self, game: &Game, index: usize, storage: &dyn Storage) {
        let slot = Slot::of(&game.stem, index);
        let saved = slot.load(storage, game.console().host());
        let thumbnail = saved.ok().as_ref().map(Thumbnail::of);
        self.saved[index] = thumbnail.zip(slot.age(storage));
    }

    pub fn command(&mut self, command: Command, slot: usize) -> Option<Choice> {
        let target_at = |at| {
            self.targets
                .iter()
                .find(|(rect, _)| rect.contains(at))
                .map(|(_, choice)| *choice)
        };
        match command {
            Command::Move(0, down) => {
                self.item = (self.item as i32 + down).rem_euclid(self.items.len() as i32) as usize
            }
            Command::Move(across, _) => {
                return Some(Choice::Slot(
                    (slot as i32 + across).rem_euclid(SLOTS as i32) as usize,
                ));
            }
            Command::Point(at) => {
                self.item = self
                    .items
                    .iter()
                    .position(|item| Some(*item) == target_at(at))?
            }
            Command::Click(at) => return target_at(at),
            Command::Confirm => return Some(self.items[self.item]),
            Command::Back | Command::Escape => return Some(Choice::Resume),
            Command::Hotkey(hotkey) => return Some(Choice::Hotkey(hotkey)),
            _ => {}
        }
        None
    }

    pub fn draw(&mut self, canvas: &mut Canvas, label: &Label, slot: usize, context: &Context) {
        self.targets.clear();
        canvas.tint(canvas.bounds(), colour::BACKGROUND, 232);
        let mut page = canvas.bounds().centred(1100, 720).inset(20, 8);
        canvas.text(page.cut_top(52), Font::TITLE, colour::ACCENT, &label.title);
        if page.height >= 620 {
            self.draw_slots(canvas, page.cut_bottom(170), slot);
            page.cut_bottom(12);
        }
        self.draw_items(canvas, page.cut_left(270), slot);
        page.cut_left(20);
        if context.host.has_keyboard && page.height >= MIN_HOTKEYS_HEIGHT {
            draw_hotkeys(canvas, page.cut_right(290), context);
            page.cut_right(20);
        }
        let mut controls = section(canvas, page, "Controls");
        canvas.paragraph(&mut controls, Font::BODY, colour::TEXT, &label.controls);
        if context.host.has_keyboard {
            controls.cut_top(12);
            canvas.paragraph(&mut controls, Font::SMALL, colour::DIM, &context.pad_keys());
        }
    }

    fn draw_items(&mut self, canvas: &mut Canvas, mut area: Rect, slot: usize) {
        canvas.fill(area, colour::PANEL);
        let row_height = area.height / self.items.len() as i32;
        for (index, choice) in self.items.iter().copied().enumerate() {
            let row = area.cut_top(row_height);
            if index == self.item {
                canvas.fill(row, colour::SELECTED);
                canvas.fill(Rect { width: 4, ..row }, colour::ACCENT);
            }
            let text = match choice {
                Choice::Hotkey(hotkey @ (Hotkey::SaveState | Hotkey::LoadState)) => {
                    format!("{} {}", hotkey.description(), slot + 1)
                }
                Choice::Hotkey(hotkey) => hotkey.description().to_owned(),
                Choice::Settings => "Settings".to_owned(),
                Choice::Quit => "Quit".to_owned(),
                _ => "Resume".to_owned(),
            };
            canvas.text(
                row.inset(18, 0),
                if row_height < 20 {
                    Font::SMALL
                } else {
                    Font::BODY
                },
                colour::TEXT,
                &text,
            );
            self.targets.push((row, choice));
        }
    }

    fn draw_slots(&mut self, canvas: &mut Canvas, mut area: Rect, chosen: usize) {
        canvas.text(
            area.cut_top(28),
            Font::BODY,
            colour::DIM,
            "State slots: Left and Right choose",
        );
        let width = (area.width + 10) / SLOTS as i32;
        for (slot, saved) in self.saved.iter().enumerate() {
            let mut card = area.cut_left(width - 10);
            area.cut_left(10);
            self.targets.push((card, Choice::Slot(slot)));
            canvas.fill(card, colour::PANEL);
            canvas.outline(
                card,
                2,
                if slot == chosen {
                    colour::ACCENT
                } else {
                    colour::PANEL
                },
            );
            let caption = card.cut_bottom(26).inset(10, 0);
            canvas.text(caption, Font::BOLD, colour::TEXT, &(slot + 1).to_string());
            canvas.text_right(
                caption,
                Font::SMALL,
                colour::DIM,
                &saved
                    .as_ref()
                    .map_or("empty".into(), |(_, time)| age(*time)),
            );
            if let Some((thumbnail, _)) = saved {
                thumbnail.draw(canvas, card.inset(6, 6));
            }
        }
    }
}

fn draw_hotkeys(canvas: &mut Canvas, area: Rect, context: &Context) {
    let row_height = (area.height / 21).min(22);
    let mut hotkeys = section(canvas, area, "Hotkeys");
    for hotkey in context.hotkeys() {
        let name = context.hotkey_name(hotkey);
        let mut row = hotkeys.cut_top(row_height - 1);
        canvas.text(row.cut_left(84), Font::SMALL, colour::ACCENT, &name);
        canvas.text(row, Font::SMALL, colour::TEXT, hotkey.description());
    }
}

/// Draws a panel with a heading, and returns the room under it.
fn section(canvas: &mut Canvas, area: Rect, heading: &str) -> Rect {
    canvas.fill(area, colour::PANEL);
    let mut inside = area.inset(16, 4);
    canvas.text(inside.cut_top(30), Font::BOLD, colour::DIM, heading);
    inside
}
