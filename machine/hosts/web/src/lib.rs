//! `x4k-player` as a WebAssembly module. page/src/machine.ts is its other half.
//!
//! The page writes a [`protocol::Command`] as JSON into the [`mailbox`], followed by any file that
//! goes with it, and calls [`obey`], which answers with a list of [`protocol::Message`]s. The
//! interface is written by hand, so that the page can be type-checked without building the module.

mod host;
mod imports;
mod keys;
#[cfg(target_arch = "wasm32")]
mod memcmp;
mod protocol;

use std::cell::RefCell;

use crate::host::Host;
use crate::protocol::Message;

#[derive(Default)]
struct Module {
    host: Host,
    mailbox: Vec<u8>,
    /// The answer points into these, so they live until the next command.
    messages: Vec<Message>,
}

thread_local! {
    static MODULE: RefCell<Module> = {
        imports::install();
        RefCell::default()
    };
}

/// Makes the mailbox `length` bytes long, and returns its address.
#[unsafe(no_mangle)]
pub extern "C" fn mailbox(length: usize) -> *mut u8 {
    MODULE.with_borrow_mut(|module| {
        module.mailbox.resize(length, 0);
        module.mailbox.as_mut_ptr()
    })
}

/// Obeys the command in the mailbox's first `length` bytes. Leaves the answer in the mailbox, and
/// returns its length.
#[unsafe(no_mangle)]
pub extern "C" fn obey(length: usize) -> usize {
    MODULE.with_borrow_mut(|module| {
        module.messages.clear();
        let (command, file) = module.mailbox.split_at(length);
        let command = serde_json::from_slice(command).expect("the page speaks the protocol");
        module.messages = module.host.obey(command, file).unwrap_or_else(|error| {
            let text = format!("{error:#}");
            vec![Message::Refused { text }]
        });
        module.mailbox = serde_json::to_vec(&module.messages).expect("messages are plain data");
        module.mailbox.len()
    })
}
