// The editor, as an author uses it.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { PNG } from "pngjs";
import { inRepository } from "../tools/paths";
import {
  at,
  closeAll,
  countOf,
  DESKTOP,
  desk,
  drop,
  gzippedBytes,
  PHONE,
  run,
  Studio,
  until,
  visit,
} from "./harness";

after(closeAll);

const SKY = "Colour::hex(0x000018), Colour::hex(0x483878)";
const GREEN = 0x00ff00;
const PLATFORMER = inRepository("games/examples/platformer");

test("the template is edited, mended, seen, kept and downloaded", async () => {
  await visit(at("write.html"), DESKTOP, async (tab) => {
    const studio = await new Studio(tab).ready();
    assert.ok(gzippedBytes(tab) <= 3_000_000, `${gzippedBytes(tab)} bytes were loaded`);
    assert.equal(await studio.isFilledWith(GREEN), false);

    await studio.replace(SKY, "Colour(0xF801), Color(0xF801)");
    await studio.shows(".problem", "did you mean `Colour`?");
    assert.equal(await studio.text(".cm-lintRange-error"), "Color");
    await studio.page.locator(".problem").click();
    await studio.page.keyboard.press("ArrowRight");
    await studio.page.keyboard.press("Control+Delete");
    await studio.page.keyboard.insertText("olour");
    await studio.ready();
    const isGreen = (picture: PNG): boolean => countOf(picture, 0x04ff04) > 10_000;
    await until(async () => isGreen(await tab.look()), true);

    await studio.page.reload();
    await studio.ready();
    await until(async () => isGreen(await tab.look()), true);
    const cartridge = await studio.download("Cartridge");
    run("x4k", "run", cartridge, "--headless", "--frames", "60", "--screenshot", "desktop.png");
    assert.ok(isGreen(PNG.sync.read(readFileSync(`${desk}/desktop.png`))));
  });
});

test("the budget and each line's bytes are those of `x4k size`", async () => {
  const size = JSON.parse(run("x4k", "size", inRepository("games/rensa"), "--quick", "--json"));
  await visit(at("index.html"), DESKTOP, async (tab) => {
    await tab.page.locator(".game", { hasText: "Rensa" }).getByText("View source").click();
    const studio = await new Studio(tab).ready();
    assert.equal(await studio.text(".status .budget b"), String(size.stored));
    const [{ file, line, packed, raw }] = size.lines;
    await tab.page.getByRole("tab", { name: "Bytes" }).click();
    await tab.page.locator(".bytes .line").first().click();
    assert.equal(await studio.text(".file-bar h2"), file);
    await until(() => studio.text(".cm-lineNumbers .cm-activeLineGutter"), String(line));
    const cost = tab.page.locator(".cm-costs .cm-activeLineGutter span");
    assert.equal(
      await cost.getAttribute("title"),
      `${packed.toFixed(1)} bytes stored, ${raw} unpacked`,
    );
  });
});

test("the tutorial can be followed, and the game played, by keyboard alone", async () => {
  await visit(at("write.html#start=tutorial"), DESKTOP, async (tab) => {
    const studio = await new Studio(tab).ready();
    const { keyboard } = tab.page;
    const reach = async (name: string | RegExp): Promise<void> => {
      const target = tab.page.getByRole("button", { name }).first();
      await keyboard.press("Escape");
      for (let presses = 0; !(await target.evaluate((it) => it.matches(":focus"))); presses++) {
        assert.ok(presses < 60, `${name} cannot be reached`);
        await keyboard.press("Tab");
      }
      await keyboard.press("Enter");
    };
    const sizes = new Set([await studio.text(".status .budget b")]);
    for (const files of [["lib"], ["rules", "lib"], ["lib"]]) {
      await reach(/^\d\. .* →/);
      for (const file of files) await reach(`Put this in src/${file}.rs`);
      await until(async () => sizes.has(await studio.text(".status .budget b")), false);
      sizes.add(await (await studio.ready()).text(".status .budget b"));
    }
    await studio.replace(
      "screen::clear();",
      'screen::clear(); x4k_sdk::debug::print("<b>off</b>");',
    );
    await until(async () => sizes.has(await studio.text(".status .budget b")), false);
    await keyboard.press("Control+Enter");
    const printed = tab.page.locator(".output");
    await until(
      async () => keyboard.press("z", { delay: 50 }).then(() => printed.textContent()),
      "<b>off</b>",
    );
    await keyboard.press("Control+Enter");
    assert.ok(await studio.code.evaluate((it) => it.matches(":focus")));
    await tab.page.reload();
    await studio.shows(".tutorial h2", "3. A title");
  });
});

