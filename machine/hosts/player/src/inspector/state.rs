//! What the user has chosen in the inspector, and the actions that change it.

use std::ops::Range;

use x4k_cart::debug::SourceFile;
use x4k_console::cpu::{ADDRESS_MASK, BusError};
use x4k_console::video::Layers;
use x4k_console::{Console, Picture};
use x4k_inspect::mode::Language;
use x4k_inspect::{Code, Debugger, Dot, Edits, FrameProfile, Past, Place, Reversal, memory};

use super::action::{Action, Order};
use super::cursor::Cursor;
use super::halt::Halt;
use super::inquiries::Inquiries;
use super::page::Page;
use super::prompt::Prompt;
use super::question::Question;
use super::record::Record;
use super::tree::Tree;
use crate::session::Session;

pub const MEMORY_ROW_BYTES: u32 = 16;

/// A picture to show in place of the console's own.
struct Preview {
    picture: Picture,
    frame: u64,
    /// If it holds only at this clock.
    clock: Option<u64>,
}

#[derive(Default)]
pub struct State {
    pub page: Page,
    pub cursors: [Cursor; Page::ALL.len()],
    pub debugger: Debugger,
    /// The search of a step or a run backwards.
    pub reversal: Option<Reversal>,
    pub halt: Option<Halt>,
    pub edits: Edits,
    pub record: Record,
    pub inquiries: Inquiries,
    pub tree: Tree,
    pub hidden: Layers,
    pub muted: u8,
    pub hidden_events: u8,
    pub shows_boxes: bool,
    pub is_paused: bool,
    /// Shift is held, or its button is lit.
    pub is_backwards: bool,
    pub prompt: Option<Prompt>,
    pub message: Option<String>,
    /// The address that the code page was sent to, and the file and row chosen for it.
    pub code_anchor: (u32, (usize, usize)),
    /// What the memory page was sent to, and what it last searched for.
    pub marked: Range<u32>,
    pub searched: Vec<u8>,
    /// The listing that covers the CRTC page.
    pub export: Option<Language>,
    /// With the clock and the hidden layers that it holds for.
    pub dot: Option<(Dot, (u64, Layers))>,
    /// With the clock at which its frame began.
    pub profile: Option<(FrameProfile, u64)>,
    preview: Option<Preview>,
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
        state.aim_memory_page(console.layout().ram.start);
        // The first row is a heading.
        state.cursors[Page::Variables as usize].row = 1;
        state.follow(console);
        state
    }

    pub fn start_afresh(&mut self, console: &Console) {
        (self.edits, self.record, self.inquiries) = Default::default();
        (self.preview, self.prompt, self.message) = (None, None, None);
        (self.reversal, self.halt, self.dot, self.profile) = (None, None, None, None);
        self.follow(console);
    }

    pub fn cursor(&mut self) -> &mut Cursor {
        &mut self.cursors[self.page as usize]
    }

    pub fn preview(&self, console: &Console) -> Option<&Picture> {
        let preview = self.preview.as_ref()?;
        let is_now = preview.clock.is_none_or(|clock| clock == console.clock());
        (is_now && preview.frame == console.frame()).then_some(&preview.picture)
    }

    pub fn picture<'a>(&'a self, console: &'a Console) -> &'a Picture {
        self.preview(console).unwrap_or(console.picture())
    }

    /// The game may be paused and resumed from its own window too.
    pub fn set_paused(&mut self, is_paused: bool, console: &Console) {
        match (std::mem::replace(&mut self.is_paused, is_paused), is_paused) {
            (false, true) => {
                self.debugger.cancel_step();
                self.follow(console);
            }
            (true, false) => (self.message, self.halt, self.reversal) = (None, None, None),
            _ => {}
        }
    }

    /// Turns the code page to the next instruction, and shows the frame as far as it is drawn.
    pub fn follow(&mut self, console: &Console) {
        let address = console.cpu().pc & ADDRESS_MASK;
        let place = self.debugger.line(console);
        self.aim_code_page(console, address, place.and_then(|it| it.file.zip(it.line)));
        if let Some(picture) = console.chips().video.picture_so_far() {
            self.show_picture(picture, Some(console.clock()), console);
        }
    }

    fn show_picture(&mut self, picture: Picture, clock: Option<u64>, console: &Console) {
        let frame = console.frame();
        self.preview = Some(Preview {
            picture,
            frame,
            clock,
        });
    }

    pub fn aim_code_page(&mut self, console: &Console, address: u32, line: Option<(String, u32)>) {
        let cursor = &mut self.cursors[Page::Code as usize];
        if let Some((path, line)) = line
            && let Some(file) = (source_files(console).iter()).position(|file| file.path == path)
        {
            cursor.choice = file;
            cursor.reveal(line.saturating_sub(1) as usize);
        }
        self.code_anchor = (address, (cursor.choice, cursor.row));
    }

    fn aim_memory_page(&mut self, address: u32) {
        let cursor = &mut self.cursors[Page::Memory as usize];
        *cursor = Cursor::at_top((address / MEMORY_ROW_BYTES) as usize);
        cursor.top = cursor.top.saturating_sub(2);
        cursor.choice = (address % MEMORY_ROW_BYTES / 2) as usize;
    }

    /// The word that the memory page has chosen.
    pub fn chosen_address(&self) -> u32 {
        let cursor = self.cursors[Page::Memory as usize];
        (cursor.row as u32 * MEMORY_ROW_BYTES + cursor.choice as u32 * 2) & ADDRESS_MASK
    }

    /// The run has been taken back, by the inspector or by the game's own rewinding.
    pub fn went_back(&mut self, console: &Console) {
        self.inquiries.forget_after(console.clock());
        (self.preview, self.halt) = (None, None);
        self.follow(console);
    }

    pub fn act(&mut self, action: Action, session: &mut Session) -> Option<Order> {
        let (mut prompt, console) = (self.prompt.take(), session.console());
        self.message = None;
        match action {
            Action::Order(order) => {
                if let Order::Save(..) = order {
                    self.message = Some(
                        "Saved with the screenshots; the game's window names the file".to_owned(),
                    );
                }
                return Some(order);
            }
            Action::Step(stride) => {
                self.debugger.begin_step(stride, console);
                self.set_paused(false, console);
                return Some(Order::Run);
            }
            Action::StepBack(stride) => {
                return self.reverse(self.debugger.step_back(stride, console));
            }
            Action::RunBack(breaks) if breaks.is_empty() => {
                self.message = Some("Set a breakpoint to run back to".to_owned());
            }
            Action::RunBack(breaks) => return self.reverse(Reversal::to_breaks(breaks, console)),
            Action::ToggleBackwards => self.is_backwards ^= true,
            Action::Cancel => (self.export, self.halt) = (None, None),
            Action::Show(page) => {
                // It would hide the page's keys.
                self.halt.take_if(|_| page != Page::Code);
                self.page = page;
                return self.fill_page(session);
            }
            Action::Row(row) => self.cursor().row = row,
            Action::MoveRow(by) => self.cursor().row = self.cursor().row.saturating_add_signed(by),
            Action::Choose(choice) => self.cursor().choice = choice,
            Action::Point(row, choice) => (self.cursor().row, self.cursor().choice) = (row, choice),
            Action::ShowCode(address) => {
                let place = Place::at(console, address);
                self.aim_code_page(console, address, place.file.zip(place.line));
                self.page = Page::Code;
            }
            Action::ShowLine(file, line, address) => {
                self.aim_code_page(console, address, Some((file, line)));
                self.page = Page::Code;
            }
            Action::Follow => self.follow(console),
            Action::ShowMemory(bytes) => {
                self.aim_memory_page(bytes.start);
                (self.page, self.marked) = (Page::Memory, bytes);
            }
            Action::ShowDot(x, y) => {
                self.page = Page::Dot;
                self.cursor().row = 0;
                self.probe(x, y, session);
                return Some(Order::Pause);
            }
            Action::Profile(clock) => {
                self.page = Page::Profiler;
                self.profile = FrameProfile::of_past(session, clock).map(|it| (it, clock));
                if self.profile.is_none() {
                    self.message = Some("That frame came before the last edit".to_owned());
                }
            }
            Action::Ask(question) => {
                if question == Question::Filter {
                    self.cursor().row = 0;
                }
                self.prompt = Some(Prompt::new(question));
            }
            Action::Type(key, letter) => match prompt.as_mut()?.type_key(key, letter, console) {
                Some(action) => return self.act(action, session),
                None => self.prompt = prompt,
            },
            Action::Complete(text) => {
                prompt.as_mut()?.complete(text);
                self.prompt = prompt;
            }
            Action::Set(setting, value) => {
                self.edit(session, |it, console| it.set(console, setting, value))
            }
            Action::SetMode(timing) => {
                self.edit(session, |it, console| it.set_mode(console, &timing))
            }
            Action::RevertAll => self.edit(session, Edits::revert_all),
            Action::Export(language) => self.export = Some(language),
            Action::WriteMemory(address, bytes) => {
                self.edit(session, |_, console| {
                    memory::write(console, address, &bytes)
                });
            }
            Action::Find(bytes) => self.find(bytes, session),
            Action::SetVariable(edit) => {
                self.edit(session, |_, console| edit.apply(console).or(Err(BusError)))
            }
            Action::ShowVariable(path) => {
                self.page = Page::Variables;
                self.tree.show(path, self.cursors[Page::Variables as usize]);
            }
            Action::ToggleOpen(path) => self
                .tree
                .toggle_open(path, self.cursors[Page::Variables as usize]),
            Action::ToggleWatch(path) => self.tree.toggle_watch(path),
            Action::Filter(text) => self.tree.filter = text,
            Action::ToggleBreak(set) => self.debugger.toggle(set),
            Action::SetBreak(set) => self.debugger.set(set),
            Action::ToggleLayer(layer) => {
                self.hidden.toggle(layer);
                self.repaint(console);
            }
            Action::ToggleBoxes => self.shows_boxes ^= true,
            Action::Mute(channels) => self.muted = channels,
            Action::HideEvents(kinds) => self.hidden_events = kinds,
        }
        None
    }

    fn reverse(&mut self, reversal: Reversal) -> Option<Order> {
        self.debugger.cancel_step();
        (self.reversal, self.halt) = (Some(reversal), None);
        Some(Order::Pause)
    }

    /// A page that is about one dot or one frame begins with the middle one, or the worst.
    fn fill_page(&mut self, session: &mut Session) -> Option<Order> {
        let picture = session.console().picture();
        let action = match self.page {
            Page::Dot if self.dot.is_none() => {
                Action::ShowDot(picture.width() / 2, picture.height() / 2)
            }
            Page::Profiler if self.profile.is_none() => {
                Action::Profile(self.record.worst_frame(session.console())?)
            }
            _ => return None,
        };
        self.act(action, session)
            .filter(|order| *order != Order::Pause)
    }

    pub fn probe(&mut self, x: usize, y: usize, past: &dyn Past) {
        let dot = Dot::at(past, x, y, self.hidden);
        self.dot = Some((dot, (past.present().clock(), self.hidden)));
    }

    fn find(&mut self, bytes: Vec<u8>, session: &mut Session) {
        let chosen = self.chosen_address();
        let is_again = bytes == self.searched && self.marked.start & !1 == chosen;
        let start = if is_again {
            self.marked.start + 1
        } else {
            chosen
        };
        match memory::find(session.console(), &bytes, start) {
            Some(found) => drop(self.act(
                Action::ShowMemory(found..found + bytes.len() as u32),
                session,
            )),
            None => self.message = Some("Those bytes are nowhere in memory".to_owned()),
        }
        self.searched = bytes;
    }

    fn edit(
        &mut self,
        session: &mut Session,
        change: impl FnOnce(&mut Edits, &mut Console) -> Result<(), BusError>,
    ) {
        let result = change(&mut self.edits, session.console_mut());
        session.forget_past();
        (self.inquiries, self.reversal, self.halt) = Default::default();
        self.repaint(session.console());
        let mended = self.record.doctor.reconsider(session.console());
        self.announce_mended(&mended);
        if result.is_err() {
            self.message =
                Some("That is read-only, or does not answer in this screen mode".to_owned());
        }
    }

    pub fn announce_mended(&mut self, codes: &[Code]) {
        if !codes.is_empty() {
            let names = Vec::from_iter(codes.iter().map(|code| code.name()));
            self.message = Some(format!("Mended: {}", names.join(", ")));
        }
    }

    fn repaint(&mut self, console: &Console) {
        let mut video = console.chips().video.clone();
        video.hide(self.hidden);
        video.repaint();
        self.show_picture(video.picture().clone(), None, console);
    }
}
