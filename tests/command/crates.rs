//! Projects with dependencies, features and workspaces.

use crate::Desk;

fn package(name: &str, rest: &str) -> String {
    format!("[package]\nname = '{name}'\nversion = '1.2.0'\nedition = '2024'\n{rest}")
}

fn tracing(values: &str) -> String {
    format!("#![no_std]\npub fn main() {{ for n in [{values}] {{ x4k_sdk::trace(n) }} }}\n")
}

/// What the game in `folder` traces, with `home` as cargo's home.
fn traces(desk: &Desk, folder: &str) -> Vec<u32> {
    let mut command = desk.command(&format!("run {folder} --headless"));
    let output = command
        .env("CARGO_HOME", desk.path("home"))
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let lines = String::from_utf8(output.stdout).unwrap();
    lines
        .lines()
        .map(|line| u32::from_str_radix(line, 16).unwrap())
        .collect()
}

#[test]
fn a_workspace_hands_down_its_fields_and_dependencies() {
    let desk = Desk::default();
    let workspace = "[workspace]\nmembers = ['game']\n\
        [workspace.package]\nedition = '2021'\ndescription = 'Handed down'\n\
        [workspace.dependencies]\nrules = { path = 'common', package = 'my-rules', default-features = false }";
    let game = "[package]\nname = 'game'\nedition.workspace = true\ndescription.workspace = true\n\
        [features]\ndefault = ['hard']\nhard = ['rules/fast', 'unused?/big']\n\
        [dependencies]\nx4k-sdk.workspace = true\nrules = { workspace = true, features = ['extra'] }\n\
        unused = { version = '1', optional = true }\n\
        [target.'cfg(unix)'.dependencies]\nlibc = '0.2'";
    let rules = "[features]\ndefault = ['slow']\nslow = []\nfast = []\n\
        [dependencies]\nextra = { path = '../extra', optional = true }";
    let flags = "#![no_std]\npub use extra::N;\n\
        pub const SPEED: u32 = cfg!(feature = \"fast\") as u32 * 2 + cfg!(feature = \"slow\") as u32;";
    desk.write("Cargo.toml", workspace)
        .write("game/Cargo.toml", game)
        .write(
            "game/src/main.rs",
            tracing("cfg!(feature = \"hard\") as u32, rules::SPEED, rules::N"),
        )
        .write("common/Cargo.toml", package("my-rules", rules))
        .write("common/src/lib.rs", flags)
        .write("extra/Cargo.toml", package("extra", "[lib]\npath = 'n.rs'"))
        .write("extra/n.rs", "#![no_std]\npub const N: u32 = 7;");
    assert_eq!(traces(&desk, "game"), [1, 2, 7]);
    assert!(desk.succeed("info game").contains("Handed down"));
    desk.succeed("check game");
}

#[test]
fn fetched_packages_are_found_by_the_lock_file() {
    let desk = Desk::default();
    let dependencies = "[dependencies]\ndice = '1'\nold = { package = 'dice', version = '0.5' }\n\
        tool = { git = 'https://example.invalid/tools' }\nabsent = '3'";
    let registry = "source = 'registry+https://example.invalid/index'";
    let lock = format!(
        "version = 4\n\
        [[package]]\nname = 'game'\nversion = '1.2.0'\ndependencies = ['dice 0.5.1', 'dice 1.2.0', 'tool', 'absent']\n\
        [[package]]\nname = 'absent'\nversion = '3.0.0'\n{registry}\n\
        [[package]]\nname = 'dice'\nversion = '0.5.1'\n{registry}\n\
        [[package]]\nname = 'dice'\nversion = '1.2.0'\n{registry}\n\
        [[package]]\nname = 'tool'\nversion = '1.2.0'\nsource = 'git+https://example.invalid/tools#abcdef0123'"
    );
    desk.write("game/Cargo.toml", package("game", dependencies))
        .write("game/Cargo.lock", lock)
        .write("game/src/lib.rs", tracing("dice::N, old::N, tool::N"));
    for (folder, manifest, n) in [
        (
            "registry/src/example.invalid-1/dice-1.2.0",
            package("dice", ""),
            1,
        ),
        (
            "registry/src/example.invalid-1/dice-0.5.1",
            package("dice", "").replace("1.2.0", "0.5.1"),
            2,
        ),
        (
            "git/checkouts/tools-1/abcdef0/crates/tool",
            package("tool", ""),
            3,
        ),
        ("git/checkouts/tools-1/0000000", package("tool", ""), 4),
    ] {
        desk.write(&format!("home/{folder}/Cargo.toml"), manifest)
            .write(
                &format!("home/{folder}/src/lib.rs"),
                format!("pub const N: u32 = {n};"),
            );
    }
    assert_eq!(traces(&desk, "game"), [1, 2, 3]);
    desk.write("game/src/lib.rs", tracing("absent::N"));
    assert!(desk.fail("build game").contains("run `cargo fetch`"));
}

#[test]
fn a_build_script_is_never_run_and_is_named_where_it_matters() {
    let desk = Desk::default();
    let made = "pub const OWN: u32 = 1; include!(concat!(env!(\"OUT_DIR\"), \"/made.rs\"));";
    desk.write(
        "game/Cargo.toml",
        package("game", "[dependencies]\nmade.path = '../made'"),
    )
    .write("game/src/lib.rs", tracing("made::OWN"))
    .write("made/Cargo.toml", package("made", ""))
    .write("made/build.rs", "fn main() { panic!() }")
    .write("made/src/lib.rs", made);
    assert_eq!(traces(&desk, "game"), [1]);
    desk.write("game/src/lib.rs", tracing("made::TABLE"));
    assert!(
        desk.fail("build game")
            .contains("`made` has a build script, which x4k never runs")
    );
}

#[test]
fn only_declared_folders_are_read() {
    let desk = Desk::default();
    let sharing = |folder| {
        package(
            "game",
            &format!("[package.metadata.x4k]\nshared = ['{folder}']"),
        )
    };
    desk.write("art/byte", [9])
        .write(".private/byte", [8])
        .write("game/Cargo.toml", package("game", ""))
        .write(
            "game/src/lib.rs",
            tracing("include_bytes!(\"../../art/byte\")[0].into()"),
        );
    assert!(
        desk.fail("build game")
            .contains("outside the project's folder")
    );
    desk.write("game/Cargo.toml", sharing("../art"));
    assert_eq!(traces(&desk, "game"), [9]);
    for folder in ["..", "../.private"] {
        desk.write("game/Cargo.toml", sharing(folder));
        assert!(desk.fail("build game").contains("cannot be shared"));
    }

    desk.write(
        "game/Cargo.toml",
        package("game", "[dependencies]\nnosy.path = '../nosy'"),
    )
    .write("game/src/lib.rs", tracing("nosy::BYTE[0].into()"))
    .write("nosy/Cargo.toml", package("nosy", ""))
    .write(
        "nosy/src/lib.rs",
        "pub const BYTE: &[u8] = include_bytes!(\"../../art/byte\");",
    );
    assert!(
        desk.fail("build game")
            .contains("outside the package's folder")
    );
}
