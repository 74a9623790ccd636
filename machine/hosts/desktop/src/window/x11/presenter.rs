//! Gets a canvas into a window. A server on this machine reads it where it is (MIT-SHM), as
//! sending each frame through a socket takes longer than all the rest of playing.

use std::fs::File;
use std::ops::{Deref, DerefMut};
use std::rc::Rc;

use anyhow::{Result, bail};
use memmap2::MmapMut;
use rustix::fs::{MemfdFlags, memfd_create};
use x4k_player::ui::{Canvas, Rect};
use x11rb::connection::{Connection, RequestConnection};
use x11rb::protocol::Event;
use x11rb::protocol::shm::{self, ConnectionExt as _};
use x11rb::protocol::xproto::{self, ConnectionExt as _, CreateGCAux, ImageFormat, ImageOrder};
use x11rb::rust_connection::RustConnection;

use super::enlarger::{Enlarger, rectangle, step};

/// Within the largest request that any server takes.
const PIXELS_A_REQUEST: usize = 60_000;

struct SharedPixels(MmapMut);

impl Deref for SharedPixels {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        bytemuck::cast_slice(&self.0)
    }
}

impl DerefMut for SharedPixels {
    fn deref_mut(&mut self) -> &mut [u32] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}

pub struct Presenter {
    x: Rc<RustConnection>,
    window: xproto::Window,
    depth: u8,
    colour_bits: u32,
    context: xproto::Gcontext,
    canvas: Canvas,
    /// What the server knows the canvas by, if it shares that.
    segment: Option<shm::Seg>,
    enlarger: Option<Enlarger>,
    /// The server may still be reading the last frame.
    is_lent: bool,
}

/// From 8 bits a colour to 10.
fn deepen(pixel: u32) -> u32 {
    let wide = |shift: u32| ((pixel >> shift & 0xff) * 0x101) >> 6;
    wide(16) << 20 | wide(8) << 10 | wide(0)
}

impl Presenter {
    pub fn new(
        x: Rc<RustConnection>,
        window: xproto::Window,
        depth: u8,
        colour_bits: u32,
    ) -> Result<Self> {
        let context = x.generate_id()?;
        x.create_gc(context, window, &CreateGCAux::new())?.check()?;
        Ok(Self {
            enlarger: Enlarger::new(&x, window, depth).ok(),
            x,
            window,
            depth,
            colour_bits,
            context,
            canvas: Canvas::new((0, 0)),
            segment: None,
            is_lent: false,
        })
    }

    /// Fails if the server is on another machine.
    fn share(&self, size: (usize, usize)) -> Result<(Canvas, shm::Seg)> {
        let memory = File::from(memfd_create("x4k", MemfdFlags::CLOEXEC)?);
        memory.set_len((size.0 * size.1 * size_of::<u32>()) as u64)?;
        // SAFETY: the file has no name, and its only other holder is the server, which only reads.
        let pixels = unsafe { MmapMut::map_mut(&memory)? };
        let segment = self.x.generate_id()?;
        self.x.shm_attach_fd(segment, memory, true)?.check()?;
        Ok((Canvas::over(SharedPixels(pixels), size), segment))
    }

    /// Waits until the canvas is free to be drawn on, and gives it this size.
    fn prepare(&mut self, size: (usize, usize)) -> Result<()> {
        while let Some(event) = match self.is_lent {
            true => Some(self.x.wait_for_event()?),
            false => self.x.poll_for_event()?,
        } {
            match event {
                Event::ShmCompletion(_) => self.is_lent = false,
                Event::Error(_) => bail!("the X server refused a frame"),
                _ => {}
            }
        }
        if self.canvas.size() != size {
            if let Some(segment) = self.segment {
                self.x.shm_detach(segment)?;
            }
            (self.canvas, self.segment) = match self.share(size) {
                Ok((canvas, segment)) => (canvas, Some(segment)),
                Err(_) => (Canvas::new(size), None),
            };
        }
        Ok(())
    }

    pub fn show(&mut self, size: (usize, usize), draw: &mut dyn FnMut(&mut Canvas)) -> Result<()> {
        self.prepare(size)?;
        draw(&mut self.canvas);
        self.put(self.window, size)?;
        Ok(self.x.flush()?)
    }

    /// Shows rows of `width` pixels over `view`, and black around it. Returns false if the server
    /// cannot enlarge them exactly.
    pub fn show_enlarged(
        &mut self,
        window_size: (usize, usize),
        pixels: &[u32],
        width: usize,
        view: Rect,
    ) -> Result<bool> {
        self.prepare(window_size)?;
        let (size, bounds) = ((width, pixels.len() / width.max(1)), self.canvas.bounds());
        let steps = step(size.0, view.width).zip(step(size.1, view.height));
        let steps = steps.filter(|_| view.intersection(bounds) == view);
        let Some((steps, enlarger)) = steps.zip(self.enlarger.as_mut()) else {
            return Ok(false);
        };
        let pixmap = enlarger.pixmap(&self.x, (size.0.try_into()?, size.1.try_into()?))?;
        self.canvas.pixels_mut()[..pixels.len()].copy_from_slice(pixels);
        self.put(pixmap, size)?;
        if let Some(enlarger) = &self.enlarger {
            enlarger.enlarge(&self.x, steps, view)?;
        }
        // A new context paints in black.
        let bars = bounds.around(view).map(rectangle);
        self.x
            .poly_fill_rectangle(self.window, self.context, &bars)?;
        self.x.flush()?;
        Ok(true)
    }

    /// Has the server copy an image from the start of the canvas, which this may spoil.
    fn put(&mut self, drawable: xproto::Drawable, (width, height): (usize, usize)) -> Result<()> {
        let pixels = &mut self.canvas.pixels_mut()[..width * height];
        if self.colour_bits == 10 {
            pixels.iter_mut().for_each(|pixel| *pixel = deepen(*pixel));
        }
        if (self.x.setup().image_byte_order == ImageOrder::LSB_FIRST)
            != cfg!(target_endian = "little")
        {
            pixels
                .iter_mut()
                .for_each(|pixel| *pixel = pixel.swap_bytes());
        }
        let (format, across) = (ImageFormat::Z_PIXMAP, width.try_into()?);
        let Some(shmseg) = self.segment else {
            let rows = (PIXELS_A_REQUEST / width).max(1);
            for (top, band) in (0..).step_by(rows).zip(pixels.chunks(rows * width)) {
                let (down, bytes) = ((band.len() / width) as u16, bytemuck::cast_slice(band));
                self.x.put_image(
                    format,
                    drawable,
                    self.context,
                    across,
                    down,
                    0,
                    top as i16,
                    0,
                    self.depth,
                    bytes,
                )?;
            }
            return Ok(());
        };
        self.x
            .send_trait_request_without_reply(shm::PutImageRequest {
                drawable,
                gc: self.context,
                total_width: across,
                total_height: height.try_into()?,
                src_width: across,
                src_height: height.try_into()?,
                depth: self.depth,
                format: format.into(),
                send_event: true,
                shmseg,
                ..Default::default()
            })?;
        self.is_lent = true;
        Ok(())
    }
}
