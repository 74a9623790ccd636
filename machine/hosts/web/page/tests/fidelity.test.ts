// The page is the same console as the desktop's, and shows its pictures sharply.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { PNG } from "pngjs";
import {
  closeAll,
  colourAt,
  countOf,
  exportGame,
  exportProbe,
  RATE,
  run,
  served,
  simulatedDisplay,
  until,
  visit,
} from "./harness";

after(closeAll);

/** Runs in the page: plays with random keys and clicks, and hashes each frame as `xtask` does. */
function playAtRandom(frames: number): number[] {
  const { machine, runner } = x4k;
  const { canvas } = runner.game;
  const { listener } = machine;
  let samples = new Float32Array();
  machine.listener = (message) => {
    if (message.type === "sound") samples = machine.samples(message.samples).slice();
    listener(message);
  };
  let seed = 1;
  const below = (limit: number): number => {
    seed = (seed * 48271) % 0x7fffffff;
    return seed % limit;
  };
  const codes = "ArrowUp ArrowDown ArrowLeft ArrowRight KeyZ KeyZ KeyX KeyA KeyK Digit1".split(" ");
  // Drawing has its own tests, and would take most of the time.
  runner.game.show = () => {};
  const hashes: number[] = [];
  x4k.start();
  // The first frame is short, so it is run with no time passing.
  showFrames(1, Infinity);
  while (hashes.length < frames) {
    const type = below(2) ? "keydown" : "keyup";
    canvas.dispatchEvent(
      new KeyboardEvent(type, { code: codes[below(codes.length)], bubbles: true }),
    );
    const pointer = { clientX: below(800), clientY: below(560), buttons: below(20) ? 0 : 1 };
    canvas.dispatchEvent(new PointerEvent("pointermove", pointer));
    while ((runner.status?.frame ?? 0) === hashes.length) showFrames(1, 100);
    const pixels = new DataView(
      machine.image(machine.ask("picture", "picture").image).data.slice().buffer,
    );
    let hash = 0x811c9dc5;
    const add = (word: number): void => {
      hash = Math.imul(hash ^ word, 0x01000193);
      hash = (hash << 5) | (hash >>> 27);
    };
    for (let at = 0; at < pixels.byteLength; at += 4) add(pixels.getUint32(at) >>> 8);
    for (const side of samples) add(side * 32768);
    hashes.push(hash >>> 0);
  }
  return hashes;
}

for (const { name } of JSON.parse(run("x4k", "list", "--json"))) {
  test(`${name} gives the same frames and samples as native`, () =>
    visit(served(exportGame(name)), { before: [simulatedDisplay] }, async (tab) => {
      await tab.game.getByRole("button", { name: "Play" }).waitFor();
      const hashes = await tab.game.evaluate(playAtRandom, 600);
      const replay = await tab.download(async () => {
        await tab.page.keyboard.press("Shift+F5");
        await tab.game.evaluate(() => showFrames(1, 50));
      });
      const native = run("xtask", "frame-hashes", replay).trim().split("\n").map(Number);
      assert.deepEqual(hashes, native);
      assert.ok(new Set(hashes).size > 50, "the game did next to nothing");
    }));
}

test("a game keeps its speed on fast displays, and on throttled ones", () =>
  visit(served(exportProbe()), { before: [simulatedDisplay] }, async (tab) => {
    await tab.play();
    for (const hertz of [60, 120, 144, 30, 10]) {
      const before = await tab.frame();
      await tab.game.evaluate((hertz) => showFrames(4 * hertz, hertz), hertz);
      const frames = (await tab.frame()) - before;
      assert.ok(Math.abs(frames - 4 * RATE) < 1.5, `${frames} frames in 4 s at ${hertz} Hz`);
    }
    const before = await tab.frame();
    await tab.game.evaluate(() => showFrames(1, 0.1));
    assert.equal(await tab.frame(), before + 1, "a long stall is not made up");
  }));

test("a game goes on by the sound's clock when the browser gives it no frames", () =>
  visit(served(exportProbe()), {}, async (tab) => {
    await tab.playProbe();
    await tab.game.evaluate(() => {
      window.requestAnimationFrame = () => 0;
    });
    await tab.runsOn(20);
  }));

