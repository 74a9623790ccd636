//! Words over the picture.

use std::time::{Duration, Instant};

use anyhow::Result;
use x4k_cart::printable;

use crate::terminal;
use crate::ui::{Canvas, Font, Rect, colour};

const SHOWN_FOR: Duration = Duration::from_secs(3);

/// The latest notice, for a few seconds.
#[derive(Default)]
pub struct Notices(Option<(String, u32, Instant)>);

impl Notices {
    pub fn show(&mut self, text: impl Into<String>) {
        self.0 = Some((text.into(), colour::TEXT, Instant::now() + SHOWN_FOR));
    }

    /// In the terminal too.
    pub fn warn(&mut self, error: anyhow::Error) {
        terminal::warn(&error);
        self.0 = Some((
            format!("{error:#}"),
            colour::BAD,
            Instant::now() + 2 * SHOWN_FOR,
        ));
    }

    /// In the terminal too, where a file's name can be copied.
    pub fn report(&mut self, outcome: Result<String>) {
        match outcome {
            Ok(text) => {
                tell!("{}", printable(&text));
                self.show(text);
            }
            Err(error) => self.warn(error),
        }
    }

    fn current(&self) -> Option<&(String, u32, Instant)> {
        (self.0.as_ref()).filter(|(_, _, until)| Instant::now() < *until)
    }

    pub fn is_empty(&self) -> bool {
        self.current().is_none()
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        if let Some((text, ink, _)) = self.current() {
            let mut strip = canvas.bounds().inset(8, 8).cut_bottom(32);
            draw_label(
                canvas,
                strip.cut_left(Font::BODY.width_of(text) + 20),
                *ink,
                text,
            );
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
