//! The compiler's intermediate representation: SSA with block parameters, for one target.
//!
//! The front end writes it naively, with locals in stack slots. The optimiser rewrites it in place,
//! and the back end accepts it optimised or not.
//!
//! Memory is big-endian. A 16- or 32-bit access needs an even address, so no alignment exceeds 2.
//! Arithmetic wraps. A `bool` is an [`Type::I8`] holding 0 or 1.

#![forbid(unsafe_code)]

mod cfg;
mod entity;
pub mod float;
mod function;
pub mod heat;
mod inst;
pub mod interpret;
mod module;
mod text;
mod verify;

pub use cfg::{Cfg, Dominators, Loop, LoopId, Loops};
pub use entity::{Block, Entity, FuncId, GlobalId, Inst, MessageId, Slot, Table, Value};
pub use function::{Abi, BlockData, Function, Inline, Signature, SlotData, ValueData, ValueDef};
pub use inst::{
    BinaryOp, Callee, Condition, Edge, InstData, Intrinsic, Op, Terminator, Type, UnaryOp,
};
pub use module::{Global, Module, Relocation, Section, Symbol, big_endian};
pub use text::{ParseError, parse, print_function};
pub use verify::{VerifyError, verify, verify_function};
pub use x4k_debug_info::{Origin, OriginId, SourceFile, SourceMap, Stripes};
