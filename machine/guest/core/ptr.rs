use crate::cmp::Ordering;
use crate::intrinsics::{self, element};

built_in_macros!(addr_of addr_of_mut);

pub const fn null<T>() -> *const T {
    intrinsics::zeroed()
}

pub const fn null_mut<T>() -> *mut T {
    intrinsics::zeroed()
}

pub const fn without_provenance<T>(address: usize) -> *const T {
    address as *const T
}

pub const fn without_provenance_mut<T>(address: usize) -> *mut T {
    address as *mut T
}

pub const fn with_exposed_provenance<T>(address: usize) -> *const T {
    address as *const T
}

pub const fn with_exposed_provenance_mut<T>(address: usize) -> *mut T {
    address as *mut T
}

pub const fn from_ref<T: ?Sized>(reference: &T) -> *const T {
    reference
}

pub const fn from_mut<T: ?Sized>(reference: &mut T) -> *mut T {
    reference
}

pub const fn slice_from_raw_parts<T>(first: *const T, len: usize) -> *const [T] {
    intrinsics::slice(first, len)
}

pub const fn slice_from_raw_parts_mut<T>(first: *mut T, len: usize) -> *mut [T] {
    intrinsics::slice(first, len)
}

pub fn eq<T: ?Sized>(a: *const T, b: *const T) -> bool {
    a as *const u8 as usize == b as *const u8 as usize
        && unsafe { size_of_val(&*a) == size_of_val(&*b) }
}

pub fn addr_eq<T: ?Sized, U: ?Sized>(a: *const T, b: *const U) -> bool {
    a as *const u8 == b as *const u8
}

pub fn fn_addr_eq<T, U>(a: T, b: U) -> bool {
    intrinsics::transmute::<T, usize>(a) == intrinsics::transmute::<U, usize>(b)
}

pub const fn dangling<T>() -> *const T {
    align_of::<T>() as *const T
}

pub const fn dangling_mut<T>() -> *mut T {
    align_of::<T>() as *mut T
}

pub use intrinsics::drop_in_place;

/// How an array or a slice is dropped.
fn drop_each<T>(items: &mut [T]) {
    for item in items {
        unsafe { drop_in_place::<T>(item) }
    }
}

pub const unsafe fn read<T>(from: *const T) -> T {
    unsafe { *from }
}

#[without_drops]
pub const unsafe fn write<T>(to: *mut T, value: T) {
    unsafe { *to = value }
}

#[inline(always)]
pub unsafe fn read_volatile<T>(from: *const T) -> T {
    intrinsics::volatile_load(from)
}

#[inline(always)]
pub unsafe fn write_volatile<T>(to: *mut T, value: T) {
    intrinsics::volatile_store(to, value);
}

pub const unsafe fn read_unaligned<T>(from: *const T) -> T {
    let mut value: T = intrinsics::uninitialised();
    unsafe { copy_nonoverlapping(from as *const u8, &raw mut value as *mut u8, size_of::<T>()) };
    value
}

#[without_drops]
pub const unsafe fn write_unaligned<T>(to: *mut T, value: T) {
    unsafe { copy_nonoverlapping(&raw const value as *const u8, to as *mut u8, size_of::<T>()) }
}

pub const unsafe fn replace<T>(place: *mut T, value: T) -> T {
    crate::mem::replace(unsafe { &mut *place }, value)
}

#[without_drops]
pub const unsafe fn swap<T>(a: *mut T, b: *mut T) {
    // The two may overlap, so both are read first.
    unsafe { (*a, *b) = (*b, *a) }
}

pub const unsafe fn swap_nonoverlapping<T>(a: *mut T, b: *mut T, count: usize) {
    unsafe { (*intrinsics::slice(a, count)).swap_with_slice(&mut *intrinsics::slice(b, count)) }
}

/// Copies from the first element up, so [`copy`] also uses it to move elements down.
#[without_drops]
pub const unsafe fn copy_nonoverlapping<T>(mut from: *const T, mut to: *mut T, mut count: usize) {
    while count != 0 {
        unsafe { *to = *from };
        from = element(from, 1);
        to = element(to, 1);
        count -= 1;
    }
}

pub const unsafe fn copy<T>(from: *const T, to: *mut T, count: usize) {
    if to as usize <= from as usize {
        unsafe { copy_nonoverlapping(from, to, count) }
    } else {
        unsafe { copy_backwards(from, to, count) }
    }
}

#[without_drops]
pub(crate) const unsafe fn copy_backwards<T>(from: *const T, to: *mut T, mut count: usize) {
    let (mut from, mut to) = (element(from, count), element(to, count));
    while count != 0 {
        from = element(from, usize::MAX);
        to = element(to, usize::MAX);
        unsafe { *to = *from };
        count -= 1;
    }
}

pub const unsafe fn write_bytes<T>(to: *mut T, byte: u8, count: usize) {
    unsafe { &mut *intrinsics::slice(to as *const u8, count * size_of::<T>()) }.fill(byte);
}

