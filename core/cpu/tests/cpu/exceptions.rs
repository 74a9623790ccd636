use x4k_cpu::{AccessKind, Activity, Exit, Page, Permissions, Vector};

use crate::rig::{CODE, NOP, NOWHERE, RTE, Rig, STACK, USER_STACK, handler};

const TRAP_3: u16 = 0x4E43;
const ILLEGAL: u16 = 0x4AFC;

#[test]
fn illegal_opcodes_return_to_themselves() {
    // Beside ILLEGAL: the 68010's MOVEC, RTD and MOVE from CCR, and the 68020's EXTB and TST An.
    let illegal = [ILLEGAL, 0x4E7A, 0x4E74, 0x42C0, 0x49C0, 0x4A48]
        .map(|opcode| (opcode, Vector::ILLEGAL_INSTRUCTION));
    for (opcode, vector) in illegal
        .into_iter()
        .chain([(0xA123, Vector::LINE_A), (0xF123, Vector::LINE_F)])
    {
        let mut rig = Rig::new(0x0015, &[opcode]);
        assert_eq!(rig.step(), 34, "{opcode:04x}");
        assert_eq!(
            (rig.cpu.pc, rig.frame()),
            (handler(vector), (0x0015, CODE)),
            "{opcode:04x}"
        );
    }
}

#[test]
fn privileged_instructions_trap_in_user_mode() {
    // ORI, ANDI, EORI and MOVE to SR, MOVE USP both ways, RESET, STOP and RTE.
    for opcode in [
        0x007C, 0x027C, 0x0A7C, 0x46D8, 0x4E60, 0x4E68, 0x4E70, 0x4E72, RTE,
    ] {
        let mut rig = Rig::new(0, &[opcode, 0x2700]);
        assert_eq!(rig.step(), 34, "{opcode:04x}");
        assert_eq!(
            rig.cpu.pc,
            handler(Vector::PRIVILEGE_VIOLATION),
            "{opcode:04x}"
        );
        assert_eq!(rig.frame(), (0, CODE));
        assert_eq!((rig.cpu.ssp(), rig.cpu.usp()), (STACK - 6, USER_STACK));
        assert_eq!((rig.cpu.a[0], rig.device.resets), (0, 0));
    }
}

#[test]
fn reset_reaches_the_devices() {
    let mut rig = Rig::new(0x2700, &[0x4E70]);
    assert_eq!((rig.step(), rig.device.resets), (132, 1));
}

#[test]
fn division_by_zero_traps_and_keeps_the_dividend() {
    // DIVU D1,D0; DIVS D1,D0; DIVU #0,D0.
    for (code, clocks) in [(&[0x80C1][..], 38), (&[0x81C1], 38), (&[0x80FC, 0], 42)] {
        let mut rig = Rig::new(0x2711, code);
        rig.cpu.d[0] = 1234;
        assert_eq!(rig.step(), clocks);
        assert_eq!(
            (rig.cpu.pc, rig.cpu.d[0]),
            (handler(Vector::DIVIDE_BY_ZERO), 1234)
        );
        let (sr, return_address) = rig.frame();
        assert_eq!(return_address, CODE + 2 * code.len() as u32);
        assert_eq!(sr & 0x11, 0x10, "C is cleared and X kept");
    }
}

#[test]
fn trace_follows_each_instruction_but_not_the_handler() {
    let mut rig = Rig::new(0x8000, &[]);
    for next in [CODE + 2, CODE + 4] {
        assert_eq!((rig.step(), rig.step()), (4, 34));
        assert_eq!(
            (rig.cpu.pc, rig.frame()),
            (handler(Vector::TRACE), (0x8000, next))
        );
        assert_eq!((rig.step(), rig.step(), rig.cpu.pc), (4, 20, next));
    }
}

#[test]
fn trace_goes_by_the_bit_as_the_instruction_began() {
    let mut setting = Rig::new(0x2700, &[0x007C, 0x8000]);
    assert_eq!(setting.run_to_exception().return_address, CODE + 6);
    let mut clearing = Rig::new(0xA700, &[0x027C, 0x7FFF]);
    assert_eq!(clearing.run_to_exception().return_address, CODE + 4);
}

#[test]
fn a_trap_is_traced_and_an_illegal_instruction_is_not() {
    let mut rig = Rig::new(0xA700, &[TRAP_3]);
    rig.run(35);
    assert_eq!(
        (rig.cpu.pc, rig.frame()),
        (handler(Vector::TRACE), (0x2700, handler(Vector::trap(3))))
    );

    let mut rig = Rig::new(0xA700, &[ILLEGAL]);
    rig.run(35);
    assert_eq!(rig.cpu.pc, handler(Vector::ILLEGAL_INSTRUCTION) + 2);
}

