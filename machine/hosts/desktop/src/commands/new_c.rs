//! The files of `x4k new --c`: those of the C example.

macro_rules! example {
    ($name:literal) => {
        include_str!(concat!("../../../../../games/examples/c/", $name))
    };
}

const FILES: [(&str, &str); 8] = [
    (".gitignore", "*.elf\n*.x4k\n"),
    ("Makefile", example!("Makefile")),
    ("README.md", example!("README.md")),
    ("main.c", example!("ball.c")),
    ("runtime.c", example!("runtime.c")),
    ("runtime.h", example!("runtime.h")),
    ("x4k.h", example!("x4k.h")),
    ("x4k.ld", example!("x4k.ld")),
];

pub fn project_files() -> Vec<(String, Vec<u8>)> {
    FILES.map(|(name, text)| (name.into(), text.into())).into()
}

/// `folder` is ready for a shell.
pub fn advice(folder: &str) -> String {
    format!(
        "build it with Debian's gcc-m68k-linux-gnu, and play it:\n\n  \
         make -C {folder}\n  x4k run {folder}/game.elf --watch\n\n\
         and then change main.c, and make it again while it runs"
    )
}
