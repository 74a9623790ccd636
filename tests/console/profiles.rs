//! Machines other than the console: their memory, and calls that the host answers.

use x4k_cart::envelope::FormatError;
use x4k_console::cpu::{Exception, Vector};
use x4k_console::{
    Answer, Console, Executable, Firmware, Host, HostCall, MachineProfile, Mainboard, MemoryLayout,
    Setup, Snapshot, Stop,
};
use x4k_tests::{Play, assemble, sections};

const ROM: u32 = 0xff_8000;
const EVERYWHERE: std::ops::Range<u32> = 0..1 << 24;

/// `trap #15` doubles d0, and the line-F words are a few calls in the manner of DOS.
struct TinySystem {
    calls: u8,
}

impl Host for TinySystem {
    fn answer(&mut self, call: &Exception, console: &mut Console) -> Answer {
        let argument = console.peek_word(console.cpu().a[7]);
        match (call.vector, console.peek_word(call.instruction_address)) {
            (Vector::LINE_F, Some(0xff01)) if console.frame() < 3 => return Answer::Retry,
            (Vector::LINE_F, Some(0xff01)) => console.cpu_mut().d[0] = self.calls.into(),
            (Vector::LINE_F, Some(0xff02)) => console.print(&[argument.unwrap() as u8]),
            (Vector::LINE_F, Some(0xff4c)) => return Answer::Exit(argument.unwrap()),
            (Vector::LINE_F, _) => return Answer::Decline,
            _ => console.cpu_mut().d[0] *= 2,
        }
        self.calls += 1;
        Answer::Resume
    }

    fn save(&self) -> Vec<u8> {
        vec![self.calls]
    }

    fn restored(&self, saved: &[u8]) -> Result<Box<dyn Host>, FormatError> {
        match *saved {
            [calls] => Ok(Box::new(Self { calls })),
            _ => Err(FormatError::DamagedSection("host")),
        }
    }
}

fn profile(megabytes: u32, from: std::ops::Range<u32>) -> MachineProfile {
    let calls = [Vector::trap(15), Vector::LINE_F].map(|Vector(vector)| HostCall {
        vector,
        from: from.clone(),
    });
    MachineProfile {
        memory: MemoryLayout {
            ram: 0x6000..megabytes << 20,
            assets: 0..0,
            ..MemoryLayout::CONSOLE
        },
        executable: Executable::AllMemory,
        mainboard: Mainboard::X68000,
        host_calls: calls.to_vec(),
    }
}

/// Runs `source`, and exits with d0. The ROM holds `trap #15; rte`, then a call to exit.
fn machine(profile: MachineProfile, source: &str) -> Console {
    let firmware = Firmware {
        code: vec![0x4e, 0x4f, 0x4e, 0x73, 0xff, 0x4c],
        ..Firmware::default()
    };
    let setup = Setup {
        firmware: firmware.into(),
        ..Setup::default()
    };
    let source = format!("{source}\nmove.w d0,-(sp)\njmp {}", ROM + 4);
    let host = Box::new(TinySystem { calls: 0 });
    Console::with_profile(assemble(&source), setup, profile, Some(host))
}

fn ending(megabytes: u32, source: &str) -> String {
    let (stop, _) = machine(profile(megabytes, EVERYWHERE), source).run_to_end();
    stop.to_string().lines().next().unwrap().to_owned()
}

#[test]
fn the_host_answers_a_trap_and_a_line_f_word_and_the_program_goes_on() {
    let source = "moveq #5,d0\ntrap #15\nmove.w #'A',-(sp)\n.word 0xff02\naddq #1,d0\ntrap #15";
    let mut console = machine(profile(2, EVERYWHERE), source);
    assert_eq!(console.run_to_end(), (Stop::Exited(22), "A".into()));
}

#[test]
fn an_answer_is_one_step_and_leaves_mode_flags_and_stack_alone() {
    let mut console = machine(profile(2, EVERYWHERE), "move.w #0x15,sr\ntrap #15");
    console.step().unwrap();
    let mut expected = console.cpu().clone();
    console.step().unwrap();
    expected.instruction_address = expected.pc;
    expected.pc += 2;
    expected.clock += 54;
    assert_eq!(*console.cpu(), expected);
}

