//! Input scripts: timed presses as a person writes them. docs/playing.md has the language.

use x4k_cart::{decode_text, printable};
use x4k_io::{Key, MouseButtons, Pad};

use crate::{Input, InputTrack};

const MAX_BYTES: usize = 4 << 20;
const MAX_INPUTS: usize = 2_000_000;
const MAX_FRAMES: u64 = 100_000_000;
/// A tap is this many frames down, then as many up.
const TAP_FRAMES: u64 = 3;
/// The default mode's rate, for times given in seconds.
const FRAMES_PER_SECOND: f64 = 54.665;

const COMMANDS: &str = "wait, at, tap, hold, press, release, type, point and click";
const BUTTONS: &str = "up, down, left, right, a, b, start, select (`2:a` for the second pad), \
    key:NAME, mouse:left and mouse:right";

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {}", printable(.message))]
pub struct ScriptError {
    pub line: usize,
    pub message: String,
}

/// Frames count from 0.
pub fn parse_script(file: &[u8]) -> Result<InputTrack, ScriptError> {
    if file.len() > MAX_BYTES {
        return Err(ScriptError {
            line: 1,
            message: "the script is over the limit of 4 MiB".into(),
        });
    }
    let mut script = Script::default();
    for (line, text) in (1..).zip(decode_text(file).lines()) {
        let code = text
            .split('#')
            .next()
            .unwrap_or_default()
            .to_ascii_lowercase();
        let words: Vec<&str> = code.split_whitespace().collect();
        script
            .command(&words)
            .map_err(|message| ScriptError { line, message })?;
    }
    Ok(script.track)
}

#[derive(Clone, Copy)]
enum Button {
    Pad(u8, Pad),
    Key(Key),
    Mouse(MouseButtons),
}

#[derive(Default)]
struct Script {
    track: InputTrack,
    inputs: usize,
    pads: [Pad; 2],
    mouse: MouseButtons,
}

impl Script {
    fn command(&mut self, words: &[&str]) -> Result<(), String> {
        match *words {
            [] => Ok(()),
            ["wait", time] => self.wait(duration(time)?),
            ["at", time] => {
                let now = self.track.end();
                let past = || format!("the script has already reached frame {now}");
                self.wait(duration(time)?.checked_sub(now).ok_or_else(past)?)
            }
            ["tap", ref names @ .., "times", count] => {
                let buttons = buttons(names)?;
                (0..number::<u32>(count)?).try_for_each(|_| self.tap(&buttons))
            }
            ["tap", ref names @ ..] => self.tap(&buttons(names)?),
            ["hold", ref names @ .., "for", time] => self.hold(&buttons(names)?, duration(time)?),
            ["press", ref names @ ..] => self.set(&buttons(names)?, true),
            ["release", ref names @ ..] => self.set(&buttons(names)?, false),
            ["type", ref text @ ..] if !text.is_empty() => text
                .join(" ")
                .chars()
                .try_for_each(|letter| self.tap(&[typed(letter)?])),
            ["point", x, y] => self.push(Input::Pointer {
                x: number(x)?,
                y: number(y)?,
            }),
            ["click", x, y] => {
                self.command(&["point", x, y])?;
                self.wait(2 * TAP_FRAMES)?;
                self.tap(&[Button::Mouse(MouseButtons::LEFT)])
            }
            [verb @ ("wait" | "at"), ..] => Err(format!("write `{verb} 60` or `{verb} 1.5s`")),
            ["hold", ..] => Err("say how long, as in `hold right a for 30`".into()),
            ["type", ..] => Err("say what, as in `type hello`".into()),
            [verb @ ("point" | "click"), ..] => {
                Err(format!("give x and y, as in `{verb} 192 128`"))
            }
            [other, ..] => Err(format!("`{other}` is not a command; there are {COMMANDS}")),
        }
    }

    fn wait(&mut self, frames: u64) -> Result<(), String> {
        let end = self.track.end().saturating_add(frames);
        if end > MAX_FRAMES {
            return Err(format!(
                "the script runs past the limit of {MAX_FRAMES} frames"
            ));
        }
        self.track.extend_to(end);
        Ok(())
    }

    fn tap(&mut self, buttons: &[Button]) -> Result<(), String> {
        self.hold(buttons, TAP_FRAMES)?;
        self.wait(TAP_FRAMES)
    }

    fn hold(&mut self, buttons: &[Button], frames: u64) -> Result<(), String> {
        self.set(buttons, true)?;
        self.wait(frames)?;
        self.set(buttons, false)
    }

