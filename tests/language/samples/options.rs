//! `Option`, `Result` and `?`.

use core::ops::ControlFlow;

const OPTIONS: [Option<u8>; 3] = [None, Some(2), Some(9)];

pub fn reading() {
    for a in vary(OPTIONS) {
        show([
            a.is_some(),
            a.is_none(),
            a.is_some_and(|n| n > 3),
            a.is_none_or(|n| n > 3),
        ]);
        show([
            a.unwrap_or(1),
            a.unwrap_or_else(|| 5),
            a.unwrap_or_default(),
            a.map_or(7, |n| n + 1),
        ]);
        show([
            a.map(|n| n * 2),
            a.filter(|&n| n < 5),
            a.and_then(|n| n.checked_sub(3)),
            a.or_else(|| Some(0)),
        ]);
        show((a.ok_or(false), a.as_ref().copied(), a.as_slice()));
        show_all(a.iter().chain(&a));
        for b in vary(OPTIONS) {
            show([a.and(b), a.or(b), a.xor(b), a.max(b), Some(b).flatten()]);
            show((a.zip(b), a.zip(b).unzip(), a == b));
        }
    }
}

pub fn changing() {
    for mut a in vary(OPTIONS) {
        let mut b = a;
        *a.get_or_insert(4) += 1;
        show(a);
        show((b.take_if(|n| *n > 3), b));
        show((b.replace(6), b.take(), b));
        *b.insert(1) += *a.get_or_insert_with(|| 100);
        for n in &mut b {
            *n *= 2;
        }
        show((b, b.as_mut().map(|n| *n), b.expect("it was set")));
    }
}

pub fn results() {
    for a in vary([Ok(3u16), Err(-4i8)]) {
        show((
            a.ok(),
            a.err(),
            [
                a.is_ok(),
                a.is_err(),
                a.is_ok_and(|n| n == 3),
                a.is_err_and(|n| n < 0),
            ],
        ));
        show((
            a.map(|n| n as u8),
            a.map_err(i16::from),
            a.and_then(|n| Err::<u8, _>(n as i8)),
        ));
        show([
            a.unwrap_or(1),
            a.unwrap_or_default(),
            a.unwrap_or_else(|n| n as u16),
            a.map_or(0, |n| n * 2),
        ]);
        show((
            a.or(Err(true)),
            a.and(Ok('x')),
            a.or_else(|n| Ok::<_, ()>(n as u16)),
        ));
        show((
            a.map(Some).transpose(),
            Some(a).transpose(),
            a.as_ref().copied(),
        ));
    }
}

fn halve(n: u8) -> Result<u8, u8> {
    if n % 2 == 0 { Ok(n / 2) } else { Err(n) }
}

fn quarter(n: u8) -> Result<u16, u32> {
    Ok(halve(halve(n)?)?.into())
}

pub fn stopping_early() {
    for n in vary([8, 6, 5]) {
        show(quarter(n));
        show([n, 4].into_iter().map(halve).sum::<Result<u8, u8>>());
        show(
            [n, 40]
                .iter()
                .try_fold(1u8, |product, &n| product.checked_mul(n)),
        );
        show((1..n).map(|n| 6u8.checked_sub(n)).product::<Option<u8>>());
        let flow = (0..9).try_for_each(|i| {
            if i == n {
                ControlFlow::Break(i)
            } else {
                ControlFlow::Continue(())
            }
        });
        show(flow.break_value());
    }
}

pub fn unwrapping_none_panics() {
    for a in vary(OPTIONS).into_iter().rev() {
        show(a.unwrap());
    }
}
