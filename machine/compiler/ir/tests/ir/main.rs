#![forbid(unsafe_code)]

mod control_flow;
mod interpreter;
mod text;
mod verifier;

fn checked(text: &str) -> x4k_ir::Module {
    let module = x4k_ir::parse(text).unwrap();
    x4k_ir::verify(&module).unwrap();
    module
}

/// A module whose entry has this body.
fn with_main(body: &str) -> String {
    format!("entry @main\nfn @main() {{\n{body}\n}}\n")
}
