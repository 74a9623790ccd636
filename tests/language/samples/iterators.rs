//! Adapters, consumers and sources.

use core::cmp::Reverse;
use core::iter;

fn numbers() -> [u8; 7] {
    vary([3, 9, 4, 9, 1, 1, 6])
}

/// Takes from the two ends in turn.
fn show_both_ends<I: DoubleEndedIterator>(mut items: I)
where
    I::Item: Show,
{
    while let Some(item) = items.next_back() {
        show(item);
        show(items.next());
    }
}

pub fn filtering() {
    let all = numbers();
    show_all(all.iter().filter(|&&n| n > 3).map(|n| n + 1));
    show_all(all.iter().filter_map(|n| n.checked_sub(4)).rev());
    show_all(all.iter().skip_while(|&&n| n != 4));
    show_all(all.iter().take_while(|&&n| n != 1).cloned());
    show_all(all.iter().map_while(|n| n.checked_sub(2)));
    show_all(all.iter().scan(0, |sum, n| {
        *sum += n;
        (*sum < 27).then_some(*sum)
    }));
    show_all(all.into_iter().inspect(|&n| show(n)).fuse().take(2));
    show_both_ends(all.iter().filter(|&&n| n != 9));
}

pub fn counting() {
    let all = numbers();
    for n in vary([1, 2, 3, 7, 8]) {
        show_all(all.iter().skip(n));
        show_all(all.iter().step_by(n));
        show_both_ends(all.iter().take(n));
        show_both_ends(all.iter().skip(n).enumerate());
        show_both_ends(all.iter().step_by(n));
        show([
            all.iter().skip(n).len(),
            all.iter().step_by(n).len(),
            all.iter().take(n).len(),
        ]);
        show((
            all.iter().nth(n),
            all.iter().nth_back(n),
            all.into_iter().rev().nth(n),
        ));
    }
}

pub fn ranges() {
    for n in vary([1, 3, 5, 300]) {
        show_all((250u8..=255).step_by(n));
        show_all((-5i8..7).step_by(n));
        show_all((-5i16..=7).rev().step_by(n));
        show_both_ends((0u16..11).step_by(n));
        show_all((7u16..).step_by(n).take(3));
        show(((2u8..6).nth(n), (2u8..6).nth_back(n), (2u8..=5).nth(n)));
    }
    show_both_ends(vary(125i8)..=127);
    show_all(vary('x')..='z');
    show_all(vary('\u{d7fe}')..'\u{e001}');
    let mut range = vary(1u8)..=3;
    show_all(range.by_ref().take(2));
    show((range.len(), range.next(), range.is_empty()));
    for n in range {
        show(n);
    }
}

pub fn joining() {
    let all = numbers();
    show_both_ends(all[..2].iter().chain(&all[4..]));
    show_both_ends(all.iter().zip(10u8..14));
    show_both_ends(all.iter().zip(&all[2..]).rev());
    show_both_ends(all[3..].iter().zip(&all).zip(&all[1..]).rev());
    show_both_ends(all.iter().zip(10u8..14).rev());
    show_all(iter::zip(all, all.iter().skip(1)));
    show_all(all[..3].iter().cycle().take(7));
    show_all(all[..0].iter().cycle());
    show_both_ends(all.iter().flat_map(|&n| 0..n % 4));
    show_all([Some(1), None, Some(all[0])].into_iter().flatten());
    show_both_ends([[1, 2], [3, all[1]]].iter().flatten());
    show(all.iter().chain(&all).take(9).size_hint());
}

pub fn peeking() {
    let mut items = numbers().into_iter().peekable();
    show(items.peek());
    show((items.len(), items.next_if(|&n| n > 3), items.next_if_eq(&3)));
    if let Some(next) = items.peek_mut() {
        *next += 1;
    }
    show_all(items.clone().rev());
    while let Some(item) = items.next() {
        show((item, items.peek().copied()));
    }
}

