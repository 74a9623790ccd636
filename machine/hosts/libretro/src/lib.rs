//! The console as a libretro core. This file is the C interface, as libretro.h declares it.
//!
//! A frontend may call back into the core from its environment and input callbacks, so no lock is
//! held over those.

mod frontend;
mod game;
mod input;
mod state;

use std::ffi::{c_char, c_uint, c_void};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{ptr, slice};

use anyhow::{Result, anyhow};
use libretro_sys as retro;

use frontend::Frontend;
use game::{Display, Game, SAVE_RAM};

static FRONTEND: Mutex<Frontend> = Mutex::new(Frontend::ABSENT);
static GAME: Mutex<Option<Game>> = Mutex::new(None);

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn frontend() -> Frontend {
    *lock(&FRONTEND)
}

fn with_game<T>(action: impl FnOnce(&mut Game) -> T) -> Option<T> {
    lock(&GAME).as_mut().map(action)
}

/// Tells the player why, if it failed.
fn succeeded(result: Result<()>) -> bool {
    let reported = result.map_err(|error| frontend().report(&format!("{error:#}")));
    reported.is_ok()
}

#[unsafe(no_mangle)]
extern "C" fn retro_api_version() -> c_uint {
    retro::API_VERSION
}

#[unsafe(no_mangle)]
unsafe extern "C" fn retro_get_system_info(info: *mut retro::SystemInfo) {
    let ours = retro::SystemInfo {
        library_name: c"x4k".as_ptr(),
        library_version: concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast(),
        valid_extensions: c"x4k".as_ptr(),
        need_fullpath: false,
        block_extract: false,
    };
    // SAFETY: the frontend gives room for one.
    unsafe { info.write(ours) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn retro_get_system_av_info(info: *mut retro::SystemAvInfo) {
    let display = with_game(|game| game.display()).unwrap_or_else(Display::at_power_on);
    // SAFETY: the frontend gives room for one.
    unsafe { info.write(frontend::av_info(display)) }
}

#[unsafe(no_mangle)]
extern "C" fn retro_get_region() -> c_uint {
    retro::Region::NTSC as c_uint
}

#[unsafe(no_mangle)]
extern "C" fn retro_set_environment(callback: Option<retro::EnvironmentFn>) {
    lock(&FRONTEND).environment = callback;
}

#[unsafe(no_mangle)]
extern "C" fn retro_set_video_refresh(callback: Option<retro::VideoRefreshFn>) {
    lock(&FRONTEND).video = callback;
}

#[unsafe(no_mangle)]
extern "C" fn retro_set_audio_sample_batch(callback: Option<retro::AudioSampleBatchFn>) {
    lock(&FRONTEND).audio = callback;
}

#[unsafe(no_mangle)]
extern "C" fn retro_set_input_poll(callback: Option<retro::InputPollFn>) {
    lock(&FRONTEND).input_poll = callback;
}

#[unsafe(no_mangle)]
extern "C" fn retro_set_input_state(callback: Option<retro::InputStateFn>) {
    lock(&FRONTEND).input_state = callback;
}

#[unsafe(no_mangle)]
unsafe extern "C" fn retro_load_game(info: Option<&retro::GameInfo>) -> bool {
    let file = info.filter(|info| !info.data.is_null()).map(|info| {
        // SAFETY: the frontend has read `size` bytes to `data`.
        unsafe { slice::from_raw_parts(info.data.cast(), info.size) }
    });
    succeeded(load(file))
}

fn load(file: Option<&[u8]>) -> Result<()> {
    let game = Game::load(file.ok_or(anyhow!("x4k needs a cartridge, a .x4k file"))?)?;
    frontend().ask_for_xrgb8888()?;
    input::connect(frontend());
    *lock(&GAME) = Some(game);
    Ok(())
}

#[unsafe(no_mangle)]
extern "C" fn retro_unload_game() {
    *lock(&GAME) = None;
}

#[unsafe(no_mangle)]
extern "C" fn retro_deinit() {
    retro_unload_game();
}

#[unsafe(no_mangle)]
extern "C" fn retro_reset() {
    with_game(Game::reset);
}

#[unsafe(no_mangle)]
extern "C" fn retro_run() {
    let frontend = frontend();
    let controls = input::read(frontend);
    let Some((before, result, after)) =
        with_game(|game| (game.display(), game.run_frame(&controls), game.display()))
    else {
        return;
    };
    succeeded(result);
    frontend.change_display(before, after);
    with_game(|game| {
        frontend.show(game.picture());
        frontend.play(&game.samples());
    });
}

#[unsafe(no_mangle)]
extern "C" fn retro_serialize_size() -> usize {
    state::BYTES
}

#[unsafe(no_mangle)]
unsafe extern "C" fn retro_serialize(data: *mut c_void, size: usize) -> bool {
    if data.is_null() || size < state::BYTES {
        return false;
    }
    // SAFETY: the frontend gives `size` bytes of room, which become values by being cleared.
    let room = unsafe {
        data.write_bytes(0, size);
        slice::from_raw_parts_mut(data.cast(), size)
    };
    with_game(|game| game.save_state(room)).is_some_and(succeeded)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn retro_unserialize(data: *const c_void, size: usize) -> bool {
    if data.is_null() {
        return false;
    }
    // SAFETY: the frontend gives `size` bytes.
    let state = unsafe { slice::from_raw_parts(data.cast(), size) };
    with_game(|game| game.load_state(state)).is_some_and(succeeded)
}

#[unsafe(no_mangle)]
extern "C" fn retro_get_memory_data(kind: c_uint) -> *mut c_void {
    match kind {
        retro::MEMORY_SAVE_RAM => SAVE_RAM.as_ptr().cast_mut().cast(),
        _ => ptr::null_mut(),
    }
}

#[unsafe(no_mangle)]
extern "C" fn retro_get_memory_size(kind: c_uint) -> usize {
    match kind {
        retro::MEMORY_SAVE_RAM => SAVE_RAM.len(),
        _ => 0,
    }
}

// Every core must have these, though x4k has no use for them.

#[unsafe(no_mangle)]
extern "C" fn retro_init() {}

#[unsafe(no_mangle)]
extern "C" fn retro_set_audio_sample(_: Option<retro::AudioSampleFn>) {}

#[unsafe(no_mangle)]
extern "C" fn retro_set_controller_port_device(_port: c_uint, _device: c_uint) {}

#[unsafe(no_mangle)]
extern "C" fn retro_load_game_special(_: c_uint, _: *const retro::GameInfo, _: usize) -> bool {
    false
}

#[unsafe(no_mangle)]
extern "C" fn retro_cheat_reset() {}

#[unsafe(no_mangle)]
extern "C" fn retro_cheat_set(_index: c_uint, _enabled: bool, _code: *const c_char) {}
