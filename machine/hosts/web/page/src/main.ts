// The exported page: unpacks what page.html holds, and gives the whole window to a player.

import { XzReadableStream } from "xz-decompress";
import { Player } from "./player";

declare global {
  /** For the page's tests, and for an author at the browser's console. */
  var x4k: Player;
}

function textOf(id: string): string {
  return document.getElementById(id)?.textContent ?? "";
}

/** Undoes `base116` of machine/system/export/src/page.rs. */
function bytesOf(id: string): Uint8Array<ArrayBuffer> {
  const length = Math.floor((textOf(id).length * 6) / 7);
  const digits = textOf(id)
    .replaceAll("\x01", "\r")
    .replaceAll("\x02", "\x1b")
    .replaceAll("\x03", "<")
    .concat("\x7f".repeat(6));
  const bytes = new DataView(new ArrayBuffer(length + 5));
  for (let group = 0; 6 * group < length; group++) {
    let value = 0;
    for (let at = 7 * group; at < 7 * group + 7; at++)
      value = 116 * value + digits.charCodeAt(at) - 12;
    bytes.setUint16(6 * group, Math.floor(value / 2 ** 32));
    bytes.setUint32(6 * group + 2, value % 2 ** 32);
  }
  return new Uint8Array(bytes.buffer, 0, length);
}

async function main(): Promise<void> {
  const packed = new Blob([bytesOf("player")]).stream();
  const module = await new Response(new XzReadableStream(packed)).arrayBuffer();
  const player = await Player.create(document.body, {
    module: await WebAssembly.compile(module),
    cartridge: bytesOf("cartridge"),
    // A page on disk may not load a worklet from a blob.
    workletUrl: `data:text/javascript,${encodeURIComponent(textOf("worklet"))}`,
    notices: textOf("notices"),
  });
  document.getElementById("waiting")?.remove();
  globalThis.x4k = player;
  const followLink = (): void => {
    if (location.hash === "#inspector") player.showInspector();
  };
  addEventListener("hashchange", followLink);
  followLink();
}

main().catch((error: unknown) => {
  const advice = "It needs a browser of 2024 or later, with WebAssembly.";
  document
    .getElementById("waiting")
    ?.replaceChildren(`This game cannot start. ${advice} (${error})`);
});
