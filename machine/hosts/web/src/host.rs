//! Drives the player as the page commands.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use x4k_cart::envelope::Kind;
use x4k_cart::{BUDGET, Cartridge, LoadError, printable};
use x4k_console::{Console, InputTrack, Replay, Snapshot};
use x4k_human68k::{Bundle, MemoryDrive};
use x4k_player::ui::{Canvas, Rect};
use x4k_player::{
    Boot, COVER_FRAME, Capture, Hotkey, Key, Opened, Opening, Options, Output, Player, Request,
    Session, Start,
};

use crate::imports::PageStorage;
use crate::keys;
use crate::protocol::{Browser, Command, Image, Lent, Message, Surface};

/// Their encoders would not fit in the page. The desktop makes both from a replay.
const LACKING: [Hotkey; 2] = [Hotkey::Gif, Hotkey::RecordSound];

#[derive(Default)]
pub struct Host {
    cartridge: Option<Cartridge>,
    /// For an X68000 program, which the cartridge only describes.
    boot: Option<Boot>,
    player: Option<Player>,
}

impl Host {
    pub fn obey(&mut self, command: Command, file: &[u8]) -> Result<Vec<Message>> {
        let answer = self.answer(command, file)?;
        let outputs = self.player.as_mut().map(Player::take_outputs);
        let messages = outputs.into_iter().flatten().flat_map(messages_for);
        Ok(messages.chain(answer).collect())
    }

    fn cartridge(&self) -> Result<&Cartridge> {
        self.cartridge.as_ref().context("there is no cartridge")
    }

    fn start(&self) -> Result<Start> {
        Ok(match &self.boot {
            Some(boot) => Start::Boot(boot.clone(), InputTrack::default()),
            None => Start::PowerOn(self.cartridge()?.clone(), Opening::default()),
        })
    }

    fn player(&mut self) -> Result<&mut Player> {
        self.player.as_mut().context("the player is not open")
    }

    fn console(&mut self) -> Result<&Console> {
        Ok(self
            .player()?
            .session()
            .context("no game is running")?
            .console())
    }

    fn answer(&mut self, command: Command, file: &[u8]) -> Result<Option<Message>> {
        match command {
            Command::Insert => return self.insert(file, Cartridge::from_bytes).map(Some),
            Command::InsertDebug => {
                return self.insert(file, Cartridge::from_debug_bytes).map(Some);
            }
            Command::Pose => return Ok(Some(pose(self.start()?))),
            Command::Open(browser) => return Ok(Some(self.open(browser))),
            Command::Turn(now) => return self.turn(Duration::from_micros(now)).map(Some),
            Command::Draw(width, height) => return Ok(Some(draw(self.player()?, (width, height)))),
            Command::DrawInspector(width, height, cost) => {
                let player = self.player()?;
                let is_due =
                    cost.is_none_or(|it| player.is_inspector_due(Duration::from_micros(it)));
                let draw = || drawn((width, height), |canvas| player.draw_inspector(canvas));
                return Ok(is_due.then(draw));
            }
            Command::Picture => return Ok(Some(still(self.console()?))),
            Command::Snapshot => {
                return Ok(Some(download("x4s", self.console()?.snapshot().to_bytes())));
            }
            Command::Play => self.play(self.start()?)?,
            Command::Input(surface, input) => match (surface, input.event()) {
                (Surface::Game, Some(event)) => self.player()?.event(event),
                (Surface::Inspector, Some(event)) => self.player()?.inspector_event(event),
                (_, None) => {}
            },
            Command::Load => self.load(file)?,
            Command::Flush => self.player()?.flush(),
        }
        Ok(None)
    }

    fn insert(
        &mut self,
        file: &[u8],
        read: fn(&[u8]) -> Result<Cartridge, LoadError>,
    ) -> Result<Message> {
        let cartridge = if cfg!(feature = "x68000") {
            let Bundle { start, files } =
                Bundle::from_bytes(file).context("the program is damaged")?;
            let boot = Boot::new(start, Arc::new(MemoryDrive::from_iter(files)))?;
            self.boot.insert(boot).cartridge().clone()
        } else {
            read(file)?
        };
        let cartridge = self.cartridge.insert(cartridge);
        if let Some(player) = &mut self.player {
            player.take_build(Ok(Opened {
                cartridge: cartridge.clone(),
                stem: None,
            }));
        }
        let mut label = cartridge.label.clone();
        for text in [
            &mut label.title,
            &mut label.description,
            &mut label.controls,
        ] {
            *text = printable(text);
        }
        Ok(Message::Cartridge {
            label,
            stored: cartridge.program.stored_size(),
            budget: self.boot.is_none().then_some(BUDGET),
        })
    }

