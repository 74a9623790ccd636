const EVERY_FORM: &str = r#"constant @table align 2 [00 00 00 02] { 0: @table }
asset @picture align 1 zeros 3
export 3 @serve

fn @serve(i16, ptr) -> (i8, i16) fixed never_inline {
    slot slot0 4 align 2 "pair"
block0(v0: i16, v1: ptr):
    v2: ptr = offset v1, v0
    v3: i8 = load volatile v2
    v4: i16 = sext v3
    v5: i16 = mul v4, -3:i16
    v6: i8 = compare lts v5, v0
    store 0xe80000:ptr, v5
    copy slot0, @table, 4 align 2
    fill slot0, 0:i8, 4 align 2
    discard slot0
    v7: i8, v8: i16 = call @serve(v0, @picture)
    call *@serve(v0, v1)
    call firmware 2()
    intrinsic write_status(v8)
    check ne v0, 0:i16, "zero"
    branch v6, block3(v7), block1
block1:
    switch v0, 1: block3(undefined:i8), else block2
block2:
    panic "no"
block3(v9: i8):
    return v9, v0
}
"#;

#[test]
fn every_form_prints_as_it_was_read() {
    assert_eq!(crate::checked(EVERY_FORM).to_string(), EVERY_FORM);
}

#[test]
fn an_error_names_its_line() {
    let error = x4k_ir::parse(&EVERY_FORM.replace("sext v3", "sext v99")).unwrap_err();
    assert_eq!(
        error.to_string(),
        r#"line 10: expected a value, found "v99""#
    );
}

#[test]
fn text_cut_short_inside_a_function_is_refused() {
    for end in EVERY_FORM.find("fn").unwrap() + 1..EVERY_FORM.len() - 1 {
        assert!(x4k_ir::parse(&EVERY_FORM[..end]).is_err(), "cut at {end}");
    }
}
