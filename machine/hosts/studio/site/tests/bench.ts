// `cargo xtask site-speed`: a warm rebuild in the studio's worker against the native command's
// build, by CPU time; and what each page loads.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { BIN } from "../../../web/page/tests/harness";
import { SITE } from "../tools/paths";
import { at, closeAll, DESKTOP, desk, gzippedBytes, visit } from "./harness";

declare global {
  function rebuild(name: string): Promise<void>;
}

const NAMES = ["template", "platformer", "rensa", "tsh"];
const WARMING_BUILDS = 3;
const ROUNDS = 5;

/** The editor's own way to the compiler, for a page where no game runs beside it. */
const REBUILD = `
  import { filesOf } from "./src/catalogue";
  import { loadJson } from "./src/load";
  import { fileOf } from "./src/wasm/protocol";
  import { Tool } from "./src/wasm/tool";
  const [compiler, projects] = [Tool.of("compiler"), {}];
  globalThis.rebuild = async (name) => {
    projects[name] ??= await filesOf((await loadJson("catalogue.json")).find((it) => it.name === name));
    fileOf(await compiler.ask("build", { strongest: false, debug: false }, projects[name]), "cartridge");
  };`;

function nativeSeconds(name: string): number {
  const line = `TIMEFORMAT='%3U %3S'; { time "$0" build "$1" --quick -o "$2" &>/dev/null; } 2>&1`;
  const words = [join(BIN, "x4k"), join(SITE, "catalogue", name, "project"), join(desk, "a.x4k")];
  const env = { ...process.env, X4K_HOME: desk };
  const times = execFileSync("bash", ["-c", line, ...words], { encoding: "utf8", env });
  return times.split(" ").reduce((sum, seconds) => sum + Number(seconds), 0);
}

function median(numbers: number[]): number {
  return numbers.sort((a, b) => a - b)[numbers.length >> 1] ?? Number.NaN;
}

await visit(at("modes.html"), {}, async ({ page }) => {
  const bundle = buildSync({
    stdin: { contents: REBUILD, resolveDir: "." },
    bundle: true,
    write: false,
  });
  await page.evaluate(bundle.outputFiles[0]?.text ?? "");
  const session = await page.context().browser()?.newBrowserCDPSession();
  const renderersSeconds = async (): Promise<number> => {
    const { processInfo = [] } = (await session?.send("SystemInfo.getProcessInfo")) ?? {};
    return processInfo.reduce((sum, it) => sum + (it.type === "renderer" ? it.cpuTime : 0), 0);
  };
  const studioSeconds = async (name: string): Promise<number> => {
    const start = await renderersSeconds();
    await page.evaluate((it) => rebuild(it), name);
    return (await renderersSeconds()) - start;
  };

  for (let build = 0; build < WARMING_BUILDS; build++)
    for (const name of NAMES) await studioSeconds(name);
  const times = NAMES.map((name) => ({
    name,
    native: [] as number[],
    fresh: [] as number[],
    kept: [] as number[],
  }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const { name, native, fresh, kept } of times) {
      native.push(nativeSeconds(name));
      // The worker has just built another project, and so has none of this one's assets.
      fresh.push(await studioSeconds(name));
      kept.push(await studioSeconds(name));
    }
  }
  console.log("| Project | Native | Rebuild | Ratio | With every asset converted again | Ratio |");
  console.log("|---|--:|--:|--:|--:|--:|");
  for (const { name, native, fresh, kept } of times) {
    const cells = [kept, fresh].map(
      (it) => `${median(it).toFixed(2)} s | ${(median(it) / median(native)).toFixed(1)}`,
    );
    console.log(`| ${name} | ${median(native).toFixed(2)} s | ${cells.join(" | ")} |`);
  }
});

console.log("\n| Page | Loads, gzipped |\n|---|--:|");
for (const [path, ready] of Object.entries({
  "index.html": ".game img",
  "index.html#tsh": ".x4k-cover",
  "write.html": ".x4k-started",
  "modes.html": ".raster",
})) {
  await visit(at(path), DESKTOP, async (tab) => {
    await tab.page.locator(ready).first().waitFor();
    console.log(`| ${path} | ${(gzippedBytes(tab) / 1e6).toFixed(2)} MB |`);
  });
}
await closeAll();
