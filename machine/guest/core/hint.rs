use crate::intrinsics;

#[without_drops]
pub fn black_box<T>(value: T) -> T {
    intrinsics::volatile_load(&raw const value)
}

pub fn spin_loop() {}

pub const fn cold_path() {}

#[inline(always)]
pub const unsafe fn unreachable_unchecked() -> ! {
    intrinsics::unreachable()
}

#[inline(always)]
pub const unsafe fn assert_unchecked(condition: bool) {
    if !condition {
        intrinsics::unreachable()
    }
}

pub fn select_unpredictable<T>(condition: bool, if_true: T, if_false: T) -> T {
    if condition { if_true } else { if_false }
}
