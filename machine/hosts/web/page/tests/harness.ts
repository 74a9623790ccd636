// Exports pages with the real command, serves them on loopback, and opens them in Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import {
  type BrowserContext,
  type BrowserContextOptions,
  chromium,
  type Frame,
  type Page,
} from "playwright-core";
import { PNG } from "pngjs";

declare global {
  /** With `simulatedDisplay`: lets time pass, in so many of the display's frames. */
  function showFrames(count: number, hertz: number): void;
}

const PATIENCE = 90_000;
/** The folder of `x4k` and `xtask`. */
export const BIN = process.env.X4K_BIN ?? resolve("../../../../target/debug");
/** The pad's bits, as the SDK has them. */
export const HELD = { up: 1, down: 2, left: 4, right: 8, a: 16, b: 32, start: 64, select: 128 };
/** The default mode's frames a second. */
export const RATE = 54.665;

export const desk = mkdtempSync(join(tmpdir(), "x4k-page-"));

export function run(program: string, ...words: string[]): string {
  const env = { ...process.env, X4K_HOME: join(desk, "home") };
  return execFileSync(join(BIN, program), words, {
    cwd: desk,
    env,
    encoding: "utf8",
    stdio: "pipe",
  });
}

/** Returns the page's name. */
export function exportGame(target: string, name = `${target}.html`): string {
  if (!existsSync(join(desk, name))) run("x4k", "export", target, "--quick", "-o", name);
  return name;
}

/** probe.rs, as a game with this id. */
export function exportProbe(id = "probe", title = "Probe"): string {
  const label = `id = "${id}"\ntitle = ${JSON.stringify(title)}\ncontrols = ${JSON.stringify(title)}`;
  const manifest = `[package]\nname = "probe"\n[dependencies]\nx4k-sdk = "*"\n[package.metadata.x4k]\n${label}`;
  mkdirSync(join(desk, id, "src"), { recursive: true });
  writeFileSync(join(desk, id, "Cargo.toml"), manifest);
  copyFileSync("tests/probe.rs", join(desk, id, "src/lib.rs"));
  return exportGame(id);
}

const server = createServer((request, response) => {
  const file = join(desk, basename(request.url ?? ""));
  const isThere = file.endsWith(".html") && existsSync(file);
  response.writeHead(isThere ? 200 : 404, { "content-type": "text/html" });
  response.end(isThere ? readFileSync(file) : "");
});
await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));

/** Each host is this server. `plain.test` is one that the browser does not count as secure. */
export function served(
  name: string,
  host: "localhost" | "127.0.0.1" | "plain.test" = "localhost",
): string {
  return `http://${host}:${(server.address() as AddressInfo).port}/${name}`;
}

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim(),
  args: [
    "--disable-background-networking",
    "--no-proxy-server",
    "--host-resolver-rules=MAP plain.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
    "--autoplay-policy=document-user-activation-required",
  ],
});

export async function closeAll(): Promise<void> {
  await browser.close();
  server.close();
  rmSync(desk, { recursive: true });
}

