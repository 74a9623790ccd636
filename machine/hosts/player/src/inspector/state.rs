//! What the user has chosen in the inspector, and the actions that change it.

use x4k_cart::debug::SourceFile;
use x4k_console::cpu::{ADDRESS_MASK, BusError};
use x4k_console::video::Layers;
use x4k_console::{Console, Picture};
use x4k_inspect::{Breakpoint, Edits, Place, RunControl};

use super::action::{Action, Order};
use super::cursor::Cursor;
use super::page::Page;
use super::prompt::{Prompt, Reply};
use super::record::Record;
use crate::session::Session;

pub const MEMORY_ROW_BYTES: u32 = 16;

#[derive(Default)]
pub struct State {
    pub page: Page,
    pub cursors: [Cursor; Page::ALL.len()],
    pub control: RunControl,
    pub edits: Edits,
    pub record: Record,
    pub hidden: Layers,
    pub shows_boxes: bool,
    pub is_paused: bool,
    pub prompt: Option<Prompt>,
    pub message: Option<String>,
    /// The address that the code page was sent to, and the file and row chosen for it.
    pub code_anchor: (u32, (usize, usize)),
    /// The picture as repainted after an edit, and the frame at which that was.
    preview: Option<(Picture, u64)>,
}

/// The author's files whose text rides in the cartridge.
pub fn source_files(console: &Console) -> Vec<&SourceFile> {
    let files = console.cartridge().debug.sources.files.iter();
    files
        .filter(|file| !file.is_library && !file.text.is_empty())
        .collect()
}

impl State {
    pub fn new(console: &Console) -> Self {
        let mut state = Self::default();
        state.cursors[Page::Memory as usize] = memory_cursor(console.layout().ram.start);
        state.follow(console);
        state
    }

    pub fn start_afresh(&mut self, console: &Console) {
        (self.edits, self.record) = Default::default();
        (self.preview, self.prompt, self.message) = (None, None, None);
        self.follow(console);
    }

    pub fn cursor(&mut self) -> &mut Cursor {
        &mut self.cursors[self.page as usize]
    }

    pub fn has_breakpoint(&self, breakpoint: &Breakpoint) -> bool {
        self.control.breakpoints().contains(breakpoint)
    }

    pub fn preview(&self, console: &Console) -> Option<&Picture> {
        let (picture, frame) = self.preview.as_ref()?;
        (*frame == console.frame()).then_some(picture)
    }

    /// The game may be paused and resumed from its own window too.
    pub fn set_paused(&mut self, is_paused: bool, console: &Console) {
        match (std::mem::replace(&mut self.is_paused, is_paused), is_paused) {
            (false, true) => {
                self.control.cancel_step();
                self.follow(console);
            }
            (true, false) => self.message = None,
            _ => {}
        }
    }

    /// Turns the code page to the next instruction.
    pub fn follow(&mut self, console: &Console) {
        let address = console.cpu().pc & ADDRESS_MASK;
        self.aim_code_page(console, address, Place::running(console));
    }

    fn aim_code_page(&mut self, console: &Console, address: u32, place: Option<Place>) {
        let cursor = &mut self.cursors[Page::Code as usize];
        if let Some((path, line)) = place.and_then(|place| place.file.zip(place.line))
            && let Some(file) = (source_files(console).iter()).position(|file| file.path == path)
        {
            cursor.choice = file;
            cursor.reveal(line.saturating_sub(1) as usize);
        }
        self.code_anchor = (address, (cursor.choice, cursor.row));
    }

    pub fn act(&mut self, action: Action, session: &mut Session) -> Option<Order> {
        let prompt = self.prompt.take();
        self.message = None;
        match action {
            Action::Order(order) => {
                if order == Order::StepBack {
                    // So that arriving counts as a new pause.
                    (self.is_paused, self.preview) = (false, None);
                }
                return Some(order);
            }
            Action::Step(step) => {
                self.control.begin_step(step, session.console());
                self.is_paused = false;
                return Some(Order::Run);
            }
            Action::Show(page) => self.page = page,
            Action::Row(row) => self.cursor().row = row,
            Action::MoveRow(by) => self.cursor().row = self.cursor().row.saturating_add_signed(by),
            Action::Choose(choice) => self.cursor().choice = choice,
            Action::ShowCode(address) => {
                let console = session.console();
                self.aim_code_page(console, address, Some(Place::at(console, address)));
                self.page = Page::Code;
            }
            Action::ShowMemory(address) => {
                self.page = Page::Memory;
                *self.cursor() = memory_cursor(address);
            }
            Action::Ask(question) => self.prompt = Some(Prompt::new(question)),
            Action::Type(key) => match prompt?.type_key(key) {
                Reply::Open(prompt) => self.prompt = Some(prompt),
                Reply::Answered(action) => return self.act(action, session),
                Reply::Cancelled => {}
            },
            Action::Set(setting, value) => {
                let result = self.edits.set(session.console_mut(), setting, value);
                self.edited(result, session);
            }
            Action::RevertAll => {
                let result = self.edits.revert_all(session.console_mut());
                self.edited(result, session);
            }
            Action::ToggleBreakpoint(breakpoint) => self.control.toggle(breakpoint),
            Action::ToggleLayer(layer) => {
                self.hidden.toggle(layer);
                self.repaint(session.console());
            }
            Action::ToggleBoxes => self.shows_boxes ^= true,
        }
        None
    }

    fn edited(&mut self, result: Result<(), BusError>, session: &mut Session) {
        if result.is_err() {
            self.message = Some("That register does not answer in this screen mode".to_owned());
        }
        session.forget_past();
        self.repaint(session.console());
    }

    fn repaint(&mut self, console: &Console) {
        let mut video = console.chips().video.clone();
        video.hide(self.hidden);
        video.repaint();
        self.preview = Some((video.picture().clone(), console.frame()));
    }
}

fn memory_cursor(address: u32) -> Cursor {
    Cursor::at_top((address / MEMORY_ROW_BYTES) as usize)
}
