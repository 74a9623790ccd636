//! Text on its way to a stream whose reader may stop reading, as a pager does.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::Duration;

use crate::interrupt;

pub const MAX_WAITING_BYTES: usize = 16 << 20;

pub struct Spool {
    sender: Sender<String>,
    waiting_bytes: Arc<AtomicUsize>,
}

impl Spool {
    /// `write` is called on a thread of its own.
    pub fn new(write: fn(&str)) -> Self {
        let (sender, texts) = mpsc::channel::<String>();
        let waiting_bytes = Arc::new(AtomicUsize::new(0));
        let waiting = waiting_bytes.clone();
        thread::spawn(move || {
            for text in texts {
                write(&text);
                waiting.fetch_sub(text.len(), Ordering::Release);
            }
        });
        Self {
            sender,
            waiting_bytes,
        }
    }

    /// Returns false, and drops the text, if too much is waiting.
    pub fn push(&self, text: String) -> bool {
        if self.waiting_bytes.load(Ordering::Acquire) > MAX_WAITING_BYTES {
            return false;
        }
        self.waiting_bytes.fetch_add(text.len(), Ordering::Relaxed);
        self.sender.send(text).is_ok()
    }

    /// Waits until all is written, or a signal has waited long enough.
    pub fn drain(&self) {
        while self.waiting_bytes.load(Ordering::Acquire) > 0 && !interrupt::is_overdue() {
            thread::sleep(Duration::from_millis(1));
        }
    }
}
