//! Seeded random instructions and states.

use x4k_cpu::{Activity, Cpu, Exit, Status};

use crate::rig::{CODE, Rig};

pub struct Random(pub u64);

impl Random {
    pub fn next(&mut self) -> u32 {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 32) as u32
    }

    /// Often a value at which flags change, which uniform numbers almost never are.
    pub fn value(&mut self) -> u32 {
        const EDGES: [u32; 8] = [
            0,
            0x10,
            0x80,
            0x100,
            0x8000,
            0x1_0000,
            0x8000_0000,
            0xFFFF_8000,
        ];
        match self.next() % 4 {
            0 => self.next(),
            1 => self.next() >> (self.next() % 32),
            _ => EDGES[self.next() as usize % 8]
                .wrapping_add(self.next() % 3)
                .wrapping_sub(1),
        }
    }

    pub fn scramble(&mut self, cpu: &mut Cpu) {
        cpu.d.fill_with(|| self.value());
        cpu.a.fill_with(|| self.value());
        cpu.inactive_sp = self.value();
        cpu.sr = Status::from_bits_retain(self.next() as u16);
    }
}

/// Runs as far as `run` would, a step at a time.
fn step_until(rig: &mut Rig, clock: u64) {
    while rig.cpu.clock < clock && rig.cpu.activity == Activity::Running {
        rig.cpu.step(&mut rig.memory, &mut rig.device);
    }
    rig.run(clock);
}

#[test]
fn random_code_in_any_state_ends_the_same_run_or_stepped() {
    let mut random = Random(1);
    for _ in 0..400 {
        let code: Vec<u16> = (0..0x400).map(|_| random.next() as u16).collect();
        let (mut run, mut stepped) = (Rig::new(0, &code), Rig::new(0, &code));
        for rig in [&mut run, &mut stepped] {
            rig.device.on_access = |cycle| {
                cycle.wait(1);
                cycle.set_interrupt_level(cycle.clock() as u8 % 8);
            };
        }
        for _ in 0..20 {
            random.scramble(&mut run.cpu);
            (run.cpu.pc, run.cpu.activity) = (CODE + random.next() % 0x800, Activity::Running);
            if !random.next().is_multiple_of(8) {
                (run.cpu.pc, run.cpu.a[7], run.cpu.inactive_sp) = (run.cpu.pc & !1, 0x8000, 0x7000);
            }
            stepped.cpu = run.cpu.clone();
            let end = run.cpu.clock + 500;
            run.run(end);
            step_until(&mut stepped, end);
            assert_eq!(run.cpu, stepped.cpu);
        }
        assert_eq!(run.device.accesses, stepped.device.accesses);
        assert!(run.memory.bytes(0..0x1_0000) == stepped.memory.bytes(0..0x1_0000));
    }
}

#[test]
fn impossible_saved_values_are_safe_to_run() {
    let mut rig = Rig::new(0x2000, &[]);
    let mut saved = serde_json::to_value(&rig.cpu).unwrap();
    saved["interrupt_level"] = 200.into();
    saved["clock"] = u64::MAX.into();
    rig.cpu = serde_json::from_value(saved).unwrap();
    assert_eq!(rig.run(u64::MAX), Exit::Completed);
    assert_eq!(
        rig.cpu.step(&mut rig.memory, &mut rig.device),
        Exit::Completed
    );
    assert_eq!(rig.cpu.sr.interrupt_mask(), 7);
}
