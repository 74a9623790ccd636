//! Three graphic pages behind the level. Their pictures share one indexed palette.

use x4k_sdk::prelude::*;

const FOREST: Page = Page::new(0);
const HILLS: Page = Page::new(1);
const SKY: Page = Page::new(2);

pub fn paint() {
    SKY.show(picture!("platformer/sky.png"));
    HILLS.draw(picture!("platformer/hills.png"), 0, 108);
    FOREST.draw(picture!("platformer/forest.png"), 0, 144);
}

/// The further away a page is, the less it moves with the camera.
pub fn scroll(x: i16, y: i16) {
    FOREST.scroll(x / 2, y / 2);
    HILLS.scroll(x / 8, y / 8);
}
