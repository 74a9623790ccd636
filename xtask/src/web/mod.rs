//! Rebuilds the web player in roms/web/, which `x4k export` fills in with a game.

pub mod crates;
pub mod notices;
mod sources;

use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::{Cmd, Shell, cmd};

use self::crates::Crate;
pub use self::sources::check;
use crate::tools::{need_packages, shell, target_folder};

const TARGET: &str = "wasm32-unknown-unknown";
const PACKAGE: &str = "x4k-web";
const BUILT: &str = "roms/web";
const CARGO_CONFIG: &str = "machine/hosts/web/build.toml";
pub const PAGE: &str = "machine/hosts/web/page";

pub fn rebuild() -> Result<()> {
    let shell = shell()?;
    let crates = crates::of(&shell, PACKAGE)?;
    // The module's path is the same whatever its features.
    let module = wasm_folder(&shell).join("x4k_web.wasm");
    let build = |features: &str| -> Result<Vec<u8>> {
        wasm_rustc(&shell, PACKAGE, &crates)?
            .args(["--crate-type", "cdylib", "--features", features])
            .run()?;
        pack(&shell, &module)
    };
    let products = [
        ("x68000.wasm.xz", build("x68000")?),
        ("player.wasm.xz", build("")?),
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

/// xz is a fifth smaller than gzip, which browsers can unpack by themselves.
pub fn pack(shell: &Shell, module: &Path) -> Result<Vec<u8>> {
    need_packages("xz-utils")?;
    let pack = cmd!(
        shell,
        "xz --stdout --threads=1 --check=crc32 --lzma2=preset=9e,dict=4MiB,pb=0 {module}"
    );
    Ok(pack.output()?.stdout)
}

/// Where [`wasm_rustc`] builds.
pub fn wasm_folder(shell: &Shell) -> PathBuf {
    target_folder(shell).join(TARGET).join("web")
}

/// `cargo rustc` for WebAssembly, which has yet to be told what to make of the package.
pub fn wasm_rustc<'a>(shell: &'a Shell, package: &str, crates: &[Crate]) -> Result<Cmd<'a>> {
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
    Ok(cmd!(
        shell,
        "sh -c {cargo} cargo rustc --locked --package {package}"
    )
    .args([
        "--target",
        TARGET,
        "--profile",
        "web",
        "--config",
        CARGO_CONFIG,
        "--config",
        &flags,
    ])
    .quiet())
}

/// Installs the pages' tools, and runs a script of the package.json in `folder`.
pub fn npm_run(shell: &Shell, folder: &str, script: &str) -> Result<()> {
    let line = format!(
        ". scripts/setup.sh && need_page_tools && npm --prefix {folder} run --silent {script}"
    );
    Ok(cmd!(shell, "sh -c {line}").quiet().run()?)
}

/// The page with its style and scripts inside, and blanks left for a game.
fn build_page(shell: &Shell) -> Result<String> {
    npm_run(shell, PAGE, "build")?;
    let read = |name: &str| shell.read_file(Path::new(PAGE).join(name));
    Ok(read("src/page.html")?
        .replace("/*style*/", read("build/main.css")?.trim())
        .replace("/*worklet*/", read("build/worklet.js")?.trim())
        .replace("/*script*/", read("build/main.js")?.trim()))
}
