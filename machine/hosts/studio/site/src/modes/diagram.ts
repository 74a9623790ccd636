// A mode's timing: the whole field to scale, and the line and the field as signals.

import { element, table } from "../ui/dom";
import type { Mode, Sweep } from "../wasm/protocol";

const PARTS = [
  ["sync", "Sync"],
  ["porch", "Back porch"],
  ["active", "Picture"],
  ["porch", "Front porch"],
] as const;
const UNITS = { Line: ["columns", "µs", 1e6], Field: ["lines", "ms", 1e3] } as const;
const CPU_HZ = 10_000_000;

function tracks({ swept }: Sweep): string {
  return swept.map((length) => `minmax(${length ? 2 : 0}px, ${length}fr)`).join(" ");
}

/** All that the beam sweeps, of which a monitor shows the picture. */
export function raster({ line, field, decoded: { width, height } }: Mode): HTMLElement {
  const label = "The picture, with the sync and the porches around it";
  const made = element(
    "div",
    { class: "raster", role: "img", "aria-label": label },
    element("div", { class: "sync across" }),
    element("div", { class: "sync down" }),
    element("div", { class: "active" }, element("b", {}, `${width}x${height}`)),
  );
  made.style.gridTemplate = `${tracks(field)} / ${tracks(line)}`;
  return made;
}

export function signal(title: keyof typeof UNITS, sweep: Sweep): HTMLElement {
  const [unit, timeUnit, perSecond] = UNITS[title];
  const time = (length: number): string =>
    `${(length * sweep.seconds * perSecond).toFixed(2)} ${timeUnit}`;
  const total = sweep.lengths.reduce((sum, length) => sum + length);
  const clocks = Math.round(total * sweep.seconds * CPU_HZ);
  const wave = element(
    "div",
    { class: "wave", "aria-hidden": "true" },
    ...PARTS.map(([kind]) => element("span", { class: kind })),
  );
  wave.style.gridTemplateColumns = tracks(sweep);
  const rows = PARTS.map(([kind, name], part) => {
    const length = sweep.lengths[part] ?? 0;
    const key = element("span", { class: `key ${kind}` }, name);
    return [key, String(length), time(length), element("code", {}, sweep.formulas[part] ?? "")];
  });
  const sum = element(
    "span",
    { class: "total" },
    `${total} ${unit}, ${time(total)}, ${clocks} CPU clocks`,
  );
  const parts = table(["Part", unit, "Time", "From"], rows);
  return element("section", { class: "signal" }, element("h3", {}, title, sum), wave, parts);
}
