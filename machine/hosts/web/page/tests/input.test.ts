// Keys, the mouse, gamepads and touch, as the probe sees them on the console.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { closeAll, exportProbe, HELD, served, type Tab, until, visit } from "./harness";

after(closeAll);

const PHONE = { hasTouch: true, isMobile: true, deviceScaleFactor: 2 };

function typed(tab: Tab): string {
  return String.fromCharCode(...tab.reports("typed"));
}

test("the pad goes by the keys' places, and text by what they type", () =>
  visit(served(exportProbe()), {}, async (tab) => {
    const { keyboard } = tab.page;
    await tab.playProbe();
    const keys = {
      up: "ArrowUp",
      right: "ArrowRight",
      a: "z",
      b: "x",
      start: "Enter",
      select: "Tab",
    };
    for (const [button, key] of Object.entries(keys)) {
      await keyboard.down(key);
      await tab.reported("pad1", HELD[button as keyof typeof keys]);
      await keyboard.up(key);
      await tab.reported("pad1", 0);
    }
    const session = await tab.page.context().newCDPSession(tab.page);
    const tap = async (code: string, key: string): Promise<void> => {
      for (const type of ["keyDown", "keyUp"] as const) {
        await session.send("Input.dispatchKeyEvent", { type, code, key });
      }
    };
    // A French keyboard, and then a Russian one.
    await tap("KeyZ", "w");
    await tab.reported("record", 2);
    await tap("KeyZ", "я");
    await tab.reported("record", 3);
    await tap("KeyQ", "a");
    await until(() => typed(tab).toLowerCase(), "a");
    await keyboard.type("5@");
    await until(() => typed(tab).toLowerCase(), "a5@");
    await keyboard.press("NumpadAdd");
    await tab.reported("key", 0x46);
  }));

test("the game takes its own keys, and leaves the browser its shortcuts", () =>
  visit(served(exportProbe()), {}, async (tab) => {
    await tab.playProbe();
    await tab.game.evaluate(() =>
      addEventListener("keydown", (event) => {
        if (!event.defaultPrevented) console.log(`free ${event.code}`);
        event.preventDefault();
      }),
    );
    const own = "Space ArrowDown PageDown Tab Backspace Slash Quote Shift+KeyQ F6".split(" ");
    const browsers =
      "Control+KeyR Control+Shift+KeyI Control+Equal Alt+ArrowLeft Meta+KeyL Control+F5 Shift+Tab AudioVolumeUp".split(
        " ",
      );
    for (const key of [...own, ...browsers]) await tab.page.keyboard.press(key);
    const free = () => tab.lines.filter((line) => /^free (?!Control|Shift|Alt|Meta)/.test(line));
    await until(
      free,
      browsers.map((keys) => `free ${keys.split("+").at(-1)}`),
    );
  }));

test("the mouse lands on the right dot", () =>
  visit(
    served(exportProbe()),
    { viewport: { width: 800, height: 560 }, deviceScaleFactor: 2 },
    async (tab) => {
      await tab.playProbe();
      // Each dot is two CSS pixels, in the middle of what the toolbar leaves.
      await tab.page.mouse.click(16 + 2 * 300 + 1, 44 + 2 * 200 + 1);
      await tab.reported("left", 300_200);
      await tab.page.mouse.click(16 + 1, 44 + 2 * 255 + 1, { button: "right" });
      await tab.reported("right", 255);
    },
  ));

test("two gamepads are the two pads, and one that is unplugged lets go", () =>
  visit(served(exportProbe()), {}, async (tab) => {
    await tab.playProbe();
    const plug = (...pads: ({ pressed: number[]; axes: number[] } | null)[]) =>
      tab.game.evaluate((pads) => {
        const gamepads = pads.map((pad, index) => {
          const buttons = Array.from({ length: 17 }, (_, at) => ({
            pressed: pad?.pressed.includes(at),
          }));
          return pad && { index, mapping: "standard", axes: pad.axes, buttons };
        });
        navigator.getGamepads = () => gamepads as unknown as Gamepad[];
      }, pads);
    const second = { pressed: [1], axes: [0.9, -0.7] };
    await plug({ pressed: [0, 14], axes: [0.1, 0.2] }, second);
    await tab.reported("pad1", HELD.a | HELD.left);
    await tab.reported("pad2", HELD.b | HELD.right | HELD.up);
    await plug(null, second);
    await tab.reported("pad1", 0);
    await plug(null, { pressed: [9, 13], axes: [0, 0] });
    await tab.reported("pad2", HELD.start | HELD.down);
  }));

