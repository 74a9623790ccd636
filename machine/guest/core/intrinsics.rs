//! What the subset cannot spell. The compiler expands each call in place and ignores the bodies.

#[intrinsic]
pub const fn size_of<T>() -> usize {}

#[intrinsic]
pub const fn size_of_val<T: ?Sized>(value: &T) -> usize {}

#[intrinsic]
pub const fn align_of<T>() -> usize {}

#[intrinsic]
pub const fn align_of_val<T: ?Sized>(value: &T) -> usize {}

#[intrinsic]
pub const fn needs_drop<T: ?Sized>() -> bool {}

#[intrinsic]
pub unsafe fn drop_in_place<T: ?Sized>(place: *mut T) {}

/// What the table of a `dyn Fn` points to.
#[intrinsic]
pub fn call_with<F, Arguments, R>(function: &mut F, arguments: Arguments) -> R {}

/// A number that no other type in the program has.
#[intrinsic]
pub const fn type_id<T: ?Sized>() -> u16 {}

#[intrinsic]
pub const fn type_name<T: ?Sized>() -> &'static str {}

#[intrinsic]
pub const fn transmute<T, U>(value: T) -> U {}

/// Any bits at all.
#[intrinsic]
pub const fn uninitialised<T>() -> T {}

#[intrinsic]
pub const fn zeroed<T>() -> T {}

/// The `clone` of closures and functions.
#[intrinsic]
pub fn duplicate<T>(value: &T) -> T {}

/// It may be false of a type that holds a closure.
#[intrinsic]
pub const fn is_copy<T>() -> bool {}

/// The declared discriminant of an enum's variant, and 0 for any other type.
#[intrinsic]
pub const fn discriminant<T>(value: &T) -> isize {}

/// Panics unless the condition holds. The message is a literal, and costs no program bytes.
#[intrinsic]
pub const fn check(condition: bool, message: &str) {}

#[intrinsic]
pub const fn unreachable() -> ! {}

#[intrinsic]
pub fn fence() {}

/// The number that the debug tables give to a local, or to a message with these arguments.
#[intrinsic]
pub const fn describe<T, const SITE: usize>(subject: &T) -> u16 {}

/// A fence, from which on a debugger finds that local here.
#[intrinsic]
pub const fn mark<T>(place: &T, local: u16) {}

#[intrinsic]
pub fn read_status() -> u16 {}

#[intrinsic]
pub fn write_status(status: u16) {}

#[intrinsic]
pub fn volatile_load<T>(from: *const T) -> T {}

#[intrinsic]
pub fn volatile_store<T>(to: *mut T, value: T) {}

/// The element `index` places after `first`, unchecked. A negative index is given wrapped.
#[intrinsic]
pub const fn element<T>(first: *const T, index: usize) -> *mut T {}

#[intrinsic]
pub const fn slice<T>(first: *const T, len: usize) -> *mut [T] {}

#[intrinsic]
pub const fn slice_len<T>(slice: *const [T]) -> usize {}

/// The element of a slice, unchecked.
#[intrinsic]
pub const fn item<T>(slice: &[T], index: usize) -> &mut T {}

/// `len` elements of a slice from `start` on, unchecked.
#[intrinsic]
pub const fn part<T>(slice: &[T], start: usize, len: usize) -> &mut [T] {}

// The built-in operators, for a type that is only known to be an integer or `bool`.

#[intrinsic]
pub const fn add<T>(left: T, right: T) -> T {}

#[intrinsic]
pub const fn sub<T>(left: T, right: T) -> T {}

#[intrinsic]
pub const fn mul<T>(left: T, right: T) -> T {}

#[intrinsic]
pub const fn div<T>(left: T, right: T) -> T {}

#[intrinsic]
pub const fn rem<T>(left: T, right: T) -> T {}

#[intrinsic]
pub const fn bitand<T>(left: T, right: T) -> T {}

#[intrinsic]
pub const fn bitor<T>(left: T, right: T) -> T {}

#[intrinsic]
pub const fn bitxor<T>(left: T, right: T) -> T {}

#[intrinsic]
pub const fn shl<T, Count>(value: T, count: Count) -> T {}

#[intrinsic]
pub const fn shr<T, Count>(value: T, count: Count) -> T {}

#[intrinsic]
pub const fn neg<T>(value: T) -> T {}

#[intrinsic]
pub const fn not<T>(value: T) -> T {}

/// `value as U`, between integers.
#[intrinsic]
pub const fn cast<T, U>(value: T) -> U {}

/// The divisor is not 0, and the quotient fits.
#[intrinsic]
pub const fn unchecked_div<T>(left: T, right: T) -> T {}

/// The divisor is not 0, and the quotient fits.
#[intrinsic]
pub const fn unchecked_rem<T>(left: T, right: T) -> T {}

#[intrinsic]
pub const fn rotate_left<T>(value: T, count: u32) -> T {}

#[intrinsic]
pub const fn rotate_right<T>(value: T, count: u32) -> T {}

/// Whether the value is a constant once the `#[inline(always)]` functions around it are inlined.
#[intrinsic]
pub const fn is_constant<T>(value: T) -> bool {}

/// The message costs no program bytes, and is shown if it is a literal: here, or where a function
/// marked `#[shows_message]` is called.
#[intrinsic]
pub const fn panic(message: &str) -> ! {}
