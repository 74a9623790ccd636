//! The source beside its instructions, with the CPU's registers and the calls that led here.

use std::collections::{HashSet, VecDeque};

use x4k_cart::debug::SourceFile;
use x4k_console::Console;
use x4k_console::cpu::{ADDRESS_MASK, Activity, Disassembly, Flow, disassemble};
use x4k_inspect::variables::{Frame, Variables};
use x4k_inspect::{Break, Place, Trigger, addresses_of_line};
use x4k_settings::Key;

use super::{brief, syntax};
use crate::inspector::action::Action;
use crate::inspector::question::Question;
use crate::inspector::state::{State, source_files};
use crate::inspector::who;
use crate::inspector::widgets::{
    BLUE, BUTTON_HEIGHT, GAP, PANEL_TRIM, ROW_HEIGHT, Ui, take_left, take_top,
};
use crate::ui::{Font, Rect, colour};

const LISTING_WIDTH: i32 = 300;
const SHOWN_LOCALS: usize = 10;
const LONGEST_INSTRUCTION: u32 = 10;
const LONGEST_FUNCTION: u32 = 0x4000;
/// How many instructions are listed before the one that is looked at.
const LEAD_IN: usize = 8;

pub fn draw(ui: &mut Ui, mut area: Rect, console: &Console, state: &mut State) {
    let mut bottom = area.cut_bottom(PANEL_TRIM + 5 * (ROW_HEIGHT + 2));
    area.cut_bottom(GAP);
    registers(ui, take_left(&mut bottom, 390), console);
    calls(ui, bottom, console);
    ui.on_key(Key::G, Action::Ask(Question::ShowCode));
    ui.on_key(Key::P, Action::Follow);

    let (files, (mut address, aimed_at)) = (source_files(console), state.code_anchor);
    let (mut chosen_line, mut long_line) = (None, None);
    if !files.is_empty() {
        let width = area.width - LISTING_WIDTH - GAP;
        let mut inside = take_left(&mut area, width);
        ui.canvas.fill(inside, colour::PANEL);
        inside = inside.inset(6, 6);
        let name = |file: &&SourceFile| file.path.trim_start_matches("src/").to_owned();
        let names: Vec<String> = files.iter().map(name).collect();
        let row = take_top(&mut inside, BUTTON_HEIGHT);
        let file = files[ui.choices(row, &names, *state.cursor())];
        long_line = source(ui, inside, file, console, state);

        let cursor = *state.cursor();
        let line = cursor.row as u32 + 1;
        if (cursor.choice, cursor.row) != aimed_at {
            let starts = addresses_of_line(&console.cartridge().debug, &file.path, line);
            address = starts.first().copied().unwrap_or(address);
        }
        chosen_line = Some((file.path.as_str(), line));
    }
    locals(ui, &mut area, console, state);
    listing(ui, area, address, chosen_line, console, state);
    if let Some((row, text)) = long_line {
        let width = Font::SMALL.width_of(text) + GAP;
        let whole = Rect::new(row.x, row.y, width.min(area.right() - row.x), row.height);
        ui.canvas.fill(whole, colour::LINE);
        syntax::draw(ui, whole, text);
    }
}

/// Those of the function that is shown as running. The panel is cut off the bottom of `area`.
fn locals(ui: &mut Ui, area: &mut Rect, console: &Console, state: &State) {
    let variables = Variables::of(console);
    let function = state
        .debugger
        .line(console)
        .and_then(|place| place.function);
    let is_shown = |frame: &Frame| Some(&frame.function) == function.as_ref();
    let frame = variables.frames().into_iter().find(is_shown);
    let Some(frame) = frame.filter(|frame| !frame.locals.is_empty()) else {
        return;
    };
    let newest = &frame.locals[frame.locals.len().saturating_sub(SHOWN_LOCALS)..];
    let panel = area.cut_bottom(PANEL_TRIM + newest.len() as i32 * ROW_HEIGHT + 2);
    area.cut_bottom(GAP);
    let mut inside = ui.panel(panel, "Locals", &frame.function);
    for node in newest {
        brief(ui, &mut inside, &node.name, Some(node), &variables);
    }
}

