//! Loops, labels and the order of evaluation.

fn noted<T: Show + Copy>(value: T) -> T {
    show(value);
    value
}

pub fn order_of_evaluation() {
    let mut grid = [[0u8; 3]; 3];
    grid[noted(1)][noted(2)] = noted(3);
    grid[noted(0)][noted(1)] += noted(4);
    show(grid);
    let mut n = vary(1u8);
    let sum = n + {
        n = 10;
        n
    };
    n += {
        n = 20;
        1
    };
    show((sum, n));
    show(noted(false) && noted(true) || noted(true) && !(noted(false) || noted(false)));
    show([noted(5u8); 0]);
    let _ = noted(6u8);
}

pub fn labels() {
    let found = 'rows: loop {
        for y in 0..vary(5u8) {
            'cells: for x in (0..=y).rev() {
                match x + y {
                    3 => continue 'cells,
                    4 => break,
                    7 => break 'rows [(x, y); 4],
                    sum => show(sum),
                }
            }
        }
    };
    show(found);
    let size = 'size: {
        if vary(true) {
            break 'size 1;
        }
        2
    };
    let late;
    if size > 1 {
        late = [1u16; 5];
    } else {
        late = [2; 5];
    }
    show(late);
}

pub fn ranges_at_their_limits() {
    let (mut count, mut last) = (0u16, 0);
    for n in 0..=u8::MAX {
        (count, last) = (count + 1, n);
    }
    for n in (i8::MIN..=vary(i8::MAX)).rev() {
        (count, last) = (count + 1, last ^ n as u8);
    }
    for _ in vary(5u8)..=4 {
        count = 0;
    }
    for mut n in vary(-2i32)..1 {
        n *= 2;
        show(n);
    }
    for n in (u32::MAX - 1..=u32::MAX).chain(0..1) {
        show(n);
    }
    for () in [(); 3] {
        count += 1;
    }
    show((count, last));
}

fn stop() -> ! {
    panic!("stopped")
}

pub fn diverging_operands_panics() {
    for n in vary([1u8, 2, 3]) {
        let pair = (noted(n), if n == 1 { continue } else { [n; 9] });
        show(pair);
        show(n + if n == 3 { stop() } else { 1 });
    }
}

pub fn temporaries_that_live_on() {
    let n = vary(3u8);
    let kept = { &[n; 6] };
    let chosen = if n > 1 { &mut [n + 1; 6] } else { &mut [0; 6] };
    let other = vary([9u8; 6]);
    chosen[0] = other[0];
    show((kept, chosen));
}

pub fn a_negated_condition_gives_a_variable_its_value() {
    let late;
    if !(vary(true) && {
        late = 4u8;
        true
    }) {
        return;
    }
    show(late);
}
