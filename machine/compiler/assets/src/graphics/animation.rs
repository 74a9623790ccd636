//! `animation!`: a tag's frames, listed once for each tick that they are shown.

use super::push_words;
use super::readers::{Frames, Tag};
use crate::expansion::BYTES;
use crate::options::Options;
use crate::{Error, Expansion};

/// Ticks a second. Every preset mode but the 15 kHz one is within 1% of it.
const USUAL_RATE: usize = 55;
const MAX_TICKS: usize = u16::MAX as usize;

pub(crate) fn expand_animation(
    path: &str,
    read: &mut dyn FnMut(&str) -> Result<Vec<u8>, Error>,
    options: &mut Options,
) -> Result<Expansion, Error> {
    let rate = options.number("rate", 1..=240)?.unwrap_or(USUAL_RATE);
    let name = options.rest();
    let frames = Frames::read(path, read, None)?;
    let whole = Tag {
        name: String::new(),
        first: 0,
        last: frames.count() - 1,
        is_reversed: false,
        is_ping_pong: false,
        passes: 0,
    };
    let wrong = |problem: String| Error::in_file(path, problem);
    if frames.durations.is_empty() {
        let problem = "it is a still picture; name an Aseprite file, its JSON export or a GIF";
        return Err(wrong(problem.to_owned()));
    }
    let tag = match name.as_str() {
        "" => &whole,
        name => find(&frames.tags, name).map_err(wrong)?,
    };
    if tag.first > tag.last || tag.last >= frames.count() {
        return Err(wrong(format!(
            "the tag {name:?} is frames {}-{}, but the frames are 0-{}",
            tag.first, tag.last, whole.last
        )));
    }
    let ticks = frame_of_each_tick(tag, &frames.durations, rate)
        .ok_or_else(|| wrong(format!("the animation lasts more than {MAX_TICKS} ticks")))?;

    let (mut bytes, loops) = (Vec::new(), tag.passes == 0);
    push_words(&mut bytes, ticks);
    let expression = format!("unsafe {{ ::x4k_sdk::Animation::from_bytes({BYTES}, {loops}) }}");
    Ok(Expansion::new(expression, bytes))
}

fn find<'a>(tags: &'a [Tag], name: &str) -> Result<&'a Tag, String> {
    let is_meant = |tag: &&Tag| Options::parse(&tag.name).rest() == name;
    match Vec::from_iter(tags.iter().filter(is_meant))[..] {
        [tag] => Ok(tag),
        [] if tags.is_empty() => Err(format!("it has no tags, so none is called {name:?}")),
        [] => {
            let names = Vec::from_iter(tags.iter().take(50).map(|tag| format!("{:?}", tag.name)));
            Err(format!("it has no tag {name:?}, but {}", names.join(", ")))
        }
        _ => Err(format!(
            "it has several tags called {name:?}; rename all but one"
        )),
    }
}

/// The frames in the order that they show. A ping-pong shows the frame at each turn only once.
fn sequence(tag: &Tag) -> impl Iterator<Item = usize> {
    let count = tag.last - tag.first + 1;
    let turns = tag.is_ping_pong && count > 1;
    let period = if turns { 2 * (count - 1) } else { count };
    let steps = match tag.passes {
        0 => period,
        passes if turns => passes * (count - 1) + 1,
        passes => passes * count,
    };
    (0..steps).map(move |step| {
        let step = step % period;
        let along = if step < count { step } else { period - step };
        match tag.is_reversed {
            true => tag.last - along,
            false => tag.first + along,
        }
    })
}

/// Each frame ends at the tick nearest to its time, so that rounding does not add up. However
/// short, it gets one.
fn frame_of_each_tick(tag: &Tag, durations: &[u32], rate: usize) -> Option<Vec<u16>> {
    let (mut ticks, mut milliseconds) = (Vec::new(), 0);
    for frame in sequence(tag) {
        milliseconds += u64::from(durations[frame]);
        let end = ((milliseconds * rate as u64 + 500) / 1000).max(ticks.len() as u64 + 1);
        ticks.resize(u16::try_from(end).ok()?.into(), frame as u16);
    }
    Some(ticks)
}
