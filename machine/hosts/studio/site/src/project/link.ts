// A project as the text of a link: gzipped JSON in base 64, with `-` and `_` for `+` and `/`. The
// JSON lists `[path, text]`, or `[path, base 64, true]` for a file that is not UTF-8.

import type { Bytes, Files } from "../wasm/protocol";
import { checkFiles, decode, encode, MANIFEST } from "./files";

/** Browsers take far more, but mail and chat programs cut long links. */
export const MAX_LINK_LENGTH = 32_000;

function toBase64(bytes: Bytes): string {
  const text = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function fromBase64(text: string): Bytes {
  const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  return Uint8Array.from(binary, (letter) => letter.charCodeAt(0));
}

function through(bytes: Bytes, stream: GenericTransformStream): Response {
  return new Response(new Blob([bytes]).stream().pipeThrough(stream));
}

export async function toLink(files: Files): Promise<string> {
  const entries = [...files].map(([path, bytes]) => {
    const text = decode(bytes);
    // Decoding drops a byte order mark.
    const isText = text !== undefined && encode(text).length === bytes.length;
    return isText ? [path, text] : [path, toBase64(bytes), true];
  });
  const packed = through(encode(JSON.stringify(entries)), new CompressionStream("gzip"));
  return toBase64(new Uint8Array(await packed.arrayBuffer()));
}

async function unpack(link: string): Promise<Map<string, Bytes>> {
  const entries: unknown[][] = await through(
    fromBase64(link),
    new DecompressionStream("gzip"),
  ).json();
  const files = entries.map(([path, contents, isBinary]): [string, Bytes] => {
    if (typeof path !== "string" || typeof contents !== "string") throw new TypeError();
    return [path, isBinary ? fromBase64(contents) : encode(contents)];
  });
  return new Map(files);
}

export async function fromLink(link: string): Promise<Map<string, Bytes>> {
  // This also bounds what it can unpack to.
  if (link.length > MAX_LINK_LENGTH) throw new Error(`it has over ${MAX_LINK_LENGTH} characters`);
  const files = await unpack(link).catch(() => {
    throw new Error("it is damaged or cut short; ask for it again");
  });
  checkFiles(files);
  if (!files.has(MANIFEST)) throw new Error(`it has no ${MANIFEST}`);
  return files;
}