pub fn consuming() {
    let all = numbers();
    let numbered = || all.iter().enumerate();
    show((
        all.iter().sum::<u8>(),
        all.iter().map(|&n| u32::from(n)).product::<u32>(),
        all.iter().count(),
    ));
    show([
        all.iter().min(),
        all.iter().max(),
        all.iter().last(),
        all.iter().find(|&&n| n > 3),
    ]);
    show([
        numbered().min_by_key(|pair| pair.1),
        numbered().max_by_key(|pair| pair.1),
    ]);
    show([
        numbered().min_by(|a, b| a.1.cmp(b.1)),
        numbered().max_by(|a, b| a.1.cmp(b.1)),
    ]);
    show((
        numbered().min_by_key(|pair| Reverse(pair.1)),
        numbered().rfind(|pair| *pair.1 == 9),
    ));
    show([
        all.iter().position(|&n| n == 1),
        all.iter().rposition(|&n| n == 1),
        all.iter().position(|&n| n == 2),
    ]);
    show([
        all.iter().all(|&n| n > 0),
        all.iter().any(|&n| n > 9),
        all.iter().is_sorted(),
        all[4..].is_sorted(),
    ]);
    show((
        all.into_iter().reduce(|a, b| a ^ b),
        all.iter().find_map(|n| n.checked_sub(5)),
    ));
    show(
        all.iter()
            .rfold(0u32, |digits, &n| digits * 10 + u32::from(n)),
    );
    all.iter().for_each(show);
}

pub fn comparing() {
    let all = numbers();
    for other in [&all[..], &all[..3], &all[1..], &all[4..]] {
        show([
            all.iter().eq(other),
            all.iter().ne(other),
            all.iter().lt(other),
            all.iter().ge(other),
        ]);
        show((all.iter().cmp(other), all[..].cmp(other), all[..] < *other));
    }
}

#[derive(Default)]
struct Tally(u32);

impl Extend<u8> for Tally {
    fn extend<I: IntoIterator<Item = u8>>(&mut self, items: I) {
        self.0 |= Self::from_iter(items).0;
    }
}

pub fn dividing() {
    let (odd, even): (Tally, Tally) = numbers().into_iter().partition(|n| n % 2 == 1);
    let (left, right): (Tally, Tally) = numbers().into_iter().zip(10..).unzip();
    show([odd.0, even.0, left.0, right.0]);
}

impl FromIterator<u8> for Tally {
    fn from_iter<I: IntoIterator<Item = u8>>(items: I) -> Self {
        Self(items.into_iter().fold(0, |bits, n| bits | 1 << n))
    }
}

pub fn sources() {
    show_all(
        iter::once(vary(1u8))
            .chain(iter::empty())
            .chain(iter::repeat(2).take(2)),
    );
    show_all(iter::successors(Some(vary(1u8)), |n| n.checked_mul(5)));
    show_all(iter::repeat_n('a', vary(2)).chain(iter::once_with(|| 'b')));
    let mut n = vary(0u8);
    show_all(iter::from_fn(|| {
        n += 3;
        (n < 10).then_some(n)
    }));
    show_all(iter::repeat_with(|| core::mem::take(&mut n)).take(2));
    show(numbers().into_iter().collect::<Tally>().0);
    show(
        numbers()
            .iter()
            .map(|n| n.checked_sub(1))
            .collect::<Option<Tally>>()
            .map(|tally| tally.0),
    );
}

pub fn long_ranges_are_not_walked() {
    let end = vary(3_000_000_000u32);
    show(((1..end).count(), (1..end).last(), (1..=end).max()));
    show((
        (1..=end).nth(1 << 31),
        (1..=end).rev().nth(1 << 31),
        (end..end).min(),
    ));
    for n in vary([0, 2, 3]) {
        let (mut up, mut down) = (253..=255u8, 0..=2u8);
        show((up.nth(n), up.len(), (up.start(), up.end())));
        show((down.nth_back(n), down.len(), (down.start(), down.end())));
    }
}

pub fn pairs_are_collected_apart() {
    #[derive(Default)]
    struct Total(u8);
    impl Extend<u8> for Total {
        fn extend<I: IntoIterator<Item = u8>>(&mut self, items: I) {
            self.0 += items.into_iter().sum::<u8>();
        }
    }
    let mut totals: (Total, Total) = (1..vary(4)).map(|n| (n, n * n)).collect();
    totals.extend([(1, 2)]);
    show((totals.0.0, totals.1.0));
}

pub fn named_iterators() {
    fn total(items: impl core::iter::FusedIterator<Item = u8>) -> u8 {
        items.sum()
    }
    show(total(
        (1..vary(4))
            .map(|n| n * 2)
            .chain(core::iter::Empty::default()),
    ));
    show(core::slice::Iter::<u8>::default().len());
    let mut text = vary("1x").chars().peekable();
    for _ in 0..2 {
        show(text.next_if_map(|c| c.to_digit(10).ok_or(c)));
    }
    show_all(text);
}
