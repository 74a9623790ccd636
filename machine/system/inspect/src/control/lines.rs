//! Steps by source line.
//!
//! Most calls are inlined, so a step cannot go by the stack pointer. It goes by the author's lines
//! that are under way: the running one, and each whose call, real or inlined, led to it.

use x4k_cart::debug::OriginId;
use x4k_console::Console;

use super::{Stride, Trigger};
use crate::past::next_instruction;
use crate::place::Place;

/// A line of the author's that is under way.
#[derive(Clone, Copy, Debug)]
pub(super) struct Level {
    address: u32,
    origin: OriginId,
    /// As indices into the source map.
    function: u32,
    file: u32,
    line: u32,
}

impl PartialEq for Level {
    fn eq(&self, other: &Self) -> bool {
        (self.function, self.file, self.line) == (other.function, other.file, other.line)
    }
}

impl Level {
    pub fn place(&self, console: &Console) -> Place {
        let position = (console.cartridge().debug.sources.positions(self.origin)).next();
        Place::of_position(console, self.address, position)
    }
}

/// Innermost first.
fn levels_at(console: &Console, address: u32) -> impl Iterator<Item = Level> {
    let debug = &console.cartridge().debug;
    let row = (debug.row_at(address)).filter(|_| console.layout().program.contains(&address));
    let innermost = row.and_then(|row| row.origin);
    let lookup = |id: OriginId| Some((id, debug.sources.origins.get(id.0 as usize)?));
    // The positions end where a damaged table would go round for ever.
    let count = innermost.map_or(0, |origin| debug.sources.positions(origin).count());
    std::iter::successors(innermost.and_then(lookup), move |(_, origin)| {
        lookup(origin.inlined_at?)
    })
    .take(count)
    .filter(|(_, origin)| {
        let file = debug.sources.files.get(origin.file as usize);
        file.is_some_and(|file| !file.is_library)
    })
    .map(move |(id, origin)| Level {
        address,
        origin: id,
        function: origin.function,
        file: origin.file,
        line: origin.line,
    })
}

/// Outermost first.
pub(super) fn levels(console: &Console) -> Vec<Level> {
    let sites = console.call_sites();
    let mut levels = Vec::from_iter(sites.flat_map(|(address, _)| levels_at(console, address)));
    levels.reverse();
    levels
}

fn is_in_authors_code(console: &Console) -> bool {
    next_instruction(console).is_some_and(|address| levels_at(console, address).next().is_some())
}

/// A step by line, and where it began.
#[derive(Clone, Debug)]
pub(super) struct LineStep {
    stride: Stride,
    from: Vec<Level>,
    stack_pointer: u32,
    /// It began in the firmware or a library, so the way out leads back to the same line.
    began_outside: bool,
}

/// Where a step by line has got to.
#[derive(Clone, PartialEq)]
pub(super) struct Landing {
    /// Without the inlined calls that a step over has not entered yet, though their code is next.
    pub levels: Vec<Level>,
    pub is_beyond_start: bool,
}

impl LineStep {
    /// `depth` is how many of the levels the user is shown.
    pub fn new(stride: Stride, console: &Console, depth: usize) -> Self {
        let mut from = levels(console);
        from.truncate(depth);
        Self {
            stride,
            from,
            stack_pointer: console.cpu().a[7],
            began_outside: !is_in_authors_code(console),
        }
    }

    /// None outside the author's code, and in a handler that has interrupted a step over or out.
    pub fn landing(&self, console: &Console) -> Option<Landing> {
        let mut levels = is_in_authors_code(console).then(|| levels(console))?;
        let from = &self.from;
        let shared = (from.iter().zip(&levels))
            .take_while(|(a, b)| a == b)
            .count();
        let root = |levels: &[Level]| levels.first().map(|level| level.function);
        let is_interrupting = !from.is_empty()
            && root(from) != root(&levels)
            && console.cpu().a[7] < self.stack_pointer;
        let (is_beyond_start, depth) = match self.stride {
            _ if from.is_empty() => (true, levels.len()),
            Stride::Into => (levels != *from, shared + 1),
            _ if is_interrupting => return None,
            Stride::Out if self.began_outside => (true, (shared + 1).min(from.len())),
            Stride::Out => (
                shared + 1 < from.len() || levels.len() < from.len(),
                shared + 1,
            ),
            _ => (shared < from.len(), (shared + 1).min(from.len())),
        };
        levels.truncate(depth);
        Some(Landing {
            levels,
            is_beyond_start,
        })
    }
}

/// How many of the `levels` lead to this line, if it is among them.
pub(super) fn depth_of(
    file: &str,
    line: u32,
    levels: &[Level],
    console: &Console,
) -> Option<usize> {
    let files = &console.cartridge().debug.sources.files;
    let is_it = |level: &Level| level.line == line && files[level.file as usize].path == file;
    Some(levels.iter().rposition(is_it)? + 1)
}

/// One run through the lines that were under way at a halt. The optimiser may have spread a line
/// over several stretches of code, and its breakpoint should not halt at each.
#[derive(Clone, Debug)]
pub(super) struct Visit {
    levels: Vec<Level>,
    stack_pointer: u32,
    /// The last instruction of this call, and the last moment, that were seen.
    address: u32,
    clock: u64,
}

impl Visit {
    pub fn new(console: &Console) -> Option<Self> {
        Some(Self {
            address: next_instruction(console).filter(|_| is_in_authors_code(console))?,
            levels: levels(console),
            stack_pointer: console.cpu().a[7],
            clock: console.clock(),
        })
    }

    /// Takes in the step that began at `clock`. A jump backwards or a return ends the visit.
    pub fn has_ended(&mut self, clock: u64, console: &Console) -> bool {
        let stack_pointer = console.cpu().a[7];
        let here = next_instruction(console).filter(|_| stack_pointer == self.stack_pointer);
        let has_looped = here.is_some_and(|here| here < std::mem::replace(&mut self.address, here));
        let has_jumped_in_time = std::mem::replace(&mut self.clock, console.clock()) != clock;
        has_looped || has_jumped_in_time || stack_pointer > self.stack_pointer
    }

    pub fn covers(&self, trigger: &Trigger, console: &Console) -> bool {
        let Trigger::Line { file, line } = trigger else {
            return false;
        };
        let here = levels(console);
        depth_of(file, *line, &here, console).is_some_and(|it| self.levels.starts_with(&here[..it]))
    }
}
