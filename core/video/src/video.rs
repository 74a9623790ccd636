//! The chips together, and the passing of time.
//!
//! Work is done lazily: lines are drawn when the owner next calls [`Video::advance`], which it must
//! do before every access and at [`Video::next_event`]. Each line is drawn whole, from the state at
//! the moment its visible part begins.

use serde::{Deserialize, Serialize};

use crate::beam::{Beam, Phase, Position, Signals};
use crate::controller::{Controller, Enable};
use crate::crtc::{Crtc, Operation};
use crate::graphics::Graphics;
#[cfg(target_arch = "x86_64")]
use crate::kernels::Avx2;
use crate::kernels::{BASELINE, Kernels};
use crate::line::{CHUNK, EMPTY_LINE, LINE_CAPACITY};
use crate::memory::{Memory, Write};
use crate::mixer::{Layers, Mixer, Sources};
use crate::palette::{Contrast, Palette, Shades};
use crate::picture::{Canvas, Picture};
use crate::sprites::{BgControl, LineBuffers, SpriteController, SpriteScratch};
use crate::text::Text;
use crate::timing::{CPU_HZ, Scan, Timing};

/// Fields shorter than this, 4 ms, are run together into one frame, so that no register values
/// can flood the host with frames. The longest frame is under a second.
pub const MIN_FRAME_CLOCKS: u64 = CPU_HZ / 250;

/// A change that the rest of the console must hear of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    pub clock: u64,
    /// The levels from this clock on.
    pub signals: Signals,
    /// [`Video::picture`] has a new frame. That is when V-DISP falls or, failing that, at V-sync.
    pub frame_ended: bool,
}

/// What belongs to the host and not to the machine: it is neither saved nor compared.
#[derive(Clone, Default)]
struct Host {
    picture: Picture,
    hidden: Layers,
    portable: bool,
    shades: Shades,
    text_line: Memory<u8, LINE_CAPACITY>,
    sprite_scratch: SpriteScratch,
    mixer: Mixer,
}

impl PartialEq for Host {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// The CRTC, the text and graphic planes, the sprite controller and the video controller.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Video {
    pub(crate) crtc: Crtc,
    pub(crate) controller: Controller,
    beam: Beam,
    contrast: Contrast,
    field_has_ended: bool,
    last_frame_end: u64,
    pub(crate) palette: Palette,
    pub(crate) sprites: SpriteController,
    line_buffers: LineBuffers,
    pub(crate) text: Text,
    pub(crate) graphics: Graphics,
    canvas: Canvas,
    #[serde(skip)]
    pub(crate) is_first_release: bool,
    #[serde(skip)]
    host: Host,
}

impl Default for Video {
    fn default() -> Self {
        Self::new()
    }
}

impl Video {
    /// At clock 0, in [`Timing::DEFAULT`], with every layer off and full contrast.
    pub fn new() -> Self {
        let crtc = Crtc::new();
        Self {
            controller: Controller::new(),
            beam: Beam::new(crtc.timing),
            contrast: Contrast::new(),
            field_has_ended: false,
            last_frame_end: 0,
            palette: Palette::default(),
            sprites: SpriteController::new(&crtc.timing),
            line_buffers: LineBuffers::default(),
            text: Text::default(),
            graphics: Graphics::default(),
            canvas: Canvas::default(),
            is_first_release: false,
            host: Host::default(),
            crtc,
        }
    }

    /// Goes without the corrections made since x4k's first release, so that its replays play as they
    /// were recorded. This is not saved.
    pub fn behave_as_first_release(&mut self) {
        (self.is_first_release, self.sprites.is_first_release) = (true, true);
    }

    /// Bit 1 of system port `$E8E007`.
    pub fn set_hrl(&mut self, hrl: bool) {
        self.crtc.timing = self.crtc.timing.with_hrl(hrl);
    }

    pub fn hrl(&self) -> bool {
        self.crtc.timing.hrl()
    }

    /// System port `$E8E001`.
    pub fn set_contrast(&mut self, contrast: u8) {
        self.contrast.set(contrast);
    }

    /// The contrast last set, which the screen may still be gliding to.
    pub fn contrast(&self) -> u8 {
        self.contrast.setting()
    }

    /// The contrast that the screen has reached.
    pub fn contrast_level(&self) -> u8 {
        self.contrast.level()
    }

    pub fn timing(&self) -> Timing {
        self.crtc.timing
    }

    pub fn crtc(&self) -> &Crtc {
        &self.crtc
    }

