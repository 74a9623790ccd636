use x4k_cpu::{Acknowledge, Activity, Vector};

use crate::rig::{CODE, DEVICE, Rig, STACK, USER_STACK, handler};

const STOP: u16 = 0x4E72;

#[test]
fn an_interrupt_is_taken_only_above_the_mask() {
    for mask in 0..=7 {
        for level in 0..=7 {
            let mut rig = Rig::new(u16::from(mask) << 8, &[]);
            rig.cpu.set_interrupt_level(level);
            let clocks = rig.step();
            if level > mask || level == 7 {
                assert_eq!(
                    (clocks, rig.cpu.pc),
                    (44, handler(Vector::autovector(level)))
                );
                assert_eq!(rig.cpu.sr.bits(), 0x2000 | u16::from(level) << 8);
                assert_eq!(rig.frame(), (u16::from(mask) << 8, CODE));
                assert_eq!((rig.cpu.ssp(), rig.cpu.usp()), (STACK - 6, USER_STACK));
            } else {
                assert_eq!((clocks, rig.cpu.pc), (4, CODE + 2));
            }
        }
    }
}

#[test]
fn the_device_chooses_the_vector() {
    for (answer, vector) in [
        (Acknowledge::Vector(0x4D), Vector(0x4D)),
        (Acknowledge::Spurious, Vector::SPURIOUS_INTERRUPT),
    ] {
        let mut rig = Rig::new(0x2000, &[]);
        rig.device.acknowledge = answer;
        rig.cpu.set_interrupt_level(6);
        rig.step();
        assert_eq!(
            (rig.cpu.pc, rig.cpu.interrupt_level()),
            (handler(vector), 0)
        );
    }
}

#[test]
fn level_seven_is_taken_once_for_each_rising_edge() {
    let mut rig = Rig::new(0x2700, &[]);
    rig.device.withdraws_request = false;
    for _ in 0..2 {
        rig.cpu.set_interrupt_level(7);
        assert_eq!(rig.step(), 44);
        rig.cpu.set_interrupt_level(7);
        assert_eq!([rig.step(), rig.step(), rig.step()], [4, 20, 4]);
        rig.cpu.set_interrupt_level(0);
    }
}

#[test]
fn lowering_the_mask_lets_a_waiting_interrupt_in_at_once() {
    let mut rig = Rig::new(0x2700, &[0x46FC, 0x2000]);
    rig.cpu.set_interrupt_level(1);
    assert_eq!(rig.run_to_exception().return_address, CODE + 4);
}

#[test]
fn an_interrupt_raised_by_an_access_follows_that_instruction() {
    let mut rig = Rig::new(0x2000, &[0x3080]);
    rig.cpu.a[0] = DEVICE;
    rig.device.on_access = |cycle| cycle.set_interrupt_level(2);
    let exception = rig.run_to_exception();
    assert_eq!(
        (exception.interrupt_level, exception.return_address),
        (Some(2), CODE + 2)
    );
}

#[test]
fn stop_sleeps_until_an_interrupt_above_its_mask() {
    let mut rig = Rig::new(0x2700, &[STOP, 0x2300]);
    rig.run(1001);
    rig.cpu.set_interrupt_level(3);
    rig.run(2001);
    assert_eq!(
        (rig.cpu.activity, rig.cpu.clock, rig.cpu.sleep_clocks),
        (Activity::Stopped, 2001, 1997)
    );
    assert_eq!(rig.step(), 0);

    rig.cpu.set_interrupt_level(4);
    rig.run(2002);
    assert_eq!((rig.cpu.activity, rig.cpu.clock), (Activity::Running, 2045));
    assert_eq!(rig.frame(), (0x2300, CODE + 4));
}

#[test]
fn a_traced_stop_does_not_sleep() {
    let mut rig = Rig::new(0xA700, &[STOP, 0x2700]);
    rig.run(5);
    assert_eq!(
        (rig.cpu.activity, rig.cpu.pc),
        (Activity::Running, handler(Vector::TRACE))
    );
}

#[test]
fn trace_is_stacked_first_and_so_the_interrupt_is_served_first() {
    let mut rig = Rig::new(0xA000, &[]);
    rig.step();
    rig.cpu.set_interrupt_level(5);
    assert_eq!((rig.step(), rig.step()), (34, 44));
    assert_eq!(
        (rig.cpu.pc, rig.frame()),
        (
            handler(Vector::autovector(5)),
            (0x2000, handler(Vector::TRACE))
        )
    );
}