/** The lengths of the runs of white along the probe's top row, and the most grey pixels in a row. */
function chequers(picture: PNG): { whites: number[]; greys: number; rows: number } {
  const rows = Array.from({ length: picture.height }, (_, y) =>
    Array.from({ length: picture.width }, (_, x) => colourAt(picture, x, y) & 0xff),
  );
  const text = (row: number[]): string =>
    row.map((it) => (it > 0xe0 ? "w" : it < 0x18 ? " " : "g")).join("");
  const lit = rows.map(text).flatMap((row, y) => (row.includes("w") ? [{ row, y }] : []));
  const top = lit[0]?.row ?? "";
  const lengths = (runs: RegExp): number[] => (top.match(runs) ?? []).map((it) => it.length);
  const height = (lit.at(-1)?.y ?? 0) - (lit[0]?.y ?? 0) + 1;
  return { whites: lengths(/w+/g), greys: Math.max(0, ...lengths(/g+/g)), rows: height };
}

for (const [width, height, deviceScaleFactor, dot] of [
  [800, 560, 1, 2],
  [1024, 700, 1.25, 3],
  [570, 700, 2, undefined],
  [390, 400, 3, undefined],
] as const) {
  test(`the picture is whole and sharp at ${width}x${height} and pixel ratio ${deviceScaleFactor}`, () =>
    visit(
      served(exportProbe()),
      { viewport: { width, height }, deviceScaleFactor, before: [simulatedDisplay] },
      async (tab) => {
        await tab.play();
        // Until the hint of the keys has gone.
        await tab.game.evaluate(() => showFrames(100, 10));
        const { whites, greys, rows } = chequers(await tab.look());
        assert.equal(whites.length, 192);
        if (dot) assert.deepEqual([new Set(whites), greys, rows], [new Set([dot]), 0, 256 * dot]);
        else
          assert.ok(
            greys <= 1 && Math.abs(rows - (width * deviceScaleFactor) / 1.5) < 4,
            `${greys}, ${rows}`,
          );
      },
    ));
}

test("the menu, states, rewind, screenshots and full screen work", () =>
  visit(served(exportProbe()), {}, async (tab) => {
    const { keyboard } = tab.page;
    await tab.playProbe();
    await tab.press("Menu");
    await until(async () => countOf(await tab.look(), 0x2d3556) > 1000, true);
    await keyboard.press("Escape");
    await tab.runsOn(30);

    await keyboard.press("F3");
    await keyboard.press("F5");
    await until(
      () => tab.game.evaluate(() => x4k.machine.files.all().some((it) => it.name.endsWith(".x4s"))),
      true,
    );
    const saved = await tab.frame();
    await tab.game.getByRole("button", { name: "Rewind" }).hover();
    await tab.page.mouse.down();
    await until(async () => (await tab.frame()) < saved - 10, true);
    await tab.page.mouse.up();
    await keyboard.press("F7");
    await until(() => tab.frame(), saved);

    const shot = PNG.sync.read(readFileSync(await tab.download(() => keyboard.press("F12"))));
    assert.deepEqual([shot.width, shot.height, countOf(shot, 0)], [384, 256, 384 * 248]);
    await tab.press("Full screen");
    await until(() => tab.game.evaluate(() => document.fullscreenElement === x4k.element), true);
    await keyboard.press("F11");
    await until(() => tab.game.evaluate(() => document.fullscreenElement), null);
  }));

test("a link opens the inspector on a running game", () =>
  visit(
    `${served(exportGame("tsh"))}#inspector`,
    { viewport: { width: 1300, height: 760 } },
    async (tab) => {
      await tab.game.locator(".x4k-inspector").waitFor();
      await tab.runsOn();
      // The colour of sync in the CRTC's diagram, which the other pages lack.
      const showsCrtc = async () => countOf(await tab.look(".x4k-inspector"), 0x6b4a9e) > 1000;
      await until(showsCrtc, true);
      await tab.page.keyboard.press("8");
      await until(showsCrtc, false);
      await tab.game.locator(".x4k-inspector").click({ position: { x: 40, y: 18 } });
      await until(showsCrtc, true);
      await tab.press("Inspector");
      await tab.game.locator(".x4k-inspector").waitFor({ state: "hidden" });
    },
  ));