    pub fn controller(&self) -> &Controller {
        &self.controller
    }

    pub fn palette(&self) -> &Palette {
        &self.palette
    }

    pub fn sprites(&self) -> &SpriteController {
        &self.sprites
    }

    pub fn text(&self) -> &Text {
        &self.text
    }

    pub fn graphics(&self) -> &Graphics {
        &self.graphics
    }

    /// The last frame finished.
    pub fn picture(&self) -> &Picture {
        &self.host.picture
    }

    /// While the beam is within the picture: the rows that it has drawn, over a dim copy of the last
    /// frame.
    pub fn picture_so_far(&self) -> Option<Picture> {
        let (line, timing) = (self.beam.line(), self.beam.timing());
        let is_drawn = self.beam.phase() == Phase::Visible && line.row(timing).is_some();
        let rows = timing.row_of_line(line.number)? as usize + usize::from(is_drawn);
        Some(self.canvas.so_far(rows, self.picture()))
    }

    /// Leaves these layers out of the lines drawn from now on.
    pub fn hide(&mut self, layers: Layers) {
        self.host.hidden = layers;
    }

    pub fn hidden(&self) -> Layers {
        self.host.hidden
    }

    /// Draws without the vector instructions that only some hosts have. The pixels are the same.
    pub fn use_portable_drawing(&mut self, portable: bool) {
        self.host.portable = portable;
    }

    /// The output levels at `clock`, to which the chips have been advanced.
    pub fn signals(&self, clock: u64) -> Signals {
        self.beam.signals_at(clock)
    }

    /// The beam's place at `clock`, to which the chips have been advanced.
    pub fn position(&self, clock: u64) -> Position {
        self.beam.position(clock)
    }

    /// Whether H-SYNC's edges are events. They are not at power-on, since there are 60,000 a second.
    pub fn watch_hsync(&mut self, watched: bool, clock: u64) {
        self.beam.watch_hsync(watched, clock);
    }

    /// A clock before which [`advance`](Self::advance) gives no event. It holds until the next
    /// call of that, of `set_hrl` or of `watch_hsync`, or the next write to the CRTC.
    pub fn next_event(&self) -> u64 {
        self.beam
            .next_change(&self.crtc.timing, self.crtc.raster_line())
    }

    /// Runs up to `clock`, but stops at the first event on the way. Call it until it gives `None`.
    #[inline]
    pub fn advance(&mut self, clock: u64) -> Option<Event> {
        // Time saturates, so the very last clock is never reached.
        let clock = clock.min(u64::MAX - 1);
        if clock < self.beam.phase_end() {
            None
        } else {
            self.run_until(clock)
        }
    }

    /// Readies a deserialised value to go on from `clock`, and repaints the picture.
    pub fn resume(&mut self, clock: u64) {
        self.beam.resume(clock);
        self.repaint();
    }

    /// Replaces the picture by the one that the present state gives if nothing changes for a whole
    /// frame. The machine's state stays as it is.
    pub fn repaint(&mut self) {
        let mut copy = self.clone();
        copy.beam = Beam::new(self.crtc.timing);
        copy.field_has_ended = false;
        copy.last_frame_end = 0;
        copy.set_contrast(self.contrast_level());
        copy.canvas = Canvas::default();
        for _ in 0..fields_per_picture(&self.crtc.timing) {
            while !copy
                .advance(u64::MAX)
                .is_some_and(|event| event.frame_ended)
            {}
        }
        self.host.picture = copy.host.picture;
    }

    pub(crate) fn write_palette(&mut self, entry: usize, write: Write) {
        self.palette.write(entry, write);
        self.host.shades.update(&self.palette, entry);
    }

    fn run_until(&mut self, target: u64) -> Option<Event> {
        while self.beam.phase_end() <= target {
            let (clock, before) = (self.beam.phase_end(), self.beam.signals());
            let mut frame_ended = false;
            match self.beam.phase() {
                Phase::FrontPorch => self.beam.enter(Phase::Sync),
                Phase::Sync => self.beam.enter(Phase::BackPorch),
                Phase::Blank | Phase::BackPorch => {
                    self.sweep_line();
                    self.beam.enter(Phase::Visible);
                }
                Phase::Visible => frame_ended = self.start_line(clock),
            }
            let signals = self.beam.signals();
            if frame_ended || signals != before {
                return Some(Event {
                    clock,
                    signals,
                    frame_ended,
                });
            }
        }
        None
    }

