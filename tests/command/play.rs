//! `x4k play` and `x4k audio-devices`, to a file and to a real sound server.

use std::io::Cursor;

use crate::Desk;

/// A steady A4 for ever.
const DRONE: &str = "@sine v15 L a1&";

fn rising_crossings(wave: &[i16]) -> usize {
    wave.windows(2)
        .filter(|pair| pair[0] < 0 && pair[1] >= 0)
        .count()
}

fn left_of_wav(desk: &Desk) -> Vec<i16> {
    let mut wav = hound::WavReader::new(Cursor::new(desk.read("tune.wav"))).unwrap();
    assert_eq!((wav.spec().sample_rate, wav.spec().channels), (62_500, 2));
    wav.samples().step_by(2).map(Result::unwrap).collect()
}

#[test]
fn a_recorded_a4_is_at_440_hertz() {
    let desk = Desk::default();
    desk.write("tune.mml", DRONE)
        .succeed("play tune.mml --wav tune.wav --seconds 6");
    let wave = left_of_wav(&desk);
    assert_eq!(wave.len(), 6 * 62_500);
    assert!(rising_crossings(&wave[62_500..]).abs_diff(5 * 440) <= 2);
}

#[test]
fn a_loop_is_recorded_once_and_an_ending_until_it_has_died_away() {
    let desk = Desk::default();
    let summary = (desk.write("tune.mml", "t240 A: c1 L d1 e2 B: c8"))
        .succeed("play tune.mml --wav tune.wav");
    assert!(
        summary.starts_with("A: 1 bar, then a loop of 1 bar and 96/192\nB: 24/192 of a bar\n2.5 s")
    );
    assert_eq!(left_of_wav(&desk).len(), 156_250);

    desk.write("tune.mml", "@bell c8")
        .succeed("play tune.mml --wav tune.wav");
    let wave = left_of_wav(&desk);
    assert!((62_500..5 * 62_500).contains(&wave.len()));
    assert!(wave.ends_with(&[0; 1000]));
}

#[test]
fn clipping_is_pointed_out_once() {
    let desk = Desk::default();
    let ran = desk
        .write("tune.mml", "ABCDEFGH: v15 @sine r2 o1 c")
        .run("play tune.mml --wav tune.wav");
    assert_eq!(
        ran.stderr.matches("the sound clips at 1.").count(),
        1,
        "{}",
        ran.stderr
    );
}

#[test]
fn a_mistake_is_placed_and_leaves_the_old_recording() {
    let desk = Desk::default();
    desk.write("tune.mml", "cde\nf x").write("tune.wav", "old");
    let message = desk.fail("play tune.mml --wav tune.wav");
    assert!(
        message.contains("tune.mml") && message.contains("line 2, column 3"),
        "{message}"
    );
    assert_eq!(desk.read("tune.wav"), b"old");
}

#[test]
fn an_impossibly_long_recording_is_refused_unless_it_is_cut_short() {
    let desk = Desk::default();
    desk.write("tune.mml", "[[[[c1]255]255]255]255")
        .write("tune.wav", "old");
    let message = desk.fail("play tune.mml --wav tune.wav");
    assert!(
        message.contains("lasts 2349029 hours") && message.contains("--seconds"),
        "{message}"
    );
    assert_eq!(desk.read("tune.wav"), b"old");
    desk.succeed("play tune.mml --wav tune.wav --seconds 0.1");
}

#[test]
fn mxdrv_s_dialect_is_chosen_by_the_ending_or_an_option() {
    let (desk, chord) = (Desk::default(), "A t120 o4 c1\nB o4 e1\nC o4 g1\n");
    desk.write("tune.mml", chord).write("TUNE.MUS", chord);
    assert!(
        desk.fail("play tune.mml --wav tune.wav")
            .contains("--dialect mxdrv")
    );
    for tune in ["TUNE.MUS", "tune.mml --dialect mxdrv"] {
        let summary = desk.succeed(&format!("play {tune} --wav tune.wav --seconds 0.1"));
        assert!(
            summary.starts_with("A: 1 bar\nB: 1 bar\nC: 1 bar\n2.0 s"),
            "{summary}"
        );
    }
}