test("the SDK is completed and explained, and the inspector stays open over a build", async () => {
  await visit(at("write.html"), { viewport: { width: 2200, height: 800 } }, async (tab) => {
    const studio = await new Studio(tab).ready();
    const { keyboard } = tab.page;
    await studio.find("draw_sky();");
    await keyboard.press("End");
    await keyboard.type("\nsprites::put_c");
    await studio.shows(".cm-completionInfo", "with its centre");
    // The editor takes an Enter that comes as soon as the list for a new line.
    await tab.page
      .locator(".cm-tooltip-autocomplete:not([class*=disabled]) [aria-selected]")
      .click();
    await until(() => studio.text(".cm-activeLine"), "    sprites::put_centred(x, y, sprite)");
    await studio.find("ART.loa");
    await keyboard.press("ArrowRight");
    await keyboard.press("F1");
    await studio.shows(".cm-tooltip-hover .signature", "fn load(self)");

    await tab.press("Inspector");
    await tab.page.locator(".x4k-inspector").waitFor();
    await studio.rewrite("#![no_std]\npub fn main() { x4k_sdk::trace(7); loop {} }");
    await until(() => tab.page.locator(".output").textContent(), "00000007\n");
    assert.ok(await tab.page.locator(".x4k-inspector").isVisible());
  });
});

test("dropped files are seen and heard, and a replaced one can be had back", async () => {
  await visit(at("write.html"), DESKTOP, async (tab) => {
    const studio = await new Studio(tab).ready();
    const dropFrom = (...names: string[]) => drop(tab, ...names.map((it) => `${PLATFORMER}/${it}`));
    await dropFrom("level.tmx");
    await studio.shows(".viewer .bad", "tiles.tsx");
    await dropFrom("tiles.tsx", "tiles.png", "fox.aseprite", "crunch.wav");
    await studio.open("assets/level.tmx");
    const map = readFileSync(`${PLATFORMER}/level.tmx`, "utf8");
    const [across, down] = ["width", "height"].map(
      (side) => 16 * Number(new RegExp(` ${side}="(\\d+)`).exec(map)?.[1]),
    );
    await studio.shows(".viewer", `${across}x${down}`);
    await studio.open("assets/fox.aseprite");
    await studio.shows(".viewer .button", "run");

    const green = new PNG({ width: 80, height: 16 });
    green.data.fill(Buffer.from([4, 255, 4, 255]));
    await drop(tab, ["sprites.png", PNG.sync.write(green)]);
    await studio.shows(".viewer", /80x16 · 1 colour/);
    assert.ok(countOf(await tab.look(".easel"), 0x04ff04) > 10_000);
    await tab.page
      .locator(".toast", { hasText: "Replaced assets/sprites.png" })
      .getByText("Undo")
      .click();
    await studio.shows(".viewer", /80x16 · \d+ colours/);

    for (const path of ["assets/crunch.wav", "assets/theme.mml"]) {
      await tab.page.evaluate(() => {
        const { postMessage } = MessagePort.prototype;
        document.body.dataset.heard = "";
        MessagePort.prototype.postMessage = function (samples) {
          if (samples.some?.((level: number) => level > 0.05)) document.body.dataset.heard = "yes";
          postMessage.call(this, samples);
        };
      });
      await studio.open(path);
      await tab.press("Listen");
      await tab.page.locator('body[data-heard="yes"]').waitFor();
    }
    await studio.rewrite("t120\nA: c d ? e");
    await studio.shows(".problem .place", "assets/theme.mml:2");
    assert.equal(await studio.text(".cm-lintRange-error"), "?");

    // 猫 in Shift JIS
    await drop(tab, [
      "cat.mml",
      new Uint8Array([...Buffer.from("; "), 0x94, 0x4c, ...Buffer.from("\r\nA: c")]),
    ]);
    await tab.press("Shift JIS");
    await studio.shows(".cm-line", "; 猫");
  });
});

