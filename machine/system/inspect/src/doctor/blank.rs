//! Why the screen is blank although the program has drawn something.

use x4k_video::{BgControl, Cell, Colour, Depth, Enable, GraphicLayout, Video, address};

use super::sprites::Viewport;
use super::{Code, Finding};
use crate::registers::CONTRAST_PORT;

/// A picture that was up for less than this was only a glimpse during set-up.
const GLIMPSE_FRAMES: u32 = 10;
/// A program that has stopped drawing for this long has finished trying.
const IDLE_FRAMES: u32 = 20;
/// Two seconds: longer than the pause between two scenes.
const IDLE_FRAMES_BETWEEN_SCENES: u32 = 110;
/// Five seconds: longer than any loading.
const LONG_FRAMES: u32 = 275;
/// Looking through VRAM takes a while, so a blank screen is looked into only so often.
const INTERVAL: u32 = 10;

#[derive(Clone, Default)]
pub(super) struct BlankWatch {
    shown_frames: u32,
    blank_frames: u32,
    idle_frames: u32,
    /// The video memories, as last looked at.
    memories: Vec<u8>,
    cause: Option<Finding>,
}

impl BlankWatch {
    pub fn check(&mut self, video: &Video) -> Option<Finding> {
        let pixels = video.picture().pixels();
        // Only a picture of one colour equals itself moved by a pixel.
        let is_blank = video.contrast() == 0 || pixels.starts_with(&pixels[1..]);
        // A layer that the inspector hides is no fault of the program's.
        if !is_blank || !video.hidden().is_empty() {
            *self = Self {
                shown_frames: self.shown_frames.saturating_add(1),
                ..Self::default()
            };
            return None;
        }
        self.blank_frames = self.blank_frames.saturating_add(1);
        if self.blank_frames.is_multiple_of(INTERVAL) {
            let memories = memories(video);
            self.idle_frames = if memories == self.memories {
                self.idle_frames.saturating_add(INTERVAL)
            } else {
                0
            };
            self.memories = memories;
            let patience = if self.shown_frames < GLIMPSE_FRAMES {
                IDLE_FRAMES
            } else {
                IDLE_FRAMES_BETWEEN_SCENES
            };
            let is_overdue = self.idle_frames >= patience || self.blank_frames >= LONG_FRAMES;
            self.cause = is_overdue.then(|| find_cause(video)).flatten();
        }
        self.cause.clone()
    }
}

fn memories(video: &Video) -> Vec<u8> {
    let [low, high] = video.graphics().byte_planes();
    [
        low,
        high,
        video.text().bytes(),
        video.sprites().pattern_ram(),
    ]
    .concat()
}

fn cause(reason: &str, fix: String, suspect: u32) -> Finding {
    let message = format!("The screen is blank: {reason}.");
    Finding::error(Code::NothingVisible, message, fix).suspecting([suspect])
}

fn find_cause(video: &Video) -> Option<Finding> {
    if video.contrast() == 0 {
        let fix = "Write 15 to $E8E001; in the SDK, `screen::fade_in()`.".to_owned();
        return Some(cause("the contrast is 0", fix, CONTRAST_PORT));
    }
    check_sprites(video)
        .or_else(|| check_text(video))
        .or_else(|| check_graphics(video))
}

/// A layer with something on it, whose bits in the video controller's R2 are clear.
fn switched_off(video: &Video, reason: &str, bits: u16) -> Finding {
    let wanted = video.controller().enable().bits() | bits;
    let fix = format!("Write ${wanted:04X} to the video controller's R2 ($E82600).");
    cause(
        &format!("{reason}, but the video controller does not show that layer"),
        fix,
        address::CONTROLLER_ENABLE,
    )
}

/// The finding if every palette entry in use is black.
fn black_palette(
    layer: &str,
    palette: u32,
    used: impl IntoIterator<Item = u8>,
    look_up: impl Fn(u8) -> Colour,
) -> Option<Finding> {
    let mut used = used.into_iter().peekable();
    let first = palette + 2 * u32::from(*used.peek()?);
    used.all(|index| look_up(index).channels() == [0; 3])
        .then(|| {
            let fix = format!("Load the palette. For example, $FFFE at ${first:06X} is white.");
            cause(
                &format!("every palette entry that {layer} use is black"),
                fix,
                first,
            )
        })
}

/// The palette entries that a sprite or a BG cell uses.
fn entries_of(video: &Video, cell: Cell, size: usize) -> impl Iterator<Item = u8> {
    (0..size * size)
        .filter_map(move |at| video.sprites().cell_dot(cell, size, at % size, at / size))
}

