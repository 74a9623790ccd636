//! Environments: a size, then `name=value` strings, then an empty one.

use x4k_console::cpu::ADDRESS_MASK;

use super::{error, process};
use crate::calls::{Calls, Outcome, Unusual};
use crate::machine::Machine;
use crate::work;

const MAX_BYTES: u32 = 1 << 16;
const MAX_VALUE_BYTES: usize = 255;

pub const CALLS: Calls = &[
    ("83 _GETENV", |m| {
        let ((_, name), environment, buffer) = (m.pop_string(), m.pop_long(), m.pop_long());
        let value = get(m, environment, &name)?;
        m.set_string(buffer, &value[..value.len().min(MAX_VALUE_BYTES)]);
        Ok(0)
    }),
    ("82 _SETENV", |m| {
        let ((_, name), environment, (pointer, value)) =
            (m.pop_string(), m.pop_long(), m.pop_string());
        set(
            m,
            environment,
            &name,
            if pointer == 0 { &[] } else { &value },
        )
    }),
];

pub fn start(m: &mut Machine) {
    m.set_long(work::ENVIRONMENT, work::COMMAND_LINE - work::ENVIRONMENT);
}

/// Gives the address of its strings, and all the room that they have. 0 is the current process's.
fn contents(m: &mut Machine, mut environment: u32) -> Result<(u32, Vec<u8>), Unusual> {
    if environment == 0 {
        let process = process::current(m);
        environment = m.long(process + process::ENVIRONMENT);
    }
    if environment == u32::MAX {
        return Err(error::BAD_ENVIRONMENT);
    }
    let (size, strings) = (m.long(environment), (environment & ADDRESS_MASK) + 4);
    m.spend(1, 2000);
    Ok((strings, m.bytes(strings, size.clamp(4, MAX_BYTES) - 4)))
}

fn variables(contents: &[u8]) -> impl Iterator<Item = &[u8]> {
    (contents.split(|&byte| byte == 0)).take_while(|variable| !variable.is_empty())
}

fn value_in<'a>(variable: &'a [u8], name: &[u8]) -> Option<&'a [u8]> {
    variable.strip_prefix(name)?.strip_prefix(b"=")
}

pub fn get(m: &mut Machine, environment: u32, name: &[u8]) -> Result<Vec<u8>, Unusual> {
    let (_, contents) = contents(m, environment)?;
    let value = variables(&contents).find_map(|variable| value_in(variable, name));
    value.map(Vec::from).ok_or(error::BAD_ENVIRONMENT)
}

/// An empty value removes it.
pub fn set(m: &mut Machine, environment: u32, name: &[u8], value: &[u8]) -> Outcome {
    let (address, old) = contents(m, environment)?;
    let others = variables(&old).filter(|variable| value_in(variable, name).is_none());
    let mut new: Vec<u8> = others
        .flat_map(|variable| [variable, &[0]].concat())
        .collect();
    if !value.is_empty() {
        new.extend([name, b"=", value, &[0]].concat());
    }
    if new.len() >= old.len() {
        return Err(error::NO_MEMORY);
    }
    m.set_string(address, &new);
    Ok(0)
}
