//! Runs IR on the host, within limits: for constants at compile time, and as the oracle of tests.
//!
//! It expects verified IR, and reports what that IR leaves undefined where it can see it.

mod machine;
mod memory;

use std::fmt;

use crate::{FuncId, Global, GlobalId, Module, OriginId, Relocation, Section, Symbol};
use machine::Machine;
use memory::Target;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// One for each instruction, and for each 16 bytes that are set up, copied or filled.
    pub steps: u64,
    pub memory_bytes: u32,
    pub call_depth: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            steps: 50_000_000,
            memory_bytes: 16 << 20,
            call_depth: 1000,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FaultKind {
    Panic(String),
    TooManySteps,
    TooMuchMemory,
    TooDeep,
    /// Hardware or firmware was used where there is none.
    NeedsConsole,
    /// Undefined behaviour, and which.
    Undefined(&'static str),
}

impl fmt::Display for FaultKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Panic(message) => write!(f, "panicked: {message}"),
            Self::TooManySteps => f.write_str("took too many steps"),
            Self::TooMuchMemory => f.write_str("used too much memory"),
            Self::TooDeep => f.write_str("nested its calls too deeply"),
            Self::NeedsConsole => f.write_str("used the hardware or the firmware"),
            Self::Undefined(what) => write!(f, "has undefined behaviour: {what}"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    /// Where it happened, then each call that led there. Those without an origin are left out.
    pub backtrace: Vec<OriginId>,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind.fmt(f)
    }
}

impl std::error::Error for Fault {}

/// Something that a program did to the world outside it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// At an absolute address. It gave 0.
    Read { address: u32, bytes: u32 },
    Write {
        address: u32,
        bytes: u32,
        value: u32,
    },
    /// It gave zeros. Pointers among the arguments are shown as 0.
    Firmware { number: u16, args: Vec<u32> },
}

const TRACE_PORT: u32 = 0xEC_0000;
const EXIT_PORT: u32 = 0xEC_0004;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    pub events: Vec<Event>,
    /// The function's results; none if the program ended through the exit port.
    pub outcome: Result<Vec<u32>, Fault>,
    pub steps: u64,
}

impl Run {
    /// The long words written to the debug port.
    pub fn traces(&self) -> Vec<u32> {
        let trace = |event: &Event| match *event {
            Event::Write {
                address: TRACE_PORT,
                bytes: 4,
                value,
            } => Some(value),
            _ => None,
        };
        self.events.iter().filter_map(trace).collect()
    }
}

/// Calls a function as the console would. Undefined bits are a pattern other than zero.
pub fn run(module: &Module, function: FuncId, args: &[u32], limits: Limits) -> Run {
    let mut machine = Machine::new(module, limits, true);
    let outcome = machine.call(function, args);
    Run {
        outcome,
        steps: machine.steps,
        events: machine.events,
    }
}

/// Computes a constant by calling a function whose one parameter points to `bytes` bytes for it.
///
/// Only what the call comes to needs to be in the module yet. Undefined bits are zeros. The slots
/// of that outermost call outlive it, whether discarded or not, so the constant may point to them.
pub fn evaluate(
    module: &Module,
    function: FuncId,
    bytes: u32,
    limits: Limits,
) -> Result<Evaluated, Fault> {
    let without_origin = |kind| Fault {
        kind,
        backtrace: Vec::new(),
    };
    let mut machine = Machine::new(module, limits, false);
    let result = machine.memory.push(bytes, 2).map_err(without_origin)?;
    machine.call(function, &[result])?;

    let mut starts = vec![result];
    let mut objects = Vec::new();
    while let Some(&start) = starts.get(objects.len()) {
        let (mut bytes, align, offsets) = machine.memory.contents(start);
        let mut pointers = Vec::new();
        for offset in offsets {
            let field = &mut bytes[offset as usize..][..4];
            let address = u32::from_be_bytes([field[0], field[1], field[2], field[3]]);
            let (pointee, addend) = match machine.memory.target(address).map_err(without_origin)? {
                Target::Absolute => continue,
                Target::Symbol(symbol, addend) => (Pointee::Symbol(symbol), addend),
                Target::Slot(start) => {
                    let index = starts.iter().position(|&known| known == start);
                    let index = index.unwrap_or_else(|| {
                        starts.push(start);
                        starts.len() - 1
                    });
                    (Pointee::Object(index), address - start)
                }
            };
            if pointee == Pointee::Object(0) {
                let kind = FaultKind::Undefined("a constant that points to itself");
                return Err(without_origin(kind));
            }
            field.copy_from_slice(&addend.to_be_bytes());
            pointers.push((offset, pointee));
        }
        objects.push(Object {
            bytes,
            align,
            pointers,
        });
    }
    Ok(Evaluated { objects })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Pointee {
    Symbol(Symbol),
    Object(usize),
}

#[derive(Clone, Debug)]
struct Object {
    bytes: Vec<u8>,
    align: u32,
    pointers: Vec<(u32, Pointee)>,
}

/// A constant, and the temporaries that it points to.
#[derive(Clone, Debug)]
pub struct Evaluated {
    objects: Vec<Object>,
}

impl Evaluated {
    /// The constant itself. A pointer in it holds only the offset within its target.
    pub fn bytes(&self) -> &[u8] {
        &self.objects[0].bytes
    }

    /// Adds the temporaries to the module as globals in `section`, named after `name`, and gives
    /// the constant's own bytes and relocations.
    pub fn install(
        self,
        module: &mut Module,
        name: &str,
        section: Section,
    ) -> (Vec<u8>, Vec<Relocation>) {
        let first = module.globals.len();
        let mut globals = self.objects.into_iter().map(|object| {
            let relocate = |(offset, pointee)| Relocation {
                offset,
                symbol: match pointee {
                    Pointee::Symbol(symbol) => symbol,
                    Pointee::Object(index) => Symbol::Global(GlobalId((first + index - 1) as u32)),
                },
            };
            Global {
                name: name.to_owned(),
                section,
                bytes: object.bytes,
                align: object.align,
                relocations: object.pointers.into_iter().map(relocate).collect(),
            }
        });
        let constant = globals.next().expect("the constant is the first object");
        for global in globals {
            module.globals.push(global);
        }
        (constant.bytes, constant.relocations)
    }
}
