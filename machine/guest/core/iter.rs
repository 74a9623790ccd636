//! Iterators. Every consumer is a plain loop over `next`, which gives the least code.

mod accumulate;
#[lazy]
mod filters;
mod iterator;
#[lazy]
mod joins;
#[lazy]
mod maps;
#[lazy]
mod positions;
mod range;
#[lazy]
mod sources;
mod traits;

pub use accumulate::{Product, Sum};
pub use filters::{Filter, FilterMap, Fuse, MapWhile, Peekable, SkipWhile, TakeWhile};
pub use iterator::Iterator;
pub use joins::{Chain, Cycle, FlatMap, Flatten, Zip, chain, zip};
pub use maps::{Cloned, Copied, Inspect, Map, Rev, Scan};
pub use positions::{Enumerate, Skip, StepBy, Take};
pub use range::Step;
pub use sources::{
    Empty, FromFn, Once, Repeat, RepeatN, RepeatWith, Successors, empty, from_fn, once, once_with,
    repeat, repeat_n, repeat_with, successors,
};
pub use traits::{
    DoubleEndedIterator, ExactSizeIterator, Extend, FromIterator, FusedIterator, IntoIterator,
};

pub(crate) const fn exactly(len: usize) -> (usize, Option<usize>) {
    (len, Some(len))
}
