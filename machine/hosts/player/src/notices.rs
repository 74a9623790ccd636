//! Words over the picture.

use std::time::Duration;

use crate::ui::{Canvas, Font, Rect, colour};

const SHOWN_FOR: Duration = Duration::from_secs(3);
/// A longer text stays for longer.
const READING_TIME_A_LETTER: Duration = Duration::from_millis(40);
const LONGEST: Duration = Duration::from_secs(20);

struct Notice {
    text: String,
    lasts: Duration,
    /// The first turn that showed it.
    since: Option<Duration>,
}

impl Notice {
    fn new(text: &str, least: Duration) -> Option<Self> {
        let lasts = (READING_TIME_A_LETTER * text.len() as u32).clamp(least, LONGEST);
        Some(Self {
            text: text.to_owned(),
            lasts,
            since: None,
        })
    }
}

/// The latest remark and the latest warning, each for a few seconds.
#[derive(Default)]
pub struct Notices {
    remark: Option<Notice>,
    warning: Option<Notice>,
}

impl Notices {
    pub fn show(&mut self, text: &str) {
        self.remark = Notice::new(text, SHOWN_FOR);
    }

    pub fn drop_remark(&mut self) {
        self.remark = None;
    }

    pub fn warn(&mut self, text: &str) {
        self.warning = Notice::new(text, 2 * SHOWN_FOR);
    }

    pub fn pass_time(&mut self, now: Duration) {
        for notice in [&mut self.remark, &mut self.warning] {
            notice.take_if(|notice| now >= *notice.since.get_or_insert(now) + notice.lasts);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.remark.is_none() && self.warning.is_none()
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        let mut room = canvas.bounds().inset(8, 8);
        for (notice, ink) in [(&self.remark, colour::TEXT), (&self.warning, colour::BAD)] {
            let Some(Notice { text, .. }) = notice else {
                continue;
            };
            let widest = |font: Font| text.lines().map(|line| font.width_of(line) + 20).max();
            let font = if widest(Font::BODY) <= Some(room.width) {
                Font::BODY
            } else {
                Font::SMALL
            };
            let height = font.paragraph_height(text, room.width - 20) + 10;
            let area = room.cut_bottom(height).cut_left(widest(font).unwrap_or(0));
            canvas.tint(area, colour::BACKGROUND, 224);
            canvas.paragraph(&mut area.inset(10, 5), font, ink, text);
            room.cut_bottom(4);
        }
    }
}

/// What is going on, in the top right corner.
pub fn draw_status(canvas: &mut Canvas, text: &str) {
    if !text.is_empty() {
        let area = canvas
            .bounds()
            .inset(8, 8)
            .cut_top(32)
            .cut_right(Font::BODY.width_of(text) + 20);
        canvas.tint(area, colour::BACKGROUND, 224);
        canvas.text(area.inset(10, 0), Font::BODY, colour::ACCENT, text);
    }
}

/// A fault or a failed build, over the top of the picture.
pub fn draw_problem(canvas: &mut Canvas, heading: &str, details: &str, advice: &str) {
    let bounds = canvas.bounds().inset(16, 16);
    let text_height = Font::SMALL.paragraph_height(details, bounds.width - 32);
    let panel = Rect {
        height: text_height.saturating_add(104).min(bounds.height),
        ..bounds
    };
    canvas.tint(panel, colour::BACKGROUND, 240);
    canvas.outline(panel, 2, colour::BAD);
    let mut inside = panel.inset(16, 12);
    canvas.text(inside.cut_top(36), Font::BOLD, colour::BAD, heading);
    canvas.text(inside.cut_bottom(28), Font::BODY, colour::DIM, advice);
    canvas.paragraph(&mut inside, Font::SMALL, colour::TEXT, details);
}
