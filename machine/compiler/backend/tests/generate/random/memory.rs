//! Random accesses to variables near and far, constants, assets and locals.

use super::values::constant;
use super::{Writer, bits};

/// The bytes that may be accessed after any pointer in scope.
pub const ROOM: u32 = 64;
const OBJECT_BYTES: u32 = 3 * ROOM;
/// `far` is large enough that its end is beyond short addresses.
const FAR_START: u32 = 40_000;

impl Writer {
    pub(super) fn globals(&mut self) {
        for (section, name) in [
            ("variable", "near"),
            ("constant", "table"),
            ("asset", "picture"),
        ] {
            let bytes: Vec<String> = (0..OBJECT_BYTES)
                .map(|_| format!("{:02x}", self.number() as u8))
                .collect();
            self.line(format!("{section} @{name} align 2 [{}]", bytes.join(" ")));
        }
        self.line(format!(
            "variable @far align 2 zeros {}",
            FAR_START + OBJECT_BYTES
        ));
        self.line("variable @callee align 2 zeros 4\nentry @main");
    }

    /// Returns whether it declared any.
    pub(super) fn slots(&mut self) -> bool {
        let has_slots = self.one_in(3);
        if has_slots {
            let other_bytes = self.pick(&[2, 2, 2, 100, 33_000]);
            self.line(format!(
                "    slot local {} align 2\n    slot other {other_bytes} align 2",
                2 * other_bytes.max(ROOM)
            ));
        }
        has_slots
    }

    /// A local's address must not outlive it, so it only ever joins the scope as part of an access.
    pub(super) fn initialise_slots(&mut self) {
        let value = self.operand("i16");
        self.line(format!(
            "    store other, {value}\n    copy local, @table, {ROOM} align 2"
        ));
        self.scope.push(("local".into(), "slot"));
    }

    pub(super) fn new_pointer(&mut self) -> String {
        let (object, start) = self.pick(&[("@near", 0), ("@near", 0), ("@far", FAR_START)]);
        let offset = constant(start + 2 * self.below(ROOM / 2), "i32");
        let pointer = self.temporary("ptr", format!("offset {object}, {offset}"));
        if self.one_in(2) {
            return pointer;
        }
        let index = self.index(ROOM - 2);
        self.define("ptr", format!("offset {pointer}, {index}"))
    }

    fn index(&mut self, mask: u32) -> String {
        let ty = self.pick(&["i16", "i16", "i32"]);
        if self.one_in(2) {
            return self.masked(ty, mask);
        }
        let byte = self.masked("i8", mask);
        self.temporary(ty, format!("zext {byte}"))
    }

    fn writable_pointer(&mut self) -> String {
        let has_slot = self.scope.iter().any(|(_, ty)| *ty == "slot");
        if has_slot && self.one_in(3) {
            "local".into()
        } else {
            self.operand("ptr")
        }
    }

    fn within(&mut self, mut pointer: String, ty: &str) -> String {
        let aligned = |offset: u32| if ty == "i8" { offset } else { offset & !1 };
        for _ in 0..self.below(3) {
            let offset = if self.one_in(4) {
                self.index(aligned(15))
            } else {
                constant(aligned(self.below(8)), "i16")
            };
            pointer = self.temporary("ptr", format!("offset {pointer}, {offset}"));
        }
        pointer
    }

    pub(super) fn readable_address(&mut self, ty: &str) -> String {
        let pointer = match self.below(6) {
            0..3 => return self.fixed_address(ty),
            3 => self.pick(&["@table", "@picture"]).into(),
            _ => self.writable_pointer(),
        };
        self.within(pointer, ty)
    }

    /// Needs no operands, which ends the recursion between addresses and indices.
    fn fixed_address(&mut self, ty: &str) -> String {
        let (object, offset) = (
            self.pick(&["@near", "@near", "@table"]),
            self.below(12) * (bits(ty) / 8).min(2),
        );
        self.temporary("ptr", format!("offset {object}, {offset}:i16"))
    }

    pub(super) fn access(&mut self, ty: &'static str) {
        let pointer = self.writable_pointer();
        let address = self.within(pointer, ty);
        match self.below(12) {
            0..3 => {
                let volatile = self.pick(&["", "", "", "volatile "]);
                self.define(ty, format!("load {volatile}{address}"));
            }
            3..6 => {
                let (value, volatile) = (
                    self.expression(ty, 1),
                    self.pick(&["", "", "", "volatile "]),
                );
                self.line(format!("    store {volatile}{address}, {value}"));
            }
            6..9 => self.update(&address, ty),
            9 => self.store_fields(&address, ty),
            10 => {
                let (value, count) = (self.operand(ty), self.below(30 / (bits(ty) / 8)));
                self.line(format!(
                    "    fill {address}, {value}, {count} align {}",
                    if ty == "i8" { 1 } else { 2 }
                ));
            }
            _ => {
                let source = self.pick(&["@table", "@picture"]).into();
                let (from, bytes) = (self.within(source, ty), self.below(32));
                self.line(format!(
                    "    copy {address}, {from}, {bytes} align {}",
                    if ty == "i8" { 1 } else { 2 }
                ));
            }
        }
    }

    fn update(&mut self, address: &str, ty: &'static str) {
        let mut value = self.temporary(ty, format!("load {address}"));
        for _ in 0..=self.below(2) {
            let other = if self.one_in(2) {
                constant(self.number(), ty)
            } else {
                self.operand(ty)
            };
            let (op, operands) = (
                self.pick(&["add", "sub", "and", "or", "xor"]),
                if self.one_in(4) {
                    [other, value]
                } else {
                    [value, other]
                },
            );
            value = self.temporary(ty, format!("{op} {}", operands.join(", ")));
        }
        self.line(format!("    store {address}, {value}"));
        if self.one_in(4) {
            self.scope.push((value, ty));
        }
    }

    fn store_fields(&mut self, address: &str, ty: &'static str) {
        for field in 0..2 + self.below(3) {
            let place = self.temporary(
                "ptr",
                format!("offset {address}, {}:i16", field * bits(ty) / 8),
            );
            let value = if self.one_in(4) {
                self.operand(ty)
            } else {
                constant(self.number(), ty)
            };
            self.line(format!("    store {place}, {value}"));
        }
    }

    pub(super) fn observe_globals(&mut self) {
        self.line(format!(
            "    jump dump(0:i32)
dump(at: i32):
    near_cell: ptr = offset @near, at
    far_start: ptr = offset @far, {FAR_START}:i32
    far_cell: ptr = offset far_start, at
    near_long: i32 = load near_cell
    far_long: i32 = load far_cell
    store volatile 0xec0000:ptr, near_long
    store volatile 0xec0000:ptr, far_long
    next: i32 = add at, 4:i32
    more: i8 = compare ltu next, {OBJECT_BYTES}:i32
    branch more, dump(next), dumped
dumped:"
        ));
    }
}