macro_rules! pointer {
    ($pointer:ty, $other:ty) => {
        impl<T> $pointer {
            pub const fn is_null(self) -> bool {
                self as *const u8 as usize == 0
            }

            pub const fn cast<U>(self) -> $other {
                self as $other
            }

            pub fn addr(self) -> usize {
                self as *const u8 as usize
            }

            pub fn expose_provenance(self) -> usize {
                self as usize
            }

            pub const unsafe fn add(self, count: usize) -> Self {
                element(self, count)
            }

            pub const unsafe fn sub(self, count: usize) -> Self {
                element(self, 0 - count)
            }

            pub const unsafe fn offset(self, count: isize) -> Self {
                element(self, count as usize)
            }

            pub const unsafe fn byte_add(self, count: usize) -> Self {
                element(self as *const u8, count) as Self
            }

            pub const unsafe fn byte_sub(self, count: usize) -> Self {
                element(self as *const u8, 0 - count) as Self
            }

            pub const unsafe fn byte_offset(self, count: isize) -> Self {
                element(self as *const u8, count as usize) as Self
            }

            pub const fn wrapping_add(self, count: usize) -> Self {
                self.wrapping_byte_add(count * size_of::<T>())
            }

            pub const fn wrapping_sub(self, count: usize) -> Self {
                self.wrapping_add(0 - count)
            }

            pub const fn wrapping_offset(self, count: isize) -> Self {
                self.wrapping_add(count as usize)
            }

            pub const fn wrapping_byte_add(self, count: usize) -> Self {
                (self as usize + count) as Self
            }

            pub const fn wrapping_byte_sub(self, count: usize) -> Self {
                self.wrapping_byte_add(0 - count)
            }

            pub const fn wrapping_byte_offset(self, count: isize) -> Self {
                self.wrapping_byte_add(count as usize)
            }

            pub fn with_addr(self, address: usize) -> Self {
                address as Self
            }

            pub fn map_addr(self, change: impl FnOnce(usize) -> usize) -> Self {
                change(self as usize) as Self
            }

            pub const unsafe fn byte_offset_from<U>(self, origin: *const U) -> isize {
                self as isize - origin as isize
            }

            pub const unsafe fn offset_from(self, origin: *const T) -> isize {
                (self as isize - origin as isize) / size_of::<T>() as isize
            }

            pub const unsafe fn offset_from_unsigned(self, origin: *const T) -> usize {
                unsafe { self.offset_from(origin) as usize }
            }

            pub fn align_offset(self, align: usize) -> usize {
                let is_aligned = |&count: &usize| self.wrapping_add(count).addr() % align == 0;
                (0..align).find(is_aligned).unwrap_or(usize::MAX)
            }

            pub fn is_aligned(self) -> bool {
                self.addr() % crate::mem::align_of::<T>() == 0
            }

            pub const unsafe fn read(self) -> T {
                unsafe { *self }
            }

            #[inline(always)]
            pub unsafe fn read_volatile(self) -> T {
                intrinsics::volatile_load(self)
            }

            pub const unsafe fn read_unaligned(self) -> T {
                unsafe { read_unaligned(self) }
            }

            pub const unsafe fn as_ref<'a>(self) -> Option<&'a T> {
                if self.is_null() {
                    None
                } else {
                    Some(unsafe { &*self })
                }
            }

            pub const unsafe fn as_ref_unchecked<'a>(self) -> &'a T {
                unsafe { &*self }
            }

            pub const unsafe fn copy_to(self, to: *mut T, count: usize) {
                unsafe { copy(self, to, count) }
            }

            pub const unsafe fn copy_to_nonoverlapping(self, to: *mut T, count: usize) {
                unsafe { copy_nonoverlapping(self, to, count) }
            }
        }

        impl<T> PartialEq for $pointer {
            fn eq(&self, other: &Self) -> bool {
                *self == *other
            }
        }

        impl<T> Eq for $pointer {}

        impl<T> PartialOrd for $pointer {
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                Some(Ord::cmp(self, other))
            }
        }

        impl<T> Ord for $pointer {
            fn cmp(&self, other: &Self) -> Ordering {
                Ord::cmp(&(*self as usize), &(*other as usize))
            }
        }
    };
}

pointer!(*const T, *const U);
pointer!(*mut T, *mut U);

impl<T> *const [T] {
    pub const fn len(self) -> usize {
        intrinsics::slice_len(self)
    }

    pub const fn is_empty(self) -> bool {
        self.len() == 0
    }
}

impl<T> *const T {
    pub const fn cast_mut(self) -> *mut T {
        self as *mut T
    }
}

impl<T> *mut T {
    pub const fn cast_const(self) -> *const T {
        self
    }

    pub const unsafe fn as_mut<'a>(self) -> Option<&'a mut T> {
        if self.is_null() {
            None
        } else {
            Some(unsafe { &mut *self })
        }
    }

