use x4k_tests::Play;
use x4k_tests::human68k::Caller;

use super::BUFFER;

fn in_mode(mode: i32) -> Caller {
    let mut caller = Caller::with_font();
    caller.iocs(0x10, &[mode]);
    caller.iocs(0x1f, &[]);
    caller.iocs(0x90, &[]);
    caller
}

/// Rows of hexadecimal digits, from the top left corner.
fn drawing(width: u32, height: u32, dot: impl Fn(u32, u32) -> u16) -> String {
    let row = |y| {
        (0..width)
            .map(|x| format!("{:x}", dot(x, y)))
            .collect::<String>()
    };
    (0..height)
        .map(row)
        .collect::<Vec<_>>()
        .join(" ")
        .replace('0', ".")
}

fn page(caller: &Caller, width: u32, height: u32) -> String {
    drawing(width, height, |x, y| {
        caller.word(0xc0_0000 + 1024 * y + 2 * x)
    })
}

#[test]
fn each_screen_mode_has_its_size_and_its_work_area() {
    let mut caller = Caller::new(&[]);
    assert_eq!(caller.iocs(0x10, &[-1]), 16);
    for (mode, size, pages, colours, row_bytes) in [
        (0, (512, 512), 1, 15, 2048),
        (5, (512, 480), 4, 15, 1024),
        (10, (256, 256), 2, 255, 1024),
        (15, (256, 240), 1, 65_535, 1024),
        (16, (768, 512), 1, 15, 2048),
        (17, (1024, 424), 1, 15, 2048),
    ] {
        caller.iocs(0x10, &[mode]);
        assert_eq!(caller.iocs_with(0xb6, &[], &[0, 0, 1]), -1);
        caller.iocs(0x90, &[]);
        let picture = caller.console.picture();
        assert_eq!((picture.width(), picture.height()), size);
        let work = [0x93c, 0x962, 0x964, 0x970].map(|address| caller.word(address));
        assert_eq!(
            work,
            [
                (mode as u16) << 8 | pages,
                row_bytes,
                colours,
                size.0 as u16 / 8 - 1
            ]
        );
        assert_eq!(caller.iocs(0xc0, &[]), if mode < 16 { 0 } else { -1 });
    }
}

#[test]
fn shapes_are_drawn_inside_the_window() {
    let mut caller = in_mode(6);
    assert_eq!(caller.iocs(0xb4, &[0, 0, 512, 5]), -3);
    assert_eq!(caller.iocs(0xb4, &[0, 0, 10, 4]), 0);
    caller.iocs_with(0xb9, &[], &[0, 0, 4, 3, 1, -1]);
    caller.iocs_with(0xbc, &[], &[2, 2, 2]);
    caller.iocs_with(0xba, &[], &[20, 20, 9, 3, 3]);
    caller.iocs_with(0xb8, &[], &[5, 0, 11, 2, 4, -1]);
    caller.iocs_with(0xb8, &[], &[0, 4, 7, 4, 5, 0xcccc]);
    let expected = "1111144..... 12221..444.. 12221.....4. 11111....33. 55..55...33. ............";
    assert_eq!(page(&caller, 12, 6), expected);
    assert_eq!(caller.iocs_with(0xb7, &[], &[9, 4]), 3);
    caller.iocs(0xb5, &[]);
    caller.iocs_with(0xbb, &[], &[2, 2, 2, 6, 0, 180, 256]);
    assert_eq!(page(&caller, 5, 4), ".666. 6...6 6...6 .....");
}

#[test]
fn pictures_are_copied_in_the_pages_depth() {
    let mut caller = in_mode(6);
    assert_eq!(caller.iocs_with(0x99, &[1, 0], &[3, 2, 255, 0]), -1);
    assert_eq!(
        caller.iocs_with(0x99, &[1, 0], &[3, 2, 15, 0x1234, 0x5600]),
        0
    );
    let [high, low] = [BUFFER >> 16, 0x100].map(|half| half as i32);
    assert_eq!(
        caller.iocs_with(0xbe, &[], &[2, 0, 3, 1, high, low, high, low + 1]),
        0
    );
    assert_eq!(caller.word(BUFFER + 0x100), 0x2356);
    caller.iocs_with(0xbf, &[], &[0, 2, 3, 2, high, low, high, low + 1]);
    assert_eq!(page(&caller, 4, 3), ".123 .456 2356");
}

