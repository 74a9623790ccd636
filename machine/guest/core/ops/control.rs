/// What the `try_` methods of iterators stop at. The compiler expands `?` without it.
pub trait Try {
    type Output;

    fn from_output(output: Self::Output) -> Self;

    /// The value to go on with, or else the whole of `self` to stop with.
    fn branch(self) -> Result<Self::Output, Self>;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ControlFlow<B, C = ()> {
    Continue(C),
    Break(B),
}

impl<B, C> ControlFlow<B, C> {
    pub const fn is_break(&self) -> bool {
        matches!(*self, Self::Break(_))
    }

    pub const fn is_continue(&self) -> bool {
        !self.is_break()
    }

    pub fn break_value(self) -> Option<B> {
        match self {
            Self::Continue(_) => None,
            Self::Break(value) => Some(value),
        }
    }

    pub fn map_break<T, F: FnOnce(B) -> T>(self, change: F) -> ControlFlow<T, C> {
        match self {
            Self::Continue(value) => ControlFlow::Continue(value),
            Self::Break(value) => ControlFlow::Break(change(value)),
        }
    }

    pub fn map_continue<T, F: FnOnce(C) -> T>(self, change: F) -> ControlFlow<B, T> {
        match self {
            Self::Continue(value) => ControlFlow::Continue(change(value)),
            Self::Break(value) => ControlFlow::Break(value),
        }
    }

    pub fn continue_value(self) -> Option<C> {
        match self {
            Self::Continue(value) => Some(value),
            Self::Break(_) => None,
        }
    }
}

impl<B, C> Try for ControlFlow<B, C> {
    type Output = C;

    fn from_output(output: C) -> Self {
        Self::Continue(output)
    }

    fn branch(self) -> Result<C, Self> {
        match self {
            Self::Continue(value) => Ok(value),
            stop => Err(stop),
        }
    }
}

impl<T> Try for Option<T> {
    type Output = T;

    fn from_output(output: T) -> Self {
        Some(output)
    }

    fn branch(self) -> Result<T, Self> {
        self.ok_or(None)
    }
}

impl<T, E> Try for Result<T, E> {
    type Output = T;

    fn from_output(output: T) -> Self {
        Ok(output)
    }

    fn branch(self) -> Result<T, Self> {
        self.map_err(Err)
    }
}
