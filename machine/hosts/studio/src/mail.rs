//! How commands and answers cross between a page and a module. site/src/wasm/instance.ts is the
//! other half.
//!
//! Either is a line of JSON, `[body, [[name, length], ..]]`, followed by the contents of those files.

use std::cell::RefCell;

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use x4k_compiler::scaffold::File;

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    fn panicked(text: *const u8, length: usize);
}

thread_local! {
    static MAILBOX: RefCell<Vec<u8>> = {
        std::panic::set_hook(Box::new(|panic| {
            let text = panic.to_string();
            // SAFETY: the page only reads the text.
            unsafe { panicked(text.as_ptr(), text.len()) }
        }));
        RefCell::default()
    };
}

#[derive(Default)]
pub struct Answer {
    value: Value,
    files: Vec<File>,
}

impl Answer {
    pub(crate) fn of(value: impl Serialize) -> Self {
        Self {
            value: serde_json::to_value(value).expect("answers are plain data"),
            files: Vec::new(),
        }
    }

    pub(crate) fn with_file(mut self, name: &str, contents: Vec<u8>) -> Self {
        self.files.push((name.to_owned(), contents));
        self
    }
}

impl From<Vec<File>> for Answer {
    fn from(files: Vec<File>) -> Self {
        Self {
            files,
            ..Self::default()
        }
    }
}

/// Makes the mailbox `length` bytes long, and returns its address.
#[unsafe(no_mangle)]
pub extern "C" fn mailbox(length: usize) -> *mut u8 {
    MAILBOX.with_borrow_mut(|mailbox| {
        mailbox.resize(length, 0);
        mailbox.as_mut_ptr()
    })
}

/// Obeys the command in the mailbox. Leaves the answer there, and returns its length.
pub fn answer_with<C: DeserializeOwned>(obey: fn(C, Vec<File>) -> Result<Answer>) -> usize {
    let answer = open(&MAILBOX.take()).and_then(|(command, files)| obey(command, files));
    MAILBOX.set(match answer {
        Ok(Answer { value, files }) => seal(Ok(value), &files),
        Err(error) => seal(Err(format!("{error:#}")), &[]),
    });
    MAILBOX.with_borrow(Vec::len)
}

fn open<C: DeserializeOwned>(letter: &[u8]) -> Result<(C, Vec<File>)> {
    let end = letter.iter().position(|&byte| byte == b'\n');
    let (line, mut rest) = letter.split_at(end.expect("the page speaks the protocol") + 1);
    let (command, lengths): (C, Vec<(String, usize)>) = serde_json::from_slice(line)?;
    let take = |(name, length)| {
        let contents;
        (contents, rest) = rest.split_at(length);
        (name, contents.to_vec())
    };
    Ok((command, lengths.into_iter().map(take).collect()))
}

fn seal(body: Result<Value, String>, files: &[File]) -> Vec<u8> {
    let lengths = Vec::from_iter(files.iter().map(|(name, contents)| (name, contents.len())));
    let mut letter = serde_json::to_vec(&(body, lengths)).expect("answers are plain data");
    letter.push(b'\n');
    for (_, contents) in files {
        letter.extend_from_slice(contents);
    }
    letter
}
