//! Stepping, observing, watching and snapshots never change a run.

use x4k_console::{Console, Progress, Watchpoint};
use x4k_tests::{Play, assemble, random_input};

/// Four kinds of interrupt, racing with a loop that reads timers and paints with what it finds.
const BUSY: &str = "
    move.l #2f,d0
    move.l d0,0x110
    move.l d0,0x130
    move.l d0,0x138
    move.l d0,0x13c
    move.w #0x20,0xe82600
    move.w #200,0xe80012
    move.b #37,0xe88025
    move.b #4,0xe8801d
    move.b #0xd0,0xe88007
    move.b #0xd0,0xe88013
    move.b #0x10,0xe88009
    move.b #0x10,0xe88015
1:  stop #0x2000
    add.b 0xe88025,d1
    add.b 0xe88001,d1
    add.l d1,0x6000
    bra 1b
2:  add.b 0xe8802f,d1
    rol.l #3,d1
    move.w d1,0xe82200
    rte";

fn history(mut run_frame: impl FnMut(&mut Console)) -> Vec<(u64, u32, u32)> {
    let mut console = Console::new(assemble(BUSY));
    let frame = |frame| {
        random_input(1, frame)
            .into_iter()
            .for_each(|input| console.input(input));
        run_frame(&mut console);
        (console.clock(), console.cpu().d[1], console.frame_hash())
    };
    (0..40).map(frame).collect()
}

#[test]
fn however_a_run_is_cut_up_it_comes_out_the_same() {
    let plain = history(|console| console.run_frame().unwrap());
    let stepped = history(|console| {
        console.observe(true);
        while console.step().unwrap() != Progress::FrameEnded {
            console.peek(0xe8_802f);
        }
    });
    let sliced =
        history(
            |console| {
                while console.run_to(console.clock() + 77).unwrap() != Progress::FrameEnded {}
            },
        );
    let watched = history(|console| {
        console.set_watchpoints(vec![Watchpoint {
            addresses: 0..0x20_0000,
            on_read: true,
            on_write: true,
        }]);
        console.run_frame().unwrap();
    });
    let resumed = history(|console| {
        *console = Console::from_snapshot(&console.snapshot()).unwrap();
        console.run_frame().unwrap();
    });
    for (name, other) in [
        ("stepped", stepped),
        ("sliced", sliced),
        ("watched", watched),
        ("resumed", resumed),
    ] {
        assert_eq!(other, plain, "{name}");
    }
}

#[test]
fn a_watchpoint_stops_just_after_its_instruction() {
    let mut console = Console::new(assemble(
        "tst.b 0x6003\nmove.w d0,0x6004\nmove.l #7,0x6000\n1: bra 1b",
    ));
    console.set_watchpoints(vec![Watchpoint {
        addresses: 0x6003..0x6004,
        on_read: false,
        on_write: true,
    }]);
    assert_eq!(
        console.run_to(u64::MAX),
        Ok(Progress::Watched {
            address: 0x6003,
            wrote: true
        })
    );
    assert_eq!(
        (console.cpu().instruction_address, console.peek_long(0x6000)),
        (0x2008, Some(7))
    );
}

#[test]
fn a_hit_by_the_last_instruction_of_a_frame_is_not_late() {
    let mut console = Console::new(assemble("1: addq.l #1,0x6000\nbra 1b"));
    console.set_watchpoints(vec![Watchpoint {
        addresses: 0x6000..0x6004,
        on_read: false,
        on_write: true,
    }]);
    while console.frame() < 10 {
        if console.run_to(u64::MAX).unwrap() != Progress::FrameEnded {
            assert_eq!(console.cpu().instruction_address, 0x2000);
        }
    }
}
