//! The 68000's short forms are really chosen.

use crate::machine::check;

/// The instructions of one function, as the listing shows them.
fn instructions(text: &str, function: &str) -> Vec<String> {
    let listing = check(text).listing();
    let lines = listing
        .lines()
        .skip_while(|line| !line.starts_with(&format!("{function}:")))
        .skip(1);
    let text_of = |line: &str| line[34..].split(';').next().unwrap().trim().to_owned();
    lines
        .take_while(|line| !line.is_empty())
        .map(text_of)
        .collect()
}

#[test]
fn a_counted_walk_is_one_instruction_and_dbra() {
    let text = "variable @cells align 2 zeros 20
        entry @main
        fn @main() {
        start:
            jump again(@cells, 9:i16)
        again(cell: ptr, left: i16):
            next: ptr = offset cell, 2:i16
            old: i16 = load cell
            new: i16 = add old, 3:i16
            store cell, new
            fewer: i16 = add left, 65535:i16
            more: i8 = compare ne fewer, 65535:i16
            branch more, again(next, fewer), done
        done:
            return
        }";
    assert_eq!(
        instructions(text, "main"),
        [
            "lea $6000.w,a0",
            "moveq #9,d1",
            "addq.w #3,(a0)+",
            "dbra d1,$2006",
            "rts"
        ]
    );
}

#[test]
fn a_checked_index_takes_a_short_address_as_its_displacement() {
    let text = "variable @cells align 2 zeros 100
        entry @main
        fn @main() {
        start:
            call @clear(99:i16)
            call @clear(100:i16)
            return
        }
        fn @clear(i16) {
        start(index: i16):
            check ltu index, 100:i16, \"index out of bounds\"
            cell: ptr = offset @cells, index
            store cell, 0:i8
            return
        }";
    assert_eq!(
        instructions(text, "clear"),
        ["chk.w #$63,d0", "movea.w d0,a0", "clr.b $6000(a0)", "rts"]
    );
    assert_eq!(
        instructions(text, "main"),
        [
            "moveq #99,d0",
            "bsr.s $2000",
            "moveq #100,d0",
            "bra.s $2000"
        ]
    );
}
