//! A comparison with an independent emulator, the `m68k` crate.

use std::collections::BTreeMap;

use x4k_cpu::{
    ADDRESS_SPACE, BusCycle, BusError, BusWidth, Cpu, Exception, Exit, Flow, Memory, Page,
    Permissions, Status, disassemble,
};

use crate::random::Random;

/// A memory of noise that keeps its changes, for either processor.
#[derive(Clone)]
struct Noise {
    seed: u32,
    changes: BTreeMap<u32, u8>,
}

impl Noise {
    fn byte(&self, address: u32) -> u8 {
        let address = address % ADDRESS_SPACE;
        let noise = || {
            Random(u64::from(self.seed) << 24 | u64::from(address / 4))
                .value()
                .to_be_bytes()[address as usize % 4]
        };
        self.changes.get(&address).copied().unwrap_or_else(noise)
    }

    fn store(&mut self, address: u32, bytes: &[u8]) {
        for (offset, &byte) in (0..).zip(bytes) {
            self.changes
                .insert(address.wrapping_add(offset) % ADDRESS_SPACE, byte);
        }
    }

    fn load<const N: usize>(&self, address: u32) -> [u8; N] {
        std::array::from_fn(|offset| self.byte(address.wrapping_add(offset as u32)))
    }
}

impl m68k::AddressBus for Noise {
    fn read_byte(&mut self, address: u32) -> u8 {
        self.byte(address)
    }
    fn read_word(&mut self, address: u32) -> u16 {
        u16::from_be_bytes(self.load(address))
    }
    fn read_long(&mut self, address: u32) -> u32 {
        u32::from_be_bytes(self.load(address))
    }
    fn write_byte(&mut self, address: u32, value: u8) {
        self.store(address, &[value]);
    }
    fn write_word(&mut self, address: u32, value: u16) {
        self.store(address, &value.to_be_bytes());
    }
    fn write_long(&mut self, address: u32, value: u32) {
        self.store(address, &value.to_be_bytes());
    }
}

impl x4k_cpu::Bus for Noise {
    fn read(&mut self, address: u32, width: BusWidth, _: &mut BusCycle) -> Result<u16, BusError> {
        Ok(match width {
            BusWidth::Byte => self.byte(address).into(),
            BusWidth::Word => u16::from_be_bytes(self.load(address)),
        })
    }

    fn write(
        &mut self,
        address: u32,
        width: BusWidth,
        value: u16,
        _: &mut BusCycle,
    ) -> Result<(), BusError> {
        self.store(
            address,
            &value.to_be_bytes()[usize::from(width == BusWidth::Byte)..],
        );
        Ok(())
    }

    fn intercepts(&mut self, _: &Exception, _: &Memory) -> bool {
        true
    }
}

/// Where the two differ by design. We set these flags as the vectors record; the crate keeps them.
fn disputed_flags(text: &str, result: Status) -> Status {
    if text.starts_with("chk") {
        Status::ZERO
    } else if text.starts_with("div") && result.contains(Status::OVERFLOW) {
        Status::NEGATIVE | Status::ZERO | Status::CARRY
    } else {
        Status::empty()
    }
}

/// The vectors hold 300 uniformly random cases of each instruction; this adds every opcode, and
/// edge values. Cases that raise an exception are left to the other tests.
#[test]
fn every_opcode_agrees_with_the_m68k_crate() {
    const START: u32 = 0x12_3400;
    let mut random = Random(2);
    let mut memory = Memory::new();
    memory.map(0..ADDRESS_SPACE, Page::new(Permissions::EXECUTE));
    let mut theirs = m68k::CpuCore::new();
    theirs.set_cpu_type(m68k::CpuType::M68000);
    let (mut compared, mut differences) = (0, BTreeMap::new());
    for opcode in (0..4).flat_map(|_| 0..=u16::MAX) {
        let mut our_bus = Noise {
            seed: random.next(),
            changes: BTreeMap::new(),
        };
        our_bus.store(START, &opcode.to_be_bytes());
        let code: [u8; 10] = our_bus.load(START);
        let instruction = disassemble(START, &code);
        if instruction.flow == Flow::Illegal || instruction.text.starts_with("stop") {
            continue;
        }
        memory.load(START, &code);
        let mut their_bus = our_bus.clone();

        let mut ours = Cpu::new(START, 0);
        random.scramble(&mut ours);
        ours.a = ours.a.map(|address| address & !1);
        ours.sr = Status::from_bits_truncate(0x2700 | ours.sr.bits() & 0x1F);
        theirs.set_sr(ours.sr.bits());
        theirs.set_usp(ours.usp());
        theirs.dar[..8].copy_from_slice(&ours.d);
        theirs.dar[8..].copy_from_slice(&ours.a);
        theirs.pc = START;
        theirs.invalidate_prefetch();
        let before = ours.clone();

        if ours.step(&mut memory, &mut our_bus) != Exit::Completed
            || ours.sr.contains(Status::TRACE)
        {
            continue;
        }
        let m68k::StepResult::Ok { cycles } = theirs.step(&mut their_bus) else {
            panic!("only the m68k crate stops at {}", instruction.text);
        };
        compared += 1;
        let settled = !disputed_flags(&instruction.text, ours.sr).bits();
        let our_result = (
            [ours.d, ours.a].concat(),
            ours.sr.bits() & settled,
            ours.pc,
            ours.clock,
            our_bus.changes,
        );
        let their_result = (
            theirs.dar.to_vec(),
            theirs.get_sr() & settled,
            theirs.pc,
            cycles as u64,
            their_bus.changes,
        );
        if our_result != their_result {
            let name = instruction.text.split(' ').next().unwrap().to_owned();
            differences.entry(name).or_insert(format!(
                "{} from {:x?} {:x}\n  ours   {our_result:x?}\n  theirs {their_result:x?}\n",
                instruction.text,
                before.d,
                before.sr.bits()
            ));
        }
    }
    assert!(
        differences.is_empty(),
        "{}",
        differences.into_values().collect::<String>()
    );
    assert!(compared > 100_000, "only {compared} cases ran");
}
