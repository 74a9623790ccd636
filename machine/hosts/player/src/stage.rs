//! Where the player meets a running console: input goes in, and the picture comes out.

use x4k_console::{Console, Picture};

use crate::context::Context;
use crate::controls::Controls;
use crate::session::Session;
use crate::ui::{Canvas, Rect};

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

    /// Where a picture in the console's shape goes, if it is shown with nothing over it.
    pub fn bare_view(
        &mut self,
        bounds: Rect,
        console: &Console,
        picture: &Picture,
        context: &Context,
    ) -> Option<Rect> {
        let is_bare = context.notices.is_empty() && !context.settings.picture.scan_lines;
        is_bare.then(|| self.place(bounds, console, picture, context))
    }

    pub fn draw(
        &mut self,
        canvas: &mut Canvas,
        console: &Console,
        picture: &Picture,
        context: &Context,
    ) {
        let view = self.place(canvas.bounds(), console, picture, context);
        canvas.picture_on_black(picture, view);
        if context.settings.picture.scan_lines {
            canvas.scan_lines(view, picture.height());
        }
    }

    fn place(
        &mut self,
        bounds: Rect,
        console: &Console,
        picture: &Picture,
        context: &Context,
    ) -> Rect {
        self.view = bounds.place(
            (picture.width(), picture.height()),
            console.chips().video.timing().picture_aspect(),
            context.settings.picture.scaling,
        );
        self.view
    }
}
