// Nothing is lost: storage, other tabs, links and downloads.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { at, closeAll, DESKTOP, desk, drop, run, Studio, until, visit } from "./harness";

after(closeAll);

const FIRST_LINE = "Catch the falling stars";

/** These tests need no build, and a page without the compiler starts sooner. */
function withoutCompiler(): void {
  const { fetch } = window;
  window.fetch = (path) => (String(path).endsWith(".xz") ? new Promise(() => {}) : fetch(path));
}

const EDITOR_ONLY = { ...DESKTOP, before: [withoutCompiler] };

function linkTo(files: Record<string, string>): string {
  return at(
    `write.html#share=${gzipSync(JSON.stringify(Object.entries(files))).toString("base64url")}`,
  );
}

test("work survives a crash, and a second tab follows it", async () => {
  await visit(at("write.html"), EDITOR_ONLY, async (tab) => {
    const first = new Studio(tab);
    await first.replace(FIRST_LINE, "from the first tab");
    await first.stored();
    const second = new Studio(await tab.another(at("write.html")));
    await second.replace("first tab", "second tab");
    await first.shows(".cm-line", "from the second tab");
    await first.replace("second tab", "end");
    await second.shows(".cm-line", "from the end");

    await second.page.close();
    const session = await tab.page.context().newCDPSession(tab.page);
    await Promise.race([
      tab.page.waitForEvent("crash"),
      session.send("Page.crash").catch(() => {}),
    ]);
    const later = new Studio(await tab.another(at("write.html")));
    await later.shows(".cm-line", "from the end");
    assert.deepEqual(await later.projects(), ["Starfall"]);
  });
});

test("two tabs that miss each other's changes both keep theirs", async () => {
  const deaf = (): void => {
    BroadcastChannel.prototype.postMessage = () => {};
  };
  await visit(at("write.html"), { ...DESKTOP, before: [withoutCompiler, deaf] }, async (tab) => {
    const first = new Studio(tab);
    await first.replace(FIRST_LINE, "common");
    await first.stored();
    const second = new Studio(await tab.another(tab.page.url()));
    await second.replace("common", "by the second");
    await second.projects();
    await first.replace("common", "by the first");
    await first.shows(".toast", "its own copy");
    await until(() => first.page.url() === second.page.url(), false);
    for (const [studio, text] of [
      [first, "by the first"],
      [second, "by the second"],
    ] as const) {
      await studio.page.reload();
      await studio.shows(".cm-line", text);
    }

    await first.page.locator(".chooser").click();
    await first.page.locator(".stored li", { hasText: "Open now" }).getByRole("button").click();
    await tab.press("Delete");
    await first.shows(".cm-line", "by the second");
    assert.deepEqual(await first.projects(), ["Starfall"]);
  });
});

test("blocked storage is reported, and the work can still be had", async () => {
  const blocked = (): void => {
    indexedDB.open = () => {
      throw new DOMException("denied", "SecurityError");
    };
  };
  await visit(at("write.html"), { ...DESKTOP, before: [blocked] }, async (tab) => {
    const studio = new Studio(tab);
    await studio.replace(FIRST_LINE, "unsaved");
    await studio.shows("#loss", "does not let the studio store");
    tab.page.once("dialog", (question) => question.dismiss());
    await Promise.all([
      tab.page.waitForEvent("dialog"),
      tab.page.goto(at("write.html#start=mouse")),
    ]);
    const zip = await tab.download(() => tab.press("Download a zip"));
    assert.match(
      execFileSync("unzip", ["-p", zip, "*/src/lib.rs", "-x", "*/sdk/*"]).toString(),
      /^\/\/! unsaved/,
    );
  });
});

