#[test]
fn each_kind_of_fault_is_named() {
    let cases = [
        ("a:\n x: i8 = add 1:i8, 1:i16\n return", "wrong operands"),
        ("a:\n x: i8 = zext 1:i16\n return", "wrong operands"),
        ("a:\n x: i8 = add x, 1:i8\n return", "does not dominate"),
        (
            "a:\n branch 1:i8, b, c\nb:\n x: i8 = not 1:i8\n jump c\nc:\n y: i8 = not x\n return",
            "does not dominate",
        ),
        ("a:\n jump b\nb(x: i8):\n return", "do not match"),
        ("a:\n jump a", "edge to the entry"),
        ("a:\n return 1:i8", "results are not"),
        ("a:\n switch 1:i8, 1: b, 1: b, else b\nb:\n return", "twice"),
        ("a:\n store 2:ptr, @main\n return", "internal ABI"),
    ];
    for (body, problem) in cases {
        let module = x4k_ir::parse(&crate::with_main(body)).unwrap();
        let error = x4k_ir::verify(&module).unwrap_err();
        assert!(error.problem.contains(problem), "{body}: {error}");
    }
}
