//! A place in a scrolling list.

/// A page's chosen row, and its choice among whatever else it offers.
#[derive(Clone, Copy, Default)]
pub struct Cursor {
    pub row: usize,
    pub choice: usize,
    /// The first row that shows.
    pub top: usize,
    /// The row was jumped to, and should not end up at the list's edge.
    wants_context: bool,
}

impl Cursor {
    pub fn at_top(row: usize) -> Self {
        Self {
            row,
            top: row,
            ..Self::default()
        }
    }

    pub fn reveal(&mut self, row: usize) {
        (self.row, self.wants_context) = (row, true);
    }

    pub fn scroll(&mut self, count: usize, shown: usize) {
        self.row = self.row.min(count.saturating_sub(1));
        if std::mem::take(&mut self.wants_context)
            && !(self.top + 2..(self.top + shown).saturating_sub(2)).contains(&self.row)
        {
            self.top = self.row.saturating_sub(shown / 2);
        }
        self.top = (self.top.min(count.saturating_sub(shown)))
            .max((self.row + 1).saturating_sub(shown))
            .min(self.row);
    }
}