    /// The front porch begins. Says whether that ends a frame.
    fn start_line(&mut self, clock: u64) -> bool {
        let was_visible = self.beam.signals().vdisp;
        self.beam
            .start_line(&self.crtc.timing, self.crtc.raster_line());
        let visible = self.beam.signals().vdisp;
        self.contrast.glide(clock);
        if self.crtc.operation().contains(Operation::RASTER_COPY) {
            self.text.raster_copy(&self.crtc);
        }
        let fields = fields_per_picture(&self.crtc.timing);
        if visible && !was_visible {
            self.crtc.start_picture(fields);
            self.canvas.reshape(self.crtc.timing.picture_size());
        }
        let picture_ended = was_visible && !visible;
        if picture_ended {
            self.crtc.end_picture();
        }

        let new_field = self.beam.line().number == 0;
        let field_ends = (picture_ended || new_field) && !self.field_has_ended;
        self.field_has_ended = !new_field && (self.field_has_ended || picture_ended);
        let frame_ends = field_ends && clock.abs_diff(self.last_frame_end) >= MIN_FRAME_CLOCKS;
        if frame_ends {
            self.last_frame_end = clock;
            self.canvas
                .finish(&mut self.host.picture, picture_ended && fields > 1);
        }
        frame_ends
    }

    /// The visible part of the line begins.
    fn sweep_line(&mut self) {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = Avx2::detect().filter(|_| !self.host.portable) {
            // SAFETY: the function needs nothing but AVX2, which this processor has.
            #[allow(unsafe_code)]
            return unsafe { self.sweep_line_with_avx2(avx2) };
        }
        self.sweep_line_portably();
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn sweep_line_with_avx2(&mut self, avx2: Avx2) {
        self.sweep_line_with(avx2);
    }

    #[inline(never)]
    fn sweep_line_portably(&mut self) {
        self.sweep_line_with(BASELINE);
    }

    #[inline(always)]
    fn sweep_line_with(&mut self, kernels: impl Kernels) {
        let (line, width) = (self.beam.line(), self.beam.width());
        if let Some(row) = line.row(self.beam.timing()) {
            if self.crtc.operation().contains(Operation::FAST_CLEAR) {
                (self.graphics).fast_clear(&self.crtc, row, width, self.is_first_release);
            }
            self.draw_row(kernels, row, width);
        }
        self.line_buffers
            .prepare(kernels, &self.sprites, &self.beam);
    }

    #[inline(always)]
    fn draw_row(&mut self, kernels: impl Kernels, row: usize, width: usize) {
        let (line, timing) = (self.beam.line(), self.beam.timing());
        let Some(pixels) = self.canvas.row(row, self.line_buffers.sprite_load(line)) else {
            return;
        };
        // The mode may have changed since the picture's size was fixed.
        let (pixels, beyond) = pixels.split_at_mut(width.min(pixels.len()));
        beyond.fill(0);
        let width = pixels.len().next_multiple_of(CHUNK);

        let (enable, host) = (self.controller.enable(), &mut self.host);
        let shows_text = enable.contains(Enable::TEXT)
            && !self.crtc.text_is_storage()
            && !host.hidden.contains(Layers::TEXT);
        let text = if shows_text {
            self.text.draw(
                kernels,
                self.crtc.text_origin(row),
                width,
                &mut host.text_line,
            )
        } else {
            &EMPTY_LINE[..width]
        };
        let shows_sprites = enable.contains(Enable::SPRITES)
            && self.sprites.control().contains(BgControl::DISPLAY)
            && timing.mode().has_sprites();
        let sprites = if shows_sprites {
            let shift = self.sprites.mode().shift_in_dots(timing);
            self.line_buffers
                .draw(line, shift, width, host.hidden, &mut host.sprite_scratch)
        } else {
            &EMPTY_LINE[..width]
        };
        host.shades.refresh(&self.palette, self.contrast.level());
        let sources = Sources {
            shades: &host.shades,
            controller: &self.controller,
            crtc: &self.crtc,
            graphics: &self.graphics,
            palette: &self.palette,
            contrast: self.contrast.level(),
            hidden: host.hidden,
            is_first_release: self.is_first_release,
            row,
            text,
            sprites,
        };
        host.mixer.mix(kernels, &sources, pixels);
    }
}

fn fields_per_picture(timing: &Timing) -> u8 {
    if timing.scan() == Scan::Interlaced {
        2
    } else {
        1
    }
}
