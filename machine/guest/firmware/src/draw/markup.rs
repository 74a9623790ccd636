//! Drawing a compiled `Text`: UTF-8 with control bytes for positions, styles, shapes and fields.

use super::{cursor, font, pen, shapes, surface};
use crate::global::Global;
use crate::system;
use x4k_sdk::formats::markup as control;
use x4k_sdk::status;

const FIELD_WIDTH: u8 = control::ZERO_PADDED - 1;
/// A blinking text is erased while this bit of the frame count is set.
const BLINK_BIT: u16 = 32;

/// The first byte of a compiled text.
#[repr(transparent)]
pub struct Markup(u8);

/// The operand of the field at which the last text stopped, if it did.
static OPEN_FIELD: Global<Reader> = Global::new(Reader::NOWHERE);
static ORIGIN_X: Global<i16> = Global::new(0);
static ORIGIN_Y: Global<i16> = Global::new(0);

#[derive(Clone, Copy)]
struct Reader(*const u8);

impl Reader {
    const NOWHERE: Self = Self(core::ptr::null());

    fn new(text: &Markup) -> Self {
        Self(text as *const Markup as *const u8)
    }

    #[inline(always)]
    fn byte(&mut self) -> u8 {
        // SAFETY: a text has all its operands and ends in `END`, where every reader stops.
        let byte = unsafe { *self.0 };
        self.0 = self.0.wrapping_add(1);
        byte
    }

    #[inline(always)]
    fn word(&mut self) -> i16 {
        i16::from_be_bytes([self.byte(), self.byte()])
    }

    /// Finishes the character that starts with `first`. The fonts have none of four bytes.
    #[inline(always)]
    fn character(&mut self, first: u8) -> char {
        if first < 0x80 {
            return first as char;
        }
        let mut code = (first as u16 & 0x1F) << 6 | self.byte() as u16 & 0x3F;
        if first >= 0xE0 {
            code = code << 6 | self.byte() as u16 & 0x3F;
        }
        char::from_u32(code as u32).unwrap_or('\x7F')
    }

    #[inline(always)]
    fn skip_operands(&mut self, control: u8) {
        self.0 = self
            .0
            .wrapping_add(control::operand_bytes(control) as usize);
    }

    /// The width of the rest of the line. A field without a width counts as one place.
    #[inline(never)]
    fn line_width(mut self) -> i16 {
        let (mut font, mut scale) = (pen::get().font, pen::get().scale);
        let mut width = 0i16;
        loop {
            let dots = match self.byte() {
                control::END | control::AT | control::NEWLINE => return width,
                control::FIELD => font::width(' ', font) * places(self.byte()).max(1),
                control::FONT => {
                    font = self.byte();
                    0
                }
                control::SCALE => {
                    scale = self.byte();
                    0
                }
                control::PLAIN => {
                    (font, scale) = (pen::SMALL_FONT, 1);
                    0
                }
                first @ b' '.. => font::width(self.character(first), font),
                other => {
                    self.skip_operands(other);
                    0
                }
            };
            width = width.wrapping_add(dots * scale as i16);
        }
    }
}

fn places(format: u8) -> i16 {
    (format & FIELD_WIDTH) as i16
}

#[derive(Clone, Copy, PartialEq)]
enum Job {
    /// Draws up to a field, and leaves that open.
    Show,
    /// Draws the contents of a field.
    Insert,
    InsertLine,
    /// Covers letters with their paper.
    Erase,
    /// Erases what follows a shape: the paper has gone with it.
    EraseToClear,
}

#[inline(never)]
fn run(mut reader: Reader, mut job: Job) {
    loop {
        let erasing = matches!(job, Job::Erase | Job::EraseToClear);
        let start = reader;
        let byte = reader.byte();
        if byte >= b' ' || byte == control::FIELD && erasing {
            cursor::align(|| start.line_width().wrapping_add(width_after_field()));
            if byte == control::FIELD {
                blank(cursor::width_of(' ') * places(reader.byte()).max(1), job);
            } else if erasing {
                blank(cursor::width_of(reader.character(byte)), job);
            } else {
                cursor::put(reader.character(byte));
            }
            continue;
        }
        match byte {
            control::END => return,
            control::NEWLINE if job == Job::InsertLine => return,
            control::NEWLINE => cursor::new_line(),
            control::FIELD if job == Job::Show => return OPEN_FIELD.set(reader),
            control::AT => {
                let x = ORIGIN_X.get().wrapping_add(reader.word());
                cursor::move_to(x, ORIGIN_Y.get().wrapping_add(reader.word()));
            }
            control::INK..=control::TRANSPARENT => change_style(byte, reader.byte()),
            control::PLAIN => pen::set_plain_style(),
            control::SURFACE => pen::set_surface(reader.word() as u16),
            control::CLEAR if !erasing => surface::clear_surface(),
            control::FILL..=control::PANEL => {
                let shape = if erasing { control::ERASE } else { byte };
                draw_box(shape, reader.word(), reader.word());
                if erasing {
                    job = Job::EraseToClear;
                }
            }
            control::DISC => {
                let (x, y) = cursor::position();
                let colour = if erasing { 0 } else { pen::get().ink };
                shapes::fill_disc(x, y, reader.byte(), colour);
            }
            other => reader.skip_operands(other),
        }
    }
}

