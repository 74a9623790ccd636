//! Slices and arrays.

use core::array;

fn numbers() -> [i16; 8] {
    vary([5, -3, 8, 8, 0, 21, -7, 4])
}

pub fn parts() {
    let all = numbers();
    for n in vary([0, 3, 8, 9]) {
        show([
            all.get(..n),
            all.get(n..),
            all.get(..=n),
            all.get(3..n),
            all.get(n..=7),
            all.get(..),
        ]);
        show((all.get(n), all.split_at_checked(n)));
        let part = &all[..n.min(8)];
        show((part.first(), part.last(), part.is_empty()));
        show((part.split_first(), part.split_last()));
        show((
            part.first_chunk::<3>(),
            part.last_chunk::<2>(),
            part.split_first_chunk::<1>(),
        ));
        show([
            all.starts_with(part),
            all.ends_with(part),
            part.contains(&21),
            part == [5, -3, 8],
        ]);
        show((all.strip_prefix(part), part.strip_suffix(&[8])));
    }
}

pub fn chunks() {
    let all = numbers();
    for size in vary([1, 3, 8, 9]) {
        show_all(all.chunks(size));
        show_all(all.chunks(size).rev());
        show_all(all.rchunks(size));
        show_all(all.chunks_exact(size));
        show_all(all.chunks_exact(size).rev());
        show_all(all.windows(size));
        show_all(all.windows(size).rev());
        show([
            all.chunks(size).len(),
            all.chunks_exact(size).len(),
            all.windows(size).len(),
        ]);
        show(all.chunks_exact(size).remainder());
    }
    show_all(all.split(|&n| n < 0));
    show_all(all.split(|&n| n == 8 || n == 4).rev());
    show_all(all.chunk_by(|a, b| a <= b));
    show(all.as_chunks::<3>());
    show([all, all].as_flattened());
}

pub fn changing() {
    let mut all = numbers();
    for n in vary([0, 3, 8]) {
        all[n..].reverse();
        all.rotate_left(n);
        all[1..].rotate_right(n / 2);
        all.swap(1, n / 2);
        show(all);
        let mut copy = all;
        copy.copy_within(..n / 2, 2);
        copy.copy_within(n.., 0);
        show(copy);
        copy[..n].fill(1);
        copy[n..].clone_from_slice(&all[..8 - n]);
        let (front, back) = copy.split_at_mut(4);
        front.swap_with_slice(back);
        show(copy);
    }
    for pair in all.chunks_exact_mut(2) {
        pair[0] += pair[1];
    }
    for (index, chunk) in all.chunks_mut(3).enumerate() {
        *chunk.last_mut().unwrap() = index as i16;
    }
    let [a, b] = all.get_disjoint_mut([6, 0]).unwrap();
    (*a, *b) = (*b, *a);
    all.iter_mut().rev().step_by(3).for_each(|n| *n = -*n);
    show((all, all.get_disjoint_mut([1, 1]).is_err()));
}

pub fn sorting() {
    let mut all = numbers();
    all.sort_unstable_by_key(|n| n.abs());
    show(all);
    all.sort_unstable_by(|a, b| b.cmp(a));
    show(all);
    show(*numbers().select_nth_unstable(3).1);
    all.sort_unstable();
    for wanted in -8..23 {
        show((
            all.binary_search(&wanted),
            all.partition_point(|&n| n < wanted),
        ));
    }
    show((
        all.binary_search_by_key(&42, |n| n * 2),
        all[..0].binary_search(&1),
    ));
    let mut words = vary(["pear", "fig", "peach", ""]);
    words.sort_unstable();
    show(words);
}

pub fn arrays() {
    let squares: [u16; 5] = array::from_fn(|index| (index * index) as u16);
    show(squares.map(|n| (n as u8, n > 3)));
    show(squares.each_ref().map(|n| n + 1));
    let mut items = vary(squares).into_iter();
    show((items.next(), items.next_back(), items.len()));
    show(items.as_slice());
    show(<[[u8; 2]; 3]>::default());
    show((
        squares.clone() == squares,
        [(); 3].iter().count(),
        [0u8; 0].first(),
    ));
}

pub fn a_backward_range_panics() {
    for start in vary([2, 3, 4]) {
        show(&numbers()[start..3]);
    }
}

pub fn unequal_lengths_panics() {
    for end in vary([2, 3]) {
        let mut pair = [0; 2];
        pair.copy_from_slice(&numbers()[..end]);
        show(pair);
    }
}

pub fn splitting() {
    let all = numbers();
    show_all(all.rchunks_exact(3));
    show(all.rchunks_exact(3).remainder());
    show_all(all.rsplit(|&n| n == 8));
    show_all(all.splitn(2, |&n| n < 0));
    show_all(all.split_inclusive(|&n| n == 8 || n == 4));
    show_all(all.array_windows().map(|[a, b]| b - a));
    show((
        all.split_last_chunk::<3>(),
        all.as_ptr_range().contains(&(&raw const all[7])),
    ));
}

pub fn sorting_long_slices() {
    let mut seed = vary(1u16);
    for len in vary([64, 65, 257, 1500]) {
        let mut all = [0u16; 1500];
        all.fill_with(|| {
            seed = seed * 75 + 74 ^ seed >> 7;
            seed % 999
        });
        all[..len].sort_unstable();
        show(all.iter().fold(0u32, |sum, &n| sum * 3 + n as u32));
    }
}

pub fn pairs_of_bounds() {
    use core::ops::{Bound, RangeBounds};
    let all = numbers();
    let range = vary(1)..=3;
    show(&all[(range.start_bound().cloned(), range.end_bound().cloned())]);
    for start in vary([1, 6, 7, usize::MAX]) {
        let bounds = (Bound::Excluded(start), Bound::Unbounded);
        show((all.get(bounds), bounds.contains(&6)));
    }
}

pub fn disjoint_ranges() {
    let mut all = numbers();
    for other in vary([2..4, 1..3, 6..8, 1..1]) {
        let parts = all.get_disjoint_mut([0..2, other]);
        show(parts.ok().map(|[a, b]| (a, b)));
    }
    show(all.get_disjoint_mut([0..=2, vary(2)..=3]).is_ok());
}

pub fn splitting_off() {
    let mut all = numbers();
    let mut rest = &all[..];
    show((
        rest.split_off(..vary(2)),
        rest.split_off(vary(9)..),
        rest.split_off(3..),
    ));
    show((rest.split_off(..=0), rest, all.element_offset(&rest[0])));
    let mut rest = &mut all[..];
    *rest.split_off_first_mut().unwrap() += *rest.split_off_last_mut().unwrap();
    rest.split_off_mut(vary(3)..).unwrap().fill(0);
    show(all.as_rchunks::<3>());
}

pub fn rarer_splits() {
    let mut all = numbers();
    show_all(all.rsplitn(2, |&n| n < 0));
    all.splitn_mut(2, |&n| n < 0).for_each(<[_]>::reverse);
    all.split_inclusive_mut(|&n| n < 0).for_each(<[_]>::reverse);
    all.rchunks_exact_mut(2).for_each(<[_]>::reverse);
    show(all);
}
