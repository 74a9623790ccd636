//! Where the player meets a running console: input goes in, and the picture comes out.

use anyhow::Result;
use x4k_console::{Console, Picture};
use x4k_settings::Settings;

use super::Host;
use super::controls::Controls;
use crate::session::Session;
use crate::ui::{Canvas, Rect, picture_aspect};

#[derive(Default)]
pub struct Stage {
    /// Where the picture was last drawn.
    view: Rect,
    /// The last frame was given the player's input, and the game has not stood still since.
    is_in_touch: bool,
}

impl Stage {
    /// The console has stood still or jumped in time, so it no longer knows what is held.
    pub fn lose_touch(&mut self) {
        self.is_in_touch = false;
    }

    /// Only between frames. While a script or a replay plays, the player only watches.
    pub fn give_input(&mut self, session: &mut Session, controls: &mut Controls) {
        session.begin_frame();
        let is_playing = !session.is_scripted();
        if !(std::mem::replace(&mut self.is_in_touch, is_playing) && is_playing) {
            controls.resynchronise(session.console());
        }
        if is_playing {
            for input in controls.take_inputs(session.console(), self.view) {
                session.input(input);
            }
        }
    }

    /// Shows a picture in the console's shape, under `overlay` and the notices.
    pub fn present(
        &mut self,
        host: &mut Host,
        console: &Console,
        picture: &Picture,
        overlay: Option<impl FnOnce(&mut Canvas, &Settings)>,
    ) -> Result<()> {
        let settings = &host.settings;
        self.view = host.window.bounds().place(
            (picture.width(), picture.height()),
            picture_aspect(&console.chips().video.timing()),
            settings.picture.scaling,
        );
        if overlay.is_none() && host.notices.is_empty() && !settings.picture.scan_lines {
            return host.window.present_picture(picture, self.view);
        }
        host.window.present(|canvas| {
            canvas.picture_on_black(picture, self.view);
            if settings.picture.scan_lines {
                canvas.scan_lines(self.view, picture.height());
            }
            if let Some(overlay) = overlay {
                overlay(canvas, settings);
            }
            host.notices.draw(canvas);
        })
    }
}
