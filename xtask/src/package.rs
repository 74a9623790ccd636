//! Builds a Debian package of the `x4k` command.

use anyhow::{Context, Result};
use xshell::cmd;

use crate::tools::{release_command, shell, target_folder};

/// Files of the workspace, and where they go under /usr/share.
const SHARED_FILES: [(&str, &str); 9] = [
    ("README.md", "doc/x4k/"),
    ("LICENSE-MIT", "doc/x4k/"),
    ("LICENSE-APACHE", "doc/x4k/"),
    ("games/kotoba/dictionaries/LICENSE-edict.txt", "doc/x4k/"),
    ("games/kotoba/dictionaries/LICENSE-scowl.txt", "doc/x4k/"),
    ("machine/guest/firmware/fonts/README.md", "doc/x4k/fonts.md"),
    ("machine/hosts/desktop/share/x4k.desktop", "applications/"),
    (
        "machine/hosts/desktop/share/x4k.svg",
        "icons/hicolor/scalable/apps/",
    ),
    ("machine/hosts/desktop/share/x4k.xml", "mime/packages/"),
];

pub fn build() -> Result<()> {
    let shell = shell()?;
    let x4k = release_command(&shell)?;
    let scratch = shell.create_temp_dir()?;
    let tree = scratch.path();

    cmd!(shell, "install -D --strip {x4k} {tree}/usr/bin/x4k")
        .quiet()
        .run()?;
    let share = tree.join("usr/share");
    for (file, place) in SHARED_FILES {
        let (folder, _) = place.rsplit_once('/').expect("each place is in a folder");
        shell.create_dir(share.join(folder))?;
        shell.copy_file(file, share.join(place))?;
    }
    cmd!(shell, "cp -r docs {share}/doc/x4k").quiet().run()?;
    let completions = cmd!(shell, "{x4k} completions bash").output()?.stdout;
    shell.write_file(share.join("bash-completion/completions/x4k"), completions)?;

    let version = env!("CARGO_PKG_VERSION");
    let architecture = cmd!(shell, "dpkg --print-architecture").read()?;
    let libc = cmd!(shell, "getconf GNU_LIBC_VERSION").read()?;
    let libc = libc
        .strip_prefix("glibc ")
        .context("the C library is not glibc")?;
    let control = format!(
        "\
Package: x4k
Version: {version}
Architecture: {architecture}
Maintainer: The x4k developers
Depends: libc6 (>= {libc}), libgcc-s1, libasound2, libudev1, libx11-6, libxcursor1
Section: games
Priority: optional
Description: virtual console with a 68000 and a 4096-byte limit
 Five games, a Rust compiler for writing more, and an inspector for the
 X68000's video hardware, in one program.
"
    );
    shell.write_file(tree.join("DEBIAN/control"), control)?;

    // Whatever the builder's umask, everyone can read what is installed.
    cmd!(shell, "chmod -R u=rwX,go=rX {tree}").quiet().run()?;
    let package = target_folder(&shell).join(format!("x4k_{version}_{architecture}.deb"));
    cmd!(
        shell,
        "dpkg-deb --root-owner-group --build {tree} {package}"
    )
    .quiet()
    .ignore_stdout()
    .run()?;
    println!("{}", package.display());
    Ok(())
}
