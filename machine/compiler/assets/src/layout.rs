//! Automatic placement: finding free patterns and palette blocks for a build's sheets and maps.
//!
//! Macros are expanded one by one, so an automatic asset is placed among those seen so far. If a
//! later one with a fixed place lands on it, the build is repeated with all of them known.

use crate::options::Options;
use crate::{Expansion, PatternUse};
use std::ops::Range;

/// No released project could name these, so none is moved by their being automatic.
const EDITOR_ENDINGS: [&str; 6] = ["aseprite", "ase", "json", "tmx", "tmj", "ldtk"];
/// Planning takes time by the cube of this.
const MAX_ASSETS: usize = 512;
const TILE_BYTES: usize = 32;
const PATTERN_BYTES: usize = 128;
/// Where the 8x8 tiles end, and where the front plane's cells begin.
const TILES_END: usize = 256 * TILE_BYTES;
const PATTERNS_END: usize = 192 * PATTERN_BYTES;
const BLOCKS: usize = 16;
/// In a converted set, the colours follow the header.
const COLOURS_OFFSET: usize = 16;
const BLOCK_BYTES: usize = 32;

pub(crate) fn is_editor_file(path: &str) -> bool {
    let ending = path.rsplit_once('.').map_or("", |parts| parts.1);
    (EDITOR_ENDINGS.iter()).any(|known| known.eq_ignore_ascii_case(ending))
}

/// What the options `auto` and `group NAME` ask for.
#[derive(Default)]
pub(crate) struct Request {
    group: Option<String>,
}

impl Request {
    pub fn take(options: &mut Options) -> Option<Self> {
        let (is_automatic, group) = (options.flag("auto"), options.value("group", "NAME"));
        (is_automatic || group.is_some()).then_some(Self { group })
    }
}

/// What one asset needs of pattern RAM, or of the palette blocks.
struct Need {
    /// Where it goes if it is not moved.
    unmoved: Range<usize>,
    is_movable: bool,
    /// It starts at a multiple of this, and not at 0: pattern 0 stays blank, and block 0 is the
    /// text plane's.
    unit: usize,
    end: usize,
    /// Needs with the same key start at the same place.
    key: Option<Key>,
}

#[derive(PartialEq)]
enum Key {
    Group(String),
    Colours(Vec<u8>),
}

struct Asset {
    /// The macro's name and arguments.
    call: Vec<String>,
    patterns: Need,
    palettes: Need,
    /// The place that this pass has given it.
    given: Option<Place>,
}

/// An offset into pattern RAM, and a palette block.
type Place = (usize, usize);

/// The places of one build's sheets and maps.
#[derive(Default)]
pub struct Layout {
    assets: Vec<Asset>,
}

impl Layout {
    /// Expands the macro `name` through `convert`, adding the `at` and `palette` options that are
    /// left to us.
    pub fn expand(
        &mut self,
        name: &str,
        arguments: &[&str],
        mut convert: impl FnMut(&[&str]) -> Result<Expansion, String>,
    ) -> Result<Expansion, String> {
        let unmoved = convert(arguments)?;
        let Some(used) = &unmoved.pattern_use else {
            return Ok(unmoved);
        };
        let (path, list) = (arguments[0], arguments.get(1).copied().unwrap_or(""));
        let call = Vec::from([name, path, list].map(str::to_owned));
        let known = self.assets.iter().position(|asset| asset.call == call);
        let index = known.unwrap_or(self.assets.len());
        if known.is_none() {
            self.assets.push(Asset::new(call, used, &unmoved.bytes));
        }
        if !self.assets[index].is_movable() {
            return Ok(unmoved);
        }

        let given = self.assets[index].given;
        let (offset, block) = given.map_or_else(|| self.plan().map(|plan| plan[index]), Ok)?;
        let asset = &mut self.assets[index];
        asset.given = Some((offset, block));
        let mut list = list.to_owned();
        if asset.patterns.is_movable {
            list += &format!(", at {}", offset / asset.patterns.unit);
        }
        if asset.palettes.is_movable {
            list += &format!(", palette {block}");
        }
        convert(&[path, &list])
    }

    /// Ends a pass over the source, and says whether its places stand. If not, build again.
    pub fn settle(&mut self) -> bool {
        let given = Vec::from_iter(self.assets.iter_mut().map(|asset| asset.given.take()));
        let stands =
            |(given, planned): (&Option<Place>, Place)| given.is_none_or(|it| it == planned);
        given.iter().all(Option::is_none)
            || (self.plan()).is_ok_and(|plan| given.iter().zip(plan).all(stands))
    }