test("full storage is reported, and everything is written once there is room", async () => {
  await visit(at("licences.txt"), EDITOR_ONLY, async (tab) => {
    const session = await tab.page.context().newCDPSession(tab.page);
    const { origin } = new URL(at(""));
    await session.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 500_000 });
    await tab.page.goto(at("write.html"));
    const studio = new Studio(tab);
    await studio.replace(FIRST_LINE, "small");
    await studio.stored();
    await drop(tab, ["noise.bin", randomBytes(1_000_000)]);
    await studio.shows("#loss", "storage is full");
    await session.send("Storage.overrideQuotaForOrigin", { origin });
    await tab.press("Try again");
    await studio.stored();
    await tab.page.reload();
    await studio.open("assets/noise.bin");
    await studio.shows(".viewer", "1000 KB");
    await tab.press("Share");
    await studio.shows("dialog", "the limit is 32,000");
  });
});

test("a link carries a project, and never replaces the visitor's own", async () => {
  await visit(at("write.html"), DESKTOP, async (tab) => {
    const studio = await new Studio(tab).ready();
    await studio.replace(FIRST_LINE, "shared ♥");
    await tab.press("Share");
    const link = await studio.text(".link");
    await tab.page.keyboard.press("Escape");
    await studio.replace("shared", "mine");
    const own = tab.page.url();

    await tab.page.goto(link);
    await studio.shows(".cm-line", "shared ♥");
    await studio.ready();
    await studio.replace("shared", "changed");
    await studio.stored();
    assert.deepEqual(await studio.projects(), ["Starfall", "Starfall"]);
    await tab.page.goto(own);
    await studio.shows(".cm-line", "mine ♥");
    await tab.page.goto(link.slice(0, -40));
    await studio.shows(".toast", "damaged or cut short");
    await studio.shows(".cm-line", "mine ♥");
  });
});

test("text from a link stays text", async () => {
  const markup = "<img src=x class=planted>";
  const link = linkTo({
    "Cargo.toml": `[package]\nname = "a"\n[package.metadata.x4k]\ntitle = "${markup}"`,
    "src/lib.rs": `/// ${markup}\npub fn main() { compile_error!("${markup}"); }`,
  });
  await visit(link, DESKTOP, async (tab) => {
    const studio = new Studio(tab);
    await studio.shows(".problem", markup);
    await studio.find("main");
    await tab.page.keyboard.press("ArrowRight");
    await tab.page.keyboard.press("Control+s");
    await studio.stored();
    await tab.page.locator(".chooser").click();
    await studio.shows(".stored b", markup);
    assert.equal(await studio.text(".chooser"), markup);
    assert.equal(await tab.page.locator(".planted").count(), 0);
    await tab.page.goto(linkTo({ "Cargo.toml": "", "../outside.rs": "" }));
    await studio.shows(".toast", '"../outside.rs" cannot be a file');
  });
});

test("every download is what the desktop makes from the zip, and that zip opens again", async () => {
  await visit(at("write.html#start=music"), DESKTOP, async (tab) => {
    const studio = await new Studio(tab).ready();
    await drop(tab, ["CREDITS.txt", "Tune by the tests"]);
    const zip = await studio.download("Project");
    execFileSync("unzip", ["-q", zip], { cwd: desk });
    const notice = ["--notice", "Music/assets/CREDITS.txt"];
    for (const [format, command, file, ...more] of [
      ["Cartridge", "build", "desktop.x4k"],
      ["Web page", "export", "desktop.html", ...notice],
      ["Floppy", "export", "desktop.xdf", ...notice],
      ["Human68k", "export", "desktop.x", ...notice],
    ] as const) {
      run("x4k", command, "./Music", "-o", file, ...more);
      const downloaded = readFileSync(await studio.download(format));
      assert.ok(downloaded.equals(readFileSync(`${desk}/${file}`)), format);
    }

    const files = await studio.text(".file-list");
    await drop(tab, ["cut.zip", readFileSync(zip).subarray(0, 5000)]);
    await studio.shows(".toast", "cut.zip cannot be opened: it is not a whole zip file");
    await drop(tab, zip);
    await studio.stored();
    await until(() => studio.projects(), ["Music", "Music"]);
    assert.equal(await (await studio.ready()).text(".file-list"), files);
  });
});