/** Waits until `look` gives `expected`, and otherwise fails with what it last gave. */
export async function until<T>(look: () => T | Promise<T>, expected: T): Promise<void> {
  const deadline = Date.now() + PATIENCE;
  for (;;) {
    try {
      return assert.deepEqual(await look(), expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await sleep(25);
  }
}

/** Runs in the page: time stands still but for `showFrames`. */
export function simulatedDisplay(): void {
  let now = 1000;
  let requests = new Map<number, FrameRequestCallback>();
  let lastRequest = 0;
  performance.now = () => now;
  window.requestAnimationFrame = (callback) => {
    requests.set(++lastRequest, callback);
    return lastRequest;
  };
  window.cancelAnimationFrame = (request) => requests.delete(request);
  globalThis.showFrames = (count, hertz) => {
    for (let frame = 0; frame < count; frame++) {
      now += 1000 / hertz;
      const due = requests;
      requests = new Map();
      for (const callback of due.values()) callback(now);
    }
  };
}

const REPORTS = ["record", "pad1", "pad2", "key", "typed", "left", "right"] as const;
type Report = (typeof REPORTS)[number];

export interface Visit extends BrowserContextOptions {
  /** Scripts to run in each frame before its own. */
  before?: (() => void)[];
}

export class Tab {
  readonly page: Page;
  readonly requests: string[] = [];
  readonly errors: string[] = [];
  readonly lines: string[] = [];

  constructor(page: Page) {
    this.page = page;
    page.on("request", (request) => this.requests.push(request.url()));
    page.on("pageerror", (error) => this.errors.push(String(error)));
    page.on("console", (message) => {
      (message.type() === "error" ? this.errors : this.lines).push(...message.text().split("\n"));
    });
  }

  /** The exported page, which may be in an iframe. */
  get game(): Frame {
    return this.page.frames().at(-1) as Frame;
  }

  /** All that the probe has reported of one kind. */
  reports(kind: Report): number[] {
    const numbers = this.lines
      .filter((line) => /^[\da-f]{8}$/i.test(line))
      .map((line) => Number(`0x${line}`));
    return numbers.filter((it) => REPORTS[Math.floor(it / 1e6)] === kind).map((it) => it % 1e6);
  }

  async reported(kind: Report, value: number): Promise<void> {
    await until(() => this.reports(kind).at(-1), value);
  }

  async play(): Promise<void> {
    this.lines.length = 0;
    await this.press("Play");
  }

  /** Starts the probe, and waits until it listens. Returns its record. */
  async playProbe(): Promise<number | undefined> {
    await this.play();
    await until(() => this.reports("record").length, 1);
    return this.reports("record")[0];
  }

  async press(name: string): Promise<void> {
    await this.game.getByRole("button", { name, exact: true }).click();
  }

  async download(act: () => Promise<unknown>): Promise<string> {
    const [download] = await Promise.all([this.page.waitForEvent("download"), act()]);
    const path = join(desk, download.suggestedFilename());
    await download.saveAs(path);
    return path;
  }

  frame(): Promise<number> {
    return this.game.evaluate(() => x4k.runner.status?.frame ?? 0);
  }

  async runsOn(frames = 5): Promise<void> {
    const start = await this.frame();
    await until(async () => (await this.frame()) >= start + frames, true);
  }

  async look(selector = ".x4k-game"): Promise<PNG> {
    const clip = (await this.game.locator(selector).boundingBox()) ?? undefined;
    return PNG.sync.read(await this.page.screenshot({ clip }));
  }

  async another(url: string): Promise<Tab> {
    return openIn(this.page.context(), url);
  }
}

async function openIn(context: BrowserContext, url: string): Promise<Tab> {
  const tab = new Tab(await context.newPage());
  await tab.page.goto(url);
  return tab;
}

/** Opens a page in a fresh profile. An error in the page fails the visit. */
export async function visit(
  url: string,
  options: Visit,
  act: (tab: Tab) => Promise<void>,
): Promise<void> {
  const { before = [], ...rest } = options;
  const context = await browser.newContext({ viewport: { width: 800, height: 560 }, ...rest });
  context.setDefaultTimeout(PATIENCE);
  try {
    for (const script of before) await context.addInitScript(script);
    const tab = await openIn(context, url);
    await act(tab);
    assert.deepEqual(tab.errors, []);
  } finally {
    await context.close();
  }
}

/** A long page with a field, and a game in an iframe of another origin. */
export function pageAround(game: string, attributes = ""): string {
  const iframe = `<iframe src="${served(game, "127.0.0.1")}" width=600 height=440 ${attributes}></iframe>`;
  writeFileSync(
    join(desk, "around.html"),
    `<link rel=icon href=data:,><input><br>${iframe}<p style="height:4000px">`,
  );
  return served("around.html");
}

export function colourAt({ data, width }: PNG, x: number, y: number): number {
  return data.readUIntBE((y * width + x) * 4, 3);
}

export function countOf(picture: PNG, colour: number): number {
  let count = 0;
  for (let at = 0; at < picture.data.length; at += 4) {
    if (picture.data.readUIntBE(at, 3) === colour) count++;
  }
  return count;
}
