//! The items of `core` that the compiler itself needs.

macro_rules! language_items {
    ($($item:ident = $path:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Lang {
            $($item,)*
        }

        impl Lang {
            pub fn path(self) -> &'static str {
                match self {
                    $(Self::$item => $path,)*
                }
            }
        }
    };
}

language_items! {
    Ref = "cell::Ref",
    RefMut = "cell::RefMut",
    CheckedAdd = "debugging::checks::add",
    CheckedElement = "debugging::checks::element",
    CheckedIndex = "debugging::checks::index",
    CheckedMul = "debugging::checks::mul",
    CheckedNeg = "debugging::checks::neg",
    CheckedShl = "debugging::checks::shl",
    CheckedShr = "debugging::checks::shr",
    CheckedSub = "debugging::checks::sub",
    PanicRecord = "debugging::PANIC_RECORD",
    Describe = "intrinsics::describe",
    Fence = "intrinsics::fence",
    Mark = "intrinsics::mark",
    Debug = "fmt::Debug",
    DebugFunction = "fmt::function",
    FormatImpls = "fmt::impls",
    Hash = "hash::Hash",
    HashImpls = "hash::impls",
    CallWith = "intrinsics::call_with",
    DropInPlace = "intrinsics::drop_in_place",
    PhantomData = "marker::PhantomData",
    PhantomPinned = "marker::PhantomPinned",
    Send = "marker::Send",
    Sync = "marker::Sync",
    Unpin = "marker::Unpin",
    MaybeUninit = "mem::MaybeUninit",
    FloatImpls = "num::float",
    WideImpls = "num::wide",
    WideAdd = "num::longs::Longs::add",
    WideDiv = "num::longs::Longs::div",
    WideDivSigned = "num::longs::Longs::div_signed",
    WideEq = "num::longs::Longs::equals",
    WideLt = "num::longs::Longs::is_below",
    WideLtSigned = "num::longs::Longs::is_less",
    WideMul = "num::longs::Longs::mul",
    WideRem = "num::longs::Longs::rem",
    WideRemSigned = "num::longs::Longs::rem_signed",
    WideShl = "num::longs::Longs::shl",
    WideShr = "num::longs::Longs::shr",
    WideShrSigned = "num::longs::Longs::shr_signed",
    WideSub = "num::longs::Longs::sub",
    Drop = "ops::Drop",
    DropMethod = "ops::Drop::drop",
    DropEach = "ptr::drop_each",
    UnsafeCell = "cell::UnsafeCell",
    CloneMethod = "clone::Clone::clone",
    EqMethod = "cmp::PartialEq::eq",
    NeMethod = "cmp::PartialEq::ne",
    GeMethod = "cmp::PartialOrd::ge",
    GtMethod = "cmp::PartialOrd::gt",
    LeMethod = "cmp::PartialOrd::le",
    LtMethod = "cmp::PartialOrd::lt",
    FromMethod = "convert::From::from",
    Duplicate = "intrinsics::duplicate",
    IntoIterator = "iter::IntoIterator",
    IntoIteratorItem = "iter::IntoIterator::Item",
    IntoIteratorIntoIter = "iter::IntoIterator::into_iter",
    IteratorTurn = "iter::Iterator::__turn",
    Copy = "marker::Copy",
    NonZero = "num::NonZero",
    AddMethod = "ops::Add::add",
    AddAssignMethod = "ops::AddAssign::add_assign",
    BitAndMethod = "ops::BitAnd::bitand",
    BitAndAssignMethod = "ops::BitAndAssign::bitand_assign",
    BitOrMethod = "ops::BitOr::bitor",
    BitOrAssignMethod = "ops::BitOrAssign::bitor_assign",
    BitXorMethod = "ops::BitXor::bitxor",
    BitXorAssignMethod = "ops::BitXorAssign::bitxor_assign",
    ControlFlow = "ops::ControlFlow",
    ControlFlowBreak = "ops::ControlFlow::Break",
    ControlFlowContinue = "ops::ControlFlow::Continue",
    Deref = "ops::Deref",
    DerefTarget = "ops::Deref::Target",
    DerefMethod = "ops::Deref::deref",
    DerefMutMethod = "ops::DerefMut::deref_mut",
    DivMethod = "ops::Div::div",
    DivAssignMethod = "ops::DivAssign::div_assign",
    Fn = "ops::Fn",
    FnMut = "ops::FnMut",
    FnOnce = "ops::FnOnce",
    FnOnceOutput = "ops::FnOnce::Output",
    Index = "ops::Index",
    IndexOutput = "ops::Index::Output",
    IndexMethod = "ops::Index::index",
    IndexMutMethod = "ops::IndexMut::index_mut",
    MulMethod = "ops::Mul::mul",
    MulAssignMethod = "ops::MulAssign::mul_assign",
    NegMethod = "ops::Neg::neg",
    NotMethod = "ops::Not::not",
    Range = "ops::Range",
    RangeFrom = "ops::RangeFrom",
    RangeFull = "ops::RangeFull",
    RangeInclusive = "ops::RangeInclusive",
    RangeTo = "ops::RangeTo",
    RangeToInclusive = "ops::RangeToInclusive",
    RemMethod = "ops::Rem::rem",
    RemAssignMethod = "ops::RemAssign::rem_assign",
    ShlMethod = "ops::Shl::shl",
    ShlAssignMethod = "ops::ShlAssign::shl_assign",
    ShrMethod = "ops::Shr::shr",
    ShrAssignMethod = "ops::ShrAssign::shr_assign",
    SubMethod = "ops::Sub::sub",
    SubAssignMethod = "ops::SubAssign::sub_assign",
    Option = "option::Option",
    None = "option::Option::None",
    Some = "option::Option::Some",
    NonNull = "ptr::NonNull",
    Result = "result::Result",
    Err = "result::Result::Err",
    Ok = "result::Result::Ok",
    SliceIndexOutput = "slice::SliceIndex::Output",
}

impl Lang {
    /// The last word of its path.
    pub fn name(self) -> &'static str {
        self.path().rsplit(':').next().unwrap_or_default()
    }
}
