//! For each finding, a program that raises it and a mended twin that raises nothing.

use std::collections::BTreeSet;
use std::fs;

use x4k_cart::Cartridge;
use x4k_console::Console;
use x4k_inspect::{Code, Doctor, Finding, Severity};
use x4k_tests::{compile_project, project, rom, workspace};

use crate::build;

const FRAMES: u64 = 80;

pub fn watch(cartridge: Cartridge, frames: u64) -> Doctor {
    let (mut console, mut doctor) = (Console::new(cartridge), Doctor::default());
    console.observe(true);
    for _ in 0..frames {
        let result = console.run_frame();
        doctor.examine(&console);
        if result.is_err() {
            break;
        }
    }
    doctor
}

fn codes(findings: &[Finding]) -> Vec<Code> {
    findings.iter().map(|finding| finding.code).collect()
}

/// One sprite on the screen in the default mode, and then `body`.
fn program(body: &str) -> Cartridge {
    let source = format!(
        "#include \"scene.h\"
        #define EACH_FRAME for (;; wait_fall(GPIP_VDISP))
        HANDLER __attribute__((unused)) void nothing(void) {{}}
        HELPER void set_line(const struct mode *mode) {{
            for (u16 i = 0; i < 4; i++) CRTC[i] = mode->horizontal[i];
            CRTC_MODE = mode->r20;
            BG_HDISP = mode->horizontal[2] + 4;
            BG_RESOLUTION = mode->r20;
        }}
        static __attribute__((noinline)) void under_test(void) {{ {body}; }}
        static void scene(void) {{
            for (u16 i = 1; i < 16; i++) PCG_PALETTE[i] = GFX_PALETTE[i] = 0xfffe;
            make_patterns_16(1, 1);
            put_sprite(0, 100, 100, CELL(1, 0, 0), 3);
            BG_CONTROL = BG_DISPLAY;
            VC_ENABLE = SHOW_SPRITES;
            under_test();
        }}"
    );
    build("twin.c", &source, &[])
}

/// `«mistake|mend»` in the body parts the two programs.
struct Twins {
    code: Code,
    severity: Severity,
    body: &'static str,
    /// Found in the message or the fix.
    says: &'static str,
}

const fn error(code: Code, body: &'static str, says: &'static str) -> Twins {
    Twins {
        code,
        severity: Severity::Error,
        body,
        says,
    }
}

const fn warning(code: Code, body: &'static str, says: &'static str) -> Twins {
    Twins {
        code,
        severity: Severity::Warning,
        body,
        says,
    }
}

impl Twins {
    fn check(&self) {
        let (before, rest) = self.body.split_once('«').unwrap();
        let (choices, after) = rest.split_once('»').unwrap();
        let (mistake, mend) = choices.split_once('|').unwrap();
        let [sick, mended] = [mistake, mend]
            .map(|choice| watch(program(&format!("{before}{choice}{after}")), FRAMES));

        let findings = sick.findings();
        assert_eq!(
            codes(&findings),
            [self.code],
            "{}\n{findings:#?}",
            self.body
        );
        let Finding {
            severity,
            message,
            fix,
            place,
            ..
        } = &findings[0];
        assert_eq!(*severity, self.severity, "{message}");
        assert!(
            message.contains(self.says) || fix.contains(self.says),
            "{message} {fix}"
        );
        assert!(
            place.as_ref().is_some_and(|place| place.function.is_some()),
            "{message}"
        );
        assert_eq!(mended.verdict(), [], "{}", self.body);
    }
}

#[rustfmt::skip]
const TIMING: &[Twins] = &[
    error(Code::HrlMissing, "SYS_CONTROL = «0x08|0x0a»", "41.400 kHz and 72.887 Hz"),
    error(Code::HrlLeftOn, "set_line(&MODE_512x512); SYS_CONTROL = «0x0a|0x08»", "23.625 kHz and 41.593 Hz"),
    error(Code::ScanRate, "CRTC[0] = «109|69»", "R00-R08 = 69 6 11 59 567 5 40 552 27"),
    error(Code::ScanRate, "CRTC[4] = «900|567»", "49 to 71 Hz"),
    warning(Code::EvenR00, "CRTC[0] = «68|69»", "Write 69 to R00"),
    error(Code::TimingOrder, "CRTC[3] = «67|59»", "R03 (67) must be below R00 (69) - 4"),
    error(Code::TimingOrder, "CRTC[7] = «20|552»", "R07 (20) must be above R06 (40)"),
];

