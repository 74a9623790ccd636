//! Words over the picture.

use std::time::Duration;

use crate::ui::{Canvas, Font, Rect, colour};

const SHOWN_FOR: Duration = Duration::from_secs(3);

struct Notice {
    text: String,
    ink: u32,
    lasts: Duration,
    /// The first turn that showed it.
    since: Option<Duration>,
}

/// The latest notice, for a few seconds.
#[derive(Default)]
pub struct Notices(Option<Notice>);

impl Notices {
    pub fn show(&mut self, text: &str) {
        self.post(text, colour::TEXT, SHOWN_FOR);
    }

    pub fn warn(&mut self, text: &str) {
        self.post(text, colour::BAD, 2 * SHOWN_FOR);
    }

    fn post(&mut self, text: &str, ink: u32, lasts: Duration) {
        let text = text.to_owned();
        self.0 = Some(Notice {
            text,
            ink,
            lasts,
            since: None,
        });
    }

    pub fn pass_time(&mut self, now: Duration) {
        self.0
            .take_if(|notice| now >= *notice.since.get_or_insert(now) + notice.lasts);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        if let Some(Notice { text, ink, .. }) = &self.0 {
            let mut strip = canvas.bounds().inset(8, 8).cut_bottom(32);
            let area = strip.cut_left(Font::BODY.width_of(text) + 20);
            draw_label(canvas, area, *ink, text);
        }
    }
}

fn draw_label(canvas: &mut Canvas, area: Rect, ink: u32, text: &str) {
    canvas.tint(area, colour::BACKGROUND, 224);
    canvas.text(area.inset(10, 0), Font::BODY, ink, text);
}

/// What is going on, in the top right corner.
pub fn draw_status(canvas: &mut Canvas, text: &str) {
    if !text.is_empty() {
        let area = canvas
            .bounds()
            .inset(8, 8)
            .cut_top(32)
            .cut_right(Font::BODY.width_of(text) + 20);
        draw_label(canvas, area, colour::ACCENT, text);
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
