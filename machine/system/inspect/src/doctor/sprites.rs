//! Checks of the sprite controller's state, and of how it agrees with the CRTC.

use x4k_video::{
    BgControl, Cell, Depth, DisplayMode, DotClass, Enable, LineClass, SPRITES_PER_LINE, Scan,
    Sprite, SpriteMode, Video, address,
};

use super::{Code, Finding};

/// How far the line buffer is erased in 256 mode.
const ERASED_WIDTH: i32 = 256;
/// The first 16x16 pattern that lies in a map. Each one after it is one row of a map.
const FIRST_MAP_PATTERN: usize = 128;
/// Bits that a map entry does not have.
const SPARE_CELL_BITS: u16 = 0x3000;

pub(super) fn sprites_are_shown(video: &Video) -> bool {
    video.sprites().control().contains(BgControl::DISPLAY)
        && video.controller().enable().contains(Enable::SPRITES)
        && video.timing().mode().has_sprites()
}

/// The part of the sprite screen that the picture shows, going by the sprites' own coordinates.
pub(super) struct Viewport {
    left: i32,
    width: i32,
    height: i32,
}

impl Viewport {
    pub fn of(video: &Video) -> Self {
        let (timing, mode) = (video.timing(), video.sprites().mode());
        let lines = timing.vertical().as_swept().visible;
        let height = lines * mode.rows_in_two_lines(&timing) / 2;
        Self {
            left: -mode.shift_in_dots(&timing),
            width: timing.picture_size().0 as i32,
            height,
        }
    }

    pub fn shows(&self, sprite: Sprite) -> bool {
        let (x, y) = sprite.position();
        (-15..self.width).contains(&(x - self.left)) && (-15..self.height).contains(&y)
    }

    /// The map that a BG plane shows, with the rows and the columns of it that are in view.
    pub fn cells_of(&self, video: &Video, bg: usize) -> Option<(usize, Vec<usize>, Vec<usize>)> {
        let chip = video.sprites();
        let (size, scroll) = (chip.mode().cell_size() as i32, chip.bg_scroll(bg));
        let span = |start: i32, length: i32| {
            let cells = start.div_euclid(size)..=(start + length - 1).div_euclid(size);
            cells
                .take(64)
                .map(|cell| cell.rem_euclid(64) as usize)
                .collect()
        };
        let rows = span(scroll.y.into(), self.height);
        Some((
            chip.shown_map(bg)?,
            rows,
            span(i32::from(scroll.x) + self.left, self.width),
        ))
    }
}

/// The sprites that are in view and not hidden, with their numbers.
pub(super) fn sprites_in_view(video: &Video) -> Vec<(usize, Sprite)> {
    let viewport = Viewport::of(video);
    let all = video.sprites().sprites().enumerate();
    all.filter(|(_, sprite)| sprite.depth != Depth::Hidden && viewport.shows(*sprite))
        .collect()
}

#[derive(Clone, Default)]
pub(super) struct SpriteWatch {
    /// A sprite, and its X, that went past dot 256 in 256 mode. The damage outlasts its visit.
    trespasser: Option<(usize, i32)>,
}

impl SpriteWatch {
    pub fn check(&mut self, video: &Video) -> Vec<Finding> {
        if !sprites_are_shown(video) {
            return Vec::new();
        }
        let sprites = sprites_in_view(video);
        let has_bg = (0..2).any(|bg| video.sprites().shown_map(bg).is_some());
        let is_used = has_bg
            || video
                .sprites()
                .sprites()
                .any(|sprite| sprite.depth != Depth::Hidden);
        let symptoms = [
            self.check_width(video, &sprites),
            check_origin(video).filter(|_| is_used),
            check_height(video).filter(|_| is_used),
            check_bg1(video),
            check_overlap(video, &sprites),
            check_load(video),
        ];
        symptoms.into_iter().flatten().collect()
    }