#[rustfmt::skip]
const SPRITES: &[Twins] = &[
    error(Code::SpriteWidthMismatch, "BG_RESOLUTION = «0x10|0x11»; SPRITES[0].x = 316", "Write $11 to RES"),
    error(Code::SpriteWidthMismatch, "BG_RESOLUTION = 0x10; SPRITES[0].x = «258|256»", "x = 242"),
    error(Code::SpriteWidthMismatch,
        "BG_RESOLUTION = 0x10; BG_MAP(0)[40] = 4; BG_CONTROL = BG_DISPLAY | BG0_ON(0);
        «SPRITES[0].x = 316|»; wait_fall(GPIP_VDISP); wait_fall(GPIP_VDISP); SPRITES[0].priority = 0",
        "sprite 0"),
    warning(Code::SpriteHeightMismatch, "BG_RESOLUTION = «0x15|0x11»", "half as tall"),
    error(Code::SpriteOriginMismatch, "BG_HDISP = «10|15»", "40 dots left"),
    error(Code::SpriteOriginMismatch, "BG_VDISP = «16|40»", "Write 40 to V-DISP"),
    error(Code::Bg1LargeCells, "BG_CONTROL = BG_DISPLAY | «BG1_ON|BG0_ON»(0)", "only BG0"),
    error(Code::PatternMapOverlap,
        "BG_CONTROL = BG_DISPLAY | BG0_ON(«0|1»); make_patterns_16(130, 130); SPRITES[0].cell = 130",
        "Pattern 130 and row 2 of BG map 0"),
    warning(Code::PatternMapOverlap, "BG_CONTROL = BG_DISPLAY | BG0_ON(0); make_patterns_16(«135, 135|151, 151»)", "row 7"),
    warning(Code::SpriteByteWrite, "«REG8(0xeb0007)|REG16(0xeb0006)» = 3", "sprite 0 priority"),
    warning(Code::SpriteByteWrite, "«REG8|REG16»(0xeb8100) = 0x12", "pattern 2"),
    warning(Code::SpriteLineLimit, "for (u16 n = 0; n < «35|32»; n++) put_sprite(n, n * 9, 50, 1, 3)", "35 sprites cross row 50"),
    warning(Code::SpriteWriteInPicture,
        "EACH_FRAME { «while (!(MFP_GPIP & GPIP_VDISP))|»; SPRITES[0].x ^= 1; }",
        "sprite 0 X"),
];

#[rustfmt::skip]
const NOTHING_VISIBLE: &[Twins] = &[
    error(Code::NothingVisible, "VC_ENABLE = «0|SHOW_SPRITES»", "Write $0040"),
    error(Code::NothingVisible, "BG_CONTROL = «0|BG_DISPLAY»", "display bit"),
    error(Code::NothingVisible, "SPRITES[0].priority = «0|3»", "priority is 0"),
    error(Code::NothingVisible, "for (u16 i = 1; i < 16; i++) PCG_PALETTE[i] = «0|0x07c0»", "is black"),
    error(Code::NothingVisible, "VC_PRIORITY = «0x07e4|0x06e4»", "rank 3"),
    error(Code::NothingVisible, "SYS_CONTRAST = «0|15»", "contrast is 0"),
    error(Code::NothingVisible, "SPRITES[0].x = 0; text_rect(8, 8, 8, 8, 1); VC_ENABLE = «0|SHOW_TEXT»", "text plane"),
    error(Code::NothingVisible, "SPRITES[0].x = 0; GFX_PAGE(1)[5] = 1; VC_ENABLE = «1|2»", "graphic page"),
];

