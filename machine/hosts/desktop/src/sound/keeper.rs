//! Keeps a stream open on the right device, on a thread of its own, as opening one may take a second.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use anyhow::Result;
use cpal::DeviceId;
use rodio::MixerDeviceSink;

use super::devices;
use super::feed::Feed;
use crate::terminal;

const LOOK_INTERVAL: Duration = Duration::from_secs(1);

struct Stream {
    device: Option<DeviceId>,
    /// The device plays for as long as this lives.
    sink: MixerDeviceSink,
}

/// On the device with this name, or else on the default one.
fn open(wanted: Option<&str>) -> Result<(Stream, Feed)> {
    let device = devices::choose(wanted)?;
    let sink = devices::open(&device)?;
    let (feed, tap) = Feed::new(sink.config().sample_rate(), sink.config().channel_count())?;
    sink.mixer().add(tap);
    Ok((
        Stream {
            device: devices::id_of(&device),
            sink,
        },
        feed,
    ))
}

pub struct Keeper {
    /// One for each stream that is opened.
    pub feeds: Receiver<Feed>,
    losses: Sender<()>,
}

impl Keeper {
    /// The first try is made here, with a warning on standard error if it fails.
    pub fn start(wanted: Option<String>) -> Self {
        let ((feed_sender, feeds), (losses, loss_receiver)) = (mpsc::channel(), mpsc::channel());
        let adopt = move |(stream, feed)| feed_sender.send(feed).ok().map(|()| stream);
        let first = open(wanted.as_deref()).map_err(|error| {
            let cause = error.root_cause();
            terminal::warn(format!(
                "no sound device could be opened, so nothing will be heard: {cause}"
            ));
        });
        let mut stream = first.ok().and_then(&adopt);
        thread::spawn(move || {
            loop {
                let is_stale = match (loss_receiver.recv_timeout(LOOK_INTERVAL), &stream) {
                    (Err(RecvTimeoutError::Disconnected), _) => return,
                    (Err(_), Some(Stream { device, .. })) => {
                        wanted.is_none() && *device != devices::default_id()
                    }
                    _ => true,
                };
                if is_stale {
                    if let Some(Stream { sink, .. }) = stream.take() {
                        // Closing a device that hangs may hang too.
                        thread::spawn(move || drop(sink));
                    }
                    stream = open(wanted.as_deref()).ok().and_then(&adopt);
                }
            }
        });
        Self { feeds, losses }
    }

    /// The stream takes no more samples.
    pub fn report_loss(&self) {
        // The thread lives for as long as this does.
        let _ = self.losses.send(());
    }
}
