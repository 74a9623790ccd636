//! Takes the figures of docs/performance.md: the console, builds of games and live play.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use x4k_tests::{gcc, shared};
use xshell::{Cmd, Shell, cmd};

use super::snapshot_time;
use super::usage::{Usage, median};
use crate::tools::{need_packages, release_command, shell};

const FRAME_RATE: f64 = 54.665;

pub fn print() -> Result<()> {
    ensure!(
        shared("scenes").is_dir(),
        "the bench scene and MAME's harness are in ../shared/scenes, which is missing"
    );
    need_packages("gcc-m68k-linux-gnu mame time xvfb pulseaudio libasound2-plugins")?;
    let shell = shell()?;
    let x4k = release_command(&shell)?;
    let scratch = shell.create_temp_dir()?;
    let work = scratch.path();
    shell.set_var("X4K_HOME", work.join("home"));

    console(&shell, &x4k, work)?;
    cmd!(shell, "cargo bench --locked -p x4k-cpu").run()?;
    snapshot_time::print()?;
    for game in ["fifteen", "stretori", "rensa", "kotoba", "tsh"] {
        let build = cmd!(shell, "{x4k} build games/{game} --quick -o {work}/game.x4k");
        print_times(&format!("Quick build of {game}"), build)?;
    }
    live_play(&shell, &x4k, work)
}

fn console(shell: &Shell, x4k: &Path, work: &Path) -> Result<()> {
    let scenes = shared("scenes");
    let elf = work.join("bench.elf");
    fs::write(
        &elf,
        gcc(
            &scenes,
            &["-mstrict-align", "-Os", "-I.", "-Tscene.ld", "bench.c"],
        ),
    )?;
    let mut rate = 0.0;
    for (name, target) in [("tsh", Path::new("tsh")), ("bench", &elf)] {
        for frames in [3000, 30_000] {
            let bench = cmd!(shell, "{x4k} bench {target} --frames").arg(frames.to_string());
            let usage = Usage::of(shell, bench)?;
            rate = f64::from(frames) / usage.cpu_seconds;
            println!(
                "{name:6} {frames:6} frames: {rate:5.0} frames a CPU-second, {:5.1} times real time, {:4.1} MB",
                rate / FRAME_RATE,
                usage.peak_megabytes
            );
        }
    }
    let report = cmd!(shell, "{scenes}/run-mame bench --speed").read()?;
    let mame: f64 = (report.split_whitespace().rev())
        .find_map(|word| word.parse().ok())
        .with_context(|| format!("MAME's harness reported {report:?}"))?;
    println!(
        "MAME: {mame:.0} frames a CPU-second; x4k is {:.1} times as fast",
        rate / mame
    );
    Ok(())
}

fn print_times(name: &str, command: Cmd) -> Result<()> {
    let mut times = Vec::new();
    for _ in 0..100 {
        let start = Instant::now();
        command.output()?;
        times.push(start.elapsed().as_secs_f64() * 1000.0);
    }
    let fastest = times.iter().copied().fold(f64::MAX, f64::min);
    println!(
        "{name:24} fastest {fastest:3.0} ms, median {:3.0}",
        median(times)
    );
    Ok(())
}

/// Plays with a display and a sound device of our own, which takes sound at its real pace.
fn live_play(shell: &Shell, x4k: &Path, work: &Path) -> Result<()> {
    let (number, socket) = (work.join("display"), work.join("sound"));
    let xvfb = cmd!(
        shell,
        "Xvfb -displayfd 1 -noreset -nolisten tcp -screen 0 1920x1080x24"
    );
    let display = Server::start(Command::from(xvfb).stdout(File::create(&number)?))?;
    let listen = format!(
        "module-native-protocol-unix socket={} auth-anonymous=1",
        socket.display()
    );
    let pulseaudio = cmd!(
        shell,
        "pulseaudio -n --daemonize=no --exit-idle-time=-1 --use-pid-file=no"
    )
    .args([
        "-L",
        &listen,
        "-L",
        "module-null-sink rate=48000 norewinds=1",
    ])
    .envs([("HOME", work), ("XDG_RUNTIME_DIR", work)]);
    let _sound = Server::start(&mut pulseaudio.into())?;
    let start = Instant::now();
    while !(socket.exists() && fs::read(&number)?.ends_with(b"\n")) {
        ensure!(
            start.elapsed().as_secs() < 30,
            "Xvfb or PulseAudio did not start"
        );
        sleep(Duration::from_millis(100));
    }
    shell.write_file(work.join("alsa.conf"), "pcm.!default { type pulse }")?;
    shell.set_var("ALSA_CONFIG_PATH", work.join("alsa.conf"));
    shell.set_var("PULSE_SERVER", format!("unix:{}", socket.display()));
    shell.set_var("DISPLAY", format!(":{}", shell.read_file(number)?.trim()));

    print_times(
        "Start, one frame, end",
        cmd!(shell, "{x4k} run tsh --frames 1"),
    )?;
    let before = display.cpu_seconds()?;
    // Long enough to fill the two minutes that rewinding keeps.
    let usage = Usage::of(shell, cmd!(shell, "{x4k} run tsh --frames 7100"))?;
    println!(
        "Live play for {:.0} s: {:.1}% of one core, {:.0} MB; Xvfb took {:.1}% more",
        usage.wall_seconds,
        100.0 * usage.cpu_seconds / usage.wall_seconds,
        usage.peak_megabytes,
        100.0 * (display.cpu_seconds()? - before) / usage.wall_seconds
    );
    Ok(())
}

/// A process that ends when this is dropped.
struct Server(Child);

impl Server {
    fn start(command: &mut Command) -> Result<Self> {
        Ok(Self(command.stderr(Stdio::null()).spawn()?))
    }

    fn cpu_seconds(&self) -> Result<f64> {
        let statistics = fs::read_to_string(format!("/proc/{}/stat", self.0.id()))?;
        // User and system time, which Linux gives in hundredths of a second.
        let ticks = statistics.split(' ').skip(13).take(2);
        Ok(ticks.map(str::parse::<f64>).sum::<Result<f64, _>>()? / 100.0)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Unlike `Child::kill`, this lets it remove its socket.
        _ = Command::new("kill").arg(self.0.id().to_string()).status();
        _ = self.0.wait();
    }
}