#[test]
fn lettering_is_scaled_and_turned() {
    let mut caller = in_mode(6);
    let glyph = caller.bytes(0xf3_a800 + 16 * u32::from(b'F'), 16);
    let ink = |x: u32, y: u32| u16::from(glyph[y as usize] >> (7 - x) & 1) * 7;
    let text = [(BUFFER >> 16) as i32, 14];
    caller.iocs_with(
        0xbd,
        &[],
        &[0, 0, text[0], text[1], 0x0201, 7, 0x0100, 0x4600],
    );
    assert_eq!(page(&caller, 16, 16), drawing(16, 16, |x, y| ink(x / 2, y)));
    caller.iocs(0xb5, &[]);
    caller.iocs_with(
        0xbd,
        &[],
        &[0, 7, text[0], text[1], 0x0101, 7, 0x0101, 0x4600],
    );
    assert_eq!(page(&caller, 16, 8), drawing(16, 8, |x, y| ink(7 - y, x)));
}

#[test]
fn pages_are_chosen_shown_scrolled_and_coloured() {
    let mut caller = in_mode(10);
    assert_eq!([2, 1].map(|page| caller.iocs(0xb1, &[page])), [-3, 0]);
    caller.iocs_with(0xb6, &[], &[30, 20, 200]);
    caller.iocs(0x94, &[200, 0x07c0]);
    caller.iocs(0x11, &[15]);
    caller.iocs(0xb3, &[2, 25, 15]);
    for (pages, colour) in [(1, 0), (2, 0xfb_0000)] {
        caller.iocs(0xb2, &[pages]);
        caller.console.wait(8);
        assert_eq!(caller.console.pixel(5, 5), colour);
    }
    assert_eq!(caller.iocs(0x94, &[255, -1]), 0xfffe);
    assert_eq!(caller.iocs(0x12, &[0x40_1f1f]), 0xf800);
}

#[test]
fn the_text_planes_take_bitmaps_lines_and_fills() {
    let mut caller = in_mode(6);
    caller.iocs(0x15, &[5]);
    caller.iocs_with(0x1b, &[6, 0], &[3, 2, 0xbf40]);
    caller.iocs(0x15, &[1]);
    caller.iocs_with(0xd7, &[], &[1, 1, 0, 4, 2, 0xff55]);
    caller.iocs_with(0xd3, &[], &[0x8009, 2, 2, 8, 0xff]);
    caller.iocs_with(0xd8, &[], &[3, 9, 0, 2, 3]);
    let text = caller.console.chips().video.text();
    let dots = drawing(12, 3, |x, y| text.dot(x as usize, y as usize).into());
    assert_eq!(dots, ".2222.5.588. .2.2...5.88. ..999999918.");
}

#[test]
fn sprites_and_bg_are_set_at_once_or_at_the_vertical_blank() {
    const NOW: i32 = i32::MIN;
    let mut caller = in_mode(6);
    caller.iocs(0x11, &[15]);
    caller.iocs(0xc0, &[]);
    caller.iocs(0xc1, &[]);
    caller.iocs_with(0xc4, &[1, 1], &[0x3333; 64]);
    assert_eq!(caller.iocs(0xcf, &[NOW | 3, 0, 0]), -2);
    caller.iocs(0xcf, &[NOW | 3, 2, 0xf800]);
    caller.iocs(0xc6, &[NOW | 5, 116, 0, 0x201, 3]);
    let frame = caller.console.frame();
    (0..2).for_each(|_| assert_eq!(caller.iocs(0xc6, &[5, -1, 66, -1, -1]), 0));
    assert_eq!(
        (caller.console.frame(), caller.console.cpu().d[1]),
        (frame + 2, 5)
    );
    caller.iocs(0xca, &[1, 1, 1]);
    caller.iocs(0xcd, &[1, 2, 3, 0x104]);
    caller.iocs(0xc8, &[NOW | 1, 16, 24]);
    caller.console.wait(8);
    let colours = [(100, 50), (99, 50), (0, 0)].map(|(x, y)| caller.console.pixel(x, y));
    assert_eq!(colours, [0x00_fb00, 0, 0x00_00fb]);
}