fn check_sprites(video: &Video) -> Option<Finding> {
    let (chip, viewport) = (video.sprites(), Viewport::of(video));
    let mut placed: Vec<_> = chip
        .sprites()
        .zip(0..)
        .filter(|(sprite, _)| viewport.shows(*sprite))
        .collect();
    placed.retain(|(sprite, _)| entries_of(video, sprite.cell, 16).next().is_some());
    let shown = placed
        .iter()
        .filter(|(sprite, _)| sprite.depth != Depth::Hidden);
    let mut used: Vec<u8> = shown
        .flat_map(|(sprite, _)| entries_of(video, sprite.cell, 16))
        .collect();
    for (map, rows, columns) in (0..2).filter_map(|bg| viewport.cells_of(video, bg)) {
        let cells = rows.iter().flat_map(|&row| {
            columns
                .iter()
                .map(move |&column| chip.map_cell(map, column, row))
        });
        used.extend(cells.flat_map(|cell| entries_of(video, cell, chip.mode().cell_size())));
    }

    if used.is_empty() {
        let (_, number) = placed.first()?;
        let priority = address::SPRITE_TABLE + 8 * number + 6;
        let reason =
            format!("sprite {number} is on the screen, but its priority is 0, which hides it");
        let finding = cause(
            &reason,
            format!("Write 3 to its fourth word (${priority:06X})."),
            priority,
        );
        Some(finding.suspecting([priority, priority - 6]))
    } else if !video.timing().mode().has_sprites() {
        let fix = "Use a mode in which bit 1 of R20 is clear.".to_owned();
        Some(cause(
            "there are no sprites or BG at the 768-dot and VGA clocks",
            fix,
            address::crtc_register(20),
        ))
    } else if !chip.control().contains(BgControl::DISPLAY) {
        let fix = format!(
            "Write ${:04X} to $EB0808.",
            (chip.control() | BgControl::DISPLAY).bits()
        );
        Some(cause(
            "sprites or BG are set up, but the sprite controller's display bit is clear",
            fix,
            address::BG_CONTROL,
        ))
    } else if !video.controller().enable().contains(Enable::SPRITES) {
        Some(switched_off(
            video,
            "sprites or BG are set up",
            Enable::SPRITES.bits(),
        ))
    } else {
        check_rank(video).or_else(|| {
            black_palette(
                "the sprites and BG",
                address::SPRITE_PALETTE,
                used,
                |index| video.palette().sprite(index),
            )
        })
    }
}

fn check_rank(video: &Video) -> Option<Finding> {
    (video.controller().priorities().graphic_rank() == 3).then(|| {
        let fix = "Write $06E4 to the video controller's R1 ($E82500).".to_owned();
        cause(
            "the graphics have rank 3, which hides text and sprites",
            fix,
            address::CONTROLLER_PRIORITIES,
        )
    })
}

fn picture_dots(video: &Video) -> impl Iterator<Item = (usize, usize)> + Clone {
    let (width, height) = video.timing().picture_size();
    (0..height).flat_map(move |y| (0..width).map(move |x| (x, y)))
}

fn check_text(video: &Video) -> Option<Finding> {
    video.text().bytes().iter().find(|&&byte| byte != 0)?;
    let scroll = video.crtc().text_scroll();
    let dots = picture_dots(video).map(|(x, y)| {
        video
            .text()
            .dot(x + usize::from(scroll.x), y + usize::from(scroll.y))
    });
    let mut used = dots.filter(|&dot| dot != 0).peekable();
    used.peek()?;
    if !video.controller().enable().contains(Enable::TEXT) {
        Some(switched_off(
            video,
            "the text plane is drawn on",
            Enable::TEXT.bits(),
        ))
    } else if video.crtc().text_is_storage() {
        let fix = format!("Write ${:04X} to R20.", video.crtc().register(20) & !0x1000);
        Some(cause(
            "bit 12 of R20 makes the text plane plain storage",
            fix,
            address::crtc_register(20),
        ))
    } else {
        check_rank(video).or_else(|| {
            black_palette(
                "the text plane's dots",
                address::SPRITE_PALETTE,
                used,
                |index| video.palette().sprite(index),
            )
        })
    }
}

fn check_graphics(video: &Video) -> Option<Finding> {
    video
        .graphics()
        .byte_planes()
        .iter()
        .flat_map(|plane| plane.iter())
        .find(|&&byte| byte != 0)?;
    let (controller, palette) = (video.controller(), video.palette());
    let layout = controller.graphic_layout();
    let values_of = |page: usize| {
        let scroll = video.crtc().graphic_scroll(page * 4 / layout.pages());
        let (left, top) = (usize::from(scroll.x), usize::from(scroll.y));
        picture_dots(video)
            .map(move |(x, y)| video.graphics().dot(layout, page, left + x, top + y))
            .filter(|&dot| dot != 0)
    };
    let drawn_on: Vec<usize> = (0..layout.pages())
        .filter(|&page| values_of(page).next().is_some())
        .collect();
    drawn_on.first()?;
    let is_shown = |page: &usize| {
        let at_depth = |depth: usize| {
            controller.priorities().page(depth * 4 / layout.pages()) * layout.pages() / 4
        };
        (0..layout.pages())
            .any(|depth| controller.shows_graphic_depth(depth) && at_depth(depth) == *page)
    };
    let mut values = drawn_on
        .iter()
        .copied()
        .filter(is_shown)
        .flat_map(values_of)
        .peekable();
    if values.peek().is_none() {
        let bits = if layout == GraphicLayout::Large {
            Enable::GRAPHICS_1024.bits()
        } else {
            0x0F
        };
        Some(switched_off(video, "a graphic page is drawn on", bits))
    } else if layout == GraphicLayout::Colours65536 {
        values.all(|value| palette.direct(value).0 == 0).then(|| {
            let fix =
                "Load the words $0001 $0001 $0203 $0203 ... $FEFF $FEFF at $E82000.".to_owned();
            cause(
                "65536 colours go through the graphic palette too, and it is black",
                fix,
                address::GRAPHIC_PALETTE,
            )
        })
    } else {
        let used = values.map(|value| value as u8);
        black_palette(
            "the graphic pages",
            address::GRAPHIC_PALETTE,
            used,
            |index| palette.graphic(index),
        )
    }
}
