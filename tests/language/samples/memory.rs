//! `mem`, `ptr`, cells and statics.

use core::cell::{Cell, OnceCell};
use core::mem::{self, MaybeUninit};
use core::ptr;
use core::sync::atomic::{AtomicBool, AtomicU16, Ordering::Relaxed};

pub fn moving() {
    let (mut a, mut b) = (vary([1u16; 6]), [2; 6]);
    mem::swap(&mut a, &mut b);
    show((mem::replace(&mut a[1], 7), mem::take(&mut b), (a, b)));
    let same = |x: Option<u8>, y| mem::discriminant(&x) == mem::discriminant(&y);
    show([same(Some(1), Some(2)), same(Some(1), None)]);
    show([
        size_of::<[u16; 3]>(),
        size_of::<(u8, u16, u8)>(),
        size_of_val(&a[1..]),
        size_of_val("abc"),
    ]);
    show(unsafe { mem::transmute::<[u8; 6], [i8; 6]>(vary([1, 2, 3, 4, 5, 250])) });
    let mut late = MaybeUninit::<[u8; 5]>::uninit();
    late.write([3; 5])[1] = 4;
    show(unsafe { late.assume_init() });
}

struct Counter {
    hits: Cell<u16>,
    last: Cell<Option<u8>>,
}

const FRESH: Counter = Counter {
    hits: Cell::new(5),
    last: Cell::new(None),
};

fn hit(counter: &Counter, by: u8) -> Option<u8> {
    counter.hits.update(|hits| hits + 1);
    counter.last.replace(Some(by))
}

pub fn cells() {
    let counter = FRESH;
    let (first, second) = (&counter, &counter);
    show([
        hit(first, 1),
        hit(second, 2),
        hit(&FRESH, 3),
        hit(&FRESH, 4),
    ]);
    show((counter.hits.get(), counter.last.take(), counter.last.get()));
    let cells = [const { Cell::new(1u8) }; 6];
    cells[vary(2)].set(9);
    cells[2].swap(&cells[4]);
    show_all(cells.iter().map(Cell::get));
    let owned = Cell::new(0u8);
    let count = move || owned.replace(owned.get() + 1);
    show([count(), count(), count()]);
}

static mut TABLE: [u16; 6] = [1, 2, 3, 4, 5, 6];
static mut TOTAL: u32 = 0;
static mut WINDOW: &mut [u8] = &mut [1, 2];

pub fn pointers() {
    unsafe {
        let first = (&raw mut TABLE).cast::<u16>();
        *first.add(vary(2)) += 10;
        first.offset(5).write(first.add(3).sub(2).read());
        ptr::copy(first, first.add(1), 3);
        ptr::swap(first, first.add(4));
        first.write_volatile(first.add(1).read_volatile() * 3);
        show(TABLE);
        show((
            first.add(4).offset_from(first),
            first < first.add(1),
            first.is_null(),
        ));
        show((
            ptr::null::<u8>().as_ref(),
            first.as_ref(),
            ptr::eq(first, &raw const TABLE[0]),
        ));
        show(core::slice::from_raw_parts(first.wrapping_add(2), 2));
        for n in TABLE {
            TOTAL += u32::from(n);
        }
        WINDOW[vary(1)] += 1;
        show((TOTAL, WINDOW[1]));
        let mut bytes = [0u8; 5];
        bytes
            .as_mut_ptr()
            .add(1)
            .cast::<u16>()
            .write_unaligned(0x0707);
        show(bytes);
    }
}

static SEEN: AtomicBool = AtomicBool::new(false);
static SCORE: AtomicU16 = AtomicU16::new(5);

pub fn shared_variables() {
    show([
        SEEN.swap(true, Relaxed),
        SEEN.fetch_xor(true, Relaxed),
        SEEN.load(Relaxed),
    ]);
    SCORE.store(SCORE.fetch_add(3, Relaxed) * 2, Relaxed);
    show([
        SCORE.fetch_max(40, Relaxed),
        SCORE.fetch_sub(1, Relaxed),
        SCORE.fetch_or(64, Relaxed),
    ]);
    show([39, 103].map(|guess| SCORE.compare_exchange(guess, 0, Relaxed, Relaxed)));
    let once = OnceCell::new();
    show((*once.get_or_init(|| vary(4u8)), once.set(5), once.get()));
    let mut value = 1u8;
    let mut pointer = ptr::NonNull::from(&mut value);
    unsafe { *pointer.as_mut() += 1 };
    show((value, ptr::NonNull::<u8>::new(ptr::null_mut()).is_none()));
}

pub fn views_of_one_array() {
    let mut bytes = vary([0u8, 1, 2, 3, 4, 5, 6]);
    let first = bytes.as_mut_ptr();
    unsafe { ptr::swap(first.cast::<[u8; 6]>(), first.add(1).cast()) };
    let cells = Cell::from_mut(&mut bytes).as_array_of_cells();
    cells[0].swap(&cells[6]);
    show(<[u8; 2]>::try_from(&mut bytes[5..]).ok());
    show(unsafe { bytes.split_at_unchecked(2) });
    show(Ok::<_, ()>(&mut bytes[1]).copied());
}

pub fn an_optional_reference_is_a_nullable_pointer() {
    use core::mem::{transmute, zeroed};
    use core::ptr::NonNull;
    static TABLE: [Option<&[u8]>; 3] = [Some(b"ab"), None, Some(&[])];
    show([
        size_of::<Option<&u8>>() == size_of::<usize>(),
        size_of::<Option<&mut [u8]>>() == size_of::<&[u8]>(),
        size_of::<Option<NonNull<u8>>>() == size_of::<usize>(),
    ]);
    let pointer: *const u8 = unsafe { transmute(vary(Some(&7u8))) };
    show(unsafe { (*pointer, zeroed::<Option<&str>>()) });
    show(vary(&TABLE));
    let nothing = [(); 2];
    show(vary([
        Some(&()),
        nothing.get(vary(1)),
        nothing.get(vary(2)),
    ]));
    show(vary([Some(""), None]));
    show(vary([Some(Some(&1u8)), Some(None), None]));
}

pub fn pointers_to_slices_compare_their_lengths() {
    let mut words = vary([1u16, 2, 3, 4]);
    let (all, front): (*const [u16], *const [u16]) = (&words[..], &words[..vary(2)]);
    show((all == front, all == all, core::ptr::addr_eq(all, front)));
    show((front.len(), front.is_empty()));
    let first = core::ptr::NonNull::from_mut(&mut words).cast::<u16>();
    unsafe {
        core::ptr::swap_nonoverlapping(first.as_ptr(), first.add(2).as_ptr(), 2);
        first.add(1).write(first.offset(3).read() + 7);
        show(first.add(3).as_ptr().byte_offset_from(first.as_ptr()));
    }
    show(words);
}

pub fn a_static_owns_the_temporaries_in_its_fields() {
    struct Log {
        entries: &'static mut [u8],
    }
    static mut LOG: Log = Log {
        entries: &mut [1, 2],
    };
    unsafe {
        LOG.entries[vary(1)] += 5;
        show(&*LOG.entries);
    }
}