    fn plan(&self) -> Result<Vec<Place>, String> {
        if self.assets.len() > MAX_ASSETS {
            return Err(format!(
                "automatic placement takes at most {MAX_ASSETS} sheets and maps"
            ));
        }
        let patterns = Vec::from_iter(self.assets.iter().map(|asset| &asset.patterns));
        let palettes = Vec::from_iter(self.assets.iter().map(|asset| &asset.palettes));
        let offsets = first_fit(&patterns).map_err(|index| {
            let advice = "or keep fewer of a sheet's frames loaded with `stream N`";
            self.no_room(&patterns, index, ("patterns", PATTERN_BYTES), advice)
        })?;
        let blocks = first_fit(&palettes).map_err(|index| {
            let advice = "or draw several in one indexed palette, which they then share";
            self.no_room(&palettes, index, ("palette blocks", 1), advice)
        })?;
        Ok(offsets.into_iter().zip(blocks).collect())
    }

    fn no_room(&self, needs: &[&Need], index: usize, unit: (&str, usize), advice: &str) -> String {
        let amount = |index: usize| needs[index].unmoved.len().div_ceil(unit.1);
        let others = (0..needs.len()).filter(|&other| other != index);
        let others =
            others.map(|other| format!("{} {}", self.assets[other].call[1], amount(other)));
        format!(
            "{}: there is no room for its {} {} (the others take: {}); give those that are never \
             loaded together the same `group NAME`, {advice}",
            self.assets[index].call[1],
            amount(index),
            unit.0,
            Vec::from_iter(others).join(", "),
        )
    }
}

impl Asset {
    fn new(call: Vec<String>, used: &PatternUse, bytes: &[u8]) -> Self {
        let mut options = Options::parse(&call[2]);
        let request = Request::take(&mut options);
        let is_automatic = request.is_some() || is_editor_file(&call[1]);
        let mut is_left_to_us = |name| is_automatic && options.value(name, "").is_none();
        let group = request.unwrap_or_default().group;
        let colours = bytes
            .iter()
            .skip(COLOURS_OFFSET)
            .take(used.palettes.len() * BLOCK_BYTES);
        // Without `at` it starts at cell 1, which tells the size of its cells.
        let (unit, end) = match used.bytes.start {
            TILE_BYTES => (TILE_BYTES, TILES_END),
            _ => (PATTERN_BYTES, PATTERNS_END),
        };
        Self {
            patterns: Need {
                unmoved: used.bytes.clone(),
                is_movable: is_left_to_us("at"),
                unit,
                end,
                key: group.clone().map(Key::Group),
            },
            palettes: Need {
                unmoved: used.palettes.clone(),
                is_movable: is_left_to_us("palette"),
                unit: 1,
                end: BLOCKS,
                key: Some(
                    group.map_or_else(|| Key::Colours(colours.copied().collect()), Key::Group),
                ),
            },
            call,
            given: None,
        }
    }

    fn is_movable(&self) -> bool {
        self.patterns.is_movable || self.palettes.is_movable
    }
}

/// Gives each movable need the lowest place that is free, those with the least choice first.
/// Fails with the index of one that finds none.
fn first_fit(needs: &[&Need]) -> Result<Vec<usize>, usize> {
    let (mut movable, fixed): (Vec<usize>, Vec<usize>) =
        (0..needs.len()).partition(|&index| needs[index].is_movable);
    let mut taken = Vec::from_iter(fixed.iter().map(|&index| needs[index].unmoved.clone()));
    let mut starts = Vec::from_iter(needs.iter().map(|need| need.unmoved.start));
    movable.sort_by_key(|&index| needs[index].end);

    while let Some(&leader) = movable.first() {
        let Need { unit, end, key, .. } = needs[leader];
        let is_fellow = |&index: &usize| {
            index == leader
                || key.is_some() && (&needs[index].key, needs[index].unit) == (key, *unit)
        };
        let fellows: Vec<usize>;
        (fellows, movable) = movable.into_iter().partition(is_fellow);
        let length_of = |&index: &usize| needs[index].unmoved.len();
        let largest = fellows
            .iter()
            .copied()
            .max_by_key(length_of)
            .unwrap_or(leader);
        let is_free = |place: &Range<usize>| {
            let is_apart =
                |other: &Range<usize>| other.end <= place.start || place.end <= other.start;
            place.end <= *end && taken.iter().all(is_apart)
        };
        let places = (*unit..*end)
            .step_by(*unit)
            .map(|start| start..start + length_of(&largest));
        let place = places.into_iter().find(is_free).ok_or(largest)?;
        fellows
            .iter()
            .for_each(|&index| starts[index] = place.start);
        taken.push(place);
    }
    Ok(starts)
}