fn change_style(control: u8, value: u8) {
    pen::change(|pen| match control {
        control::INK => pen.ink = value as u16,
        control::PAPER => pen.paper = value,
        control::SHADOW => pen.shadow = value,
        control::FONT => pen.font = value,
        control::SCALE => pen.scale = value,
        control::GRADIENT => pen.gradient = value,
        control::ALIGN => pen.alignment = value,
        _ => pen.transparent = value != 0,
    });
}

fn draw_box(shape: u8, width: i16, height: i16) {
    let (x, y) = cursor::position();
    match shape {
        control::FILL => shapes::fill(x, y, width, height),
        control::OUTLINE => shapes::outline(x, y, width, height),
        control::PANEL => shapes::panel(x, y, width, height),
        _ => shapes::erase(x, y, width, height),
    }
}

/// Covers `width` dots of the line with paper.
fn blank(width: i16, job: Job) {
    let (pen, (x, y)) = (pen::get(), cursor::position());
    let has_paper = job != Job::EraseToClear && !pen.transparent;
    let colour = if has_paper { pen.paper as u16 } else { 0 };
    let height = font::height(pen.font) * pen.scale as i16;
    surface::fill(x, y, width, height, colour);
    cursor::advance(width);
}

pub(super) fn forget_fields() {
    OPEN_FIELD.set(Reader::NOWHERE);
}

/// The width of the line's rest, after the field that is being filled.
pub(super) fn width_after_field() -> i16 {
    let mut field = OPEN_FIELD.get();
    if field.0.is_null() {
        return 0;
    }
    field.byte();
    field.line_width()
}

/// Lets `draw` fill the open field, given its format, then goes on to the next field.
#[inline(always)]
pub(super) fn fill_field(draw: impl FnOnce(u8)) {
    let format = enter_field();
    let (start, _) = cursor::position();
    draw(format);
    leave_field(start, format);
}

fn enter_field() -> u8 {
    system::start();
    let mut field = OPEN_FIELD.get();
    let format = if field.0.is_null() { 0 } else { field.byte() };
    if places(format) != 0 {
        cursor::align(|| Reader(field.0.wrapping_sub(2)).line_width());
    }
    format
}

fn leave_field(start: i16, format: u8) {
    let mut field = OPEN_FIELD.replace(Reader::NOWHERE);
    if field.0.is_null() {
        return;
    }
    let used = cursor::position().0.wrapping_sub(start);
    let unused = (cursor::width_of(' ') * places(format)).wrapping_sub(used);
    if unused > 0 && places(format) != 0 {
        blank(unused, Job::Erase);
    }
    field.byte();
    run(field, Job::Show);
}

fn begin(x: i16, y: i16) {
    system::start();
    forget_fields();
    ORIGIN_X.set(x);
    ORIGIN_Y.set(y);
}

pub fn show_text(text: &Markup) {
    begin(0, 0);
    run(Reader::new(text), Job::Show);
}

pub fn show_text_at(x: i16, y: i16, text: &Markup) {
    begin(x, y);
    cursor::move_to(x, y);
    run(Reader::new(text), Job::Show);
}

pub fn erase_text(text: &Markup) {
    begin(0, 0);
    run(Reader::new(text), Job::Erase);
}

pub fn blink_text(text: &Markup) {
    if status::FRAME_COUNT.read() & BLINK_BIT == 0 {
        show_text(text);
    } else {
        erase_text(text);
    }
}

pub fn append_text(text: &Markup) {
    fill_field(|_| run(Reader::new(text), Job::Insert));
}

pub fn append_choice(list: &Markup, mut line: u8) {
    let mut reader = Reader::new(list);
    while line != 0 {
        match reader.byte() {
            control::END => return fill_field(|_| {}),
            control::NEWLINE => line -= 1,
            other => reader.skip_operands(other),
        }
    }
    fill_field(|_| run(reader, Job::InsertLine));
}
