//! What is saved, besides the player's own level.

use x4k_sdk::prelude::*;

/// One bit for each of the title's tiles.
pub const CLEARED: Record = Record::new(0);
pub const ENDLESS_CLEARED: Record = Record::new(1);
/// Of the next endless board to be offered.
pub const GRADE: Record = Record::new(2);

/// In seconds. The grades of the endless boards follow the levels.
pub fn best_time(level_plus_grade: u8) -> Record {
    Record::new(3 + level_plus_grade)
}
