//! One call, as each generated file states it.

use super::table::{Argument, Call, Output};

const C_LINE_LENGTH: usize = 120;

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

fn arguments(call: &Call, item: impl Fn(&Argument) -> String) -> String {
    list(call.arguments.iter().map(item))
}

fn rust_output(call: &Call) -> String {
    match call.output {
        None => String::new(),
        Some(Output::Integer(integer)) => format!(" -> {}", integer.rust),
        Some(Output::Vector) => " -> (i32, i32)".into(),
    }
}

pub fn sdk_stub(call: &Call) -> String {
    let Call { number, name, .. } = call;
    let parameters = arguments(call, |it| format!("{}: {}", it.name, it.sdk_type));
    let body = match &call.native {
        Some(native) => format!("crate::{native}({})", arguments(call, |it| it.name.clone())),
        None => "console_only()".into(),
    };
    format!(
        "#[cfg_attr(target_arch = \"m68k\", firmware({number}))]\n\
         pub fn {name}({parameters}){} {{ {body} }}\n",
        rust_output(call)
    )
}

pub fn firmware_export(call: &Call) -> String {
    format!(
        "#[cfg_attr(target_arch = \"m68k\", export({}))]\n\
         pub const {}: unsafe fn({}){} = crate::{}::{};\n",
        call.number,
        call.name.to_uppercase(),
        arguments(call, |it| it.firmware_type.clone()),
        rust_output(call),
        call.module,
        call.name
    )
}

pub fn c_prototype(call: &Call) -> String {
    let output = match call.output {
        None => "void",
        Some(Output::Integer(integer)) => integer.c,
        Some(Output::Vector) => "struct x4k_vector",
    };
    let parameters = match call.arguments.is_empty() {
        true => "void".into(),
        false => list(call.registers().map(|it| it.c_declaration.clone())),
    };
    format!("{output} x4k_{}({parameters})", call.name)
}

pub fn c_function(call: &Call) -> String {
    let assignments = (call.registers()).map(|it| format!("{} = {}", it.register, it.name));
    let operands = list([call.number.to_string()].into_iter().chain(assignments));
    let body = match call.output {
        None => format!("X4K_CALL({operands});"),
        // Only the low byte of the register is the answer.
        Some(Output::Integer(integer)) if integer.rust == "bool" => {
            format!("return (x4k_u8)X4K_CALL({operands});")
        }
        Some(Output::Integer(_)) => format!("return X4K_CALL({operands});"),
        Some(Output::Vector) => {
            format!("return X4K_CALL_FOR(((struct x4k_vector){{ d0, d1 }}), {operands});")
        }
    };
    let head = format!("static inline {}", c_prototype(call));
    let one_line = format!("{head} {{ {body} }}");
    if one_line.len() <= C_LINE_LENGTH {
        one_line + "\n"
    } else {
        format!("{head}\n{{\n    {body}\n}}\n")
    }
}

pub fn manual_row(call: &Call) -> String {
    let registers = call.registers();
    let arguments = list(registers.map(|it| format!("{}{} {}", it.register, it.size, it.name)));
    let output = match call.output {
        None => String::new(),
        Some(Output::Integer(integer)) => format!("d0{}", integer.size),
        Some(Output::Vector) => "d0.l x, d1.l y".into(),
    };
    let Call { number, name, .. } = call;
    format!("| {number} | `{name}` | {arguments} | {output} |\n")
}
