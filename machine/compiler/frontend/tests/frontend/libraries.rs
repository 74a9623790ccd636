//! A build checks only as much of `core` and the SDK as it reaches, so all of them is checked here.

use crate::Game;

#[test]
fn every_item_of_the_libraries_type_checks() {
    let outcome = Game::new("").enter(x4k_frontend::check_everything);
    outcome.unwrap_or_else(|errors| panic!("{errors}"));
}
