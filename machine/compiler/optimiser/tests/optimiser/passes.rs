//! Each thing that the optimiser is relied on to do, and to leave undone.

use x4k_ir::{Symbol, print_function};

use crate::{optimise_faithfully, run_entry};

/// The functions that are left. `IN` is a port that gives unknown values, and `OUT` the trace.
fn optimised(text: &str) -> String {
    let text = text
        .replace("IN", "load volatile 0xe80000:ptr")
        .replace("OUT", "store volatile 0xec0000:ptr,");
    let mut module = x4k_ir::parse(&format!("entry @main\n{text}")).unwrap();
    let before = run_entry(&module, 100_000);
    optimise_faithfully(&mut module, &before).unwrap();
    let print = |symbol| match symbol {
        Symbol::Function(id) => print_function(&module, &module.functions[id]),
        Symbol::Global(_) => String::new(),
    };
    module.reached().into_iter().map(print).collect()
}

#[track_caller]
fn expect(text: &str, counts: &[(&str, usize)]) {
    let code = optimised(text);
    for &(part, count) in counts {
        assert_eq!(code.matches(part).count(), count, "{part:?} in\n{code}");
    }
}

#[test]
fn an_iterator_in_memory_becomes_a_word_loop() {
    expect(
        "fn @main() {
            slot range 8 align 2
            slot item 6 align 2
        start:
            store range, 0:i32
            end: ptr = offset range, 4:i32
            store end, 10:i32
            jump again
        again:
            call @next(item, range)
            tag: i8 = load item
            switch tag, 0: done, else body
        body:
            OUT 7:i32
            jump again
        done:
            return
        }
        fn @next(ptr, ptr) {
        start(result: ptr, range: ptr):
            now: i32 = load range
            end_at: ptr = offset range, 4:i32
            end: i32 = load end_at
            more: i8 = compare ltu now, end
            branch more, some, none
        some:
            next: i32 = add now, 1:i32
            store range, next
            store result, 1:i8
            payload: ptr = offset result, 2:i32
            store payload, now
            return
        none:
            store result, 0:i8
            return
        }",
        &[
            ("slot", 0),
            ("call", 0),
            ("branch", 1),
            ("(9:i16)", 1),
            ("-1:i16", 2),
        ],
    );
}

#[test]
fn a_count_of_turns_bounds_an_index() {
    let with_turns = |turns: u32| {
        format!(
            "variable @found align 1 zeros 12
            fn @main() {{
            start:
                jump again(0:i32, 0:i32)
            again(turn: i32, count: i32):
                more: i8 = compare ltu turn, {turns}:i32
                branch more, body, done
            body:
                next: i32 = add turn, 1:i32
                byte: i8 = IN
                switch byte, 0: again(next, count), else keep
            keep:
                check ltu count, 12:i32, \"index\"
                cell: ptr = offset @found, count
                store volatile cell, byte
                longer: i32 = add count, 1:i32
                jump again(next, longer)
            done:
                return
            }}"
        )
    };
    expect(&with_turns(12), &[("check", 0), ("i32", 0)]);
    expect(&with_turns(13), &[("check", 1)]);
}

#[test]
fn a_range_follows_a_field_through_calls() {
    expect(
        "variable @map align 1 zeros 10
        fn @main() {
            slot cursor 4 align 2
        start:
            store cursor, 0:i32
            call @advance(cursor)
            call @advance(cursor)
            at: i32 = load cursor
            check ltu at, 10:i32, \"index\"
            cell: ptr = offset @map, at
            store volatile cell, 1:i8
            return
        }
        fn @advance(ptr) never_inline {
        start(cursor: ptr):
            at: i32 = load cursor
            room: i8 = compare ltu at, 9:i32
            branch room, step, done
        step:
            next: i32 = add at, 1:i32
            store cursor, next
            jump done
        done:
            return
        }",
        &[
            ("check", 0),
            ("slot", 0),
            ("call @advance()", 2),
            ("i32 = load", 0),
        ],
    );
}

#[test]
fn a_result_is_built_in_its_destination() {
    expect(
        "fn @main() {
            slot temporary 100 align 2
            slot game 100 align 2
        start:
            call @make(temporary)
            copy game, temporary, 100 align 2
            call firmware 1(game)
            return
        }
        fn @make(ptr) never_inline {
        start(result: ptr):
            fill result, 7:i8, 100 align 2
            return
        }",
        &[("copy", 0), ("fill @main", 1)],
    );
}

#[test]
fn a_copy_stays_when_its_source_changes() {
    let with_store = |store: &str| {
        format!(
            "variable @board align 2 zeros 100
            fn @main() {{
                slot before 100 align 2
            start:
                call firmware 1(@board)
                copy before, @board, 100 align 2
                {store}
                byte: i8 = IN
                small: i8 = and byte, 63:i8
                index: i16 = zext small
                cell: ptr = offset before, index
                old: i8 = load cell
                OUT old
                return
            }}"
        )
    };
    expect(&with_store(""), &[("copy", 0)]);
    expect(&with_store("store @board, 1:i8"), &[("copy", 1)]);
}

