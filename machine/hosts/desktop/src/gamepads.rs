//! Gamepads, which may come and go.

use gilrs::{Axis, EventType, GamepadId, Gilrs};
use x4k_console::Pad;
use x4k_player::{Button, GamepadEvent};

/// How far a stick must lean to count.
const LEAN: f32 = 0.45;

fn button_of(button: gilrs::Button) -> Option<Button> {
    Button::named(&format!("{button:?}")).ok()
}

pub struct Gamepads {
    /// Absent where the system offers no gamepads.
    library: Option<Gilrs>,
    ports: [Option<GamepadId>; 2],
}

impl Gamepads {
    pub fn open() -> Self {
        Self {
            library: Gilrs::new().ok(),
            ports: [None; 2],
        }
    }

    pub fn take_events(&mut self) -> Vec<GamepadEvent> {
        let Some(library) = &mut self.library else {
            return Vec::new();
        };
        let raw: Vec<_> = std::iter::from_fn(|| library.next_event()).collect();
        for (id, _) in library.gamepads() {
            if !self.ports.contains(&Some(id))
                && let Some(free) = self.ports.iter_mut().find(|port| port.is_none())
            {
                *free = Some(id);
            }
        }
        raw.into_iter()
            .filter_map(|event| self.translate(event.id, event.event))
            .collect()
    }

    fn translate(&mut self, id: GamepadId, event: EventType) -> Option<GamepadEvent> {
        let port = self.ports.iter().position(|port| *port == Some(id))?;
        let stick = |lean: f32, low: Pad, high: Pad| {
            let held = [(lean < -LEAN, low), (lean > LEAN, high)]
                .into_iter()
                .filter(|(leans, _)| *leans);
            GamepadEvent::Stick {
                port,
                axis: low | high,
                held: held.map(|(_, way)| way).collect(),
            }
        };
        Some(match event {
            EventType::ButtonPressed(button, _) => GamepadEvent::Button {
                port,
                button: button_of(button)?,
                down: true,
            },
            EventType::ButtonReleased(button, _) => GamepadEvent::Button {
                port,
                button: button_of(button)?,
                down: false,
            },
            EventType::AxisChanged(Axis::LeftStickX, lean, _) => stick(lean, Pad::LEFT, Pad::RIGHT),
            EventType::AxisChanged(Axis::LeftStickY, lean, _) => stick(lean, Pad::DOWN, Pad::UP),
            EventType::Disconnected => {
                self.ports[port] = None;
                GamepadEvent::Unplugged { port }
            }
            _ => return None,
        })
    }
}
