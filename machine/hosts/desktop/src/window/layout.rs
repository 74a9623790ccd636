//! How large windows open, and where.

use x4k_player::settings::PictureSettings;
use x4k_player::ui::Rect;

const ORDINARY_DPI: f64 = 96.0;
const ORDINARY_HEIGHT: i32 = 1080;
/// In points: for a title bar and a panel, and for a window's borders.
const TRIM: i32 = 72;
const GAP: i32 = 8;
/// In points. Its pages are cut short under the least width.
const INSPECTOR_SIZE: (i32, i32) = (1280, 800);
const INSPECTOR_LEAST_WIDTH: i32 = 1120;

#[derive(Clone, Copy, Debug)]
pub struct Screen {
    /// In pixels, if the system tells.
    pub area: Option<Rect>,
    pub dpi: f64,
}

fn at_scale(scale: i32) -> (i32, i32) {
    let (width, height) = PictureSettings::UNIT;
    (width as i32 * scale, height as i32 * scale)
}

impl Screen {
    pub const UNKNOWN: Self = Self {
        area: None,
        dpi: ORDINARY_DPI,
    };

    /// Many systems claim the ordinary density whatever the screen, so its height counts too.
    fn density(&self) -> f64 {
        let by_height = self.area.map_or(1, |area| area.height / ORDINARY_HEIGHT);
        (self.dpi / ORDINARY_DPI)
            .max(by_height.into())
            .clamp(1.0, 4.0)
    }

    /// The pixels in a point, each way.
    pub fn zoom(&self) -> i32 {
        let most = self.area.map_or(1, |area| area.height / INSPECTOR_SIZE.1);
        (self.density() as i32).min(most).max(1)
    }

    fn holds(&self, (width, height): (i32, i32)) -> bool {
        (self.area)
            .is_none_or(|area| width <= area.width && height + TRIM * self.zoom() <= area.height)
    }

    /// In pixels.
    pub fn game_size(&self, settings: &PictureSettings) -> (usize, usize) {
        let suited = (PictureSettings::USUAL_SCALE as f64 * self.density()).round() as i32;
        let wanted = settings.scale().map_or(suited, |scale| scale as i32);
        let mut sizes = (1..=wanted).rev().map(at_scale);
        let (width, height) = sizes.find(|size| self.holds(*size)).unwrap_or(at_scale(1));
        (width as usize, height as usize)
    }

    /// Where the inspector goes, and where the game that is now at `game` goes to make room. The
    /// game shrinks as far as it must; if even that is too little, it stays as it is.
    pub fn with_inspector(&self, game: Rect) -> (Rect, Rect) {
        let zoom = self.zoom();
        let (gap, (width, height)) = (
            GAP * zoom,
            (INSPECTOR_SIZE.0 * zoom, INSPECTOR_SIZE.1 * zoom),
        );
        let Some(area) = self.area else {
            return (Rect::new(game.right() + gap, game.y, width, height), game);
        };
        let height = height.min(area.height - TRIM * zoom);
        let room = area.width - gap - INSPECTOR_LEAST_WIDTH * zoom;
        let smaller = (zoom..=game.width / at_scale(1).0).rev().map(at_scale);
        let mut sizes = [(game.width, game.height)].into_iter().chain(smaller);
        let Some((game_width, game_height)) = sizes.find(|size| size.0 <= room) else {
            return (area.centred(width, height), game);
        };
        let mut both = area.centred(game_width + gap + width, height.max(game_height));
        let game = Rect {
            height: game_height,
            ..both.cut_left(game_width)
        };
        both.cut_left(gap);
        (Rect { height, ..both }, game)
    }
}

#[cfg(test)]
mod tests {
    use x4k_player::settings::Settings;

    use super::*;

    fn screen(width: i32, height: i32, dpi: f64) -> Screen {
        Screen {
            area: Some(Rect::new(0, 0, width, height)),
            dpi,
        }
    }

    #[test]
    fn the_first_window_suits_the_screen() {
        for (screen, settings, scale, zoom) in [
            (Screen::UNKNOWN, "", 3, 1),
            (screen(1920, 1080, 96.0), "", 3, 1),
            (screen(1366, 768, 96.0), "", 2, 1),
            (screen(1920, 1080, 192.0), "", 3, 1),
            (screen(2560, 1440, 144.0), "", 5, 1),
            (screen(3840, 2160, 96.0), "", 6, 2),
            (screen(2880, 1800, 192.0), "", 6, 2),
            (screen(3840, 2160, 192.0), "picture.scale = 2", 2, 2),
            (screen(1920, 1080, 96.0), "picture.scale = 8", 3, 1),
            (screen(320, 200, 96.0), "", 1, 1),
        ] {
            let picture = Settings::parse(settings.as_bytes()).unwrap().picture;
            let expected = ((384 * scale, 256 * scale), zoom);
            assert_eq!(
                (screen.game_size(&picture), screen.zoom()),
                expected,
                "{screen:?}"
            );
        }
    }

    #[test]
    fn the_inspector_goes_beside_the_game_wherever_both_fit() {
        for (screen, game, game_width, inspector_width) in [
            (screen(1920, 1080, 96.0), 3, 768, 1144),
            (screen(1600, 900, 96.0), 3, 384, 1208),
            (screen(2560, 1440, 96.0), 3, 1152, 1280),
            (screen(3840, 2160, 192.0), 6, 1536, 2288),
        ] {
            let (area, (width, height)) = (screen.area.unwrap(), at_scale(game));
            let (inspector, game) = screen.with_inspector(area.centred(width, height));
            assert_eq!((game.width, inspector.width), (game_width, inspector_width));
            assert!(game.right() < inspector.x);
            assert_eq!(
                [game, inspector].map(|it| it.intersection(area)),
                [game, inspector]
            );
        }
        let game = Rect::new(299, 128, 768, 512);
        assert_eq!(
            screen(1366, 768, 96.0).with_inspector(game),
            (Rect::new(43, 36, 1280, 696), game)
        );
    }
}
