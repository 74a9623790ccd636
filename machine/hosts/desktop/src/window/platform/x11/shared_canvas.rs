//! A canvas that the X server reads where it is (MIT-SHM). minifb would clear a buffer, copy each
//! frame into it and send that through a socket, which takes longer than all the rest of playing.

use std::fs::File;
use std::ops::{Deref, DerefMut};

use anyhow::{Result, bail, ensure};
use memmap2::MmapMut;
use rustix::fs::{MemfdFlags, memfd_create};
use x4k_console::Picture;
use x11rb::connection::{Connection, RequestConnection};
use x11rb::protocol::Event;
use x11rb::protocol::shm::{self, ConnectionExt as _};
use x11rb::protocol::xproto::{self, ConnectionExt as _, CreateGCAux, ImageFormat, ImageOrder};
use x11rb::rust_connection::RustConnection;

use super::enlarger::{Enlarger, step};
use super::{DEPTH, rectangle};
use x4k_player::ui::{Canvas, Rect};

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

pub struct SharedCanvas {
    x: RustConnection,
    window: xproto::Window,
    context: xproto::Gcontext,
    segment: shm::Seg,
    canvas: Canvas,
    enlarger: Option<Enlarger>,
    /// The server may still be reading the last frame.
    is_lent: bool,
}

fn share(x: &RustConnection, segment: shm::Seg, size: (usize, usize)) -> Result<Canvas> {
    let memory = File::from(memfd_create("x4k", MemfdFlags::CLOEXEC)?);
    memory.set_len((size.0 * size.1 * size_of::<u32>()) as u64)?;
    // SAFETY: the file has no name, and its only other holder is the server, which only reads.
    let pixels = unsafe { MmapMut::map_mut(&memory)? };
    x.shm_attach_fd(segment, memory, true)?.check()?;
    Ok(Canvas::over(SharedPixels(pixels), size))
}

impl SharedCanvas {
    /// Fails if the server is on another machine, or lays its pixels out differently.
    pub fn open(window: &minifb::Window, size: (usize, usize)) -> Result<Self> {
        let (window, (x, _)) = (super::id_of(window)?, x11rb::connect(None)?);
        let is_whole =
            |format: &xproto::Format| (format.depth, format.bits_per_pixel) == (DEPTH, 32);
        ensure!(x.get_geometry(window)?.reply()?.depth == DEPTH);
        ensure!(x.setup().pixmap_formats.iter().any(is_whole));
        ensure!(
            (x.setup().image_byte_order == ImageOrder::LSB_FIRST) == cfg!(target_endian = "little")
        );
        let (context, segment) = (x.generate_id()?, x.generate_id()?);
        x.create_gc(context, window, &CreateGCAux::new())?.check()?;
        Ok(Self {
            canvas: share(&x, segment, size)?,
            enlarger: Enlarger::new(&x, window).ok(),
            x,
            window,
            context,
            segment,
            is_lent: false,
        })
    }

    /// The canvas at this size, once it is free to be drawn on.
    pub fn prepare(&mut self, size: (usize, usize)) -> Result<&mut Canvas> {
        while self.is_lent {
            match self.x.wait_for_event()? {
                Event::ShmCompletion(_) => self.is_lent = false,
                Event::Error(error) => bail!("the X server refused a frame: {error:?}"),
                _ => {}
            }
        }
        if self.canvas.size() != size {
            self.x.shm_detach(self.segment)?;
            self.canvas = share(&self.x, self.segment, size)?;
        }
        Ok(&mut self.canvas)
    }

    pub fn show(&mut self) -> Result<()> {
        self.lend(self.window, self.canvas.size())?;
        Ok(self.x.flush()?)
    }

    /// Shows a picture over `view` and black around it, instead of what [`Self::prepare`] gave.
    /// Returns false if the server cannot enlarge it exactly.
    pub fn show_enlarged(&mut self, picture: &Picture, view: Rect) -> Result<bool> {
        let (size, bounds) = ((picture.width(), picture.height()), self.canvas.bounds());
        let steps = step(size.0, view.width).zip(step(size.1, view.height));
        let steps = steps.filter(|_| view.intersection(bounds) == view);
        let Some((steps, enlarger)) = steps.zip(self.enlarger.as_mut()) else {
            return Ok(false);
        };
        let pixmap = enlarger.pixmap(&self.x, (size.0.try_into()?, size.1.try_into()?))?;
        self.canvas.pixels_mut()[..size.0 * size.1].copy_from_slice(picture.pixels());
        self.lend(pixmap, size)?;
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

    /// Has the server copy an image from the start of the shared memory.
    fn lend(&mut self, drawable: xproto::Drawable, (width, height): (usize, usize)) -> Result<()> {
        let (width, height) = (width.try_into()?, height.try_into()?);
        self.x
            .send_trait_request_without_reply(shm::PutImageRequest {
                drawable,
                gc: self.context,
                total_width: width,
                total_height: height,
                src_width: width,
                src_height: height,
                depth: DEPTH,
                format: ImageFormat::Z_PIXMAP.into(),
                send_event: true,
                shmseg: self.segment,
                ..Default::default()
            })?;
        self.is_lent = true;
        Ok(())
    }
}
