//! Programs that can see where their values lie.

use core::ptr;

#[derive(Clone, Copy)]
struct Monster {
    stats: [u8; 8],
}

const ORC: Monster = Monster {
    stats: [1, 2, 3, 4, 5, 6, 7, 8],
};

fn is_same<T>(a: &T, b: &T) -> bool {
    ptr::eq(a, b)
}

pub fn equal_variables_lie_apart() {
    let (first, second) = (ORC, ORC);
    let third = ORC;
    let fourth = ORC;
    show((is_same(&first, &second), is_same(&third, &fourth)));
    show(is_same(&third, &third));
}

pub fn a_parameter_lies_apart_from_its_argument() {
    fn is_original(copy: Monster, original: &Monster) -> bool {
        is_same(&copy, original)
    }
    let orc = vary(ORC);
    show(is_original(orc, &orc));
}

pub fn a_result_is_not_built_over_its_argument() {
    struct Words([u16; 6]);
    fn bytes_of(words: &Words) -> &[u8; 12] {
        unsafe { &*(words as *const Words).cast() }
    }
    fn reversed(bytes: &[u8; 12]) -> Words {
        let mut words = Words([0; 6]);
        for index in 0..6 {
            words.0[index] = u16::from(bytes[10 - index * 2]);
        }
        words
    }
    let mut words = Words(vary([0x101, 0x202, 0x303, 0x404, 0x505, 0x606]));
    words = reversed(bytes_of(&words));
    show(words.0);
}

pub fn a_temporary_lives_on_behind_a_number() {
    let address = &[vary(1u8); 8] as *const [u8; 8] as usize;
    let other = [vary(2u8); 8];
    show(vary(&other));
    show(unsafe { *(vary(address) as *const [u8; 8]) });
}

pub fn a_cast_does_not_move_a_reference() {
    let mut lives = 3u8;
    let (counter, mut calls) = (&mut lives, 0u8);
    let mut address = move || {
        calls += 1;
        (counter as *mut _, calls)
    };
    let mut through_another = || address();
    let (first, _): (*mut u8, _) = through_another();
    let (second, calls) = address();
    show((first == second, calls));
}

pub fn a_pattern_borrows_a_constant_for_good() {
    const START: (u16, u16) = (7, 9);
    #[inline(never)]
    fn column() -> &'static u16 {
        let (ref column, _) = START;
        column
    }
    #[inline(never)]
    fn five() -> &'static u16 {
        let ref five = 5;
        five
    }
    let (column, five) = (column(), five());
    show(vary(&[vary(1u16); 8]));
    show((column, five));
}
