//! Every form of pattern.

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Dot,
    Line(u8),
    Box { width: u8, height: u32 },
    Label(&'static str, [u8; 6]),
}

const SHAPES: [Shape; 6] = [
    Shape::Dot,
    Shape::Line(0),
    Shape::Line(7),
    Shape::Box {
        width: 7,
        height: 70_000,
    },
    Shape::Label("hi", [1; 6]),
    Shape::Label("", [1, 2, 3, 4, 5, 6]),
];
const SEVEN: Shape = Shape::Line(7);

pub fn enums() {
    for a in vary(SHAPES) {
        for b in &vary(SHAPES) {
            show(match (a, b) {
                (Shape::Dot, Shape::Dot) => 1,
                (SEVEN, Shape::Line(0) | Shape::Dot) => 2,
                (Shape::Line(n) | Shape::Box { width: n, .. }, &Shape::Line(m)) if n == m => 3,
                (Shape::Label("hi" | "ho", _), Shape::Label(text, [first, .., last])) => {
                    text.len() as u32 + u32::from(first + last)
                }
                (
                    _,
                    Shape::Box {
                        height: height @ 65536..,
                        ..
                    },
                ) => *height,
                (Shape::Label(_, all @ [_, 2, rest @ ..]), _) => u32::from(all[0] + rest[3]),
                (whole @ Shape::Line(1..), other) if whole != *other => 5,
                _ => 6,
            });
        }
    }
}

pub fn a_guard_tries_each_alternative() {
    for pair in vary([(1u8, 9u8), (9, 1), (1, 1), (8, 9)]) {
        let mut tries = 0;
        let found = match pair {
            (n, _) | (_, n)
                if {
                    tries += 1;
                    n > 5
                } =>
            {
                n
            }
            _ => 0,
        };
        show((found, tries));
        show(match pair {
            (n, _) | (_, n) if let Some(less) = n.checked_sub(9) => less,
            _ => 100,
        });
    }
}

pub fn numbers() {
    for n in vary([i16::MIN, -300, -1, 0, 1, 2, 3, 4, 5, 99, 100, i16::MAX]) {
        show(match n {
            i16::MIN..-1 => 1,
            -1 | 1 => 2,
            2..=3 => 3,
            3..=5 if n != 4 => 4,
            0 => 5,
            100.. => 6,
            ..=99 => 7,
        });
        show(match (n < 0, n % 2 == 0, n as u8 as char) {
            (true, true, _) => 1,
            (_, false, 'a'..='z' | '\u{1}') => 2,
            (false, _, _) => 3,
            (true, false, _) => 4,
        });
    }
}

pub fn slices() {
    let mut all = vary([1u16, 2, 3, 2, 1]);
    for len in 0..=5 {
        show(match &all[..len] {
            [] => 0,
            [only] => *only,
            [first, middle @ .., last] if first == last => middle.iter().sum(),
            [.., 3] => 30,
            &[_, second, ref rest @ ..] => second + rest.len() as u16,
        });
    }
    let [first, middle @ .., _] = &mut all;
    *first += middle[1];
    middle[0] = 0;
    show(all);
    for word in vary([&b"go"[..], b"stop", b"g"]) {
        show(match word {
            b"go" => 1,
            [b'g', ..] => 2,
            _ => 3,
        });
    }
}

pub fn binding_by_reference() {
    let mut shapes = vary(SHAPES);
    for shape in &mut shapes {
        if let Shape::Line(n) | Shape::Box { width: n, .. } = shape {
            *n += 1;
        }
        let &mut Shape::Label(_, ref mut bytes) = shape else {
            continue;
        };
        bytes[0] = 9;
        show(bytes);
    }
    show(shapes.map(|shape| matches!(shape, Shape::Line(8) | Shape::Box { width: 8, .. })));
    let (ref mut a, ref b) = (vary(1u8), 2u8);
    *a += b;
    let (mut x, mut y, mut rest) = (*a, 0, [0; 2]);
    (x, y) = (y, x);
    [rest[1], _, rest[0]] = [x, 5, y];
    show((x, y, rest));
}

enum Never {}

pub fn empty_types() {
    let sure: Result<u16, Never> = Ok(vary(4));
    let Ok(value) = sure;
    let none: Option<(u8, Never)> = vary(None);
    show((value, none.is_some()));
}