test("files are made, renamed and refused by name", async () => {
  await visit(at("write.html"), PHONE, async (tab) => {
    const studio = await new Studio(tab).ready();
    const name = async (path: string): Promise<void> => {
      await tab.page.getByLabel("Path in the project").fill(path);
      await tab.page.keyboard.press("Enter");
    };
    await tab.page.getByRole("tab", { name: "Files" }).tap();
    await tab.press("New file");
    for (const [path, why] of Object.entries({
      "src/lib.rs": "exists already",
      "src/Lib.rs": "differ only in letter case",
      "../up.rs": "start or end with a dot",
      "src/lib.rs/a": "both a file and a folder",
    })) {
      await name(path);
      await studio.shows("dialog .bad", why);
    }
    await name("src/notes.rs");
    await studio.rewrite("// kept");
    await tab.press("Rename this file");
    await name("src/ノート.rs");
    assert.deepEqual(
      [await studio.text(".file-bar h2"), await studio.text(".cm-content")],
      ["src/ノート.rs", "// kept"],
    );
    assert.equal(await tab.page.evaluate(() => document.documentElement.scrollWidth), 390);
  });
});

test("a program over the budget runs only as a debug build, which prints", async () => {
  await visit(at("write.html#start=mouse"), DESKTOP, async (tab) => {
    const studio = await new Studio(tab).ready();
    await drop(tab, ["noise.bin", randomBytes(4200)]);
    await studio.open("src/lib.rs");
    await studio.rewrite(`#![no_std]
      use x4k_sdk::prelude::*;
      pub fn main() {
        trace(data!("assets/noise.bin", "in program")[frame::count() as usize].into());
        debug::println!("é {:?}", Some(3));
      }`);
    await studio.shows(".problem", "over the budget");
    await studio.shows(".budget.over", "of 4096");
    await tab.page.getByLabel("Debug").check();
    await until(
      async () => (await tab.page.locator(".output").textContent())?.slice(9),
      "é Some(3)\n",
    );
  });
});

test("a build that runs away is stopped, and an outside crate is explained", async () => {
  await visit(at("write.html"), DESKTOP, async (tab) => {
    const studio = await new Studio(tab).ready();
    const slow = (n: number): string => `const C${n}: u32 = spin(${n});`;
    await studio.rewrite(`#![no_std]
      const fn spin(mut x: u32) -> u32 { let mut n = 0; while n < 100_000 { x = x.wrapping_mul(x) ^ n; n += 1; } x }
      ${Array.from({ length: 2000 }, (_, n) => slow(n)).join("")}
      pub fn main() {}`);
    await tab.press("Stop");
    await studio.shows(".state", "The build was stopped");

    await studio.rewrite("#![no_std]\nuse heapless::Deque;\npub fn main() {}");
    await studio.open("Cargo.toml");
    await studio.replace("[dependencies]", '[dependencies]\nheapless = "0.8"');
    await studio.shows(".problem", "need the desktop");
    await studio.replace("title =", "titel =");
    await studio.shows(".problem", "unknown field `titel`");
    assert.equal(await studio.text(".cm-lintRange-error"), "titel");
  });
});
