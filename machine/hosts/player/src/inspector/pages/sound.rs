//! The FM chip's channels, and the operators of one.

use x4k_console::Console;
use x4k_console::audio::{CHANNELS, ChannelView};
use x4k_inspect::Subject;
use x4k_settings::Key;

use crate::inspector::action::Action;
use crate::inspector::state::State;
use crate::inspector::who;
use crate::inspector::widgets::{BLUE, GAP, PANEL_TRIM, ROW_HEIGHT, Ui, take_top};
use crate::ui::{Rect, colour};

/// The top of the scales of level and of attenuation.
const FULL_SCALE: f64 = 1023.0;

pub fn draw(ui: &mut Ui, mut area: Rect, console: &Console, state: &mut State) {
    let fm = &console.chips().fm;
    let panel = take_top(&mut area, PANEL_TRIM + CHANNELS as i32 * ROW_HEIGHT + GAP);
    let inside = ui.panel(panel, "FM channels", "the bars span 96 dB");
    let rows = ui.list(inside, CHANNELS, state.cursor());
    let chosen = state.cursor().row;
    let subjects = Vec::from_iter((0..CHANNELS).map(Subject::FmChannel));
    let inquiry = state.inquiries.ask(&subjects, console, state.is_paused);
    for (number, mut row) in rows {
        let channel = fm.channel(number);
        let settings = channel.settings;
        let sides = match (settings.left, settings.right) {
            (true, true) => "both",
            (true, false) => "left",
            (false, true) => "right",
            (false, false) => "off",
        };
        let note = if channel.noise {
            "noise".to_owned()
        } else {
            channel.note_name()
        };
        let text = format!(
            "{note:6}{:7.1} Hz   algorithm {}   feedback {}   {sides}",
            channel.frequency_hz, settings.algorithm, settings.feedback
        );
        let (bit, muted) = (1 << number, state.muted);
        let (ink, bar) = if channel.keyed && muted & bit == 0 {
            (colour::TEXT, colour::GOOD)
        } else {
            (colour::DIM, colour::DIM)
        };
        ui.cell(&mut row, 4, BLUE, &format!(" {number}"));
        let is_solo = muted == !bit;
        let [mute, solo] = [muted ^ bit, if is_solo { 0 } else { !bit }].map(Action::Mute);
        if number == chosen {
            ui.on_key(Key::Enter, mute.clone());
            ui.on_shifted_key(Key::Enter, solo.clone());
        }
        let mut buttons = row.cut_left(100);
        buttons.height -= 1;
        ui.button(&mut buttons, "mute", muted & bit != 0, mute);
        ui.button(&mut buttons, "solo", is_solo, solo);
        ui.cell(&mut row, 52, ink, &text);
        who::cell(ui, &mut row.cut_right(130), inquiry, number, console);
        ui.meter(
            row.inset(4, 4),
            f64::from(channel.level()) / FULL_SCALE,
            bar,
        );
    }
    let panel = take_top(&mut area, PANEL_TRIM + who::HEIGHT);
    let mut inside = ui.panel(
        panel,
        &format!("Who played the last note of channel {chosen}?"),
        "",
    );
    who::rows(ui, &mut inside, inquiry, chosen, console);
    let title = format!("Operators of channel {chosen}");
    let inside = ui.panel(area, &title, "carriers are lit; the bars are the envelopes");
    operators(ui, inside, &fm.channel(chosen));
}

fn operators(ui: &mut Ui, mut area: Rect, channel: &ChannelView) {
    let columns = "       MUL  DT1  DT2   TL   KS   AR  D1R  D1L  D2R   RR";
    ui.line(&mut area, colour::DIM, columns);
    for (name, operator) in ["M1", "C1", "M2", "C2"].into_iter().zip(channel.operators) {
        let (mut row, settings) = (area.cut_top(ROW_HEIGHT + 5), operator.settings);
        let ink = if operator.carrier {
            colour::ACCENT
        } else {
            BLUE
        };
        ui.cell(&mut row, 5, ink, &format!(" {name}"));
        for value in [
            settings.multiple,
            settings.fine_detune,
            settings.coarse_detune,
            settings.total_level,
            settings.key_scaling,
            settings.attack_rate,
            settings.decay_rate,
            settings.sustain_level,
            settings.sustain_rate,
            settings.release_rate,
        ] {
            ui.cell(&mut row, 5, colour::TEXT, &format!("{value:5}"));
        }
        ui.cell(
            &mut row,
            12,
            colour::DIM,
            &format!("   {:?}", operator.stage),
        );
        let level = 1.0 - f64::from(operator.attenuation) / FULL_SCALE;
        ui.meter(row.inset(4, 6), level, ink);
    }
}
