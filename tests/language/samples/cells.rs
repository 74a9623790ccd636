//! Cells of slices, lazy cells and the other wrappers.

use core::cell::{Cell, LazyCell, OnceCell, UnsafeCell};
use core::mem::{ManuallyDrop, MaybeUninit};
use core::sync::atomic::{AtomicBool, AtomicU8, Ordering::Relaxed};

#[inline(never)]
fn running_totals(all: &Cell<[u16]>) -> [u16; 6] {
    for pair in all.as_slice_of_cells().windows(2) {
        pair[1].set(pair[0].get() + pair[1].get());
    }
    core::array::from_fn(|index| all.as_slice_of_cells()[index % 3].get())
}

pub fn a_cell_holds_a_slice() {
    let mut scores = vary([1u16, 2, 3, 4, 5, 6]);
    scores = running_totals(Cell::from_mut(&mut scores[1..]));
    show(scores);
    let whole = Cell::new(vary([7, 8, 9]));
    let unsized_cell: &Cell<[u16]> = &whole;
    show(running_totals(vary(unsized_cell)));
    show((
        whole.get(),
        size_of_val(unsized_cell),
        align_of_val(unsized_cell),
    ));
}

pub fn a_lazy_cell_is_filled_once() {
    let mut table = LazyCell::new(|| {
        show(0xf1);
        [vary(4u8), 5]
    });
    show(LazyCell::get(&table));
    show((table[0], table.len()));
    table[1] += 1;
    show(LazyCell::force(&table));
    let plain: LazyCell<u8> = LazyCell::default();
    show(*plain);
    let mut once = OnceCell::new();
    once.get_or_init(|| vary(1u8));
    *once.get_mut().unwrap() += 1;
    show(once.clone().get());
}

pub fn wrappers_of_values() {
    let mut kept = ManuallyDrop::new(vary([1u8, 2]));
    kept.reverse();
    let first = UnsafeCell::from_mut(&mut kept[0]).get();
    unsafe { *first.as_mut_unchecked() += UnsafeCell::from(3).get().as_ref_unchecked() };
    show(ManuallyDrop::into_inner(kept));
    let mut room = [MaybeUninit::<u8>::uninit(); 4];
    room[..2].write_copy_of_slice(&*kept)[0] += 1;
    show(unsafe { room[..2].assume_init_ref() });
}

pub fn atomic_updates() {
    let (mut count, flag) = (AtomicU8::new(vary(254)), AtomicBool::new(vary(true)));
    for _ in 0..2 {
        show(count.try_update(Relaxed, Relaxed, |n| n.checked_add(1)));
    }
    show(count.update(Relaxed, Relaxed, |n| n / 2));
    *count.get_mut() += 1;
    show((
        count.into_inner(),
        flag.fetch_not(Relaxed),
        flag.load(Relaxed),
    ));
}

pub fn a_guard_changes_the_cell_that_is_matched() {
    match Cell::new(vary(1u8)) {
        first if first.replace(2) == 0 => show(0),
        ref second if second.replace(second.get() + 1) == 0 => show(0),
        last => show(last.get()),
    }
    let pair = (Some(Cell::new(vary(1u8))), 5u8);
    match pair {
        (Some(cell), 0) | (Some(cell), 5) if cell.replace(7) == 0 => show(0),
        (Some(cell), _) if cell.replace(cell.get() + 1) == 7 => show(cell.get()),
        _ => show(1),
    }
}

pub fn a_constant_without_a_cell_in_it_lives_for_ever() {
    type Slot = (u32, Option<Cell<u32>>);
    const EMPTY: Slot = (7, None);
    const FULL: Slot = (8, Some(Cell::new(1)));
    #[inline(never)]
    fn empty() -> (&'static Slot, &'static [Slot; 3]) {
        (&EMPTY, &[EMPTY; 3])
    }
    show((empty().0.0, empty().1[vary(2)].0));
    for _ in 0..2 {
        show((&FULL).1.as_ref().map(|cell| cell.replace(2)));
    }
}
