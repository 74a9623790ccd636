//! Programs of several crates.

use x4k_frontend::{Crate, CrateId, Edition};

use crate::Game;

impl Game {
    /// Adds a crate that `user` depends on, and lets `configure` change it.
    fn with_crate(
        mut self,
        user: CrateId,
        name: &str,
        source: &str,
        configure: impl FnOnce(&mut Crate),
    ) -> Self {
        let root = format!("{name}/lib.rs");
        let krate = self.crates.add(Crate::new(name, &root));
        configure(&mut self.crates[krate]);
        self.crates.depend(user, name, krate);
        self.with(&root, source)
    }

    fn with_library(self, source: &str) -> Self {
        self.with_crate(CrateId::MAIN, "library", source, |_| {})
    }
}

#[test]
fn a_crate_sees_only_its_own_dependencies_and_features() {
    let outer = "pub fn n() -> u32 { inner::N + cfg!(feature = \"big\") as u32 }";
    let inner = "#[cfg(feature = \"big\")] pub const N: u32 = 70;";
    let big = |krate: &mut Crate| krate.cfg.push(("feature".into(), Some("big".into())));
    let game = |source| {
        Game::new(source)
            .with_library(outer)
            .with_crate(CrateId(3), "inner", inner, big)
    };
    assert_eq!(
        game("pub fn main() { x4k_sdk::trace(library::n()) }").run(),
        [70]
    );
    let error = game("use inner::N;").first_error();
    assert!(error.message.contains("`inner`"), "{}", error.plain);
}

#[test]
fn exported_macros_reach_their_own_crate() {
    let library = "pub fn double(n: u32) -> u32 { n * 2 }
        #[macro_export] macro_rules! twice { ($n:expr) => { $crate::double($n) } }
        #[macro_export(local_inner_macros)] macro_rules! four { ($n:expr) => { twice!(twice!($n)) } }
        #[macro_export] macro_rules! unit { ($name:ident) => {
            struct $name;
            const _: () = { impl $name { fn n() -> u32 { line!() } } };
        } }";
    let source = "later!(Early);
        use library::unit as later;
        pub fn main() { x4k_sdk::trace(library::four!(1 + 2)); x4k_sdk::trace(Early::n()) }";
    assert_eq!(Game::new(source).with_library(library).run(), [12, 1]);
    let source = "#[macro_use] extern crate library; pub fn main() { x4k_sdk::trace(twice!(4)) }";
    assert_eq!(Game::new(source).with_library(library).run(), [8]);
}

#[test]
fn what_is_never_reached_is_never_refused() {
    let library = "extern crate alloc;
        use std::collections::HashMap;
        #[derive(Serialize)] #[serde(tag = \"a\")] pub struct Named(String);
        unsafe extern \"C\" { fn puts(); }
        unknown! { anything }
        impl std::io::Write for Count {}
        impl From<Vec<u8>> for Count { fn from(_: Vec<u8>) -> Self { Count(0) } }
        impl From<u8> for Count { fn from(n: u8) -> Self { Count(std::cmp::max(n, 1)) } }
                impl Default for Box<Count> { fn default() -> Self { Box::new(Count(0)) } }
pub struct Count(pub u8);
        pub async fn later() {}
        pub fn all() -> usize { vec![1].len() }";
    let source = "#[derive(Default)] struct Own;
        pub fn main() { x4k_sdk::trace(library::Count::from(9u8).0.into()) }";
    assert_eq!(Game::new(source).with_library(library).run(), [9]);
    let mut reaching = Game::new("pub fn main() { library::all(); }").with_library(library);
    let error = reaching.first_error();
    assert_eq!(
        (error.message.as_str(), error.file.as_str()),
        ("heap allocation is not supported", "library/lib.rs")
    );
}

#[test]
fn modules_may_take_all_of_the_root_that_takes_all_of_them() {
    let library = "mod a { use super::*; } pub use a::*; mod b { use super::*; pub const N: u32 = 3; } pub use b::*;";
    let source = "use library::*; pub fn main() { x4k_sdk::trace(N) }";
    assert_eq!(Game::new(source).with_library(library).run(), [3]);
}

#[test]
fn a_missing_item_comes_with_its_crates_caveat() {
    let empty = |krate: &mut Crate| (krate.root, krate.caveat) = (None, Some("never run".into()));
    let mut game = Game::new("maker::make!();").with_crate(CrateId::MAIN, "maker", "", empty);
    assert_eq!(game.first_error().help.unwrap(), "never run");
}

#[test]
fn rust_2015_keeps_its_own_paths_and_meanings() {
    let library = "extern crate core as base;
        mod a { pub const N: u32 = 5; }
        pub mod b {
            use a::N;
            pub fn n() -> u32 { let first: &u32 = [N].into_iter().next().unwrap(); ::base::cmp::max(*first, ::a::N) }
        }";
    let old = |krate: &mut Crate| krate.edition = Edition::Rust2015;
    let source = "pub fn main() { x4k_sdk::trace(old::b::n()) }";
    let mut game = Game::new(source).with_crate(CrateId::MAIN, "old", library, old);
    assert_eq!(game.run(), [5]);
}
