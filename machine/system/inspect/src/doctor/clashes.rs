//! Sheets and maps that overwrite each other.
//!
//! Two may share a place on purpose, and a sprite names only a pattern, not a sheet. So an overlap
//! counts only if it is on the screen, and something says that the overwritten one was meant.

use std::collections::BTreeMap;
use std::ops::Range;

use x4k_console::Console;
use x4k_video::{Cell, Video};

use super::loads::{Load, LoadId, Loads, MAP_TILES};
use super::sprites::{Viewport, sprites_are_shown, sprites_in_view};
use super::{Code, Finding};
use crate::place::Place;

const ADVICE: &str = "Add the option `auto` to both macros, or give them places of their own with";

/// A pattern on the screen.
struct Showing {
    cell: Cell,
    side: usize,
    by: Shower,
}

#[derive(Clone, Copy)]
enum Shower {
    Sprite(usize),
    /// BG cells, the oldest of which was written then.
    Cells(u64),
}

impl Showing {
    fn tiles(&self) -> Range<usize> {
        let count = self.side * self.side / 64;
        let first = usize::from(self.cell.pattern()) * count;
        first..first + count
    }

    fn describe(&self) -> String {
        let what = if self.side == 8 { "tile" } else { "pattern" };
        let number = self.cell.pattern();
        match self.by {
            Shower::Sprite(sprite) => format!("Sprite {sprite} shows {what} {number}"),
            Shower::Cells(_) => format!("A BG cell shows {what} {number}"),
        }
    }
}

impl Load {
    fn was_shown(&self) -> bool {
        self.was_shown_by_sprite || self.was_shown_by_cell
    }
}

#[derive(Clone, Default)]
pub(super) struct ClashWatch(Loads);

impl ClashWatch {
    pub fn check(&mut self, console: &Console) -> Vec<Finding> {
        // Only a cartridge's calls load whole sheets. An X68000 program's also clear and patch.
        if console.host().is_some() {
            return Vec::new();
        }
        self.0.follow(console.events());
        let video = &console.chips().video;
        if self.0.loads.is_empty() || !sprites_are_shown(video) {
            return Vec::new();
        }
        let showings = self.showings(video);
        let mut in_view = Vec::new();
        for showing in &showings {
            for id in self.0.tiles[showing.tiles()]
                .iter()
                .filter_map(|slot| slot.owner)
            {
                in_view.push(id);
                self.0.loads.entry(id).and_modify(|load| match showing.by {
                    Shower::Sprite(_) => load.was_shown_by_sprite = true,
                    Shower::Cells(_) => load.was_shown_by_cell = true,
                });
            }
        }
        let mut symptoms = Vec::from_iter(showings.iter().flat_map(|showing| {
            (self.check_plane(console, showing))
                .or_else(|| self.check_patterns(console, showing, &in_view))
                .or_else(|| self.check_colours(console, showing))
        }));
        symptoms.sort_by_key(|symptom| symptom.severity);
        symptoms
    }

    fn showings(&self, video: &Video) -> Vec<Showing> {
        let (chip, viewport) = (video.sprites(), Viewport::of(video));
        let mut cells = BTreeMap::new();
        for (map, rows, columns) in (0..2).filter_map(|bg| viewport.cells_of(video, bg)) {
            for (row, &column) in rows
                .iter()
                .flat_map(|&row| columns.iter().map(move |it| (row, it)))
            {
                let holder = &self.0.tiles[(2 + map) * MAP_TILES + row * 4 + column / 16];
                let oldest = cells
                    .entry(chip.map_cell(map, column, row).0 & 0x0FFF)
                    .or_insert(u64::MAX);
                *oldest = holder.written_at.min(*oldest);
            }
        }
        let sprites = sprites_in_view(video)
            .into_iter()
            .map(|(number, sprite)| Showing {
                cell: sprite.cell,
                side: 16,
                by: Shower::Sprite(number),
            });
        let cells = cells.into_iter().map(|(cell, written_at)| Showing {
            cell: Cell(cell),
            side: chip.mode().cell_size(),
            by: Shower::Cells(written_at),
        });
        sprites.chain(cells).collect()
    }

    fn load(&self, id: Option<LoadId>) -> Option<&Load> {
        self.0.loads.get(&id?)
    }

