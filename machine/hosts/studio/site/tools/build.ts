// The second half of `cargo xtask site`: the pages, their scripts, the manual and the SDK's reference.

import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { manualContents, readManual, readTutorial } from "./manual";
import { escaped, listing } from "./markdown";
import { inRepository, SITE } from "./paths";
import { pixelText } from "./pixels";
import { readSdk } from "./sdk";

const SECTIONS = [
  { name: "play", file: "index.html", label: "Play", title: "x4k: games in 4096 bytes" },
  { name: "write", file: "write.html", label: "Write", title: "Write · x4k" },
  { name: "modes", file: "modes.html", label: "Modes", title: "Screen modes · x4k" },
  { name: "manual", file: "manual/index.html", label: "Manual", title: "The manual · x4k" },
];
const COPIES = {
  "player.wasm.xz": "roms/web/player.wasm.xz",
  "player-notices.txt": "roms/web/notices.txt",
  "icon.svg": "machine/hosts/desktop/share/x4k.svg",
  "manual/images": "docs/images",
};

const read = (path: string): string => readFileSync(path, "utf8");
const write = (path: string, text: string): void => writeFileSync(join(SITE, path), text);

/** Each `@@name@@` is a blank, and `@@pixels TEXT@@` is TEXT in the console's font. */
function filled(template: string, blanks: Record<string, string>): string {
  return template.replace(/@@(\w+) ?(.*?)@@/g, (_, name: string, text: string) => {
    const filling = name === "pixels" ? pixelText(text) : blanks[name];
    if (filling === undefined) throw new Error(`nothing fills the blank ${name}`);
    return filling;
  });
}

function framed(section: string, title: string, body: string): string {
  const isManual = section === "manual";
  const root = isManual ? "../" : "";
  const links = SECTIONS.map(({ name, file, label }) => {
    const current = name === section ? ' aria-current="page"' : "";
    return `<a href="${root}${file}"${current}>${label}</a>`;
  });
  const script = isManual ? "" : `\n<script type="module" src="${section}.js"></script>`;
  return filled(read("src/frame.html"), {
    title: escaped(title),
    root,
    assets: `<link rel="stylesheet" href="${root}${section}.css">${script}`,
    links: links.join(""),
    body: isManual ? `<main id="main" class="column prose manual">${body}</main>` : body,
  });
}

/** Returns the folders of the packages that went into the scripts. */
async function bundle(): Promise<string[]> {
  const { metafile } = await build({
    entryPoints: {
      play: "src/play/main.ts",
      write: "src/write/main.ts",
      modes: "src/modes/main.ts",
      manual: "src/site.css",
      worker: "src/wasm/worker.ts",
      worklet: "../../web/page/src/sound/worklet.ts",
    },
    outdir: SITE,
    bundle: true,
    minify: true,
    format: "esm",
    target: "safari16.4",
    metafile: true,
    logLevel: "warning",
  });
  const folderOf = (input: string): string[] =>
    /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? [];
  return [...new Set(Object.keys(metafile.inputs).flatMap(folderOf))].sort();
}

function noticeOf(folder: string): string {
  const name = folder.split("node_modules/").at(-1);
  const file = readdirSync(folder).find((it) => /^licen[cs]e/i.test(it));
  if (file) return `== ${name} ==\n\n${read(join(folder, file)).trim()}\n`;
  if (name && read(inRepository("roms/web/notices.txt")).includes(name)) return "";
  throw new Error(`${name} has no licence file`);
}

rmSync(join(SITE, "manual"), { recursive: true, force: true });
mkdirSync(join(SITE, "manual"), { recursive: true });
for (const [to, from] of Object.entries(COPIES))
  cpSync(inRepository(from), join(SITE, to), { recursive: true });

const packages = await bundle();
const modules = ["modules-notices.txt", "player-notices.txt"].map((it) => read(join(SITE, it)));
// The mark tells a browser the encoding, which a static host may not.
write("licences.txt", `\ufeff${[...modules, ...packages.map(noticeOf)].join("\n")}`);

const steps = readTutorial();
write("tutorial.json", JSON.stringify(steps));
write("sdk.json", JSON.stringify(readSdk()));

const sample = listing(steps[1]?.listings[0]?.[1].trim() ?? "", "rust");
for (const { name, file, title } of SECTIONS) {
  const body =
    name === "manual" ? manualContents() : filled(read(`src/${name}/page.html`), { sample });
  write(file, framed(name, title, body));
}
for (const { name, title, html } of readManual())
  write(`manual/${name}.html`, framed("manual", `${title} · x4k`, html));