    pub unsafe fn drop_in_place(self) {
        unsafe { drop_in_place(self) }
    }

    pub const unsafe fn as_mut_unchecked<'a>(self) -> &'a mut T {
        unsafe { &mut *self }
    }

    #[without_drops]
    pub const unsafe fn write(self, value: T) {
        unsafe { *self = value }
    }

    #[inline(always)]
    pub unsafe fn write_volatile(self, value: T) {
        intrinsics::volatile_store(self, value);
    }

    pub const unsafe fn write_unaligned(self, value: T) {
        unsafe { write_unaligned(self, value) }
    }

    pub const unsafe fn write_bytes(self, byte: u8, count: usize) {
        unsafe { write_bytes(self, byte, count) }
    }

    pub const unsafe fn replace(self, value: T) -> T {
        unsafe { replace(self, value) }
    }

    pub const unsafe fn swap(self, other: *mut T) {
        unsafe { swap(self, other) }
    }

    pub const unsafe fn copy_from(self, from: *const T, count: usize) {
        unsafe { copy(from, self, count) }
    }

    pub const unsafe fn copy_from_nonoverlapping(self, from: *const T, count: usize) {
        unsafe { copy_nonoverlapping(from, self, count) }
    }
}

macro_rules! function_pointer {
    ($($input:ident)*) => {
        impl<R, $($input),*> PartialEq for fn($($input),*) -> R {
            fn eq(&self, other: &Self) -> bool {
                *self == *other
            }
        }
        impl<R, $($input),*> Eq for fn($($input),*) -> R {}
    };
}

function_pointer!();
function_pointer!(A);
function_pointer!(A B);
function_pointer!(A B C);
function_pointer!(A B C D);
function_pointer!(A B C D E);
function_pointer!(A B C D E F);

/// An `Option` of this is the pointer itself, with null for `None`.
pub struct NonNull<T: ?Sized>(*mut T);

impl<T> NonNull<T> {
    pub const fn new(pointer: *mut T) -> Option<Self> {
        if pointer.is_null() {
            None
        } else {
            Some(Self(pointer))
        }
    }

    pub const unsafe fn new_unchecked(pointer: *mut T) -> Self {
        Self(pointer)
    }

    pub const fn dangling() -> Self {
        Self(dangling_mut())
    }

    pub const fn from_ref(reference: &T) -> Self {
        Self(reference as *const T as *mut T)
    }

    pub const fn from_mut(reference: &mut T) -> Self {
        Self(reference)
    }

    pub const fn cast<U>(self) -> NonNull<U> {
        NonNull(self.0 as *mut U)
    }

    pub const unsafe fn add(self, count: usize) -> Self {
        Self(element(self.0, count))
    }

    pub const unsafe fn sub(self, count: usize) -> Self {
        Self(element(self.0, 0 - count))
    }

    pub const unsafe fn offset(self, count: isize) -> Self {
        Self(element(self.0, count as usize))
    }

    pub const unsafe fn offset_from(self, origin: Self) -> isize {
        unsafe { self.0.offset_from(origin.0) }
    }

    pub const unsafe fn offset_from_unsigned(self, origin: Self) -> usize {
        unsafe { self.0.offset_from_unsigned(origin.0) }
    }

    pub fn align_offset(self, align: usize) -> usize {
        self.0.align_offset(align)
    }

    pub fn is_aligned(self) -> bool {
        self.0.is_aligned()
    }

    pub const unsafe fn read(self) -> T {
        unsafe { *self.0 }
    }

    #[without_drops]
    pub const unsafe fn write(self, value: T) {
        unsafe { *self.0 = value }
    }

    #[inline(always)]
    pub unsafe fn read_volatile(self) -> T {
        intrinsics::volatile_load(self.0)
    }

    #[inline(always)]
    pub unsafe fn write_volatile(self, value: T) {
        intrinsics::volatile_store(self.0, value);
    }

    pub const fn as_ptr(self) -> *mut T {
        self.0
    }

    pub const unsafe fn as_ref<'a>(&self) -> &'a T {
        unsafe { &*self.0 }
    }

    pub const unsafe fn as_mut<'a>(&mut self) -> &'a mut T {
        unsafe { &mut *self.0 }
    }
}

impl<T> NonNull<[T]> {
    pub const fn slice_from_raw_parts(first: NonNull<T>, len: usize) -> Self {
        Self(intrinsics::slice(first.0, len))
    }

    pub const fn len(self) -> usize {
        intrinsics::slice_len(self.0)
    }

    pub const fn is_empty(self) -> bool {
        self.len() == 0
    }
}

impl<T> From<&T> for NonNull<T> {
    fn from(reference: &T) -> Self {
        Self::from_ref(reference)
    }
}

impl<T> From<&mut T> for NonNull<T> {
    fn from(reference: &mut T) -> Self {
        Self(reference)
    }
}

impl<T> Clone for NonNull<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for NonNull<T> {}

impl<T> PartialEq for NonNull<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for NonNull<T> {}