    /// A sheet reached into the memory of a BG plane, which was then emptied.
    fn check_plane(&self, console: &Console, showing: &Showing) -> Option<Finding> {
        let tile = showing.tiles().start;
        let slot = &self.0.tiles[tile];
        let (caller, victim) = (slot.emptied_by?, self.load(slot.victim)?);
        let map = (tile / MAP_TILES).checked_sub(2)?;
        (0..2).find(|&bg| console.chips().video.sprites().shown_map(bg) == Some(map))?;
        let first = 128 + 64 * map;
        let message = format!(
            "{}, but a BG plane's cells have overwritten it: they take the place of patterns {first}-{}. {}.",
            showing.describe(),
            first + 63,
            describe_load(console, "It was", victim),
        );
        let fix = format!(
            "Keep the sheet below pattern {first}: lower its `at`, or let `auto` or `stream N` load its frames \
             as they are needed."
        );
        Some(Finding::error(Code::PatternClash, message, fix).at(Some(Place::at(console, caller))))
    }

    fn check_patterns(
        &self,
        console: &Console,
        showing: &Showing,
        in_view: &[LoadId],
    ) -> Option<Finding> {
        let slot = self.0.tiles[showing.tiles()]
            .iter()
            .find(|slot| slot.victim.is_some())?;
        let (owner, victim) = (self.load(slot.owner)?, self.load(slot.victim)?);
        let is_in_victims_role = match showing.by {
            Shower::Sprite(_) => {
                owner.fills_plane && !victim.fills_plane && !victim.was_shown_by_cell
            }
            Shower::Cells(written_at) => {
                Some(written_at) < slot.owner
                    && owner.was_shown_by_sprite
                    && !victim.was_shown_by_sprite
            }
        };
        // A few patterns in the middle of a sheet may be replaced on purpose.
        let is_patch =
            victim.tiles.start < owner.tiles.start && owner.tiles.end <= victim.tiles.end;
        let is_rest_in_view = in_view.contains(&slot.victim?);
        if !is_in_victims_role && !is_rest_in_view && victim.was_shown() {
            return None;
        }
        let message = format!(
            "{}, which two sheets or maps were loaded into. {}. {}, and overwrote it.",
            showing.describe(),
            describe_load(console, "One was", victim),
            describe_load(console, "The other was", owner),
        );
        let finding = Finding::error(Code::PatternClash, message, format!("{ADVICE} `at N`."));
        let is_certain = is_in_victims_role || is_rest_in_view && !is_patch;
        Some(
            finding
                .serious_if(is_certain)
                .at(Some(Place::at(console, owner.caller))),
        )
    }

    /// A pattern is shown in its own block, where another load has changed a colour that it uses.
    fn check_colours(&self, console: &Console, showing: &Showing) -> Option<Finding> {
        let (chip, side) = (console.chips().video.sprites(), showing.side);
        let (id, block) = (
            self.0.tiles[showing.tiles().start].owner,
            showing.cell.palette().into(),
        );
        let victim = self.load(id).filter(|load| load.blocks.contains(&block))?;
        let slots = &self.0.colours[block * 16..][..16];
        if slots.iter().all(|slot| slot.owner == id) {
            return None;
        }
        let owner = (0..side * side)
            .filter_map(|dot| chip.cell_dot(showing.cell, side, dot % side, dot / side))
            .map(|colour| &slots[usize::from(colour % 16)])
            .find(|slot| slot.victim == id && slot.owner != id)
            .and_then(|slot| self.load(slot.owner))?;
        let message = format!(
            "{} in the wrong colours, because two sheets or maps were loaded into palette block {block}. {}. {}, \
             and overwrote the block.",
            showing.describe(),
            describe_load(console, "Its own was", victim),
            describe_load(console, "The other was", owner),
        );
        let finding = Finding::error(
            Code::PaletteClash,
            message,
            format!("{ADVICE} `palette N`."),
        );
        // One that is never shown may have been loaded for its colours.
        Some(
            finding
                .serious_if(owner.was_shown())
                .at(Some(Place::at(console, owner.caller))),
        )
    }
}

fn describe_load(console: &Console, subject: &str, load: &Load) -> String {
    let (first, last) = (load.tiles.start / 4, (load.tiles.end - 1) / 4);
    let place = Place::at(console, load.caller);
    format!("{subject} loaded into patterns {first}-{last} at {place}")
}
