//! Lists that are longer than their room.

use super::canvas::Canvas;
use super::colour;
use super::rect::Rect;

impl Rect {
    /// Scrolls a list from its row `first` until `chosen` shows, with a row to spare where there is
    /// room. Cuts off a bar that shows the place, if one is needed. Returns the new first row.
    pub fn scroll_bar(
        &mut self,
        canvas: &mut Canvas,
        first: usize,
        chosen: usize,
        (room, count): (usize, usize),
    ) -> usize {
        let spare = usize::from(room > 4);
        let first = (first.min(chosen.saturating_sub(spare)))
            .max((chosen + spare + 1).saturating_sub(room))
            .min(count.saturating_sub(room));
        if count > room {
            let track = self.cut_right(12).cut_right(4);
            let along = |rows: usize| (track.height as usize * rows / count) as i32;
            let thumb = Self::new(
                track.x,
                track.y + along(first),
                track.width,
                along(room).max(8),
            );
            canvas.fill(track, colour::PANEL);
            canvas.fill(thumb.intersection(track), colour::DIM);
        }
        first
    }
}
