//! A private X server, with hands for the real window and eyes on it.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use image::{Rgb, RgbImage};

use crate::Desk;

/// Only a bound on a hang: nothing here is timed.
const PATIENCE: Duration = Duration::from_secs(90);

/// Ended when dropped.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Process {
    /// Ctrl-C, or a test's polite way to end Xvfb.
    pub fn interrupt(&mut self) -> Option<i32> {
        Command::new("kill")
            .args(["-INT", &self.0.id().to_string()])
            .status()
            .unwrap();
        self.status()
    }

    pub fn status(&mut self) -> Option<i32> {
        eventually("the process ends", || self.0.try_wait().unwrap()).code()
    }
}

pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(result) = attempt() {
            return result;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(30));
    }
}

/// An X server of our own.
pub struct Display {
    pub server: Process,
    pub name: String,
}

impl Drop for Display {
    /// A server that is killed leaves its socket behind.
    fn drop(&mut self) {
        if let Ok(None) = self.server.0.try_wait() {
            self.server.interrupt();
        }
    }
}

impl Display {
    /// A later `-screen` among the options replaces the usual one.
    pub fn start(options: &str) -> Self {
        let mut server = Command::new("Xvfb");
        server.args("-displayfd 1 -noreset -nolisten tcp -screen 0 2400x1600x24".split(' '));
        let server = server
            .args(options.split_whitespace())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut server = Process(server.spawn().expect("Xvfb is installed"));
        let mut lines = BufReader::new(server.0.stdout.take().unwrap()).lines();
        let name = format!(":{}", lines.next().unwrap().unwrap());
        Self { server, name }
    }

    /// Runs one of X's tools, and returns its output. The command is split at spaces.
    pub fn run(&self, command: &str) -> Vec<u8> {
        let mut words = command.split(' ');
        let mut command = Command::new(words.next().unwrap());
        command
            .args(words)
            .env("DISPLAY", &self.name)
            .output()
            .unwrap()
            .stdout
    }

    /// With no sound device, whatever the machine has.
    pub fn x4k(&self, desk: &Desk, arguments: &str) -> Command {
        desk.write("no-sound.conf", "");
        let mut x4k = desk.command(arguments);
        x4k.env("DISPLAY", &self.name)
            .env("ALSA_CONFIG_PATH", desk.path("no-sound.conf"))
            .env("XMODIFIERS", "@im=absent")
            .env(
                "PULSE_SERVER",
                format!("unix:{}", desk.path("no-server").display()),
            );
        x4k
    }
}

/// `x4k`, running in a window.
pub struct Screen {
    pub x4k: Process,
    pub display: Display,
    window: String,
    lines: Receiver<String>,
}

impl Screen {
    pub fn open(desk: &Desk, arguments: &str) -> Self {
        Self::open_on(Display::start(""), desk, arguments)
    }

    pub fn open_on(display: Display, desk: &Desk, arguments: &str) -> Self {
        let mut screen = Self::open_unread(display, desk, arguments);
        screen.start_reading();
        screen
    }

    /// Nothing reads its standard output.
    pub fn open_unread(display: Display, desk: &Desk, arguments: &str) -> Self {
        let x4k = display.x4k(desk, arguments).stdout(Stdio::piped()).spawn();
        let mut screen = Self {
            x4k: Process(x4k.unwrap()),
            display,
            window: String::new(),
            lines: mpsc::channel().1,
        };
        screen.focus("x4k");
        screen
    }

    pub fn start_reading(&mut self) {
        let stdout = BufReader::new(self.x4k.0.stdout.take().unwrap());
        let sender;
        (sender, self.lines) = mpsc::channel();
        std::thread::spawn(move || {
            (stdout.lines().map_while(Result::ok)).try_for_each(|line| sender.send(line))
        });
    }

    /// Its left and right edges.
    pub fn edges(&self) -> (i32, i32) {
        let text = self.xdotool("getwindowgeometry --shell WINDOW");
        let field = |name| {
            text.lines()
                .find_map(|line| line.strip_prefix(name))
                .unwrap()
                .parse::<i32>()
                .unwrap()
        };
        (field("X="), field("X=") + field("WIDTH="))
    }

    /// Turns to the window whose title matches.
    pub fn focus(&mut self, title: &str) {
        self.window = eventually("the window opens", || {
            assert!(self.x4k.0.try_wait().unwrap().is_none(), "x4k has ended");
            self.xdotool(&format!("search --onlyvisible --name {title}"))
                .lines()
                .next()
                .map(str::to_owned)
        });
        self.xdotool("windowraise WINDOW windowfocus --sync WINDOW");
    }

    /// `WINDOW` stands for the window's id.
    pub fn xdotool(&self, arguments: &str) -> String {
        let arguments = arguments.replace("WINDOW", &self.window);
        String::from_utf8(self.display.run(&format!("xdotool {arguments}"))).unwrap()
    }

    pub fn keys(&self, keys: &str) {
        self.xdotool(&format!("key --delay 80 {keys}"));
    }

    pub fn click(&self, x: u32, y: u32) {
        self.xdotool(&format!("mousemove --window WINDOW {x} {y} click 1"));
    }

    /// The next number that the program traces.
    pub fn trace(&self) -> u32 {
        u32::from_str_radix(
            &self
                .lines
                .recv_timeout(PATIENCE)
                .expect("the program traces"),
            16,
        )
        .unwrap()
    }

    /// Closes the pipe, once the program has traced again.
    pub fn stop_reading(&mut self) {
        self.lines = mpsc::channel().1;
    }

    /// Passes over traces up to the first that is wanted.
    pub fn trace_where(&self, what: &str, wanted: impl Fn(u32) -> bool) -> u32 {
        let start = Instant::now();
        let mut traces =
            std::iter::repeat_with(|| self.trace()).take_while(|_| start.elapsed() < PATIENCE);
        traces
            .find(|&value| wanted(value))
            .unwrap_or_else(|| panic!("gave up waiting until {what}"))
    }

    /// What the window shows. With `X4K_TEST_PICTURES` naming a folder, it is kept there as `name`.
    pub fn look(&self, name: &str) -> RgbImage {
        let dump = self
            .display
            .run(&format!("xwd -silent -id {}", self.window));
        let field = |index: usize| u32::from_be_bytes(dump[index * 4..][..4].try_into().unwrap());
        let (pixels, row_bytes, pixel_bytes) =
            (field(0) + field(19) * 12, field(12), field(11) / 8);
        let image = RgbImage::from_fn(field(4), field(5), |x, y| {
            let at = (pixels + y * row_bytes + x * pixel_bytes) as usize;
            let pixel =
                u32::from_le_bytes([0, 1, 2, 3].map(|byte| *dump.get(at + byte).unwrap_or(&0)));
            // The top eight bits under each colour's mask.
            Rgb([14, 15, 16].map(|mask| (pixel >> (24 - field(mask).leading_zeros())) as u8))
        });
        x4k_tests::pictures::keep(&image, name);
        image
    }

    pub fn look_until(&self, what: &str, wanted: impl Fn(&RgbImage) -> bool) -> RgbImage {
        eventually(what, || Some(self.look(what)).filter(&wanted))
    }
}