#[test]
fn what_a_handler_touches_is_not_kept_across_a_wait() {
    expect(
        "variable @ticks align 2 zeros 2
        variable @own align 2 zeros 2
        fn @main() {
        start:
            call firmware 1(@handler)
            store @ticks, 1:i16
            store @own, 5:i16
            intrinsic wait_for_interrupt()
            ticks: i16 = load @ticks
            own: i16 = load @own
            OUT ticks
            OUT own
            store @ticks, 2:i16
            return
        }
        fn @handler() interrupt {
        start:
            ticks: i16 = load @ticks
            more: i16 = add ticks, 1:i16
            store @ticks, more
            return
        }",
        &[
            ("load @ticks", 2),
            ("store @ticks, 1:i16", 1),
            ("load @own", 0),
        ],
    );
}

#[test]
fn a_value_is_known_after_a_join_only_if_both_ways_are_in_step() {
    let loads_left = |offset: u32, ways| {
        let text = format!(
            "variable @longs align 2 zeros 32
            fn @main() {{
            start:
                inside: ptr = offset @longs, {offset}:i32
                byte: i8 = IN
                is_zero: i8 = compare eq byte, 0:i8
                branch is_zero, {ways}
            filled:
                fill @longs, 0x11223344:i32, 8 align 2
                jump done
            stored:
                store inside, 0x11223344:i32
                jump done
            done:
                word: i16 = load inside
                OUT word
                call firmware 1(@longs)
                return
            }}"
        );
        optimised(&text).matches("i16 = load").count()
    };
    let both = ["filled, stored", "stored, filled"];
    assert_eq!(both.map(|ways| loads_left(2, ways)), [1, 1]);
    assert!(both.map(|ways| loads_left(4, ways)).contains(&0));
}

#[test]
fn a_recursive_function_keeps_its_slots() {
    expect(
        "fn @main() {
        start:
            call @descend(3:i16)
            return
        }
        fn @descend(i16) {
            slot mine 2 align 2
        start(depth: i16):
            store mine, depth
            call firmware 1(mine)
            switch depth, 0: done, else deeper
        deeper:
            less: i16 = sub depth, 1:i16
            call @descend(less)
            jump done
        done:
            kept: i16 = load mine
            OUT kept
            return
        }",
        &[("slot slot0", 1)],
    );
}

#[test]
fn variables_are_not_cleared_twice() {
    expect(
        "fn @main() {
            slot once 100 align 2
            slot each_time 100 align 2
        start:
            fill once, 0:i8, 100 align 2
            jump again
        again:
            fill each_time, 0:i8, 100 align 2
            more: i8 = call firmware 1(once, each_time)
            branch more, again, done
        done:
            return
        }",
        &[("fill", 1)],
    );
}

#[test]
fn a_choice_of_constants_becomes_a_table() {
    expect(
        "fn @main() {
        start:
            byte: i8 = IN
            kind: i8 = and byte, 3:i8
            switch kind, 0: done(10:i16), 1: done(50:i16), 2: done(-3:i16), else done(100:i16)
        done(points: i16):
            OUT points
            return
        }",
        &[("switch", 0), ("branch", 0), ("@main.table", 1)],
    );
}

#[test]
fn an_index_becomes_a_pointer() {
    expect(
        "variable @actors align 2 zeros 60
        fn @main() {
        start:
            jump again(0:i32)
        again(index: i32):
            bytes: i32 = mul index, 6:i32
            actor: ptr = offset @actors, bytes
            store volatile actor, 1:i16
            next: i32 = add index, 1:i32
            more: i8 = compare ltu next, 10:i32
            branch more, again(next), done
        done:
            return
        }",
        &[("mul", 0), ("@actors, 9:i16", 1)],
    );
}

#[test]
fn neighbouring_constants_are_stored_together() {
    expect(
        "variable @ball align 2 zeros 4
        fn @main() {
        start:
            store @ball, 1:i16
            y: ptr = offset @ball, 2:i32
            store y, 2:i16
            call firmware 1(@ball)
            return
        }",
        &[("store", 1), ("65538:i32", 1)],
    );
}

#[test]
fn identical_functions_are_one() {
    let twin = |name| format!("fn @{name}() never_inline {{\nstart:\n OUT 1:i32\n return\n}}\n");
    let main = "fn @main() {\nstart:\n call @a()\n call @b()\n return\n}\n";
    expect(
        &format!("{main}{}{}", twin("a"), twin("b")),
        &[("fn ", 2), ("call", 2)],
    );
}