for (const [way, width, height] of [
  ["upright", 360, 640],
  ["sideways", 740, 340],
] as const) {
  test(`a phone held ${way} has a pad that takes two thumbs and never sticks`, () =>
    visit(served(exportProbe()), { ...PHONE, viewport: { width, height } }, async (tab) => {
      await tab.game.getByRole("button", { name: "Play" }).tap();
      await tab.reported("record", 0);
      const picture = await tab.game.locator(".x4k-game").boundingBox();
      assert.ok(picture && picture.width >= 360 && picture.height >= 240);
      const centres = new Map<string, { x: number; y: number }>();
      for (const name of Object.keys(HELD)) {
        const box = await tab.game.locator(`[data-key=${name}]`).boundingBox();
        assert.ok(
          box && box.x >= 0 && box.x + box.width <= width && box.y + box.height <= height,
          name,
        );
        const isClear =
          box.y >= picture.y + picture.height ||
          box.x + box.width <= picture.x ||
          box.x >= picture.x + picture.width;
        assert.ok(isClear, `${name} covers the picture`);
        centres.set(name, { x: box.x + box.width / 2, y: box.y + box.height / 2 });
      }
      const on = (name: string, id: number) => ({ x: 0, y: 0, ...centres.get(name), id });
      const session = await tab.page.context().newCDPSession(tab.page);
      const touch = async (
        type: "touchStart" | "touchMove" | "touchEnd" | "touchCancel",
        touchPoints: { x: number; y: number; id: number }[],
        held: number,
      ): Promise<void> => {
        await session.send("Input.dispatchTouchEvent", { type, touchPoints });
        await tab.reported("pad1", held);
      };
      for (const [name, bit] of Object.entries(HELD)) {
        await touch("touchStart", [on(name, 0)], bit);
        await touch("touchEnd", [], 0);
      }
      await touch("touchStart", [on("left", 0), on("a", 1)], HELD.left | HELD.a);
      const corner = { ...on("right", 0), y: on("up", 0).y };
      await touch("touchMove", [corner, on("b", 1)], HELD.right | HELD.up | HELD.b);
      await touch("touchEnd", [corner], HELD.b);
      await touch("touchCancel", [], 0);

      await touch("touchStart", [on("down", 0)], HELD.down);
      await touch("touchMove", [{ ...on("down", 0), y: 60 }], HELD.up);
      await tab.game.evaluate(() => dispatchEvent(new Event("blur")));
      await tab.reported("pad1", 0);
      assert.deepEqual(tab.reports("left"), []);
    }));
}

test("on a phone a tap is a click, and its keyboard types", () =>
  visit(served(exportProbe()), { ...PHONE, viewport: { width: 384, height: 700 } }, async (tab) => {
    await tab.playProbe();
    const box = await tab.game.locator(".x4k-game").boundingBox();
    assert.ok(box);
    await tab.page.touchscreen.tap(100, box.y + (box.height - 256) / 2 + 50);
    await tab.reported("left", 100_050);
    await tab.game.getByRole("button", { name: "Keyboard" }).tap();
    // Such a keyboard composes a word, and may then change its mind.
    const session = await tab.page.context().newCDPSession(tab.page);
    for (const text of ["z", "zo"]) {
      await session.send("Input.imeSetComposition", {
        text,
        selectionStart: text.length,
        selectionEnd: text.length,
      });
    }
    await tab.page.keyboard.insertText("za");
    await until(() => typed(tab).toLowerCase(), "zo\ba");
    assert.deepEqual(tab.reports("pad1"), []);
  }));

test("a laptop gets the pad once its screen is touched", () =>
  visit(served(exportProbe()), {}, async (tab) => {
    await tab.playProbe();
    assert.equal(await tab.game.locator(".x4k-cross").isVisible(), false);
    const session = await tab.page.context().newCDPSession(tab.page);
    await session.send("Emulation.setTouchEmulationEnabled", { enabled: true });
    await session.send("Input.dispatchTouchEvent", {
      type: "touchStart",
      touchPoints: [{ x: 400, y: 300 }],
    });
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await tab.game.locator(".x4k-cross").waitFor();
  }));
