//! Checks of the graphic pages' layout and scroll.

use x4k_video::{GraphicLayout, Video, address};

use super::{Code, Finding};

pub(super) fn check(video: &Video) -> impl Iterator<Item = Finding> {
    [check_layouts(video), check_scroll(video)]
        .into_iter()
        .flatten()
}

fn check_layouts(video: &Video) -> Option<Finding> {
    /// The bits of R2 that show graphics in one layout or another.
    const ANY_GRAPHICS: u16 = 0x1F;
    let (written, shown) = (
        video.crtc().graphic_layout(),
        video.controller().graphic_layout(),
    );
    let is_used = video.controller().enable().bits() & ANY_GRAPHICS != 0;
    (is_used && written != shown && !video.crtc().graphics_are_storage()).then(|| {
        let message = format!(
            "The CRTC lets the CPU write graphic VRAM as {written}, but the video controller shows it as {shown}."
        );
        let r20 = video.crtc().register(20) & !0x0700 | shown.bits() << 8;
        let fix = format!(
            "Write {} to the video controller's R0 ($E82400) for the first, or ${r20:04X} to the CRTC's R20 for \
             the second.",
            written.bits(),
        );
        let suspects = [address::CONTROLLER_LAYOUT, address::crtc_register(20)];
        Finding::error(Code::ColourModeMismatch, message, fix).suspecting(suspects)
    })
}

fn check_scroll(video: &Video) -> Option<Finding> {
    let controller = video.controller();
    let layout = controller.graphic_layout();
    let slots_per_page = match layout {
        GraphicLayout::Colours256 => 2,
        GraphicLayout::Colours65536 => 4,
        GraphicLayout::Colours16 | GraphicLayout::Large => return None,
    };
    let scroll_of = |nibble: usize| {
        let scroll = video.crtc().graphic_scroll(nibble);
        (scroll.x % 512, scroll.y % 512)
    };
    let mut shown = (0..layout.pages()).filter(|&depth| controller.shows_graphic_depth(depth));
    shown.find_map(|depth| {
        let page = controller.priorities().page(depth * slots_per_page) / slots_per_page;
        let first = page * slots_per_page;
        let stray = (first..first + slots_per_page).find(|&nibble| scroll_of(nibble) != scroll_of(first))?;
        let register = |nibble: usize| 12 + 2 * nibble;
        let pair = |nibble| format!("R{}/R{} hold {:?}", register(nibble), register(nibble) + 1, scroll_of(nibble));
        let message = format!(
            "With {layout}, each 4 bits of a dot scroll by their own registers. {} but {}, so the colours of \
             page {page} come apart.",
            pair(first),
            pair(stray),
        );
        let last = register(first + slots_per_page) - 1;
        let fix = format!("Write the same X and Y to every pair of R{}-R{last}.", register(first));
        let suspects = [register(first), register(first) + 1, register(stray)].map(address::crtc_register);
        Some(Finding::error(Code::ScrollPairsDiffer, message, fix).suspecting(suspects))
    })
}