    fn open(&mut self, browser: Browser) -> Message {
        let options = Options {
            lacks: [&browser.lacks[..], &LACKING].concat(),
            can_quit: false,
            has_keyboard: browser.has_keyboard,
            ..Options::new(PageStorage, browser.entropy)
        };
        let settings = self.player.insert(Player::new(options, None)).settings();
        let describe = |&key: &Key| {
            (
                keys::code_of(key),
                settings.pads_of_key(key).map(|pad| pad.bits()),
            )
        };
        Message::Keys {
            keys: Key::ALL.iter().map(describe).collect(),
        }
    }

    fn play(&mut self, start: Start) -> Result<()> {
        self.player()?.play(Request {
            start,
            stem: None,
            frames: None,
            outlasts_program: true,
        });
        Ok(())
    }

    fn turn(&mut self, now: Duration) -> Result<Message> {
        let player = self.player()?;
        Ok(Message::Turned {
            due: player.turn(now).as_micros() as u64,
            inspecting: player.is_inspector_open(),
            muted: player.is_muted(),
            frame: self.console()?.frame(),
        })
    }

    fn load(&mut self, file: &[u8]) -> Result<()> {
        let start = match Kind::of(file) {
            Some(Kind::Save) => return self.player()?.load_records(file),
            Some(Kind::State) => {
                Start::State(self.resume(&Snapshot::from_bytes(file)?, InputTrack::default())?)
            }
            Some(Kind::Replay) => {
                let replay = Replay::from_bytes(file)?;
                Start::Replay(self.resume(&replay.start, replay.track)?)
            }
            _ => bail!(
                "this is not a file of records (.sav), a save state (.x4s) or a replay (.x4r)"
            ),
        };
        self.play(start)
    }

    /// A snapshot carries its own cartridge, which must not bring another game into this one's page.
    fn resume(&self, snapshot: &Snapshot, script: InputTrack) -> Result<Session> {
        let system = self.boot.as_ref().map(Boot::new_system);
        let console = Console::from_snapshot_with_host(snapshot, system.as_deref())?;
        let label = &console.cartridge().label;
        ensure!(
            label.id == self.cartridge()?.label.id,
            "this is from another game, {}",
            printable(&label.title)
        );
        Ok(Session::new(console, script))
    }
}

fn pose(start: Start) -> Message {
    let mut session = start.into_session();
    let console = session.console_mut();
    while console.frame() < COVER_FRAME && console.run_frame().is_ok() {}
    still(console)
}

/// The console's picture, placed in its true shape at its own height.
fn still(console: &Console) -> Message {
    let height = console.picture().height() as i32;
    let width = f64::from(height) * console.chips().video.timing().picture_aspect();
    placed(
        Image::of(console.picture()),
        Rect::new(0, 0, width.round() as i32, height),
    )
}

fn draw(player: &mut Player, (width, height): (usize, usize)) -> Message {
    match player.bare_picture(Rect::new(0, 0, width as i32, height as i32)) {
        Some((picture, place)) => placed(Image::of(picture), place),
        None => drawn((width, height), |canvas| player.draw(canvas)),
    }
}

fn drawn(size: (usize, usize), draw: impl FnOnce(&mut Canvas)) -> Message {
    let mut canvas = Canvas::new(size);
    draw(&mut canvas);
    placed(Image::new(canvas.pixels(), size.0), canvas.bounds())
}

fn placed(
    image: Image,
    Rect {
        x,
        y,
        width,
        height,
    }: Rect,
) -> Message {
    Message::Picture {
        image,
        place: [x, y, width, height],
    }
}

fn download(ending: &'static str, bytes: Vec<u8>) -> Message {
    Message::Download {
        ending,
        bytes: Lent(bytes),
    }
}

fn messages_for(output: Output) -> Vec<Message> {
    match output {
        Output::Frame {
            samples,
            gain,
            debug_output,
        } => {
            let sound = gain.map(|gain| {
                let scaled = |&side: &i16| f32::from(side) * (gain / 32768.0);
                let samples = Lent(samples.as_flattened().iter().map(scaled).collect());
                Message::Sound { samples }
            });
            let printed = (!debug_output.is_empty()).then_some(Message::Printed {
                bytes: Lent(debug_output),
            });
            sound.into_iter().chain(printed).collect()
        }
        Output::Warning(text) => vec![Message::Warning { text }],
        Output::ToggleFullscreen => vec![Message::Fullscreen],
        Output::Capture {
            capture: Capture::Screenshot(picture),
            ..
        } => {
            vec![Message::Screenshot {
                image: Image::of(&picture),
            }]
        }
        Output::Capture {
            capture: Capture::Replay(replay),
            ..
        } => vec![download("x4r", replay.to_bytes())],
        Output::Capture {
            capture: Capture::Source(text, ending),
            ..
        } => vec![download(ending, text.into_bytes())],
        // The player shows the rest itself, or was told that the page lacks it.
        _ => Vec::new(),
    }
}
