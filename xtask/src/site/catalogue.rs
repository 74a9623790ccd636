//! The bundled games and the examples, each with its picture and as a project that stands alone.
//! site/src/catalogue.ts reads what this writes.

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;
use x4k_cart::{Cartridge, Effort, Label};
use x4k_compiler::{Options, Project, build, scaffold};
use x4k_console::Console;
use xshell::Shell;

use crate::roms::GAMES;

pub const FILE: &str = "catalogue.json";
const FOLDER: &str = "catalogue";
const EXAMPLES: &str = "games/examples";
/// By then a title screen is whole, and has faded in.
const PICTURE_FRAME: u64 = 134;

#[derive(Serialize)]
struct Entry {
    name: String,
    /// `template`, `game` or `example`.
    kind: &'static str,
    label: Label,
    stored: usize,
    /// Of the picture, on a monitor.
    aspect: f64,
    /// The paths of the project's files, under catalogue/NAME/project/.
    files: Vec<String>,
    /// Those of them that are licences or credits.
    notices: Vec<String>,
}

pub fn write(shell: &Shell, site: &Path) -> Result<()> {
    shell.remove_path(site.join(FOLDER))?;
    let add = |name: &str, kind, files: Vec<scaffold::File>, rom: Option<Cartridge>| {
        let folder = site.join(FOLDER).join(name);
        for (path, contents) in &files {
            shell.write_file(folder.join("project").join(path), contents)?;
        }
        let paths = Vec::from_iter(files.iter().map(|(path, _)| path.clone()));
        let cartridge = match rom {
            Some(rom) => {
                shell.write_file(folder.join("cartridge.x4k"), rom.to_bytes())?;
                rom
            }
            None => {
                build(&Project::from_files(files)?, Options::default())?.cartridge(Effort::Quick)?
            }
        };
        anyhow::Ok(Entry {
            name: name.to_owned(),
            kind,
            label: cartridge.label.clone(),
            stored: cartridge.program.stored_size(),
            aspect: write_picture(cartridge, &folder.join("picture.png"))?,
            notices: (paths
                .iter()
                .filter(|path| scaffold::is_notice(path))
                .cloned())
            .collect(),
            files: paths,
        })
    };
    let mut entries = vec![add(
        "template",
        "template",
        scaffold::template("Starfall", 0),
        None,
    )?];
    for name in GAMES {
        let rom = Cartridge::from_bytes(&shell.read_binary_file(format!("roms/{name}.x4k"))?)?;
        let project = Project::open(&shell.current_dir().join("games").join(name))?;
        entries.push(add(name, "game", standalone(&project)?, Some(rom))?);
    }
    let manifest: toml::Table = shell
        .read_file(Path::new(EXAMPLES).join("Cargo.toml"))?
        .parse()?;
    for example in manifest["example"].as_array().into_iter().flatten() {
        let text = |key: &str| {
            example[key]
                .as_str()
                .context("an example lacks a name or path")
        };
        let (name, path) = (text("name")?, text("path")?);
        let mut project = Project::open(&shell.current_dir().join(EXAMPLES).join(path))?;
        let source = String::from_utf8(project.read(path)?)?;
        project.label = Label {
            id: name.to_owned(),
            title: name[..1].to_uppercase() + &name[1..].replace('_', " "),
            description: summary(&source),
            controls: String::new(),
        };
        entries.push(add(name, "example", standalone(&project)?, None).context(path.to_owned())?);
    }
    Ok(fs::write(site.join(FILE), serde_json::to_vec(&entries)?)?)
}

/// The first sentence of a program's own documentation.
fn summary(source: &str) -> String {
    let lines = source.lines().map_while(|line| line.strip_prefix("//! "));
    let paragraph = Vec::from_iter(lines).join(" ").replace('`', "");
    let first = paragraph.split_inclusive(". ").next().unwrap_or_default();
    first.trim().to_owned()
}

/// What a build reads, laid out as `x4k new` would, with the licences that lie beside it.
fn standalone(project: &Project) -> Result<Vec<scaffold::File>> {
    build(project, Options::default())?;
    let folder = project.folder().context("the project is not on disk")?;
    let root = Path::new(project.root_file());
    let sources = root.parent().unwrap_or(Path::new(""));
    let mut read = project.files_read();
    for entry in walkdir::WalkDir::new(folder) {
        let path = entry?.into_path();
        if scaffold::is_notice(&path.to_string_lossy()) {
            read.push(path);
        }
    }
    let mut files = vec![(
        "Cargo.toml".to_owned(),
        scaffold::manifest(&project.label).into(),
    )];
    for file in read
        .iter()
        .filter(|file| file.is_file() && !file.ends_with("Cargo.toml"))
    {
        let path = file.strip_prefix(folder)?;
        let moved = match path.strip_prefix(sources) {
            _ if path == root => "src/lib.rs".into(),
            Ok(module) if path.extension() == Some("rs".as_ref()) => Path::new("src").join(module),
            _ => path.to_owned(),
        };
        files.push((moved.to_string_lossy().replace('\\', "/"), fs::read(file)?));
    }
    Ok(files)
}

/// Returns its shape.
fn write_picture(cartridge: Cartridge, path: &Path) -> Result<f64> {
    let mut console = Console::new(cartridge);
    while console.frame() < PICTURE_FRAME && console.run_frame().is_ok() {}
    let picture = console.picture();
    let mut png = png::Encoder::new(
        File::create(path)?,
        picture.width() as u32,
        picture.height() as u32,
    );
    png.set_color(png::ColorType::Rgb);
    let rgb = |pixel: &u32| pixel.to_be_bytes().into_iter().skip(1);
    let samples = Vec::from_iter(picture.pixels().iter().flat_map(rgb));
    png.write_header()?.write_image_data(&samples)?;
    Ok(console.chips().video.timing().picture_aspect())
}
