//! A small libretro frontend, which loads the built core as RetroArch does. Its numbers are those
//! of libretro.h.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::{CStr, c_uint, c_void};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{env, ptr, slice};

use libloading::Library;
use libretro_sys::{
    GameGeometry, GameInfo, InputDescriptor, KeyboardCallback, Message, SystemAvInfo,
};

pub const JOYPAD: c_uint = 1;
pub const MOUSE: c_uint = 2;
pub const ANALOG: c_uint = 5;
pub const POINTER: c_uint = 6;

/// What the core has told the frontend, and what the frontend's devices read.
#[derive(Default)]
pub struct Seen {
    pub size: (usize, usize),
    pub pixels: Vec<u32>,
    pub samples: Vec<[i16; 2]>,
    pub messages: Vec<String>,
    pub geometries: Vec<GameGeometry>,
    pub rates: Vec<f64>,
    pub named_buttons: Vec<(c_uint, c_uint, String)>,
    pixel_format: c_uint,
    keyboard: Option<KeyboardCallback>,
    inputs: HashMap<[c_uint; 3], i16>,
}

thread_local!(static SEEN: RefCell<Seen> = RefCell::default());

unsafe extern "C" fn environment(command: c_uint, data: *mut c_void) -> bool {
    let text = |text| {
        // SAFETY: the core's strings end in a zero.
        unsafe { CStr::from_ptr(text) }.to_str().unwrap().to_owned()
    };
    // SAFETY: each command's data has the type that libretro.h gives.
    SEEN.with_borrow_mut(|seen| unsafe {
        match command {
            6 => seen.messages.push(text((*data.cast::<Message>()).msg)),
            10 => seen.pixel_format = *data.cast(),
            11 => {
                let buttons = (0..).map(|index| &*data.cast::<InputDescriptor>().add(index));
                seen.named_buttons = (buttons.take_while(|button| !button.description.is_null()))
                    .map(|button| (button.port, button.id, text(button.description)))
                    .collect();
            }
            12 => seen.keyboard = Some(ptr::read(data.cast())),
            32 => {
                let info: SystemAvInfo = ptr::read(data.cast());
                seen.geometries.push(info.geometry);
                seen.rates.push(info.timing.fps);
            }
            37 => seen.geometries.push(ptr::read(data.cast())),
            _ => return false,
        }
        true
    })
}

unsafe extern "C" fn video(data: *const u8, width: c_uint, height: c_uint, pitch: usize) {
    let (width, height) = (width as usize, height as usize);
    SEEN.with_borrow_mut(|seen| {
        assert_eq!(seen.pixel_format, 1, "XRGB8888");
        seen.size = (width, height);
        seen.pixels.clear();
        for y in 0..height {
            // SAFETY: the core gives so many rows, `pitch` bytes apart.
            let row = unsafe { slice::from_raw_parts(data.add(y * pitch).cast(), width) };
            seen.pixels.extend_from_slice(row);
        }
    });
}

/// It takes only part of a frame's sound at a time, as a frontend may.
unsafe extern "C" fn audio(data: *const [i16; 2], count: usize) -> usize {
    // SAFETY: the core gives so many pairs.
    let taken = unsafe { slice::from_raw_parts(data, count.min(1024)) };
    SEEN.with_borrow_mut(|seen| seen.samples.extend_from_slice(taken));
    taken.len()
}

extern "C" fn poll() {}

extern "C" fn input(port: c_uint, device: c_uint, _index: c_uint, id: c_uint) -> i16 {
    SEEN.with_borrow(|seen| seen.inputs.get(&[port, device, id]).copied().unwrap_or(0))
}

/// Calls a function of the core, given its name and its signature.
macro_rules! call {
    ($core:expr, $name:ident($($value:expr => $type:ty),*) $(-> $result:ty)?) => {{
        let name = stringify!($name).as_bytes();
        // SAFETY: each caller gives the signature of libretro.h, and pointers that are good for it.
        unsafe { $core.library.get::<unsafe extern "C" fn($($type),*) $(-> $result)?>(name).unwrap()($($value),*) }
    }};
}

