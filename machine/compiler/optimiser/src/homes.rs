//! Follows the author's variables through the passes, for the debug tables of a release build.
//!
//! A variable can be shown if it ends up at a fixed address, but only those bytes that the program
//! still keeps up to date. So a pass that removes a write, or makes one early, says so here.

use std::cell::RefCell;

use x4k_ir::{GlobalId, Module, OriginId, SlotData, Stripes};

use crate::facts::{Access, Base, Object};

/// A static, or a local by the number in its slot's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Global(GlobalId),
    Local(u32),
}

/// Bytes that may not hold what the source says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loss {
    pub owner: Owner,
    pub bytes: Stripes,
    /// They only get the value that is assigned here too soon, which is harmless if it is their first.
    pub early_at: Option<OriginId>,
}

/// What became of the variables.
#[derive(Clone, Debug, Default)]
pub struct Homes {
    /// The numbers of the locals that were given a global.
    pub locals: Vec<(u32, GlobalId)>,
    pub losses: Vec<Loss>,
}

#[derive(Default)]
pub(crate) struct Ledger(pub RefCell<Homes>);

impl Ledger {
    fn add(&self, owner: Option<Owner>, bytes: Stripes, early_at: Option<OriginId>) {
        let loss = owner.map(|owner| Loss {
            owner,
            bytes,
            early_at,
        });
        self.0.borrow_mut().losses.extend(loss);
    }

    pub fn lose_part(&self, slot: &SlotData, first: u32, width: u32) {
        let bytes = Stripes {
            first,
            last: first,
            stride: 0,
            width,
        };
        self.add(slot.variable().map(Owner::Local), bytes, None);
    }

    /// What a pointer of unknown origin leads to is up to date at each call of the firmware.
    pub fn lose(&self, module: &Module, access: Access, early_at: Option<OriginId>) {
        let owner = match access.base {
            Base::Object(Object::Global(id)) => Some(Owner::Global(id)),
            Base::Object(Object::Slot(function, slot)) => {
                (module.functions[function].slots[slot].variable()).map(Owner::Local)
            }
            Base::Zero | Base::Unknown => None,
        };
        self.add(owner, access.stripes(), early_at);
    }

    pub fn settle(&self, slot: &SlotData, global: GlobalId) {
        let home = slot.variable().map(|number| (number, global));
        self.0.borrow_mut().locals.extend(home);
    }
}
