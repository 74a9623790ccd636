//! X68000 programs in the player: powering one on, and what it asks of the world outside.

use std::sync::Arc;

use x4k_cart::Cartridge;
use x4k_console::{Console, Host, Snapshot};
use x4k_human68k::{Change, Drive, Human68k, LoggedCall, Warning};

/// A program that is loaded, and can be started again and again.
#[derive(Clone)]
pub struct Boot {
    start: Snapshot,
    /// Each start gets its own, which sees the drive as it is by then. As this is a closure, a host
    /// that makes no `Boot` does not link the operating system.
    new_system: Arc<dyn Fn() -> Box<dyn Host> + Send + Sync>,
}

impl Boot {
    /// `start` is a machine at the program's entry.
    pub fn new(start: Snapshot, drive: Arc<dyn Drive>) -> anyhow::Result<Self> {
        let new_system = Arc::new(move || Box::new(Human68k::new(drive.clone())) as Box<dyn Host>);
        Console::from_snapshot_with_host(&start, Some(&*new_system()))?;
        Ok(Self { start, new_system })
    }

    pub fn start(&self) -> &Snapshot {
        &self.start
    }

    /// It holds only the label and the symbols.
    pub fn cartridge(&self) -> &Cartridge {
        &self.start.cartridge
    }

    /// For restoring the program's states.
    pub fn new_system(&self) -> Box<dyn Host> {
        (self.new_system)()
    }

    pub fn power_on(&self) -> Console {
        Console::from_snapshot_with_host(&self.start, Some(&*self.new_system()))
            .expect("it has been restored before")
    }
}

/// What a program has done since a [`Mark`].
#[derive(Default)]
pub struct News {
    /// A call that was already told of comes again once it has stopped repeating.
    pub calls: Vec<LoggedCall>,
    pub warnings: Vec<Warning>,
    pub changes: Vec<Change>,
}

/// A moment in a run.
#[derive(Clone, Copy, Default)]
pub struct Mark {
    clock: u64,
    warnings: usize,
    last_call: Option<u64>,
}

impl Mark {
    pub fn of(console: &Console) -> Self {
        let system = Human68k::of(console);
        Self {
            clock: console.clock(),
            warnings: system.map_or(0, |it| it.warnings().len()),
            last_call: system.and_then(|it| Some(it.calls().next_back()?.number)),
        }
    }

    /// `None` for a cartridge, and for a console that has gone back in time.
    pub fn news(self, console: &Console) -> Option<News> {
        let system = Human68k::of(console).filter(|_| console.clock() >= self.clock)?;
        let is_new = |call: &&LoggedCall| Some(call.number) > self.last_call;
        let new = system.calls().rev().take_while(is_new).count();
        let mut calls = Vec::from_iter(system.calls().rev().take(new + 1).cloned());
        calls.reverse();
        calls.retain(|call| is_new(&call) || new > 0 && call.repeats > 0);
        Some(News {
            calls,
            warnings: system
                .warnings()
                .get(self.warnings..)
                .unwrap_or_default()
                .to_vec(),
            changes: system.changes_since(self.clock),
        })
    }
}