#[rustfmt::skip]
const OTHERS: &[Twins] = &[
    error(Code::ColourModeMismatch, "CRTC_MODE = 0x111; VC_MODE = «0|1»; VC_ENABLE |= SHOW_PAGES", "Write 1 to the video controller's R0"),
    error(Code::ScrollPairsDiffer,
        "CRTC_MODE = 0x111; VC_MODE = 1; VC_ENABLE |= SHOW_PAGES; scroll_gfx(2, «1|2», 5, 0)", "R16-R19"),
    error(Code::ScrollPairsDiffer,
        "CRTC_MODE = 0x311; VC_MODE = 3; VC_ENABLE |= SHOW_PAGES; scroll_gfx(0, «2|4», 0, 9)", "R12-R19"),
    error(Code::InterruptMasked, "enable_irq(IRQ_TIMER_A, nothing); start_timer_a(1); MFP_IMRA = «0|0x20»", "Write $20 to IMRA"),
    error(Code::InterruptMasked,
        "enable_irq(IRQ_TIMER_A, nothing); start_timer_a(1); __asm__(\"move.w #«0x2600|0x2500»,%sr\")", "mask is 6"),
    error(Code::InterruptMasked, "MFP_VR = «0x48|0x40»; enable_irq(IRQ_TIMER_A, nothing); start_timer_a(1)", "still in service"),
    warning(Code::InterruptMasked, "MFP_IERA = 0x20; start_timer_a(1); EACH_FRAME { «|REG8(0xe8800b) = 0»; }", "Timer A"),
    warning(Code::FmWriteWhileBusy,
        "REG8(0xe90003) = 0; «|while (REG8(0xe90003) & 0x80)»; REG8(0xe90003) = 0", "bit 7 of $E90003"),
    warning(Code::RasterRowsMissed,
        "CRTC_RASTER = 300; enable_irq(IRQ_RASTER, nothing);
        EACH_FRAME { __asm__(\"move.w #0x2700,%sr\"); while (MFP_GPIP & 0x40);
        for (u16 i = 0; i < «30|1»; i++) MFP_GPIP; __asm__(\"move.w #0x2000,%sr\"); }",
        "row 130 is taken 3 lines late"),
    error(Code::ProgramFault, "CRTC_MODE = «0x16|0x11»; SPRITES[0].x = 50", "cut off"),
];

#[test]
fn timing_mistakes() {
    TIMING.iter().for_each(Twins::check);
}

#[test]
fn sprite_mistakes() {
    SPRITES.iter().for_each(Twins::check);
}

#[test]
fn blank_screens() {
    NOTHING_VISIBLE.iter().for_each(Twins::check);
}

#[test]
fn other_mistakes() {
    OTHERS.iter().for_each(Twins::check);
}

#[test]
fn every_code_has_twins_and_is_in_the_manual() {
    let twins = [TIMING, SPRITES, NOTHING_VISIBLE, OTHERS]
        .into_iter()
        .flatten();
    let covered: BTreeSet<Code> = twins
        .map(|twins| twins.code)
        .chain([Code::PatternClash, Code::PaletteClash])
        .chain([Code::FrameOverrun, Code::CallNotServed])
        .collect();
    assert_eq!(Vec::from_iter(covered), Code::ALL);
    let manual = fs::read_to_string(workspace("docs/doctor.md")).unwrap();
    for code in Code::ALL {
        assert!(manual.contains(&format!("| `{code}` |")), "{code}");
    }
}

#[test]
fn a_game_that_overruns_its_frame_is_told_where() {
    let game = |work: u32| {
        x4k_tests::compile(&format!(
            "#![no_std]
            use x4k_sdk::prelude::*;
            pub fn main() {{
                text!(\"RUNNING\").show();
                loop {{
                    for _ in 0..{work}u16 {{ x4k_sdk::registers::mfp::PINS.read(); }}
                    sprites::put(100, 100, Sprite::new(1));
                    frame::present();
                }}
            }}"
        ))
    };
    let findings = watch(game(12_000), 40).findings();
    assert_eq!(codes(&findings), [Code::FrameOverrun]);
    assert_eq!(findings[0].place.as_ref().unwrap().line, Some(6));
    assert_eq!(watch(game(1_000), 40).verdict(), []);
}

#[test]
fn a_chain_of_raster_handlers_that_falls_behind_is_told_where() {
    let game = |work: u32| {
        x4k_tests::compile(&format!(
            "#![no_std]
            use x4k_sdk::prelude::*;
            static ROW: Shared<i16> = Shared::new(0);
            fn line() {{
                for _ in 0..{work}u16 {{ x4k_sdk::registers::mfp::PINS.read(); }}
                ROW.set((ROW.get() + 1) & 127);
                interrupts::on_raster(128 + ROW.get(), line);
            }}
            pub fn main() {{
                text!(\"RUNNING\").show();
                interrupts::on_raster(128, line);
                loop {{ frame::present(); }}
            }}"
        ))
    };
    let findings = watch(game(20), 40).findings();
    assert_eq!(codes(&findings), [Code::RasterRowsMissed]);
    assert!(findings[0].message.contains("after the beam has passed"));
    assert_eq!(
        findings[0].place.as_ref().unwrap().function.as_deref(),
        Some("line")
    );
    assert_eq!(watch(game(2), 40).verdict(), []);
}

#[test]
fn the_two_famous_mistakes_are_laid_at_the_line_that_sets_the_mode() {
    let mistakes = [
        ("forgot_hrl", Code::HrlMissing, "hrl: false", "hrl: true"),
        (
            "sprites_in_256_mode",
            Code::SpriteWidthMismatch,
            "small_cells: true",
            "small_cells: false",
        ),
    ];
    for (name, code, mistake, mend) in mistakes {
        let path = format!("games/examples/mistakes/{name}.rs");
        let findings = watch(compile_project(&project(&path)), 150).findings();
        assert_eq!(codes(&findings), [code]);
        let source = findings[0]
            .place
            .as_ref()
            .and_then(|place| place.source.as_deref());
        assert_eq!(source, Some("screen::set_crtc(&MODE);"));

        let mended = fs::read_to_string(workspace(&path))
            .unwrap()
            .replace(mistake, mend);
        assert_eq!(
            watch(
                compile_project(&project(&path).with_file(&format!("mistakes/{name}.rs"), mended)),
                150
            )
            .verdict(),
            []
        );
    }
}

#[test]
fn the_examples_and_the_bundled_games_are_clean() {
    let files = |folder: &str, ending: &'static str| {
        let names = fs::read_dir(workspace(folder))
            .unwrap()
            .map(|entry| entry.unwrap().file_name());
        names.filter_map(move |name| Some(name.to_str()?.strip_suffix(ending)?.to_owned()))
    };
    let example = |name| compile_project(&project(&format!("games/examples/{name}.rs")));
    let examples = files("games/examples", ".rs").map(|name| (example(name.clone()), name));
    for (cartridge, name) in examples.chain(files("roms", ".x4k").map(|name| (rom(&name), name))) {
        assert_eq!(watch(cartridge, 600).verdict(), [], "{name}");
    }
}

#[test]
fn a_slow_mode_change_raises_nothing() {
    let body = "
        SYS_CONTROL = 0x08;
        for (u16 i = 0; i < 4; i++) { CRTC[i] = MODE_256x256.horizontal[i]; wait_fall(GPIP_VDISP); }
        clear(LONGS(0xc00000), 0x80000);
        set_line(&MODE_256x256)";
    assert_eq!(watch(program(body), FRAMES).verdict(), []);
}

#[test]
fn sprites_rewritten_from_a_raster_interrupt_raise_nothing() {
    let body = "CRTC_RASTER = 300; enable_irq(IRQ_RASTER, nothing); for (;;) { __asm__(\"stop #0x2000\"); SPRITES[0].x ^= 1; }";
    assert_eq!(watch(program(body), FRAMES).verdict(), []);
}

#[test]
fn a_fade_to_black_is_given_two_seconds() {
    let cartridge = program("for (u16 i = 0; i < 20; i++) wait_fall(GPIP_VDISP); SYS_CONTRAST = 0");
    assert_eq!(watch(cartridge.clone(), 120).verdict(), []);
    assert_eq!(
        codes(&watch(cartridge, 160).verdict()),
        [Code::NothingVisible]
    );
}

#[test]
fn a_short_run_still_reports_what_is_unresolved() {
    let doctor = watch(program("SYS_CONTROL = 0x08"), 5);
    assert_eq!(
        (codes(&doctor.findings()), codes(&doctor.verdict())),
        (vec![], vec![Code::HrlMissing])
    );
}

#[test]
fn the_scenes_raise_only_what_they_set_out_to_show() {
    let expected: [(&str, &[Code]); 8] = [
        ("sprite-256-in-384", &[Code::SpriteWidthMismatch]),
        ("sprite-origin", &[Code::SpriteOriginMismatch]),
        ("sprite-line", &[Code::SpriteLineLimit]),
        ("sprites", &[]),
        ("gfx65536", &[]),
        ("text-768", &[]),
        ("raster-split", &[]),
        ("timer-flush", &[]),
    ];
    for (name, raised) in expected {
        let doctor = watch(
            build("scene.c", &format!("#include \"{name}.c\""), &[]),
            240,
        );
        assert_eq!(codes(&doctor.verdict()), raised, "{name}");
    }
}
