// The player's letters beyond Latin-1, made from the browser's own fonts.

const SIZE = 16;
/** Thin strokes cover less than half of a dot. */
const INK = 96;

interface Glyph {
  width: number;
  rows: number[];
}

const drawn = new Map<string, Glyph>();

function draw(letter: string): Glyph {
  const context = new OffscreenCanvas(SIZE, SIZE).getContext("2d", { willReadFrequently: true });
  if (!context) return { width: SIZE, rows: [] };
  context.font = `${SIZE}px sans-serif`;
  context.fillText(letter, 0, SIZE - 2, SIZE);
  const { data } = context.getImageData(0, 0, SIZE, SIZE);
  const rows = Array.from({ length: SIZE }, (_, y) => {
    let row = 0;
    for (let x = 0; x < SIZE; x++) {
      if ((data[(y * SIZE + x) * 4 + 3] ?? 0) >= INK) row |= 0x8000 >> x;
    }
    return row;
  });
  return { width: Math.min(SIZE, Math.ceil(context.measureText(letter).width)), rows };
}

/** Fills 16 rows of dots, leftmost in the highest bit, and returns the width. */
export function drawGlyph(letter: string, rows: Uint16Array): number {
  const glyph = drawn.get(letter) ?? draw(letter);
  drawn.set(letter, glyph);
  rows.set(glyph.rows);
  return glyph.width;
}
