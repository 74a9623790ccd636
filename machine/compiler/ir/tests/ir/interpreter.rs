use x4k_ir::interpret::{FaultKind, Limits, evaluate, run};
use x4k_ir::{FuncId, GlobalId, Section, Symbol};

use crate::{checked, with_main};

const LIMITS: Limits = Limits {
    steps: 10_000,
    memory_bytes: 10_000,
    call_depth: 20,
};

#[test]
fn runs_recursion_and_big_endian_memory() {
    let main = with_main(
        "slot word 4 align 2
        start:
            product: i32 = call @factorial(7:i32)
            store word, product
            last: ptr = offset word, 3:i16
            byte: i8 = load last
            wide: i32 = sext byte
            store volatile 0xec0000:ptr, product
            store volatile 0xec0000:ptr, wide
            return",
    );
    let module = checked(&format!(
        "{main}
        fn @factorial(i32) -> (i32) {{
        start(n: i32):
            switch n, 0: base, else more
        base:
            return 1:i32
        more:
            less: i32 = sub n, 1:i32
            rest: i32 = call @factorial(less)
            product: i32 = mul rest, n
            return product
        }}"
    ));
    let traces = run(&module, FuncId(0), &[], LIMITS).traces();
    assert_eq!(traces, [0x13b0, 0xffff_ffb0]);
}

#[test]
fn faults_instead_of_hanging_or_overflowing() {
    let cases = [
        ("a:\n jump b\nb:\n jump b", FaultKind::TooManySteps),
        ("a:\n call @main()\n return", FaultKind::TooDeep),
        (
            "slot s 4000000000 align 2\na:\n return",
            FaultKind::TooMuchMemory,
        ),
        (
            "a:\n check ltu 3:i8, 3:i8, \"index\"\n return",
            FaultKind::Panic("index".into()),
        ),
        (
            "slot s 2 align 2\na:\n store s, 1:i32\n return",
            FaultKind::Undefined("a pointer outside every live object"),
        ),
        (
            "slot s 2 align 1\na:\n store s, 1:i16\n return",
            FaultKind::Undefined("a word access at an odd address"),
        ),
    ];
    for (body, kind) in cases {
        let outcome = run(&checked(&with_main(body)), FuncId(0), &[], LIMITS).outcome;
        assert_eq!(outcome.unwrap_err().kind, kind);
    }
}

#[test]
fn a_constant_keeps_its_pointers() {
    let mut module = checked(
        "constant @text align 1 [68 69]
        fn @make(ptr) fixed {
            slot inner 4 align 2
            slot whole 12 align 2
        start(result: ptr):
            second: ptr = offset @text, 1:i16
            store inner, second
            store whole, inner
            middle: ptr = offset whole, 4:i16
            store middle, @make
            last: ptr = offset whole, 8:i16
            store last, 0xe80000:ptr
            copy result, whole, 12 align 2
            discard inner
            return
        }",
    );
    let constant = evaluate(&module, FuncId(0), 14, LIMITS).unwrap();
    let (bytes, relocations) = constant.install(&mut module, "made", Section::Constant);
    assert_eq!(bytes, [0, 0, 0, 0, 0, 0, 0, 0, 0, 0xe8, 0, 0, 0, 0]);
    let targets: Vec<_> = relocations.iter().map(|r| (r.offset, r.symbol)).collect();
    let expected = [
        (0, Symbol::Global(GlobalId(1))),
        (4, Symbol::Function(FuncId(0))),
    ];
    assert_eq!(targets, expected);
    let inner = "constant @made align 2 [00 00 00 01] { 0: @text }";
    assert!(module.to_string().contains(inner));
}

#[test]
fn a_constant_cannot_touch_hardware() {
    let module = checked("fn @f(ptr) {\na(r: ptr):\n x: i8 = load 0xe88001:ptr\n return\n}");
    let fault = evaluate(&module, FuncId(0), 0, LIMITS).unwrap_err();
    assert_eq!(fault.kind, FaultKind::NeedsConsole);
}