/// Returns the line under the pointer and its row, if it is too long for that.
fn source<'a>(
    ui: &mut Ui,
    area: Rect,
    file: &'a SourceFile,
    console: &Console,
    state: &mut State,
) -> Option<(Rect, &'a str)> {
    let debug = &console.cartridge().debug;
    let lines_with_code: HashSet<u32> = (debug.rows.iter().filter_map(|row| row.origin))
        .flat_map(|origin| debug.sources.positions(origin))
        .filter(|position| position.file.path == file.path)
        .map(|position| position.line)
        .collect();
    let running =
        (state.debugger.line(console)).filter(|place| place.file.as_ref() == Some(&file.path));
    let (lines, mut long_line) = (Vec::from_iter(file.text.lines()), None);
    for (index, mut row) in ui.list(area, lines.len(), state.cursor()) {
        let line = index as u32 + 1;
        if running
            .as_ref()
            .is_some_and(|place| place.line == Some(line))
        {
            ui.canvas.tint(row, colour::ACCENT, 56);
        }
        let breakpoint = Trigger::Line {
            file: file.path.clone(),
            line,
        };
        let mut margin = ui.margin(&mut row, state.debugger.has(&breakpoint));
        let has_code = lines_with_code.contains(&line);
        let ink = if has_code { BLUE } else { colour::LINE };
        margin.width += ui.cell(&mut row, 5, ink, &format!("{line:4}")).width;
        if has_code {
            bind_breakpoint(ui, margin, &breakpoint, index == state.cursor().row, state);
        }
        syntax::draw(ui, row, lines[index]);
        if row.contains(ui.pointer) && Font::SMALL.width_of(lines[index]) > row.width {
            long_line = Some((row, lines[index]));
        }
    }
    long_line
}

fn bind_breakpoint(ui: &mut Ui, margin: Rect, trigger: &Trigger, is_chosen: bool, state: &State) {
    let set = state
        .debugger
        .breaks()
        .iter()
        .find(|set| set.trigger == *trigger);
    let set = set.cloned().unwrap_or(Break::from(trigger.clone()));
    let (toggle, ask) = (
        Action::ToggleBreak(set.clone()),
        Action::Ask(Question::Condition(set)),
    );
    ui.link(margin, toggle.clone());
    ui.on_right_click(margin, ask.clone());
    if is_chosen {
        ui.on_key(Key::K, toggle);
        ui.on_shifted_key(Key::K, ask);
    }
}

/// The instructions from an address on, for as long as there is memory.
fn instructions(console: &Console, start: u32) -> impl Iterator<Item = (u32, Disassembly)> {
    let decode = |address: u32| {
        let bytes = (address..address + LONGEST_INSTRUCTION).map_while(|at| console.peek(at));
        let instruction = disassemble(address, &bytes.collect::<Vec<_>>());
        (instruction.length != 0).then_some((address, instruction))
    };
    std::iter::successors(decode(start), move |(address, last)| {
        decode(address + last.length)
    })
}

/// Where to list from, and the start of the instruction that holds `address`. Instructions can only
/// be told apart forwards, so this reads from the start of the function.
fn lead_in(console: &Console, address: u32) -> (u32, u32) {
    let symbol = console.debug_info_at(address).symbol_at(address);
    let start = symbol.map_or(console.cartridge().entry, |symbol| symbol.address);
    if address.wrapping_sub(start) > LONGEST_FUNCTION {
        return (address, address);
    }
    let mut recent = VecDeque::new();
    for (at, _) in instructions(console, start).take_while(|(at, _)| *at <= address) {
        recent.push_front(at);
        recent.truncate(LEAD_IN + 1);
    }
    // With no symbol, or at the next instruction, it is the reading that may be out of step.
    let is_trusted = symbol.is_some() && address != console.cpu().pc & ADDRESS_MASK;
    match (recent.back(), recent.front()) {
        (Some(&first), Some(&last)) if last == address || is_trusted => (first, last),
        _ => (address, address),
    }
}

/// The last part of the name of the function that an instruction goes to.
fn callee<'a>(console: &'a Console, instruction: &Disassembly) -> Option<&'a str> {
    let mut target = instruction.target?;
    // A firmware call goes by way of a table of branches.
    if console.layout().firmware_code.contains(&target)
        && let Some((_, entry)) = instructions(console, target).next()
        && entry.flow == Flow::Jump
    {
        target = entry.target?;
    }
    let symbol = console.debug_info_at(target).symbol_at(target)?;
    symbol
        .name
        .rsplit("::")
        .next()
        .filter(|_| symbol.address == target)
}

