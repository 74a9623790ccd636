use std::collections::HashMap;
use std::process::Command;

use x4k_cpu::{Flow, disassemble};

use crate::rig::{NOP, bytes};

#[test]
fn text_is_in_motorola_syntax() {
    let cases: &[(&[u16], &str)] = &[
        (&[0x3F30, 0x10FC], "move.w -4(a0,d1.w),-(sp)"),
        (
            &[0x23FC, 0x1234, 0x5678, 0x00EC, 0],
            "move.l #$12345678,$ec0000.l",
        ),
        (&[0x3078, 0x8004], "movea.w $8004.w,a0"),
        (&[0x48E7, 0x39C2], "movem.l d2-d4/d7/a0-a1/a6,-(sp)"),
        (&[0x4CBA, 0x0003, 0x0010], "movem.w $2014(pc),d0-d1"),
        (&[0x41FB, 0x9806], "lea $2008(pc,a1.l),a0"),
        (&[0x0C29, 0x00FF, 0x6000], "cmpi.b #$ff,$6000(a1)"),
        (&[0x0800, 0x001F], "btst #31,d0"),
        (&[0x027C, 0xF8FF], "andi.w #$f8ff,sr"),
        (&[0x4E56, 0xFFF0], "link a6,#-16"),
        (&[0x70FF], "moveq #-1,d0"),
        (&[0x5048], "addq.w #8,a0"),
        (&[0xE3A8], "lsl.l d1,d0"),
        (&[0x51C8, 0xFFFE], "dbra d0,$2000"),
        (&[0x57C0], "seq d0"),
        (&[0x4AFC], "illegal"),
        (&[0xF000], "dc.w $f000"),
    ];
    for &(words, text) in cases {
        let found = disassemble(0x2000, &bytes(words));
        assert_eq!(
            (found.text.as_str(), found.length),
            (text, 2 * words.len() as u32)
        );
    }
}

#[test]
fn flow_and_target_are_reported() {
    let cases: &[(&[u16], Flow, Option<u32>)] = &[
        (&[0x60FE], Flow::Jump, Some(0x2000)),
        (&[0x6701], Flow::Branch, Some(0x2003)),
        (&[0x6100, 0x0100], Flow::Call, Some(0x2102)),
        (&[0x4EB8, 0x8004], Flow::Call, Some(0xFF_8004)),
        (&[0x4EFB, 0x0002], Flow::Jump, None),
        (&[0x4E75], Flow::Return, None),
        (&[0x41FA, 0x0010], Flow::Next, None),
    ];
    for &(words, flow, target) in cases {
        let found = disassemble(0x2000, &bytes(words));
        assert_eq!((found.flow, found.target), (flow, target), "{}", found.text);
    }
}

#[test]
fn code_that_is_cut_short_is_data() {
    let code = bytes(&[0x203C, 0, 1]);
    let found = [0, 1, 5].map(|length| disassemble(0, &code[..length]));
    assert_eq!(
        found.each_ref().map(|found| found.text.as_str()),
        ["", "dc.b $20", "dc.w $203c"]
    );
    assert_eq!(found.map(|found| found.length), [0, 1, 2]);
}

/// Each opcode gets a slot in which `NOP`s serve as extension words and bring objdump back in step.
#[test]
fn every_opcode_has_the_legality_length_and_name_that_objdump_gives_it() {
    const SLOT: usize = 12;
    let code: Vec<u8> = (0..=u16::MAX)
        .flat_map(|opcode| bytes(&[opcode, NOP, NOP, NOP, NOP, NOP]))
        .collect();
    let path = format!("{}/opcodes.bin", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&path, &code).unwrap();
    let output = Command::new("m68k-linux-gnu-objdump")
        .args([
            "-D",
            "-z",
            "-b",
            "binary",
            "-m",
            "m68k:68000",
            "--insn-width=10",
            &path,
        ])
        .output()
        .expect("binutils-m68k-linux-gnu is installed");
    let listing = String::from_utf8(output.stdout).unwrap();
    let theirs: HashMap<usize, (&str, u32)> = listing
        .lines()
        .filter_map(|line| {
            let mut columns = line.split('\t');
            let address =
                usize::from_str_radix(columns.next()?.trim().strip_suffix(':')?, 16).ok()?;
            let length = 2 * columns.next()?.split_whitespace().count() as u32;
            Some((address, (columns.next()?.split(' ').next()?, length)))
        })
        .collect();

    let mut legal = 0;
    let mut differences = Vec::new();
    for (opcode, slot) in code.chunks(SLOT).enumerate() {
        let ours = disassemble(0, slot);
        let (name, length) = theirs[&(opcode * SLOT)];
        let agrees = if ours.flow == Flow::Illegal {
            name == ".short" || objdump_is_too_lenient(opcode)
        } else {
            legal += 1;
            let our_name = ours
                .text
                .split(' ')
                .next()
                .unwrap()
                .replace('.', "")
                .replace("dbra", "dbf");
            // objdump adds a size to some names that have only one, and drops it from others.
            let unsized_name = |name: &str| name.trim_end_matches(['b', 'w', 'l']).to_owned();
            ours.length == length
                && (our_name == name
                    || unsized_name(&our_name) == name
                    || our_name == unsized_name(name))
        };
        if !agrees {
            differences.push(format!("{opcode:04x}: {} against {name}", ours.text));
        }
    }
    assert!(
        differences.is_empty(),
        "{} differ: {differences:#?}",
        differences.len()
    );
    assert_eq!(legal, 45_815);
}

/// `ILLEGAL` itself, an assembler's marker after it, `SUBQ.B` to an address register, and the
/// coprocessor instructions of line F.
fn objdump_is_too_lenient(opcode: usize) -> bool {
    matches!(opcode, 0x4AFC | 0x4AFD | 0xF000..) || opcode & 0xF1F8 == 0x5108
}
