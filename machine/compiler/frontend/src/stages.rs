//! The front end's state, divided by stage.
//!
//! Each stage answers questions on demand and keeps the answers. A question that fails has recorded
//! its error. A stage owns the one before it and dereferences to it, so it can ask all earlier
//! stages and no later one:
//!
//! | Type | Adds |
//! |---|---|
//! | [`Session`](crate::session::Session) | The crate graph, the host, source files and errors |
//! | [`Resolver`](crate::names::Resolver) | Definitions, macros and names |
//! | [`Declarations`](crate::items::Declarations) | Generics, bounds, signatures, fields and impl headers |
//! | [`Solver`](crate::solve::Solver) | Traits and associated types |
//! | [`Program`](crate::program::Program) | Checked bodies, which `mir` and `lower` read |
//!
//! Rust makes two questions go the other way, each through a trait:
//! [`ConstantEvaluator`](crate::items::ConstantEvaluator), since a type may hold a constant, and
//! [`BodyTypes`](crate::solve::BodyTypes), since closures and `impl Trait` get their types in bodies.

/// Makes a stage dereference to the one before it.
macro_rules! builds_on {
    ($stage:ident, $field:ident: $earlier:ident) => {
        impl<'host> std::ops::Deref for $stage<'host> {
            type Target = $earlier<'host>;

            fn deref(&self) -> &Self::Target {
                &self.$field
            }
        }
    };
}

pub(crate) use builds_on;
