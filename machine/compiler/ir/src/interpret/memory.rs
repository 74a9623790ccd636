//! The interpreter's memory: separate objects, at addresses beyond the console's 24-bit bus.

use rustc_hash::FxHashMap;

use super::FaultKind::{self, Undefined};
use crate::{FuncId, GlobalId, Module, Section, Symbol, Type, big_endian};

const FUNCTIONS: u32 = 0x1000_0000;
const GLOBALS: u32 = 0x2000_0000;
const SLOTS: u32 = 0x4000_0000;
const END: u32 = 0x6000_0000;
/// Keeps a pointer just past one object out of the next.
const GAP: u32 = 16;

/// Whether an address belongs to the console and not to an object.
pub fn is_absolute(address: u32) -> bool {
    !(FUNCTIONS..END).contains(&address)
}

struct Object {
    start: u32,
    align: u32,
    bytes: Vec<u8>,
    /// Whether a pointer starts at each byte; empty until one is stored.
    pointers: Vec<bool>,
    global: Option<GlobalId>,
    writable: bool,
}

impl Object {
    fn forget_pointers(&mut self, offset: usize, length: usize) {
        if !self.pointers.is_empty() && length > 0 {
            self.pointers[offset.saturating_sub(3)..offset + length].fill(false);
        }
    }

    fn mark_pointer(&mut self, offset: usize) {
        self.pointers.resize(self.bytes.len(), false);
        self.pointers[offset] = true;
    }

    fn pointers_within(&self, offset: usize, length: usize) -> Vec<usize> {
        let marks = self.pointers.iter().skip(offset);
        let marks = marks.take(length.saturating_sub(3)).enumerate();
        marks.filter(|(_, mark)| **mark).map(|(at, _)| at).collect()
    }
}

pub enum Target {
    Absolute,
    /// With the offset from it.
    Symbol(Symbol, u32),
    /// By its address.
    Slot(u32),
}

pub struct Memory<'a> {
    module: &'a Module,
    /// Both in order of address.
    globals: Vec<Object>,
    slots: Vec<Object>,
    placed: FxHashMap<GlobalId, u32>,
    free_bytes: u32,
    junk: u8,
}

impl<'a> Memory<'a> {
    pub fn new(module: &'a Module, bytes: u32, junk: u8) -> Self {
        Self {
            module,
            globals: Vec::new(),
            slots: Vec::new(),
            placed: FxHashMap::default(),
            free_bytes: bytes.min((END - SLOTS) / 2),
            junk,
        }
    }

    fn allocate(&mut self, region: u32, bytes: u32, align: u32) -> Result<u32, FaultKind> {
        let left = self.free_bytes.checked_sub(bytes.saturating_add(GAP));
        self.free_bytes = left.ok_or(FaultKind::TooMuchMemory)?;
        let junk = self.junk;
        let objects = self.region_mut(region);
        let after = |last: &Object| last.start + last.bytes.len() as u32 + GAP;
        // What needs no alignment gets none, so that a wrong word access shows.
        let odd = u32::from(align == 1 && junk != 0);
        let start = objects.last().map_or(region, after).next_multiple_of(2) + odd;
        objects.push(Object {
            start,
            align,
            bytes: vec![junk; bytes as usize],
            pointers: Vec::new(),
            global: None,
            writable: true,
        });
        Ok(start)
    }

    pub fn push(&mut self, bytes: u32, align: u32) -> Result<u32, FaultKind> {
        self.allocate(SLOTS, bytes, align)
    }

    pub fn pop(&mut self, count: usize) {
        for object in self.slots.drain(self.slots.len() - count..) {
            self.free_bytes += object.bytes.len() as u32 + GAP;
        }
    }

    /// Places a global when it is first named, along with all that it points to.
    pub fn address_of(&mut self, symbol: Symbol) -> Result<u32, FaultKind> {
        let mut next = self.globals.len();
        let address = self.place(symbol)?;
        while let Some(id) = self.globals.get(next).and_then(|object| object.global) {
            let start = self.globals[next].start;
            let global = &self.module.globals[id];
            for relocation in &global.relocations {
                let field = start + relocation.offset;
                let target = self.place(relocation.symbol)?;
                let pointer = target.wrapping_add(self.load(field, Type::Ptr)?);
                self.store(field, Type::Ptr, pointer)?;
            }
            self.globals[next].writable = global.section == Section::Variable;
            next += 1;
        }
        Ok(address)
    }

