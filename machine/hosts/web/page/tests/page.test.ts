// The page as a file and as a guest of other pages: its text, its sound and what it keeps.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import {
  closeAll,
  desk,
  exportGame,
  exportProbe,
  HELD,
  pageAround,
  run,
  served,
  type Tab,
  until,
  visit,
} from "./harness";

after(closeAll);

declare global {
  /** With `listen`: the pitch that is loudest at the sound device, or 0 in silence. */
  function heardPitch(): number;
}

/** Runs in the page. */
function listen(): void {
  const connect = AudioNode.prototype.connect as (this: AudioNode, to: AudioNode) => AudioNode;
  globalThis.heardPitch = () => 0;
  AudioNode.prototype.connect = function (this: AudioNode, to: AudioNode) {
    const analyser = new AnalyserNode(this.context, { fftSize: 16384, smoothingTimeConstant: 0 });
    connect.call(this, analyser);
    console.log(this.constructor.name);
    globalThis.heardPitch = () => {
      const levels = new Float32Array(analyser.frequencyBinCount);
      analyser.getFloatFrequencyData(levels);
      const loudest = Math.max(...levels);
      return loudest < -70 ? 0 : (levels.indexOf(loudest) * this.context.sampleRate) / 16384;
    };
    return connect.call(this, to);
  } as AudioNode["connect"];
}

async function hears(tab: Tab, pitch: number): Promise<void> {
  await until(
    async () => Math.round((await tab.game.evaluate(() => heardPitch())) / 10) * 10,
    pitch,
  );
}

/** Presses A once, which adds one to the record. */
async function score(tab: Tab, record: number): Promise<void> {
  await tab.page.keyboard.press("z");
  await tab.reported("record", record);
}

async function load(tab: Tab, file: string): Promise<void> {
  await tab.press("Saves");
  const [chooser] = await Promise.all([
    tab.page.waitForEvent("filechooser"),
    tab.press("Load a file…"),
  ]);
  await chooser.setFiles(file);
}

test("from disk and offline, one click gives a game with sound, whose record outlasts a reload", () => {
  const url = pathToFileURL(join(desk, exportProbe())).href;
  return visit(url, { offline: true, before: [listen] }, async (tab) => {
    assert.equal(await tab.playProbe(), 0);
    await hears(tab, 440);
    assert.ok(tab.lines.includes("AudioWorkletNode"));
    await tab.press("Mute");
    await hears(tab, 0);
    // The second comes too soon after the first to be written, but for the page's closing.
    await score(tab, 1);
    await score(tab, 2);
    await tab.page.reload();
    assert.equal(await tab.playProbe(), 2);
    assert.deepEqual(
      tab.requests.filter((it) => !it.startsWith("data:")),
      [url, url],
    );
  });
});

test("a server without HTTPS gets sound too", () =>
  visit(served(exportProbe(), "plain.test"), { before: [listen] }, async (tab) => {
    await tab.playProbe();
    await hears(tab, 440);
    assert.ok(tab.lines.includes("ScriptProcessorNode"));
  }));

test("a game that a link starts asks for a gesture, and then has sound", () => {
  // Playwright's own looks count as gestures, so the page reports by itself.
  const tellNotes = (): void => {
    setInterval(() => console.log(document.querySelector(".x4k-notes")?.textContent), 200);
  };
  return visit(
    `${served(exportProbe())}#inspector`,
    { before: [listen, tellNotes] },
    async (tab) => {
      await until(
        () => tab.lines.includes("Click or press a key for sound") && tab.reports("record").length,
        1,
      );
      await tab.page.mouse.click(50, 300);
      await hears(tab, 440);
      assert.equal(await tab.game.getByRole("status").textContent(), "");
    },
  );
});

test("less than 100 ms of sound waits, even after the page has stalled", () =>
  visit(served(exportProbe()), {}, async (tab) => {
    await tab.playProbe();
    const waits = await tab.game.evaluate(async () => {
      const { speaker } = x4k;
      const waits: number[] = [];
      if (!speaker) return waits;
      const { onReport } = speaker;
      await new Promise<void>((enough) => {
        speaker.onReport = (report) => {
          if (waits.push(report.waiting) === 300) enough();
          const stallEnds = performance.now() + (waits.length % 50 ? 0 : 130);
          while (performance.now() < stallEnds);
          onReport(report);
        };
      });
      return waits;
    });
    assert.ok(Math.max(...waits) > 0.03 && Math.max(...waits) < 0.1, String(Math.max(...waits)));
  }));

