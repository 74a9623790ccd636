//! Values that are built in place must still behave as if they were copied.

#[derive(Clone, Copy, Default, PartialEq)]
struct Big {
    a: u16,
    b: u16,
    cells: [u8; 7],
    c: u32,
}

impl Show for Big {
    fn show(&self) {
        show(((self.a, self.b), self.cells, self.c));
    }
}

fn big() -> Big {
    vary(Big {
        a: 1,
        b: 2,
        cells: [3, 4, 5, 6, 7, 8, 9],
        c: 10,
    })
}

#[inline(never)]
fn crossed(from: &Big) -> Big {
    Big {
        a: from.b,
        b: from.a,
        cells: [from.cells[6]; 7],
        c: from.cells[0].into(),
    }
}

#[inline(never)]
fn from_cells(cells: &[u8]) -> Big {
    let mut made = Big::default();
    made.c = cells[1].into();
    made
}

#[inline(never)]
fn spoiled(mut value: Big) -> Big {
    value.cells[0] = 99;
    Big {
        a: value.b,
        b: value.a,
        ..value
    }
}

fn either(first: bool) -> Big {
    let mut made = big();
    if first {
        return Big {
            a: made.b,
            b: made.a,
            ..made
        };
    }
    made.c += 1;
    made
}

pub fn assignment_reads_before_it_writes() {
    let mut value = big();
    value = Big {
        a: value.b,
        b: value.a,
        ..value
    };
    show(value);
    value = crossed(&value);
    show(value);
    value = big();
    let cells = &value.cells;
    value = from_cells(cells);
    show(value);
    value = spoiled(value);
    show(value);
    let mut row = vary([1u8, 2, 3, 4, 5, 6]);
    row = [row[5], row[4], row[3], row[2], row[1], row[0]];
    row = [row[1]; 6];
    show(row);
    show([either(vary(true)), either(vary(false))]);
}

pub fn arguments_are_copies() {
    let (fixed, mut changing) = (big(), big());
    show((spoiled(fixed), fixed));
    let pair = (changing, {
        changing.a = 50;
        changing
    });
    show(pair);
    let mut row = vary([1u8; 6]);
    for (index, item) in row.into_iter().enumerate() {
        row[5 - index] += item;
    }
    for item in row {
        row[5] = 0;
        show(item);
    }
    let mut rows = [big(); 3];
    let mut index = 0;
    rows[{
        changing.b = 60;
        index += 1;
        index
    }] = changing;
    show(rows);
}

#[derive(Default)]
struct World {
    actors: [Big; 3],
    flag: bool,
    name: &'static str,
    best: Option<u8>,
}

pub fn initial_values() {
    let world = vary(World {
        flag: true,
        best: Some(3),
        ..World::default()
    });
    show((world.actors, world.flag, (world.name, world.best)));
    show(vary([(1u8, 0x202u16); 5]));
    show(vary([[0xffffu16; 3]; 3]));
    show(vary([0, 0, 0, vary(5u8), 0, 0, 7, 0, 0, 0, 0, 0]));
    show(vary((1u8, [0x1234u16; 9], ["a", "bc", "", "def"])));
    show(vary([Some(vary(3u16)); 4]));
    let large = vary([[7u8; 100]; 50]);
    show(
        large
            .as_flattened()
            .iter()
            .map(|&n| u32::from(n))
            .sum::<u32>(),
    );
    let n = vary(1u16);
    show(vary([
        0,
        n,
        0,
        n + 1,
        0,
        n + 2,
        n + 3,
        n + 4,
        n + 5,
        n + 6,
        0,
        n + 7,
        0,
        0,
        0,
        0,
    ]));
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Wide {
    Low = -200,
    Next,
    High = 40_000,
}

#[derive(Clone, Copy)]
#[repr(u8)]
enum Single {
    Only = 9,
}

#[repr(C)]
struct Header {
    kind: u8,
    length: u16,
    flags: u8,
}

pub fn representations() {
    show(
        vary([Wide::Low, Wide::Next, Wide::High])
            .map(|wide| (wide as i32, wide as u8, wide < Wide::High)),
    );
    show((
        vary(Single::Only) as u16,
        size_of::<Single>(),
        size_of::<Header>(),
    ));
    let header = vary(Header {
        kind: 1,
        length: 2,
        flags: 3,
    });
    show(unsafe { *(&raw const header).cast::<u8>().add(4) });
}
