//! The console's rules, and what it says when one is broken.

use x4k_cart::{Cartridge, RamLayout};
use x4k_console::FaultKind;
use x4k_tests::{assemble, fault_of, traces_of};

fn guarded(source: &str) -> Cartridge {
    Cartridge {
        ram: RamLayout::Guarded {
            variables_end: 0x6100,
        },
        ..assemble(source)
    }
}

const BUS_ERROR_HANDLER: &str =
    "move.l #1f,8\nbra 2f\n1: move.l #0xb0,0xec0000\nmove.w #0,0xec0004\n2:\n";

#[test]
fn only_the_program_and_the_firmware_can_be_executed() {
    for (address, area) in [
        (0x8000, "RAM"),
        (0x40_0000, "the asset bank"),
        (0xf0_0000, "the firmware's ROM"),
    ] {
        let fault = fault_of(assemble(&format!("nop\njsr {address}")));
        assert_eq!(
            (&fault.kind, fault.address),
            (&FaultKind::Executed(address), 0x2002)
        );
        assert!(
            fault
                .to_string()
                .contains(&format!("execute ${address:06X}, in {area}")),
            "{fault}"
        );
    }
}

#[test]
fn a_handler_may_catch_a_bus_error_but_not_a_broken_rule() {
    let caught = assemble(&format!("{BUS_ERROR_HANDLER} tst.b 0x300000"));
    assert_eq!(traces_of(caught), [0xb0]);
    let write = fault_of(assemble(&format!("{BUS_ERROR_HANDLER} move.b d0,0x2003")));
    assert_eq!(write.kind, FaultKind::WroteToProgram(0x2003));
    assert_eq!(
        fault_of(assemble(&format!("{BUS_ERROR_HANDLER} jmp 0x6000"))).kind,
        FaultKind::Executed(0x6000)
    );
}

#[test]
fn the_stack_overflows_into_its_guard() {
    assert_eq!(
        fault_of(guarded("1: bsr 1b")).kind,
        FaultKind::StackOverflow
    );
    assert_eq!(
        fault_of(guarded("move.l #1f,0x80\n1: trap #0")).kind,
        FaultKind::StackOverflow
    );
}

#[test]
fn a_frame_too_large_for_the_stack_is_an_overflow_wherever_it_lands() {
    assert_eq!(
        fault_of(guarded("suba.l #900000,sp\nclr.w (sp)")).kind,
        FaultKind::StackOverflow
    );
    // The second frame would leap the guard, and land among the variables.
    for variables in [16, 1_500_000] {
        let cartridge = x4k_tests::compile(&format!(
            "#![no_std]
            use x4k_sdk::prelude::*;
            static mut VARIABLES: [u8; {variables}] = [0; {variables}];
            #[inline(never)]
            fn big(index: usize) -> u8 {{
                let mut all = core::mem::MaybeUninit::<[u8; 900_000]>::uninit();
                unsafe {{ all.as_mut_ptr().cast::<u8>().add(index).write_volatile(1) }};
                unsafe {{ (&raw mut VARIABLES[index]).read_volatile() }}
            }}
            pub fn main() {{ trace(big(random::below(2).into()).into()); }}"
        ));
        assert_eq!(
            fault_of(cartridge).kind,
            FaultKind::StackOverflow,
            "{variables}"
        );
    }
}

#[test]
fn an_exception_with_no_handler_says_what_and_where() {
    for (source, message) in [
        (
            "nop\nillegal",
            "illegal instruction, with no handler at $010\nbacktrace, in frame 0:\n  $002002",
        ),
        (
            "move.w d0,0x6001",
            "address error writing to the odd address $006001, in RAM",
        ),
        (
            "move.w d0,0x400000",
            "bus error writing to $400000, in the asset bank",
        ),
        (
            "move.w #0,sr\ntst.b 0xe88001",
            "bus error reading $E88001, in the hardware's area",
        ),
    ] {
        let fault = fault_of(assemble(source)).to_string();
        assert!(fault.starts_with(message), "{fault}");
    }
}
