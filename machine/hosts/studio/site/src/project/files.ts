// What a project's files may be called, how large they may be, and what each is.

import type { Bytes, Files } from "../wasm/protocol";

export const MANIFEST = "Cargo.toml";
export const MAX_FILE_BYTES = 16 << 20;
export const MAX_PROJECT_BYTES = 32 << 20;
const MAX_FILES = 1000;
const MAX_PATH_LENGTH = 200;

const ENDINGS = {
  code: ["rs"],
  text: ["toml", "lock", "md", "txt", "json", "opm", "tsx", "tsj", "tx", "tj", "csv", ""],
  tune: ["mml", "mus"],
  recording: ["wav"],
  picture: ["png", "gif", "bmp", "jpg", "jpeg", "ase", "aseprite"],
  map: ["tmx", "tmj", "ldtk"],
};

export type Kind = keyof typeof ENDINGS | "data";

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** With its last `/`, or empty. */
export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

export function endingOf(path: string): string {
  return /\.([^./]*)$/.exec(path)?.[1]?.toLowerCase() ?? "";
}

export function kindOf(path: string): Kind {
  const found = Object.entries(ENDINGS).find(([, endings]) => endings.includes(endingOf(path)));
  return (found?.[0] ?? "data") as Kind;
}

export function encode(text: string): Bytes {
  return new TextEncoder().encode(text);
}

/** Nothing if it is not UTF-8. */
export function decode(bytes: Bytes | undefined): string | undefined {
  try {
    return bytes && new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

/** The rules are those that let a zip of the project unpack whole on any system, and open again. */
function checkPath(path: string): void {
  const refuse = (why: string): never => {
    throw new Error(`${JSON.stringify(path.slice(0, MAX_PATH_LENGTH))} cannot be a file: ${why}`);
  };
  if (path.length > MAX_PATH_LENGTH) refuse(`a path may have ${MAX_PATH_LENGTH} characters`);
  if (/[\\:*?"<>|\p{Cc}\p{Cs}]/u.test(path)) refuse('a path may have none of \\ : * ? " < > |');
  if (path.split("/").some((name) => /^$|^[. ]|[. ]$/.test(name)))
    refuse("a name may not be empty, nor start or end with a dot or a space");
  if (/^(sdk|target|__MACOSX)(\/|$)/i.test(path)) refuse("that folder is kept for tools");
}

/** Throws the first reason why these cannot be a project's. */
export function checkFiles(files: Files): void {
  if (files.size > MAX_FILES) throw new Error(`a project may have ${MAX_FILES} files`);
  const taken = new Map([...files.keys()].map((path) => [path.toLowerCase(), path]));
  let total = 0;
  for (const [path, bytes] of files) {
    checkPath(path);
    const rival = taken.get(path.toLowerCase());
    if (rival !== path) throw new Error(`${path} and ${rival} differ only in letter case`);
    for (let folder = folderOf(path); folder; folder = folderOf(folder.slice(0, -1))) {
      const file = taken.get(folder.slice(0, -1).toLowerCase());
      if (file) throw new Error(`${file} cannot be both a file and a folder`);
    }
    if (bytes.length > MAX_FILE_BYTES) throw new Error(`${path} is over the limit of 16 MiB`);
    total += bytes.length;
  }
  if (total > MAX_PROJECT_BYTES) throw new Error("a project may have 32 MiB in all");
}

/** Source first, then the top folder, then the other folders. */
export function inOrder(paths: Iterable<string>): string[] {
  const rank = (path: string): number => (path.startsWith("src/") ? 0 : folderOf(path) ? 2 : 1);
  const isRoot = (path: string): number => Number(/^src\/(lib|main)\.rs$/.test(path));
  const { compare } = new Intl.Collator("en", { numeric: true });
  return [...paths].sort(
    (a, b) =>
      rank(a) - rank(b) ||
      compare(folderOf(a), folderOf(b)) ||
      isRoot(b) - isRoot(a) ||
      compare(a, b),
  );
}
