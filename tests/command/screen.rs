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

/// `x4k`, running in a window.
pub struct Screen {
    pub x4k: Process,
    server: Process,
    display: String,
    window: String,
    lines: Receiver<String>,
}

impl Drop for Screen {
    /// A server that is killed leaves its socket behind.
    fn drop(&mut self) {
        let _ = self.x4k.0.kill();
        self.server.interrupt();
    }
}

impl Screen {
    pub fn open(desk: &Desk, arguments: &str) -> Self {
        Self::open_on(&[], desk, arguments)
    }

    /// With further options for the X server.
    pub fn open_on(options: &[&str], desk: &Desk, arguments: &str) -> Self {
        let mut server = Command::new("Xvfb");
        server.args(options);
        server.args([
            "-displayfd",
            "1",
            "-noreset",
            "-nolisten",
            "tcp",
            "-screen",
            "0",
            "2400x1600x24",
        ]);
        let mut server = Process(
            server
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .expect("Xvfb is installed"),
        );
        let display = format!(
            ":{}",
            BufReader::new(server.0.stdout.take().unwrap())
                .lines()
                .next()
                .unwrap()
                .unwrap()
        );

        // No sound device, whatever the machine has.
        desk.write("no-sound.conf", "");
        let mut x4k = desk.command(arguments);
        x4k.env("DISPLAY", &display)
            .env("ALSA_CONFIG_PATH", desk.path("no-sound.conf"))
            .env("XMODIFIERS", "@im=absent");
        x4k.env(
            "PULSE_SERVER",
            format!("unix:{}", desk.path("no-server").display()),
        );
        let mut x4k = Process(x4k.stdout(Stdio::piped()).spawn().unwrap());
        let (sender, lines) = mpsc::channel();
        let stdout = BufReader::new(x4k.0.stdout.take().unwrap());
        std::thread::spawn(move || {
            stdout
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });

        let mut screen = Self {
            x4k,
            server,
            display,
            window: String::new(),
            lines,
        };
        screen.focus("x4k");
        screen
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
        let output = Command::new("xdotool")
            .args(arguments.split(' '))
            .env("DISPLAY", &self.display)
            .output()
            .unwrap();
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn keys(&self, keys: &str) {
        self.xdotool(&format!("key --delay 80 {keys}"));
    }

    pub fn click(&self, x: u32, y: u32) {
        self.xdotool(&format!(
            "mousemove --window WINDOW {x} {y} sleep 0.2 mousedown 1 sleep 0.4 mouseup 1"
        ));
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
        let dump = Command::new("xwd")
            .args(["-silent", "-id", &self.window])
            .env("DISPLAY", &self.display)
            .output()
            .unwrap()
            .stdout;
        let field = |index: usize| u32::from_be_bytes(dump[index * 4..][..4].try_into().unwrap());
        let (pixels, row_bytes, pixel_bytes) =
            (field(0) + field(19) * 12, field(12), field(11) / 8);
        let image = RgbImage::from_fn(field(4), field(5), |x, y| {
            let at = (pixels + y * row_bytes + x * pixel_bytes) as usize;
            Rgb([dump[at + 2], dump[at + 1], dump[at]])
        });
        x4k_tests::pictures::keep(&image, name);
        image
    }

    pub fn look_until(&self, what: &str, wanted: impl Fn(&RgbImage) -> bool) -> RgbImage {
        eventually(what, || Some(self.look(what)).filter(&wanted))
    }
}
