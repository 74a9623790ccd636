// Headings in the console's own font.

import { readFileSync } from "node:fs";
import { inRepository } from "./paths";

const SIDE = 8;
const FIRST = 0x20;

/** The file has blocks of letters side by side, each under a line of their names, from the space on. */
const glyphs = readFileSync(inRepository("machine/guest/firmware/fonts/bold.txt"), "utf8")
  .split(/\r?\n\r?\n/)
  .flatMap((block) => {
    const rows = block
      .split(/\r?\n/)
      .slice(1, 1 + SIDE)
      .map((row) => row.split(" "));
    return (rows[0] ?? []).map((_, letter) => rows.map((row) => row[letter] ?? ""));
  });

/** An SVG for ASCII text. Whatever holds it must say the text to a screen reader. */
export function pixelText(text: string): string {
  const runs = [...text].flatMap((letter, at) =>
    (glyphs[letter.charCodeAt(0) - FIRST] ?? []).flatMap((row, y) =>
      [...row.matchAll(/#+/g)].map(
        ({ index, 0: { length } }) => `M${at * SIDE + index} ${y}h${length}v1h-${length}z`,
      ),
    ),
  );
  const box = `0 0 ${text.length * SIDE - 1} ${SIDE - 1}`;
  return `<svg class="pixels" viewBox="${box}" aria-hidden="true"><path d="${runs.join("")}"/></svg>`;
}
