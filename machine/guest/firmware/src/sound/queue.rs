//! The requests that wait for the driver's next run. The game and its handlers all add to it; only
//! the driver takes from it.

use super::driver::Request;
use crate::global::Global;
use x4k_sdk::interrupts::without_interrupts;

const CAPACITY: u8 = 32;
/// A storm of effects must leave room for a request to stop.
const CAPACITY_FOR_EFFECTS: u8 = 24;

static REQUESTS: Global<[Request; CAPACITY as usize]> =
    Global::new([Request::StopMusic; CAPACITY as usize]);
/// How many have ever been added and taken, modulo 256.
static ADDED: Global<u8> = Global::new(0);
static TAKEN: Global<u8> = Global::new(0);

fn slot(count: u8) -> usize {
    (count % CAPACITY) as usize
}

pub fn is_empty() -> bool {
    ADDED.get() == TAKEN.get()
}

/// Drops the request if it repeats the one before it, or if there is no room.
pub fn push(request: Request) {
    if !is_empty() && REQUESTS.at(slot(ADDED.get().wrapping_sub(1))) == request {
        return;
    }
    let room = match request {
        Request::PlayEffect(..) => CAPACITY_FOR_EFFECTS,
        _ => CAPACITY,
    };
    without_interrupts(|| {
        let added = ADDED.get();
        if added.wrapping_sub(TAKEN.get()) < room {
            REQUESTS.put(slot(added), request);
            ADDED.set(added.wrapping_add(1));
        }
    });
}

pub fn pop() -> Option<Request> {
    if is_empty() {
        return None;
    }
    let request = REQUESTS.at(slot(TAKEN.get()));
    // The slot may be filled again as soon as this is done, so it has been read first.
    without_interrupts(|| TAKEN.set(TAKEN.get().wrapping_add(1)));
    Some(request)
}