    fn set(&mut self, buttons: &[Button], down: bool) -> Result<(), String> {
        buttons.iter().try_for_each(|button| {
            let input = match *button {
                Button::Pad(port, pad) => {
                    let held = &mut self.pads[usize::from(port)];
                    held.set(pad, down);
                    Input::Pad { port, held: *held }
                }
                Button::Key(key) => Input::Key { key, down },
                Button::Mouse(button) => {
                    self.mouse.set(button, down);
                    Input::MouseButtons(self.mouse)
                }
            };
            self.push(input)
        })
    }

    fn push(&mut self, input: Input) -> Result<(), String> {
        self.inputs += 1;
        if self.inputs > MAX_INPUTS {
            return Err(format!(
                "the script has more than {MAX_INPUTS} presses and releases"
            ));
        }
        self.track.push(self.track.end(), input);
        Ok(())
    }
}

fn number<T: std::str::FromStr>(word: &str) -> Result<T, String> {
    word.parse()
        .map_err(|_| format!("`{word}` is not a whole number that fits here"))
}

fn duration(word: &str) -> Result<u64, String> {
    let frames = match word.strip_suffix('s') {
        Some(seconds) => (seconds.parse::<f64>().ok())
            .filter(|seconds| *seconds >= 0.0)
            .map(|seconds| (seconds * FRAMES_PER_SECOND).round() as u64),
        None => word.parse().ok(),
    };
    frames
        .ok_or_else(|| format!("`{word}` is not a time; write frames as `60` or seconds as `1.5s`"))
}

fn buttons(names: &[&str]) -> Result<Vec<Button>, String> {
    if names.is_empty() {
        return Err(format!("name a button: {BUTTONS}"));
    }
    names.iter().map(|name| button(name)).collect()
}

fn button(word: &str) -> Result<Button, String> {
    let (device, name) = word.split_once(':').unwrap_or(("1", word));
    let flag = name.to_ascii_uppercase();
    let button = match device {
        "1" | "2" => Pad::from_name(&flag).map(|pad| Button::Pad((device == "2").into(), pad)),
        "mouse" => MouseButtons::from_name(&flag).map(Button::Mouse),
        "key" => {
            return Key::named(name).map(Button::Key).ok_or_else(|| {
                let names: Vec<&str> = Key::all().map(Key::name).collect();
                format!("there is no key `{name}`; there are {}", names.join(" "))
            });
        }
        _ => None,
    };
    button.ok_or_else(|| format!("`{word}` is not a button; there are {BUTTONS}"))
}

fn typed(letter: char) -> Result<Button, String> {
    let name = if letter == ' ' {
        "space".to_owned()
    } else {
        letter.to_string()
    };
    Key::named(&name)
        .map(Button::Key)
        .ok_or_else(|| format!("no key types `{letter}` without Shift"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn timeline(script: &str) -> Vec<(u64, Input)> {
        let track = parse_script(script.as_bytes()).unwrap();
        (0..=track.end())
            .flat_map(|frame| track.at(frame).map(move |input| (frame, input)))
            .collect()
    }

    #[test]
    fn presses_overlap_and_follow_one_another() {
        let pad = Input::pad;
        assert_eq!(
            timeline("wait 10\npress a # fire\nhold right for 1s\nat 100\ntap 2:start\nrelease a"),
            [
                (10, pad(Pad::A)),
                (10, pad(Pad::A | Pad::RIGHT)),
                (65, pad(Pad::A)),
                (
                    100,
                    Input::Pad {
                        port: 1,
                        held: Pad::START
                    }
                ),
                (
                    103,
                    Input::Pad {
                        port: 1,
                        held: Pad::empty()
                    }
                ),
                (106, pad(Pad::empty())),
            ]
        );
    }

    #[test]
    fn shorthands_mean_their_long_forms() {
        assert_eq!(
            timeline("type a 1"),
            timeline("tap key:a\ntap key:space\ntap key:1")
        );
        assert_eq!(timeline("tap b times 2"), timeline("tap b\ntap b"));
        assert_eq!(
            timeline("click 3 4"),
            timeline("point 3 4\nwait 6\ntap mouse:left")
        );
        assert_eq!(
            timeline("\u{feff}TAP\tA \r\n\r\nWait 2\r\ntap b"),
            timeline("tap a\nwait 2\ntap b")
        );
    }

    #[test]
    fn mistakes_are_named_by_line() {
        for (script, message) in [
            ("\njump", "line 2: `jump` is not a command"),
            ("tap c", "line 1: `c` is not a button"),
            (
                "wait 9\nat 3",
                "line 2: the script has already reached frame 9",
            ),
            ("wait -1s", "line 1: `-1s` is not a time"),
            ("wait 1e30s", "line 1: the script runs past the limit"),
            ("tap a times 4000000000", "line 1: the script has more than"),
            ("hold a 30", "line 1: say how long"),
        ] {
            let error = parse_script(script.as_bytes()).unwrap_err().to_string();
            assert!(error.starts_with(message), "{error}");
        }
    }
}
