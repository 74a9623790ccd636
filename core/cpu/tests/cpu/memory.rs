use x4k_cpu::{ADDRESS_SPACE, AccessKind, BusWidth, Memory, Page, Permissions};

use crate::rig::{Access, CODE, DEVICE, NOP, Rig};

fn accesses_of(opcode: u16) -> Vec<Access> {
    let mut rig = Rig::new(0x2700, &[opcode]);
    rig.cpu.a[0] = 0xAB00_0000 | (DEVICE + 4);
    rig.cpu.d[0] = 0x1111_2222;
    rig.step();
    rig.device.accesses
}

fn read(offset: u32, clock: u64) -> Access {
    Access::Read {
        address: DEVICE + offset,
        width: BusWidth::Word,
        clock,
    }
}

fn write(offset: u32, value: u16, clock: u64) -> Access {
    Access::Write {
        address: DEVICE + offset,
        width: BusWidth::Word,
        value,
        clock,
    }
}

#[test]
fn the_bus_sees_words_in_the_order_and_at_the_time_of_the_chip() {
    // MOVE.L D0,(A0); MOVE.L D0,-(A0); CLR.L (A0); MOVE.B D0,(A0).
    assert_eq!(
        accesses_of(0x2080),
        [write(4, 0x1111, 0), write(6, 0x2222, 4)]
    );
    assert_eq!(
        accesses_of(0x2100),
        [write(2, 0x2222, 4), write(0, 0x1111, 8)]
    );
    assert_eq!(
        accesses_of(0x4290),
        [read(4, 0), read(6, 4), write(6, 0, 12), write(4, 0, 16)]
    );
    let byte = Access::Write {
        address: DEVICE + 4,
        width: BusWidth::Byte,
        value: 0x22,
        clock: 0,
    };
    assert_eq!(accesses_of(0x1080), [byte]);
}

#[test]
fn the_bus_adds_wait_states() {
    let mut rig = Rig::new(0x2700, &[0x2010]);
    rig.cpu.a[0] = DEVICE + 8;
    rig.device.on_access = |cycle| cycle.wait(3);
    assert_eq!((rig.step(), rig.cpu.d[0]), (12 + 6, 0x0008_000A));
    assert_eq!(rig.device.accesses, [read(8, 0), read(10, 7)]);
}

#[test]
fn the_bus_ends_the_slice() {
    let mut rig = Rig::new(0x2700, &[NOP, 0x3080, 0x3080]);
    rig.cpu.a[0] = DEVICE;
    rig.device.on_access = |cycle| cycle.end_slice();
    rig.run(1000);
    assert_eq!((rig.cpu.clock, rig.cpu.instruction_address), (12, CODE + 2));
    rig.device.on_access = |cycle| cycle.end_slice_at(99);
    rig.run(1000);
    assert_eq!(rig.cpu.clock, 100);
}

#[test]
fn a_slow_page_charges_for_each_word_fetched_read_or_written() {
    // MOVE.L 0(A0),(A0): two words of code and four of data.
    let mut rig = Rig::new(0x2700, &[0x20A8, 0]);
    rig.cpu.a[0] = 0x6000;
    rig.memory.map(
        0..0x1_0000,
        Page {
            wait_states: 2,
            ..Page::new(Permissions::all())
        },
    );
    assert_eq!(rig.step(), 24 + 6 * 2);
    assert_eq!(rig.device.accesses, []);
}

#[test]
fn a_supervisor_page_sends_the_user_to_the_bus() {
    // TST.W (A0), before and after leaving supervisor mode.
    let mut rig = Rig::new(0x2700, &[0x4A50, 0x46FC, 0, 0x4A50]);
    rig.cpu.a[0] = 0x6000;
    rig.memory.map(
        0x6000..0x7000,
        Page {
            supervisor_only: true,
            ..Page::new(Permissions::all())
        },
    );
    let exception = rig.run_to_exception();
    assert_eq!(
        (exception.instruction_address, exception.fault.unwrap().kind),
        (CODE + 6, AccessKind::Read)
    );
}

#[test]
fn a_long_word_does_not_spill_into_a_protected_page() {
    let mut rig = Rig::new(0x2700, &[0x2080]);
    (rig.cpu.a[0], rig.cpu.d[0]) = (0x5FFE, 0x1111_2222);
    rig.memory.map(0x6000..0x7000, Page::new(Permissions::READ));
    let fault = rig.run_to_exception().fault.unwrap();
    assert_eq!((fault.address, fault.kind), (0x6000, AccessKind::Write));
    assert_eq!(rig.memory.long(0x5FFE), 0x1111_0000);
}

#[test]
fn a_long_word_wraps_round_the_address_space() {
    let mut rig = Rig::new(0x2700, &[0x2080]);
    (rig.cpu.a[0], rig.cpu.d[0]) = (0xFF_FFFE, 0x1111_2222);
    rig.memory
        .map(0..ADDRESS_SPACE, Page::new(Permissions::all()));
    rig.step();
    assert_eq!(
        (rig.memory.word(0xFF_FFFE), rig.memory.word(0)),
        (0x1111, 0x2222)
    );
}

#[test]
fn code_runs_to_the_last_executable_word_and_no_further() {
    // MOVE.L #1,D0, whole and then with its last word over the edge.
    for (start, d0) in [(0x2FFA, 1), (0x2FFC, 0)] {
        let mut rig = Rig::new(0x2700, &[]);
        rig.load(start, &[0x203C, 0, 1]);
        rig.memory.map(0x3000..0x4000, Page::new(Permissions::READ));
        rig.cpu.pc = start;
        let exception = rig.run_to_exception();
        let fault = exception.fault.unwrap();
        assert_eq!(
            (fault.address, fault.kind, rig.cpu.d[0]),
            (0x3000, AccessKind::Fetch, d0)
        );
        assert_eq!(exception.instruction_address, start);
    }
}

#[test]
fn ranges_beyond_the_address_space_are_cut() {
    let mut memory = Memory::new();
    memory.load(ADDRESS_SPACE - 2, &[1, 2, 3, 4]);
    memory.load(u32::MAX, &[5]);
    memory.map(ADDRESS_SPACE - 1..u32::MAX, Page::new(Permissions::READ));
    assert_eq!(memory.bytes(ADDRESS_SPACE - 2..u32::MAX), [1, 2]);
    assert_eq!(
        memory.page(ADDRESS_SPACE - 1).permissions,
        Permissions::READ
    );
    assert_eq!((memory.page(0), memory.word(0)), (Page::default(), 0));
}
