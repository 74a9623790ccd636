// Serves the built site from a deep folder, and drives its editor. The browser is the exported page's.

import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import type { Locator, Page } from "playwright-core";
import * as page from "../../../web/page/tests/harness";
import { SITE } from "../tools/paths";
import { serve } from "../tools/server";

export { countOf, desk, run, type Tab, until, visit } from "../../../web/page/tests/harness";

const FOLDER = "some/deep folder";
mkdirSync(join(page.desk, "host/some"), { recursive: true });
symlinkSync(SITE, join(page.desk, "host", FOLDER));
const server = await serve(join(page.desk, "host"), 0);

export const DESKTOP = { viewport: { width: 1280, height: 760 } };
export const PHONE = { viewport: { width: 390, height: 780 }, isMobile: true, hasTouch: true };

export function at(path: string): string {
  return new URL(`${FOLDER}/${path}`, server.url).href;
}

export async function closeAll(): Promise<void> {
  await server.close();
  await page.closeAll();
}

/** Of all that a tab has asked for. A file that is packed already is counted as it is sent. */
export function gzippedBytes(tab: page.Tab): number {
  const urls = new Set(tab.requests.filter((url) => url.startsWith("http")));
  const paths = [...urls].map((url) => join(page.desk, "host", decodeURI(new URL(url).pathname)));
  return paths.reduce((sum, path) => sum + gzipSync(readFileSync(path)).length, 0);
}

/** Each file is a path on disk, or a name and its contents. */
export async function drop(
  tab: page.Tab,
  ...files: (string | [string, string | Uint8Array])[]
): Promise<void> {
  const given = files.map((file) => {
    const [name, contents] = typeof file === "string" ? [basename(file), readFileSync(file)] : file;
    return [name, Buffer.from(contents).toString("base64")] as const;
  });
  await tab.page.evaluate((entries) => {
    const dataTransfer = new DataTransfer();
    for (const [name, contents] of entries) {
      const bytes = Uint8Array.from(atob(contents), (letter) => letter.charCodeAt(0));
      dataTransfer.items.add(new File([bytes], name));
    }
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, given);
}

/** The Write page. */
export class Studio {
  readonly tab: page.Tab;
  readonly page: Page;

  constructor(tab: page.Tab) {
    this.tab = tab;
    this.page = tab.page;
  }

  get code(): Locator {
    return this.page.locator(".cm-content");
  }

  text(selector: string): Promise<string> {
    return this.page.locator(selector).innerText();
  }

  /** Waits until something that `selector` finds has this text. */
  async shows(selector: string, hasText: string | RegExp): Promise<void> {
    await this.page.locator(selector, { hasText }).first().waitFor();
  }

  /** Waits for the first build, and for the game to run. */
  async ready(): Promise<this> {
    await this.shows(".state", "Built");
    await this.page.locator(".x4k-started").waitFor({ state: "attached" });
    return this;
  }

  async open(path: string): Promise<void> {
    await this.page.locator(`.file-entry[title="${path}"]`).click();
  }

  /** Selects the first `text` in the open file, by keyboard. */
  async find(text: string): Promise<void> {
    await this.code.focus();
    for (const key of ["Control+Home", "Control+f"]) await this.page.keyboard.press(key);
    await this.page.keyboard.type(text);
    for (const key of ["Enter", "Escape"]) await this.page.keyboard.press(key);
  }

  async replace(text: string, by: string): Promise<void> {
    await this.find(text);
    await this.page.keyboard.insertText(by);
  }

  async rewrite(text: string): Promise<void> {
    await this.code.focus();
    await this.page.keyboard.press("Control+a");
    await this.page.keyboard.insertText(text);
  }

  /** Waits until the project has been stored for the first time. */
  async stored(): Promise<void> {
    await this.shows(".standing", "Saved in this browser");
  }

  async download(format: string): Promise<string> {
    await this.tab.press("Download");
    const path = await this.tab.download(() =>
      this.page.locator(".format b", { hasText: format }).click(),
    );
    await this.page.keyboard.press("Escape");
    return path;
  }

  async projects(): Promise<string[]> {
    await this.page.locator(".chooser").click();
    await this.page.locator("dialog").waitFor();
    const titles = await this.page.locator(".stored b").allInnerTexts();
    await this.page.keyboard.press("Escape");
    return titles;
  }

  /** Whether much of the game's picture has this colour. */
  async isFilledWith(colour: number): Promise<boolean> {
    return page.countOf(await this.tab.look(), colour) > 10_000;
  }
}
