//! The way from source to cartridge.

use x4k_assets::{Layout, PatternUse};
use x4k_backend::Image;
use x4k_cart::{Cartridge, Effort, Firmware, Label, Program, RamLayout};
use x4k_frontend::{Description, Diagnostics, Host, Target};
use x4k_ir::{Module, VerifyError};
use x4k_optimiser::Homes;
use x4k_profile::MemoryLayout;

use crate::cargo::Crates;
use crate::host::ProjectHost;
use crate::variables::variables;
use crate::{Error, Project, SizeReport, stack};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    pub optimise: bool,
    /// Runs the verifier between passes, as tests do.
    pub verify: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            optimise: true,
            verify: false,
        }
    }
}

/// A compiled game, not yet held to the budget.
#[derive(Clone, Debug)]
pub struct Build {
    pub label: Label,
    pub image: Image,
    /// What its pictures take of pattern RAM.
    pub patterns: Vec<PatternUse>,
}

/// A module, and what its making has told of it.
pub(crate) struct Translation {
    pub module: Module,
    patterns: Vec<PatternUse>,
    description: Description,
    homes: Homes,
}

pub fn build(project: &Project, options: Options) -> Result<Build, Error> {
    let Translation {
        module,
        patterns,
        description,
        homes,
    } = translate(project, Target::Game, options)?;
    let (mut image, whereabouts) = x4k_backend::generate_and_locate(
        &module,
        x4k_backend::Target::Game,
        &MemoryLayout::CONSOLE,
    )
    .map_err(Error::Backend)?;
    image.variables = variables(&module, description, &homes, &whereabouts, &image.debug);
    Ok(Build {
        label: project.label.clone(),
        image,
        patterns,
    })
}

pub fn build_firmware(project: &Project, options: Options) -> Result<Firmware, Error> {
    let Translation { module, .. } = translate(project, Target::Firmware, options)?;
    let Image {
        code,
        assets,
        mut debug,
        ..
    } = x4k_backend::generate(&module, x4k_backend::Target::Firmware).map_err(Error::Backend)?;
    // To a game's author all of it is library, and its text would swell every save state.
    for file in &mut debug.sources.files {
        if !file.is_library {
            file.path.insert_str(0, "firmware/");
        }
        (file.is_library, file.text) = (true, String::new());
    }
    Ok(Firmware {
        code,
        data: assets,
        debug,
    })
}

/// The game as the back end would receive it.
pub fn intermediate(project: &Project, options: Options) -> Result<Module, Error> {
    Ok(translate(project, Target::Game, options)?.module)
}

/// The game's own functions in the front end's mid-level IR.
pub fn mir_listing(project: &Project) -> Result<String, Error> {
    let crates = Crates::of(project);
    Ok(run_front_end(project, &crates, Target::Game, x4k_frontend::list_mir)?.0)
}

fn translate(project: &Project, target: Target, options: Options) -> Result<Translation, Error> {
    translate_crates(project, &Crates::of(project), target, options)
}

pub(crate) fn translate_crates(
    project: &Project,
    crates: &Crates,
    target: Target,
    options: Options,
) -> Result<Translation, Error> {
    let ((mut module, description), patterns) =
        run_front_end(project, crates, target, x4k_frontend::compile_and_describe)?;
    let homes =
        improve(&mut module, options).map_err(|error| Error::Internal(error.to_string()))?;
    Ok(Translation {
        module,
        patterns,
        description,
        homes,
    })
}

/// Runs it again until the assets have settled in their places.
fn run_front_end<T: Send>(
    project: &Project,
    crates: &Crates,
    target: Target,
    work: fn(&x4k_frontend::Options, &mut dyn Host) -> Result<T, Diagnostics>,
) -> Result<(T, Vec<PatternUse>), Error> {
    let sources = x4k_frontend::Options {
        target,
        crates: crates.graph.clone(),
        stack_bytes: stack::BYTES,
    };
    let mut layout = Layout::default();
    loop {
        let mut host = ProjectHost {
            crates,
            project,
            layout: &mut layout,
            patterns: Vec::new(),
        };
        let outcome = stack::with_room(|| work(&sources, &mut host))??;
        if host.layout.settle() {
            return Ok((outcome, host.patterns));
        }
    }
}

fn improve(
    module: &mut Module,
    Options { optimise, verify }: Options,
) -> Result<Homes, VerifyError> {
    if verify {
        x4k_ir::verify(module)?;
    }
    match optimise {
        true => x4k_optimiser::optimise_and_follow(module, x4k_optimiser::Options { verify }),
        false => Ok(Homes::default()),
    }
}

impl Build {
    pub fn cartridge(&self, effort: Effort) -> Result<Cartridge, Error> {
        let image = &self.image;
        let program =
            Program::pack_with_variables(image.code.clone(), image.variables.clone(), effort);
        let program = program.map_err(|over| Error::OverBudget {
            over,
            report: Box::new(SizeReport::over_budget(image, over)),
        })?;
        Ok(Cartridge {
            label: self.label.clone(),
            program,
            entry: image.entry,
            ram: RamLayout::Guarded {
                variables_end: image.variables_end,
            },
            assets: image.assets.clone(),
            debug: image.debug.clone(),
        })
    }
}