    fn check_width(&mut self, video: &Video, sprites: &[(usize, Sprite)]) -> Option<Finding> {
        let (mode, viewport) = (video.sprites().mode(), Viewport::of(video));
        if mode.cell_size() != 8 || viewport.width <= ERASED_WIDTH {
            self.trespasser = None;
            return None;
        }
        let trespasses = |sprite: &Sprite| {
            let mut columns = (0..16).filter(|column| {
                (ERASED_WIDTH..viewport.left + viewport.width)
                    .contains(&(sprite.position().0 + *column as i32))
            });
            columns
                .any(|x| (0..16).any(|y| video.sprites().cell_dot(sprite.cell, 16, x, y).is_some()))
        };
        let newcomer = || sprites.iter().find(|(_, sprite)| trespasses(sprite));
        self.trespasser = self
            .trespasser
            .or_else(|| newcomer().map(|(number, sprite)| (*number, sprite.position().0)));
        let (number, x) = self.trespasser?;
        let wide = DisplayMode::new(
            mode.resolution.high_frequency(),
            mode.resolution.line_class(),
            DotClass::Dots512,
        );
        let message = format!(
            "The sprite controller is in 256 mode (RES = ${:02X}) under a picture {} dots wide, and sprite \
             {number} at x = {x} reaches past dot 256. The controller erases its line buffer only that far, \
             so sprites leave streaks in the right-hand part.",
            mode.resolution.bits(),
            viewport.width,
        );
        let fix = format!(
            "Write ${:02X} to RES ($EB0810); in the SDK, `small_cells: false`. BG cells become 16x16, in one \
             plane. To keep 8x8 cells, keep sprites left of dot 256.",
            wide.bits(),
        );
        let suspects = [address::SPRITE_RESOLUTION, address::crtc_register(3)];
        Some(Finding::error(Code::SpriteWidthMismatch, message, fix).suspecting(suspects))
    }
}

fn check_origin(video: &Video) -> Option<Finding> {
    let (timing, mode) = (video.timing(), video.sprites().mode());
    let (dots, lines) = (mode.shift_in_dots(&timing), mode.shift_in_lines(&timing));
    let wanted = SpriteMode::matching(&timing);
    let (mut causes, mut fixes, mut suspects) = (Vec::new(), Vec::new(), Vec::new());
    if dots != 0 {
        let way = if dots < 0 { "left" } else { "right" };
        causes.push(format!(
            "{} dots {way}, because H-DISP is {} and not R02 + 4",
            dots.abs(),
            mode.h_disp
        ));
        fixes.push(format!("{} to H-DISP ($EB080C)", wanted.h_disp));
        suspects.extend([address::SPRITE_H_DISP, address::crtc_register(2)]);
    }
    if lines != 0 {
        let way = if lines < 0 { "up" } else { "down" };
        causes.push(format!(
            "{} lines {way}, because V-DISP is {} and not R06",
            lines.abs(),
            mode.v_disp
        ));
        fixes.push(format!("{} to V-DISP ($EB080E)", wanted.v_disp));
        suspects.extend([address::SPRITE_V_DISP, address::crtc_register(6)]);
    }
    suspects.first()?;
    let message = format!(
        "Sprites and BG are out of line with the other layers: moved {}.",
        causes.join(", and ")
    );
    let fix = if wanted.fits_registers() {
        format!("Write {}.", fixes.join(" and "))
    } else {
        "H-DISP holds at most 63 and V-DISP 255. Start the picture earlier: R02 up to 59, R06 up to 255.".to_owned()
    };
    // Several commercial games are out by one line.
    let serious = dots != 0 || lines.abs() > 1;
    Some(
        Finding::error(Code::SpriteOriginMismatch, message, fix)
            .serious_if(serious)
            .suspecting(suspects),
    )
}

fn check_height(video: &Video) -> Option<Finding> {
    let (crtc, own) = (video.timing().mode(), video.sprites().mode().resolution);
    let is_low = |mode: DisplayMode| mode.line_class() == LineClass::Lines256;
    let rows = |mode: SpriteMode| mode.rows_in_two_lines(&video.timing());
    let is_in_step = rows(video.sprites().mode()) == rows(SpriteMode::matching(&video.timing()));
    if is_in_step || crtc.high_frequency() && crtc.scan() == Scan::Interlaced {
        return None;
    }
    let (own_lines, crtc_lines) = (own.line_class(), crtc.line_class());
    let height = if is_low(own) { "twice" } else { "half" };
    let message = format!(
        "The sprite controller is set for {own_lines} and the CRTC for {crtc_lines}, so sprites and BG are \
         {height} as tall as the other layers."
    );
    let wanted = DisplayMode::new(crtc.high_frequency(), crtc_lines, own.dot_class());
    let fix = format!(
        "Unless that is meant, write ${:02X} to RES ($EB0810).",
        wanted.bits()
    );
    let suspects = [address::SPRITE_RESOLUTION, address::crtc_register(20)];
    Some(Finding::warning(Code::SpriteHeightMismatch, message, fix).suspecting(suspects))
}

