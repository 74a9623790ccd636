//! The ADPCM chip with its wave, and the DMA controller's channels.

use x4k_console::io::{DMA_CHANNELS, DmaChannel};
use x4k_console::{ADPCM_CHANNEL, Console};
use x4k_inspect::registers::{self, dma_state};

use super::registers::{Access, table};
use crate::inspector::state::State;
use crate::inspector::widgets::{BLUE, BUTTON_HEIGHT, GAP, PANEL_TRIM, ROW_HEIGHT, Ui, take_top};
use crate::ui::{Rect, colour};

pub fn adpcm(ui: &mut Ui, mut area: Rect, console: &Console, state: &mut State) {
    let rows = registers::adpcm(console);
    let panel = take_top(
        &mut area,
        PANEL_TRIM + (rows.len() as i32 + 1) * ROW_HEIGHT + 2 * GAP,
    );
    let mut inside = ui.panel(panel, "ADPCM: MSM6258", "");
    let list = take_top(&mut inside, rows.len() as i32 * ROW_HEIGHT);
    table(ui, list, &rows, Access::Look, console, state);
    summary(
        ui,
        inside.cut_top(ROW_HEIGHT),
        ADPCM_CHANNEL,
        &console.chips().dma.channels()[ADPCM_CHANNEL],
    );

    let height = (area.height - GAP) / 2;
    for (side, name) in ["Left", "Right"].into_iter().enumerate() {
        let inside = ui.panel(
            take_top(&mut area, height),
            name,
            "the last frame, without the FM sound",
        );
        wave(ui, inside, console, side);
    }
}

fn wave(ui: &mut Ui, view: Rect, console: &Console, side: usize) {
    let (sound, length) = (console.adpcm_samples(), console.samples().len());
    let silent_at_first = length.saturating_sub(sound.len());
    let half = view.height / 2;
    for x in 0..view.width {
        let index = (x as usize * length / view.width as usize).checked_sub(silent_at_first);
        let level = index
            .and_then(|index| sound.get(index))
            .map_or(0, |sample| sample[side]);
        let rise = i32::from(level) * (half - 1) / 0x8000;
        let column = Rect {
            x: view.x + x,
            y: view.y + half - rise.max(0),
            width: 1,
            height: rise.abs() + 1,
        };
        ui.canvas.fill(column, colour::GOOD);
    }
}

pub fn dma(ui: &mut Ui, mut area: Rect, console: &Console, state: &mut State) {
    let panel = take_top(
        &mut area,
        PANEL_TRIM + DMA_CHANNELS as i32 * ROW_HEIGHT + GAP,
    );
    let mut inside = ui.panel(panel, "DMA channels", "HD63450");
    for (number, channel) in console.chips().dma.channels().iter().enumerate() {
        summary(ui, inside.cut_top(ROW_HEIGHT), number, channel);
    }
    let mut inside = ui.panel(area, "Registers", "");
    let labels = ["0", "1", "2", "3: ADPCM"].map(|name| format!("Channel {name}"));
    let chosen = ui.choices(
        take_top(&mut inside, BUTTON_HEIGHT),
        &labels,
        *state.cursor(),
    );
    inside.cut_top(ROW_HEIGHT + GAP);
    table(
        ui,
        inside,
        &registers::dma_channel(console, chosen),
        Access::Look,
        console,
        state,
    );
}

fn summary(ui: &mut Ui, mut row: Rect, number: usize, channel: &DmaChannel) {
    let [memory, device, _] = channel.addresses();
    let (from, to) = if channel.reads_device() {
        (device, memory)
    } else {
        (memory, device)
    };
    let (ink, text) = match channel.error() {
        Some(error) => (colour::BAD, error.to_string()),
        None if channel.is_active() => (
            colour::TEXT,
            format!(
                "{} {} left, from ${from:06X} to ${to:06X}",
                channel.count(),
                channel.operand_size()
            ),
        ),
        None => (colour::DIM, String::new()),
    };
    ui.cell(&mut row, 12, BLUE, &format!("  DMA {number}"));
    ui.cell(&mut row, 9, ink, dma_state(channel));
    ui.text(row, ink, &text);
}
