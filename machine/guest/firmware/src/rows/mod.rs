//! Per-line effects: tables that the raster interrupt copies to registers, a row at a time.
//!
//! The program lends the memory, which holds two buffers: the interrupt reads one while the next
//! frame's is filled. A buffer is a column of raster lines, then a column of values for each
//! register. Every register is written in every *slot* from the top of the highest table to one
//! past the bottom of the lowest, so a column is padded with the register's usual value.
//!
//! The raster signal has no edge between one line and the next. So where a slot is one line, the
//! interrupts come in pairs, as the signal falls and as it rises, and a first column of values
//! for the MFP's AER chooses the edge.

mod interrupts;

use crate::global::Global;
use crate::video::{layers, mode, palettes};
use crate::{handlers, memory, system};
use x4k_sdk::registers::crtc;
use x4k_sdk::registers::mfp::{self, Channel};
use x4k_sdk::{Colour, status};

const MOST_TABLES: u8 = 6;
const MOST_COLUMNS: usize = MOST_TABLES as usize + 1;
const MOST_ROWS: i16 = 512;
/// The words in a column: a slot for each row, one above for BG planes, and two below.
const SLOTS: usize = MOST_ROWS as usize + 3;
const BUFFER_WORDS: usize = (1 + MOST_COLUMNS) * SLOTS;
const _: () = assert!(2 * BUFFER_WORDS <= x4k_sdk::rows::MEMORY_WORDS);

const RASTER_PIN: u8 = 1 << 6;

/// Where a register's value comes from on the rows that its table leaves out.
#[derive(Clone, Copy, PartialEq)]
#[repr(u8)]
enum Usual {
    Fixed,
    X,
    Y,
}

#[derive(Clone, Copy)]
struct Column {
    /// The slots that its table covers.
    top: u16,
    bottom: u16,
    padding: u16,
    usual: Usual,
    layer: u8,
    /// The next buffer has a new table for it.
    is_new: bool,
    /// Only the buffer that is shown has its table.
    is_stale: bool,
}

impl Column {
    const fn new(usual: Usual, layer: u8) -> Self {
        Self {
            top: 0,
            bottom: 0,
            padding: 0,
            usual,
            layer,
            is_new: false,
            is_stale: false,
        }
    }

    fn is_plane(&self) -> bool {
        self.layer >= layers::FIRST_PLANE
    }

    fn usual_value(&self) -> u16 {
        match self.usual {
            Usual::Fixed => self.padding,
            Usual::X => (layers::next_position(self.layer) >> 16) as u16,
            Usual::Y => layers::next_position(self.layer) as u16,
        }
    }
}

/// The slots that a buffer's column of lines leads through.
#[derive(Clone, Copy, PartialEq)]
struct Span {
    top: u16,
    bottom: u16,
    first_line: u16,
}

const NO_SPAN: Span = Span {
    top: 0,
    bottom: 0,
    first_line: 0,
};

static COLUMNS: Global<[Column; MOST_COLUMNS]> =
    Global::new([Column::new(Usual::Fixed, 0); MOST_COLUMNS]);
static REGISTERS: Global<[usize; MOST_COLUMNS]> = Global::new([0; MOST_COLUMNS]);
static COUNT: Global<u8> = Global::new(0);
static HAS_PLANES: Global<bool> = Global::new(false);
/// The interrupt handler that suits the columns.
static HANDLER: Global<Option<fn()>> = Global::new(None);
static NEXT_BUFFER: Global<*mut u16> = Global::new(core::ptr::null_mut());
static SHOWN_BUFFER: Global<*mut u16> = Global::new(core::ptr::null_mut());
static NEXT_SPAN: Global<Span> = Global::new(NO_SPAN);
static SHOWN_SPAN: Global<Span> = Global::new(NO_SPAN);
static HAS_CHANGED: Global<bool> = Global::new(false);

/// # Safety
///
/// Nothing else may use `memory`, which has the SDK's `MEMORY_WORDS`, until [`stop_rows`].
pub unsafe fn scroll_rows_x(memory: *mut u16, layer: u8, top: i16, xs: &[i16]) {
    begin(memory);
    layers::for_each_scroll_pair(layer, |pair| {
        let column = Column::new(Usual::X, layer);
        // SAFETY: the caller's promise.
        unsafe { give(pair.cast(), column, top, xs.as_ptr().cast(), xs.len()) };
    });
}

/// # Safety
///
/// As for [`scroll_rows_x`].
pub unsafe fn scroll_rows_y(memory: *mut u16, plane: u8, top: i16, ys: &[i16]) {
    begin(memory);
    let layer = layers::FIRST_PLANE + (plane & 1);
    layers::for_each_scroll_pair(layer, |pair| {
        let (register, column) = (
            pair.cast::<u16>().wrapping_add(1),
            Column::new(Usual::Y, layer),
        );
        // SAFETY: the caller's promise.
        unsafe { give(register, column, top, ys.as_ptr().cast(), ys.len()) };
    });
}

