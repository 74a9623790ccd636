//! Gamepads, which may come and go.

use gilrs::{Axis, EventType, GamepadId, Gilrs};
use x4k_console::Pad;
use x4k_player::{Button, GamepadEvent};

/// How far a stick must lean to count.
const LEAN: f32 = 0.45;
/// Each way of a D-pad, towards the low end of its axis and then the high.
const WAYS: [[gilrs::Button; 2]; 2] = [
    [gilrs::Button::DPadLeft, gilrs::Button::DPadRight],
    [gilrs::Button::DPadUp, gilrs::Button::DPadDown],
];

/// A button as gilrs reports it.
#[derive(Clone, Copy)]
struct Reported {
    button: gilrs::Button,
    /// The system's number for it.
    code: u32,
    /// The pad has no opposite of this button.
    is_unpaired: bool,
}

impl Reported {
    fn named(self) -> Button {
        Button::named(&format!("{:?}", self.button)).unwrap_or(Button::Numbered(self.code as u16))
    }

    /// Many pads have an axis for each pair of ways (`dpup:-a1,dpdown:+a1`). gilrs drops the signs,
    /// keeps one of the two buttons, and gives it the whole axis, from 0 to 1.
    fn shared_axis(self) -> Option<[Button; 2]> {
        let ways = WAYS
            .into_iter()
            .find(|ways| ways.contains(&self.button) && self.is_unpaired)?;
        Some(ways.map(|button| Self { button, ..self }.named()))
    }
}

/// One gamepad's events, in the player's terms.
#[derive(Default)]
struct Translator {
    port: usize,
    /// The ways that are held on shared axes, which report far more often than they change.
    held: Vec<Button>,
}

impl Translator {
    fn button(&self, reported: Reported, down: bool) -> Vec<GamepadEvent> {
        let (port, button) = (self.port, reported.named());
        Vec::from_iter(
            (reported.shared_axis().is_none()).then_some(GamepadEvent::Button {
                port,
                button,
                down,
            }),
        )
    }

    fn button_value(&mut self, reported: Reported, value: f32) -> Vec<GamepadEvent> {
        let (port, lean) = (self.port, value * 2.0 - 1.0);
        let ways = reported
            .shared_axis()
            .into_iter()
            .flatten()
            .zip([lean < -LEAN, lean > LEAN]);
        let changes = ways.filter(|(button, down)| {
            let was_down = self.held.extract_if(.., |held| held == button).count() > 0;
            self.held.extend(down.then_some(button));
            was_down != *down
        });
        changes
            .map(|(button, down)| GamepadEvent::Button { port, button, down })
            .collect()
    }

    fn stick(&self, lean: f32, low: Pad, high: Pad) -> Vec<GamepadEvent> {
        let ways = [(lean < -LEAN, low), (lean > LEAN, high)].into_iter();
        let held = ways
            .filter(|(leans, _)| *leans)
            .map(|(_, way)| way)
            .collect();
        vec![GamepadEvent::Stick {
            port: self.port,
            axis: low | high,
            held,
        }]
    }
}

pub struct Gamepads {
    /// Absent where the system offers no gamepads.
    library: Option<Gilrs>,
    ports: [Option<(GamepadId, Translator)>; 2],
}

impl Gamepads {
    pub fn open() -> Self {
        Self {
            library: Gilrs::new().ok(),
            ports: [None, None],
        }
    }

    fn port_of(&self, id: GamepadId) -> Option<usize> {
        (self.ports.iter()).position(|port| port.as_ref().is_some_and(|(own, _)| *own == id))
    }

    pub fn take_events(&mut self) -> Vec<GamepadEvent> {
        let Some(library) = &mut self.library else {
            return Vec::new();
        };
        let raw: Vec<_> = std::iter::from_fn(|| library.next_event()).collect();
        for id in Vec::from_iter(library.gamepads().map(|(id, _)| id)) {
            if let (None, Some(port)) = (
                self.port_of(id),
                self.ports.iter().position(Option::is_none),
            ) {
                self.ports[port] = Some((
                    id,
                    Translator {
                        port,
                        ..Translator::default()
                    },
                ));
            }
        }
        (raw.into_iter()
            .filter_map(|event| self.translate(event.id, event.event)))
        .flatten()
        .collect()
    }

    fn translate(&mut self, id: GamepadId, event: EventType) -> Option<Vec<GamepadEvent>> {
        let (port, gamepad) = (self.port_of(id)?, self.library.as_ref()?.gamepad(id));
        let reported = |button, code: gilrs::ev::Code| {
            let mut pair = WAYS
                .into_iter()
                .filter(|ways| ways.contains(&button))
                .flatten();
            let is_unpaired = pair.all(|way| gamepad.button_code(way).is_some() == (way == button));
            Reported {
                button,
                code: code.into_u32(),
                is_unpaired,
            }
        };
        let (_, translator) = self.ports[port].as_mut()?;
        Some(match event {
            EventType::ButtonPressed(button, code) => {
                translator.button(reported(button, code), true)
            }
            EventType::ButtonReleased(button, code) => {
                translator.button(reported(button, code), false)
            }
            EventType::ButtonChanged(button, value, code) => {
                translator.button_value(reported(button, code), value)
            }
            EventType::AxisChanged(Axis::LeftStickX, lean, _) => {
                translator.stick(lean, Pad::LEFT, Pad::RIGHT)
            }
            EventType::AxisChanged(Axis::LeftStickY, lean, _) => {
                translator.stick(lean, Pad::DOWN, Pad::UP)
            }
            EventType::Disconnected => {
                self.ports[port] = None;
                vec![GamepadEvent::Unplugged { port }]
            }
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changes(events: Vec<GamepadEvent>) -> Vec<(Button, bool)> {
        let change = |event| match event {
            GamepadEvent::Button { button, down, .. } => (button, down),
            other => panic!("{other:?}"),
        };
        events.into_iter().map(change).collect()
    }

    #[test]
    fn a_d_pad_on_half_axes_gives_all_four_ways() {
        for (kept, low, high) in [
            (gilrs::Button::DPadUp, Button::DPadUp, Button::DPadDown),
            (
                gilrs::Button::DPadRight,
                Button::DPadLeft,
                Button::DPadRight,
            ),
        ] {
            let (mut pad, reported) = (
                Translator::default(),
                Reported {
                    button: kept,
                    code: 1,
                    is_unpaired: true,
                },
            );
            let seen = [0.44, 0.0, 0.05, 0.5, 1.0, 0.0]
                .map(|value| changes(pad.button_value(reported, value)));
            let expected: [&[_]; 6] = [
                &[],
                &[(low, true)],
                &[],
                &[(low, false)],
                &[(high, true)],
                &[(low, true), (high, false)],
            ];
            assert_eq!(seen, expected);
            // gilrs takes the high end for a press of the button that it kept.
            assert!(pad.button(reported, true).is_empty());
        }
    }

    #[test]
    fn other_buttons_are_as_reported_and_unlisted_ones_have_numbers() {
        for (button, expected) in [
            (gilrs::Button::DPadUp, Button::DPadUp),
            (gilrs::Button::Unknown, Button::Numbered(0x120)),
            (gilrs::Button::C, Button::Numbered(0x120)),
        ] {
            let (mut pad, reported) = (
                Translator::default(),
                Reported {
                    button,
                    code: 0x1_0120,
                    is_unpaired: false,
                },
            );
            assert_eq!(changes(pad.button(reported, true)), [(expected, true)]);
            assert!(pad.button_value(reported, 0.0).is_empty());
        }
    }
}
