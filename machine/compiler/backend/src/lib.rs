//! From the compiler's intermediate representation to 68000 code.
//!
//! Callees are compiled before their callers, so that a caller knows exactly which registers a
//! callee takes and changes. `make` reads as the list of stages.

#![forbid(unsafe_code)]

mod allocate;
mod code;
mod convention;
mod error;
mod frame;
mod image;
mod link;
mod listing;
mod marks;
mod placement;
mod polish;
mod runtime;
mod select;
mod start;
mod survey;

pub use error::Error;
pub use image::{Image, Relocatable, Target};
pub use marks::{Mark, Whereabouts};

use x4k_ir::{Abi, FuncId, Module};
use x4k_profile::MemoryLayout;

use allocate::Duties;
use code::{RegSet, Routine, RoutineId};
use convention::{Convention, Conventions, Place};
use frame::Frame;
use placement::Placement;
use runtime::Helper;
use select::Surroundings;
use survey::Survey;

/// Compiles and links what the module's entry and exports reach, for the console.
///
/// A game is not held to the 16 KB of the program area, so that the size report can say why the
/// cartridge refuses it. Code from 24 KB up is good only for measuring: its short addresses wrap.
pub fn generate(module: &Module, target: Target) -> Result<Image, Error> {
    generate_for(module, target, &MemoryLayout::CONSOLE)
}

/// As [`generate`], for any machine. Code is named by short addresses, so the program and the
/// firmware's code must each lie in the lowest or the highest 32 KB.
pub fn generate_for(
    module: &Module,
    target: Target,
    layout: &MemoryLayout,
) -> Result<Image, Error> {
    Ok(generate_and_locate(module, target, layout)?.0)
}

/// As [`generate_for`], and tells where the variables are.
pub fn generate_and_locate(
    module: &Module,
    target: Target,
    layout: &MemoryLayout,
) -> Result<(Image, Whereabouts), Error> {
    let (linked, whereabouts) = make(module, target, Some(layout))?;
    Ok((linked.image, whereabouts))
}

/// Compiles a game together with what it needs of the firmware, which it must call directly, for
/// any address. Its bytes are outside the budget, so its exports count as hot.
pub fn generate_relocatable(module: &Module) -> Result<Relocatable, Error> {
    Ok(make(module, Target::Game, None)?.0)
}

fn make(
    module: &Module,
    target: Target,
    layout: Option<&MemoryLayout>,
) -> Result<(Relocatable, Whereabouts), Error> {
    if target == Target::Game && module.entry.is_none() {
        return Err(Error::NoEntry);
    }
    let survey = Survey::new(module, layout.map_or(Target::Firmware, |_| target));
    let placement = Placement::new(module, &survey, target, layout)?;

    let mut conventions = Conventions::default();
    let mut routines = Vec::new();
    for &id in &survey.order {
        routines.push(compile(module, id, &survey, &placement, &mut conventions)?);
    }
    for routine in &mut routines {
        finish(routine, &conventions)?;
    }

    let mut entry = module.entry.map(RoutineId::Function);
    let mut initial_values = start::InitialValues::default();
    if let Some((start, values)) = module
        .entry
        .and_then(|main| start::start_routine(module, &placement, main))
    {
        // Just before `main`, so that it can run on into it.
        let position = routines
            .iter()
            .position(|routine| Some(routine.id) == entry)
            .unwrap_or(0);
        (entry, initial_values) = (Some(start.id), values);
        routines.insert(position, start);
    }
    add_helpers(&mut routines);
    link::link(module, &placement, &routines, entry, &initial_values)
}

/// Selects instructions and allocates registers, and records the convention that comes of it.
fn compile(
    module: &Module,
    id: FuncId,
    survey: &Survey,
    placement: &Placement,
    conventions: &mut Conventions,
) -> Result<Routine, Error> {
    let (function, heat) = (&module.functions[id], survey.heats[id]);
    let mut convention = Convention::fixed(&function.signature.params, &function.signature.results);
    let preserved = match function.abi {
        Abi::Interrupt => RegSet::ALLOCATABLE,
        _ if survey.has_unknown_callers[id] => RegSet::ALLOCATABLE - convention.written,
        _ => RegSet::NONE,
    };
    let around = Surroundings {
        module,
        placement,
        conventions,
    };
    let mut routine = select::select(&around, id, heat, &convention, preserved.is_empty());
    convention.written = allocate::allocate(&mut routine, conventions, Duties { preserved, heat })?;
    if module.entry == Some(id) && preserved.is_empty() {
        convention.written = RegSet::ALLOCATABLE;
    }
    convention.saved = convention.written & preserved;
    convention.heat = Some(heat);
    let in_registers = convention
        .params
        .iter_mut()
        .filter(|(place, _)| matches!(place, Place::Register(_)));
    for ((place, _), &(chosen, _)) in in_registers.zip(&routine.params) {
        *place = Place::Register(chosen);
    }
    conventions.insert(routine.id, convention);
    Ok(routine)
}

/// What must wait until no caller can ask the routine to keep any more registers.
fn finish(routine: &mut Routine, conventions: &Conventions) -> Result<(), Error> {
    let convention = &conventions[&routine.id];
    allocate::refresh_calls(routine, conventions);
    let frame = Frame::lay_out(routine, convention.saved)?;
    polish::polish(routine, convention.written);
    frame.build(routine);
    match routine.has_marks() {
        true => routine.fill_in_origins(),
        false => polish::merge_tails(routine),
    }
    match routine.insts().find(|inst| !inst.is_legal()) {
        Some(inst) => Err(Error::Internal(format!(
            "`{}` has the illegal {inst:?}",
            routine.name
        ))),
        None => Ok(()),
    }
}

fn add_helpers(routines: &mut Vec<Routine>) {
    for helper in Helper::ALL {
        if routines
            .iter()
            .flat_map(Routine::insts)
            .any(|inst| inst.callee() == Some(RoutineId::Helper(helper)))
        {
            routines.push(helper.routine());
        }
    }
}
