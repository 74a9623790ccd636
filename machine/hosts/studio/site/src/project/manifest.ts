// The little that the page itself reads and writes of a project's Cargo.toml.

import { parse } from "smol-toml";
import type { Bytes, Files } from "../wasm/protocol";
import { decode, encode, MANIFEST } from "./files";

interface Manifest {
  package?: { name?: unknown; metadata?: { x4k?: { title?: unknown } } };
}

const MAX_TITLE_LENGTH = 80;

export function randomId(): string {
  const bytes = [...crypto.getRandomValues(new Uint8Array(8))];
  return bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function titleOf(files: Files): string {
  try {
    const { package: own } = parse(decode(files.get(MANIFEST)) ?? "") as Manifest;
    const title = own?.metadata?.x4k?.title || own?.name;
    if (typeof title === "string" && title.trim()) return title.slice(0, MAX_TITLE_LENGTH);
  } catch {
    // The build says what is wrong with it.
  }
  return "Untitled";
}

/** Replaces the first value of each key that is a plain string on a line of its own. */
export function setInManifest(files: Map<string, Bytes>, values: Record<string, string>): void {
  let text = decode(files.get(MANIFEST));
  if (text === undefined) return;
  for (const [key, value] of Object.entries(values)) {
    const line = new RegExp(`^${key}\\s*=\\s*("[^"\\\\\\n]*"|'[^'\\n]*')(?=\\s*(#.*)?$)`, "m");
    text = text.replace(line, () => `${key} = ${JSON.stringify(value)}`);
  }
  files.set(MANIFEST, encode(text));
}