test("a game in an iframe loses the keys to its page, and a click brings them back", () =>
  visit(pageAround(exportProbe()), {}, async (tab) => {
    const { keyboard } = tab.page;
    const hint = tab.game.getByText("Click the game to use the keyboard");
    await tab.playProbe();
    await keyboard.down("ArrowLeft");
    await tab.reported("pad1", HELD.left);
    await tab.page.locator("input").click();
    await tab.reported("pad1", 0);
    await hint.waitFor();
    await keyboard.up("ArrowLeft");
    await keyboard.type("zx");
    assert.equal(await tab.page.locator("input").inputValue(), "zx");

    await tab.game.locator(".x4k-game").click();
    await hint.waitFor({ state: "hidden" });
    await keyboard.press("Space");
    await keyboard.down("ArrowDown");
    await tab.reported("pad1", HELD.down);
    assert.deepEqual(tab.reports("pad1"), [HELD.left, 0, HELD.down]);
    assert.equal(await tab.page.evaluate(() => scrollY), 0);

    await tab.page.locator("input").click();
    await tab.press("Mute");
    await score(tab, 1);
  }));

test("a game pauses while it is hidden or scrolled away", () =>
  visit(pageAround(exportProbe()), {}, async (tab) => {
    await tab.playProbe();
    // Playwright keeps every page visible, so that is pretended.
    const hide = (value: boolean) =>
      tab.game.evaluate((value) => {
        Object.defineProperty(document, "hidden", { value, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
      }, value);
    const scroll = (away: boolean) =>
      tab.page.evaluate((away) => scrollTo(0, away ? 2000 : 0), away);
    for (const leave of [hide, scroll]) {
      await leave(true);
      await until(() => tab.game.evaluate(() => x4k.runner.isRunning), false);
      const frame = await tab.frame();
      await tab.game.evaluate(() => new Promise((later) => setTimeout(later, 200)));
      assert.equal(await tab.frame(), frame);
      await leave(false);
      await tab.runsOn();
    }
  }));

test("with storage blocked the game plays, says so, and lets its records be downloaded", () =>
  visit(
    pageAround(exportProbe(), 'sandbox="allow-scripts allow-downloads"'),
    { before: [listen] },
    async (tab) => {
      await tab.game.getByText("not keeping your records").waitFor();
      await tab.playProbe();
      await hears(tab, 440);
      await score(tab, 1);
      await tab.press("Saves");
      assert.match(await tab.download(() => tab.press("Download Records")), /probe-\w+\.sav$/);
      // Chromium logs that the iframe is denied these.
      tab.errors.splice(0, Infinity, ...tab.errors.filter((it) => !/permissions policy/i.test(it)));
    },
  ));

test("with storage full the game goes on, and says so", () =>
  visit(served(exportProbe()), {}, async (tab) => {
    const session = await tab.page.context().newCDPSession(tab.page);
    await session.send("Storage.overrideQuotaForOrigin", {
      origin: new URL(tab.page.url()).origin,
      quotaSize: 30_000,
    });
    await tab.playProbe();
    await tab.page.keyboard.press("F5");
    await tab.game.getByText("not keeping your records").waitFor();
    await score(tab, 1);
  }));

test("games on one origin keep their records apart, and two tabs of one game lose none", () =>
  visit(served(exportProbe()), {}, async (first) => {
    const second = await first.another(first.page.url());
    await first.playProbe();
    await second.playProbe();
    await score(first, 1);
    await score(first, 2);
    await first.press("Saves");
    await score(second, 1);
    await second.press("Saves");
    const kept = await second.download(() => second.press("Download Earlier records"));
    await second.press("Close");
    await load(second, kept);
    await second.reported("record", 2);
    await first.page.goto(served(exportProbe("other")));
    assert.equal(await first.playProbe(), 0);
  }));

test("records and states go between pages and the desktop, and a wrong file is refused", () =>
  visit(served(exportProbe()), {}, async (tab) => {
    await tab.playProbe();
    await score(tab, 1);
    await tab.press("Saves");
    const records = await tab.download(() => tab.press("Download Records"));
    const state = await tab.download(() => tab.press("Download This moment"));
    await tab.press("Close");
    await score(tab, 2);
    await load(tab, records);
    await tab.reported("record", 1);
    await tab.press("Saves");
    await tab.game.getByText("Earlier records").waitFor();
    await tab.press("Close");

    writeFileSync(join(desk, "taps.txt"), "wait 5\ntap a times 7");
    run(
      "x4k",
      "run",
      "--load-state",
      state,
      "--headless",
      "--input",
      "taps.txt",
      "--save-state",
      "8.x4s",
    );
    await load(tab, join(desk, "8.x4s"));
    await tab.game.getByText("Loaded 8.x4s").waitFor();
    await score(tab, 9);

    run("x4k", "run", "rensa", "--headless", "--frames", "1", "--save-state", "rensa.x4s");
    writeFileSync(join(desk, "cut.sav"), readFileSync(records).subarray(0, 20));
    for (const [file, reason] of [
      ["rensa.x4s", "this is from another game, Rensa"],
      ["cut.sav", "the save file is cut short"],
      ["taps.txt", "this is not a file of records"],
    ] as const) {
      await load(tab, join(desk, file));
      await tab.game.getByText(`${file} was not loaded: ${reason}`).waitFor();
    }
    await score(tab, 10);
  }));

test("a title full of markup stays text", () => {
  const title = `</title></script><img src=x onerror="throw 1">'&amp; <!-- @@player@@ $& ことば`;
  return visit(served(exportProbe("markup", title)), {}, async (tab) => {
    assert.equal(await tab.game.getByRole("heading").textContent(), title);
    assert.equal(await tab.page.title(), title);
    assert.equal(
      await tab.game.locator('meta[property="og:title"]').getAttribute("content"),
      title,
    );
    await tab.playProbe();
    assert.equal(await tab.game.locator("img").count(), 0);
  });
});

test("the menu draws a Japanese title, each letter in its own shape", async () => {
  const looks = new Set<string>();
  for (const [id, title] of [
    ["japanese1", "ことば"],
    ["japanese2", "こと葉"],
  ] as const) {
    await visit(served(exportProbe(id, title)), {}, async (tab) => {
      await tab.playProbe();
      await tab.press("Menu");
      const heading = async () => {
        const { data } = await tab.look();
        const dots = new Uint32Array(data.buffer, data.byteOffset, 800 * 56);
        return [...dots.keys()].filter((at) => dots[at] === 0xff4ac8ff);
      };
      await until(async () => (await heading()).length > 300, true);
      looks.add(String(await heading()));
    });
  }
  assert.equal(looks.size, 2);
});

test("the cover has the title, picture and controls, and the page shows its licences", () =>
  visit(served(exportGame("kotoba")), {}, async (tab) => {
    await tab.game.getByRole("heading", { name: "Kotoba" }).waitFor();
    await tab.game.getByText("spell on the letter grid").waitFor();
    const { data } = await tab.look(".x4k-poster canvas");
    assert.ok(new Set(new Uint32Array(data.buffer, data.byteOffset, data.length / 4)).size > 16);
    await tab.page.keyboard.press("Enter");
    await tab.runsOn();
    await tab.press("Controls and licences");
    await tab.game.getByText("Licences", { exact: true }).click();
    assert.match(
      await tab.game.locator("dialog pre").innerText(),
      /EDICT.*Misaki.*OPEN FONT.*serde/s,
    );
  }));

test("an X68000 program reads its files and the keyboard", async () => {
  // Opens A.TXT and prints its six bytes. Then it echoes keys.
  const code = "4267487a0020ff3d487800062f093f00ff3f487800062f093f3c0001ff40ff0160fc4e71";
  mkdirSync(join(desk, "drive"));
  writeFileSync(
    join(desk, "drive/ECHO.R"),
    Buffer.concat([Buffer.from(code, "hex"), Buffer.from("A.TXT\0")]),
  );
  writeFileSync(join(desk, "drive/a.txt"), Buffer.from("8abf8e9a0d0a", "hex"));
  await visit(served(exportGame("drive/ECHO.R", "echo.html")), {}, async (tab) => {
    await tab.play();
    await until(() => tab.lines.join("").includes("漢字"), true);
    await tab.page.keyboard.type("z");
    await tab.page.keyboard.press("Enter");
    await until(() => tab.lines.join("").includes("z"), true);
  });
});
