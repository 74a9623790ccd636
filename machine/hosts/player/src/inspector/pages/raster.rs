//! The whole sweep of the beam, drawn to scale: sync, porches and picture.

use x4k_console::Console;
use x4k_console::video::{Intervals, Position};

use crate::inspector::state::State;
use crate::inspector::widgets::{Ui, project};
use crate::ui::{Rect, colour};

pub const SYNC: u32 = 0x6b_4a_9e;
pub const BACK_PORCH: u32 = 0x2c_4a_7c;
pub const FRONT_PORCH: u32 = 0x25_62_66;

/// Where the sweep was drawn.
pub struct Raster {
    pub view: Rect,
    /// The dots in a line, and the lines in a field.
    pub size: (i32, i32),
    pub picture: Rect,
}

impl Raster {
    pub fn draw(ui: &mut Ui, view: Rect, console: &Console, state: &State) -> Self {
        let timing = console.chips().video.timing();
        let (line, field) = (timing.horizontal().as_swept(), timing.vertical().as_swept());
        let size = (line.total() * 8, field.total());
        let part =
            |x, y, width, height| project(Rect::new(x * 8, y, width * 8, height), size, view);
        let start = |intervals: Intervals| intervals.sync + intervals.back_porch;
        let picture = part(start(line), start(field), line.visible, field.visible);
        ui.canvas.fill(view, FRONT_PORCH);
        for (columns, lines, ink) in [
            (start(line), start(field), BACK_PORCH),
            (line.sync, field.sync, SYNC),
        ] {
            ui.canvas.fill(part(0, 0, columns, field.total()), ink);
            ui.canvas.fill(part(0, 0, line.total(), lines), ink);
        }
        let shown = state.picture(console);
        ui.canvas.picture(shown, picture);
        Self {
            view,
            size,
            picture,
        }
    }

    /// A square around a place of the beam.
    pub fn spot(&self, at: Position, side: i32) -> Rect {
        let dot = Rect::new(at.dot.into(), at.line.into(), 0, 0);
        let Rect { x, y, .. } = project(dot, self.size, self.view);
        Rect::new(x - side / 2, y - side / 2, side, side)
    }

    pub fn mark_line(&self, ui: &mut Ui, line: u16, ink: u32) {
        let y = self.spot(Position { line, dot: 0 }, 0).y;
        let row = Rect::new(self.view.x, y, self.view.width, 1);
        ui.canvas.tint(row.intersection(self.view), ink, 200);
    }

    pub fn mark_beam(&self, ui: &mut Ui, beam: Position) {
        self.mark_line(ui, beam.line, colour::ACCENT);
        for (side, opacity) in [(13, 48), (9, 96), (5, 256)] {
            let glow = self.spot(beam, side).intersection(self.view);
            ui.canvas.tint(glow, colour::ACCENT, opacity);
        }
    }
}
