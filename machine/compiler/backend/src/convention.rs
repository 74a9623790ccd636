//! Where routines take their arguments and leave their results, and which registers they change.

use rustc_hash::FxHashMap;
use x4k_ir::Type;

use crate::code::{Call, Class, Lanes, Reg, RegSet, RoutineId, Size};
use x4k_ir::heat::Heat;

const DATA_ARGUMENTS: u32 = 6;
const ADDRESS_ARGUMENTS: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Register(Reg),
    /// This many bytes above the return address. Results overlay the arguments.
    Stack(i32),
}

#[derive(Clone, Debug)]
pub struct Convention {
    pub params: Vec<(Place, Size)>,
    pub results: Vec<(Place, Size)>,
    /// What its instructions and its callees change.
    pub written: RegSet,
    /// What it restores before it returns. Callers add to this while they are allocated.
    pub saved: RegSet,
    /// How often it runs. `None` where the routine is not ours to change, so `saved` cannot grow.
    pub heat: Option<Heat>,
}

/// Those of the routines compiled so far.
pub type Conventions = FxHashMap<RoutineId, Convention>;

impl Convention {
    /// The convention of [`x4k_ir::Abi::Fixed`].
    pub fn fixed(params: &[Type], results: &[Type]) -> Self {
        let (params, results) = (places(params), places(results));
        let written = RegSet::SCRATCH | (lanes(&params) | lanes(&results)).registers();
        Self {
            params,
            results,
            written,
            saved: RegSet::NONE,
            heat: None,
        }
    }

    pub fn result_lanes(&self) -> Lanes {
        lanes(&self.results)
    }

    pub fn clobbers(&self) -> RegSet {
        (self.written - self.saved) | self.result_lanes().registers()
    }

    pub fn call(&self) -> Call {
        Call {
            arguments: lanes(&self.params),
            results: self.result_lanes().registers(),
            clobbers: self.clobbers(),
        }
    }

    pub fn stack_bytes(&self) -> u32 {
        let end = |&(place, size): &(Place, Size)| match place {
            Place::Stack(offset) => (offset + size.bytes().max(2)) as u32,
            Place::Register(_) => 0,
        };
        self.params
            .iter()
            .chain(&self.results)
            .map(end)
            .max()
            .unwrap_or(0)
    }
}

pub fn class_of(ty: Type) -> Class {
    if ty == Type::Ptr {
        Class::Address
    } else {
        Class::Data
    }
}

fn places(types: &[Type]) -> Vec<(Place, Size)> {
    let mut data = (0..DATA_ARGUMENTS).map(Reg::data);
    let mut address = (0..ADDRESS_ARGUMENTS).map(Reg::address);
    let mut stack_bytes = 0;
    let place = |&ty: &Type| {
        let size = Size::of(ty);
        let register = match class_of(ty) {
            Class::Data => data.next(),
            Class::Address => address.next(),
        };
        if let Some(register) = register {
            return (Place::Register(register), size);
        }
        let offset = stack_bytes;
        stack_bytes += size.bytes().max(2);
        (Place::Stack(offset), size)
    };
    types.iter().map(place).collect()
}

fn lanes(places: &[(Place, Size)]) -> Lanes {
    places
        .iter()
        .fold(Lanes::NONE, |lanes, &(place, size)| match place {
            Place::Register(reg) => lanes | Lanes::of(reg, size),
            Place::Stack(_) => lanes,
        })
}