#[test]
fn a_program_can_hook_a_call_that_is_answered_only_in_rom() {
    let source = format!(
        "moveq #5,d0\nmove.l #{ROM},0xbc\ntrap #15
        move.l #1f,0xbc\ntrap #15\nbra 2f
        1: addq #1,d0\njmp {ROM}\n2:"
    );
    let mut console = machine(profile(2, ROM..1 << 24), &source);
    assert_eq!(console.run_to_end().0, Stop::Exited(22));
}

#[test]
fn a_declined_call_goes_through_its_vector() {
    let handled = "move.l #1f,0x2c\n2: .word 0xfe00\n1: move.l 2(sp),d0\nsub.l #2b-7,d0";
    assert_eq!(ending(2, handled), "the program ended with status 7");
    assert_eq!(
        ending(2, ".word 0xfe00"),
        "line-F instruction, with no handler at $02C"
    );
}

#[test]
fn interrupts_and_frames_go_on_while_a_call_waits() {
    let source = "
        move.l #1f,0x118\nmove.b #0x40,0xe88009\nmove.b #0x40,0xe88015\nmove.w #0x2000,sr
        .word 0xff01\nmove.w d7,d0\nbra 2f
        1: addq #1,d7\nrte\n2:";
    assert_eq!(ending(2, source), "the program ended with status 3");
}

#[test]
fn all_of_its_ram_can_be_written_and_executed() {
    // moveq #9,d0; rts
    let call = |at: u32| format!("move.l #0x70094e75,{at}\njsr {at}");
    for address in [0x1000, 0x3000, 0x40_0000, 0xbf_f000] {
        let in_user_mode = format!(
            "lea 0x9000,a0\nmove a0,usp\nmove.w #0,sr\n{}\nmove.w d0,-(sp)\n.word 0xff4c",
            call(address)
        );
        assert_eq!(ending(12, &in_user_mode), "the program ended with status 9");
    }
    for (source, message) in [
        (call(0x40_0000), "writing to $400000, in unmapped memory"),
        ("jmp 0x400000".into(), "jumping to $400000, in unmapped"),
        ("tst.b 0xec0008".into(), "reading $EC0008, in the hardware"),
    ] {
        let ending = ending(4, &source);
        assert!(
            ending.starts_with(&format!("bus error {message}")),
            "{ending}"
        );
    }
}

#[test]
fn a_snapshot_keeps_the_profile_its_memory_and_the_host() {
    let source = "trap #15\ntrap #15\nmove.w #40,0xb00000\nmove.w #300,0x3000
        .word 0xff01\nadd.w 0xb00000,d0\nadd.w 0x3000,d0";
    let mut console = machine(profile(12, EVERYWHERE), source);
    console.run_frame().unwrap();
    let snapshot = Snapshot::from_bytes(&console.snapshot().to_bytes()).unwrap();
    assert_eq!(console.run_to_end().0, Stop::Exited(342));
    console.restore(&snapshot).unwrap();
    assert_eq!(console.run_to_end().0, Stop::Exited(342));

    let refusal = Console::from_snapshot(&snapshot).err().unwrap().to_string();
    assert!(
        refusal.contains("without its operating system"),
        "{refusal}"
    );
}

#[test]
fn no_damage_to_a_profile_makes_a_machine_that_panics() {
    let mut console = machine(profile(2, EVERYWHERE), ".word 0xff01");
    let sound = console.snapshot();
    let whole = sections::split(&sound.machine);
    let at = whole.iter().position(|it| it.tag == *b"PROF").unwrap();
    let mut refusals = String::new();
    for byte in 0..whole[at].contents.len() {
        let mut damaged = whole.clone();
        damaged[at].contents[byte] ^= 0x7f;
        let machine = sections::join(&damaged);
        match console.restore(&Snapshot {
            machine,
            ..sound.clone()
        }) {
            Ok(()) => drop((console.run_to(1000), console.snapshot())),
            Err(refusal) => refusals += &refusal.to_string(),
        }
    }
    assert!(refusals.contains("its machine is impossible"));
}