fn listing(
    ui: &mut Ui,
    area: Rect,
    focus: u32,
    chosen_line: Option<(&str, u32)>,
    console: &Console,
    state: &State,
) {
    let (debug, focus) = (console.debug_info_at(focus), focus & ADDRESS_MASK);
    let name = debug.symbol_at(focus).map_or("", |symbol| &symbol.name);
    let mut inside = ui.panel(area, "68000", name);
    let count = (inside.height / ROW_HEIGHT) as usize;
    let (first, focus) = lead_in(console, focus);
    for (address, instruction) in instructions(console, first).take(count) {
        let mut row = inside.cut_top(ROW_HEIGHT);
        let position = debug
            .position_at(address)
            .filter(|_| console.layout().program.contains(&address));
        let line = position.map(|position| (position.file.path.as_str(), position.line));
        if address == focus || line.is_some() && line == chosen_line {
            ui.canvas.fill(row, colour::SELECTED);
        }
        if address == console.cpu().pc & ADDRESS_MASK {
            ui.canvas.tint(row, colour::ACCENT, 56);
        }
        let breakpoint = Trigger::Address(address);
        let mut margin = ui.margin(&mut row, state.debugger.has(&breakpoint));
        margin.width += ui.cell(&mut row, 7, BLUE, &format!("{address:06X}")).width;
        let is_chosen = address == focus && chosen_line.is_none();
        bind_breakpoint(ui, margin, &breakpoint, is_chosen, state);
        ui.link(row, Action::ShowCode(instruction.target.unwrap_or(address)));
        ui.cell(
            &mut row,
            instruction.text.len() as i32 + 1,
            colour::TEXT,
            &instruction.text,
        );
        ui.text(
            row,
            colour::DIM,
            callee(console, &instruction).unwrap_or(""),
        );
        if is_chosen {
            ui.on_key(
                Key::Down,
                Action::ShowCode((address + instruction.length) & ADDRESS_MASK),
            );
        } else if address < focus && chosen_line.is_none() {
            ui.on_key(Key::Up, Action::ShowCode(address));
        }
    }
}

fn registers(ui: &mut Ui, area: Rect, console: &Console) {
    let cpu = console.cpu();
    let remark = if cpu.activity == Activity::Stopped {
        "asleep until an interrupt"
    } else {
        ""
    };
    let mut inside = ui.panel(area, "Registers", remark);
    for (letter, bank) in [('D', cpu.d), ('A', cpu.a)] {
        for first in [0, 4] {
            let mut row = inside.cut_top(ROW_HEIGHT + 2);
            for (number, value) in bank.into_iter().enumerate().skip(first).take(4) {
                ui.cell(&mut row, 3, BLUE, &format!("{letter}{number}"));
                let cell = ui.cell(&mut row, 10, colour::TEXT, &format!("{value:08X}"));
                let address = value & ADDRESS_MASK;
                ui.link(cell, Action::ShowMemory(address..address + 1));
            }
        }
    }
    let (mut row, status) = (inside.cut_top(ROW_HEIGHT + 2), cpu.sr.bits());
    let flags: String = ("XNZVC".chars().zip((0..5).rev()))
        .map(|(flag, bit)| if status >> bit & 1 != 0 { flag } else { '-' })
        .collect();
    ui.cell(&mut row, 3, BLUE, "PC");
    ui.cell(&mut row, 10, colour::TEXT, &format!("{:08X}", cpu.pc));
    ui.cell(&mut row, 3, BLUE, "SR");
    let text = format!("{status:04X}  {flags}  mask {}", cpu.sr.interrupt_mask());
    ui.text(row, colour::TEXT, &text);
}

/// Of the firmware, only the innermost call is listed.
fn calls(ui: &mut Ui, area: Rect, console: &Console) {
    let mut inside = ui.panel(area, "Calls", "innermost first");
    for (index, place) in Place::calls(console).iter().enumerate() {
        let is_firmware = console.layout().is_firmware(place.address);
        if is_firmware && index != 0 {
            continue;
        }
        let mut row = inside.cut_top(ROW_HEIGHT + 2);
        ui.link(row, who::show(place));
        let ink = if is_firmware {
            colour::DIM
        } else {
            colour::TEXT
        };
        ui.cell(&mut row, 8, colour::DIM, &format!("{:06X}", place.address));
        ui.words(&mut row, ink, place.function.as_deref().unwrap_or(""));
        if place.file.is_some() {
            ui.text(
                row,
                if is_firmware { ink } else { BLUE },
                &who::short(place),
            );
        }
    }
}
