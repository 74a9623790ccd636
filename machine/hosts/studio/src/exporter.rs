//! A project in the forms that people without x4k can play, as `x4k export` makes them.

use anyhow::Result;
use serde::Deserialize;
use x4k_cart::{Effort, decode_text};
use x4k_compiler::scaffold::{File, is_notice};
use x4k_compiler::{Options, Project};
use x4k_export::x68000::{self, Medium};
use x4k_export::{Format, Game};

use crate::mail::Answer;

/// Each comes with a project's files, and is answered with one file.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    Page {},
    Floppy {},
    Program {},
}

pub fn obey(command: Command, files: Vec<File>) -> Result<Answer> {
    let notices = files.iter().filter(|(path, _)| is_notice(path));
    let notices = &Vec::from_iter(notices.map(|(_, contents)| decode_text(contents)));
    let project = Project::from_files(files)?;
    let file = match command {
        Command::Page {} => {
            let build = x4k_compiler::build(&project, Options::default())?;
            let cartridge = &mut build.cartridge(Effort::Strongest)?;
            cartridge.debug.sources.forget_text();
            Format::Page.export(&Game { cartridge, notices })?
        }
        Command::Floppy {} => x68000::export(&project, Medium::Floppy, notices)?.file,
        Command::Program {} => x68000::export(&project, Medium::Human68k, notices)?.file,
    };
    Ok(Answer::default().with_file("export", file))
}
