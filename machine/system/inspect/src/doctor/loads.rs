//! Which sheet or map each part of pattern RAM, and each palette block, was loaded from.
//!
//! Only the writes are seen. A *load* is a firmware call that writes whole palette blocks and then
//! a run of patterns. Whatever is written in any other way is taken to be meant, and has no owner.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use x4k_console::{Event, EventKind};
use x4k_video::Target;

/// Pattern RAM is followed in tiles of 8x8.
const TILE_BYTES: usize = 32;
const TILES: usize = 1024;
/// The BG maps are the last two quarters of it.
pub const MAP_TILES: usize = TILES / 4;
const FIRST_SPRITE_COLOUR: usize = 256;

/// A load's place in the order of all the writes.
pub type LoadId = u64;

#[derive(Clone)]
pub struct Load {
    /// The program's call.
    pub caller: u32,
    pub tiles: Range<usize>,
    pub blocks: Range<usize>,
    /// The same call went on to fill a BG plane, so it is a map.
    pub fills_plane: bool,
    pub was_shown_by_sprite: bool,
    pub was_shown_by_cell: bool,
}

/// A tile, or one colour of a block.
#[derive(Clone, Copy, Default)]
pub struct Slot {
    pub owner: Option<LoadId>,
    /// The owner before that.
    previous: Option<LoadId>,
    /// The last load that had something else here.
    pub victim: Option<LoadId>,
    /// The call that overwrote the victim by emptying a BG plane.
    pub emptied_by: Option<u32>,
    pub written_at: u64,
}

impl Slot {
    fn write(&mut self, owner: Option<LoadId>, is_changed: bool, now: u64) {
        if self.owner != owner {
            self.previous = std::mem::replace(&mut self.owner, owner);
        }
        match owner {
            Some(_) if is_changed || self.emptied_by.is_some() => {
                (self.victim, self.emptied_by) = (self.previous, None);
            }
            None if self.emptied_by.is_none() => self.victim = None,
            _ => {}
        }
        self.written_at = now;
    }
}

/// What the call that wrote last has been doing.
#[derive(Clone, Default)]
enum Run {
    #[default]
    Other,
    /// The colours that it has set, and whether each was changed.
    Colours(usize, Vec<bool>),
    Load(LoadId),
    /// So many words of one value.
    Fill(u16, usize),
}

#[derive(Clone)]
pub struct Loads {
    pub loads: BTreeMap<LoadId, Load>,
    pub tiles: Vec<Slot>,
    pub colours: Vec<Slot>,
    /// Pattern RAM and the sprite palette, as last written.
    words: Vec<u16>,
    palette: [u16; 256],
    writes: u64,
    caller: Option<u32>,
    run: Run,
}

impl Default for Loads {
    fn default() -> Self {
        Self {
            loads: BTreeMap::new(),
            tiles: vec![Slot::default(); TILES],
            colours: vec![Slot::default(); 256],
            words: vec![0; TILES * TILE_BYTES / 2],
            palette: [0; 256],
            writes: 0,
            caller: None,
            run: Run::Other,
        }
    }
}

impl Loads {
    pub fn follow(&mut self, events: &[Event]) {
        let known = self.loads.len();
        for event in events {
            let EventKind::Write { address, value, .. } = event.kind else {
                continue;
            };
            match Target::at(address) {
                Some(Target::PaletteEntry(entry @ FIRST_SPRITE_COLOUR..)) => {
                    self.begin(event);
                    self.write_colour(entry - FIRST_SPRITE_COLOUR, value);
                }
                Some(Target::PatternRam { offset }) => {
                    self.begin(event);
                    self.write_pattern(offset, value);
                }
                _ => {}
            }
        }
        if self.loads.len() != known {
            let slots = self.tiles.iter().chain(&self.colours);
            let named = slots.flat_map(|slot| [slot.owner, slot.previous, slot.victim]);
            let named = BTreeSet::from_iter(named.flatten());
            self.loads.retain(|id, _| named.contains(id));
        }
    }

    fn begin(&mut self, event: &Event) {
        self.writes += 1;
        if std::mem::replace(&mut self.caller, event.caller) != event.caller {
            self.end_colours(None);
            self.run = Run::Other;
        }
    }

    /// A run of colours waits for its owner until it is known whether patterns follow it.
    fn end_colours(&mut self, owner: Option<LoadId>) {
        if let Run::Colours(first, changes) = &self.run {
            for (slot, &is_changed) in self.colours[*first..].iter_mut().zip(changes) {
                slot.write(owner, is_changed, self.writes);
            }
        }
    }

    fn write_colour(&mut self, entry: usize, value: u16) {
        let is_changed = std::mem::replace(&mut self.palette[entry], value) != value;
        match &mut self.run {
            Run::Colours(first, changes) if *first + changes.len() == entry => {
                changes.push(is_changed);
            }
            _ => {
                self.end_colours(None);
                self.run = Run::Colours(entry, vec![is_changed]);
            }
        }
    }

    fn write_pattern(&mut self, offset: usize, value: u16) {
        let tile = offset / TILE_BYTES;
        self.run = self.next_run(tile, value);
        let owner = match self.run {
            Run::Load(id) => Some(id),
            _ => None,
        };
        let is_changed = std::mem::replace(&mut self.words[offset / 2], value) != value;
        self.tiles[tile].write(owner, is_changed, self.writes);

        if matches!(self.run, Run::Fill(_, count) if count == MAP_TILES * TILE_BYTES / 2) {
            for slot in &mut self.tiles[tile / MAP_TILES * MAP_TILES..][..MAP_TILES] {
                (slot.victim, slot.emptied_by) = (slot.previous, self.caller);
            }
        }
    }

    fn next_run(&mut self, tile: usize, value: u16) -> Run {
        match self.run {
            Run::Colours(first, ref changes) => {
                let end = first + changes.len();
                // The firmware sets block 0 by itself, in whichever call starts it.
                let is_whole = first % 16 == 0 && end % 16 == 0 && end > 16;
                if let Some(caller) = self.caller.filter(|_| is_whole) {
                    let load = Load {
                        caller,
                        tiles: tile..tile + 1,
                        blocks: first / 16..end / 16,
                        fills_plane: false,
                        was_shown_by_sprite: false,
                        was_shown_by_cell: false,
                    };
                    self.loads.insert(self.writes, load);
                    self.end_colours(Some(self.writes));
                    return Run::Load(self.writes);
                }
                self.end_colours(None);
            }
            Run::Load(id) => {
                if let Some(load) = self.loads.get_mut(&id) {
                    if (load.tiles.end - 1..=load.tiles.end).contains(&tile) {
                        load.tiles.end = tile + 1;
                        return Run::Load(id);
                    }
                    load.fills_plane = tile >= 2 * MAP_TILES;
                }
            }
            Run::Fill(filler, count) if filler == value => return Run::Fill(value, count + 1),
            Run::Fill(..) | Run::Other => {}
        }
        Run::Fill(value, 1)
    }
}
