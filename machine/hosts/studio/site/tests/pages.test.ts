// The pages without an editor: Play, the screen modes and the manual.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { inRepository, SITE } from "../tools/paths";
import { at, closeAll, DESKTOP, drop, PHONE, run, type Tab, until, visit } from "./harness";

after(closeAll);

async function pictureMoves(tab: Tab): Promise<void> {
  await tab.page.locator(".x4k-started").waitFor();
  const first = (await tab.look()).data;
  await until(async () => (await tab.look()).data.equals(first), false);
}

test("Play lists the command's games, plays them and any cartridge, and loads no compiler", async () => {
  const games: { title: string; stored: number }[] = JSON.parse(run("x4k", "list", "--json"));
  await visit(at("index.html"), DESKTOP, async (tab) => {
    const { page } = tab;
    for (const { title, stored } of games)
      await page.locator(".game", { hasText: title }).getByText(`${stored} of 4096`).waitFor();
    assert.equal(await page.locator(".game").count(), games.length);
    await page.getByRole("link", { name: "Play TSH" }).press("Enter");
    await pictureMoves(tab);
    await page.goBack();
    await page.locator('a[href="#tsh"]:focus').waitFor();

    await drop(tab, ["notes.x4k", "hello"]);
    await page.locator(".toast", { hasText: "notes.x4k cannot be played" }).waitFor();
    await drop(tab, inRepository("roms/fifteen.x4k"));
    await page.locator(".x4k-cover h1", { hasText: "Fifteen" }).waitFor();
    assert.deepEqual(
      tab.requests.filter((url) => /compiler|exporter|write|worker/.test(url)),
      [],
    );
    assert.deepEqual(
      tab.requests.filter((url) => url.startsWith("http") && !url.startsWith(at(""))),
      [],
    );
  });
});

test("a phone gets the touch pad, and no page is wider than it", async () => {
  await visit(at("index.html#tsh"), PHONE, async (tab) => {
    await tab.page.getByRole("button", { name: "Play", exact: true }).tap();
    await tab.page.locator(".x4k-cross").waitFor();
    await pictureMoves(tab);
    const pages = { "index.html": ".game", "modes.html": ".raster", "manual/sdk.html": "h1" };
    for (const [path, selector] of Object.entries(pages)) {
      await tab.page.goto(at(path));
      await tab.page.locator(selector).first().waitFor();
      assert.equal(await tab.page.evaluate(() => document.documentElement.scrollWidth), 390, path);
    }
  });
});

test("the page of modes agrees with `x4k crtc`, and its state is in the address", async () => {
  const solve = ["crtc", "solve", "320x224", "--khz", "15", "--hz", "60"];
  await visit(at("modes.html"), DESKTOP, async ({ page }) => {
    const typed = { Width: "$140", Height: "224", "Line rate, kHz": "15", "Refresh, Hz": "60" };
    for (const [label, value] of Object.entries(typed)) await page.getByLabel(label).fill(value);
    await page.getByRole("button", { name: "Solution 2" }).click();
    await page.getByRole("tab", { name: "Assembly" }).click();
    await page.reload();
    const listing = run("x4k", ...solve, "--pick", "2", "--emit", "asm");
    await until(async () => (await page.locator("#listing").textContent())?.trim(), listing.trim());

    const { r00, horizontal, v_hz } = JSON.parse(run("x4k", ...solve, "--json"))[1];
    await page.getByRole("tab", { name: "Decode registers" }).click();
    assert.equal(await page.getByLabel("R00").inputValue(), String(r00));
    assert.match(await page.locator(".facts").innerText(), new RegExp(`${v_hz.toFixed(3)} Hz`));
    const lengths = await page
      .locator(".signal")
      .first()
      .locator("td:nth-child(2)")
      .allInnerTexts();
    assert.deepEqual(lengths.map(Number), Object.values(horizontal));
    await page.getByLabel("R00").fill("9999");
    await page.locator(".findings", { hasText: "R00 has too few bits for 9999" }).waitFor();

    await page.goto(at("modes.html#width=1024&height=480&khz=31"));
    await page.locator("#problem", { hasText: "The nearest is 944x480 at 31 kHz" }).waitFor();
  });
});

test("every link and picture of the pages leads to something in the site", () => {
  const manual = readdirSync(join(SITE, "manual")).map((name) => `manual/${name}`);
  const pages = [...readdirSync(SITE), ...manual].filter((name) => name.endsWith(".html"));
  assert.ok(pages.includes("manual/tutorial.html"));
  for (const page of pages) {
    const html = readFileSync(join(SITE, page), "utf8");
    for (const [, path = ""] of html.matchAll(/<\w[^<>]* (?:href|src)="(?!https:)([^"#]+)/g))
      assert.ok(existsSync(join(SITE, dirname(page), path)), `${page} names ${path}`);
  }
});