#[test]
fn a_wav_file_plays_alone_or_as_a_drum_and_is_never_overwritten() {
    let desk = Desk::default();
    let file = x4k_tests::samples::wav(48_000, 0.5, |time| {
        0.5 * (std::f64::consts::TAU * 440.0 * time).sin()
    });
    desk.write("a.wav", &file)
        .write("tune.mml", "@1 = \"a.wav\" P: @1 c32");
    for played in ["a.wav", "tune.mml"] {
        desk.succeed(&format!("play {played} --wav tune.wav"));
        assert!(rising_crossings(&left_of_wav(&desk)[6250..31_250]).abs_diff(176) <= 1);
        desk.fail(&format!("play {played} --wav a.wav"));
        assert_eq!(desk.read("a.wav"), file);
    }
}

#[cfg(target_os = "linux")]
mod through_pulseaudio {
    use std::f64::consts::TAU;
    use std::fs::File;
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};
    use std::time::{Duration, Instant};

    use super::{DRONE, rising_crossings};
    use crate::screen::{Process, eventually};
    use crate::{Desk, Ran};

    const RATE: usize = 48_000;
    const ALSA_CONFIGURATION: &str = r#"
        pcm.!default { type pulse }
        pcm.desk { type pulse hint.description "Desk speaker" }
    "#;

    /// A desk whose only sound device is a private server's null sink, once that is started.
    struct Room(Desk);

    impl Room {
        fn new() -> Self {
            let desk = Desk::default();
            desk.write("tune.mml", DRONE)
                .write("alsa.conf", ALSA_CONFIGURATION);
            Self(desk)
        }

        fn wire(&self, mut command: Command) -> Command {
            command
                .env(
                    "PULSE_SERVER",
                    format!("unix:{}", self.0.path("socket").display()),
                )
                .env("ALSA_CONFIG_PATH", self.0.path("alsa.conf"))
                .env("HOME", self.0.path(""))
                .env("XDG_RUNTIME_DIR", self.0.path(""));
            command
        }

        fn x4k(&self, arguments: &str) -> Command {
            let mut command = self.wire(self.0.command(arguments));
            command.stdout(Stdio::piped()).stderr(Stdio::piped());
            command
        }

        fn run(&self, arguments: &str) -> Ran {
            self.x4k(arguments).output().unwrap().into()
        }

        fn start_server(&self) -> Process {
            let socket = self.0.path("socket");
            let server = (self.wire(Command::new("pulseaudio")))
                .args([
                    "-n",
                    "--daemonize=no",
                    "--exit-idle-time=-1",
                    "--use-pid-file=no",
                    "-L",
                ])
                .arg(format!(
                    "module-null-sink sink_name=t rate={RATE} norewinds=1"
                ))
                .arg("-L")
                .arg(format!(
                    "module-native-protocol-unix socket={} auth-anonymous=1",
                    socket.display()
                ))
                .stderr(Stdio::null())
                .spawn();
            let server = Process(server.expect("pulseaudio is installed"));
            eventually("the server listens", || socket.exists().then_some(()));
            server
        }

        fn start_recording(&self) -> Process {
            let recorder = (self.wire(Command::new("parec")))
                .args([
                    "-d",
                    "t.monitor",
                    "--format=s16le",
                    "--channels=1",
                    "--latency-msec=50",
                ])
                .arg(format!("--rate={RATE}"))
                .stdout(File::create(self.0.path("heard")).unwrap())
                .spawn();
            let recorder = Process(recorder.expect("pulseaudio-utils is installed"));
            eventually("the recording starts", || self.0.read("heard").pop());
            recorder
        }

        /// From the first sound to the last.
        fn heard(&self) -> Vec<i16> {
            let bytes = self.0.read("heard");
            let wave = Vec::from_iter(bytes.as_chunks().0.iter().copied().map(i16::from_le_bytes));
            let first = wave.iter().position(|&level| level != 0).unwrap_or(0);
            let last = wave.iter().rposition(|&level| level != 0).unwrap_or(0);
            wave[first..last].to_vec()
        }

        /// Plays the drone, and returns what came out.
        fn listen(options: &str) -> Vec<i16> {
            let room = Self::new();
            let (_server, _recorder) = (room.start_server(), room.start_recording());
            let ran = room.run(&format!("play tune.mml {options}"));
            assert_eq!((ran.status, ran.stderr.as_str()), (Some(0), ""));
            room.heard()
        }
    }

    /// Whether a tenth of a second is a sine of 440 Hz and this peak, with no break in it.
    fn is_pure(wave: &[i16], peak: f64) -> bool {
        let factor = 2.0 * (TAU * 440.0 / RATE as f64).cos();
        let error =
            |s: &[i16]| (f64::from(s[0]) + f64::from(s[2]) - factor * f64::from(s[1])).abs();
        let highest = f64::from(*wave.iter().max().unwrap());
        wave.windows(3).all(|three| error(three) < peak / 50.0)
            && rising_crossings(wave).abs_diff(44) <= 1
            && (highest / peak - 1.0).abs() < 0.03
    }

    /// A busy machine may starve any of the three processes, so breaks are allowed here.
    #[test]
    fn a_chosen_device_plays_the_right_pitch_at_the_chosen_volume() {
        let wave = Room::listen("--seconds 3 --audio-device speaker --volume 50");
        let pure = wave
            .chunks_exact(RATE / 10)
            .filter(|tenth| is_pure(tenth, 8168.0 / 4.0));
        let pure = pure.count();
        assert!(pure >= 10, "{pure} tenths of a second were pure");
    }

    #[test]
    #[ignore = "takes five minutes, on an idle machine"]
    fn five_minutes_play_without_an_underrun() {
        let wave = Room::listen("--seconds 301");
        let tenths = Vec::from_iter(wave.chunks_exact(RATE / 10).skip(5).take(3000));
        let broken = Vec::from_iter((0..3000).filter(|&tenth| !is_pure(tenths[tenth], 8168.0)));
        assert!(
            broken.is_empty(),
            "these tenths of a second had breaks: {broken:?}"
        );
    }

    #[test]
    fn mute_is_silent() {
        assert!(Room::listen("--seconds 0.5 --mute").is_empty());
    }

    #[test]
    fn devices_are_listed_and_an_unknown_one_is_refused() {
        let room = Room::new();
        assert_eq!(
            room.run("audio-devices").stdout,
            "alsa:desk  Desk speaker\n"
        );
        let ran = room.run("play tune.mml --audio-device kazoo");
        assert_eq!(ran.status, Some(1));
        assert!(ran.stderr.contains("`kazoo`") && ran.stderr.contains("Desk speaker"));
    }

    fn assert_one_warning(ran: &Ran, about: &str) {
        assert_eq!(
            (ran.status, ran.stderr.lines().count()),
            (Some(0), 1),
            "{}",
            ran.stderr
        );
        assert!(ran.stderr.contains(about), "{}", ran.stderr);
    }

    #[test]
    fn with_no_device_there_is_one_warning_and_no_hurry() {
        let start = Instant::now();
        assert_one_warning(
            &Room::new().run("play tune.mml --seconds 1.5"),
            "no sound device",
        );
        assert!(start.elapsed() > Duration::from_millis(1400));
    }

    #[test]
    fn a_device_that_comes_late_or_comes_back_is_played_on() {
        let room = Room::new();
        let mut player = Process(room.x4k("play tune.mml").spawn().unwrap());
        let mut said = BufReader::new(player.0.stderr.take().unwrap()).lines();
        for loss in ["no sound device", "has stopped"] {
            assert!(said.any(|line| line.unwrap().contains(loss)));
            // A server that is killed leaves its socket behind.
            let _ = std::fs::remove_file(room.0.path("socket"));
            let (_server, _recorder) = (room.start_server(), room.start_recording());
            eventually("the tune is heard", || room.heard().pop());
        }
    }

    #[test]
    fn a_device_that_is_unplugged_gives_one_warning() {
        let room = Room::new();
        let (server, _recorder) = (room.start_server(), room.start_recording());
        let player = room.x4k("play tune.mml --seconds 6").spawn().unwrap();
        eventually("the tune is heard", || room.heard().pop());
        drop(server);
        assert_one_warning(&player.wait_with_output().unwrap().into(), "has stopped");
    }
}