#[test]
fn a_bus_error_stacks_the_long_frame() {
    // MOVE.W (A0),D0 as the user, and MOVE.W D1,(A0) as the supervisor.
    for (sr, opcode, access_bits, pc) in [
        (0x0000, 0x3010, 0x11, CODE + 2),
        (0x2704, 0x3081, 0x05, CODE + 4),
    ] {
        let mut rig = Rig::new(sr, &[opcode]);
        rig.cpu.a[0] = NOWHERE;
        rig.step();
        assert_eq!(
            (rig.cpu.pc, rig.cpu.a[7]),
            (handler(Vector::BUS_ERROR), STACK - 14)
        );
        let frame = [
            opcode & 0xFFE0 | access_bits,
            0x0080,
            0,
            opcode,
            sr,
            0,
            pc as u16,
        ];
        assert_eq!(
            rig.memory.bytes(STACK - 14..STACK),
            crate::rig::bytes(&frame)
        );
    }
}

#[test]
fn a_fault_while_stacking_a_fault_halts() {
    for (stack, vector) in [
        (STACK + 1, Vector::ADDRESS_ERROR),
        (NOWHERE, Vector::BUS_ERROR),
    ] {
        let mut rig = Rig::new(0x2000, &[TRAP_3]);
        rig.cpu.a[7] = stack;
        let Exit::Halted(exception) = rig.run(1000) else {
            panic!("still running")
        };
        assert_eq!(
            (exception.vector, exception.instruction_address),
            (vector, CODE)
        );
        rig.cpu.set_interrupt_level(7);
        assert_eq!(rig.run(2000), Exit::Halted(exception));
    }
}

#[test]
fn an_odd_handler_is_an_address_error_and_for_that_a_halt() {
    let mut rig = Rig::new(0x2700, &[TRAP_3, TRAP_3]);
    rig.memory.set_long(Vector::trap(3).address(), 0x1001);
    rig.step();
    assert_eq!(rig.cpu.pc, handler(Vector::ADDRESS_ERROR));

    rig.memory.set_long(Vector::ADDRESS_ERROR.address(), 0x1001);
    rig.cpu.pc = CODE;
    rig.run(1000);
    assert!(matches!(rig.cpu.activity, Activity::Halted(_)));
}

#[test]
fn a_branch_to_an_odd_address_is_blamed_on_the_branch() {
    let mut rig = Rig::new(0x2700, &[NOP, 0x6601]);
    let exception = rig.run_to_exception();
    let fault = exception.fault.unwrap();
    assert_eq!(
        (exception.vector, exception.instruction_address),
        (Vector::ADDRESS_ERROR, CODE + 2)
    );
    assert_eq!((fault.address, fault.kind), (CODE + 5, AccessKind::Fetch));
    assert_eq!((rig.cpu.pc, rig.cpu.a[7]), (CODE + 2, STACK));
}

#[test]
fn a_jump_into_data_is_blamed_on_the_jump_even_if_an_interrupt_follows() {
    for level in [0, 3] {
        let mut rig = Rig::new(0x2000, &[0x4EF8, 0x6000]);
        rig.memory.map(
            0x6000..0x7000,
            Page::new(Permissions::READ | Permissions::WRITE),
        );
        rig.step();
        rig.cpu.set_interrupt_level(level);
        let exception = rig.run_to_exception();
        let fault = exception.fault.unwrap();
        assert_eq!(
            (exception.vector, exception.instruction_address),
            (Vector::BUS_ERROR, CODE)
        );
        assert_eq!((fault.address, fault.kind), (0x6000, AccessKind::Fetch));
    }
}

#[test]
fn an_intercepted_exception_can_be_taken_later_with_the_same_result() {
    for opcode in [TRAP_3, ILLEGAL, 0x80C1, 0x6001] {
        let (mut direct, mut paused) = (Rig::new(0, &[opcode]), Rig::new(0, &[opcode]));
        direct.step();
        let exception = paused.run_to_exception();
        assert_eq!(
            (paused.cpu.pc, paused.cpu.a[7], paused.cpu.is_supervisor()),
            (CODE, USER_STACK, false)
        );
        let exit = paused
            .cpu
            .take_exception(&mut paused.memory, &mut paused.device, exception);
        assert_eq!((exit, &paused.cpu), (Exit::Completed, &direct.cpu));
        assert_eq!(paused.memory.bytes(0..STACK), direct.memory.bytes(0..STACK));
    }
}