fn check_bg1(video: &Video) -> Option<Finding> {
    let (control, mode) = (video.sprites().control(), video.sprites().mode());
    (control.contains(BgControl::BG1) && mode.cell_size() == 16).then(|| {
        let message = "BG1 is switched on, but with 16x16 cells there is only BG0, so it never shows.";
        let fix = format!(
            "Write ${:04X} to $EB0808 and draw on BG0. Or write ${:02X} to RES ($EB0810) for two planes of 8x8 \
             cells, which confines sprites to the first 256 dots.",
            (control - BgControl::BG1).bits(),
            mode.resolution.bits() & !3,
        );
        Finding::error(Code::Bg1LargeCells, message, fix).suspecting([address::BG_CONTROL])
    })
}

/// Rows of a map that are out of view may hold patterns, as they often do.
fn check_overlap(video: &Video, sprites: &[(usize, Sprite)]) -> Option<Finding> {
    let (chip, viewport) = (video.sprites(), Viewport::of(video));
    let mut in_view: Vec<(usize, Vec<Cell>)> = Vec::new();
    for (map, rows, columns) in (0..2).filter_map(|bg| viewport.cells_of(video, bg)) {
        let cells = |row| {
            columns
                .iter()
                .map(|&column| chip.map_cell(map, column, row))
                .collect()
        };
        in_view.extend(
            rows.into_iter()
                .map(|row| (FIRST_MAP_PATTERN + map * 64 + row, cells(row))),
        );
    }
    let is_in_view = |cell: &Cell| {
        in_view
            .iter()
            .any(|(pattern, _)| *pattern == usize::from(cell.pattern()))
    };
    let report = |pattern: usize, evidence: String| {
        let (map, row) = (pattern / 64 % 2, pattern % 64);
        let message = format!(
            "Pattern {pattern} and row {row} of BG map {map} are the same memory, and that row is on the \
             screen. {evidence}"
        );
        let fix = "Map 0 overlays patterns 128-191 and map 1 patterns 192-255. Use patterns below 128, or below \
                   192 with map 1 alone ($EB0808 = $0203).";
        Finding::error(Code::PatternMapOverlap, message, fix)
            .suspecting([address::PATTERNS + 128 * pattern as u32])
    };

    if let Some((number, sprite)) = sprites.iter().find(|(_, sprite)| is_in_view(&sprite.cell)) {
        let evidence =
            format!("Sprite {number} shows that pattern, so one has overwritten the other.");
        return Some(report(sprite.cell.pattern().into(), evidence));
    }
    let looks_like_dots = |cells: &[Cell]| {
        cells
            .iter()
            .filter(|cell| cell.0 & SPARE_CELL_BITS != 0)
            .count()
            * 4
            > cells.len()
    };
    if let Some((pattern, _)) = in_view.iter().find(|(_, cells)| looks_like_dots(cells)) {
        let evidence =
            "Its entries have bits that cells lack, so a pattern seems to have overwritten it.";
        return Some(report(*pattern, evidence.to_owned()).serious_if(false));
    }
    let mut large_cells = in_view
        .iter()
        .flat_map(|(_, cells)| cells)
        .filter(|_| chip.mode().cell_size() == 16);
    let cell = large_cells
        .find(|cell| usize::from(cell.pattern()) >= FIRST_MAP_PATTERN && is_in_view(cell))?;
    Some(report(
        cell.pattern().into(),
        "A BG cell shows that pattern, so one has overwritten the other.".to_owned(),
    ))
}

fn check_load(video: &Video) -> Option<Finding> {
    let (row, &load) = video
        .picture()
        .sprite_loads()
        .iter()
        .enumerate()
        .rev()
        .max_by_key(|(_, load)| **load)?;
    let dropped = usize::from(load)
        .checked_sub(SPRITES_PER_LINE)
        .filter(|&dropped| dropped > 0)?;
    let message = format!(
        "{load} sprites cross row {row}, but only the {SPRITES_PER_LINE} with the lowest numbers are drawn, so \
         {dropped} vanish there. Sprites off the left or right edge count too."
    );
    let fix =
        "Spread them over more rows, give unused sprites priority 0, or draw some as BG cells.";
    let crosses = |sprite: &Sprite| {
        sprite.depth != Depth::Hidden && (0..16).contains(&(row as i32 - sprite.position().1))
    };
    let first_dropped = video
        .sprites()
        .sprites()
        .zip(0..)
        .filter(|(sprite, _)| crosses(sprite))
        .nth(SPRITES_PER_LINE);
    let suspects =
        Vec::from_iter(first_dropped.map(|(_, number)| address::SPRITE_TABLE + 8 * number + 2));
    Some(Finding::warning(Code::SpriteLineLimit, message, fix).suspecting(suspects))
}