pub struct Core {
    library: Library,
    /// A core has one game at a time, so tests take turns.
    _turn: MutexGuard<'static, ()>,
}

impl Core {
    pub fn start() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let name = libloading::library_filename("x4k_libretro");
        // SAFETY: loading the core runs nothing.
        let library = unsafe { Library::new(env::current_exe().unwrap().with_file_name(name)) };
        let core = Self {
            library: library.unwrap(),
            _turn,
        };
        SEEN.take();
        assert_eq!(call!(core, retro_api_version() -> c_uint), 1);
        call!(core, retro_set_environment(environment as _ => *const ()));
        call!(core, retro_set_video_refresh(video as _ => *const ()));
        call!(core, retro_set_audio_sample_batch(audio as _ => *const ()));
        call!(core, retro_set_input_poll(poll as _ => *const ()));
        call!(core, retro_set_input_state(input as _ => *const ()));
        call!(core, retro_init());
        core
    }

    pub fn exports(&self, name: &str) -> bool {
        // SAFETY: the symbol is not used.
        unsafe { self.library.get::<*const ()>(name.as_bytes()).is_ok() }
    }

    pub fn load(&self, file: &[u8]) -> bool {
        let info = GameInfo {
            path: ptr::null(),
            data: file.as_ptr().cast(),
            size: file.len(),
            meta: ptr::null(),
        };
        call!(self, retro_load_game(&info => *const GameInfo) -> bool)
    }

    pub fn load_nothing(&self) -> bool {
        call!(self, retro_load_game(ptr::null() => *const GameInfo) -> bool)
    }

    pub fn av_info(&self) -> SystemAvInfo {
        let mut info = std::mem::MaybeUninit::uninit();
        call!(self, retro_get_system_av_info(info.as_mut_ptr() => *mut SystemAvInfo));
        // SAFETY: the core has filled it.
        unsafe { info.assume_init() }
    }

    /// Afterwards [`Seen::samples`] has the sound of the last frame.
    pub fn run(&self, frames: u32) {
        for _ in 0..frames {
            SEEN.with_borrow_mut(|seen| seen.samples.clear());
            call!(self, retro_run());
        }
    }

    pub fn reset(&self) {
        call!(self, retro_reset());
    }

    pub fn seen<T>(&self, look: impl FnOnce(&Seen) -> T) -> T {
        SEEN.with_borrow(look)
    }

    pub fn set_input(&self, port: c_uint, device: c_uint, id: c_uint, value: i16) {
        SEEN.with_borrow_mut(|seen| seen.inputs.insert([port, device, id], value));
    }

    pub fn key(&self, code: c_uint, down: bool) {
        let keyboard = self.seen(|seen| seen.keyboard.clone()).unwrap();
        // SAFETY: it takes only numbers.
        unsafe { (keyboard.callback)(down, code, 0, 0) }
    }

    pub fn state_size(&self) -> usize {
        call!(self, retro_serialize_size() -> usize)
    }

    pub fn save_state_into(&self, room: &mut [u8]) -> bool {
        call!(self, retro_serialize(room.as_mut_ptr() => *mut u8, room.len() => usize) -> bool)
    }

    pub fn save_state(&self) -> Vec<u8> {
        let mut state = vec![0xaa; self.state_size()];
        assert!(self.save_state_into(&mut state));
        state
    }

    pub fn load_state(&self, state: &[u8]) -> bool {
        call!(self, retro_unserialize(state.as_ptr() => *const u8, state.len() => usize) -> bool)
    }

    pub fn save_ram(&mut self) -> &mut [u8] {
        let data = call!(self, retro_get_memory_data(0 => c_uint) -> *mut u8);
        let size = call!(self, retro_get_memory_size(0 => c_uint) -> usize);
        // SAFETY: the core does not run while this is borrowed.
        unsafe { slice::from_raw_parts_mut(data, size) }
    }
}

impl Drop for Core {
    fn drop(&mut self) {
        call!(self, retro_unload_game());
        call!(self, retro_deinit());
    }
}