/// # Safety
///
/// As for [`scroll_rows_x`].
pub unsafe fn colour_rows(memory: *mut u16, block: u8, index: u8, top: i16, colours: &[Colour]) {
    begin(memory);
    let entry = palettes::entry(block, index as u16);
    let column = Column {
        padding: entry.read(),
        ..Column::new(Usual::Fixed, 0)
    };
    // SAFETY: the caller's promise.
    unsafe {
        give(
            entry.as_ptr(),
            column,
            top,
            colours.as_ptr().cast(),
            colours.len(),
        )
    };
}

pub fn stop_rows() {
    if !are_in_use() {
        return;
    }
    let count = COUNT.replace(0);
    handlers::stop_raster();
    for index in 0..count as usize {
        let register = REGISTERS.at(index) as *mut u16;
        // SAFETY: it is a register.
        unsafe { register.write_volatile(COLUMNS.at(index).usual_value()) };
    }
}

#[inline(always)]
pub(crate) fn are_in_use() -> bool {
    COUNT.get() != 0
}

#[inline(always)]
fn begin(memory: *mut u16) {
    if !are_in_use() {
        take_over(memory);
    }
}

#[inline(never)]
fn take_over(memory: *mut u16) {
    handlers::stop_raster();
    NEXT_BUFFER.set(memory);
    SHOWN_BUFFER.set(memory.wrapping_add(BUFFER_WORDS));
    NEXT_SPAN.set(NO_SPAN);
    SHOWN_SPAN.set(NO_SPAN);
    HAS_PLANES.set(false);
    interrupts::COUNT.set(0);
    if !mode::is_doubled() {
        let edges = Column {
            padding: mfp::ACTIVE_EDGE.read().into(),
            ..Column::new(Usual::Fixed, 0)
        };
        column_for(mfp::ACTIVE_EDGE.as_ptr().wrapping_sub(1).cast(), edges);
    }
}

#[inline(always)]
fn values_of(buffer: *mut u16, column: u8) -> *mut u16 {
    buffer.wrapping_add(((1 + column as u16) * SLOTS as u16) as usize)
}

/// # Safety
///
/// No other reference to the columns may be in use.
#[inline(always)]
unsafe fn columns() -> &'static mut [Column] {
    // SAFETY: no interrupt touches them, and the count is within the array.
    unsafe { core::slice::from_raw_parts_mut(COLUMNS.as_ptr().cast(), COUNT.get() as usize) }
}

/// The number of a register's column, which is `new` if it had none.
fn column_for(register: *mut u16, new: Column) -> u8 {
    let count = COUNT.get();
    let known = (0..count).find(|&index| REGISTERS.at(index as usize) == register as usize);
    known.unwrap_or_else(|| {
        assert!(
            count < MOST_TABLES + !mode::is_doubled() as u8,
            "more than 6 tables of per-line effects are in use"
        );
        REGISTERS.put(count as usize, register as usize);
        COLUMNS.put(count as usize, new);
        HAS_PLANES.set(HAS_PLANES.get() || new.is_plane());
        HANDLER.set(None);
        COUNT.set(count + 1);
        count
    })
}

/// Copies the part of a table that is on the screen to the next buffer.
#[inline(never)]
unsafe fn give(register: *mut u16, new: Column, top: i16, values: *const u16, length: usize) {
    let index = column_for(register, new);
    let height = status::SCREEN_HEIGHT.read().clamp(0, MOST_ROWS);
    let end = top as i32 + length.min(u16::MAX as usize) as i32;
    let first = top.clamp(0, height) as u16;
    let end = end.clamp(first as i32, height as i32) as u16;
    let values = values.wrapping_add(first.wrapping_sub(top as u16) as usize);
    // A BG plane is drawn a line ahead, which is a whole slot unless rows are doubled.
    let above = (mode::is_doubled() || !new.is_plane()) as u16;
    let to = values_of(NEXT_BUFFER.get(), index);
    // SAFETY: the rows are within both the table and the column.
    unsafe {
        let column = columns().get_unchecked_mut(index as usize);
        column.is_new = true;
        if mode::is_interlaced() {
            // A slot is a line, which is a pair of rows.
            (column.top, column.bottom) = (first / 2 + above, end / 2 + above);
            for line in 0..(column.bottom - column.top) as usize {
                *to.add(column.top as usize + line) = *values.add(2 * line);
            }
        } else {
            (column.top, column.bottom) = (first + above, end + above);
            memory::copy_words(values, to.add(column.top as usize), end - first);
        }
    }
    HAS_CHANGED.set(true);
}

