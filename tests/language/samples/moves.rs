//! Large values on the move, where a copy that is wrongly left out shows.

#[derive(Clone, Copy)]
struct Big {
    cells: [u16; 6],
    sum: u16,
}

impl Big {
    #[inline(never)]
    fn new(seed: u16) -> Self {
        let mut big = Self { cells: [seed; 6], sum: 0 };
        big.bump(2);
        big
    }

    #[inline(never)]
    fn bump(&mut self, at: usize) {
        self.cells[at] += 1;
        self.sum += self.cells[at];
    }

    #[inline(never)]
    fn mirrored(&self) -> Self {
        let mut other = Self { cells: [0; 6], sum: self.cells[0] };
        for at in 0..6 {
            other.cells[at] = self.cells[5 - at];
        }
        other
    }

    #[inline(never)]
    fn report(&self) {
        show((self.cells, self.sum));
    }
}

#[inline(never)]
fn either(first: bool) -> Big {
    let (mut a, mut b) = (Big::new(1), Big::new(2));
    a.bump(vary(0));
    b.bump(vary(1));
    if first {
        return a;
    }
    b
}

pub fn results() {
    either(vary(true)).report();
    either(vary(false)).report();
    let mut big = Big::new(vary(3));
    for _ in 0..vary(2) {
        big = big.mirrored();
        big.report();
    }
    big = Big::new(big.sum);
    big.report();
}

static mut WATCHED: *const Big = core::ptr::null();

#[inline(never)]
fn from_watched() -> Big {
    let mut big = Big { cells: [9; 6], sum: 0 };
    big.bump(vary(0));
    big.sum += unsafe { (*WATCHED).cells[vary(0)] };
    big
}

pub fn a_result_may_be_made_of_the_old_value() {
    let mut big = Big::new(vary(4));
    unsafe { WATCHED = &raw const big };
    big = from_watched();
    big.report();
}

pub fn a_copy_leaves_its_source_alone() {
    let pair = (Big::new(vary(5)), Big::new(6));
    for at in 0..vary(2) {
        let mut copy = pair.0;
        copy.bump(at);
        copy.report();
    }
    {
        let mut copy = pair.1;
        copy.bump(vary(3));
        copy.report();
    }
    show(pair.1.sum);
}

pub fn the_last_turn_is_still_there() {
    let mut last = Big::new(vary(7));
    for turn in 0..vary(3) {
        let mut next = Big::new(turn);
        next.bump(usize::from(last.cells[2] % 6));
        if turn == 1 {
            continue;
        }
        last = next;
    }
    last.report();
}

pub fn inclusive_loops() {
    for (low, high) in vary([(254u8, 255), (3, 3), (4, 3), (0, 1)]) {
        show_all(low..=high);
        show_all((low..=high).rev());
        let mut spent = low..=high;
        while spent.next().is_some() {}
        show_all(spent.clone());
        show_all(spent.rev());
    }
}

enum Parcel {
    Full(u16, [u16; 6]),
    Empty,
}

pub fn a_part_is_bound_along_with_the_whole() {
    let sent = |weight| if weight > 0 { Parcel::Full(weight, [weight; 6]) } else { Parcel::Empty };
    if let whole @ Parcel::Full(weight, _) = sent(vary(8)) {
        show((weight, matches!(whole, Parcel::Full(_, [8, ..]))));
    }
}