    fn place(&mut self, symbol: Symbol) -> Result<u32, FaultKind> {
        let id = match symbol {
            Symbol::Function(id) => return Ok(FUNCTIONS + 2 * id.0),
            Symbol::Global(id) => id,
        };
        if let Some(&start) = self.placed.get(&id) {
            return Ok(start);
        }
        let global = &self.module.globals[id];
        let start = self.allocate(GLOBALS, global.bytes.len() as u32, global.align)?;
        let object = self.globals.last_mut().expect("it was just added");
        object.bytes.copy_from_slice(&global.bytes);
        object.global = Some(id);
        self.placed.insert(id, start);
        Ok(start)
    }

    pub fn function_at(&self, address: u32) -> Option<FuncId> {
        let id = FuncId(address.checked_sub(FUNCTIONS)? / 2);
        (address.is_multiple_of(2) && self.module.functions.get(id).is_some()).then_some(id)
    }

    fn region_mut(&mut self, address: u32) -> &mut Vec<Object> {
        if address < SLOTS {
            &mut self.globals
        } else {
            &mut self.slots
        }
    }

    /// The object that holds the whole range, and the range's offset in it.
    fn find(&mut self, address: u32, length: u32) -> Result<(&mut Object, usize), FaultKind> {
        if is_absolute(address) {
            return Err(FaultKind::NeedsConsole);
        }
        let objects = self.region_mut(address);
        let after = objects.partition_point(|object| object.start <= address);
        let found = objects[..after].last_mut().and_then(|object| {
            let offset = (address - object.start) as usize;
            (offset + length as usize <= object.bytes.len()).then_some((object, offset))
        });
        found.ok_or(Undefined("a pointer outside every live object"))
    }

    fn overwrite(&mut self, address: u32, length: u32) -> Result<(&mut Object, usize), FaultKind> {
        let (object, offset) = self.find(address, length)?;
        if !object.writable {
            return Err(Undefined("a write to a constant"));
        }
        object.forget_pointers(offset, length as usize);
        Ok((object, offset))
    }

    pub fn load(&mut self, address: u32, ty: Type) -> Result<u32, FaultKind> {
        let (object, offset) = self.find(address, ty.bytes())?;
        let bytes = object.bytes[offset..][..ty.bytes() as usize].iter();
        Ok(big_endian(bytes.copied()))
    }

    pub fn store(&mut self, address: u32, ty: Type, value: u32) -> Result<(), FaultKind> {
        let length = ty.bytes() as usize;
        let (object, offset) = self.overwrite(address, ty.bytes())?;
        object.bytes[offset..][..length].copy_from_slice(&value.to_be_bytes()[4 - length..]);
        if ty == Type::Ptr {
            object.mark_pointer(offset);
        }
        Ok(())
    }

    pub fn copy(&mut self, to: u32, from: u32, length: u32) -> Result<(), FaultKind> {
        if length == 0 {
            return Ok(());
        }
        if to != from && to.abs_diff(from) < length {
            return Err(Undefined("a copy between ranges that overlap"));
        }
        let (source, offset) = self.find(from, length)?;
        let bytes = source.bytes[offset..][..length as usize].to_vec();
        let pointers = source.pointers_within(offset, bytes.len());
        let (object, offset) = self.overwrite(to, length)?;
        object.bytes[offset..][..bytes.len()].copy_from_slice(&bytes);
        for at in pointers {
            object.mark_pointer(offset + at);
        }
        Ok(())
    }

    pub fn discard(&mut self, start: u32, length: u32) -> Result<(), FaultKind> {
        let junk = self.junk;
        self.overwrite(start, length)?.0.bytes.fill(junk);
        Ok(())
    }

    pub fn target(&mut self, address: u32) -> Result<Target, FaultKind> {
        if is_absolute(address) {
            return Ok(Target::Absolute);
        }
        if let Some(id) = self.function_at(address) {
            return Ok(Target::Symbol(Symbol::Function(id), 0));
        }
        let (object, offset) = self.find(address, 0)?;
        Ok(match object.global {
            Some(id) => Target::Symbol(Symbol::Global(id), offset as u32),
            None => Target::Slot(object.start),
        })
    }

    /// The bytes, alignment and offsets of pointers of the live slot at `start`.
    pub fn contents(&mut self, start: u32) -> (Vec<u8>, u32, Vec<u32>) {
        let (object, _) = self.find(start, 0).expect("the slot is live");
        let pointers = object.pointers_within(0, object.bytes.len());
        let pointers = pointers.into_iter().map(|at| at as u32).collect();
        (object.bytes.clone(), object.align, pointers)
    }
}
