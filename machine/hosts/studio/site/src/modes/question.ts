// What is asked on the page of modes. Its fields have the same names in the forms and the address.

import type { Modules } from "../wasm/protocol";

type Given<Command extends keyof Modules["modes"]> = Modules["modes"][Command][0];

export const COUNTS = ["r00", "r01", "r02", "r03", "r04", "r05", "r06", "r07", "r08"];

/** As on the command line: `69`, `0x45` or `$45`. */
function whole(fields: URLSearchParams, key: string, name: string, greatest: number): number {
  const text = (fields.get(key) ?? "").trim().replace("$", "0x");
  if (!/^(\d+|0x[\da-f]+)$/i.test(text))
    throw new Error(`${name}: write a whole number, as 69, 0x45 or $45`);
  if (Number(text) > greatest) throw new Error(`${name} may be at most ${greatest}`);
  return Number(text);
}

function rate(fields: URLSearchParams, key: string, name: string): number | null {
  const text = (fields.get(key) ?? "").trim();
  if (!text) return null;
  if (!/^\d{1,9}(\.\d*)?$/.test(text) || Number(text) === 0)
    throw new Error(`${name}: write a positive number, as 31 or 59.94`);
  return Number(text);
}

export function isDecoding(fields: URLSearchParams): boolean {
  return fields.has("r00");
}

export function commandFor(
  fields: URLSearchParams,
): { solve: Given<"solve"> } | { decode: Given<"decode"> } {
  const word = (key: string, name = key.toUpperCase()): number => whole(fields, key, name, 0xffff);
  if (isDecoding(fields)) {
    const registers = COUNTS.map((key) => word(key));
    return { decode: { registers, r20: word("r20"), hrl: whole(fields, "hrl", "HRL", 1) === 1 } };
  }
  return {
    solve: {
      width: word("width", "Width"),
      height: word("height", "Height"),
      khz: rate(fields, "khz", "Line rate"),
      hz: rate(fields, "hz", "Refresh"),
    },
  };
}
