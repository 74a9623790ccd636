//! The frontend's callbacks, behind safe methods.

use std::ffi::{CStr, CString, c_char, c_uint};
use std::ptr;

use anyhow::{Result, ensure};
use libretro_sys as retro;
use x4k_console::{Picture, SAMPLE_RATE, Sample};

use crate::game::Display;

/// The most dots that a picture has, across or down.
const MAX_SIZE: c_uint = 1024;
const MESSAGE_FRAMES: c_uint = 600;

/// libretro-sys leaves out the variable arguments.
type LogFn = unsafe extern "C" fn(retro::LogLevel, *const c_char, ...);

#[derive(Clone, Copy)]
pub struct Frontend {
    pub environment: Option<retro::EnvironmentFn>,
    pub video: Option<retro::VideoRefreshFn>,
    pub audio: Option<retro::AudioSampleBatchFn>,
    pub input_poll: Option<retro::InputPollFn>,
    pub input_state: Option<retro::InputStateFn>,
}

pub fn av_info(display: Display) -> retro::SystemAvInfo {
    retro::SystemAvInfo {
        geometry: retro::GameGeometry {
            base_width: display.width as c_uint,
            base_height: display.height as c_uint,
            max_width: MAX_SIZE,
            max_height: MAX_SIZE,
            aspect_ratio: display.aspect as f32,
        },
        timing: retro::SystemTiming {
            fps: display.frame_rate,
            sample_rate: SAMPLE_RATE.into(),
        },
    }
}

impl Frontend {
    pub const ABSENT: Self = Self {
        environment: None,
        video: None,
        audio: None,
        input_poll: None,
        input_state: None,
    };

    /// # Safety
    /// `data` must be what libretro.h gives for `command`.
    unsafe fn ask<T: ?Sized>(self, command: c_uint, data: &mut T) -> bool {
        // SAFETY: the caller's promise.
        (self.environment).is_some_and(|ask| unsafe { ask(command, ptr::from_mut(data).cast()) })
    }

    pub fn ask_for_xrgb8888(self) -> Result<()> {
        let mut format = retro::PixelFormat::ARGB8888;
        // SAFETY: the command takes a pixel format.
        let agreed = unsafe { self.ask(retro::ENVIRONMENT_SET_PIXEL_FORMAT, &mut format) };
        ensure!(agreed, "this frontend cannot show XRGB8888 pixels");
        Ok(())
    }

    /// Names the buttons in the frontend's menus, each given as its port, its id and its name.
    pub fn name_buttons(self, buttons: impl Iterator<Item = (c_uint, c_uint, &'static CStr)>) {
        let named = buttons.map(|(port, id, name)| (port, id, name.as_ptr()));
        let mut list: Vec<_> = (named.chain([(0, 0, ptr::null())]))
            .map(|(port, id, description)| retro::InputDescriptor {
                port,
                device: retro::DEVICE_JOYPAD,
                index: 0,
                id,
                description,
            })
            .collect();
        // SAFETY: the command takes descriptors, up to one with no description.
        unsafe { self.ask(retro::ENVIRONMENT_SET_INPUT_DESCRIPTORS, &mut list[..]) };
    }

    pub fn send_keys_to(self, callback: retro::KeyboardEventFn) {
        let mut keyboard = retro::KeyboardCallback { callback };
        // SAFETY: the command takes this struct.
        unsafe { self.ask(retro::ENVIRONMENT_SET_KEYBOARD_CALLBACK, &mut keyboard) };
    }

    /// Puts the text in the log, and its first line on the screen.
    pub fn report(self, text: &str) {
        let c_string = |text: &str| CString::new(text.replace('\0', "")).unwrap_or_default();
        let (whole, first_line) = (c_string(text), c_string(text.lines().next().unwrap_or("")));
        let mut message = retro::Message {
            msg: first_line.as_ptr(),
            frames: MESSAGE_FRAMES,
        };
        let mut log: Option<LogFn> = None;
        // SAFETY: the commands take a message and a struct of one function, whose format here takes
        // one string.
        unsafe {
            self.ask(retro::ENVIRONMENT_SET_MESSAGE, &mut message);
            self.ask(retro::ENVIRONMENT_GET_LOG_INTERFACE, &mut log);
            if let Some(log) = log {
                log(retro::LogLevel::Error, c"%s\n".as_ptr(), whole.as_ptr());
            }
        }
    }

    pub fn change_display(self, before: Display, after: Display) {
        let mut info = av_info(after);
        if after.frame_rate != before.frame_rate {
            // SAFETY: the command takes geometry and timing.
            unsafe { self.ask(retro::ENVIRONMENT_SET_SYSTEM_AV_INFO, &mut info) };
        } else if after != before {
            // SAFETY: the command takes geometry.
            unsafe { self.ask(retro::ENVIRONMENT_SET_GEOMETRY, &mut info.geometry) };
        }
    }

    pub fn show(self, picture: &Picture) {
        let Some(show) = self.video else { return };
        let (pixels, width) = (picture.pixels().as_ptr().cast(), picture.width());
        // SAFETY: the picture has so many rows of so many pixels, of four bytes each.
        unsafe {
            show(
                pixels,
                width as c_uint,
                picture.height() as c_uint,
                4 * width,
            )
        }
    }

    pub fn play(self, mut samples: &[Sample]) {
        let Some(play) = self.audio else { return };
        while !samples.is_empty() {
            // SAFETY: each sample is a left and a right value.
            match unsafe { play(samples.as_ptr().cast(), samples.len()) } {
                0 => break,
                taken => samples = samples.get(taken..).unwrap_or_default(),
            }
        }
    }

    pub fn poll_input(self) {
        if let Some(poll) = self.input_poll {
            // SAFETY: it takes nothing.
            unsafe { poll() }
        }
    }

    pub fn input(self, port: c_uint, device: c_uint, id: c_uint) -> i16 {
        // SAFETY: it takes only numbers. Index 0 is the left stick, or the first finger.
        (self.input_state).map_or(0, |state| unsafe { state(port, device, 0, id) })
    }
}
