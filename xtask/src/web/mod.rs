//! Rebuilds the web player in roms/web/, which `x4k export` fills in with a game.

mod crates;
mod notices;
mod sources;

use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::{Shell, cmd};

use self::crates::Crate;
pub use self::sources::check;
use crate::tools::{need_packages, shell, target_folder};

const TARGET: &str = "wasm32-unknown-unknown";
const BUILT: &str = "roms/web";
const CARGO_CONFIG: &str = "machine/hosts/web/build.toml";
pub const PAGE: &str = "machine/hosts/web/page";

pub fn rebuild() -> Result<()> {
    need_packages("xz-utils")?;
    let shell = shell()?;
    let crates = crates::in_player(&shell)?;
    let x68000 = packed(&shell, &build_module(&shell, &crates, "x68000")?)?;
    let module = build_module(&shell, &crates, "")?;
    let products = [
        ("player.wasm.xz", packed(&shell, &module)?),
        ("x68000.wasm.xz", x68000),
        ("page.html", build_page(&shell)?.into()),
        ("notices.txt", notices::of(&shell, &crates)?.into()),
        (
            sources::LIST,
            sources::list(&shell, &module.with_extension("d"))?.into(),
        ),
    ];
    for (name, contents) in products {
        println!("{name}: {} bytes", contents.len());
        let path = Path::new(BUILT).join(name);
        // An untouched file costs no rebuild of the command.
        if !shell
            .read_binary_file(&path)
            .is_ok_and(|old| old == contents)
        {
            shell.write_file(path, contents)?;
        }
    }
    Ok(())
}

/// It is a fifth smaller than gzip, which browsers can unpack by themselves.
fn packed(shell: &Shell, module: &Path) -> Result<Vec<u8>> {
    let pack = cmd!(
        shell,
        "xz --stdout --threads=1 --check=crc32 --lzma2=preset=9e,dict=4MiB,pb=0 {module}"
    );
    Ok(pack.output()?.stdout)
}

/// Returns the module's path, which is the same whatever the features.
fn build_module(shell: &Shell, crates: &[Crate], features: &str) -> Result<PathBuf> {
    // A panic's message names its file, which must not give away the builder's folders.
    let registries = (crates.iter().filter(|it| !it.is_ours)).filter_map(|it| it.folder.parent());
    let mut flags =
        Vec::from_iter(registries.map(|it| format!("--remap-path-prefix={}=crates", it.display())));
    flags.dedup();
    let flags = format!(
        "target.{TARGET}.rustflags={}",
        serde_json::to_string(&flags)?
    );
    let cargo = r#". scripts/setup.sh && need_cross_rust && exec cargo "$@""#;
    cmd!(
        shell,
        "sh -c {cargo} cargo rustc --locked --package x4k-web --crate-type cdylib"
    )
    .args([
        "--target",
        TARGET,
        "--features",
        features,
        "--profile",
        "web",
        "--config",
        CARGO_CONFIG,
        "--config",
        &flags,
    ])
    .quiet()
    .run()?;
    Ok(target_folder(shell).join(TARGET).join("web/x4k_web.wasm"))
}

/// Installs the page's tools, and runs a script of its package.json.
pub fn npm_run(shell: &Shell, script: &str) -> Result<()> {
    let line = format!(
        ". scripts/setup.sh && need_page_tools && npm --prefix {PAGE} run --silent {script}"
    );
    Ok(cmd!(shell, "sh -c {line}").quiet().run()?)
}

/// The page with its style and scripts inside, and blanks left for a game.
fn build_page(shell: &Shell) -> Result<String> {
    npm_run(shell, "build")?;
    let read = |name: &str| shell.read_file(Path::new(PAGE).join(name));
    Ok(read("src/page.html")?
        .replace("/*style*/", read("build/main.css")?.trim())
        .replace("/*worklet*/", read("build/worklet.js")?.trim())
        .replace("/*script*/", read("build/main.js")?.trim()))
}
