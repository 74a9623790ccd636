//! What the editor needs: builds, previews of assets, and projects as zip files.

use std::cell::RefCell;
use std::io;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::json;
use x4k_cart::{Cartridge, Effort, Label};
use x4k_compiler::scaffold::File;
use x4k_compiler::{Error, Options, Project, SizeReport};
use x4k_video::Colour;

use crate::archive;
use crate::mail::Answer;

/// Each comes with a project's files, but for the last, which comes with one file.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    /// Answers with a [`Report`] and, if that has no problems, the cartridge.
    Build { strongest: bool, debug: bool },
    /// Answers with the frames of this picture or map, and their pixels as `ImageData` has them.
    Preview(String),
    /// Answers with a zip file that has the project in a folder of this name.
    Zip(String),
    /// Answers with the files of a zipped project.
    Unzip {},
}

#[derive(Default, Serialize)]
struct Report {
    label: Option<Label>,
    /// A program that is over the budget has one too.
    size: Option<SizeReport>,
    problems: Vec<Problem>,
}

#[derive(Default, Serialize)]
struct Problem {
    message: String,
    help: Option<String>,
    file: String,
    /// From 1, or 0 where it is about no one place.
    line: u32,
    column: u32,
    /// As the command would print it.
    report: String,
}

thread_local! {
    /// It has the assets that need not be converted again.
    static LAST_BUILT: RefCell<Option<Project>> = const { RefCell::new(None) };
}

pub fn obey(command: Command, files: Vec<File>) -> Result<Answer> {
    Ok(match command {
        Command::Build { strongest, debug } => {
            let effort = match strongest {
                true => Effort::Strongest,
                false => Effort::Quick,
            };
            match build(files, effort, debug) {
                Ok(cartridge) => Answer::of(Report {
                    label: Some(cartridge.label.clone()),
                    size: Some(SizeReport::of(&cartridge)),
                    problems: Vec::new(),
                })
                .with_file("cartridge", cartridge.to_bytes()),
                Err(error) => Answer::of(failure(error)),
            }
        }
        Command::Preview(path) => preview(&path, &files)?,
        Command::Zip(folder) => Answer::default().with_file("zip", archive::zip(&folder, files)?),
        Command::Unzip {} => archive::unzip(&files.first().context("there is no file")?.1)?.into(),
    })
}

fn build(files: Vec<File>, effort: Effort, debug: bool) -> Result<Cartridge, Error> {
    let mut project = Project::from_files(files)?.with_debug(debug);
    if let Some(last) = LAST_BUILT.take() {
        project = project.after(&last);
    }
    let build = x4k_compiler::build(&project, Options::default());
    LAST_BUILT.set(Some(project));
    build?.cartridge(effort)
}

fn failure(error: Error) -> Report {
    let unplaced = |message: String| {
        vec![Problem {
            message,
            ..Problem::default()
        }]
    };
    let (problems, size) = match error {
        Error::Source(diagnostics) => {
            let problems = diagnostics.0.into_iter().map(|it| Problem {
                message: it.message,
                help: it.help,
                file: it.file,
                line: it.line,
                column: it.column,
                report: it.plain,
            });
            (problems.collect(), None)
        }
        Error::OverBudget { over, report } => (unplaced(over.to_string()), Some(*report)),
        other => (unplaced(other.to_string()), None),
    };
    Report {
        label: None,
        size,
        problems,
    }
}

fn preview(path: &str, files: &[File]) -> Result<Answer> {
    let mut read = |path: &str| match files.iter().find(|(name, _)| name == path) {
        Some((_, contents)) => Ok(contents.clone()),
        None => Err(io::Error::other("the project has no such file")),
    };
    let preview = x4k_assets::preview(path, &mut read)?;
    let rgba = |&word: &u16| match word {
        0 => [0; 4],
        _ => (Colour(word).rgb() << 8 | 0xff).to_be_bytes(),
    };
    let frames = json!({
        "width": preview.width,
        "height": preview.height,
        "durations": preview.durations,
        "tags": preview.tags,
    });
    Ok(Answer::of(frames).with_file("pixels", preview.dots.iter().flat_map(rgba).collect()))
}
