use core::any::Any;
use core::cell::RefCell;

trait Named {
    fn name(&self) -> u8;
}

trait Enemy: Named {
    fn hit(&mut self, force: u16) -> [u16; 6];

    fn twice(&self) -> u8 {
        self.name() * 2
    }

    fn make() -> Self
    where
        Self: Sized;
}

struct Bat(u16);

impl Named for Bat {
    fn name(&self) -> u8 {
        1
    }
}

impl Enemy for Bat {
    fn hit(&mut self, force: u16) -> [u16; 6] {
        self.0 -= force;
        [self.0; 6]
    }

    fn make() -> Self {
        Bat(50)
    }
}

impl Drop for Bat {
    fn drop(&mut self) {
        show(self.0);
    }
}

impl Named for u8 {
    fn name(&self) -> u8 {
        *self
    }
}

impl Enemy for u8 {
    fn hit(&mut self, _: u16) -> [u16; 6] {
        [7; 6]
    }

    fn twice(&self) -> u8 {
        0
    }

    fn make() -> Self {
        9
    }
}

impl dyn Enemy {
    fn sum(&self) -> u8 {
        self.name() + self.twice()
    }
}

fn generic<T: Named + ?Sized>(value: &T) -> u8 {
    value.name()
}

static ALL: [&(dyn Named + Sync); 2] = [&Bat(1), &5u8];

pub fn methods() {
    let (mut bat, mut byte) = (Bat::make(), u8::make());
    let enemies: [&mut dyn Enemy; 2] = [&mut bat, &mut byte];
    for enemy in vary(enemies) {
        show((enemy.hit(3)[5], enemy.sum(), size_of_val(enemy)));
        let named: &dyn Named = enemy;
        show((generic(named), <dyn Named>::name(named)));
    }
    show_all(ALL.map(Named::name));
    let mut slot = core::mem::ManuallyDrop::new(Bat(4));
    unsafe { core::ptr::drop_in_place(vary(&mut *slot as &mut dyn Enemy)) };
}

fn apply(call: &mut dyn FnMut(u8, [u8; 9]) -> u8) -> u8 {
    call(1, [2; 9]) + call(3, [4; 9])
}

pub fn closures_and_iterators() {
    let mut total = 0;
    show(apply(&mut |a, b| {
        total += a;
        b[8]
    }));
    let calls: [&dyn Fn(u8) -> u8; 3] = [&|n| n + 1, &move |n| n + total, &u8::reverse_bits];
    show_all(vary(calls).map(|call| call(2)));
    let (mut up, mut down) = (0..3u8, (5..8).rev());
    for items in [&mut up as &mut dyn Iterator<Item = u8>, &mut down] {
        show(items.next());
        show_all(items.map(|n| n * 2));
    }
    let any: &dyn Any = vary(&7u16);
    show((any.downcast_ref::<u16>(), any.is::<u8>()));
}

struct Tailed<T: ?Sized> {
    width: u8,
    tail: T,
}

pub fn unsized_fields() {
    let row: &Tailed<[u16]> = vary(&Tailed { width: 2, tail: [3, 4, 5] });
    show((row.width, &row.tail, size_of_val(row)));
    let bat = Tailed { width: 6, tail: Bat(7) };
    for any in vary([&bat as &Tailed<dyn Named>, &Tailed { width: 8, tail: 9u8 }]) {
        show((any.width, any.tail.name(), size_of_val(any)));
    }
    let cell: &RefCell<dyn Enemy> = &RefCell::new(Bat(30));
    show(cell.borrow_mut().hit(1)[0]);
}

#[derive(Clone, Copy)]
union Word {
    whole: u16,
    halves: [u8; 2],
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
#[repr(C, packed)]
struct Header {
    kind: u8,
    length: u32,
    pair: (u16, u16),
}

pub fn unions_and_packed_structs() {
    const START: Word = Word { halves: [3, 3] };
    let mut word = vary(START);
    show(unsafe { word.whole });
    word.whole = 0x0505;
    let low = unsafe {
        let Word { halves: [low, _] } = word;
        low
    };
    show(low);
    let mut headers = vary([Header { kind: 1, length: 70_000, pair: (2, 3) }; 2]);
    headers[vary(1)].length += 1;
    headers[0].pair.1 = 9;
    show((size_of::<Header>(), headers[1].length, headers[0].pair));
    show((headers[0] == headers[1], headers[0] < headers[1]));
}

pub fn a_pointer_to_an_unsized_struct_casts_to_its_tail() {
    #[repr(transparent)]
    struct Bytes([u8]);
    let bytes = vary(&[4u8, 5, 6][..]) as *const [u8] as *const Bytes;
    show(unsafe { &*(bytes as *const [u8]) });
}
