// The template, the bundled games and the examples, as xtask/src/site/catalogue.rs writes them.

import type { Label } from "../../../web/page/src/protocol";
import { loadBytes } from "./load";
import { element } from "./ui/dom";
import type { Bytes } from "./wasm/protocol";

export interface Entry {
  name: string;
  kind: "template" | "game" | "example";
  label: Label;
  stored: number;
  aspect: number;
  files: string[];
  notices: string[];
}

export function pathOf({ name }: Entry, file: string): string {
  return `catalogue/${name}/${file}`;
}

export async function filesOf(entry: Entry): Promise<Map<string, Bytes>> {
  const loading = entry.files.map(
    async (path) => [path, await loadBytes(pathOf(entry, `project/${path}`))] as const,
  );
  return new Map(await Promise.all(loading));
}

/** In a frame of the default mode's shape. */
export function pictureOf(entry: Entry): HTMLElement {
  const image = element("img", { src: pathOf(entry, "picture.png"), alt: "" });
  image.style.aspectRatio = String(entry.aspect);
  return element("span", { class: "picture" }, image);
}