/// Completes the next buffer, at the end of the game's frame.
#[inline(never)]
pub(crate) fn finish_buffer() {
    // SAFETY: this is the only reference.
    let columns = unsafe { columns() };
    let (mut top, mut bottom) = (u16::MAX, 0);
    for column in columns.iter_mut() {
        let usual = column.usual_value();
        if core::mem::replace(&mut column.padding, usual) != usual {
            HAS_CHANGED.set(true);
        }
        if column.top != column.bottom {
            (top, bottom) = (top.min(column.top), bottom.max(column.bottom));
        }
    }
    if !HAS_CHANGED.get() {
        return;
    }
    if HANDLER.get().is_none() {
        HANDLER.set(Some(interrupts::choose(columns)));
    }
    if top > bottom {
        return NEXT_SPAN.set(NO_SPAN);
    }
    // The slots from `top` to `bottom` inclusive must pair off, and the edges are not padded.
    let edges = !mode::is_doubled() as u8;
    bottom += !(bottom - top) & edges as u16;
    let before = |buffer: *mut u16| buffer.wrapping_add(if edges == 0 { 0 } else { SLOTS });
    let (mut next, mut shown) = (before(NEXT_BUFFER.get()), before(SHOWN_BUFFER.get()));
    for column in &mut columns[edges as usize..] {
        (next, shown) = (next.wrapping_add(SLOTS), shown.wrapping_add(SLOTS));
        // SAFETY: every slot is within its column.
        unsafe { complete(column, next, shown, top, bottom) };
    }
    link_lines(top, bottom);
}

#[inline(always)]
unsafe fn complete(column: &mut Column, next: *mut u16, shown: *const u16, top: u16, bottom: u16) {
    let start = column.top.clamp(top, bottom) as usize;
    let length = column.bottom - column.top;
    // SAFETY: the caller's slots are within the column, and include its table.
    unsafe {
        if column.is_stale && !column.is_new {
            memory::copy_words(shown.add(start), next.add(start), length);
        }
        if length != bottom - top {
            let end = start as u16 + length;
            memory::fill_words(next.add(top as usize), start as u16 - top, column.padding);
            memory::fill_words(next.add(end as usize), bottom - end, column.padding);
        }
        *next.add(bottom as usize) = column.padding;
    }
    (column.is_stale, column.is_new) = (column.is_new, false);
}

/// Whether a slot's interrupt comes on the line before its row, rather than on the row's first.
/// A doubled row is taken from its second line, but by then a BG plane has been drawn.
fn comes_a_line_early() -> bool {
    HAS_PLANES.get() || !mode::is_doubled()
}

/// Gives each slot the raster line of the one below.
fn link_lines(top: u16, bottom: u16) {
    let step = 1 + mode::is_doubled() as u16;
    let lines_down = ((top as i16 - 1) << (step - 1)) - comes_a_line_early() as i16;
    let first_line = mode::line_of_row(0).wrapping_add(lines_down as u16);
    let span = Span {
        top,
        bottom,
        first_line,
    };
    if NEXT_SPAN.replace(span) == span {
        return;
    }
    let mut slot = NEXT_BUFFER.get().wrapping_add(top as usize);
    let falling = COLUMNS.at(0).padding;
    // SAFETY: the slots are within the columns.
    unsafe {
        for index in 0..=bottom - top {
            if mode::is_doubled() {
                *slot = first_line.wrapping_add(2 * index + 2);
            } else {
                *slot = first_line.wrapping_add((index | 1) + 1);
                *slot.add(SLOTS) = falling | if index & 1 == 0 { RASTER_PIN as u16 } else { 0 };
            }
            slot = slot.add(1);
        }
        *slot.sub(1) = handlers::NO_RASTER_LINE;
    }
}

/// In the vertical blank, sets the interrupt going again: on the next buffer, if it is finished.
#[inline(never)]
pub(crate) fn restart(is_finished: bool) {
    if is_finished && HAS_CHANGED.replace(false) {
        SHOWN_BUFFER.set(NEXT_BUFFER.replace(SHOWN_BUFFER.get()));
        SHOWN_SPAN.set(NEXT_SPAN.replace(SHOWN_SPAN.get()));
        if interrupts::COUNT.replace(COUNT.get()) != COUNT.get()
            && let Some(handler) = HANDLER.get()
        {
            system::attach(Channel::Raster, handler);
        }
    }
    let span = SHOWN_SPAN.get();
    if span.bottom != 0 {
        if !mode::is_doubled() {
            // A missed row may have left a pair unfinished.
            mfp::ACTIVE_EDGE.clear_bits(RASTER_PIN);
        }
        interrupts::SLOT.set(SHOWN_BUFFER.get().wrapping_add(span.top as usize));
        crtc::RASTER_LINE.write(span.first_line);
    }
}
